"""Locally Linear Embedding, in three steps: neighbours, weights, embedding.

X is (m, D): m points in D dimensions. Regularisation and scale are scikit-learn's.
"""

import numpy as np
import scipy  # Its parts load on first use, so a lesson that needs none of them starts sooner.
from numpy.typing import ArrayLike

from course_lib.blocks import in_blocks, one_blas_thread
from course_lib.errors import CourseError
from course_lib.inputs import Floats, Indices, as_count, as_number, as_points
from course_lib.language import tr
from course_lib.neighbors import (
    allowed_neighbors,
    closed_groups,
    fewest_neighbors,
    link_matrix,
    nearest_neighbors,
    search,
)

__all__ = ["embed", "locally_linear_embedding", "nearest_neighbors", "place", "reconstruction_weights"]

REGULARIZATION = 1e-3

# Neighbours are mostly mutual, so these settings for a nearly symmetric matrix keep its factors sparse.
SPARSE_LU = {
    "permc_spec": "MMD_AT_PLUS_A",
    "diag_pivot_thresh": 0.01,
    "relax": 1,
    "panel_size": 2,
    "options": {"SymmetricMode": True},
}


def locally_linear_embedding(X: ArrayLike, n_neighbors: int = 12, n_components: int = 2) -> Floats:
    """New coordinates for the points, (m, n_components). Identical rows share their result."""
    points, copy_of = distinct_rows(as_points(X, "X"))
    k = allowed_neighbors(len(points), n_neighbors)
    d = as_count(n_components, "n_components", 1, len(points) - 1)

    neighbors = search(points, k, ordered=False)
    groups = closed_groups(neighbors)
    if groups.max() > 0:
        raise _split_error(groups, k, fewest_neighbors(points, k + 1))
    weights = _weights(points, points, neighbors, REGULARIZATION)
    with one_blas_thread():
        return _embedding(neighbors, weights, groups, d)[copy_of]


def reconstruction_weights(X: ArrayLike, neighbors: ArrayLike, regularization: float = REGULARIZATION) -> Floats:
    """Row i holds the weights, summing to 1, that best rebuild point i from its neighbours. (m, k)."""
    X = as_points(X, "X")
    if (regularization := as_number(regularization, "regularization")) <= 0:
        raise CourseError(tr("The regularisation must be above zero, not {value}.", value=regularization))
    return _weights(X, X, _as_neighbors(neighbors, len(X)), regularization)


def embed(neighbors: ArrayLike, weights: ArrayLike, n_components: int = 2, allow_collapse: bool = False) -> Floats:
    """The coordinates that the weights rebuild best, (m, n_components), in columns of length 1.

    With several closed groups there is no single answer. `allow_collapse` returns one of the
    equally good, collapsed ones in place of the error.
    """
    weights = as_points(weights, "weights")
    neighbors = _as_neighbors(neighbors, len(weights))
    if weights.shape != neighbors.shape or not np.allclose(weights.sum(axis=1), 1, rtol=0, atol=1e-6):
        raise CourseError(tr("weights must have the shape of neighbors, and each row must sum to 1."))
    groups = closed_groups(neighbors)
    if groups.max() > 0 and not allow_collapse:
        raise _split_error(groups, neighbors.shape[1], None)
    d = as_count(n_components, "n_components", 1, len(weights) - 1)
    with one_blas_thread():
        return _embedding(neighbors, weights, groups, d)


def place(new: ArrayLike, X: ArrayLike, Y: ArrayLike, n_neighbors: int = 12) -> Floats:
    """Put new points into the embedding Y of the points X, by the weights that rebuild them in X."""
    new, X, Y = as_points(new, "new"), as_points(X, "X"), as_points(Y, "Y")
    if new.shape[1] != X.shape[1] or len(X) != len(Y):
        raise CourseError(tr("The new points must have the columns of X, and Y must have its rows."))
    neighbors = search(X, allowed_neighbors(len(X), n_neighbors), new)
    return np.einsum("ij,ijk->ik", _weights(new, X, neighbors, REGULARIZATION), Y[neighbors])


def distinct_rows(X: Floats) -> tuple[Floats, Indices]:
    """The distinct points, in an order that does not depend on X's, and which one each row of X is."""
    # Sort the rows by their bytes. Adding zero turns -0.0 into 0.0, so equal rows have equal bytes.
    order = np.argsort(np.add(X, 0.0, out=np.empty(X.shape, ">f8")).view(f"V{8 * X.shape[1]}").ravel())
    X = X[order]
    is_new = np.concatenate([[True], (X[1:] != X[:-1]).any(axis=1)])
    copy_of = np.empty_like(order)
    copy_of[order] = np.cumsum(is_new) - 1
    return (X if is_new.all() else X[is_new]), copy_of


def _weights(points: Floats, X: Floats, neighbors: Indices, regularization: float) -> Floats:
    """Solve (C + rI) w = 1 for each point, where C = ZZᵀ and Z holds its neighbours' offsets."""
    (m, D), k = points.shape, neighbors.shape[1]

    def solve(rows: slice) -> np.ndarray:
        Z = X[neighbors[rows]]
        Z -= points[rows, None]
        Zt, ones = Z.transpose(0, 2, 1), np.ones((k, 1))
        if k <= D:
            return np.linalg.solve(_regularized(Z @ Zt, regularization), ones)
        # The same w, up to scale, from a smaller system: D × D for k × k (the Woodbury identity).
        return ones - Z @ np.linalg.solve(_regularized(Zt @ Z, regularization), Zt @ ones)

    weights = in_blocks(solve, m, 2**18 // (k * max(D, 8)))[..., 0]
    weights /= weights.sum(axis=1, keepdims=True)
    return weights


def _regularized(C: Floats, regularization: float) -> Floats:
    """Add a small share of each matrix's trace to its diagonal, in place."""
    diagonal = np.einsum("ijj->ij", C)
    trace = diagonal.sum(axis=1, keepdims=True)
    diagonal += regularization * np.where(trace > 0, trace, 1)
    return C


def _embedding(neighbors: Indices, weights: Floats, groups: Indices, d: int) -> Floats:
    """The d eigenvectors of M = AᵀA, where A = I - W, that follow the constant one.

    M's smallest eigenvalues are the largest of its inverse, which Lanczos finds in a few steps.
    M is never formed: A is far sparser, and solving with Aᵀ and then A does the same job.
    """
    m = len(neighbors)

    # Each closed group makes A singular in one direction. Adding 1 to the diagonal at one of its
    # points mends that, and changes no solution that we use. The point that the others lean
    # on most keeps the mended matrix far from singular.
    leaned_on = np.bincount(neighbors.ravel(), weights.ravel(), minlength=m)
    members = [np.flatnonzero(groups == group) for group in range(groups.max() + 1)]
    anchors = [group[leaned_on[group].argmax()] for group in sorted(members, key=len, reverse=True)]
    pins = np.zeros((m, min(len(anchors), d + 1)))
    pins[anchors[: d + 1], np.arange(pins.shape[1])] = 1
    diagonal = 1 + np.bincount(anchors, minlength=m)
    mended = link_matrix(np.column_stack([np.arange(m), neighbors]), np.column_stack([diagonal, -weights]))
    factors = scipy.sparse.linalg.splu(mended.T, **SPARSE_LU)

    # A sends `free` to zero: the constant vector, and one collapsed picture for each extra group.
    free = np.linalg.qr(np.column_stack([np.ones(m), factors.solve(pins[:, :-1], "T")]))[0]
    Y = free[:, 1:]
    if Y.shape[1] < d:
        unreachable = np.linalg.qr(factors.solve(pins))[0]  # What Aᵀ sends to zero.

        def inverse_of_M(v: Floats) -> Floats:
            v = factors.solve(v - free @ (v @ free))
            v = factors.solve(v - unreachable @ (v @ unreachable), "T")
            return v - free @ (v @ free)

        wanted = d - Y.shape[1]
        start = np.random.default_rng(0).normal(size=m)
        operator = scipy.sparse.linalg.LinearOperator((m, m), inverse_of_M, dtype=float)
        vectors = scipy.sparse.linalg.eigsh(operator, wanted, v0=start, ncv=min(m, 2 * wanted + 6), tol=1e-9)[1]
        Y = np.column_stack([Y, vectors[:, ::-1]])
    return Y * np.sign(Y[np.abs(Y).argmax(axis=0), np.arange(d)])  # The largest entry is positive.


def _as_neighbors(neighbors: ArrayLike, m: int) -> Indices:
    table = as_points(neighbors, "neighbors")
    indices = table.astype(np.intp)
    is_row_number = (indices == table) & (indices >= 0) & (indices < m)
    if len(table) != m or not is_row_number.all() or (indices == np.arange(m)[:, None]).any():
        raise CourseError(tr("neighbors must have a row for each point, holding the row numbers of other points."))
    return indices


def _split_error(groups: Indices, k: int, enough: int | None) -> CourseError:
    cause = tr(
        "With k = {k} the points form separate closed groups ({count} of them). No neighbour links one "
        "to another, so LLE cannot tell where they lie relative to each other.",
        k=k,
        count=groups.max() + 1,
    )
    if enough is None:
        return CourseError(f"{cause} {tr('Use more neighbours if you can, or embed each group by itself.')}")
    return CourseError(f"{cause} {tr('The smallest k that joins them is {k}.', k=enough)}")
