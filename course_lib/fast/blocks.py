"""Work on a big array a few rows at a time, so that memory stays bounded and every core helps."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

NUMBERS_PER_BLOCK = 2**18


def in_blocks(work: Callable[[slice], NDArray], rows: int, numbers_per_row: int) -> NDArray:
    """Call `work` on runs of rows that fit in the processor's cache, and stack the results."""
    step = max(1, NUMBERS_PER_BLOCK // numbers_per_row)
    blocks = [slice(start, start + step) for start in range(0, rows, step)]
    with one_blas_thread():
        if len(blocks) < 4:
            return np.concatenate([work(block) for block in blocks])
        with ThreadPoolExecutor(min(8, os.cpu_count() or 1)) as pool:
            return np.concatenate(list(pool.map(work, blocks)))


def one_blas_thread() -> AbstractContextManager:
    """On small matrices, NumPy's own threads spend longer waiting for each other than working."""
    return _thread_pools().limit(limits=1, user_api="blas")


@cache
def _thread_pools() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  SciPy brings a BLAS of its own, which must be loaded to be found.

    return ThreadpoolController()
