"""Inputs, results and printed lines, as short text for a card."""

from typing import Any

import numpy as np

from course_lib.exercises.exercise import Exercise

PRINTED_LINES = 8


def inputs(exercise: Exercise, arguments: tuple) -> str:
    names = exercise.parameters[-len(arguments) :]
    return "\n".join(f"{name} = {shown(value)}" for name, value in zip(names, arguments, strict=True))


def first_lines(printed: str) -> str:
    lines = printed.splitlines()
    return "\n".join([*(line[:200] for line in lines[:PRINTED_LINES]), *["…"] * (len(lines) > PRINTED_LINES)])


def shown(value: Any) -> str:
    if isinstance(value, tuple | list):
        inside = ", ".join([*map(shown, value[:12]), *["…"] * (len(value) > 12)])
        return f"({inside})" if isinstance(value, tuple) else f"[{inside}]"
    if isinstance(value, np.ndarray) and value.dtype.kind in "fiub":
        if value.ndim < 2:
            return shown(value.tolist())
        return f"\n{np.array2string(value, precision=4, threshold=80, suppress_small=True)}"
    if isinstance(value, float):
        return f"{value:.7g}"
    text = getattr(value, "__name__", None) or (repr(value) if isinstance(value, str) else str(value))[:600]
    return f"\n{text}" if "\n" in text else text
