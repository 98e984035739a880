// The language switch keeps the section, and the words of a search.
for (const link of document.querySelectorAll(".switch")) {
  link.addEventListener("click", () => Object.assign(link, { hash: location.hash, search: location.search }));
}

// Whatever is too wide for the screen scrolls sideways, so a keyboard must be able to reach it.
const scrollers = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
    else target.removeAttribute("tabindex");
  }
});
document.fonts.ready.then(() => {
  for (const part of document.querySelectorAll("pre, table, .formula, .picture, .khutwa-preview")) {
    scrollers.observe(part);
  }
});
