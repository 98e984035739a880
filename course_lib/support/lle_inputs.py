"""Checks at the door of LLE's steps."""

import numpy as np
from numpy.typing import ArrayLike

from course_lib.errors import CourseError
from course_lib.support.inputs import Floats, Indices, as_count, as_points
from course_lib.support.language import tr

MOST_NEIGHBORS = 1_000
MOST_LINKS = 20_000_000  # Points × neighbours.


def largest_k(m: int) -> int:
    return min(m - 1, MOST_NEIGHBORS, MOST_LINKS // m)


def as_k(n_neighbors: int, m: int) -> int:
    if m < 2:
        raise CourseError(tr("There is only one distinct point, and it has no neighbours."))
    return as_count(n_neighbors, "n_neighbors", 1, largest_k(m))


def as_neighbors(neighbors: ArrayLike, m: int, are_own: bool = True) -> Indices:
    """Row numbers below m. If they `are_own`, there is a row of them for each of those m points."""
    is_ready = isinstance(neighbors, np.ndarray) and neighbors.dtype == np.intp and neighbors.ndim == 2
    table = np.asarray(neighbors) if is_ready else as_points(neighbors, "neighbors")
    indices = table.astype(np.intp, copy=False)
    are_rows = indices.size and (is_ready or (indices == table).all()) and indices.min() >= 0 and indices.max() < m
    if not are_rows or (are_own and (len(table) != m or (indices == np.arange(m)[:, None]).any())):
        raise CourseError(tr("neighbors must have a row for each point, holding the row numbers of other points."))
    return indices


def as_weights(neighbors: ArrayLike, weights: ArrayLike) -> tuple[Indices, Floats]:
    weights = as_points(weights, "weights")
    neighbors = as_neighbors(neighbors, len(weights))
    if weights.shape != neighbors.shape or np.abs(weights.sum(axis=1) - 1).max() > 1e-6:
        raise CourseError(tr("weights must have the shape of neighbors, and each row must sum to 1."))
    return neighbors, weights


def as_new_points(new: ArrayLike, X: ArrayLike, Y: ArrayLike) -> tuple[Floats, Floats, Floats]:
    new, X, Y = as_points(new, "new"), as_points(X, "X"), as_points(Y, "Y")
    if new.shape[1] != X.shape[1] or len(X) != len(Y):
        raise CourseError(tr("The new points must have the columns of X, and Y must have its rows."))
    return new, X, Y


def require_no_twins(X: Floats, neighbors: Indices) -> None:
    """A point would be rebuilt from its own copy alone, and the two would drift away from the rest."""
    some = X[:, :: max(1, X.shape[1] // 16)]
    marks = (some * np.sqrt(np.arange(2, some.shape[1] + 2))).sum(axis=1)  # Equal for equal rows.
    for i, place in np.argwhere(marks[neighbors] == marks[:, None]).tolist():
        if np.array_equal(X[i], X[j := neighbors[i, place]]):
            message = tr(
                "Rows {i} and {j} are the same point. Keep one of them, or use locally_linear_embedding, which does.",
                i=i,
                j=j,
            )
            raise CourseError(message)
