"""Locally Linear Embedding, as lessons 08 and 09 build it: neighbours, weights, embedding.

X is (m, D): m points in D dimensions. Each point has k neighbours, and gets d new coordinates.
Each `as_…` or `require_…` call checks an input, and changes no value.
"""

import numpy as np
from numpy.typing import ArrayLike

from course_lib.errors import CourseError
from course_lib.fast.blocks import in_blocks
from course_lib.fast.eigenvectors import cheapest_eigenvectors
from course_lib.fast.matrices import Products, identity, sparse_matrix
from course_lib.fast.search import distinct_rows, nearest_rows
from course_lib.inputs import Floats, as_count, as_points, as_positive
from course_lib.lle_inputs import as_k, as_neighbors, as_new_points, as_weights, require_no_twins
from course_lib.neighbors import closed_groups, nearest_neighbors, require_one_group

__all__ = ["embed", "locally_linear_embedding", "nearest_neighbors", "place", "reconstruction_weights"]


def locally_linear_embedding(X: ArrayLike, n_neighbors: int = 12, n_components: int = 2) -> Floats:
    """All of LLE: d = n_components new coordinates for each point, from its k = n_neighbors neighbours. (m, d)."""
    points, copy_of = distinct_rows(as_points(X, "X"))  # Identical rows are embedded once, and share the result.
    neighbors = nearest_neighbors(points, n_neighbors)
    weights = reconstruction_weights(points, neighbors)
    try:
        Y = embed(neighbors, weights, n_components)
    except CourseError:
        require_one_group(neighbors, points)  # If k was too small (lesson 10), say which k would do.
        raise
    return Y[copy_of]


def reconstruction_weights(
    X: ArrayLike, neighbors: ArrayLike, regularization: float = 0.001, *, new: Floats | None = None
) -> Floats:
    """Lesson 08: row i holds the weights, summing to 1, that best rebuild point i from its neighbours. (m, k).

    The points are X's own, unless `place` passes `new` ones.
    """
    X, regularization = as_points(X, "X"), as_positive(regularization, "regularization")
    points = X if new is None else new
    neighbors = as_neighbors(neighbors, len(X), are_own=new is None)
    if new is None:
        require_no_twins(X, neighbors)
    k, D = neighbors.shape[1], X.shape[1]

    def find_weights(rows: slice) -> Floats:
        """The lesson's recipe, for a block of points at once: each has its own Z, C and w."""
        Z = X[neighbors[rows]]
        Z -= points[rows, None]  # 1. Subtract the point from each neighbour.
        C = Products(Z)  # 2. C = Z Zᵀ
        C.add_to_diagonal(regularization * C.trace)  # 3. Add 0.001 times its trace to its diagonal.
        w = C.solve(np.ones(k))  # 4. Solve C w = 1.
        return w / w.sum(axis=1, keepdims=True)  # 5. Divide w by its sum.

    return in_blocks(find_weights, len(points), numbers_per_row=k * max(D, 8))


def embed(neighbors: ArrayLike, weights: ArrayLike, n_components: int = 2, allow_collapse: bool = False) -> Floats:
    """Lesson 09: the coordinates that the same weights rebuild best. (m, d), in columns of length 1.

    With several closed groups (lesson 10) there is no single answer. `allow_collapse` returns one of the equally
    good, collapsed ones in place of the error.
    """
    neighbors, weights = as_weights(neighbors, weights)
    m = len(neighbors)
    d = as_count(n_components, "n_components", 1, m - 1)
    groups = closed_groups(neighbors)
    if groups.max() > 0 and not allow_collapse:
        require_one_group(neighbors)

    W = sparse_matrix(neighbors, weights)  # (m, m), with W[i, neighbors[i]] = weights[i], and zeros elsewhere.
    A = identity(m) - W  # A y holds the misses of a column y, so its cost is yᵀ M y, where M = AᵀA.
    vectors = cheapest_eigenvectors(A, d + 1, groups)  # Those of M, from the smallest eigenvalue up.
    Y = vectors[:, 1 : d + 1]  # The first is constant: it would put every point in one place.
    return Y * np.sign(Y[np.abs(Y).argmax(axis=0), np.arange(d)])  # Either sign is right. Choose the same every time.


def place(new: ArrayLike, X: ArrayLike, Y: ArrayLike, n_neighbors: int = 12) -> Floats:
    """Lesson 11: put new points into the embedding Y of the points X, by the weights that rebuild them in X."""
    new, X, Y = as_new_points(new, X, Y)
    neighbors = nearest_rows(X, as_k(n_neighbors, len(X)), new)
    weights = reconstruction_weights(X, neighbors, new=new)
    return (weights[:, :, None] * Y[neighbors]).sum(axis=1)
