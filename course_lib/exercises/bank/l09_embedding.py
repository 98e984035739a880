"""Lesson 09: the matrix M, its eigenvectors, and the whole of LLE."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from course_lib.exercises.bank import draws
from course_lib.exercises.bank.l08_weights import POINTS, find_neighbors, find_weights
from course_lib.exercises.comparing import is_numeric, same_numbers
from course_lib.exercises.exercise import SMALL, Exercise, Mistake, Random, floats
from course_lib.support.inputs import Floats, Indices


def build_M(W: Floats) -> Floats:
    A = np.eye(len(W)) - W
    return A.T @ A


def embed(M: Floats, d: int) -> Floats:
    _, vectors = np.linalg.eigh(M)
    return vectors[:, 1 : d + 1]


def my_lle(X: Floats, k: int, d: int) -> Floats:
    neighbors = find_neighbors(X, k)
    W = np.zeros((len(X), len(X)))
    for i in range(len(X)):
        W[i, neighbors[i]] = find_weights(X[i], X[neighbors[i]])
    return embed(build_M(W), d)


def _same_columns(got: Any, expected: Floats) -> bool:
    """Equal but for the sign of each column, which no eigenvector fixes."""
    got = np.reshape(got, (-1, 1)) if is_numeric(got) and np.ndim(got) == 1 else got
    if not is_numeric(got) or np.shape(got) != expected.shape:
        return False
    got = np.real(got).astype(float)
    signs = np.sign((got * expected).sum(axis=0))
    # Where two eigenvalues lie close, two right methods differ by more than their last digits.
    return bool(np.abs(got * signs - expected).max(initial=0) < 1e-6)


def _same_picture(got: Any, expected: Floats) -> bool:
    """Equal after a turn or a mirror, and one overall scale."""
    if not is_numeric(got) or np.shape(got) != expected.shape or not np.any(got):
        return _same_columns(got, expected)
    got = np.real(got) * np.linalg.norm(expected) / np.linalg.norm(got)
    left, _, right = np.linalg.svd(got.T @ expected)
    return _same_columns(got @ left @ right, expected)


def _W(X: Floats, neighbors: Indices) -> Floats:
    W = np.zeros((len(X), len(X)))
    np.put_along_axis(W, neighbors, [find_weights(X[i], X[row]) for i, row in enumerate(neighbors)], axis=1)
    return W


def _M(X: Floats, k: int) -> Floats:
    return build_M(_W(X, find_neighbors(X, k)))


def _vectors(M: Floats) -> Floats:
    return np.linalg.eigh(M)[1]


_SMALL = floats([0, 0.75, 0.25], [0.5, 0, 0.5], [-1, 2, 0])
_CLOUD = np.random.default_rng(3).normal(size=(14, 4)).round(1)

_EMBEDDING_MISTAKES = [
    Mistake(
        "turned",
        "Right. Your picture is the course's, turned or resized, which is as good an answer. The next lessons compare "
        "columns one by one, so they will use the course's.",
        lambda M, d: 2 * embed(M, d),
        accepted=True,
        same=_same_picture,
    ),
    Mistake(
        "constant",
        "Your first coordinate is the same for every point. The eigenvector of eigenvalue 0 must be dropped.",
        lambda M, d: _vectors(M)[:, :d],
    ),
    Mistake(
        "constant",
        "Your first coordinate is the same for every point. The eigenvector of eigenvalue 0 must be dropped.",
        lambda M, d: _vectors(M)[:, : d + 1],
    ),
    Mistake(
        "largest",
        "You take the largest eigenvalues, as PCA does. Here an eigenvalue is a cost, so we want the smallest.",
        lambda M, d: _vectors(M)[:, -d:],
        same=_same_picture,
    ),
    Mistake(
        "rows",
        "You take rows of the result of `eigh`. Its eigenvectors are the columns.",
        lambda M, d: _vectors(M)[1 : d + 1],
    ),
    Mistake(
        "rows",
        "You take rows of the result of `eigh`. Its eigenvectors are the columns.",
        lambda M, d: _vectors(M)[1 : d + 1].T,
    ),
    Mistake(
        "one_short",
        "One coordinate is missing. A slice stops just before its second number.",
        lambda M, d: embed(M, d - 1) if d > 1 else ...,
    ),
    Mistake(
        "transposed",
        "Each coordinate is a row and each point a column. It should be the other way round.",
        lambda M, d: embed(M, d).T,
    ),
]


def _weights(random: Random, m: int) -> tuple:
    W = np.zeros((m, m))
    for i, row in enumerate(random.normal(size=(m, min(m - 1, 12)))):
        W[i, (i + 1 + random.choice(m - 1, len(row), replace=False)) % m] = row + (1 - row.sum()) / len(row)
    return (W,)


def _task(random: Random, m: int) -> tuple:
    """X, k and d. With over half of a few points as neighbours, they cannot split into groups."""
    return draws.points(random, m + 2, 3), min(m // 2 + 2, 12), int(random.integers(1, 4))


def _matrix(random: Random, m: int) -> tuple:
    return build_M(*_weights(random, m + 2)), int(random.integers(1, 4))


EXERCISES = [
    Exercise(
        build_M,
        [(_SMALL,), (_W(POINTS, find_neighbors(POINTS, 3)),)],
        _weights,
        (
            "`np.eye(len(W))` is the identity matrix I. Give I − W a name of its own.",
            "With `A` for I − W, multiply `A.T` by `A`, in that order.",
        ),
        [
            Mistake(
                "order",
                "The transpose is on the wrong factor. With matrices, the order of a product matters.",
                lambda W: build_M(W.T),
            ),
            Mistake(
                "elementwise",
                "`*` multiplies item by item and adds nothing up. The matrix product is `@`.",
                lambda W: (np.eye(len(W)) - W).T * (np.eye(len(W)) - W),
            ),
            Mistake(
                "ones",
                "`1 - W` subtracts every entry from 1. The identity matrix has ones on its diagonal only.",
                lambda W: (1 - W).T @ (1 - W),
            ),
            Mistake(
                "no_transpose", "Neither factor is transposed.", lambda W: (np.eye(len(W)) - W) @ (np.eye(len(W)) - W)
            ),
            Mistake(
                "no_product",
                "That is I − W, which gives the misses. M must give the sum of their squares.",
                lambda W: np.eye(len(W)) - W,
            ),
        ],
        sizes=(*SMALL, 1000),
        same=partial(same_numbers, share=1e-10),
    ),
    Exercise(
        embed,
        [(_M(POINTS[:5], 2), 1), (_M(POINTS, 3), 2), (_M(_CLOUD, 4), 3)],
        _matrix,
        (
            "`np.linalg.eigh(M)` returns the eigenvalues, smallest first, and a matrix with one eigenvector in "
            "each column.",
            "Keep every row, skip column 0, and take the next d columns.",
        ),
        _EMBEDDING_MISTAKES,
        same=_same_columns,
        sizes=(*SMALL, 400),
    ),
    Exercise(
        my_lle,
        [(POINTS[:5], 2, 1), (POINTS, 3, 2), (_CLOUD, 4, 2)],
        _task,
        (
            "Point i's neighbours are the rows `X[neighbors[i]]`. Their weights go in row i of W, in those same "
            "columns.",
            "The loop's one line is `W[i, neighbors[i]] = find_weights(X[i], X[neighbors[i]])`. After it, call "
            "`build_M` and `embed`.",
        ),
        [
            *(replace(m, function=lambda X, k, d, wrong=m.function: wrong(_M(X, k), d)) for m in _EMBEDDING_MISTAKES),
            Mistake(
                "columns",
                "Point i's weights are stored in column i of W. They belong in row i.",
                lambda X, k, d: embed(build_M(_W(X, find_neighbors(X, k)).T), d),
            ),
            Mistake(
                "no_M",
                "You take the eigenvectors of W itself. Build M from it first.",
                lambda X, k, d: embed(_W(X, find_neighbors(X, k)), d),
            ),
        ],
        same=_same_columns,
        sizes=(4, 7, 12, 30, 250),
        twins=["locally_linear_embedding"],
        effort=500,
    ),
]
