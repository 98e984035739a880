"""Lesson 07: make a swiss roll, and measure how flat it is from close by."""

from typing import Any

import numpy as np

from course_lib.exercises.bank import draws
from course_lib.exercises.comparing import is_numeric, same_numbers
from course_lib.exercises.exercise import SMALL, Exercise, Mistake, Random, floats
from course_lib.geometry import principal_axes
from course_lib.support.inputs import Floats


def roll_up(t: Floats, height: Floats) -> Floats:
    return np.column_stack([t * np.cos(t), height, t * np.sin(t)])


def patch(X: Floats, centre: Floats, radius: float) -> Floats:
    distances = np.sqrt(((X - centre) ** 2).sum(axis=1))
    return X[distances < radius]


def thickness(points: Floats) -> float:
    _, spreads = principal_axes(points)
    return spreads.min() / spreads.max()


def _same_rows(got: Any, expected: Floats) -> bool:
    """In any order."""
    if not is_numeric(got) or np.shape(got) != expected.shape or expected.ndim != 2:
        return same_numbers(got, expected)
    got = np.real(got).astype(float)
    return same_numbers(got[np.lexsort(got.T)], expected[np.lexsort(expected.T)])


def _by_squares(X: Floats, centre: Floats, radius: float) -> Floats:
    return patch(X, centre, np.sqrt(radius))


_CLOUD = (
    np.random.default_rng(7).normal(size=(12, 3)).round(1) * [3, 2, 0.5] @ floats([1, 1, 0], [0, 1, 1], [1, 0, 1]) + 2
)


def _ball(random: Random, m: int) -> tuple:
    """Points, and a ball whose edge passes just beyond one of them, or just short of it."""
    X = draws.cloud(random, m)
    centre = X[random.integers(m)] * random.choice([1, 1.01])
    edge = np.sort(np.linalg.norm(X - centre, axis=1))[random.integers(1, m)]
    return X, centre, edge * random.choice([0.999, 1.001])


EXERCISES = [
    Exercise(
        roll_up,
        [(floats(5, 8), floats(1, 20)), (floats(6, 9.5, 12, 14), floats(0, 3, 7.5, 11))],
        lambda random, m: (random.uniform(-5, 15, m), draws.column(random, m)),
        (
            "Make three arrays, one for each coordinate. `np.cos` and `np.sin` work on whole arrays.",
            "Pass the three arrays to `np.column_stack`, in a list.",
        ),
        [
            Mistake(
                "rows",
                "Each coordinate is a row and each point a column. It should be the other way round.",
                lambda t, h: roll_up(t, h).T,
            ),
            Mistake(
                "cylinder",
                "Your radius is always 1, which makes a tube. In a spiral the radius grows with t.",
                lambda t, h: np.c_[np.cos(t), h, np.sin(t)],
            ),
            Mistake(
                "height_last",
                "It is a roll, but lying another way. The height is the second coordinate.",
                lambda t, h: roll_up(t, h)[:, [0, 2, 1]],
            ),
            Mistake("sine_first", "The sine and the cosine have changed places.", lambda t, h: roll_up(t, h)[:, ::-1]),
        ],
        sizes=(*SMALL, 20_000),
    ),
    Exercise(
        patch,
        [(floats([1, 1], [2, 3], [6, 5]), floats(2, 1), 2.5), (_CLOUD, _CLOUD[0], 4.2)],
        _ball,
        (
            "Compute the distance of every row from `centre`, as in lesson 06.",
            "`distances < radius` is an array of True and False. Put it in square brackets after `X`.",
        ),
        [
            Mistake(
                "mask",
                "That says which rows are near, as True and False. Use it to pick the rows out of X.",
                lambda X, c, r: np.linalg.norm(X - c, axis=1) < r,
            ),
            Mistake(
                "outside",
                "You keep the far points and drop the near ones.",
                lambda X, c, r: X[np.linalg.norm(X - c, axis=1) > r],
            ),
            Mistake("no_root", "You compare squared distances with a radius that is not squared.", _by_squares),
            Mistake(
                "from_origin",
                "You measure from the origin. `centre` is never used.",
                lambda X, c, r: patch(X, 0 * c, r),
            ),
        ],
        same=_same_rows,
        sizes=(*SMALL, 300, 20_000),
    ),
    Exercise(
        thickness,
        [(_CLOUD[:5],), (_CLOUD,)],
        lambda random, m: (draws.points(random, m + 2, 3) @ draws.points(random, 3, 3),),
        (
            "`principal_axes` returns two things. You need the second, the spreads.",
            "Divide the smallest spread by the largest.",
        ),
        [
            Mistake(
                "inverted", "Your ratio is upside down. A flat patch should score near 0.", lambda p: 1 / thickness(p)
            ),
            Mistake(
                "no_ratio",
                "That is the narrowest spread alone, which shrinks with the patch even on a crease. Compare it "
                "with the widest.",
                lambda p: principal_axes(p)[1][-1],
            ),
            Mistake(
                "middle",
                "You used the middle spread. A sheet is wide in two directions, and thin only in the last.",
                lambda p: principal_axes(p)[1][1] / principal_axes(p)[1][0],
            ),
            Mistake(
                "along_axes",
                "You measure along the coordinate axes, so a flat but tilted patch looks thick. Measure along the "
                "patch's own directions.",
                lambda p: p.std(axis=0).min() / p.std(axis=0).max(),
            ),
        ],
        sizes=(*SMALL, 5000),
    ),
]
