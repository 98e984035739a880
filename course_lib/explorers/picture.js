// Shows the frames that Python draws, and reports drags, clicks and arrow keys back to it.
const DEGREES_PER_PIXEL = 0.5;
const ARROWS = { ArrowLeft: [-20, 0], ArrowRight: [20, 0], ArrowUp: [0, -20], ArrowDown: [0, 20] };

function render({ model, el }) {
  const canvas = Object.assign(document.createElement("canvas"), { role: "img" });
  const sentence = Object.assign(document.createElement("p"), { role: "status" });
  const turnable = model.get("view").length > 0;
  el.classList.add("khutwa-picture");
  const stopped = Object.assign(document.createElement("strong"), { textContent: model.get("stopped") });
  el.append(stopped, canvas, sentence);
  canvas.setAttribute("aria-label", model.get("alt"));
  canvas.dataset.use = turnable ? "turn" : model.get("pointing");

  // Images are decoded off screen, in order, and painted in one go, so the picture is never blank.
  const context = canvas.getContext("2d", { alpha: false });
  // A data URL is read at once, where a Blob makes a round trip to another process.
  const decode = (src) => new Promise((done) => Object.assign(new Image(), { onload: (e) => done(e.target), src }));
  let painting = decode(model.get("first_frame")).then((frame) => {
    Object.assign(canvas, { width: frame.width, height: frame.height });
    canvas.style.width = `${frame.width / 2}px`;
    context.drawImage(frame, 0, 0);
  });
  model.on("msg:custom", ({ sentence: text, tile, places, tiles }) => {
    painting = Promise.all([decode(tiles), painting]).then(([sheet]) => {
      const corner = (n, image) => [(n * tile) % image.width, Math.floor((n * tile) / image.width) * tile];
      places.forEach((place, n) => context.drawImage(sheet, ...corner(n, sheet), tile, tile, ...corner(place, canvas), tile, tile));
      sentence.textContent = text;
      canvas.dataset.frame = Number(canvas.dataset.frame ?? 0) + 1;
    });
  });
  model.send("opened");

  // While Python is busy, the widget layer holds back all but the latest value.
  function report(name, value) {
    model.set(name, value);
    model.save_changes();
  }
  function turn(across, down) {
    const [around, above] = model.get("view");
    const tilt = Math.max(-90, Math.min(90, above + down * DEGREES_PER_PIXEL));
    report("view", [around - across * DEGREES_PER_PIXEL, tilt]);
  }
  function point(event) {
    const box = canvas.getBoundingClientRect();
    const place = [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
    if (model.get("pointing")) report("pointer", [...place, event.timeStamp]);
  }

  let last = null;
  let travelled = 0;
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    [last, travelled] = [event, 0];
    if (!turnable) point(event);
  };
  canvas.onpointermove = (event) => {
    if (last && turnable) {
      const [across, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
      [last, travelled] = [event, travelled + Math.hypot(across, down)];
      turn(across, down);
    } else if (last || model.get("pointing") === "hover") point(event);
  };
  canvas.onpointerup = (event) => turnable && last && travelled < 4 && point(event);
  canvas.onlostpointercapture = () => (last = null);

  if (turnable) {
    canvas.tabIndex = 0;
    canvas.onkeydown = (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      event.stopPropagation();
      turn(...ARROWS[event.key]);
    };
  }
  requestAnimationFrame(() => nameControls(el.closest(".khutwa-explorer"), model.get("play_labels")));
}

// ipywidgets gives slider handles and play buttons no name that a screen reader can read.
function nameControls(explorer, playLabels) {
  for (const slider of explorer?.querySelectorAll(".widget-slider") ?? []) {
    const name = slider.querySelector(".widget-label").textContent;
    for (const part of slider.querySelectorAll(".noUi-handle, [contenteditable=true]")) {
      part.setAttribute("aria-label", name);
      if (part.isContentEditable) part.role = "textbox";
    }
  }
  explorer?.querySelectorAll(".widget-play button").forEach((button, i) => (button.title = playLabels[i]));
}

export default { render };
