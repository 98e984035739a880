"""Lesson 09: the matrix M, its eigenvectors, and the whole of LLE."""

from typing import Any

import numpy as np

from course_lib.exercises.bank.l08_weights import POINTS, find_neighbors, find_weights
from course_lib.exercises.exercise import Exercise, Mistake, floats, is_numeric, same_numbers
from course_lib.inputs import Floats, Indices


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


def same_embedding(got: Any, expected: Floats) -> bool:
    """Equal up to a turn, a mirror and one overall scale, none of which changes YYᵀ but for its size."""
    if not is_numeric(got):
        return False
    got = np.asarray(got, dtype=float)
    got = got[:, None] if got.ndim == 1 else got
    if got.shape != expected.shape or not got.any():
        return False
    if got.shape[0] < got.shape[1]:  # Points in columns: only a mistake looks like this.
        return same_numbers(np.abs(got), np.abs(expected))
    first, second = (Y @ Y.T / np.sum(Y**2) for Y in (got, expected))
    return bool(np.allclose(first, second, rtol=0, atol=2e-4))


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

EXERCISES = [
    Exercise(
        build_M,
        [(_SMALL,), (_W(POINTS, find_neighbors(POINTS, 3)),)],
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
    ),
    Exercise(
        embed,
        [(_M(POINTS[:5], 2), 1), (_M(POINTS, 3), 2), (_M(_CLOUD, 4), 3)],
        (
            "`np.linalg.eigh(M)` returns the eigenvalues, smallest first, and a matrix with one eigenvector in "
            "each column.",
            "Keep every row, skip column 0, and take the next d columns.",
        ),
        _EMBEDDING_MISTAKES,
        same=same_embedding,
    ),
    Exercise(
        my_lle,
        [(POINTS[:5], 2, 1), (POINTS, 3, 2), (_CLOUD, 4, 2)],
        (
            "Point i's neighbours are the rows `X[neighbors[i]]`. Their weights go in row i of W, in those same "
            "columns.",
            "The loop's one line is `W[i, neighbors[i]] = find_weights(X[i], X[neighbors[i]])`. After it, call "
            "`build_M` and `embed`.",
        ),
        [
            *(
                Mistake(m.id, m.message, lambda X, k, d, wrong=m.function: wrong(_M(X, k), d))
                for m in _EMBEDDING_MISTAKES
            ),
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
        same=same_embedding,
    ),
]
