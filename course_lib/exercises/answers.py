"""Carry a student's own functions from one lesson to the next, as small Python files."""

import inspect
import sys
from contextlib import redirect_stdout, suppress
from functools import lru_cache, wraps
from pathlib import Path
from textwrap import dedent
from typing import Any

import numpy as np

from course_lib.exercises.attempt import FirstLines
from course_lib.exercises.bank import find
from course_lib.exercises.diagnosis import standing
from course_lib.exercises.examination import expected
from course_lib.exercises.exercise import Exercise, Function
from course_lib.exercises.source import outer_names
from course_lib.progress.records import record, stored
from course_lib.support.language import for_printing, tr, translatable
from course_lib.support.lessons import lessons

_passed: dict[str, Function] = {}


def answer(name: str) -> Function:
    """The student's function for an exercise if it has passed, in any lesson, and otherwise the course's."""
    path = stored(f"{find(name).id}.py")
    function, is_own, has_lapsed = _chosen(name, _passed.get(name), path, path and path.read_bytes())
    print(
        for_printing(tr("Using your own {name}.", name=name) if is_own else tr("Using the course's {name}.", name=name))
    )
    if has_lapsed:
        lesson = next(lesson.number for lesson in lessons("en") if name in lesson.exercises)
        message = translatable("Your own {name} no longer passes. Run its check again in lesson {lesson} to see why.")
        print(for_printing(tr(message, name=name, lesson=lesson)))
    return function


@lru_cache(maxsize=100)  # A student may call `answer` inside a loop.
def _chosen(name: str, passed: Function | None, path: Path | None, text: bytes | None) -> tuple[Function, bool, bool]:
    """The function, whether it is the student's, and whether theirs once passed and now fails."""
    exercise, standings = find(name), []
    for own in filter(None, (passed, _loaded(name, path, text) if path and text else None)):
        standings.append(standing(exercise, own))
        if standings[-1] == "right":  # Another convention has passed too, but would not give the lesson's numbers.
            return _lent(exercise, own), True, False
    return exercise.solution, False, set(standings) == {"wrong"}


def judge_afresh() -> None:
    """A checked cell may have redefined a helper of any function that passed before."""
    _chosen.cache_clear()


def remember(name: str, function: Function) -> bool:
    """Keep a function that has passed. Returns False if the workspace refused it."""
    _passed[name] = function
    text = ""
    with suppress(OSError, TypeError):  # Without its source, the pass alone is recorded.
        text = "\n".join(["from __future__ import annotations\n", *_definitions(name, function, set())]) + "\n"
    return record(f"{name}.py", text)


def _lent(exercise: Exercise, function: Function) -> Function:
    """The function as a lesson needs it: silent, for it may run thousands of times, and giving arrays for lists."""
    model = expected(exercise, 0)

    def like(model: Any, value: Any) -> Any:
        if isinstance(model, tuple) and value is not None:  # A function that draws returns nothing.
            return tuple(map(like, model, value))
        if isinstance(model, np.ndarray):
            return np.asarray(value, dtype=np.intp if model.dtype.kind == "i" else None)
        return np.ravel(value)[0] if isinstance(model, float | np.number) else value

    @wraps(function)
    def converted(*arguments: Any, **named: Any) -> Any:
        with redirect_stdout(FirstLines()):
            return like(model, function(*arguments, **named))

    return converted


def _loaded(name: str, path: Path, text: bytes) -> Function | None:
    names: dict[str, Any] = {"__name__": "__main__"}
    with suppress(Exception):  # If an edit by hand has broken it, the course's function stands in.
        exec(compile(text, path, "exec"), names)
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
    lines = [line for other in outer_names(value) for line in _definitions(other, value.__globals__[other], seen)]
    alias = [] if own_name in (name, "<lambda>") else [f"{name} = {own_name}"]
    return [*lines, "\n" + dedent(inspect.getsource(value)), *alias]
