"""Pictures of gradient descent at work."""

from collections.abc import Callable
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from course_lib.fast.sums import Sums
from course_lib.figures.line import DataPanel, Names, contour_panel
from course_lib.figures.scene import Scene
from course_lib.figures.style import (
    BLUE,
    DARK_RED,
    GREY,
    INK,
    ORANGE,
    SKY,
    blank,
    moving,
    name_axes,
    padded,
    panels,
    powers_of_ten,
    twin,
)
from course_lib.figures.walk import Walk, position, verdict, walk
from course_lib.regression import Line, critical_learning_rate, standardize
from course_lib.support.inputs import Floats, as_number, as_pairs
from course_lib.support.language import readable, tr

Gradient = Callable[[Floats, Floats, float, float], tuple[float, float]]

MOST_STEPS = 5000


def round_rates(x: ArrayLike) -> list[float]:
    """A logarithmic scale of round numbers, on which every behaviour shows, for x as it is and standardised."""
    powers = range(int(np.floor(np.log10(critical_learning_rate(x) / 100))), 1)
    rates = [float(f"{digits}e{power}") for power in powers for digits in (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)]
    return [rate for rate in rates if rate <= 4]


class Setup:
    """One way to pose the fit: on x as it is, or on x standardised."""

    def __init__(self, x: Floats, y: Floats, scaled: bool, gradient: Gradient | None) -> None:
        inputs = standardize(x) if scaled else x
        self.shift, self.scale = (float(x.mean()), float(x.std())) if scaled else (0.0, 1.0)
        self.bowl, self.critical = Sums.of(inputs, y), critical_learning_rate(inputs)
        self.gradient = gradient and partial(gradient, inputs, y)
        self.best = np.array(self.bowl.bottom)

    def run(self, alpha: float, steps: int) -> Walk:
        return walk(self.bowl, alpha, steps, self.gradient)

    def line(self, run: Walk) -> Line:
        theta_0, theta_1 = run.path[-1]
        slope = theta_1 / self.scale
        return Line(theta_0 - slope * self.shift, slope)

    def window(self) -> list[tuple[float, float]]:
        """Ranges of θ0 and θ1 that hold the start, the goal and the widest zigzag that still converges."""
        corners = np.array([(0, 0), self.best, -self.critical * np.array(self.bowl.gradient(0, 0))])
        spans = np.ptp(corners, axis=0)
        if spans.max() < 5 * spans.min():  # On equal scales, a step crosses the contours at a right angle.
            corners = corners.min(axis=0) + spans / 2 + np.outer([-0.5, 0.5], [1, 1]) * spans.max()
        return [padded(column, 0.15) for column in corners.T]


class DescentPanels:
    """The line on the data, the path on the cost's contours, and the cost at each step."""

    def __init__(self, data: DataPanel, contours: dict[Setup, Axes], curve: Axes) -> None:
        self.data, self.contours, self.paths = data, contours, {}
        for problem, ax in contours.items():
            contour_panel(ax, problem.bowl, *problem.window())
            self.paths[problem] = moving(ax, ".-", BLUE, lw=1, ms=4), moving(ax, "o", BLUE, ms=8, mec="white")

        bowl = next(iter(contours)).bowl
        start = float(bowl.cost(np.zeros(()), np.zeros(()))) or 1.0
        self.floor = max(bowl.lowest_cost, start * 1e-8)
        curve.set_xscale("symlog", linthresh=1, linscale=0.4)
        curve.set(yscale="log", xlim=(-0.5, 1.3 * MOST_STEPS), ylim=(self.floor / 3, start * 100))
        curve.set_xticks([0, 10, 100, 1000], ["0", "10", "100", "1000"])
        powers_of_ten(curve.yaxis, 6)
        curve.axhline(self.floor, color=GREY, ls="--", lw=1)
        name_axes(curve, tr("Step"), tr("Cost J"))
        self.costs = moving(curve, "o-", BLUE, lw=2, markevery=[-1])

    def show(self, problem: Setup, run: Walk) -> None:
        for other, ax in self.contours.items():
            ax.set_visible(other is problem)
        line, steps = problem.line(run), _sampled(len(run.costs))
        self.data.place_line(line.theta_0, line.theta_1)
        path, here = self.paths[problem]
        path.set_data(run.path[steps].T)
        here.set_data(run.path[-1:].T)
        self.costs.set_data(steps, np.maximum(run.costs[steps], self.floor))


def steps_scene(x: ArrayLike, y: ArrayLike, alpha: float) -> Scene:
    """Control: steps."""
    (x, y), alpha = as_pairs(x, y), as_number(alpha, "alpha")
    figure, problem = blank(3.0), Setup(x, y, False, None)
    left, middle, right = panels(figure, *_titles())
    picture = DescentPanels(DataPanel(left, x, y, from_zero=True), {problem: middle}, right)

    def update(steps: int) -> str:
        picture.show(problem, run := problem.run(alpha, steps))
        return position(run)

    return Scene(figure, _alt(), update)


def learning_rate_scene(
    x: ArrayLike, y: ArrayLike, names: Names | None = None, gradient: Gradient | None = None
) -> Scene:
    """Controls: alpha, steps, scaled."""
    x, y = as_pairs(x, y)
    figure = blank(3.7)
    problems = {scaled: Setup(x, y, scaled, gradient) for scaled in (False, True)}
    left, middle, right = panels(figure, *_titles(), top=1.13)
    contours = {problems[False]: middle, problems[True]: twin(middle)}
    picture = DescentPanels(DataPanel(left, x, y, names, from_zero=names is None), contours, right)
    markers = {scaled: _ruler(figure, round_rates(x), problem.critical) for scaled, problem in problems.items()}

    def update(alpha: float, steps: int, scaled: bool) -> str:
        problem = problems[scaled]
        picture.show(problem, run := problem.run(alpha, steps))
        for other, marker in markers.items():
            marker.set_data([alpha], [0.5])
            assert marker.axes is not None
            marker.axes.set_visible(other == scaled)
        return verdict(run, problem.critical)

    scene = Scene(figure, _alt(), update, backdrop_controls=("scaled",))
    scene.draw(alpha=1, steps=0, scaled=True)  # With both backdrops stored, the switch is instant.
    return scene


def _ruler(figure: Figure, rates: list[float], critical: float) -> Line2D:
    """The range of α as a coloured strip, with the critical rate on it. Returns the marker for α."""
    ax = figure.add_axes((0.04, 0.885, 0.92, 0.035))
    low, high = rates[0], rates[-1]
    ax.set(xscale="log", xlim=(low, high), ylim=(0, 1), yticks=[], frame_on=False)
    powers_of_ten(ax.xaxis, 8)
    ax.tick_params(length=2, pad=1)
    for start, end, color in [(low, critical / 2, SKY), (critical / 2, critical, ORANGE), (critical, high, DARK_RED)]:
        ax.axvspan(start, end, color=color, lw=0)
    ax.plot([critical, critical], [0, 2.4], color=INK, lw=1.5, clip_on=False)
    side = "right" if critical > np.sqrt(low * high) else "left"
    label = tr("Critical rate: {critical}", critical=readable(critical))
    ax.annotate(label, (critical, 1), (-5 if side == "right" else 5, 5), textcoords="offset points", ha=side)
    return moving(ax, "o", INK, ms=12, mec="white", mew=1.5, clip_on=False)


def _sampled(count: int) -> np.ndarray:
    """The early steps, then ever fewer: thousands of strokes would draw slowly and show no more."""
    later = np.geomspace(24, max(count, 25), 40).astype(int) // 2 * 2 + np.arange(40) % 2  # Even, odd: a zigzag.
    return np.unique(np.minimum(np.r_[np.arange(24), later, count], count - 1))


def _titles() -> tuple[str, str, str]:
    return tr("The line"), tr("The path downhill"), tr("The cost, step by step")


def _alt() -> str:
    return tr(
        "Gradient descent in three panels: the line on the data, the path on the cost's contours, and the cost at "
        "each step."
    )
