"""Lesson 03: the gradient, a numerical check on it, one step, and the loop."""

from collections.abc import Callable

import numpy as np

from course_lib.exercises.bank import draws
from course_lib.exercises.bank.l02_cost import BROADCAST, LINES, SWAPPED, cost, errors
from course_lib.exercises.exercise import Exercise, Function, Mistake, Random
from course_lib.support.inputs import Floats


def measure_slope(f: Callable[[float], float], a: float, nudge: float) -> float:
    return (f(a + nudge) - f(a - nudge)) / (2 * nudge)


def gradient(x: Floats, y: Floats, theta_0: float, theta_1: float) -> tuple[float, float]:
    misses = theta_0 + theta_1 * x - y
    return misses.mean(), (misses * x).mean()


def step(x: Floats, y: Floats, theta_0: float, theta_1: float, alpha: float) -> tuple[float, float]:
    slope_0, slope_1 = gradient(x, y, theta_0, theta_1)
    return theta_0 - alpha * slope_0, theta_1 - alpha * slope_1


def descend(x: Floats, y: Floats, theta_0: float, theta_1: float, alpha: float, iterations: int) -> tuple:
    costs = [cost(x, y, theta_0, theta_1)]
    for _ in range(iterations):
        theta_0, theta_1 = step(x, y, theta_0, theta_1, alpha)
        costs.append(cost(x, y, theta_0, theta_1))
    return theta_0, theta_1, costs


def square(a: float) -> float:
    return a**2


def cube(a: float) -> float:
    return a**3


def _one_after_the_other(x: Floats, y: Floats, theta_0: float, theta_1: float, alpha: float) -> tuple:
    theta_0 = step(x, y, theta_0, theta_1, alpha)[0]
    return theta_0, step(x, y, theta_0, theta_1, alpha)[1]


def _slope_first(x: Floats, y: Floats, theta_0: float, theta_1: float, alpha: float) -> tuple:
    theta_1 = step(x, y, theta_0, theta_1, alpha)[1]
    return step(x, y, theta_0, theta_1, alpha)[0], theta_1


def _looped(wrong_step: Function) -> Function:
    def run(x: Floats, y: Floats, theta_0: float, theta_1: float, alpha: float, iterations: int) -> tuple:
        for _ in range(iterations):
            theta_0, theta_1 = wrong_step(x, y, theta_0, theta_1, alpha)
        return theta_0, theta_1, ...

    return run


def _never_reset(divided_in_place: bool) -> Function:
    def run(x: Floats, y: Floats, theta_0: float, theta_1: float, alpha: float, iterations: int) -> tuple:
        slopes = np.zeros(2)
        for _ in range(iterations):
            slopes = slopes / (len(x) if divided_in_place else 1) + gradient(x, y, theta_0, theta_1)
            theta_0, theta_1 = np.array([theta_0, theta_1]) - alpha * slopes
        return theta_0, theta_1, ...

    return run


_NOT_TOGETHER = (
    "One parameter is updated before the other's slope is measured. This may still converge, but it is not "
    "gradient descent: take both slopes at the old values, then move both."
)
_NEVER_RESET = (
    "The first step is right, and later ones are not: your sums carry over. Each step must start them from zero."
)

_STEP_MISTAKES = [
    Mistake("not_simultaneous", _NOT_TOGETHER, _one_after_the_other),
    Mistake("not_simultaneous", _NOT_TOGETHER, _slope_first),
    Mistake(
        "uphill",
        "You step uphill. The gradient points to where the cost rises: look at the sign in the update rule.",
        lambda x, y, theta_0, theta_1, alpha: step(x, y, theta_0, theta_1, -alpha),
    ),
    Mistake(
        "no_alpha",
        "Your step is the whole gradient. The learning rate is never used.",
        lambda x, y, theta_0, theta_1, alpha: step(x, y, theta_0, theta_1, 1),
    ),
    Mistake(
        "no_mean",
        "Your steps are m times too long. The gradient is an average over the examples, not a sum.",
        lambda x, y, theta_0, theta_1, alpha: step(x, y, theta_0, theta_1, alpha * len(x)),
    ),
    Mistake(
        "crossed",
        "Each parameter is moved by the other one's slope. The gradient gives θ₀'s first.",
        lambda x, y, t0, t1, alpha: tuple(np.array([t0, t1]) - alpha * np.array(gradient(x, y, t0, t1))[::-1]),
    ),
]
_ORDER = "The two values are right, but in the wrong order. θ₀ comes first, everywhere in this course."


def _curve(random: Random, _: int) -> tuple:
    return [square, cube, np.sin][random.integers(3)], random.uniform(-4, 4), 10 ** random.uniform(-3, 0)


def _descent(random: Random, iterations: int) -> tuple:
    return *draws.line(random, min(iterations + 1, 30)), random.uniform(0.001, 0.01), iterations


EXERCISES = [
    Exercise(
        measure_slope,
        [(square, 3.0, 0.5), (cube, 2.0, 0.25), (cube, -1.5, 0.001)],
        _curve,
        (
            "`f` is a function, so you can call it: `f(a + nudge)` is the height a little to the right.",
            "Subtract the height on the left from the height on the right. The two places are `2 * nudge` apart.",
        ),
        [
            Mistake(
                "twice",
                "Your slope is twice the right one. How far apart are the two places?",
                lambda *a: 2 * measure_slope(*a),
            ),
            Mistake(
                "sign",
                "The sign is reversed. A curve that rises to the right has a positive slope.",
                lambda *a: -measure_slope(*a),
            ),
            Mistake(
                "one_sided",
                "You look on one side of `a` only. That works, but far less accurately: look on both sides.",
                lambda f, a, nudge: (f(a + nudge) - f(a)) / nudge,
            ),
            Mistake(
                "times_nudge",
                "You multiply by the nudge instead of dividing. Python reads `/ 2 * nudge` from left to right: "
                "add brackets.",
                lambda f, a, nudge: measure_slope(f, a, nudge) * nudge**2,
            ),
            Mistake(
                "brackets",
                "Only the second height is divided. Put the whole subtraction in brackets.",
                lambda f, a, nudge: f(a + nudge) - f(a - nudge) / (2 * nudge),
            ),
            Mistake(
                "fixed_nudge",
                "You always nudge by 0.1, as the example did. Use the `nudge` that the function is given.",
                lambda f, a, nudge: measure_slope(f, a, 0.1),
            ),
        ],
    ),
    Exercise(
        gradient,
        LINES,
        draws.line,
        (
            "Start from the array of errors, as in lesson 02. Both slopes are means.",
            "The first is the mean of the errors. For the second, multiply the errors by `x` before taking the mean.",
        ),
        [
            Mistake(
                "no_x",
                "Your two slopes are equal. Compare the two formulas: the one for θ₁ has something more inside its Σ.",
                lambda *a: (errors(*a).mean(), errors(*a).mean()),
            ),
            Mistake(
                "no_mean",
                "Both slopes are m times too large. They should be averages, not sums.",
                lambda x, *a: np.multiply(gradient(x, *a), len(x)),
            ),
            Mistake(
                "sign",
                "Both signs are reversed. Look at the order of your subtraction: an error is the prediction minus y.",
                lambda *a: np.negative(gradient(*a)),
            ),
            Mistake(
                "squared",
                "Your errors are squared. The square belongs to the cost, and taking the derivative removes it.",
                lambda x, *a: (np.mean(errors(x, *a) ** 2), np.mean(errors(x, *a) ** 2 * x)),
            ),
            Mistake(
                "halved",
                "Both slopes are half the right size. The ½ of the cost has cancelled against the 2 of the square.",
                lambda *a: np.divide(gradient(*a), 2),
            ),
            Mistake(
                "doubled",
                "Both slopes are twice the right size. The 2 from the square cancels against the ½ in the cost.",
                lambda *a: np.multiply(gradient(*a), 2),
            ),
            Mistake("order", _ORDER, lambda *a: gradient(*a)[::-1]),
            Mistake("swapped", SWAPPED, lambda x, y, theta_0, theta_1: gradient(x, y, theta_1, theta_0)),
            Mistake(
                "mean_of_x",
                "You multiply two averages. Each error must be multiplied by its own x, before averaging.",
                lambda x, *a: (errors(x, *a).mean(), errors(x, *a).mean() * x.mean()),
            ),
            Mistake(
                "return_in_loop",
                "Only the first example counts. A `return` inside the loop ends the function at once: look at its "
                "indentation.",
                lambda x, *a: errors(x, *a)[0] * np.array([1, x[0]]) / len(x),
            ),
            Mistake(
                "last_only",
                "Only the last example counts. Either the adding happens after the loop, or `=` replaces the "
                "total each time round.",
                lambda x, *a: errors(x, *a)[-1] * np.array([1, x[-1]]) / len(x),
            ),
            Mistake("broadcast", BROADCAST, lambda x, y, *theta: gradient(x, y[:, None], *theta)),
            Mistake("broadcast", BROADCAST, lambda x, y, *theta: np.multiply(gradient(x, y[:, None], *theta), len(x))),
        ],
    ),
    Exercise(
        step,
        [(*line, alpha) for line, alpha in zip(LINES, (0.1, 0.01, 0.05), strict=True)],
        lambda random, m: (*draws.line(random, m), 10 ** random.uniform(-3, 0)),
        (
            "Call `gradient` once, and keep both of its results. Then apply the update rule to each parameter.",
            "After `slope_0, slope_1 = gradient(x, y, theta_0, theta_1)`, the new θ₀ is `theta_0 - alpha * slope_0`.",
        ),
        [
            *_STEP_MISTAKES,
            Mistake("order", _ORDER, lambda *a: step(*a)[::-1]),
            Mistake(
                "only_the_move",
                "That is how far each parameter should move. Return where it ends up.",
                lambda *a: tuple(a[-1] * slope for slope in gradient(*a[:-1])),
            ),
        ],
    ),
    Exercise(
        descend,
        [(*LINES[0], 0.1, 1), (*LINES[1], 0.01, 2), (*LINES[2], 0.05, 6)],
        _descent,
        (
            "Each time round the loop, replace both parameters with what `step` returns, and add the new cost to "
            "the list.",
            "The loop's first line is `theta_0, theta_1 = step(x, y, theta_0, theta_1, alpha)`. Its second uses "
            "`costs.append`.",
        ),
        [
            *(Mistake(wrong.id, wrong.message, _looped(wrong.function)) for wrong in _STEP_MISTAKES),
            Mistake("never_reset", _NEVER_RESET, _never_reset(divided_in_place=False)),
            Mistake("never_reset", _NEVER_RESET, _never_reset(divided_in_place=True)),
            Mistake(
                "never_moves",
                "The parameters never change. `step` returns the new values: they must be stored.",
                lambda x, y, theta_0, theta_1, *_: (theta_0, theta_1, ...),
            ),
            Mistake(
                "one_step",
                "You take one step, however many are asked for. Is `return` inside the loop, or does every step "
                "start from the first values?",
                lambda *a: (*step(*a[:-1]), ...),
            ),
            Mistake(
                "one_short",
                "You take one step too few. `range(n)` already goes round n times.",
                lambda x, y, t0, t1, alpha, n: (*descend(x, y, t0, t1, alpha, n - 1)[:2], ...),
            ),
            Mistake("order", _ORDER, lambda *a: (*descend(*a)[1::-1], ...)),
            Mistake(
                "history",
                "The parameters are right, but the list of costs is not. It should hold the starting cost, then "
                "the cost after each step.",
                lambda *a: (*descend(*a)[:2], ...),
            ),
        ],
        sizes=(3, 4, 7, 12, 30, 1500),
        twins=["gradient_descent"],
        effort=50,
    ),
]
