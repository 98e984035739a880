"""Decide what a student's function does right or wrong, from how it behaves."""

import dis
import inspect
import traceback
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from course_lib.exercises.attempt import Attempt, TooSlow, attempt, time_limit
from course_lib.exercises.bank import EXERCISES
from course_lib.exercises.exercise import Exercise, Function, Mistake
from course_lib.language import later, tr

Outcome = Literal["not attempted", "right", "known mistake", "wrong"]

EXPLANATIONS: dict[type, str] = {
    UnboundLocalError: later(
        "A variable is used before it has a value. A running total must be set to 0 before its loop."
    ),
    NameError: later("Python does not know that name. Check its spelling, and that the cells above have been run."),
    IndexError: later("That position does not exist. With m items, the positions run from 0 to m − 1."),
    KeyError: later("There is no column or label of that name. Check its spelling and its capital letters."),
    ZeroDivisionError: later("Something was divided by zero."),
    AttributeError: later(
        "That value has nothing of that name. Check the spelling after the dot, and the value's type."
    ),
    np.linalg.LinAlgError: later("The matrix is not square, or its equations have no single solution."),
    TypeError: later(
        "A value is of the wrong kind for this operation. Check the brackets, and look for a missing `*`."
    ),
    ValueError: later("Most often this means that the shapes of two arrays do not fit. Print each one's `.shape`."),
    RecursionError: later("The function keeps calling itself."),
}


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
        return _known("endless_loop", message, _own_line(function, error))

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

    first = failed[0]
    result, inputs = attempts[first], _inputs(exercise, exercise.probes[first])
    if result.error is not None:
        return _crash(exercise, function, result.error, inputs)
    if result.value is None and result.printed:
        return _known(
            "prints",
            tr(
                "Your function prints its result but does not hand it back. `print` shows a value to you; "
                "`return` gives it to the program."
            ),
        )
    if result.value is None:
        return _known("no_return", tr("Your function gives nothing back. Its last line should start with `return`."))
    if all(_shown(other.value) == _shown(result.value) for other in attempts):
        return _known(
            "ignores_input",
            tr(
                "Your function gives the same answer whatever it is given. Compute it from the function's own "
                "arguments, not from the lesson's numbers or variables."
            ),
        )
    evidence = "\n".join(
        [inputs, "", tr("Your function returned:"), _shown(result.value), tr("Expected:"), _shown(expected[first])]
    )
    if isinstance(result.value, np.ndarray) and result.value.ndim == 2 > np.ndim(np.asarray(expected[first], object)):
        message = tr(
            "Your function returns a whole matrix. That happens when a column of shape `(m, 1)` meets an array of "
            "shape `(m,)`: NumPy pairs every item with every other."
        )
        return _known("broadcast", message, evidence)
    return Verdict(
        "wrong", tr("Not right yet. This is the smallest input on which it fails; try it by hand."), None, evidence
    )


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
    if not inspect.isfunction(function):
        return False
    steps = [step for step in dis.get_instructions(function) if step.opname not in ("RESUME", "NOP", "RETURN_VALUE")]
    constants = [step.argval for step in steps if step.opname.endswith("_CONST")]
    return constants == [None] * len(steps) or any(value in (..., (..., ...)) for value in constants)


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


def global_names(code: Any) -> list[str]:
    """The names that a function looks up outside itself, in its comprehensions too."""
    names = []
    for step in dis.get_instructions(code):
        if step.opname == "LOAD_GLOBAL":
            names.append(step.argval)
        elif inspect.iscode(step.argval):
            names += global_names(step.argval)
    return names


def _crash(exercise: Exercise, function: Function, error: BaseException, inputs: str) -> Verdict:
    line = _own_line(function, error)
    evidence = f"{line}\n{type(error).__name__}: {str(error)[:300]}\n\n{inputs}".strip()
    if isinstance(error, TypeError) and not line:
        header = f"def {exercise.id}({', '.join(exercise.parameters)}):"
        return _known(
            "signature",
            tr("Your function must take these arguments, in this order: `{header}`", header=header),
            evidence,
        )
    if isinstance(error, TypeError) and ("bitwise_xor" in str(error) or "for ^" in str(error)):
        return _known("caret", tr("In Python `^` is not a power. Write `a**2` for a squared."), evidence)
    if isinstance(error, KeyError) and error.args and isinstance(error.args[0], int | np.integer):
        message = tr(
            "On a pandas column, `x[i]` looks for the row *labelled* i, and filtering or shuffling leaves gaps in "
            "the labels. Turn the column into an array first, with `.to_numpy()`."
        )
        return _known("series_label", message, evidence)
    why = next((tr(text) for kind, text in EXPLANATIONS.items() if isinstance(error, kind)), "")
    return Verdict(
        "wrong", f"{tr('Your function stopped with an error on the line below.')} {why}".strip(), None, evidence
    )


def _own_line(function: Function, error: BaseException) -> str:
    """The last line of the student's own code that was running."""
    home = getattr(function, "__globals__", None)
    own = [place for place in traceback.walk_tb(error.__traceback__) if place[0].f_globals is home]
    if not own:
        return ""
    last = traceback.StackSummary.extract(iter(own[-1:]))[0]
    return f"{last.lineno}: {last.line}"


def _inputs(exercise: Exercise, probe: tuple) -> str:
    names = exercise.parameters[-len(probe) :]
    return "\n".join(f"{name} = {_shown(value)}" for name, value in zip(names, probe, strict=True))


def _shown(value: Any) -> str:
    if isinstance(value, tuple | list) and len(value) < 30:
        inside = ", ".join(map(_shown, value))
        return f"({inside})" if isinstance(value, tuple) else f"[{inside}]"
    if isinstance(value, np.ndarray) and value.dtype.kind in "fiub":
        return _shown(value.tolist()) if value.ndim < 2 else f"\n{np.array2string(value, precision=4, threshold=80)}"
    if isinstance(value, float):
        return f"{value:.7g}"
    text = getattr(value, "__name__", None) or str(value)[:600]
    return f"\n{text}" if "\n" in text else text
