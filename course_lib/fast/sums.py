"""A line's cost and gradient, from a few averages of the data."""

from dataclasses import dataclass

import numpy as np

from course_lib.errors import CourseError
from course_lib.support.inputs import Floats
from course_lib.support.language import tr

TOLERANCE = 1e-4  # "At the bottom" means this close to it, relatively.


def deviations(values: Floats) -> Floats:
    """Each value minus the mean of its column.

    Far from zero, the mean itself is rounded by a share of the spread. What that leaves is near zero, so it is taken
    off exactly in a second pass.
    """
    mean = values.mean(axis=0)
    centred = values - mean
    if np.any(np.abs(mean) > 1e4 * np.abs(centred[:20]).min(axis=0)):
        centred -= centred.mean(axis=0)
    return centred


def variance(x: Floats, dx: Floats) -> float:
    """Of the inputs x, whose deviations are dx."""
    if x[0] == x[-1] and x.min() == x.max():
        raise CourseError(
            tr("Every x equals {value}, so no slope is better than another. A line needs two different x.", value=x[0])
        )
    return float(dx @ dx) / len(x)


@dataclass(frozen=True, slots=True)
class Sums:
    """Write each error as (θ0 + θ1·x̄ − ȳ) + (θ1·dx − dy), where dx and dy are deviations from the means.

    The first part is the same for every row, and the second averages to zero. So the means of the errors, of the errors
    times x, and of their squares need only these numbers, and one step costs the same for 30 rows or a million.
    """

    mean_x: float
    mean_y: float
    variance_x: float
    covariance: float  # The mean of dx·dy.
    lowest_cost: float  # Measured, for subtracting sums of squares would cancel its digits.

    @classmethod
    def of(cls, x: Floats, y: Floats) -> "Sums":
        dx, dy = deviations(x), deviations(y)
        mean_x, mean_y = float(x[0] - dx[0]), float(y[0] - dy[0])
        variance_x, covariance = variance(x, dx), float(dx @ dy) / len(x)
        dx *= covariance / variance_x
        dy -= dx
        return cls(mean_x, mean_y, variance_x, covariance, float(dy @ dy) / len(x) / 2)

    def gradient(self, theta_0: float, theta_1: float) -> tuple[float, float]:
        """What `regression.gradient` gives on the data."""
        mean_error = theta_0 + theta_1 * self.mean_x - self.mean_y
        return mean_error, mean_error * self.mean_x + theta_1 * self.variance_x - self.covariance

    def cost(self, theta_0: Floats, theta_1: Floats) -> Floats:
        """What `regression.cost` gives on the data, for whole arrays of θ0 and θ1."""
        mean_error = theta_0 + theta_1 * self.mean_x - self.mean_y
        return self.lowest_cost + (mean_error**2 + self.variance_x * (theta_1 - self.bottom[1]) ** 2) / 2

    @property
    def bottom(self) -> tuple[float, float]:
        """Where both parts of the gradient are zero. It judges a finished run, and never steers one."""
        theta_1 = self.covariance / self.variance_x
        return self.mean_y - theta_1 * self.mean_x, theta_1

    def is_bottom(self, theta_0: float, theta_1: float) -> bool:
        """Judged on θ0 and θ1, for the cost can look flat while the slope is still far off."""
        spread_y = (2 * self.lowest_cost + self.covariance * self.bottom[1]) ** 0.5
        floor = 1e-3 * spread_y or 1e-6 * abs(self.mean_y)  # Stands in for a best value of zero.
        floors = floor, floor / self.variance_x**0.5
        return all(
            abs(value - best) <= TOLERANCE * (abs(best) + slack)
            for value, best, slack in zip((theta_0, theta_1), self.bottom, floors, strict=True)
        )

    @property
    def curvature(self) -> float:
        """How sharply the cost curves at its sharpest: the top eigenvalue of [[1, x̄], [x̄, mean of x²]]."""
        mean_square = self.variance_x + self.mean_x**2
        return (1 + mean_square) / 2 + float(np.hypot((1 - mean_square) / 2, self.mean_x))
