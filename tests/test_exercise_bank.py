"""Every declared exercise keeps its promises, in both languages."""

import re

import numpy as np
import pytest

from course_lib.exercises import check
from course_lib.exercises.attempt import attempt
from course_lib.exercises.bank import EXERCISES
from course_lib.exercises.comparing import same_numbers

MISTAKES = [
    pytest.param(exercise, mistake, id=f"{exercise.id}-{mistake.id}")
    for exercise in EXERCISES.values()
    for mistake in exercise.mistakes
]


def as_written_by_a_student(mistake):
    """Put a wrong number wherever the declared mistake says "anything"."""

    def function(*arguments):
        value = mistake.function(*arguments)
        if isinstance(value, tuple):
            return tuple(-123.0 if part is Ellipsis else part for part in value)
        return -123.0 if value is Ellipsis else value

    return function


@pytest.mark.parametrize("name", EXERCISES)
def test_the_solution_as_shown_passes(name, copied):
    result = check(name, copied(name))
    assert result.passed, result.message
    assert result.mistake is None


@pytest.mark.parametrize(
    "body", ["pass", "...", "return ...", "return None", "raise NotImplementedError", '"""Doc."""']
)
def test_a_blank_is_not_attempted(body):
    for name, exercise in EXERCISES.items():
        names = {}
        exec(f"def blank({', '.join(exercise.parameters)}):\n    {body}", names)
        result = check(name, names["blank"])
        assert (result.outcome, result.passed, result.mistake) == ("not attempted", False, None), name


@pytest.mark.parametrize(("exercise", "mistake"), MISTAKES)
def test_each_mistake_gets_its_own_diagnosis(exercise, mistake, language):
    result = check(exercise.id, as_written_by_a_student(mistake))
    assert (result.passed, result.mistake) == ((True, None) if mistake.accepted else (False, mistake.id))
    if language == "en":
        assert result.message == mistake.message
    else:
        assert re.search("[ء-ي]", result.message)


@pytest.mark.parametrize(("exercise", "mistake"), MISTAKES)
def test_each_mistake_is_an_attempt_at_its_own_exercise(exercise, mistake):
    """One that only ever crashes would be diagnosed in every function that crashes in the same way."""
    assert any(attempt(exercise, mistake.function, probe).error is None for probe in exercise.probes)


@pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)
def test_no_fixed_answer_passes(exercise):
    for probe in exercise.probes:
        value = exercise.call(exercise.solution, *probe)
        assert not check(exercise.id, lambda *_, value=value: value).passed


@pytest.mark.parametrize(
    "value",
    [
        "text",
        {},
        {"a": 1},
        [[1, 2], [3]],
        [],
        object(),
        np.nan,
        10**400,
        np.array([[1j]]),
        (None, None),
        np.zeros((2, 2, 2)),
    ],
    ids=type,
)
@pytest.mark.filterwarnings("error")
def test_a_strange_result_fails_without_raising(value):
    assert not any(check(name, lambda *_: value).passed for name in EXERCISES)


def test_only_the_computers_own_rounding_is_forgiven():
    assert same_numbers(np.float32(2.816225), 2.816225)
    for wrong in (2.82, 2.8162, "2.816225", np.array(["2.816225"], dtype=object), np.inf):
        assert not same_numbers(wrong, 2.816225)
    assert not same_numbers(5, np.inf)
