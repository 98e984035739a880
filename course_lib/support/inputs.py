"""Checks at the door: turn what a student passes into float64 arrays, or say what is wrong with it."""

from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike, NDArray

from course_lib.errors import CourseError
from course_lib.support.language import tr

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

SMALLEST, LARGEST = 1e-100, 1e100  # Squares and sums of squares of such values still fit in a float64.


def as_column(values: ArrayLike, name: str) -> Floats:
    """Shape (m,), from shape (m,) or (m, 1)."""
    array = _as_floats(values, name)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise CourseError(
            tr("{name} must be one column of numbers, but its shape is {shape}.", name=name, shape=array.shape)
        )
    return _finite(array, name)


def as_points(values: ArrayLike, name: str) -> Floats:
    """Shape (m, D), a point in each row. A flat list is m points on a line."""
    array = _as_floats(values, name)
    if array.ndim == 1:
        array = array[:, None]
    if array.ndim != 2:
        raise CourseError(
            tr("{name} must hold one point in each row, but its shape is {shape}.", name=name, shape=array.shape)
        )
    return _finite(array, name)


def as_pairs(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """Two columns of one length, paired by position."""
    x, y = as_column(x, "x"), as_column(y, "y")
    require_same_length(x=x, y=y)
    return x, y


def require_same_length(**arrays: Floats) -> None:
    if len({len(array) for array in arrays.values()}) > 1:
        lengths = ", ".join(f"len({name}) = {len(array)}" for name, array in arrays.items())
        raise CourseError(tr("These must have the same length, but they differ: {lengths}", lengths=lengths))


def as_number(value: object, name: str) -> float:
    if not isinstance(value, Real) or not abs(float(value)) <= LARGEST:
        raise CourseError(tr("{name} must be a finite number, not {value}.", name=name, value=repr(value)))
    return float(value)


def as_positive(value: object, name: str) -> float:
    if (number := as_number(value, name)) <= 0:
        raise CourseError(tr("{name} must be above zero, not {value}.", name=name, value=value))
    return number


def as_count(value: object, name: str, least: int, most: int) -> int:
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise CourseError(
            tr(
                "{name} must be a whole number from {least} to {most}, not {value}.",
                name=name,
                least=least,
                most=most,
                value=value,
            )
        )
    return int(value)


def _as_floats(values: ArrayLike, name: str) -> Floats:
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cmM":  # NumPy would cast complex numbers and dates without a word.
            raise TypeError(array.dtype)
        array = array.astype(np.float64, copy=False)
        if isinstance(values, np.ma.MaskedArray):  # A masked value is a gap.
            array = np.where(np.ma.getmaskarray(values), np.nan, array)
    except (TypeError, ValueError, OverflowError) as error:
        raise CourseError(
            tr("{name} must hold only real numbers, in rows of equal length: {why}", name=name, why=error)
        ) from None
    if array.size == 0:
        raise CourseError(tr("{name} is empty: it has no rows to work with.", name=name))
    return array


def _finite(array: Floats, name: str) -> Floats:
    size = max(-array.min(), array.max())
    if 0 < size < SMALLEST:
        raise CourseError(tr("The values of {name} are too tiny to compute with. Use a smaller unit.", name=name))
    if size <= LARGEST:  # Any NaN makes this false.
        return array
    position = np.argwhere(~(np.abs(array) <= LARGEST))[0]
    raise CourseError(
        tr(
            "{place} is {value}, which is missing, infinite or too large. Mend that row or leave it out.",
            place=f"{name}{position.tolist()}",
            value=array[tuple(position)],
        )
    )
