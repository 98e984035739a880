"""Decide what a student's function does right or wrong, from how it behaves."""

import ast
import dis
import inspect
from dataclasses import dataclass
from textwrap import dedent
from typing import Any, Literal

import numpy as np

from course_lib.exercises.attempt import Attempt, TooSlow, attempt, time_limit
from course_lib.exercises.bank import EXERCISES
from course_lib.exercises.crashes import explain, own_line
from course_lib.exercises.exercise import Exercise, Function, Mistake
from course_lib.language import tr

Outcome = Literal["not attempted", "right", "known mistake", "wrong"]


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    message: str
    mistake: str | None = None
    evidence: str = ""  # Code or numbers, shown left to right under the message.


def judge(exercise: Exercise, function: Any) -> Verdict:
    if not callable(function):
        call = f'check("{exercise.id}", {exercise.id})'
        return Verdict("wrong", tr("Give the function itself, with no brackets after its name: `{call}`", call=call))
    try:
        with time_limit():
            attempts = [attempt(exercise, function, probe) for probe in exercise.probes]
    except TooSlow as error:
        message = tr(
            "Your function was still running after a few seconds, so it was stopped. Does something inside the "
            "loop change the condition that ends it?"
        )
        return _known("endless_loop", message, own_line(function, error))

    expected = [attempt(exercise, exercise.solution, probe).value for probe in exercise.probes]
    failed = [i for i, value in enumerate(expected) if not _agrees(exercise, attempts[i], value)]
    if any(result.changed_input for result in attempts):
        message = tr(
            "Your function changes the data that it is given. On an array, `-=` and `*=` overwrite the original: "
            "store the result under a new name."
        )
        return _known("changes_input", message)
    if not failed:
        return Verdict(
            "right", tr("Right. `{name}` gave the correct result on every input that was tried.", name=exercise.id)
        )
    if _is_blank(function, attempts[0]):
        return Verdict(
            "not attempted", tr("Not attempted yet. Replace each `...` with your code, then run this cell again.")
        )
    if helper := _failing_helper(exercise, function):
        return _known(
            "failing_helper",
            tr("This function calls your `{name}`, which does not pass yet. Finish that exercise first.", name=helper),
        )
    for mistake in exercise.mistakes:
        if _makes(exercise, mistake, attempts):
            if mistake.accepted:
                return Verdict("right", tr(mistake.message), mistake.id)
            return _known(mistake.id, tr(mistake.message))

    return _unlisted(exercise, function, attempts, failed[0], expected[failed[0]])


def _unlisted(exercise: Exercise, function: Function, attempts: list[Attempt], first: int, expected: Any) -> Verdict:
    """The verdict on a failure that the exercise does not declare. `first` is the smallest probe that fails."""
    result, probe = attempts[first], exercise.probes[first]
    inputs = _inputs(exercise, probe)
    if name := _borrowed_data(function):
        message = tr(
            "Your function uses `{name}`, which holds the lesson's own data. It must work from its arguments alone.",
            name=name,
        )
        return _known("lesson_data", message)
    if error := result.error:
        slip, message = explain(exercise, function, error)
        evidence = f"{own_line(function, error)}\n{type(error).__name__}: {str(error)[:300]}\n\n{inputs}".strip()
        return Verdict("known mistake" if slip else "wrong", message, slip, evidence)
    if result.value is None and result.printed:
        message = tr(
            "Your function prints its result but does not hand it back. `print` shows a value to you; "
            "`return` gives it to the program."
        )
        return _known("prints", message)
    if all(other.value is None for other in attempts):
        return _known("no_return", tr("Your function gives nothing back. Its last line should start with `return`."))
    if result.value is None:
        message = tr("On this input your function gives nothing back. Every path through it needs a `return`.")
        return _known("no_return", message, inputs)
    if all(_shown(other.value) == _shown(result.value) for other in attempts):
        message = tr(
            "Your function gives the same answer whatever it is given. Compute it from the function's own "
            "arguments, not from the lesson's numbers or variables."
        )
        return _known("ignores_input", message)

    evidence = "\n".join([inputs, "", tr("Your function returned:"), _shown(result.value), tr("Expected:")])
    evidence += f"\n{_shown(expected)}"
    got, wanted = _dimensions(result.value), _dimensions(expected)
    if got == 2 > max(wanted, *map(_dimensions, probe)):
        message = tr(
            "Your function returns a whole matrix. That happens when a column of shape `(m, 1)` meets an array of "
            "shape `(m,)`: NumPy pairs every item with every other."
        )
        return _known("broadcast", message, evidence)
    if got > wanted == 0:
        message = tr("Your function returns an array where one number is wanted. Has everything been added up?")
        return _known("not_summed", message, evidence)
    message = tr("Not right yet. This is the smallest input on which it fails; try it by hand.")
    return Verdict("wrong", message, None, evidence)


def _known(mistake: str, message: str, evidence: str = "") -> Verdict:
    return Verdict("known mistake", message, mistake, evidence)


def _agrees(exercise: Exercise, result: Attempt, expected: Any) -> bool:
    return expected is ... or (result.value is not None and exercise.same(result.value, expected))


def _makes(exercise: Exercise, mistake: Mistake, attempts: list[Attempt]) -> bool:
    """Whether the student's function does what the mistaken one does, on every probe."""
    for probe, result in zip(exercise.probes, attempts, strict=True):
        wrong = attempt(exercise, mistake.function, probe)
        if not (type(wrong.error) is type(result.error) if wrong.error else _agrees(exercise, result, wrong.value)):
            return False
    return True


def _is_blank(function: Function, result: Attempt) -> bool:
    """Whether the function does nothing at all, or still computes with `...`."""
    if isinstance(result.error, NotImplementedError):
        return True
    try:
        definition = ast.parse(dedent(inspect.getsource(function))).body[0]
    except (OSError, TypeError, SyntaxError):  # Without a source, compare it with what this Python makes of a blank.
        bodies = ("pass", "...", '"Doc."', "return ...")
        blanks = [compile(f"def f(): {body}", "", "exec").co_consts[0] for body in bodies]
        return inspect.isfunction(function) and _compiled(function.__code__) in map(_compiled, blanks)
    nodes = [node for line in getattr(definition, "body", [definition]) for node in ast.walk(line)]
    indices = {id(part) for node in nodes if isinstance(node, ast.Subscript) for part in ast.walk(node.slice)}
    dots = any(isinstance(node, ast.Constant) and node.value is ... and id(node) not in indices for node in nodes)
    return dots or all(isinstance(node, ast.Pass | ast.Expr | ast.Constant) for node in nodes)


def _compiled(code: Any) -> tuple:
    return code.co_code, [value for value in code.co_consts if not isinstance(value, str)]


def _failing_helper(exercise: Exercise, function: Function) -> str | None:
    """The name of an earlier exercise that this function leans on, and that fails its own check."""
    if not inspect.isfunction(function):
        return None
    earlier = list(EXERCISES)[: list(EXERCISES).index(exercise.id)]
    for name in global_names(function):
        helper = function.__globals__.get(name)
        is_own = inspect.isfunction(helper) and helper.__globals__ is function.__globals__
        if name in earlier and is_own and judge(EXERCISES[name], helper).outcome != "right":
            return name
    return None


def _borrowed_data(function: Function) -> str | None:
    """The name of an array that the function takes from the notebook around it."""
    names = global_names(function) if inspect.isfunction(function) else []
    return next((name for name in names if _dimensions(function.__globals__.get(name))), None)


def _dimensions(value: Any) -> int:
    """Those of an array, or of the widest array in a tuple."""
    if isinstance(value, tuple):
        return max(map(_dimensions, value), default=0)
    return value.ndim if isinstance(value, np.ndarray) else int(isinstance(value, list))


def global_names(code: Any) -> list[str]:
    """The names that a function looks up outside itself, in its comprehensions too."""
    names = []
    for step in dis.get_instructions(code):
        if step.opname == "LOAD_GLOBAL":
            names.append(step.argval)
        elif inspect.iscode(step.argval):
            names += global_names(step.argval)
    return names


def _inputs(exercise: Exercise, probe: tuple) -> str:
    names = exercise.parameters[-len(probe) :]
    return "\n".join(f"{name} = {_shown(value)}" for name, value in zip(names, probe, strict=True))


def _shown(value: Any) -> str:
    if isinstance(value, tuple | list) and len(value) < 30:
        inside = ", ".join(map(_shown, value))
        return f"({inside})" if isinstance(value, tuple) else f"[{inside}]"
    if isinstance(value, np.ndarray) and value.dtype.kind in "fiub":
        return (
            _shown(value.tolist())
            if value.ndim < 2
            else f"\n{np.array2string(value, precision=4, threshold=80, suppress_small=True)}"
        )
    if isinstance(value, float):
        return f"{value:.7g}"
    text = getattr(value, "__name__", None) or str(value)[:600]
    return f"\n{text}" if "\n" in text else text
