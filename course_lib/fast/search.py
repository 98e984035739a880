"""The rows nearest to each point, without a table of all the distances."""

import math

import numpy as np
import scipy

from course_lib.fast.blocks import NUMBERS_PER_BLOCK, in_blocks
from course_lib.support.inputs import Floats, Indices

TREE_DIMENSIONS = 12  # Above this, a search tree visits most of the points anyway.


def nearest_rows(X: Floats, k: int, points: Floats) -> Indices:
    """For each point, the k rows of X that are nearest to it, nearest first."""
    if X.shape[1] <= TREE_DIMENSIONS:
        tree = scipy.spatial.KDTree(X)
        return in_blocks(lambda rows: tree.query(points[rows], k)[1].reshape(-1, k), len(points), 32 * k)
    return _by_products(X, points, k, np.float32 if len(X) > 2 * k + 200 else np.float64)


def _by_products(X: Floats, points: Floats, k: int, precision: type[np.floating]) -> Indices:
    """|a − b|² = |a|² − 2 a·b + |b|², and one matrix product gives every a·b at once.

    That sum is rounded, in single precision most of all, which is twice as fast. So wherever two places on a list are
    within rounding of each other, the distances themselves are measured.
    """
    m, D = X.shape
    some = np.sort(X[:: m // 15 + 1], axis=0)
    centre = some[len(some) // 2]  # Rounding grows with |a| and |b|, so measure from a median: no outlier moves it.
    B = np.empty((m, D + 1), precision)  # A row is b, and then |b|² / 2.
    with np.errstate(over="ignore"):
        np.subtract(X, centre, out=B[:, :D])
        B[:, D] = np.vecdot(B[:, :D], B[:, :D]) / 2
    if precision is np.float32 and not (B[:, D].max() < 1e30 and (points is X or np.abs(points).max() < 1e15)):
        return _by_products(X, points, k, np.float64)
    limits = np.finfo(precision)

    def nearest(rows: slice) -> Indices:
        own = points[rows]
        A = np.ones((len(own), D + 1), precision)  # A row is −a, and then 1.
        np.subtract(centre, own, out=A[:, :D])
        farness = A @ B.T  # |b|² / 2 − a·b. The missing |a|² is the same along a row.
        found = _smallest(farness, min(k + 1, m))
        size = np.vecdot(A[:, :D], A[:, :D]) + 2 * B[found, D].max(axis=1)
        rounding, listed = np.sqrt(D) * (limits.eps * size + limits.tiny), np.take_along_axis(farness, found, axis=1)
        is_close, found = np.diff(listed, append=np.inf) <= rounding[:, None], found[:, :k]
        unsure = is_close[:, : k - 1].any(axis=1) & ~is_close[:, k - 1]  # Of the order alone.
        if unsure.any():
            found[unsure] = _measured(X, own[unsure], found[unsure])
        for i in np.flatnonzero(is_close[:, k - 1]):  # Of who is on the list.
            rivals = np.flatnonzero(farness[i] <= listed[i, k - 1] + rounding[i])
            is_crowd = precision is np.float32 and len(rivals) > 2 * k + 20
            found[i] = -1 if is_crowd else _measured(X, own[i, None], rivals[None])[0, :k]
        return found

    found = in_blocks(nearest, len(points), NUMBERS_PER_BLOCK // 128)  # Fewer than 128 rows would slow the product.
    if (crowded := found[:, 0] < 0).any():
        found[crowded] = _by_products(X, points[crowded], k, np.float64)
    return found


def _measured(X: Floats, points: Floats, lists: Indices) -> Indices:
    """Each point's list of rows, sorted by their true distances from it."""
    offsets = X[lists]
    offsets -= points[:, None]
    return np.take_along_axis(lists, np.vecdot(offsets, offsets).argsort(axis=1, kind="stable"), axis=1)


def _smallest(table: Floats, count: int) -> Indices:
    """The columns of each row's `count` smallest values, smallest first.

    Minima are far quicker than sorting. So deal a row into piles, and search only those with the lowest minima.
    """
    rows, m = table.shape
    piles = min(m, math.isqrt(m * count))
    dealt = m - m % piles
    minima = table[:, :dealt].reshape(rows, -1, piles).min(axis=1)
    chosen = np.argpartition(minima, count - 1, axis=1)[:, :count, None] + np.arange(0, dealt, piles)
    columns = np.hstack([chosen.reshape(rows, -1), np.tile(np.arange(dealt, m), (rows, 1))])
    best = np.argsort(np.take_along_axis(table, columns, axis=1), axis=1)[:, :count]
    return np.take_along_axis(columns, best, axis=1)


def distinct_rows(X: Floats) -> tuple[Floats, Indices]:
    """The distinct points, in an order that does not depend on X's, and which one each row of X is."""
    # Sort the rows by their bytes. Adding zero turns -0.0 into 0.0, so equal rows have equal bytes.
    order = np.argsort(np.add(X, 0.0, out=np.empty(X.shape, ">f8")).view(f"V{8 * X.shape[1]}").ravel())
    X = X[order]
    is_new = np.concatenate([[True], (X[1:] != X[:-1]).any(axis=1)])
    copy_of = np.empty_like(order)
    copy_of[order] = np.cumsum(is_new) - 1
    return (X if is_new.all() else X[is_new]), copy_of
