"""Who is near whom: nearest neighbours, and the closed groups that they can form."""

import math

import numpy as np
import scipy
from numpy.typing import ArrayLike

from course_lib.blocks import in_blocks
from course_lib.errors import CourseError
from course_lib.inputs import Floats, Indices, as_count, as_points
from course_lib.language import tr

MOST_NEIGHBORS = 1_000
MOST_LINKS = 20_000_000  # Points × neighbours.
TREE_DIMENSIONS = 12  # Above this, a search tree visits most of the points anyway.


def nearest_neighbors(X: ArrayLike, n_neighbors: int) -> Indices:
    """Row i lists the points nearest to point i, nearest first. X is (m, D); the result is (m, k)."""
    X = as_points(X, "X")
    return search(X, allowed_neighbors(len(X), n_neighbors))


def allowed_neighbors(m: int, n_neighbors: int) -> int:
    if m < 2:
        raise CourseError(tr("There is only one distinct point, and it has no neighbours."))
    return as_count(n_neighbors, "n_neighbors", 1, min(m - 1, MOST_NEIGHBORS, MOST_LINKS // m))


def search(X: Floats, k: int, new: Floats | None = None, ordered: bool = True) -> Indices:
    """The k rows of X nearest to each new point or, by default, to each of X's own. Input is not checked."""
    points, count = (X, k + 1) if new is None else (new, k)
    if X.shape[1] <= TREE_DIMENSIONS:
        found = _by_tree(X, points, count)
    else:  # Single precision pays only on many points, and holds only moderate numbers.
        rough = not ordered and len(X) > 2 * count + 200 and max(X.max(), -X.min()) < 1e15
        found = _by_products(X, points, count, rough)
    if new is not None:
        return found
    is_self = found == np.arange(len(X))[:, None]
    is_self[~is_self.any(axis=1), -1] = True  # Its own copies can crowd a point off its list.
    return found[~is_self].reshape(-1, k)


def closed_groups(neighbors: Indices) -> Indices:
    """Number the closed groups from 0, and give each point its group's number, or -1.

    In a closed group every point leads to every other, and no point has a neighbour outside.
    """
    count, component = scipy.sparse.csgraph.connected_components(link_matrix(neighbors), connection="strong")
    closed = np.ones(count, dtype=bool)
    closed[component[(component[neighbors] != component[:, None]).any(axis=1)]] = False
    return np.where(closed, np.cumsum(closed) - 1, -1)[component]


def fewest_neighbors(X: Floats, at_least: int) -> int | None:
    """The smallest k from `at_least` up that leaves one closed group, or None if no allowed k does."""
    most = min(len(X) - 1, MOST_NEIGHBORS, MOST_LINKS // len(X))
    low = high = min(at_least, most)
    while closed_groups(neighbors := search(X, high)).max() > 0:
        if high == most:
            return None
        low, high = high + 1, min(2 * high, most)
    while low < high:  # More links never split a group, so bisection is safe.
        middle = (low + high) // 2
        low, high = (middle + 1, high) if closed_groups(neighbors[:, :middle]).max() > 0 else (low, middle)
    return high


def link_matrix(neighbors: Indices, values: Floats | None = None) -> "scipy.sparse.csr_array":
    """The sparse (m, m) matrix with a value (or 1) in row i for each neighbour of point i."""
    m, k = neighbors.shape
    data = np.ones(m * k) if values is None else values.flatten()
    row_starts = np.arange(m + 1, dtype=np.int32) * k
    return scipy.sparse.csr_array((data, neighbors.astype(np.int32).ravel(), row_starts), (m, m))


def _by_tree(X: Floats, points: Floats, k: int) -> Indices:
    tree = scipy.spatial.KDTree(X, balanced_tree=False)
    return in_blocks(lambda rows: tree.query(points[rows], k)[1].reshape(-1, k), len(points), 2**13 // k)


def _by_products(X: Floats, points: Floats, k: int, rough: bool) -> Indices:
    """|a - b|² = |a|² - 2 a·b + |b|², and one matrix product gives every a·b at once.

    A `rough` search uses single precision, which is twice as fast. It finds the same points, because
    it hands over any list whose last place is a close call, but their order may differ.
    """
    (m, D), precision = X.shape, np.float32 if rough else np.float64
    centre = X.mean(axis=0)  # Far from the origin, that sum would cancel most of its digits.
    B = np.empty((m, D + 1), precision)  # A row is b, and then |b|² / 2.
    np.subtract(X, centre, out=B[:, :D])
    B[:, D] = np.vecdot(B[:, :D], B[:, :D]) / 2

    def nearest(rows: slice) -> Indices:
        A = np.insert((centre - points[rows]).astype(precision), D, 1, axis=1)  # A row is -a, and then 1.
        farness = A @ B.T  # |b|² / 2 - a·b. The missing |a|² is the same along a row.
        found = _smallest(farness, k + rough)
        if rough:
            last, beyond = np.take_along_axis(farness, found[:, -2:], axis=1).T
            size = np.vecdot(A[:, :D], A[:, :D]) + 2 * B[found[:, -2:], D].max(axis=1)
            found[beyond - last <= np.sqrt(D) * (2**-23 * size + 2**-126)] = -1  # Within rounding.
        return found[:, :k]

    found = in_blocks(nearest, len(points), 128)
    if (close := found[:, 0] < 0).any():
        found[close] = _by_products(X, points[close], k, rough=False)
    return found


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
