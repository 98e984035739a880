"""How wrong results stand to the right ones, in ways that mean the same in any exercise.

A relation is named only if it holds on every input that was tried.
"""

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any

import numpy as np

from course_lib.exercises.attempt import attempt
from course_lib.exercises.comparing import as_numbers, parts_of, same_numbers
from course_lib.exercises.examination import Examination
from course_lib.support.language import readable, tr, translatable

Finding = tuple[str, str]  # An id, and what to say.

ROUNDED = translatable(
    "Your method is right, but the result is rounded, and later lessons need every digit. Return it as it is, "
    "and round only when you print it."
)
TEXT = translatable(
    "Your function returns text, not a number, and Python cannot calculate with text. Return the number itself, and "
    "format it only when you print it."
)
# Each takes the right result, and gives the student's.
CHANGES: list[tuple[str, str, Callable[[Any], Any]]] = [
    ("sign", translatable("The sizes are right, but the sign is reversed."), np.negative),
    ("absolute", translatable("The sizes are right, but negative values have lost their sign."), np.abs),
    ("squared", translatable("Your result is the square of the right one."), np.square),
    ("rooted", translatable("Your result is the square root of the right one."), np.sqrt),
    ("inverted", translatable("Your result is 1 over the right one: a fraction is upside down."), np.reciprocal),
    ("complement", translatable("Your result is 1 minus the right one."), lambda right: 1 - right),
    ("cut", translatable("The fraction has been cut off, as `int` and `//` do."), np.trunc),
    ("cut", translatable("The fraction has been cut off, as `int` and `//` do."), np.floor),
    ("transposed", translatable("The numbers are right, but rows and columns have changed places."), np.transpose),
    ("reversed", translatable("The values are right, but in reverse order."), lambda right: right[::-1]),
    ("sorted", translatable("The values are right, but they have been sorted, and so have lost their rows."), np.sort),
    (
        "first_only",
        translatable("Only the first row's result comes back. Is `return` inside a loop?"),
        lambda right: right[0],
    ),
    (
        "first_only",
        translatable("Only the first row's result comes back. Is `return` inside a loop?"),
        lambda right: right[:1],
    ),
    ("last_only", translatable("Only the last row's result comes back."), lambda right: right[-1]),
    ("last_only", translatable("Only the last row's result comes back."), lambda right: right[-1:]),
    ("added_up", translatable("The results have been added into one number, where each is wanted."), np.sum),
    ("added_up", translatable("The results have been averaged into one number, where each is wanted."), np.mean),
]


def of_kind(found: Examination) -> Finding | None:
    """A result that is no number, or is the right one rounded. No other diagnosis would be kinder or truer."""
    values = [part for own in found.attempts for part in _flat(own.value)]
    if any(isinstance(part, str) for part in values):
        return "text", tr(TEXT)
    if name := next((getattr(part, "__name__", "") for part in values if callable(part)), None):
        message = translatable(
            "`{name}` is named but not called, so the function itself comes back. Put round brackets after it, "
            "with any inputs."
        )
        return "not_called", tr(message, name=name)
    pairs = [pair for column in _columns(found) or [] for pair in column]
    is_off = not all(same_numbers(*pair, share=1e-12) for pair in pairs)
    if is_off and any(all(_is_rounded(got, right, digits) for got, right in pairs) for digits in range(10)):
        return "rounded", tr(ROUNDED)
    return None


def of_results(found: Examination) -> Finding | None:
    if any(own.error for own in found.attempts):
        return None
    wanted, value = found.expected[found.failed[0]], found.attempts[found.failed[0]].value
    if isinstance(value, tuple) and not isinstance(wanted, tuple | np.ndarray):
        message = translatable(
            "Your function returns several things, where one is wanted. A comma parts them: 0.5 takes a point."
        )
        return "count", tr(message)
    if not (columns := _columns(found)):
        if isinstance(wanted, tuple) and (count := len(parts_of(value) or [value])) != len(wanted):
            message = translatable(
                "Values returned by your function: {got}. Values wanted, with commas between: {wanted}."
            )
            return "count", tr(message, got=count, wanted=len(wanted))
        return None
    rows = [len(own.arguments[0]) if np.ndim(own.arguments[0]) else 1 for own in found.attempts]
    wrong = [number for number, column in enumerate(columns) if not all(same_numbers(*pair) for pair in column)]
    findings = {number: next(_relations(columns[number], rows), None) for number in wrong}
    if len(set(findings.values())) == 1 and len(wrong) == len(columns):
        return findings[0]
    if not wrong or len(wrong) == len(columns):
        return None
    slip, more = findings[wrong[0]] or ("one_part", "")
    message = tr("Of the values that you return, number {wrong} is wrong.", wrong=wrong[0] + 1)
    return slip, f"{message} {more}".strip()


def of_arguments(found: Examination) -> Finding | None:
    """Whether the function is the solution, applied to arguments that have been mixed up or cut."""
    exercise = found.exercise
    names = exercise.parameters[-len(exercise.probes[0]) :]

    def agrees(change: Callable[[tuple], tuple]) -> bool:
        others = (attempt(exercise, exercise.solution, change(own.arguments), watched=False) for own in found.attempts)
        return all(
            not other.error and own.gives(other.value, exercise.same)
            for own, other in zip(found.attempts, others, strict=True)
        )

    for i, j in combinations(range(len(names)), 2):
        order = [{i: j, j: i}.get(place, place) for place in range(len(names))]
        if agrees(lambda arguments, order=order: tuple(arguments[place] for place in order)):  # type: ignore[misc]
            return "swapped", tr("`{first}` and `{second}` have changed places.", first=names[i], second=names[j])
    for slip, rows, message in [
        ("first_only", slice(1), translatable("Only the first row counts. Is `return` inside a loop?")),
        ("last_only", slice(-1, None), translatable("Only the last row counts.")),
        ("skips_first", slice(1, None), translatable("The first row is left out.")),
        ("skips_last", slice(-1), translatable("The last row is left out.")),
    ]:
        if agrees(lambda arguments, rows=rows: tuple(a[rows] if np.ndim(a) else a for a in arguments)):  # type: ignore[misc]
            return slip, tr(message)
    return None


def _relations(pairs: list[tuple[np.ndarray, np.ndarray]], rows: list[int]) -> Iterator[Finding]:
    def holds(change: Callable[[Any], Any]) -> bool:
        try:
            with np.errstate(all="ignore"):
                return all(same_numbers(got, change(right)) for got, right in pairs)
        except (IndexError, ValueError):  # A single number has no rows.
            return False

    yield from ((slip, tr(message)) for slip, message, change in CHANGES if holds(change))
    got, right = next(((got, right) for got, right in pairs if not same_numbers(got, right)), pairs[0])
    if got.shape != right.shape:
        if got.ndim == right.ndim > 0 and all(same_numbers(a, b[: len(a)]) for a, b in pairs):
            message = translatable("The first rows are right, but the rest are missing: {got} came back, of {wanted}.")
            yield "truncated", tr(message, got=len(got), wanted=len(right))
        if all(same_numbers(a.ravel(), b.ravel()) for a, b in pairs):
            message = translatable("The numbers are right, but their shape is `{got}`, where `{wanted}` is wanted.")
        elif right.ndim == 0:
            message = translatable("Your function returns an array of shape `{got}`, where one number is wanted.")
        elif got.ndim == 0:
            message = translatable("Your function returns one number, where an array of shape `{wanted}` is wanted.")
        else:
            message = translatable("Your result has the shape `{got}`, where `{wanted}` is wanted.")
        yield "shape", tr(message, got=got.shape, wanted=right.shape)
        return
    if not right.size or not np.isfinite(got).all():
        yield "not_finite", tr("Your result holds `nan` or `inf`. Look for a negative root, or a division by zero.")
        return
    largest = np.abs(right).argmax()
    offset = got.flat[largest] - right.flat[largest]
    if holds(lambda right: right + offset):
        yield "offset", tr("Your result always differs from the right one by {offset}.", offset=readable(offset))
    if right.any() and (factor := got.flat[largest] / right.flat[largest]) and holds(lambda right: right * factor):
        yield "factor", tr("Your result is always the right one times {factor}.", factor=readable(factor))
    for power, message in [
        (1, translatable("Your result is the right one times the number of rows: a sum, where an average is wanted.")),
        (-1, translatable("Your result is the right one divided by the number of rows.")),
    ]:
        if all(same_numbers(got, right * float(m) ** power) for (got, right), m in zip(pairs, rows, strict=True)):
            yield "by_rows", tr(message)


def _columns(found: Examination) -> list[list[tuple[Any, Any]]] | None:
    """For each returned value, its (got, right) arrays on every input. None unless all are real numbers."""
    rows = []
    for own, right in zip(found.attempts, found.expected, strict=True):
        got, right = (parts_of(own.value), right) if isinstance(right, tuple) else ([own.value], [right])
        arrays = [as_numbers(part) for part in got or []]
        if len(arrays) != len(right) or any(part is None or np.iscomplexobj(part) for part in arrays):
            return None
        rows.append(list(zip(arrays, map(as_numbers, right), strict=True)))
    return [list(column) for column in zip(*rows, strict=True)]


def _is_rounded(got: np.ndarray, right: np.ndarray, digits: int) -> bool:
    """Or is untouched, as when only one of several values was rounded."""
    return same_numbers(got, right, share=1e-12) or (
        got.shape == right.shape
        and np.array_equal(got, got.round(digits))
        and bool((np.abs(got - right) <= 0.501 / 10**digits).all())
    )


def _flat(value: Any) -> list[Any]:
    if isinstance(value, np.ndarray) and value.dtype.kind in "OU":
        return list(value.flat)
    return [item for part in value[:5] for item in _flat(part)] if isinstance(value, tuple | list) else [value]
