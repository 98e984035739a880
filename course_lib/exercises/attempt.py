"""Run a student's function once, and note all that it did."""

import warnings
from contextlib import redirect_stdout
from copy import deepcopy
from dataclasses import dataclass
from io import StringIO
from typing import Any

import numpy as np

from course_lib.exercises.exercise import Exercise, Function, Same
from course_lib.exercises.watch import TooSlow, Watch


@dataclass(frozen=True)
class Attempt:
    arguments: tuple
    value: Any
    error: BaseException | None
    printed: str
    changed_input: bool
    steps: int  # How many of its own lines it ran.
    borrowed: bool  # Whether it had the course's own function do the job.

    def gives(self, expected: Any, same: Same) -> bool:
        return expected is ... or (self.value is not None and same(self.value, expected))


class FirstLines(StringIO):
    """Keeps only the start of what is printed: an endless loop may print gigabytes."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, 2000 - self.tell())])
        return len(text)


def attempt(
    exercise: Exercise, function: Function, given: tuple, most_steps: float = float("inf"), watched: bool = True
) -> Attempt:
    """The course's own functions need not be `watched`, which slows every call inside a library."""
    arguments, output = tuple(map(deepcopy, given)), FirstLines()
    watch, value, error = Watch(function, {exercise.id, *exercise.twins}, most_steps), None, None
    try:
        with redirect_stdout(output), warnings.catch_warnings(action="ignore"):
            value = exercise.call(watch if watched else function, *arguments)
    except (Exception, SystemExit, TooSlow) as caught:
        error = caught
    changed = any(new is not old and not np.array_equal(new, old) for new, old in zip(arguments, given, strict=True))
    return Attempt(given, value, error, output.getvalue(), changed, watch.steps, watch.borrowed)
