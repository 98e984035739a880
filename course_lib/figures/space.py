"""Pictures of distances in many dimensions, and of projection."""

from functools import cache

import numpy as np
import scipy
from matplotlib.patches import StepPatch

from course_lib.figures.cloud import square_window
from course_lib.figures.scene import Scene
from course_lib.figures.style import BLUE, GREY, INK, PALE, RUST, blank, moving, name_axes, panels, strokes
from course_lib.support.inputs import Floats
from course_lib.support.language import tr

DIMENSIONS = [1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000]
EDGES = np.linspace(0, 3.1, 125)  # On a line, the longest distance is about three times the mean.


@cache
def _distances(dimensions: int) -> tuple[Floats, float]:
    """For 500 random points in a cube: a histogram of their distances, and the mean of nearest / farthest."""
    distances = scipy.spatial.distance.pdist(np.random.default_rng(0).random((500, dimensions)))
    counts = np.histogram(distances / distances.mean(), EDGES)[0]
    table = np.sort(scipy.spatial.distance.squareform(distances), axis=1)
    return counts / counts.max(), float(np.mean(table[:, 1] / table[:, -1]))


def distances_scene() -> Scene:
    """Control: dimensions."""
    figure = blank(3.1)
    left, right = panels(figure, tr("All the distances between 500 points"), tr("Nearest over farthest"))
    left.set(xlim=(0, EDGES[-1]), ylim=(0, 1.05))
    name_axes(left, tr("Distance ÷ mean distance"), tr("Pairs (tallest bar = 1)"))
    bars = StepPatch(np.zeros(len(EDGES) - 1), EDGES, color=BLUE, lw=0, animated=True)
    left.add_artist(bars)
    right.plot(DIMENSIONS, [_distances(count)[1] for count in DIMENSIONS], ".-", color=GREY)
    right.set(xscale="log", ylim=(-0.04, 1))
    right.set_xticks([1, 10, 100, 1000], ["1", "10", "100", "1000"])
    name_axes(right, tr("Dimensions"), tr("Mean ratio"))
    here = moving(right, "o", BLUE, ms=11)

    def update(dimensions: int) -> str:
        counts, ratio = _distances(dimensions)
        bars.set_data(counts)
        here.set_data([dimensions], [ratio])
        return tr(
            "On average, a point's nearest neighbour is {ratio} as far away as its farthest.", ratio=f"{ratio:.0%}"
        )

    return Scene(figure, tr("A histogram of distances, which narrows to a spike as the dimensions grow."), update)


def projection_scene() -> Scene:
    """Control: angle."""
    along, across = np.random.default_rng(1).normal(size=(2, 60)) * [[1.0], [0.25]]
    points = np.outer(along, _unit(30)) + np.outer(across, _unit(120))
    points -= points.mean(axis=0)

    def kept(angle: float) -> float:
        return float((points @ _unit(angle)).var() / points.var(axis=0).sum())

    figure = blank(3.4)
    left, right = panels(figure, tr("Points and their shadows on a line"), tr("What the shadows keep"))
    square_window(left, 2.2)
    left.plot(*points.T, "x", color=RUST, mew=1.5)
    name_axes(left, tr("First feature"), tr("Second feature"))
    rays, line, shadows = moving(left, "-", PALE, lw=0.8), moving(left, "-", INK, lw=1), moving(left, "o", BLUE, ms=4.5)
    angles = range(181)
    right.plot(angles, [100 * kept(angle) for angle in angles], color=GREY)
    right.set(ylim=(0, 105), xticks=[0, 45, 90, 135, 180])
    name_axes(right, tr("Angle of the line (degrees)"), tr("Variance kept (%)"))
    here = moving(right, "o", BLUE, ms=11)

    def update(angle: float) -> str:
        feet = np.outer(points @ _unit(angle), _unit(angle))
        rays.set_data(strokes(points, feet))
        line.set_data(np.outer(_unit(angle), [-5, 5]))
        shadows.set_data(feet.T)
        here.set_data([angle], [100 * kept(angle)])
        return tr("One number for each point keeps {kept} of the variance.", kept=f"{kept(angle):.0%}")

    return Scene(figure, tr("A slanted cloud of points casts shadows on a line that turns."), update)


def _unit(degrees: float) -> Floats:
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
