"""Pictures of a line among the data, and of its cost."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from numpy.typing import ArrayLike

from course_lib.fast.sums import Sums
from course_lib.figures.scene import Scene, data_at
from course_lib.figures.style import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    RUST,
    blank,
    moving,
    name_axes,
    padded,
    panels,
    strokes,
)
from course_lib.regression import least_squares
from course_lib.support.inputs import Floats, as_pairs
from course_lib.support.language import readable, tr

Names = tuple[str, str]
Range = tuple[float, float]
MOST_DOTS = 2000  # More would only blacken the panel. Every row still counts in the numbers.


def salary_names() -> Names:
    return tr("Experience (years)"), tr("Salary")


def some_rows(count: int) -> np.ndarray:
    return np.linspace(0, count - 1, min(count, MOST_DOTS)).astype(int)


@dataclass
class DataPanel:
    """The data as crosses, with a line that moves."""

    ax: Axes
    x: Floats
    y: Floats
    names: Names | None = None
    from_zero: bool = False
    lowest_line: float | None = None  # The height of the lowest line that the controls can make.

    def __post_init__(self) -> None:
        extremes = [self.x.argmin(), self.x.argmax(), self.y.argmin(), self.y.argmax()]
        rows, origin = np.union1d(some_rows(len(self.x)), extremes), [0] * self.from_zero
        self.ax.plot(self.x[rows], self.y[rows], "x", color=RUST, ms=6 if len(rows) < 200 else 3, mew=1.5)
        low, high = padded(np.r_[self.y, origin], 0.12)
        if self.lowest_line is not None:
            low = min(low, self.lowest_line - 0.03 * (high - low))
        self.ax.set(xlim=padded(np.r_[self.x, origin]), ylim=(low, high))
        name_axes(self.ax, *(self.names or salary_names()))
        self.line = moving(self.ax, "-", BLUE, lw=2.5, zorder=3)

    def place_line(self, theta_0: float, theta_1: float) -> None:
        ends = np.array(self.ax.get_xlim())
        self.line.set_data(ends, theta_0 + theta_1 * ends)


def contour_panel(ax: Axes, bowl: Sums, theta_0_range: Range, theta_1_range: Range) -> None:
    """The cost bowl seen from above, with a star at its lowest point."""
    theta_0, theta_1 = np.meshgrid(np.linspace(*theta_0_range, 160), np.linspace(*theta_1_range, 160))
    depth = np.sqrt(np.maximum(bowl.cost(theta_0, theta_1) - bowl.lowest_cost, 0))
    levels = (depth.max() or 1) * np.r_[0, np.geomspace(0.02, 1, 9)]
    ax.contourf(theta_0, theta_1, depth, levels, colors=[str(grey) for grey in np.linspace(1, 0.76, 9)])
    ax.contour(theta_0, theta_1, depth, levels[1:], colors=GREY, linewidths=0.5)
    ax.plot(*bowl.bottom, "*", color=ORANGE, mec=INK, ms=15)
    name_axes(ax, tr("Intercept θ₀"), tr("Slope θ₁"))


def line_scene(x: ArrayLike, y: ArrayLike, theta_0_range: Range) -> Scene:
    """Controls: theta_0, theta_1."""
    x, y = as_pairs(x, y)
    figure = blank(3.4, 6.6)
    (ax,) = panels(figure, tr("Your line, and how far it misses"))
    data = DataPanel(ax, x, y, from_zero=True, lowest_line=theta_0_range[0])
    misses = moving(ax, "-", GREY, lw=1.2)

    def update(theta_0: float, theta_1: float) -> str:
        predictions = theta_0 + theta_1 * x
        data.place_line(theta_0, theta_1)
        misses.set_data(strokes(np.c_[x, y], np.c_[x, predictions]))
        return tr(
            "The line misses by {miss} on average. Points above it: {above}. Points below it: {below}.",
            miss=readable(np.abs(predictions - y).mean()),
            above=np.sum(y > predictions),
            below=np.sum(y < predictions),
        )

    return Scene(figure, tr("The data with a line through it. A grey stroke joins each point to the line."), update)


def cost_scene(x: ArrayLike, y: ArrayLike, theta_0_range: Range, theta_1_range: Range) -> Scene:
    """Controls: theta_0, theta_1."""
    x, y = as_pairs(x, y)
    bowl, figure = Sums.of(x, y), blank(3.5)
    left, right = panels(figure, tr("Each error, squared"), tr("The cost of every line"))
    data = DataPanel(left, x, y, from_zero=True, lowest_line=theta_0_range[0])
    squares = PolyCollection([], facecolor=(BLUE, 0.1), edgecolor=(BLUE, 0.45), lw=0.6, animated=True)
    left.add_collection(squares, autolim=False)
    pixels_per_x, pixels_per_y = np.diff(left.transData.transform([(0, 0), (1, 1)]), axis=0)[0]
    contour_panel(right, bowl, theta_0_range, theta_1_range)
    here = moving(right, "o", BLUE, ms=10, mec="white", clip_on=False)

    def update(theta_0: float, theta_1: float) -> str:
        errors = theta_0 + theta_1 * x - y
        sides = np.c_[-errors * pixels_per_y / pixels_per_x, errors]  # Square on the screen.
        squares.set_verts(np.c_[x, y][:, None] + sides[:, None] * [(0, 0), (0, 1), (1, 1), (1, 0)])
        data.place_line(theta_0, theta_1)
        here.set_data([theta_0], [theta_1])
        cost = float(bowl.cost(np.array(theta_0), np.array(theta_1)))
        return tr(
            "J = {cost}. The lowest possible is {lowest}.", cost=readable(cost), lowest=readable(bowl.lowest_cost)
        )

    def pick(pixel: Floats) -> dict[str, float]:
        point = data_at(right, pixel)
        return {} if point is None else {"theta_0": round(point[0]), "theta_1": round(point[1])}

    alt = tr("A square drawn on each error of a line, beside a contour map of the cost with a dot for that line.")
    return Scene(figure, alt, update, pick)


def outlier_scene(x: ArrayLike, y: ArrayLike, x_range: Range, y_range: Range) -> Scene:
    """Controls: extra_x, extra_y."""
    x, y = as_pairs(x, y)
    before, figure = least_squares(x, y), blank(3.5)
    left, right = panels(figure, tr("Drag the round point"), tr("Residuals"))
    data = DataPanel(left, x, y)
    left.set(xlim=padded(x_range, 0.04), ylim=padded(y_range, 0.04))
    left.axline((0, before.theta_0), slope=before.theta_1, color=GREY, ls="--", label=tr("Without the point"))
    left.legend(loc="upper left", frameon=False)
    reach = 0.85 * np.ptp(y_range)
    right.set(xlim=left.get_xlim(), ylim=(-reach, reach))
    right.axhline(0, color=BLUE)
    name_axes(right, salary_names()[0], tr("Actual minus predicted"))
    residuals = moving(right, "x", RUST, mew=1.5)
    extra, its_residual = (moving(ax, "o", ORANGE, ms=12, mec=INK, zorder=4) for ax in (left, right))

    def update(extra_x: float, extra_y: float) -> str:
        line = least_squares(np.r_[x, extra_x], np.r_[y, extra_y])
        data.place_line(line.theta_0, line.theta_1)
        extra.set_data([extra_x], [extra_y])
        residuals.set_data(x, y - line.theta_0 - line.theta_1 * x)
        its_residual.set_data([extra_x], [extra_y - line.theta_0 - line.theta_1 * extra_x])
        return tr(
            "With this one point the slope is {after}. Without it, the slope is {before}.",
            after=readable(line.theta_1),
            before=readable(before.theta_1),
        )

    def pick(pixel: Floats) -> dict[str, float]:
        point = data_at(left, pixel)
        return {} if point is None else {"extra_x": round(point[0], 1), "extra_y": round(point[1], -3)}

    return Scene(figure, tr("The best line with and without one extra point, beside the residuals."), update, pick)
