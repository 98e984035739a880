"""Lesson 08: LLE's first two steps."""

from typing import Any

import numpy as np

from course_lib.exercises.bank import draws
from course_lib.exercises.comparing import is_numeric, same_numbers
from course_lib.exercises.exercise import SMALL, Exercise, Function, Mistake, Random, floats
from course_lib.support.inputs import Floats, Indices


def find_neighbors(X: Floats, k: int) -> Indices:
    rows = []
    for point in X:
        distances = np.sqrt(((X - point) ** 2).sum(axis=1))
        rows.append(np.argsort(distances)[1 : k + 1])
    return np.array(rows)


def rebuild(nearby: Floats, weights: Floats) -> Floats:
    return weights @ nearby


def find_weights(point: Floats, nearby: Floats) -> Floats:
    k = len(nearby)
    Z = nearby - point
    C = Z @ Z.T
    C = C + 0.001 * np.trace(C) * np.eye(k)
    w = np.linalg.solve(C, np.ones(k))
    return w / w.sum()


def _same_neighbors(got: Any, expected: Indices) -> bool:
    """In any order within a row."""
    return is_numeric(got) and np.ndim(got) == 2 and same_numbers(np.sort(got), np.sort(expected))


def _distances(X: Floats) -> Floats:
    return np.linalg.norm(X - X[:, None], axis=2)


def _solved(regularize: Function) -> Function:
    """`find_weights` with another way to mend C, and no division by the sum."""

    def solve(point: Floats, nearby: Floats) -> Floats:
        C = (nearby - point) @ (nearby - point).T
        return np.linalg.solve(C + regularize(C), np.ones(len(C)))

    return solve


def _normalized(solve: Function) -> Function:
    return lambda *a: solve(*a) / solve(*a).sum()


def _unregularized(point: Floats, nearby: Floats) -> Any:
    """With more neighbours than dimensions, the result is rounding noise or an error."""
    return _normalized(_solved(lambda C: 0))(point, nearby) if len(nearby) <= len(point) else ...


POINTS = floats([1, 2, 0], [4, 6, 1], [-2, 0.5, 3], [7, 1, -1], [2, 2.5, 1], [5, 3, 4.5], [0, -3, 1])
_DIAGONAL = "The amount added to C is off. Add 0.001 times the trace of C, and add it to the diagonal only."


def _mix(random: Random, k: int) -> tuple:
    weights = random.normal(size=k)
    return draws.points(random, k), weights + (1 - weights.sum()) / k


def _patch(random: Random, k: int) -> tuple:
    X = draws.points(random, k + 1, 64 if k == 17 else 0) * draws.unit(k)
    return X[0], X[1:]


EXERCISES = [
    Exercise(
        find_neighbors,
        [(floats([0, 0], [1, 0], [5, 1], [7, 4]), 2), (POINTS, 3), (POINTS[:, :2], 1)],
        lambda random, m: (draws.cloud(random, m), min(m // 2, 12)),
        (
            "`np.argsort(distances)` lists the row numbers from nearest to farthest. Which point is nearest of all?",
            "Skip the first of them and keep the next k: `[1 : k + 1]`.",
        ),
        [
            Mistake(
                "itself",
                "Each point is its own nearest neighbour, at distance 0. It would rebuild itself perfectly and "
                "teach us nothing: skip it.",
                lambda X, k: np.argsort(_distances(X))[:, :k],
            ),
            Mistake(
                "itself",
                "Each point is its own nearest neighbour, at distance 0. It would rebuild itself perfectly and "
                "teach us nothing: skip it.",
                lambda X, k: np.argsort(_distances(X))[:, : k + 1],
            ),
            Mistake(
                "one_short",
                "Each point has one neighbour too few. A slice stops just before its second number.",
                lambda X, k: find_neighbors(X, k - 1),
            ),
            Mistake(
                "farthest",
                "These are the farthest points. `np.argsort` puts the smallest first.",
                lambda X, k: np.argsort(_distances(X))[:, -k:],
            ),
            Mistake(
                "distances",
                "These are the distances. We need the row numbers: compare `np.sort` with `np.argsort`.",
                lambda X, k: np.sort(_distances(X))[:, 1 : k + 1],
            ),
            Mistake(
                "no_slice",
                "Each row lists every point. Keep only the k nearest, without the point itself.",
                lambda X, k: np.argsort(_distances(X)),
            ),
        ],
        same=_same_neighbors,
        sizes=(*SMALL, 100, 1000),
        twins=["nearest_neighbors"],
        effort=50,
    ),
    Exercise(
        rebuild,
        [(floats([0, 1], [4, 3]), floats(0.75, 0.25)), (POINTS[:4], floats(0.5, -0.2, 0.3, 0.4))],
        _mix,
        (
            "Multiply each row of `nearby` by its weight, and add the rows together.",
            "One matrix product does it. The weights go on the left of `@`.",
        ),
        [
            Mistake(
                "unweighted",
                "That is the plain average of the neighbours. The weights are never used.",
                lambda nearby, w: nearby.mean(axis=0),
            ),
            Mistake(
                "wrong_side",
                "The weights meet the coordinates, where they should meet the rows. Try them on the other side of `@`.",
                lambda nearby, w: nearby @ w,
            ),
            Mistake(
                "divided",
                "You divide by the number of neighbours. The weights already sum to 1, so there is nothing to "
                "divide by.",
                lambda nearby, w: w @ nearby / len(w),
            ),
            Mistake(
                "no_sum", "The rows are weighted, but not yet added together.", lambda nearby, w: nearby * w[:, None]
            ),
        ],
    ),
    Exercise(
        find_weights,
        [(floats(1, 2), floats([0, 1], [4, 3])), (POINTS[4], POINTS[:3]), (POINTS[0], POINTS[1:6])],
        _patch,
        (
            "Follow the five steps above, one line for each. `np.eye(k)` has ones on its diagonal and zeros elsewhere.",
            "After `Z = nearby - point` and `C = Z @ Z.T`, add `0.001 * np.trace(C) * np.eye(k)` to C, and solve "
            "against `np.ones(k)`.",
        ),
        [
            Mistake(
                "not_centred",
                "Your weights depend on where the origin is. Z should hold the neighbours minus the point.",
                lambda point, nearby: find_weights(0 * point, nearby),
            ),
            Mistake(
                "not_normalized",
                "Your weights are in the right proportions, but they do not sum to 1.",
                _solved(lambda C: 0.001 * np.trace(C) * np.eye(len(C))),
            ),
            Mistake(
                "no_regularization",
                "C is not regularised: its diagonal, and that alone, must be raised. With more neighbours than "
                "dimensions, its equations otherwise have no single solution.",
                _unregularized,
            ),
            Mistake("regularization", _DIAGONAL, _normalized(_solved(lambda C: 0.001 * np.eye(len(C))))),
            Mistake(
                "unit_length",
                "You divide by the length of w. It is the sum of the weights that must be 1.",
                lambda *a: find_weights(*a) / np.linalg.norm(find_weights(*a)),
            ),
        ],
        twins=["reconstruction_weights"],
    ),
]
