"""Carry a student's own functions from one lesson to the next, as small Python files."""

import inspect
import sys
from contextlib import suppress
from functools import wraps
from textwrap import dedent
from typing import Any

import numpy as np

from course_lib.exercises.attempt import attempt
from course_lib.exercises.bank import find
from course_lib.exercises.diagnosis import global_names, judge
from course_lib.exercises.exercise import Exercise, Function
from course_lib.exercises.progress import record, stored
from course_lib.language import directed, tr

_passed: dict[str, Function] = {}


def answer(name: str) -> Function:
    """The student's function for an exercise if it has passed, in any lesson, and otherwise the course's."""
    exercise = find(name)
    for candidate in (_passed.get(name), _loaded(name)):
        verdict = judge(exercise, candidate)
        # One that follows another convention has passed, but would not give the lesson's numbers.
        if candidate and verdict.outcome == "right" and not verdict.mistake:
            print(directed(tr("Using your own {name}.", name=name)))
            return _in_the_lessons_form(exercise, candidate)
    print(directed(tr("Using the course's {name}.", name=name)))
    return exercise.solution


def remember(name: str, function: Function) -> bool:
    """Keep a function that has passed. Returns False if the workspace refused it."""
    _passed[name] = function
    text = ""
    with suppress(OSError, TypeError):  # Without its source, the pass alone is recorded.
        text = "\n".join(["from __future__ import annotations\n", *_definitions(name, function, set())]) + "\n"
    return record(f"{name}.py", text)


def _in_the_lessons_form(exercise: Exercise, function: Function) -> Function:
    """A list passes where an array is wanted, but the lesson's next cells may use an array's methods."""
    model = attempt(exercise, exercise.solution, exercise.probes[0]).value

    def like(model: Any, value: Any) -> Any:
        if isinstance(model, tuple) and value is not None:  # A function that draws returns nothing.
            return tuple(map(like, model, value))
        if isinstance(model, np.ndarray):
            return np.asarray(value, dtype=np.intp if model.dtype.kind == "i" else None)
        return np.ravel(value)[0] if isinstance(model, float | np.number) else value

    @wraps(function)
    def converted(*arguments: Any, **named: Any) -> Any:
        return like(model, function(*arguments, **named))

    return converted


def _loaded(name: str) -> Function | None:
    names: dict[str, Any] = {"__name__": "__main__"}
    if path := stored(f"{name}.py"):
        with suppress(Exception):  # If an edit by hand has broken it, the course's function stands in.
            exec(compile(path.read_bytes(), path, "exec"), names)
    return names.get(name)


def _definitions(name: str, value: Any, seen: set[str]) -> list[str]:
    """Statements that give `name` this value in an empty module, after all that it needs."""
    if name in seen:
        return []
    seen.add(name)
    if inspect.isfunction(value) and value.__globals__ is globals():  # It came from `answer`.
        value = inspect.unwrap(value)
    if inspect.ismodule(value):
        return [f"import {value.__name__} as {name}"]
    if isinstance(value, int | float | str):
        return [f"{name} = {value!r}"]
    home, own_name = getattr(value, "__module__", None) or "", getattr(value, "__name__", "")
    is_library = home != "__main__" and not home.startswith(__package__)
    if is_library and getattr(sys.modules.get(home), own_name, None) is value:
        return [f"from {home} import {own_name} as {name}"]
    if not inspect.isfunction(value):
        raise TypeError(name)
    needed = [other for other in global_names(value) if other in value.__globals__]
    lines = [line for other in needed for line in _definitions(other, value.__globals__[other], seen)]
    alias = [] if own_name in (name, "<lambda>") else [f"{name} = {own_name}"]
    return [*lines, "\n" + dedent(inspect.getsource(value)), *alias]
