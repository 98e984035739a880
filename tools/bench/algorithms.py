"""LLE against scikit-learn, and gradient descent against a NumPy loop."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import numpy as np
import psutil
from scipy.linalg import subspace_angles
from sklearn.datasets import load_digits, make_swiss_roll
from sklearn.manifold import LocallyLinearEmbedding
from threadpoolctl import threadpool_limits

from course_lib.lle import locally_linear_embedding
from course_lib.regression import gradient_descent
from course_lib.support.inputs import Floats
from tools.bench.rows import Row, faster, side_by_side

# Points, dimensions, k, and how many times faster than scikit-learn. No points means the digits.
LLE_CASES = [
    (100, 3, 10, 3),
    (1000, 3, 6, 3),
    (1000, 3, 12, 5),
    (1000, 3, 30, 3),
    (1000, 3, 50, 3),
    (10_000, 3, 12, 6),
    (10_000, 3, 50, 3),
    (100_000, 3, 12, 10),
    (0, 64, 12, 3),
    (100, 64, 10, 3),
    (1000, 64, 50, 3),
    (10_000, 64, 12, 3),
    (1000, 784, 30, 2),
    (3000, 784, 15, 2),
    (10_000, 784, 12, 2),
]


def points(m: int, dimensions: int) -> Floats:
    random = np.random.default_rng(5)
    if not m:  # Whole-number pixels tie, and the two libraries would break the ties differently.
        return load_digits().data + random.normal(0, 1e-6, (1797, 64))
    roll = make_swiss_roll(m, random_state=0)[0]
    if dimensions == 3:
        return roll
    return roll @ np.linalg.qr(random.normal(size=(dimensions, 3)))[0].T + random.normal(0, 0.01, (m, dimensions))


def scikit_learn(X: Floats, k: int, blas_threads: int | None = None) -> Floats:
    lle = LocallyLinearEmbedding(n_neighbors=k, random_state=0)
    if blas_threads is None:
        return lle.fit_transform(X)
    with threadpool_limits(blas_threads, "blas"):
        return lle.fit_transform(X)


def lle_rows() -> Iterator[Row]:
    for m, dimensions, k, target in LLE_CASES:
        X = points(m, dimensions)
        what = f"LLE, {'the digits' if not m else f'{m:,} points'} in {dimensions}-D, k = {k}"
        (ours_mb, Y), (peer_mb, theirs) = (_in_a_new_process(f, X, k) for f in (locally_linear_embedding, scikit_learn))
        if (angle := subspace_angles(Y, theirs).max()) > 1e-4:
            raise AssertionError(f"{what}: the answers differ by {angle:.1e} rad")
        # scikit-learn is often faster on one BLAS thread than by default. It gets the better of the two.
        rivals = partial(locally_linear_embedding, X, k), partial(scikit_learn, X, k), partial(scikit_learn, X, k, 1)
        ours, *peers = side_by_side(*rivals)
        yield faster(what, ours, min(peers), target)
        yield Row("… peak memory", f"{ours_mb:.0f} MB", f"{peer_mb:.0f} MB", "", "no more", ours_mb <= peer_mb + 0.5)


def descent_rows() -> Iterator[Row]:
    for m, target in [(30, 2), (1_000_000, 200)]:
        random = np.random.default_rng(m)
        x = random.uniform(0, 10, m)
        y = 25_000 + 9_000 * x + random.normal(0, 5_000, m)
        np.testing.assert_allclose(gradient_descent(x, y).costs, _numpy_loop(x, y), rtol=1e-9)
        ours, peer = side_by_side(partial(gradient_descent, x, y), partial(_numpy_loop, x, y))
        yield faster(f"Gradient descent, {m:,} rows, 1,500 steps", ours, peer, target)


def _numpy_loop(x: Floats, y: Floats) -> list[float]:
    theta_0 = theta_1 = 0.0
    path, costs, m = [], [], len(x)
    for _ in range(1501):
        errors = theta_0 + theta_1 * x - y
        path.append((theta_0, theta_1))
        costs.append(float(errors @ errors) / (2 * m))
        theta_0, theta_1 = theta_0 - 0.01 * errors.sum() / m, theta_1 - 0.01 * float(errors @ x) / m
    return costs


def _in_a_new_process(method: Callable[[Floats, int], Floats], X: Floats, k: int) -> tuple[float, Floats]:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_peak_memory, method, X, k).result()


def _peak_memory(method: Callable[[Floats, int], Floats], X: Floats, k: int) -> tuple[float, Floats]:
    """How far resident memory rises during one call, in MB. Unlike tracemalloc, this sees SuperLU."""
    process, done = psutil.Process(), threading.Event()
    seen = [process.memory_info().rss]

    def watch() -> None:
        while not done.wait(0.0005):
            seen.append(process.memory_info().rss)

    threading.Thread(target=watch).start()
    try:
        Y = method(X, k)
    finally:
        done.set()
    return (max(*seen, process.memory_info().rss) - seen[0]) / 1e6, Y
