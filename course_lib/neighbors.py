"""Who is near whom: nearest neighbours (lesson 08), and the closed groups that they can form (lesson 10)."""

import numpy as np
import scipy  # Its parts load on first use, so a lesson that needs none of them starts sooner.
from numpy.typing import ArrayLike

from course_lib.errors import CourseError
from course_lib.fast.matrices import sparse_matrix
from course_lib.fast.search import nearest_rows
from course_lib.support.inputs import Floats, Indices, as_points
from course_lib.support.language import tr
from course_lib.support.lle_inputs import as_k, largest_k


def nearest_neighbors(X: ArrayLike, n_neighbors: int) -> Indices:
    """Row i lists the k = n_neighbors points nearest to point i, nearest first. X is (m, D); the result is (m, k).

    For one point this is your `np.argsort(distances)[1 : k + 1]`, made safe for points that are identical.
    """
    X = as_points(X, "X")
    k = as_k(n_neighbors, len(X))
    nearest = nearest_rows(X, k + 1, X)  # Measures the distances, sorts them, and keeps the first k + 1.
    is_itself = nearest == np.arange(len(X))[:, None]  # A point is not its own neighbour.
    is_itself[~is_itself.any(axis=1), -1] = True  # If its own copies have crowded it off the list, drop the farthest.
    return nearest[~is_itself].reshape(-1, k)


def closed_groups(neighbors: Indices) -> Indices:
    """Number the closed groups from 0, and give each point its group's number, or -1.

    In a closed group every point leads to every other, and no point has a neighbour outside.
    """
    links = sparse_matrix(neighbors, np.ones(neighbors.shape))
    count, group = scipy.sparse.csgraph.connected_components(links, connection="strong")
    is_closed = np.ones(count, dtype=bool)
    is_closed[group[(group[neighbors] != group[:, None]).any(axis=1)]] = False
    return np.where(is_closed, np.cumsum(is_closed) - 1, -1)[group]


def fewest_neighbors(X: Floats, at_least: int) -> int | None:
    """The smallest k from `at_least` up that leaves one closed group, or None if no allowed k does."""
    most = largest_k(len(X))
    low = high = min(at_least, most)
    while closed_groups(neighbors := nearest_neighbors(X, high)).max() > 0:
        if high == most:
            return None
        low, high = high + 1, min(2 * high, most)
    while low < high:  # More links never split a group, so halving the range is safe.
        middle = (low + high) // 2
        low, high = (middle + 1, high) if closed_groups(neighbors[:, :middle]).max() > 0 else (low, middle)
    return high


def split_error(groups: Indices, k: int, X: Floats | None) -> CourseError:
    """Says that there are several closed groups and, given the points, which k would join them."""
    cause = tr(
        "With k = {k} the points form separate closed groups ({count} of them). No neighbour links one "
        "to another, so LLE cannot tell where they lie relative to each other.",
        k=k,
        count=groups.max() + 1,
    )
    if X is not None and (enough := fewest_neighbors(X, k + 1)):
        return CourseError(f"{cause} {tr('The smallest k that joins them is {k}.', k=enough)}")
    return CourseError(f"{cause} {tr('Use more neighbours if you can, or embed each group by itself.')}")
