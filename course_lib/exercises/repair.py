"""Find the one small change that would make a student's function right, and say what it mends."""

import ast
from itertools import combinations, islice
from typing import NamedTuple

from course_lib.exercises.attempt import attempt
from course_lib.exercises.edits import Edit, edits, rewritten_lines
from course_lib.exercises.examination import Examination, examine
from course_lib.exercises.source import definition
from course_lib.support.language import tr, translatable

WORK = 90_000  # The search's limit, in nodes compiled. A count, unlike a clock, gives every machine the same verdict.
REPEATED = ("step_order", "brackets", "not_called", "axis")  # Slips that are often made twice in one function.

SLIPS = {
    "line": translatable("The slip is in `{old}`. The rest of your function is right."),
    "inside_loop": translatable(
        "`{old}` is inside the loop, and it belongs outside. Look at its indentation and its place."
    ),
    "outside_loop": translatable(
        "`{old}` is outside the loop, and it belongs inside. Look at its indentation and its place."
    ),
    "line_order": translatable("`{old}` comes one line too early."),
    "extra_line": translatable("The line `{old}` spoils the result: your function is right without it."),
    "not_called": translatable("`{old}` names a method but does not call it. Put round brackets after it."),
    "axis": translatable("`{old}` works along the wrong axis."),
    "not_a_list": translatable(
        "In `{old}`, the values are passed one by one. They must go together, in square brackets."
    ),
    "no_times": translatable("Python reads `{old}` as a call. A product always needs its `*`."),
    "round_brackets": translatable("`{old}` has round brackets, which call a function. Square ones pick items."),
    "square_brackets": translatable("`{old}` has square brackets, which pick items. Round ones call a function."),
    "swapped": translatable("In `{old}`, two things have changed places."),
    "step_order": translatable("In `{old}`, two steps are done in the wrong order."),
    "brackets": translatable(
        "Python does not group `{old}` as the formula does. Brackets are missing, or are in the wrong place."
    ),
    "operator": translatable("`{old}` has the wrong operation: it should be `{new}`."),
    "not_stored": translatable(
        "The result of `{old}` is thrown away. It makes a new value, which must be stored or returned."
    ),
    "not_added": translatable("`{old}` replaces the old value each time, where it should add to it."),
    "rows": translatable("`{old}` picks rows, where columns are wanted."),
    "slice": translatable("The slice `{old}` starts or stops in the wrong place."),
    "extra_brackets": translatable("`{old}` has one pair of square brackets too many."),
    "name": translatable("You wrote `{old}` where `{new}` is needed."),
    "number": translatable("The number `{old}` on the line below is not the right one."),
    "fixed": translatable("The number `{old}` is fixed, where `{new}` is needed."),
    "extra": translatable("`{old}` does one thing too many: `{new}` is enough."),
    "no_abs": translatable("`{old}` can be negative, and it is its size that is needed."),
    "sign": translatable("`{old}` has the wrong sign."),
    "no_transpose": translatable("`{old}` has not been transposed."),
    "no_square": translatable("`{old}` has not been squared."),
    "no_root": translatable("The square root of `{old}` has not been taken."),
    "no_sum": translatable("`{old}` has not been added up."),
    "no_mean": translatable("`{old}` has not been averaged."),
    "no_division": translatable("`{old}` has not been divided by the number of items."),
    "factor": translatable("`{old}` is off by a factor of 2."),
    "off_by_one": translatable("`{old}` is off by one."),
    "no_index": translatable("`{old}` is the whole array, where the loop needs one item of it: `{new}`."),
}


class Repair(NamedTuple):
    kind: str
    message: str
    line: str  # The student's, with its number.


def repair(found: Examination) -> Repair | None:
    exercise, tree, model = found.exercise, definition(found.function), definition(found.exercise.solution)
    if not tree or not model:
        return None
    around, most_steps = found.function.__globals__, 10 * max(own.steps for own in found.attempts) + 1000
    # The smallest failing input turns nearly every edit away, and the other small ones the rest.
    order = sorted(range(len(found.attempts)), key=lambda number: number != found.failed[0])

    def mends(edit: Edit) -> bool:
        if not (changed := edit.applied(around)):
            return False
        tries = (attempt(exercise, changed, found.attempts[n].arguments, most_steps) for n in order)
        passes = (own.gives(found.expected[n], exercise.same) for n, own in zip(order, tries, strict=True))
        return all(passes) and not examine(exercise, changed, thorough=False).failed

    most, tried = WORK // (sum(1 for _ in ast.walk(tree)) + exercise.effort), []
    for edit in islice(edits(tree, model), most):
        if mends(edit):
            return _described(edit)
        tried.append(edit)
    pairs = combinations([edit for edit in tried if edit.kind in REPEATED], 2)
    for first, second in islice((pair for pair in pairs if pair[0].kind == pair[1].kind), most // 8):
        with first.in_place():
            mended = second.old is not first.new and mends(second)
        if mended:
            once = _described(first)
            return once._replace(message=f"{once.message} {tr('The same slip is in one more place.')}")
    return next(map(_described, filter(mends, islice(rewritten_lines(tree, model), most))), None)


def _described(edit: Edit) -> Repair:
    old, new = edit.everywhere or (edit.old, edit.new)
    if isinstance(old, list):
        old = new = _moved_line(edit.kind, old, new)
    line = max(
        (node for node in ast.walk(edit.tree) if isinstance(node, ast.stmt) and old in ast.walk(node)),
        key=lambda node: (node.lineno, node.col_offset),
    )
    old_text, new_text, line_text = (ast.unparse(node).splitlines()[0] for node in (old, new, line))
    if edit.kind == "name" and isinstance(old, ast.Attribute) and getattr(new, "value", None) is old.value:
        old_text, new_text = old.attr, new.attr
    return Repair(edit.kind, tr(SLIPS[edit.kind], old=old_text, new=new_text), f"{line.lineno}: {line_text}")


def _moved_line(kind: str, before: list[ast.stmt], after: list[ast.stmt]) -> ast.stmt:
    if kind == "inside_loop":
        return next(line for line in after if line not in before and not isinstance(line, ast.For | ast.While))
    if kind == "outside_loop":
        return next(line for line in before if line not in after and not isinstance(line, ast.For | ast.While))
    return next(line for line, now in zip(before, [*after, None], strict=False) if line is not now)
