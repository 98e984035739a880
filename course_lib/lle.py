"""Locally Linear Embedding, as lessons 08 and 09 build it: neighbours, weights, embedding.

X is (m, D): m points in D dimensions. Each point has k neighbours, and gets d new coordinates.
Each `as_…` or `require_…` call checks an input, and changes no value.
"""

import numpy as np
from numpy.typing import ArrayLike

from course_lib.fast.blocks import in_blocks
from course_lib.fast.eigenvectors import eigenvectors_of_M
from course_lib.fast.matrices import Products, identity, sparse_matrix
from course_lib.fast.search import distinct_rows, nearest_rows
from course_lib.neighbors import closed_groups, nearest_neighbors, split_error
from course_lib.support.inputs import Floats, as_count, as_points, as_positive
from course_lib.support.lle_inputs import as_k, as_neighbors, as_new_points, as_weights, require_no_twins

__all__ = ["embed", "locally_linear_embedding", "nearest_neighbors", "place", "reconstruction_weights"]


def locally_linear_embedding(X: ArrayLike, n_neighbors: int = 12, n_components: int = 2) -> Floats:
    """All of LLE: d = n_components new coordinates for each point, from its k = n_neighbors neighbours. (m, d)."""
    points, copy_of = distinct_rows(as_points(X, "X"))  # Identical rows are embedded once, and share the result.
    neighbors = nearest_neighbors(points, n_neighbors)  # Step 1, in neighbors.py.
    weights = reconstruction_weights(points, neighbors)  # Step 2.
    Y = embed(neighbors, weights, n_components, points=points)  # Step 3.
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

    def weights_of(rows: slice) -> Floats:
        """Your `find_weights`, for a block of points at once. Each has its own Z, C and w, so Z is (points, k, D)."""
        Z = X[neighbors[rows]]
        Z -= points[rows, None]  # 1. Subtract the point from each neighbour. `None` lines it up with all k of them.
        C = Products(Z)  # 2. C = Z @ Z.T, in a helper of ours that holds a stack of them.
        C.add_to_diagonal(regularization * C.trace)  # 3. C + 0.001 * np.trace(C) * np.eye(k)
        w = C.solve(np.ones(k))  # 4. np.linalg.solve(C, np.ones(k))
        return w / w.sum(axis=1, keepdims=True)  # 5. Divide w by its sum.

    return in_blocks(weights_of, len(points), numbers_per_row=k * max(D, 8))  # Call it on each block, and stack them.


def embed(
    neighbors: ArrayLike,
    weights: ArrayLike,
    n_components: int = 2,
    allow_collapse: bool = False,
    *,
    points: Floats | None = None,
) -> Floats:
    """Lesson 09: the coordinates that the same weights rebuild best. (m, d), in columns of length 1.

    This fills W, and then does the work of your `build_M` and `embed`. The rest is lesson 10's: with several closed
    groups there is no single answer. The error then names a better k for `points`, if they are given, and
    `allow_collapse` returns one of the equally good, collapsed answers in its place.
    """
    neighbors, weights = as_weights(neighbors, weights)
    m, d = len(neighbors), as_count(n_components, "n_components", 1, len(neighbors) - 1)
    groups = closed_groups(neighbors)
    if groups.max() > 0 and not allow_collapse:
        raise split_error(groups, neighbors.shape[1], points)

    W = sparse_matrix(neighbors, weights)  # (m, m), with W[i, neighbors[i]] = weights[i], and zeros elsewhere.
    A = identity(m) - W
    # With M = A.T @ A, this is `np.linalg.eigh(M)[1][:, : d + 1]`. It takes A, for multiplying M out would be slow.
    vectors = eigenvectors_of_M(A, d + 1, groups)
    Y = vectors[:, 1 : d + 1]  # The first is constant: it would put every point in one place.
    return Y * np.sign(Y[np.abs(Y).argmax(axis=0), np.arange(d)])  # Either sign is right. Choose the same every time.


def place(new: ArrayLike, X: ArrayLike, Y: ArrayLike, n_neighbors: int = 12) -> Floats:
    """Lesson 11: put new points into the embedding Y of the points X, by the weights that rebuild them in X."""
    new, X, Y = as_new_points(new, X, Y)
    neighbors = nearest_rows(X, as_k(n_neighbors, len(X)), new)
    weights = reconstruction_weights(X, neighbors, new=new)
    return (weights[:, :, None] * Y[neighbors]).sum(axis=1)
