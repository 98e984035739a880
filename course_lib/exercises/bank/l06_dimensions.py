"""Lesson 06: distances, and a projection."""

import numpy as np

from course_lib.exercises.bank import draws
from course_lib.exercises.exercise import SMALL, Exercise, Mistake, Random, floats
from course_lib.support.inputs import Floats


def distance(a: Floats, b: Floats) -> float:
    return np.sqrt(((a - b) ** 2).sum())


def distances_from(X: Floats, point: Floats) -> Floats:
    return np.sqrt(((X - point) ** 2).sum(axis=1))


def project(X: Floats, direction: Floats) -> Floats:
    unit = direction / np.sqrt((direction**2).sum())
    return X @ unit


_POINTS = floats([1, 2, 0], [4, 6, 1], [-2, 0.5, 3], [7, 1, -1])
_NO_ROOT = "That is the squared distance. Pythagoras has one more step."


def _points_and_one(random: Random, m: int) -> tuple:
    X = draws.points(random, m + 1, 1000 if m == 500 else 0)
    return X[1:], X[0]


EXERCISES = [
    Exercise(
        distance,
        [(floats(1, 2), floats(4, 6)), (_POINTS[2], _POINTS[3]), (floats(1, 0, 2, 5, 3), floats(2, 2, -1, 0, 3))],
        lambda random, D: tuple(draws.points(random, 2, D) * draws.unit(D)),
        (
            "`a - b` holds the difference along every axis at once.",
            "Square that array, add it up with `.sum()`, and take `np.sqrt` of the total.",
        ),
        [
            Mistake("no_root", _NO_ROOT, lambda a, b: distance(a, b) ** 2),
            Mistake(
                "city_blocks",
                "That is the distance along the streets of a grid. Take one root at the end, not a root of each "
                "square.",
                lambda a, b: np.abs(a - b).sum(),
            ),
            Mistake(
                "square_of_sum",
                "You add the differences before squaring, so they can cancel.",
                lambda a, b: abs((a - b).sum()),
            ),
            Mistake(
                "two_axes",
                "Only the first two coordinates count. The function must work in any number of dimensions.",
                lambda a, b: distance(a[:2], b[:2]),
            ),
            Mistake(
                "no_sum",
                "You return one number for each axis. The squares must be added up.",
                lambda a, b: np.abs(a - b),
            ),
        ],
        sizes=(*SMALL, 1000),
    ),
    Exercise(
        distances_from,
        [(_POINTS[:3, :2], floats(1, 1)), (_POINTS, floats(2, -1, 0.5))],
        _points_and_one,
        (
            "`X - point` subtracts the point from every row.",
            "It is the same formula as before, with `.sum(axis=1)` to add along each row.",
        ),
        [
            Mistake(
                "wrong_axis",
                "You get one number for each column. Each point is a row, so add along the other axis.",
                lambda X, p: np.linalg.norm(X - p, axis=0),
            ),
            Mistake(
                "no_axis",
                "All the rows have been added into one number. Each row needs a distance of its own.",
                lambda X, p: np.linalg.norm(X - p),
            ),
            Mistake("no_root", _NO_ROOT, lambda X, p: distances_from(X, p) ** 2),
            Mistake(
                "from_origin",
                "You measure from the origin. `point` is never used.",
                lambda X, p: distances_from(X, 0 * p),
            ),
        ],
        sizes=(*SMALL, 500),
    ),
    Exercise(
        project,
        [(_POINTS[:3, :2], floats(3, 4)), (_POINTS, floats(1, -2, 0.5))],
        _points_and_one,
        (
            "First shrink or stretch `direction` to length 1. Its length is its distance from the origin.",
            "Divide `direction` by `np.sqrt((direction**2).sum())`, and multiply X by the result with `@`.",
        ),
        [
            Mistake(
                "not_unit",
                "Your shadows grow with the length of `direction`. Give it length 1 first.",
                lambda X, d: X @ d,
            ),
            Mistake(
                "squared_length",
                "You divide by the squared length of `direction`, not by its length.",
                lambda X, d: X @ d / (d @ d),
            ),
            Mistake(
                "by_sum",
                "You divide by the sum of the direction's coordinates, which is not its length.",
                lambda X, d: X @ d / d.sum(),
            ),
            Mistake(
                "elementwise",
                "`*` multiplies item by item and adds nothing up. The matrix product is `@`.",
                lambda X, d: X * d / np.linalg.norm(d),
            ),
            Mistake(
                "len",
                "`len` counts the coordinates. The length that we need is the distance from the origin.",
                lambda X, direction: X @ direction / len(direction),
            ),
        ],
        sizes=(*SMALL, 1000),
    ),
]
