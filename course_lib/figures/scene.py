"""A scene is a figure that can be redrawn quickly. The same scene serves as a still and under a slider."""

from collections.abc import Callable
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from course_lib.figures.style import DENSITY
from course_lib.support.inputs import Floats

Bundle = tuple[dict[str, Any], dict[str, Any]]  # What Jupyter shows: data and metadata, by MIME type.


@dataclass
class Scene:
    figure: Figure
    alt: str
    # Takes the controls' values, moves the artists marked `animated`, and says what is happening.
    update: Callable[..., str] = lambda: ""
    # Takes a point on the picture, in pixels, and returns new values for some of the controls.
    pick: Callable[[Floats], dict[str, Any]] | None = None
    # The controls that change more than the animated artists.
    backdrop_controls: tuple[str, ...] = ()
    subject: Any = None  # The result that it shows, if it is saved under that result's name.
    _backdrops: dict[tuple, Any] = field(default_factory=dict, repr=False)

    def draw(self, **values: Any) -> str:
        """Paint the moving artists over a stored copy of everything else, and return the sentence."""
        sentence = self.update(**values)
        stage = tuple(values[name] for name in self.backdrop_controls)
        if stage not in self._backdrops:
            self._canvas.draw()
            self._backdrops[stage] = self._canvas.copy_from_bbox(self.figure.bbox)
        self._canvas.restore_region(self._backdrops[stage])
        for ax in filter(Axes.get_visible, self.figure.axes):
            for artist in sorted((a for a in ax.get_children() if a.get_animated()), key=lambda a: a.zorder):
                ax.draw_artist(artist)
        return sentence

    def still(self) -> "Scene":
        """Draw one frame, to be shown as a cell's result."""
        self.draw()
        self._backdrops.clear()  # Jupyter keeps every result, and a backdrop takes several megabytes.
        return self

    @property
    def pixels(self) -> np.ndarray:
        """The frame last drawn, (height, width), with a colour packed into each uint32."""
        return np.asarray(self._canvas.buffer_rgba()).view(np.uint32)[..., 0]

    def png(self) -> bytes:
        encoded, image = BytesIO(), Image.fromarray(np.asarray(self._canvas.buffer_rgba())).convert("RGB")
        image = image.quantize(method=Image.Quantize.FASTOCTREE)  # A third of the size, but its white is a grey.
        image.putpalette([255 if level > 250 else level for level in image.getpalette() or ()])
        image.save(encoded, "png")
        return encoded.getvalue()

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        width = self._canvas.get_width_height()[0] // DENSITY
        return {"image/png": self.png(), "text/plain": self.alt}, {"image/png": {"width": width, "alt": self.alt}}

    @property
    def _canvas(self) -> FigureCanvasAgg:
        assert isinstance(self.figure.canvas, FigureCanvasAgg)
        return self.figure.canvas


def show(description: str) -> Scene:
    """End a cell with this to show what pyplot has drawn. Screen readers read out the description."""
    import matplotlib.pyplot as plt

    figure = plt.gcf()
    plt.close(figure)
    FigureCanvasAgg(figure)
    figure.set(dpi=100 * DENSITY, layout_engine="tight")
    return Scene(figure, description).still()


def data_at(ax: Axes, pixel: Floats) -> Floats | None:
    """The data coordinates under a pixel, or None if it is outside this panel."""
    return ax.transData.inverted().transform(pixel) if ax.bbox.contains(*pixel) else None


def nearest_at(ax: Axes, pixel: Floats, points: Floats) -> int | None:
    """Which of the panel's points is drawn nearest to a pixel, or None if it is outside this panel."""
    if not ax.bbox.contains(*pixel):
        return None
    return int(np.hypot(*(ax.transData.transform(points) - pixel).T).argmin())
