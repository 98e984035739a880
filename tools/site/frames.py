"""Draw an explorer at each stop of its main slider, for a page that has no kernel."""

from dataclasses import replace
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import numpy as np
from IPython import get_ipython
from matplotlib.figure import Figure
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from PIL import Image

from course_lib.explorers.explorer import Explorer, Values
from course_lib.figures.cloud import turning_hint
from course_lib.figures.scene import Bundle, Scene
from course_lib.support.language import tr
from course_lib.support.paths import COURSE
from tools.build import executed

MOST_STOPS = 101  # A longer slider, such as one over 1,797 images, is sampled evenly.
TURN = range(-180, 181, 10)  # Degrees from the view that an explorer starts with.


def has_explorer(notebook: NotebookNode) -> bool:
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return any({"khutwa", "image/png"} <= set(output.get("metadata", {})) for output in outputs)


def with_frames(notebook: NotebookNode, folder: Path) -> NotebookNode:
    """Run a lesson in a kernel where showing an explorer records it. The output's metadata lists the frames."""
    setup = f"import sys; sys.path.append({str(COURSE)!r})\nimport {__name__}\n{__name__}.install({str(folder)!r})"
    notebook.cells.insert(0, new_code_cell(setup))
    notebook = executed(notebook)
    del notebook.cells[0]
    return notebook


def install(folder: str) -> None:
    def bundle(explorer: Explorer) -> Bundle:
        data, metadata = explorer.scene._repr_mimebundle_()
        return data, metadata | {"frames": record(explorer, Path(folder))}

    get_ipython().display_formatter.mimebundle_formatter.for_type(Explorer, bundle)


def record(explorer: Explorer, folder: Path) -> dict[str, Any]:
    """A *reel* has a picture and a sentence for each stop. The other controls stay as they start, in reel 0;
    a preset or a tick box that changes them gets a reel of its own.
    """
    start, scene = explorer.values, _without_turning_hint(explorer.scene)
    main = next(iter(explorer.controls), "view")
    if main == "view":
        around, above = start[main]
        label, stops = tr("Turn (degrees)"), {(around + turn, above): str(turn) for turn in TURN}
    else:
        control = explorer.controls[main]
        label = control.description
        stops = _stops(control, [values[main] for values in (start, *explorer.presets.values()) if main in values])

    settings: list[Values] = []

    def place(values: Values) -> dict[str, int]:
        others = {name: value for name, value in values.items() if name != main}
        if others not in settings:
            settings.append(others)
        return {"reel": settings.index(others), "stop": list(stops).index(values[main])}

    def moves(preset: Values) -> dict[str, int]:
        """A preset leaves the slider, or the reel, as it is unless it names it."""
        named = {"stop": main in preset, "reel": any(name != main for name in preset)}
        return {part: number for part, number in place(start | preset).items() if named[part]}

    def frame(values: Values) -> dict[str, str]:
        sentence = scene.draw(**values)
        image = Image.fromarray(scene.pixels[..., None].view(np.uint8)).convert("RGB")
        return {"sentence": sentence, "file": store(image, folder, quality=70, method=2)}

    return {
        "label": label,
        "stops": list(stops.values()),
        "start": place(start),
        "presets": [{"label": name, **moves(values)} for name, values in explorer.presets.items()],
        "boxes": [
            {"label": box.description, **place(start | {name: True})}
            for name, box in explorer.controls.items()
            if isinstance(box, widgets.Checkbox) and not box.value
        ],
        "reels": [[frame(others | {main: value}) for value in stops] for others in settings],
    }


def store(image: Image.Image, folder: Path, **options: Any) -> str:
    """Save a picture under a name made from its bytes, so that a browser's cache is never out of date."""
    encoded = BytesIO()
    image.save(encoded, "webp", **options)
    name = f"{sha256(encoded.getvalue()).hexdigest()[:12]}.webp"
    (folder / name).write_bytes(encoded.getvalue())
    return name


def _stops(slider: widgets.ValueWidget, exact: list[Any]) -> dict[Any, str]:
    """The slider's values in order, each with its readout. The `exact` values are among them."""
    if isinstance(slider, widgets.SelectionSlider):
        return dict(zip(slider._options_values, slider._options_labels, strict=True))
    grid = (slider.min + slider.step * np.arange(int((slider.max - slider.min) / slider.step + 1e-9) + 1)).round(9)
    grid = grid[np.linspace(0, len(grid) - 1, min(len(grid), MOST_STOPS)).round().astype(int)]
    by_readout = {format(value, slider.readout_format): value for value in [*grid.tolist(), *exact]}
    return dict(sorted((value, readout) for readout, value in by_readout.items()))


def _without_turning_hint(scene: Scene) -> Scene:
    """A frame cannot be dragged, so it should not say that it can."""
    turning_hint(sample := Figure().add_subplot())
    for ax in scene.figure.axes:
        if ax.get_xlabel() == sample.get_xlabel():
            ax.set_xlabel("")
    return replace(scene, _backdrops={})
