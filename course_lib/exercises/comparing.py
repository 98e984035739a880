"""When a student's result is the same as the course's."""

from numbers import Number
from typing import Any

import numpy as np


def as_numbers(value: Any) -> np.ndarray | None:
    """The value as an array, if it holds numbers alone. Text is not a number, whatever it spells."""
    try:
        array = np.asarray(value)
        if array.dtype.kind == "O" and all(isinstance(item, Number) for item in array.flat):
            array = array.astype(float)
    except (TypeError, ValueError, OverflowError):
        return None
    if array.dtype.kind == "c":  # As `np.linalg.eig` returns real values, and as Python reads `2J`.
        return array if array.imag.any() else array.real
    return array.astype(float, copy=False) if array.dtype.kind in "fiub" else None


def is_numeric(value: Any) -> bool:
    return (array := as_numbers(value)) is not None and np.isrealobj(array) and bool(np.isfinite(array).all())


def same_numbers(got: Any, expected: Any, share: float = 1e-6) -> bool:
    """Equal but for a computer's own rounding, in lists, tuples or arrays. An expected `...` matches anything."""
    if expected is ...:
        return True
    if isinstance(expected, tuple):
        return (parts := parts_of(got)) is not None and (
            len(parts) == len(expected)
            and all(same_numbers(*pair, share) for pair in zip(parts, expected, strict=True))
        )
    got, expected = as_numbers(got), as_numbers(expected)
    if got is None or expected is None or (got.shape != expected.shape and not got.size == expected.size == 1):
        return False
    with np.errstate(all="ignore"):
        sizes = np.abs(expected)
        return bool(
            (largest := sizes.max(initial=1e-6)) < np.inf
            and (np.abs(got - expected) <= share * (sizes + 1e-3 * largest)).all()
        )


def parts_of(value: Any) -> list | None:
    """What `a, b = value` would unpack."""
    is_sequence = isinstance(value, tuple | list) or getattr(value, "ndim", 0) == 1 or isinstance(value, np.ndarray)
    return list(value) if is_sequence and getattr(value, "ndim", 1) else None
