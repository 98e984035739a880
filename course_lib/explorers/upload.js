// A button that sends a file to Python in pieces: Jupyter drops any one message over 10 MB.
const PIECE = 4_000_000;

function render({ model, el }) {
  const input = Object.assign(document.createElement("input"), { type: "file", hidden: true });
  const button = Object.assign(document.createElement("button"), { textContent: model.get("label") });
  button.className = "jupyter-widgets jupyter-button widget-button";
  button.onclick = () => input.click();
  input.onchange = async () => {
    const [file] = input.files;
    const about = { name: file.name, size: file.size };
    if (file.size === 0 || file.size > model.get("most_bytes")) model.send(about);
    else
      for (let start = 0; start < file.size; start += PIECE)
        model.send({ ...about, start }, undefined, [await file.slice(start, start + PIECE).arrayBuffer()]);
    input.value = "";
  };
  el.append(input, button);
}

export default { render };
