"""Watch a student's function as it runs: count its steps, and stop it if it never ends."""

import sys
from collections.abc import Collection
from time import perf_counter
from types import FrameType
from typing import Any

SECONDS = 3.0
LONGEST_STEP = 0.05  # No one line counts for more, so a slow import is never taken for an endless loop.


class TooSlow(BaseException):
    """Raised only in the student's own lines, so no library is ever stopped half way."""


class Watch:
    """Call this in place of `function`."""

    def __init__(self, function: Any, twins: Collection[str] = (), most_steps: float = float("inf")) -> None:
        self.function, self.twins, self.most_steps = function, twins, most_steps
        self.home = getattr(function, "__globals__", vars(sys.modules["__main__"]))
        self.steps, self.seconds, self.clock = 0, 0.0, 0.0
        self.lines: set[int] = set()
        self.borrowed = False  # Whether it called one of `twins`, among the course's own functions.

    def __call__(self, *arguments: Any) -> Any:
        before, self.clock = sys.gettrace(), perf_counter()
        sys.settrace(self.on_call)
        try:
            # Stopping it inside an `except` leaves that error "being handled". A generator takes such state with it.
            return next(self.function(*arguments) for _ in [0])
        finally:
            sys.settrace(before)

    def on_call(self, frame: FrameType, *_: Any) -> Any:
        if frame.f_code.co_name in self.twins and frame.f_globals.get("__name__", "").startswith("course_lib."):
            self.borrowed = True
        return self.on_line if frame.f_globals is self.home else None

    def on_line(self, frame: FrameType, event: str, _: Any) -> Any:
        if event == "line":
            self.steps += 1
            if sys.version_info < (3, 12):  # It reports no line for `while True: pass`. So look closer at a new line.
                frame.f_trace_opcodes = frame.f_lineno not in self.lines
                self.lines.add(frame.f_lineno)
        if event in ("line", "opcode"):
            then, self.clock = self.clock, perf_counter()
            self.seconds += min(self.clock - then, LONGEST_STEP)
            if self.seconds > SECONDS or self.steps > self.most_steps:
                frame.f_trace = _Rearm(self, frame)  # type: ignore[assignment]
                raise TooSlow
        return self.on_line


class _Rearm:
    """Python stops tracing once a tracer has raised, so a bare `except:` could swallow TooSlow and go on for ever.

    As it stops, it drops the frame's tracer. If that is this object, the watch resumes, and the handler is stopped too.
    """

    def __init__(self, watch: Watch, frame: FrameType) -> None:
        self.watch, self.frame = watch, frame

    def __del__(self) -> None:
        sys.settrace(self.watch.on_call)
        self.frame.f_trace = self.watch.on_line
