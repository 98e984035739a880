"""Every exercise is strong: no small change to its solution that changes its results gets past its check."""

import ast
from itertools import chain

import numpy as np
import pytest

from course_lib.exercises.attempt import attempt
from course_lib.exercises.bank import EXERCISES
from course_lib.exercises.comparing import same_numbers
from course_lib.exercises.edits import Edit, edits
from course_lib.exercises.examination import examine
from course_lib.exercises.exercise import SMALL, Exercise, floats
from course_lib.exercises.source import definition


def roundings(tree):
    """`round` around whatever the edits would put `abs` around, and cuts such as the lessons' examples make."""
    for edit in edits(tree, tree):
        for pattern in ("np.round({}, 2)", "np.round({}, 4)", "({})[:5]", "({})[:100]") * (edit.kind == "no_abs"):
            new = ast.parse(pattern.format(ast.unparse(edit.old)), mode="eval").body
            yield Edit("rounding", tree, edit.holder, edit.key, new)


def alike(got, wanted):
    if isinstance(wanted, tuple):
        return len(got) == len(wanted) and all(map(alike, got, wanted))
    got, wanted = np.squeeze(got), np.squeeze(wanted)
    return got.shape == wanted.shape and np.abs(got * 1.0 - wanted).max() <= 1e-5 * np.abs(wanted).max()


def survivors(exercise):
    """The changes that pass, although they give other results on inputs that the check has never seen."""
    random = np.random.default_rng(2027)
    small = [size for size in exercise.sizes if size <= SMALL[-1]]
    unseen = [
        exercise.draw(random, size) for size in [*small * (1 if exercise.effort > 1000 else 4), exercise.sizes[-1]]
    ]
    wanted = [exercise.call(exercise.solution, *arguments) for arguments in unseen]
    same = alike if exercise.same is same_numbers else exercise.same  # An order or a sign may be free.
    tree, around = definition(exercise.solution), exercise.solution.__globals__ | {"__name__": "__main__", "np": np}
    seen = set()
    for edit in chain(edits(tree, tree), roundings(tree)):
        mutant = edit.applied(around)
        if not mutant or (key := mutant.__code__) in seen:
            continue
        seen.add(key)
        if not examine(exercise, mutant, thorough=False).failed:
            results = (attempt(exercise, mutant, arguments, watched=False) for arguments in unseen)
            if not all(own.gives(right, same) for own, right in zip(results, wanted, strict=True)):
                yield f"{ast.unparse(edit.old)} -> {ast.unparse(edit.new)}"


@pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)
def test_no_change_that_matters_survives(exercise):
    assert list(survivors(exercise)) == []


def weak(values):
    return values.sum()


def test_an_exercise_whose_inputs_miss_a_case_is_found_out():
    """Its one drawn input happens to have a positive sum, like its probe."""

    def draw(random, m):
        return (random.normal(size=m),)

    exercise = Exercise(weak, [(floats(1, 2),)], draw, ("", ""), [], sizes=[3])
    vars(exercise)["trials"] = [(0, (floats(1, 2),)), (3, (floats(4, -1, 2.5),))]
    assert "values.sum() -> abs(values.sum())" in survivors(exercise)
