"""Run a student's function once, and note all that it did."""

import ctypes
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from copy import deepcopy
from dataclasses import dataclass
from io import StringIO
from typing import Any

import numpy as np

from course_lib.exercises.exercise import Exercise, Function

SECONDS = 3.0


class TooSlow(BaseException):
    """Not an Exception, so that a student's `except Exception` cannot swallow it."""


@dataclass(frozen=True)
class Attempt:
    value: Any = None
    error: BaseException | None = None
    printed: bool = False
    changed_input: bool = False


class _Sink(StringIO):
    """Notes that something was printed, and keeps none of it: an endless loop may print gigabytes."""

    used = False

    def write(self, text: str) -> int:
        self.used = True
        return len(text)


def attempt(exercise: Exercise, function: Function, probe: tuple) -> Attempt:
    arguments, sink = deepcopy(probe), _Sink()
    try:
        with redirect_stdout(sink), warnings.catch_warnings(action="ignore"):
            value = exercise.call(function, *arguments)
    except (Exception, SystemExit) as error:
        return Attempt(error=error)
    changed = any(not np.array_equal(new, old) for new, old in zip(arguments, probe, strict=True))
    return Attempt(value, printed=sink.used, changed_input=changed)


@contextmanager
def time_limit() -> Iterator[None]:
    """Raise TooSlow inside the running code once time is up. Signals would not work on Windows."""
    thread, done = ctypes.c_ulong(threading.get_ident()), threading.Event()

    def watch() -> None:
        wait = SECONDS
        while not done.wait(wait):
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(TooSlow))
            wait = 0.2  # Again and again, in case a bare `except:` caught it.

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()
