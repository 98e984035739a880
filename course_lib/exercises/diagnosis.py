"""Decide whether a student's function is right and, if it is not, say why. Say nothing rather than something false."""

import inspect
import re
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from course_lib.exercises import relations
from course_lib.exercises.attempt import attempt
from course_lib.exercises.bank import EXERCISES
from course_lib.exercises.crashes import INSTRUCTIVE, explain_crash, own_line
from course_lib.exercises.evidence import first_lines, inputs, shown
from course_lib.exercises.examination import Examination, examine
from course_lib.exercises.exercise import Exercise, Function, Mistake
from course_lib.exercises.repair import Repair, repair
from course_lib.exercises.source import is_blank, outer_names, unused_parameters
from course_lib.exercises.watch import TooSlow
from course_lib.support.language import for_printing, tr

Outcome = Literal["not attempted", "right", "known mistake", "wrong"]


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    message: str
    mistake: str | None = None
    evidence: str = ""  # Code or numbers, shown left to right under the message.
    printed: str = ""  # The first lines that the function printed, and what it was given.


def judge(exercise: Exercise, function: Any) -> Verdict:
    if not callable(function):
        call = f'check("{exercise.id}", {exercise.id})'
        return Verdict("wrong", tr("Give the function itself, with no brackets after its name: `{call}`", call=call))
    found = examine(exercise, function)
    verdict = _broken_rule(found) or (_failure(found) if found.failed else _pass(exercise))
    own = found.attempts[found.failed[0] if found.failed else 0]
    if not own.printed.strip():
        return verdict
    return replace(verdict, printed=f"{first_lines(own.printed)}\n\n{inputs(exercise, own.arguments)}")


def standing(exercise: Exercise, function: Function) -> Literal["right", "another convention", "wrong"]:
    """The verdict alone, which is quicker than its reasons."""
    found = examine(exercise, function)
    if _broken_rule(found):
        return "wrong"
    if not found.failed:
        return "right"
    return "another convention" if any(found.makes(m) for m in exercise.mistakes if m.accepted) else "wrong"


def _pass(exercise: Exercise) -> Verdict:
    return Verdict(
        "right", tr("Right. `{name}` gave the correct result on every input that was tried.", name=exercise.id)
    )


def _known(mistake: str, message: str, evidence: str = "") -> Verdict:
    return Verdict("known mistake", message, mistake, evidence)


def _broken_rule(found: Examination) -> Verdict | None:
    """What fails a function whatever it returns."""
    last = found.attempts[-1]
    if isinstance(last.error, TooSlow):
        message = tr(
            "Your function was still running after a few seconds, so it was stopped. Does something inside the "
            "loop change the condition that ends it?"
        )
        return _known("endless_loop", message, own_line(found.function, last.error))
    if any(own.changed_input for own in found.attempts):
        message = tr(
            "Your function changes the data that it is given. On an array, `-=`, `*=` and `x[i] = ...` overwrite the "
            "original: store the result under a new name."
        )
        return _known("changes_input", message)
    if found.failed:
        return None
    if last.borrowed:
        message = tr("That is the course's own function at work, so it does not count. Write the steps yourself.")
        return _known("borrowed", message)
    if not found.exercise.loops and found.loops:
        message = tr(
            "The result is right, but your function goes through the examples one by one, in a loop of its own or in "
            "a function that it calls. This exercise asks for whole arrays at once."
        )
        return _known("loop", message)
    return None


def _failure(found: Examination) -> Verdict:
    if is_blank(found.function) or isinstance(found.attempts[0].error, NotImplementedError):
        message = tr("Not attempted yet. Replace each `...` with your code, then run this cell again.")
        return Verdict("not attempted", message)
    if helper := _failing_helper(found):
        message = tr(
            "This function calls your `{name}`, which does not pass yet. Finish that exercise first.", name=helper
        )
        return _known("failing_helper", message)
    if finding := relations.of_kind(found):
        return _known(*finding, _comparison(found))
    for mistake in found.exercise.mistakes:
        if found.makes(mistake):
            if mistake.accepted:
                return Verdict("right", tr(mistake.message), mistake.id)
            if _is_vague(found.exercise, mistake) and (mended := repair(found)):
                seen = tr(mistake.message).partition(". ")[0].rstrip(".")  # Its advice might lead another way.
                return _known(mistake.id, f"{seen}. {mended.message}", mended.line)
            return _known(mistake.id, tr(mistake.message))
    return _nothing_returned(found) or _undeclared(found)


def _is_vague(exercise: Exercise, mistake: Mistake) -> bool:
    """Whether the mistake leaves a part of the result open, so that many slips can look like it."""
    value = attempt(exercise, mistake.function, exercise.probes[-1], watched=False).value
    return any(part is ... for part in (value if isinstance(value, tuple) else [value]))


def _nothing_returned(found: Examination) -> Verdict | None:
    own = found.attempts[found.failed[0]]
    if own.error or own.value is not None:
        return None
    if any(other.value is not None for other in found.attempts):
        message = tr("On this input your function gives nothing back. Every path through it needs a `return`.")
        return _known("no_return", message, inputs(found.exercise, own.arguments))
    if own.printed:
        message = tr(
            "Your function prints its result but does not hand it back. `print` shows a value to you; "
            "`return` gives it to the program."
        )
        return _known("prints", message)
    return _known("no_return", tr("Your function gives nothing back. Its last line should start with `return`."))


def _undeclared(found: Examination) -> Verdict:
    """A failure that the exercise does not list: what is seen, and then where it comes from."""
    own, mended = found.attempts[found.failed[0]], repair(found)
    kind, cause = _lesson_data(found, mended) or (mended and mended[:2]) or _unused(found) or (None, "")
    if own.error:
        slip, seen = explain_crash(found.exercise, found.function, own.error)
        if cause and (mended or not slip) and slip not in INSTRUCTIVE:
            seen = tr("Your function stopped with an error.")
        line, error = own_line(found.function, own.error), f"{type(own.error).__name__}: {str(own.error)[:300]}"
        evidence = [line, error, "", inputs(found.exercise, own.arguments)]
    else:
        slip, seen = (not mended and relations.of_arguments(found)) or relations.of_results(found) or (None, "")
        line, evidence = "", ["", _comparison(found)]
    if mended and mended.line.partition(":")[0] != line.partition(":")[0]:
        evidence.insert(0, mended.line)
    message = f"{seen} {cause}".strip() or tr(
        "Not right yet. This is the smallest input on which it fails; try it by hand."
    )
    slip = kind if kind == "lesson_data" else slip or kind
    return Verdict("known mistake" if slip else "wrong", message, slip, "\n".join(evidence).strip())


def _lesson_data(found: Examination, mended: Repair | None) -> relations.Finding | None:
    """Reading the lesson's data is not the fault if the function can be mended on a line that does not."""
    around = getattr(found.function, "__globals__", {})
    names = [name for name in outer_names(found.function) if not mended or name in re.findall(r"\w+", mended.line)]
    if name := next((name for name in names if _is_data(around[name])), None):
        message = tr(
            "Your function uses `{name}`, which holds the lesson's own data. It must work from its arguments alone.",
            name=name,
        )
        return "lesson_data", message
    return None


def _unused(found: Examination) -> relations.Finding | None:
    if unused := unused_parameters(found.function):
        return "unused", tr("Your function never uses the `{name}` that it is given.", name=unused[0])
    return None


def _is_data(value: Any) -> bool:
    return not inspect.ismodule(value) and isinstance(getattr(value, "shape", None), tuple) and np.ndim(value) > 0


def _comparison(found: Examination) -> str:
    own, expected = found.attempts[found.failed[0]], found.expected[found.failed[0]]
    results = [
        for_printing(tr("Your function returned:")),
        shown(own.value),
        for_printing(tr("Expected:")),
        shown(expected),
    ]
    return "\n".join([inputs(found.exercise, own.arguments), "", *results])


def _failing_helper(found: Examination) -> str | None:
    """The name of an earlier exercise that this function leans on, and that fails its own check."""
    earlier = list(EXERCISES)[: list(EXERCISES).index(found.exercise.id)]
    for name in outer_names(found.function):
        helper = found.function.__globals__[name]
        is_own = inspect.isfunction(helper) and helper.__globals__ is found.function.__globals__
        if name in earlier and is_own and standing(EXERCISES[name], helper) == "wrong":
            return name
    return None
