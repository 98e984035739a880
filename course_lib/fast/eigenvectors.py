"""The eigenvectors of M = AᵀA with the smallest eigenvalues, where A = I − W is sparse.

M is never formed. Its smallest eigenvalues are the largest of its inverse, so a few multiplications by that inverse
bring them out. And to multiply by it is to solve with Aᵀ and then with A, which one sparse factorisation makes quick.
"""

from collections.abc import Callable

import numpy as np
import scipy

from course_lib.fast.blocks import one_blas_thread
from course_lib.support.inputs import Floats, Indices

# Neighbours are mostly mutual, so these settings for a nearly symmetric matrix keep its factors sparse.
SPARSE_LU = {
    "permc_spec": "MMD_AT_PLUS_A",
    "diag_pivot_thresh": 0.01,
    "relax": 1,
    "panel_size": 2,
    "options": {"SymmetricMode": True},
}
TOLERANCE, FEWEST_ROUNDS = 1e-8, 5
WIDEST_RANGE = 1e6  # An eigenvalue of the inverse that is further below the largest is blurred by its rounding.


def eigenvectors_of_M(A: "scipy.sparse.csr_array", count: int, groups: Indices) -> Floats:
    """(m, count), the constant one first. `groups` numbers the closed groups: each gives an eigenvalue of 0."""
    m = A.shape[0]
    with one_blas_thread():
        factors, points = _invertible(A, groups)
        raised = (np.arange(m)[:, None] == points[:count]).astype(float)
        # A sends these to zero: the constant vector, and one collapsed picture for each further group.
        found = np.full((m, 1), m**-0.5)
        if raised.shape[1] > 1:
            found = _orthonormal(np.column_stack([found, factors.solve(raised[:, :-1], "T")]))
        unreachable = _orthonormal(factors.solve(raised))  # And Aᵀ sends these to zero.

        def times_inverse(V: Floats) -> Floats:
            V = factors.solve(V)
            return factors.solve(V - unreachable @ (unreachable.T @ V), "T")

        while found.shape[1] < count:
            found = np.column_stack([found, _largest(times_inverse, count - found.shape[1], found)])
    return found


def _invertible(A: "scipy.sparse.csr_array", groups: Indices) -> tuple["scipy.sparse.linalg.SuperLU", list[int]]:
    """The factors of Aᵀ with 1 added to its diagonal at one point of each closed group, and those points.

    Each group makes A singular in one direction. The 1 mends that, and changes a solution only along that direction,
    which is taken out afterwards. It mends it well only at a point that the others lean on. Their weights give a first
    guess at that, and one solve shows whether another point is leaned on far more.
    """
    m = A.shape[0]
    members = sorted((np.flatnonzero(groups == group) for group in range(groups.max() + 1)), key=len, reverse=True)
    leaned_on = -np.bincount(A.indices, A.data, minlength=m)
    for _ in range(5):
        points, mended = [int(group[leaned_on[group].argmax()]) for group in members], A.transpose(copy=True)
        for point in points:
            entries = slice(*mended.indptr[point : point + 2])
            mended.data[entries] += mended.indices[entries] == point
        factors = scipy.sparse.linalg.splu(mended, **SPARSE_LU)
        leaned_on = np.abs(factors.solve(np.bincount(points, minlength=m).astype(float)))  # 1 at each of the points.
        if leaned_on.max() < 1e4:
            break
    return factors, points


def _largest(times: Callable[[Floats], Floats], count: int, found: Floats) -> Floats:
    """Up to `count` eigenvectors of a symmetric matrix, largest first, at right angles to those `found`.

    This is block Lanczos: multiply a block of vectors again and again, and take the best that their span holds. SciPy's
    Lanczos follows a single vector, and so can miss one of several eigenvectors that share an eigenvalue.
    """
    m, known = found.shape
    span, shadows = found.T, []  # The span's vectors are rows, after those found.
    rest = _outside(span, np.random.default_rng(0).normal(size=(m, count)))
    while True:
        block = _orthonormal(rest[:, : m - len(span)])
        if np.abs(span @ block).max() > 1e-12:  # Little was left, so its rounding has been magnified.
            block = _orthonormal(_outside(span, block))
        span, product = np.concatenate([span, block.T]), times(block)
        shadows.append(span @ product)
        rest = product - span.T @ shadows[-1]
        if len(shadows) < FEWEST_ROUNDS and len(span) < m:
            continue
        projected = np.zeros((len(span), len(span)))  # The matrix as seen from inside the span: its upper half.
        for shadow in shadows:
            projected[: len(shadow), len(shadow) - shadow.shape[1] : len(shadow)] = shadow
        values, mixes = (part[..., : -count - 1 : -1] for part in np.linalg.eigh(projected[known:, known:], "U"))
        misses = rest @ mixes[-block.shape[1] :]
        clear = values >= min(values[0], values[0] / WIDEST_RANGE)
        if len(span) == m or (np.vecdot(misses.T, misses.T) <= (TOLERANCE * values) ** 2)[clear].all():
            return span[known:].T @ mixes[:, clear]


def _outside(span: Floats, block: Floats) -> Floats:
    """What is left of these columns at right angles to some orthonormal rows."""
    return block - span.T @ (span @ block)


def _orthonormal(columns: Floats) -> Floats:
    factored, scales, *_ = scipy.linalg.lapack.dgeqrf(columns)  # `np.linalg.qr`, without its cost for each call.
    return scipy.linalg.lapack.dorgqr(factored, scales)[0]
