"""LLE's matrices, held without the numbers that are not needed."""

import numpy as np
import scipy

from course_lib.support.inputs import Floats, Indices


def sparse_matrix(columns: Indices, values: Floats) -> "scipy.sparse.csr_array":
    """The (m, m) matrix whose row i has these values in these columns. Its zeros are not stored."""
    m, k = columns.shape
    row_starts = np.arange(m + 1, dtype=np.int32) * k
    return scipy.sparse.csr_array((values.flatten(), columns.astype(np.int32).ravel(), row_starts), (m, m))


def identity(m: int) -> "scipy.sparse.csr_array":
    return sparse_matrix(np.arange(m)[:, None], np.ones(m))


class Products:
    """C = Z Zᵀ, for each (k, D) matrix Z in a stack.

    With more neighbours than dimensions, the D × D matrix ZᵀZ is kept in place of the k × k one. It has the same trace,
    and (Z Zᵀ + rI)⁻¹ b = (b − Z (ZᵀZ + rI)⁻¹ Zᵀ b) / r, as multiplying out shows (the Woodbury identity).
    """

    def __init__(self, Z: Floats) -> None:
        self._Z, self._r = Z, np.zeros((len(Z), 1))
        self._smaller = Z.mT @ Z if Z.shape[1] > Z.shape[2] else Z @ Z.mT
        self._diagonal = np.einsum("ijj->ij", self._smaller)  # A view: what is added here is added there.
        trace = self._diagonal.sum(axis=1, keepdims=True)
        self.trace = np.where(trace > 0, trace, 1)  # Where Z is all zeros, any weights will do.

    def add_to_diagonal(self, r: Floats) -> None:
        self._diagonal += r
        self._r += r

    def solve(self, b: Floats) -> np.ndarray:
        """The w with C w = b, for each C."""
        if self._smaller.shape[1] == len(b):
            return np.linalg.solve(self._smaller, b[:, None])[..., 0]
        return (b - (self._Z @ np.linalg.solve(self._smaller, self._Z.mT @ b[:, None]))[..., 0]) / self._r
