"""Measuring a cloud of points: how it spreads, how flat it is, and how well an embedding kept it."""

import numpy as np
from numpy.typing import ArrayLike

from course_lib.datasets import spiral_length
from course_lib.fast.sums import deviations
from course_lib.regression import fit_features, r_squared
from course_lib.support.inputs import Floats, Indices, as_count, as_points


def principal_axes(X: ArrayLike) -> tuple[Floats, Floats]:
    """The directions in which X spreads (rows, widest first), and its standard deviation along each."""
    X = as_points(X, "X")
    _, sizes, directions = np.linalg.svd(deviations(X), full_matrices=False)
    largest = directions[np.arange(len(directions)), np.abs(directions).argmax(axis=1)]
    return directions * np.sign(largest)[:, None], sizes / np.sqrt(len(X))


def pca(X: ArrayLike, n_components: int = 2) -> Floats:
    """The shadow of X on its widest directions, (m, n_components)."""
    X = as_points(X, "X")
    d = as_count(n_components, "n_components", 1, min(X.shape))
    return deviations(X) @ principal_axes(X)[0][:d].T


def thickness(X: ArrayLike) -> float:
    """Narrowest spread over widest: 0 for a flat patch, 1 for a ball."""
    spreads = principal_axes(X)[1]
    return float(spreads[-1] / spreads[0]) if spreads[0] else 0.0


def recovered(Y: ArrayLike, truth: ArrayLike) -> Floats:
    """For each true coordinate, the share of it (R²) that a linear formula in Y can give back."""
    Y = as_points(Y, "Y")
    scores = []
    for coordinate in as_points(truth, "truth").T:
        theta = fit_features(Y, coordinate)
        scores.append(r_squared(coordinate, theta[0] + Y @ theta[1:]))
    return np.array(scores)


def layer_jumps(neighbors: Indices, sheet: Floats) -> Indices:
    """The links (i, j) on a swiss roll that leap to another layer: over half a turn along the sheet."""
    angles = np.linspace(1.5 * np.pi, 4.5 * np.pi, 100)
    t = np.interp(sheet[:, 0], spiral_length(angles) - spiral_length(angles[0]), angles)
    i, column = np.nonzero(np.abs(t[neighbors] - t[:, None]) > np.pi)
    return np.column_stack([i, neighbors[i, column]])
