"""Clouds of points: in three dimensions, seen from any side, and in two, as an embedding."""

from itertools import combinations, product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from course_lib.errors import CourseError
from course_lib.figures.dots import Dots
from course_lib.figures.scene import Scene
from course_lib.figures.style import INK, PALE, blank, legend, moving, name_axes, panels, shades, strokes
from course_lib.support.inputs import Floats, Indices, as_column, as_points, require_same_length
from course_lib.support.language import tr

View = tuple[float, float]  # Degrees around the vertical, and degrees above the horizontal.
ROLL_VIEW: View = (14, 12)
DOT = 0.02  # Points within this share of a panel look like one.

_CORNERS = np.array(list(product((0, 1), repeat=3)))
_EDGES = np.array([(a, b) for a, b in combinations(_CORNERS, 2) if np.abs(a - b).sum() == 1])


def turned(points: Floats, view: View) -> Floats:
    """The points as the viewer sees them: to the right, upwards, and towards the viewer."""
    around, above = np.radians(view)
    right = [np.cos(around), np.sin(around), 0]
    towards = [np.sin(around) * np.cos(above), -np.cos(around) * np.cos(above), np.sin(above)]
    up = [-np.sin(around) * np.sin(above), np.cos(around) * np.sin(above), np.cos(above)]
    return points @ np.array([right, up, towards]).T


def square_window(ax: Axes, reach: float) -> None:
    """Equal scales on both axes, with at least `reach` in view on every side of the origin."""
    width, height = np.divide(ax.bbox.size, min(ax.bbox.size)) * reach
    ax.set(xlim=(-width, width), ylim=(-height, height))


def fitting_scale(ax: Axes, points: Floats, share: float = 0.96) -> float:
    """The largest scale, up to 1, at which the points fill at most this share of a `square_window`."""
    return 1 / max(1.0, float((np.abs(points) / [ax.get_xlim()[1], ax.get_ylim()[1]]).max()) / share)


class Cloud:
    """A panel that shows 3-D points in a box. A plain projection draws far faster than mplot3d."""

    def __init__(self, ax: Axes, extent: Floats, size: float = 13, boxed: bool = True, room: float = 1.04) -> None:
        low, high = extent.min(axis=0), extent.max(axis=0)
        self.ax, self.centre = ax, (low + high) / 2
        self.edges = low + _EDGES * (high - low)
        square_window(ax, room * float(np.linalg.norm(extent - self.centre, axis=1).max()) or 1.0)
        ax.set_frame_on(False)
        self.box = moving(ax, "-", PALE, lw=0.8, zorder=0, visible=boxed)
        self.dots = Dots(ax, size)

    def flat(self, points: Floats, view: View) -> Floats:
        """Where the points fall on the panel."""
        return turned(points - self.centre, view)[..., :2]

    def show(self, points: Floats, colors: Floats, view: View) -> None:
        seen = turned(points - self.centre, view)
        back_to_front = np.argsort(seen[:, 2])
        self.dots.show(seen[back_to_front, :2], colors[back_to_front])
        edges = self.flat(self.edges, view)
        self.box.set_data(strokes(edges[:, 0], edges[:, 1]))


class EmbeddingPanel:
    """A panel for an embedding. Its coordinates have no units, so each is stretched to fill the panel."""

    def __init__(self, ax: Axes, size: float = 13) -> None:
        ax.set(xlim=(-0.05, 1.05), ylim=(-0.05, 1.05))
        name_axes(ax, tr("First new coordinate"), tr("Second new coordinate"))
        self.dots = Dots(ax, size)

    def show(self, Y: Floats, colors: Floats) -> Floats:
        """Returns where the points fall on the panel."""
        spans = np.ptp(Y, axis=0)
        places = (Y - Y.min(axis=0)) / np.where(spans > 1e-9 * spans.max(), spans, np.inf)
        self.dots.show(places, colors)
        return places


class LinkPanels:
    """Points in three dimensions beside their embedding, with any closed groups ringed in both."""

    def __init__(self, figure: Figure, title: str, extent: Floats, colors: Floats) -> None:
        left, right = panels(figure, title, tr("The embedding"), ticks=False)
        self.cloud, self.map, self.colors = Cloud(left, extent, room=1.12), EmbeddingPanel(right), colors
        self.rings = [moving(ax, "o", INK, mfc="none", ms=6.5, mew=1.2, zorder=3) for ax in (left, right)]
        self.rings[0].set_label(tr("Closed group"))
        turning_hint(left)
        self.key()

    def key(self, *lines: Line2D) -> None:
        legend(self.cloud.ax, [self.rings[0], *lines], loc="upper center", bbox_to_anchor=(0.5, 1.04), ncols=2)

    def show(self, X: Floats, Y: Floats, groups: Indices, view: View) -> str:
        """Returns a sentence about the closed groups, if there are several."""
        self.cloud.show(X, self.colors, view)
        ringed = (groups >= 0) & (groups.max() > 0)
        self.rings[0].set_data(self.cloud.flat(X[ringed], view).T)
        places = self.map.show(Y, self.colors)
        self.rings[1].set_data(places[ringed].T)
        if not ringed.any():
            return ""
        if any(np.ptp(places[groups == group], axis=0).max() > DOT for group in range(groups.max() + 1)):
            return tr(
                "Collapsed: some groups of points have no neighbour outside them ({count} groups), and they pull "
                "the embedding out of shape.",
                count=groups.max() + 1,
            )
        return tr(
            "Collapsed: some groups of points have no neighbour outside them ({count} groups), and each shrinks "
            "to a dot.",
            count=groups.max() + 1,
        )


def turning_hint(ax: Axes) -> None:
    ax.set_xlabel(tr("Drag to turn, or use the arrow keys"), color=INK, fontsize=10)


def cloud_scene(X: ArrayLike, color: ArrayLike) -> Scene:
    """Control: view. The screen is itself a projection, so the sentence says how much it keeps."""
    X, color = as_points(X, "X"), as_column(color, "color")
    require_same_length(X=X, color=color)
    if X.shape[1] != 3:
        raise CourseError(tr("X must have three columns to be turned, not {count}.", count=X.shape[1]))
    figure, colors = blank(3.9, 5.5), shades(color)
    (ax,) = panels(figure, "", ticks=False, top=0.05)
    cloud = Cloud(ax, X, size=16)
    turning_hint(ax)

    def update(view: View) -> str:
        cloud.show(X, colors, view)
        kept = cloud.flat(X, view).var(axis=0).sum() / (X.var(axis=0).sum() or 1)
        return tr("From this side, the flat screen keeps {kept} of the cloud's variance.", kept=f"{kept:.1%}")

    return Scene(figure, tr("A cloud of coloured points in three dimensions, which can be turned."), update)


def plot_embeddings(embeddings: dict[str, ArrayLike], color: ArrayLike, alt: str) -> Scene:
    """Two-dimensional embeddings of the same points, side by side under their titles."""
    count, color = len(embeddings), as_column(color, "color")
    figure = blank(3.2 if count < 3 else 2.7, 5 if count == 1 else 9)
    for ax, Y in zip(panels(figure, *embeddings, ticks=False), embeddings.values(), strict=True):
        Y = as_points(Y, "Y")
        require_same_length(Y=Y, color=color)
        if Y.shape[1] != 2:
            raise CourseError(tr("An embedding must have two columns to be drawn, not {count}.", count=Y.shape[1]))
        EmbeddingPanel(ax, 13 if count < 3 else 8).show(Y, shades(color))
        for label in (ax.xaxis.label, ax.yaxis.label):
            label.set_fontsize(10)
    return Scene(figure, alt).still()
