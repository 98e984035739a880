"""A run of gradient descent as it is drawn, and the sentence that is true of it."""

from collections.abc import Callable
from dataclasses import dataclass
from math import isfinite, nan
from typing import Any

import numpy as np

from course_lib.fast.sums import Sums
from course_lib.figures.style import clipped
from course_lib.regression import RUNAWAY
from course_lib.support.inputs import Floats
from course_lib.support.language import readable, tr

NEARLY_THERE = 0.1  # A run that has more than this share of the way left is crawling.
THERE = 0.0005  # With less than this share left, the sentence shows 0.0%.
ROUNDING = 1e-12  # One step's rounding error stays below this share of the first cost.
DRIFT = 1e-9  # And that of thousands of steps, below this.


@dataclass(frozen=True)
class Walk:
    """The steps that can be drawn. Row 0 is the start."""

    bowl: Sums
    alpha: float
    path: Floats
    costs: Floats
    ran_away: bool  # The cost grew so large that the remaining steps were not taken.
    fault: str  # What a student's gradient did that ended the walk, if anything.

    @property
    def steps(self) -> int:
        return len(self.costs) - 1

    @property
    def slopes(self) -> Floats:
        """The cost's true gradient at each point of the path."""
        return np.column_stack(self.bowl.gradient(*self.path.T))

    @property
    def way_left(self) -> float:
        """The distance from the best parameters, as a share of the distance at the start."""
        best = np.array(self.bowl.bottom)
        return float(np.hypot(*(self.path[-1] - best)) / (np.hypot(*best) or 1))


def walk(bowl: Sums, alpha: float, steps: int, gradient: Callable[[float, float], object] | None = None) -> Walk:
    """Descend from (0, 0). An error under a slider would go unseen, so a student's is kept for the sentence."""
    theta_0 = theta_1 = 0.0
    path, fault = [theta_0, theta_1], ""
    with np.errstate(all="ignore"):
        for _ in range(steps):
            try:
                slopes: Any = (gradient or bowl.gradient)(theta_0, theta_1)
            except Exception as error:
                fault = tr("your gradient raised {error}", error=clipped(f"{type(error).__name__}: {error}", 120))
                break
            try:
                slope_0, slope_1 = map(float, slopes)
            except (TypeError, ValueError, OverflowError):
                slope_0 = slope_1 = nan
            if gradient and not (isfinite(slope_0) and isfinite(slope_1)):
                fault = tr("your gradient did not return two finite numbers")
                break
            theta_0, theta_1 = theta_0 - alpha * slope_0, theta_1 - alpha * slope_1
            if not abs(theta_0) + abs(theta_1) < 1e250:
                break
            path += theta_0, theta_1
        places = np.reshape(path, (-1, 2))
        costs = bowl.cost(*places.T)
    beyond = np.flatnonzero(~(costs / RUNAWAY <= (costs[0] or 1)))
    if len(beyond):  # The first step beyond is drawn too, unless it is too far to compute with.
        kept = beyond[0] + (costs[beyond[0]] < 1e200)
        return Walk(bowl, alpha, places[:kept], costs[:kept], kept <= steps, "")
    return Walk(bowl, alpha, places, costs, len(costs) <= steps and not fault, fault)


def position(walk: Walk) -> str:
    """Where the walk has got to."""
    theta_0, theta_1 = walk.path[-1]
    state = f"θ₀ = {readable(theta_0)},  θ₁ = {readable(theta_1)},  J = {readable(walk.costs[-1])}"
    sentence = tr("After step {steps}: {state}", steps=walk.steps, state=state)
    return f"{sentence}\n{_ran_away()}" if walk.ran_away else sentence


def verdict(walk: Walk, critical: float) -> str:
    """How the walk went, read from its costs and its path."""
    if walk.fault:
        return tr("Stopped at step {step}: {fault}.", step=walk.steps + 1, fault=walk.fault)
    if not walk.steps:
        return _ran_away() if walk.ran_away else ""
    moves, due = np.diff(walk.path, axis=0), -walk.alpha * walk.slopes[:-1]
    if np.abs(moves - due).max() <= 1e-4 * np.abs(due).max():
        return _behaviour(walk, critical)
    warning = tr("Your gradient does not give the slopes of J, so the strip's colours do not apply to it.")
    return f"{_behaviour(walk, None)}\n{warning}"


def _behaviour(walk: Walk, critical: float | None) -> str:
    """`critical` is None if the steps did not follow the true gradient, for then it explains nothing."""
    moves, changes, first_cost = np.diff(walk.path, axis=0), np.diff(walk.costs), walk.costs[0]
    rose, left = changes > ROUNDING * first_cost, f"{walk.way_left:.1%}"
    overshot = (moves * walk.slopes[1:]).sum(axis=1) > ROUNDING * first_cost  # It ended going uphill.

    if overshot.all() and np.ptp(walk.costs) <= DRIFT * first_cost:
        return tr("Bouncing: each step jumps across the valley and lands just as high, so the path gets no closer.")
    if rose.all() and critical and walk.alpha > critical:
        return tr(
            "Diverging: α is above the critical rate {critical}, so each step lands higher than the last.",
            critical=readable(critical),
        )
    if rose[-1] and changes[-1] >= changes[-2:][0]:
        step = np.flatnonzero(np.r_[True, ~rose])[-1] + 1
        return tr("Diverging: from step {step} on, each step lands higher than the last.", step=step)
    if walk.ran_away:
        return _ran_away()
    if rose.any():
        return tr("Straying: the cost rose in {count} of the {steps} steps.", count=rose.sum(), steps=walk.steps)
    if not critical and walk.way_left > THERE and np.abs(moves[-1]).max() <= DRIFT * np.abs(moves).max():
        return tr("Stuck: the path has stopped short of the star. Still to go: {left} of the way.", left=left)
    if overshot.any():
        return tr(
            "Zigzagging: the path jumps across the valley, yet the cost falls. Still to go: {left} of the way.",
            left=left,
        )
    if walk.way_left > NEARLY_THERE:
        return tr("Crawling: the steps are safe, but too short or too few. Still to go: {left} of the way.", left=left)
    return tr(
        "Converging: the steps head for the best line without overshooting. Still to go: {left} of the way.", left=left
    )


def _ran_away() -> str:
    return tr("Diverging: the cost grew too large to follow, so the run was stopped.")
