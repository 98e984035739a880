"""Lesson 02: the cost, as a loop and then on whole arrays."""

import numpy as np

from course_lib.exercises.bank import draws
from course_lib.exercises.exercise import Exercise, Mistake, floats
from course_lib.support.inputs import Floats

# No parameter is zero and no two are equal, for either would hide a swap.
LINES = [
    (floats(1, 3), floats(2, 4), 1.0, 2.0),
    (floats(1, 2, 4, 7), floats(3, 4, 12, 13), 1.0, 3.0),
    (floats(-2, 0.5, 3, 4, 9), floats(8, 1.5, -1, 7, 2), -1.5, 0.7),
]


def errors(x: Floats, y: Floats, theta_0: float, theta_1: float) -> Floats:
    return theta_0 + theta_1 * x - y


def cost(x: Floats, y: Floats, theta_0: float, theta_1: float) -> float:
    m = len(x)
    total = 0.0
    for i in range(m):
        prediction = theta_0 + theta_1 * x[i]
        total += (prediction - y[i]) ** 2
    return total / (2 * m)


def fast_cost(x: Floats, y: Floats, theta_0: float, theta_1: float) -> float:
    misses = theta_0 + theta_1 * x - y
    return (misses**2).mean() / 2


def typical_miss(J: float) -> float:
    return np.sqrt(2 * J)


SWAPPED = "θ₀ and θ₁ have changed places. Which of them is multiplied by x?"
BROADCAST = (
    "Every prediction is being compared with every y. That happens when a column of shape `(m, 1)` meets an "
    "array of shape `(m,)`: leave both flat."
)
NO_SQUARE = "Your errors are not squared, so a miss above the line cancels a miss below it."

_COST_MISTAKES = [
    Mistake("no_half", "Your cost is exactly twice the right one: look at the ½.", lambda *a: 2 * cost(*a)),
    Mistake(
        "times_m",
        "Your cost is m² times too large. Python reads `1/2*m` from left to right, as half of m. "
        "What would keep m under the line?",
        lambda x, *a: cost(x, *a) * len(x) ** 2,
    ),
    Mistake(
        "no_mean",
        "Your cost is m times too large, so it would grow with the number of examples. It should be an average.",
        lambda x, *a: cost(x, *a) * len(x),
    ),
    Mistake(
        "bare_sum",
        "That is the sum of the squared errors. Look at what stands in front of the Σ.",
        lambda *a: np.sum(errors(*a) ** 2),
    ),
    Mistake(
        "divided_twice",
        "Your cost is m times too small. A mean has already divided by m.",
        lambda x, *a: cost(x, *a) / len(x),
    ),
    Mistake("no_square", NO_SQUARE, lambda *a: errors(*a).mean() / 2),
    Mistake("no_square", NO_SQUARE, lambda *a: -errors(*a).mean() / 2),
    Mistake(
        "absolute",
        "You took the size of each error rather than its square. That is a fair score, but it is not J.",
        lambda *a: np.abs(errors(*a)).mean() / 2,
    ),
    Mistake(
        "square_of_sum",
        "You add the errors first and square afterwards, so they cancel. Check what your square applies to.",
        lambda x, *a: errors(x, *a).sum() ** 2 / (2 * len(x)),
    ),
    Mistake(
        "return_in_loop",
        "Only the first example counts. A `return` inside the loop ends the function at once: look at its indentation.",
        lambda x, *a: errors(x, *a)[0] ** 2 / (2 * len(x)),
    ),
    Mistake(
        "last_only",
        "Only the last example counts. Either the adding happens after the loop, or `=` replaces the total each "
        "time round.",
        lambda x, *a: errors(x, *a)[-1] ** 2 / (2 * len(x)),
    ),
    Mistake(
        "skips_first",
        "The first example is left out. The formula counts from 1, but Python counts from 0.",
        lambda x, *a: np.sum(errors(x, *a)[1:] ** 2) / (2 * len(x)),
    ),
    Mistake(
        "skips_last",
        "The last example is left out. `range(m)` already stops at m − 1.",
        lambda x, *a: np.sum(errors(x, *a)[:-1] ** 2) / (2 * len(x)),
    ),
    Mistake("swapped", SWAPPED, lambda x, y, theta_0, theta_1: cost(x, y, theta_1, theta_0)),
    Mistake(
        "squares_y",
        "Only y is squared, not the whole error. Put the subtraction in brackets.",
        lambda x, y, *theta: errors(x, y**2, *theta).mean() / 2,
    ),
    Mistake("broadcast", BROADCAST, lambda x, y, *theta: np.sum(errors(x, y[:, None], *theta) ** 2) / (2 * len(x))),
    Mistake("broadcast", BROADCAST, lambda x, y, *theta: np.mean(errors(x, y[:, None], *theta) ** 2) / 2),
    Mistake(
        "no_sum",
        "You return one number for each example. The cost is a single number for the whole line: look at the Σ.",
        lambda x, *a: errors(x, *a) ** 2 / (2 * len(x)),
    ),
]

EXERCISES = [
    Exercise(
        errors,
        LINES,
        draws.line,
        (
            "An error is a prediction minus the true value. You wrote the prediction in lesson 01.",
            "Compute `theta_0 + theta_1 * x`, and subtract `y` from it.",
        ),
        [
            Mistake(
                "sign",
                "Every sign is reversed. A prediction that is too high should give a positive error.",
                lambda *a: -errors(*a),
            ),
            Mistake("swapped", SWAPPED, lambda x, y, theta_0, theta_1: errors(x, y, theta_1, theta_0)),
            Mistake(
                "no_y",
                "These are the predictions. They have not been compared with y yet.",
                lambda x, y, *theta: errors(x, 0 * y, *theta),
            ),
            Mistake(
                "squared",
                "These are already squared. Keep the plain errors here, signs and all.",
                lambda *a: errors(*a) ** 2,
            ),
            Mistake(
                "absolute",
                "The signs are gone. Keep them: they say which side of the line a point is on.",
                lambda *a: np.abs(errors(*a)),
            ),
            Mistake(
                "brackets",
                "The slope multiplies y as well as x. Finish the prediction first, and then subtract y.",
                lambda x, y, theta_0, theta_1: theta_0 + theta_1 * (x - y),
            ),
        ],
    ),
    Exercise(
        cost,
        LINES,
        draws.line,
        (
            "Each time round the loop, deal with one example: predict, subtract, square, and add to the total.",
            "Inside the loop, add `(prediction - y[i]) ** 2` to `total`. After the loop, divide by `(2 * m)`.",
        ),
        _COST_MISTAKES,
    ),
    Exercise(
        fast_cost,
        LINES,
        draws.line,
        (
            "Get all the errors as one array. Squaring an array squares each item.",
            "`.mean()` does both the Σ and the division by m. Only the ½ is left.",
        ),
        _COST_MISTAKES,
        loops=False,
        twins=["cost"],
    ),
    Exercise(
        typical_miss,
        [(8.0,), (11.5,), (0.3,)],
        lambda random, _: (10 ** random.uniform(-4, 10),),
        (
            "Undo what J did to the errors, last step first.",
            "Undo the ½ by doubling, and then undo the square with `np.sqrt`.",
        ),
        [
            Mistake("no_double", "The square is undone, but the ½ is not.", np.sqrt),
            Mistake("no_root", "That is the mean squared error, still in squared units.", lambda J: 2 * J),
            Mistake(
                "wrong_order",
                "You double after taking the root. J was halved last, so that must be undone first.",
                lambda J: 2 * np.sqrt(J),
            ),
            Mistake(
                "halved_again",
                "You halve J again. To undo a half, double.",
                lambda J: np.sqrt(J / 2),
            ),
            Mistake(
                "imaginary",
                "To Python, `2J` is a number of its own, an imaginary one. A product always needs its `*`.",
                lambda J: np.sqrt(2j),
            ),
        ],
    ),
]
