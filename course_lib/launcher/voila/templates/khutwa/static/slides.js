// Shows one slide at a time. The address keeps its number, so a reload comes back to it.
const STEPS = { PageDown: 1, ArrowRight: 1, ArrowDown: 1, " ": 1, PageUp: -1, ArrowLeft: -1, ArrowUp: -1 };
const slides = [...document.querySelectorAll("#deck > section")];
const list = document.getElementById("slides");
slides.forEach((slide, n) => list.add(new Option(`${n + 1} · ${slide.querySelector("h1").textContent}`)));

// A control keeps the focus after a drag, and would swallow a clicker's keys. So it gets the arrows
// only from somebody who reached it with Tab, or who is typing a number into it.
let tabbed = false;

function show(number) {
  list.selectedIndex = Math.max(0, Math.min(slides.length - 1, number));
  slides.forEach((slide, n) => (slide.inert = n !== list.selectedIndex));
  history.replaceState(null, "", `${location.pathname}#${list.selectedIndex + 1}`);
  tabbed = false;
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  tabbed ||= event.key === "Tab";
  const inControl = tabbed || event.target.isContentEditable;
  if (event.key === "F5") fullScreen(); // A clicker's "start the show".
  else if (event.key in STEPS && (event.key.startsWith("Page") || !inControl)) show(list.selectedIndex + STEPS[event.key]);
  else return;
  event.preventDefault();
  event.stopPropagation();
  document.activeElement.blur();
}

const fullScreen = () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen());
const followAddress = () => show((parseInt(location.hash.slice(1)) || 1) - 1);
addEventListener("keydown", onKey, { capture: true });
addEventListener("pointerdown", () => (tabbed = false), { capture: true });
addEventListener("hashchange", followAddress);
list.onchange = () => show(list.selectedIndex);
document.getElementById("previous").onclick = () => show(list.selectedIndex - 1);
document.getElementById("next").onclick = () => show(list.selectedIndex + 1);
document.getElementById("screen").onclick = fullScreen;
followAddress();
