"""Linear regression, as lessons 01 to 05 build it: a line, its cost, and the walk down to the best one.

x and y hold m examples, paired by position. Each `as_…` call checks an input, and changes no value.
"""

from array import array
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from course_lib.errors import CourseError
from course_lib.fast.sums import Sums, deviations, variance
from course_lib.support.inputs import (
    Floats,
    as_column,
    as_count,
    as_number,
    as_pairs,
    as_points,
    as_positive,
    require_same_length,
)
from course_lib.support.language import tr

MOST_ITERATIONS = 10_000_000
RUNAWAY = 1e12  # A diverging run's history is cut where its cost has grown by this factor.


def predict(x: ArrayLike, theta_0: float, theta_1: float) -> Floats:
    """Lesson 01: the line's height at each x."""
    x, theta_0, theta_1 = as_column(x, "x"), as_number(theta_0, "theta_0"), as_number(theta_1, "theta_1")
    return theta_0 + theta_1 * x


def cost(x: ArrayLike, y: ArrayLike, theta_0: float, theta_1: float) -> float:
    """Lesson 02: J, half the mean of the squared errors."""
    x, y = as_pairs(x, y)
    errors = predict(x, theta_0, theta_1) - y
    return float((errors**2).mean() / 2)


def gradient(x: ArrayLike, y: ArrayLike, theta_0: float, theta_1: float) -> tuple[float, float]:
    """Lesson 03: the slopes of the cost, ∂J/∂θ0 and ∂J/∂θ1."""
    x, y = as_pairs(x, y)
    errors = predict(x, theta_0, theta_1) - y
    return float(errors.mean()), float((errors * x).mean())


def gradient_descent(
    x: ArrayLike, y: ArrayLike, alpha: float = 0.01, iterations: int = 1500, theta_0: float = 0.0, theta_1: float = 0.0
) -> "Run":
    """Lesson 03: start at (theta_0, theta_1), and step against the gradient `iterations` times."""
    alpha, iterations = as_positive(alpha, "alpha"), as_count(iterations, "iterations", 0, MOST_ITERATIONS)
    theta_0, theta_1 = as_number(theta_0, "theta_0"), as_number(theta_1, "theta_1")
    # `sums.gradient(theta_0, theta_1)` equals `gradient(x, y, theta_0, theta_1)`. It uses all m examples too, but the
    # sums over x and y inside it are the same at every step, so they are added up only once.
    sums = Sums.of(*as_pairs(x, y))

    path = array("d", (theta_0, theta_1))  # Every θ0 and θ1 on the way, in a compact kind of list.
    for _ in range(iterations):
        slope_0, slope_1 = sums.gradient(theta_0, theta_1)  # Both slopes are measured before either parameter moves.
        theta_0 = theta_0 - alpha * slope_0
        theta_1 = theta_1 - alpha * slope_1
        path.append(theta_0)
        path.append(theta_1)
    return _report(np.reshape(path, (-1, 2)), sums, alpha)  # It works out the cost after each step: `.costs`.


def critical_learning_rate(x: ArrayLike) -> float:
    """Lesson 04: below this α gradient descent converges, and above it, it diverges. y plays no part."""
    x = as_column(x, "x")
    return 2 / Sums.of(x, x).curvature


def standardize(values: ArrayLike) -> Floats:
    """Lesson 04: z = (x − x̄) / σ, for each column. A constant column becomes zeros."""
    columns = as_points(values, "values")
    return (deviations(columns) / _sigma(columns)).reshape(np.shape(values))


def original_units(x: ArrayLike, theta_0: float, theta_1: float) -> "Line":
    """Lesson 04: turn a line fitted to `standardize(x)` into the same line over x."""
    x = as_column(x, "x")
    slope = theta_1 / variance(x, deviations(x)) ** 0.5
    return Line(theta_0 - slope * float(x.mean()), slope)


def least_squares(x: ArrayLike, y: ArrayLike) -> "Line":
    """Lesson 04: the best line, by formula."""
    x, y = as_pairs(x, y)
    dx, dy = deviations(x), deviations(y)  # x − x̄ and y − ȳ
    theta_1 = float((dx * dy).mean()) / variance(x, dx)
    theta_0 = float(y.mean() - theta_1 * x.mean())
    return Line(theta_0, theta_1)


def r_squared(y: ArrayLike, predictions: ArrayLike) -> float:
    """Lesson 05: 1 for perfect predictions, 0 for ones no better than the mean of y, below 0 for worse."""
    predictions, y = as_pairs(predictions, y)
    if y.min() == y.max():
        raise CourseError(tr("All values of y are equal, so there is no variation for R² to measure."))
    unexplained = ((y - predictions) ** 2).sum()
    total = (deviations(y) ** 2).sum()
    return float(1 - unexplained / total)


def fit_features(X: ArrayLike, y: ArrayLike) -> Floats:
    """Lesson 05: least squares with several features. X is (m, n); the result is θ0, θ1, …, θn."""
    X, y = as_points(X, "X"), as_column(y, "y")
    require_same_length(X=X, y=y)
    # In standard units, a column of tiny numbers is not mistaken for rounding error.
    slopes = np.linalg.lstsq(standardize(X), deviations(y))[0] / _sigma(X)
    return np.concatenate([[y.mean() - X.mean(axis=0) @ slopes], slopes])


class Line(NamedTuple):
    theta_0: float
    theta_1: float


@dataclass(frozen=True)
class Run:
    """Where gradient descent ended, and how it got there. Row 0 of the history is the start."""

    theta_0: float
    theta_1: float
    status: Literal["converged", "unfinished", "diverged"]
    path: Floats = field(repr=False)  # (steps + 1, 2): θ0 and θ1
    costs: Floats = field(repr=False)  # (steps + 1,)


def _report(path: Floats, sums: Sums, alpha: float) -> Run:
    """Look back over a finished walk: what each step cost, and how it ended."""
    with np.errstate(over="ignore", invalid="ignore"):
        costs = sums.cost(path[:, 0], path[:, 1])
    too_fast = len(path) > 1 and alpha > 2 / sums.curvature
    if too_fast:  # Keep the steps up to the runaway, while their numbers are finite.
        kept = max(1, min(np.isfinite(costs).sum(), (costs / RUNAWAY <= costs[0]).sum() + 1))
        path, costs = path[:kept], costs[:kept]
    theta_0, theta_1 = path[-1].tolist()
    if sums.is_bottom(theta_0, theta_1):
        return Run(theta_0, theta_1, "converged", path, costs)
    return Run(theta_0, theta_1, "diverged" if too_fast else "unfinished", path, costs)


def _sigma(columns: Floats) -> Floats:
    """Each column's standard deviation. Infinity for a constant column, so that dividing by it gives zeros."""
    widths = np.ptp(columns, axis=0)
    scaled = deviations(columns) / np.where(widths > 0, widths, 1)  # The squares of tiny numbers would vanish.
    return np.where(widths > 0, widths * np.sqrt((scaled**2).mean(axis=0)), np.inf)
