"""Lesson 00: a first function."""

import numpy as np

from course_lib.exercises.bank import draws
from course_lib.exercises.exercise import Exercise, Mistake, floats
from course_lib.support.inputs import Floats


def average(values: Floats) -> float:
    return values.sum() / len(values)


EXERCISES = [
    Exercise(
        average,
        [(floats(3, 8),), (floats(1, 2, 7),), (floats(5, -2, 0.5, 9, 4),)],
        lambda random, m: (draws.column(random, m) * draws.unit(m),),
        (
            "An average is a total divided by a count. The cells above show how to get each.",
            "`values.sum()` is the total, and `len(values)` is the count.",
        ),
        [
            Mistake("total", "That is the total. One more step turns a total into an average.", np.sum),
            Mistake(
                "fixed_count",
                "You always divide by 3. The function must work for any number of values.",
                lambda values: values.sum() / 3,
            ),
            Mistake(
                "floor",
                "The fraction has been cut off. In Python `//` rounds down; ordinary division is `/`.",
                lambda values: values.sum() // len(values),
            ),
            Mistake(
                "no_sum",
                "You divided each value, so there are still many numbers. They need adding up as well.",
                lambda values: values / len(values),
            ),
        ],
    )
]
