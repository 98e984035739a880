"""From a key press to the painted frame, in JupyterLab on a high-density screen, for every control."""

from collections.abc import Callable, Iterator
from itertools import chain, cycle
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import jupytext
import nbformat
import numpy as np
from nbformat.v4 import new_code_cell
from playwright.sync_api import Locator

from course_lib.support.lessons import lessons
from tools.bench.rows import Row, faster, shown
from tools.browser import KHUTWA, Notebook, chromium, serving
from tools.editions import KERNEL

PRESSES = 24
FLOOR = """import ipywidgets as widgets
floor, echo = widgets.IntSlider(max=1000), widgets.Label().add_class("echo")
widgets.dlink((floor, "value"), (echo, "value"), str)
widgets.VBox([floor, echo])"""

# Resolves with the milliseconds from the next input to the frame after `target` has changed.
STOPWATCH = """(area, target) => { window.lap = new Promise(done => {
  let start;
  addEventListener("keydown", event => (start = event.timeStamp), {capture: true, once: true});
  const describe = shown => shown && (shown.src ?? shown.dataset.frame ?? shown.textContent);
  const state = () => describe(area.querySelector(target));
  const before = state();
  const watcher = new MutationObserver(async () => {
    if (!state() || state() === before) return;
    watcher.disconnect();
    await area.querySelector(target).decode?.();
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
  });
  watcher.observe(area, {subtree: true, childList: true, attributes: true, characterData: true});
  setTimeout(() => done(null), target === "canvas" ? 700 : 5000);
}) }"""

# Moves a slider at every refresh of the screen for three seconds, and resolves with the frames painted each second.
DRAG = """async handle => {
  const canvas = handle.closest(".khutwa-explorer").querySelector("canvas");
  const before = Number(canvas.dataset.frame), end = performance.now() + 3000;
  for (let n = 0; performance.now() < end; n++) {
    handle.dispatchEvent(new KeyboardEvent("keydown", {key: n % 40 < 20 ? "ArrowRight" : "ArrowLeft"}));
    await new Promise(requestAnimationFrame);
  }
  return (canvas.dataset.frame - before) / 3;
}"""


def laps(area: Locator, target: str, act: Callable[[], object], count: int = PRESSES) -> list[float]:
    """Seconds for each action that changed the picture."""
    found = []
    for number in range(count):
        area.evaluate(STOPWATCH, target)
        area.page.wait_for_timeout(40 + number * 7 % 17)  # Fall at every phase of the screen's refresh.
        act()
        found.append(area.page.evaluate("lap"))
    return [lap / 1000 for lap in found if lap is not None]


def sweep(handle: Locator) -> Callable[[], None]:
    """Step a slider towards its far end, and back from there."""
    keys = ["ArrowRight", "ArrowLeft"]
    handle.focus()

    def press() -> None:
        end = "max" if keys[0] == "ArrowRight" else "min"
        if handle.get_attribute("aria-valuenow") == handle.get_attribute(f"aria-value{end}"):
            keys.reverse()
        handle.page.keyboard.press(keys[0])

    return press


def controls(explorer: Locator) -> Iterator[tuple[str, Callable[[], object]]]:
    def pressing(control: Locator, keys: list[str]) -> Callable[[], None]:
        control.focus()
        order = cycle(keys)
        return lambda: explorer.page.keyboard.press(next(order))

    for handle in explorer.locator(".noUi-handle").all():
        yield handle.get_attribute("aria-label") or "", sweep(handle)
        explorer.get_by_role("button", name="Reset").click()
    for tick in explorer.locator("input[type=checkbox]").all():
        yield "tick box", pressing(tick, ["Space"])
    for menu in explorer.locator("select").all():
        yield "menu", pressing(menu, ["ArrowDown"] * 5 + ["ArrowUp"] * 5)
    if len(buttons := explorer.locator(".khutwa-presets button").all()) > 1:
        order = cycle(buttons)
        yield "presets", lambda: next(order).press("Enter")
    for canvas in explorer.locator("canvas[data-use=turn]").all():
        yield "turning", pressing(canvas, ["ArrowRight"])


def _slider_laps(cell: Locator, target: str) -> list[float]:
    return laps(cell, target, sweep(cell.locator(".noUi-handle")))


def rows() -> Iterator[Row]:
    floors, found, drags = [], [], dict[str, float]()
    with (
        TemporaryDirectory() as folder,
        serving([*KHUTWA, "--dir", folder, "--no-browser"]) as address,
        chromium() as browser,
    ):
        source = jupytext.read(Path(__file__).with_name("peers.md"))
        source.metadata = KERNEL
        jupytext.write(source, Path(folder, "peers.ipynb"))
        bench = Notebook(browser, address, "peers.ipynb", device_scale_factor=2)
        bench.run_all()

        peers = {
            "Learning rate α": (median(_slider_laps(bench.cell("def learning_rate"), "img")), 4),
            "Neighbours k": (median(_slider_laps(bench.cell("def neighbour_count"), "img")), 2.5),
        }
        bench.page.close()

        for lesson in lessons("en")[1:]:
            copy = nbformat.read(path := Path(folder, "en", f"{lesson.name}.ipynb"), 4)
            copy.cells.append(new_code_cell(FLOOR))
            nbformat.write(copy, path)
            notebook = Notebook(browser, address, f"en/{lesson.name}.ipynb", device_scale_factor=2)
            notebook.run_all()
            for number, explorer in enumerate(notebook.page.locator(".khutwa-explorer:has(canvas)").all(), 1):
                floors.append(_slider_laps(notebook.cell("dlink"), ".echo"))
                explorer.evaluate("e => e.scrollIntoView({block: 'center'})")
                explorer.page.wait_for_timeout(500)
                for name, act in controls(explorer):
                    found.append((f"Lesson {lesson.number}, explorer {number}", name, laps(explorer, "canvas", act)))
                for name in set(peers) - set(drags):
                    for handle in explorer.get_by_role("slider", name=name).all():
                        drags[name] = handle.evaluate(DRAG)
            notebook.menu("Kernel", "Shut Down Kernel")
            notebook.page.close()

    # Laps end on a screen refresh, so the median of a few dozen jumps by most of a frame. The run's is steady.
    floor, samples = median(chain(*floors)), sorted(map(median, floors))
    spread = f"{shown(floor)}; samples from {shown(samples[0])} to {shown(samples[-1])}"
    yield Row("The floor: an empty slider", "", spread)
    for place, name, times in found:
        middle, slow = np.percentile(times, [50, 95])
        ratios, met = f"{middle / floor:.2f}× / {slow / floor:.2f}×", middle <= 1.5 * floor and slow <= 3 * floor
        yield Row(f"{place}: {name}", f"{shown(middle)} / {shown(slow)}", shown(floor), ratios, "≤ 1.5× / 3×", met)
        if name in peers:
            yield faster("… against `interact`", middle, *peers.pop(name))
            yield Row("… dragged without a pause", f"{drags[name]:.0f} frames a second")
