"""Which single rows steer a fit: lesson 05's outlier, looked for in a whole table at once."""

from collections.abc import Iterator

import numpy as np

from course_lib.regression import standardize
from course_lib.support.inputs import Floats

MUCH = 0.1  # Of the slope. The move must also exceed the slope's own uncertainty, for a slope near 0 is easily moved.
MOST_NAMED = 3


def steering_rows(X: Floats, residuals: Floats, slopes: Floats) -> Iterator[tuple[int, int, float | None]]:
    """A row, the input whose slope it moves, and that slope without it: None if there would then be no slope.

    Leaving out row i changes the parameters by (AᵀA)⁻¹ aᵢ eᵢ / (1 − hᵢ), so no line has to be fitted again.
    A is X beside a column of ones, e holds the residuals, and hᵢ is the row's leverage.
    """
    (m, n), Z = X.shape, standardize(X)
    inverse = np.linalg.inv(Z.T @ Z)
    pulls = Z @ inverse
    room = 1 - 1 / m - (pulls * Z).sum(axis=1)  # 1 − h
    alone = room < 1e-9
    yield from ((row, int(np.abs(pulls[row]).argmax()), None) for row in np.flatnonzero(alone).tolist())
    if m < n + 3:  # Without a row, the rest would fit exactly.
        return
    misses = np.where(alone, 0, residuals) / np.maximum(room, 1e-9)
    moves = pulls * misses[:, None] / X.std(axis=0)
    scatter = np.sqrt(np.maximum(residuals @ residuals - residuals * misses, 0) / (m - n - 2))  # Of the other rows.
    uncertainty = scatter[:, None] * np.sqrt(np.diag(inverse)) / X.std(axis=0)
    noise = 1e-9 * np.abs(slopes * X.std(axis=0)).max() / X.std(axis=0)
    excess = np.abs(moves) / np.maximum(np.maximum(MUCH * np.abs(slopes), uncertainty), noise + 1e-300)
    for row in np.argsort(-excess.max(axis=1))[:MOST_NAMED].tolist():
        if excess[row, feature := int(excess[row].argmax())] > 1:
            yield row, feature, float(slopes[feature] - moves[row, feature])
