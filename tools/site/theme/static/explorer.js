// An explorer without a kernel: the slider picks one of the frames that tools/site/frames.py drew.
for (const explorer of document.querySelectorAll(".explorer")) {
  const [reels, stops] = [explorer.dataset.reels, explorer.dataset.stops].map((text) => JSON.parse(text));
  const slider = explorer.querySelector("[type=range]");
  const boxes = explorer.querySelectorAll("input[data-reel]");
  const image = explorer.querySelector("img");
  const sentence = explorer.querySelector("figcaption");
  let reel = 0;
  let loading = false;

  const wanted = () => reels[reel][slider.value];
  const fetched = (frame) => Object.assign(new Image(), { src: new URL(frame.file, image.src) });

  // One frame loads at a time, so a drag on a slow line skips frames rather than queue them.
  // The picture and its sentence change together, once the picture is ready.
  async function show() {
    slider.ariaValueText = explorer.querySelector(".readout").textContent = stops[slider.value];
    for (const box of boxes) box.checked = Number(box.dataset.reel) === reel;
    if (loading) return;
    const frame = wanted();
    explorer.ariaBusy = loading = true;
    try {
      const next = fetched(frame);
      await next.decode();
      [image.src, sentence.textContent] = [next.src, frame.sentence];
    } catch {
      sentence.textContent = explorer.dataset.offline;
    }
    explorer.ariaBusy = loading = false;
    if (frame !== wanted()) show();
    else reels[reel].slice(Math.max(0, slider.value - 1), Number(slider.value) + 2).forEach(fetched);
  }

  slider.oninput = show;
  explorer.querySelector("form").onsubmit = (event) => event.preventDefault();
  for (const box of boxes) {
    box.onchange = () => {
      reel = box.checked ? Number(box.dataset.reel) : 0;
      show();
    };
  }
  for (const preset of explorer.querySelectorAll("button")) {
    preset.onclick = () => {
      [reel, slider.value] = [Number(preset.dataset.reel ?? reel), preset.dataset.stop ?? slider.value];
      show();
    };
  }
}
