"""Random inputs that several exercises share. They have both signs, and units from ten-thousandths to salaries."""

import numpy as np

from course_lib.exercises.exercise import Random
from course_lib.support.inputs import Floats


def unit(m: int) -> float:
    """A unit for inputs of size m. The small sizes between them have the least and the greatest."""
    return 10.0 ** (m % 9 - 4)


def column(random: Random, m: int) -> Floats:
    return random.normal(random.uniform(-4, 4), 3, m)


def points(random: Random, m: int, D: int = 0) -> Floats:
    """(m, D). By default D is from 2 to 5, and is never m: a square would hide a missing transpose."""
    D = D or random.choice([D for D in range(2, 6) if m != D])
    return random.normal(random.uniform(-3, 3, D), random.uniform(0.5, 3, D), (m, D))


def examples(random: Random, m: int) -> tuple[Floats, Floats]:
    """x and y, scattered about a line."""
    x = column(random, m)
    return x * min(unit(m), 1), (random.normal(0, 2) * x + column(random, m)) * unit(m)


def line(random: Random, m: int) -> tuple[Floats, Floats, float, float]:
    """x, y, θ0 and θ1."""
    x, y = examples(random, m)
    theta_0, theta_1 = (random.normal(size=2) * y.std()).tolist()
    return x, y, theta_0, theta_1


def roll(random: Random, m: int) -> Floats:
    t = random.uniform(1.5 * np.pi, 4.5 * np.pi, m)
    return np.column_stack([t * np.cos(t), random.uniform(0, 21, m), t * np.sin(t)])


def cloud(random: Random, m: int) -> Floats:
    """A few points anywhere, or many on a swiss roll."""
    return roll(random, m) if m > 30 else points(random, m) * unit(m) / 10
