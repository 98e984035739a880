"""Thousands of coloured dots, drawn fast enough to follow a slider."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import CircleCollection
from matplotlib.transforms import IdentityTransform

from course_lib.support.inputs import Floats

COVERAGES = np.array([[1 / 3], [2 / 3], [1]])  # A dot's rim fades to white in these steps.


class Dots(Artist):
    """Like `ax.scatter`, which traces each dot's outline afresh. This stamps one disc into the pixels."""

    def __init__(self, ax: Axes, size: float) -> None:
        """`size` is the square of the diameter in points, as for `scatter`."""
        super().__init__()
        self.set(animated=True, zorder=1)
        ax.add_artist(self)
        self.ax, self.places, self.colors = ax, np.empty((0, 2)), np.empty((0, 4))
        self.size = size
        radius = size**0.5 / 2 * ax.figure.dpi / 72
        self.reach = int(radius) + 1
        down, across = np.indices((2 * self.reach + 1,) * 2).reshape(2, -1) - self.reach
        steps = np.rint(np.clip(radius + 0.5 - np.hypot(down, across), 0, 1) * len(COVERAGES)).astype(int)
        self.disc = down[steps > 0], across[steps > 0], steps[steps > 0] - 1

    def show(self, places: Floats, colors: Floats) -> None:
        """(m, 2) places in the panel's coordinates, and (m, 4) colours. Later dots cover earlier ones."""
        self.places, self.colors = places, colors

    def draw(self, renderer: RendererBase) -> None:
        if isinstance(renderer, RendererAgg) and not self.ax.figure.canvas.is_saving():
            self._stamp(renderer)
        else:  # A file has a resolution of its own, or no pixels at all.
            areas = [np.pi / 4 * self.size]
            discs = CircleCollection(areas, offsets=self.places, offset_transform=self.ax.transData)
            discs.set(figure=self.ax.figure, facecolor=self.colors, linewidth=0, clip_box=self.ax.bbox)
            discs.set_transform(IdentityTransform())
            discs.draw(renderer)

    def _stamp(self, renderer: RendererAgg) -> None:
        pixels = np.asarray(renderer.buffer_rgba()).view(np.uint32)
        height, width, _ = pixels.shape
        centres = self.ax.transData.transform(self.places)
        low, high = self.ax.bbox.padded(-self.reach - 1).get_points()
        inside = ((centres >= low) & (centres <= high)).all(axis=1)
        x, y = centres[inside].astype(int).T
        down, across, step = self.disc
        faded = (255 * (1 - (1 - self.colors[inside, None]) * COVERAGES)).astype(np.uint8).view(np.uint32)[..., 0]
        pixels.reshape(-1)[((height - 1 - y) * width + x)[:, None] + (down * width + across)] = faded.take(step, 1)
