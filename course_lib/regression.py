"""Linear regression: the line θ0 + θ1·x, its cost, and two ways to find the best one.

x and y are anything array-like of shape (m,), paired by position.
"""

from array import array
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from course_lib.errors import CourseError
from course_lib.inputs import Floats, as_column, as_count, as_number, as_pairs, as_points, require_same_length
from course_lib.language import tr

Gradient = Callable[[Floats, Floats, float, float], tuple[float, float]]
Status = Literal["converged", "unfinished", "diverged"]

MOST_ITERATIONS = 10_000_000
TOLERANCE = 1e-4  # "converged" means this close, relatively, to the least-squares line.
RUNAWAY = 1e12  # A diverging run stops when its cost has grown by this factor.


class Line(NamedTuple):
    theta_0: float
    theta_1: float


@dataclass(frozen=True)
class Run:
    """Where gradient descent ended, and how it got there. Row 0 of the history is the start."""

    theta_0: float
    theta_1: float
    status: Status
    path: Floats = field(repr=False)  # (steps + 1, 2): θ0 and θ1
    costs: Floats = field(repr=False)  # (steps + 1,)


def predict(x: ArrayLike, theta_0: float, theta_1: float) -> Floats:
    """The line's height at each x."""
    return as_number(theta_0, "theta_0") + as_number(theta_1, "theta_1") * as_column(x, "x")


def cost(x: ArrayLike, y: ArrayLike, theta_0: float, theta_1: float) -> float:
    """J: the sum of the squared errors, divided by 2m."""
    x, y = as_pairs(x, y)
    errors = predict(x, theta_0, theta_1) - y
    return float(np.mean(errors**2) / 2)


def gradient(x: ArrayLike, y: ArrayLike, theta_0: float, theta_1: float) -> tuple[float, float]:
    """(∂J/∂θ0, ∂J/∂θ1)."""
    x, y = as_pairs(x, y)
    errors = predict(x, theta_0, theta_1) - y
    return float(np.mean(errors)), float(np.mean(errors * x))


@dataclass(frozen=True)
class Bowl:
    """The cost of every possible line, in five numbers.

    J is a quadratic in θ0 and θ1, so after one pass over the data its value and its gradient
    cost the same for 30 rows or a million. Both are measured from the bottom of the bowl:
    subtracting raw sums such as Σy² instead would cancel most of their digits.
    """

    mean_x: float
    mean_y: float
    variance_x: float
    best_slope: float
    lowest_cost: float

    @classmethod
    def of(cls, x: ArrayLike, y: ArrayLike) -> "Bowl":
        x, y = as_pairs(x, y)
        mean_x, mean_y = float(x.mean()), float(y.mean())
        dx, dy = x - mean_x, y - mean_y
        variance_x = _variance(x, dx)
        slope = float(dx @ dy) / len(x) / variance_x
        dy -= slope * dx  # What the best line leaves unexplained.
        return cls(mean_x, mean_y, variance_x, slope, float(dy @ dy) / len(x) / 2)

    @property
    def bottom(self) -> Line:
        return Line(self.mean_y - self.best_slope * self.mean_x, self.best_slope)

    def cost(self, theta_0: Floats, theta_1: Floats) -> Floats:
        """J for whole arrays of θ0 and θ1 at once."""
        mean_error = theta_0 + theta_1 * self.mean_x - self.mean_y
        return self.lowest_cost + (mean_error**2 + self.variance_x * (theta_1 - self.best_slope) ** 2) / 2

    def gradient(self, theta_0: float, theta_1: float) -> tuple[float, float]:
        mean_error = theta_0 + theta_1 * self.mean_x - self.mean_y
        return mean_error, self.mean_x * mean_error + self.variance_x * (theta_1 - self.best_slope)

    def is_bottom(self, theta_0: float, theta_1: float) -> bool:
        """Judged on θ0 and θ1, for the cost can look flat while the slope is still far off."""
        best = self.bottom
        spread_y = (2 * self.lowest_cost + self.variance_x * self.best_slope**2) ** 0.5
        floor = 1e-3 * spread_y + 1e-6 * abs(self.mean_y)  # Stands in for a best value of zero.
        return all(
            abs(value - target) <= TOLERANCE * (abs(target) + slack)
            for value, target, slack in [
                (theta_0, best.theta_0, floor),
                (theta_1, best.theta_1, floor / self.variance_x**0.5),
            ]
        )

    def descend(
        self,
        alpha: float,
        iterations: int,
        start: tuple[float, float] = (0.0, 0.0),
        gradient: Callable[[float, float], tuple[float, float]] | None = None,
    ) -> Run:
        """Gradient descent in this bowl, following its own gradient or one that you supply."""
        gradient = gradient or self.gradient
        theta_0, theta_1 = start
        history = array("d", start)
        for _ in range(iterations):
            slope_0, slope_1 = gradient(theta_0, theta_1)
            theta_0, theta_1 = theta_0 - alpha * slope_0, theta_1 - alpha * slope_1
            if not abs(theta_0) + abs(theta_1) < 1e250:
                break
            history.append(theta_0)
            history.append(theta_1)

        path = np.frombuffer(history).reshape(-1, 2)
        with np.errstate(over="ignore", invalid="ignore"):
            costs = self.cost(path[:, 0], path[:, 1])
        too_fast = iterations > 0 and alpha > _critical_rate(self.mean_x, self.variance_x)
        if too_fast:  # Keep the steps up to the runaway, while they are finite.
            kept = min(np.isfinite(costs).sum(), (costs / RUNAWAY <= costs[0]).sum() + 1)
            path, costs = path[: max(kept, 1)], costs[: max(kept, 1)]
        theta_0, theta_1 = path[-1].tolist()
        if self.is_bottom(theta_0, theta_1):
            return Run(theta_0, theta_1, "converged", path, costs)
        return Run(theta_0, theta_1, "diverged" if too_fast else "unfinished", path, costs)


def gradient_descent(
    x: ArrayLike,
    y: ArrayLike,
    alpha: float = 0.01,
    iterations: int = 1500,
    theta_0: float = 0.0,
    theta_1: float = 0.0,
) -> Run:
    """Start at (theta_0, theta_1) and step against the gradient, `iterations` times."""
    if (alpha := as_number(alpha, "alpha")) <= 0:
        raise CourseError(tr("The learning rate alpha must be above zero, not {value}.", value=alpha))
    start = as_number(theta_0, "theta_0"), as_number(theta_1, "theta_1")
    return Bowl.of(x, y).descend(alpha, as_count(iterations, "iterations", 0, MOST_ITERATIONS), start)


def critical_learning_rate(x: ArrayLike) -> float:
    """Below this α gradient descent converges, and above it, it diverges. y plays no part."""
    x = as_column(x, "x")
    return _critical_rate(float(x.mean()), _variance(x, x - x.mean()))


def least_squares(x: ArrayLike, y: ArrayLike) -> Line:
    """The best line, by formula."""
    return Bowl.of(x, y).bottom


def standardize(values: ArrayLike) -> Floats:
    """Give each column mean 0 and standard deviation 1. A constant column becomes zeros."""
    columns = as_points(values, "values")
    varies = np.ptp(columns, axis=0) > 0
    scaled = (columns - columns.mean(axis=0)) / np.where(varies, columns.std(axis=0), np.inf)
    return scaled.reshape(np.shape(values))


def original_units(x: ArrayLike, theta_0: float, theta_1: float) -> Line:
    """Turn a line fitted to `standardize(x)` into the same line over x."""
    x = as_column(x, "x")
    slope = theta_1 / _variance(x, x - x.mean()) ** 0.5
    return Line(theta_0 - slope * float(x.mean()), slope)


def r_squared(y: ArrayLike, predictions: ArrayLike) -> float:
    """1 for perfect predictions, 0 for ones no better than the mean of y, below 0 for worse."""
    predictions, y = as_pairs(predictions, y)
    if y.min() == y.max():
        raise CourseError(tr("All values of y are equal, so there is no variation for R² to measure."))
    return float(1 - np.mean((y - predictions) ** 2) / y.var())


def fit_features(X: ArrayLike, y: ArrayLike) -> Floats:
    """Least squares with several features. X is (m, n); the result is θ0, θ1, …, θn."""
    X, y = as_points(X, "X"), as_column(y, "y")
    require_same_length(X=X, y=y)
    # In standard units, a column of tiny numbers is not mistaken for rounding error.
    slopes = np.linalg.lstsq(standardize(X), y - y.mean())[0]
    slopes /= np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), np.inf)
    return np.concatenate([[y.mean() - X.mean(axis=0) @ slopes], slopes])


def _variance(x: Floats, deviations: Floats) -> float:
    variance = float(deviations @ deviations) / len(x)
    if variance == 0 or x.min() == x.max():
        raise CourseError(
            tr("Every x equals {value}, so no slope is better than another. A line needs two different x.", value=x[0])
        )
    return variance


def _critical_rate(mean_x: float, variance_x: float) -> float:
    """2 / λ, where λ is the bowl's sharpest curvature: the top eigenvalue of [[1, x̄], [x̄, mean x²]]."""
    mean_square = variance_x + mean_x**2
    return 2 / ((1 + mean_square) / 2 + float(np.hypot((1 - mean_square) / 2, mean_x)))
