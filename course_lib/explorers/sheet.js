// Shows the sheet that Python writes, and reports its buttons. The place and the focus survive each rewriting.
function render({ model, el }) {
  function show() {
    const [before, row] = [el.querySelector(".khutwa-sheet"), el.querySelector("button:focus")?.dataset.row];
    const place = [before?.scrollLeft ?? 0, before?.scrollTop ?? 0];
    el.innerHTML = model.get("html");
    el.querySelector(".khutwa-sheet")?.scrollTo(...place);
    el.querySelector(`button[data-row="${row}"]`)?.focus({ preventScroll: true });
  }
  el.onclick = ({ target: { dataset } }) => dataset.action && model.send({ ...dataset });
  model.on("change:html", show);
  show();
}

export default { render };
