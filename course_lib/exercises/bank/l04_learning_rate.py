"""Lesson 04: when to stop, standard units, and the exact answer."""

import numpy as np

from course_lib.exercises.bank import draws
from course_lib.exercises.exercise import Exercise, Mistake, Random, floats
from course_lib.support.inputs import Floats


def should_stop(slope_0: float, slope_1: float, tolerance: float) -> bool:
    return abs(slope_0) < tolerance and abs(slope_1) < tolerance


def standardize(x: Floats) -> Floats:
    return (x - x.mean()) / x.std()


def original_units(x: Floats, theta_0: float, theta_1: float) -> tuple[float, float]:
    slope = theta_1 / x.std()
    intercept = theta_0 - slope * x.mean()
    return intercept, slope


def least_squares(x: Floats, y: Floats) -> tuple[float, float]:
    dx, dy = x - x.mean(), y - y.mean()
    theta_1 = (dx * dy).sum() / (dx**2).sum()
    theta_0 = y.mean() - theta_1 * x.mean()
    return theta_0, theta_1


_XS = [floats(1, 5), floats(1, 2, 4, 7), floats(2010, 2015, 2016, 2020, 2024)]
_YS = [floats(4, 10), floats(3, 4, 12, 13), floats(8, 1.5, -1, 7, 2)]
_SAMPLE = (
    "Right. You used the sample standard deviation, which divides by m − 1, as pandas does. NumPy and this "
    "course divide by m. Either works, if you use the same one to convert back."
)
_ORDER = "The two values are right, but in the wrong order. θ₀ comes first, everywhere in this course."


def _near_flat(random: Random, _: int) -> tuple:
    """Each slope is well or barely inside the tolerance, or barely or well outside it."""
    tolerance = 10 ** random.uniform(-4, 2)
    sizes = random.choice([0.01, 0.6, 0.99, 0.999, 1.001, 1.5, 30], 2) * random.choice([-1, 1], 2)
    return *(sizes * tolerance).tolist(), tolerance


EXERCISES = [
    Exercise(
        should_stop,
        [
            (0.2, 0.3, 1.0),
            (5.0, 0.3, 1.0),
            (0.2, 5.0, 1.0),
            (-5.0, 0.3, 1.0),
            (0.2, -5.0, 1.0),
            (6.0, -6.0, 1.0),
            (-7.0, 8.0, 10.0),
            (0.02, 0.03, 0.01),
        ],
        _near_flat,
        (
            "A slope of `-200` is steep too. `abs` gives a number's size without its sign.",
            "`abs(slope_0) < tolerance` is half of the answer. Join it to the other half with `and`.",
        ),
        [
            Mistake(
                "no_abs",
                "A steep negative slope counts as flat for you, because it is below the tolerance. Compare sizes.",
                lambda a, b, t: a < t and b < t,
            ),
            Mistake(
                "either",
                "You stop as soon as one slope is flat. The floor of a valley is flat in one direction long "
                "before its lowest point.",
                lambda a, b, t: abs(a) < t or abs(b) < t,
            ),
            Mistake(
                "one_slope", "Only one of the two slopes is compared with the tolerance.", lambda a, b, t: abs(a) < t
            ),
            Mistake(
                "one_slope", "Only one of the two slopes is compared with the tolerance.", lambda a, b, t: abs(b) < t
            ),
            Mistake(
                "added",
                "You add the slopes first, so a steep positive one can cancel a steep negative one.",
                lambda a, b, t: abs(a + b) < t,
            ),
            Mistake(
                "reversed",
                "Your answer is the opposite of the right one. `True` should mean flat enough to stop.",
                lambda *a: not should_stop(*a),
            ),
            Mistake(
                "shared_comparison",
                "`a and b < t` compares only b with t. Each slope needs a comparison of its own.",
                lambda a, b, tolerance: a and b < tolerance,
            ),
        ],
        sizes=[2] * 150,
    ),
    Exercise(
        standardize,
        [(x,) for x in _XS],
        lambda random, m: (draws.column(random, m) * max(draws.unit(m), 0.1),),
        (
            "`x.mean()` and `x.std()` give the two numbers that you need.",
            "Subtract first, inside brackets, and then divide.",
        ),
        [
            Mistake("sample_deviation", _SAMPLE, lambda x: (x - x.mean()) / x.std(ddof=1), accepted=True),
            Mistake(
                "brackets",
                "Only the mean is divided. Division comes before subtraction unless brackets say otherwise.",
                lambda x: x - x.mean() / x.std(),
            ),
            Mistake(
                "not_centred", "The spread is right, but the values are not centred on zero.", lambda x: x / x.std()
            ),
            Mistake("not_scaled", "The values are centred, but their spread has not changed.", lambda x: x - x.mean()),
            Mistake(
                "variance",
                "You divide by the variance. The standard deviation is its square root.",
                lambda x: (x - x.mean()) / x.var(),
            ),
            Mistake(
                "min_max",
                "That squeezes the values between 0 and 1, which is another kind of scaling. Use the mean and the "
                "standard deviation.",
                lambda x: (x - x.min()) / np.ptp(x),
            ),
        ],
    ),
    Exercise(
        original_units,
        [(x, theta_0, theta_1) for x, theta_0, theta_1 in zip(_XS, (7.0, 8.0, 3.5), (3.0, 4.2, -1.1), strict=True)],
        lambda random, m: (draws.column(random, m), *draws.line(random, m)[2:]),
        (
            "Find the slope first. θ₁ is the rise for one standard deviation of x: what is the rise for one year?",
            "The slope is `theta_1 / x.std()`. θ₀ is the height at the mean of x, so walk back from there to zero.",
        ),
        [
            Mistake(
                "sample_deviation",
                _SAMPLE,
                lambda x, t0, t1: original_units(x, t0, t1 * x.std() / x.std(ddof=1)),
                accepted=True,
            ),
            Mistake(
                "standard_units",
                "The parameters are still in standard units: your slope is the rise for one standard deviation, "
                "not for one year.",
                lambda x, t0, t1: (..., t1),
            ),
            Mistake(
                "multiplied",
                "You multiply by the standard deviation. One year is a fraction of it, so the rise for one year "
                "is a fraction too.",
                lambda x, t0, t1: (..., t1 * x.std()),
            ),
            Mistake("order", _ORDER, lambda *a: original_units(*a)[::-1]),
            Mistake(
                "intercept_unchanged",
                "The slope is right, but your intercept is still the height at the mean of x, not at zero.",
                lambda x, t0, t1: (t0, t1 / x.std()),
            ),
            Mistake(
                "intercept",
                "The slope is right. For the intercept, subtract the new slope times the mean of x.",
                lambda x, t0, t1: (..., t1 / x.std()),
            ),
        ],
    ),
    Exercise(
        least_squares,
        list(zip(_XS, _YS, strict=True)),
        draws.examples,
        (
            "Start with two arrays: how far each x is from its mean, and how far each y is from its mean.",
            "With those as `dx` and `dy`, the slope is `(dx * dy).sum()` divided by `(dx**2).sum()`.",
        ),
        [
            Mistake("order", _ORDER, lambda x, y: least_squares(x, y)[::-1]),
            Mistake(
                "not_centred",
                "You use x and y as they are. The formula uses their distances from their means.",
                lambda x, y: (..., x @ y / (x @ x)),
            ),
            Mistake(
                "x_on_y",
                "That is the line that predicts x from y. Look at which variable is under the fraction line.",
                lambda x, y: (..., least_squares(y, x)[1]),
            ),
            Mistake(
                "mixed_counts",
                "`np.cov` divides by m − 1 and `np.var` by m, so your slope is too large. Use the same divisor "
                "above and below.",
                lambda x, y: (..., np.cov(x, y)[0, 1] / x.var()),
            ),
            Mistake(
                "intercept",
                "The slope is right. For the intercept, remember that the line passes through the mean of x and "
                "the mean of y.",
                lambda x, y: (..., least_squares(x, y)[1]),
            ),
        ],
    ),
]
