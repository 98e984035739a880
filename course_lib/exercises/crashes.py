"""Say, in a beginner's words, why their function stopped with an error."""

import re
import traceback

import numpy as np

from course_lib.exercises.bank import EXERCISES
from course_lib.exercises.exercise import Exercise, Function
from course_lib.support.language import tr, translatable

# Slips that Python's own message gives away: a pattern in that message, the slip's id, and what to say.
SLIPS = [
    (r"bitwise_xor|for \^", "caret", translatable("In Python `^` is not a power. Write `a**2` for a squared.")),
    (
        r"bitwise_(and|or)|for [&|]:",
        "ampersand",
        translatable("To join two comparisons, write `and` or `or`. Python applies `&` and `|` before it compares."),
    ),
    (
        r"^KeyError: (np\.int\d+\()?\d",
        "series_label",
        translatable(
            "On a pandas column, `x[i]` looks for the row *labelled* i, and filtering or shuffling leaves gaps in "
            "the labels. Turn the column into an array first, with `.to_numpy()`."
        ),
    ),
    (
        r"^TypeError.*('(builtin_function_or_method|function|method)'|(function|method) object)",
        "not_called",
        translatable(
            "A function is named on the line below, but not called. Put round brackets after it, with its inputs."
        ),
    ),
    (
        r"^TypeError.*(positional argument|takes (exactly|at most|no|from) |expected (at most|at least|\d))",
        "argument_count",
        translatable(
            "A call on the line below passes too many or too few values. Compare it with what that function takes."
        ),
    ),
    (
        r"values to unpack|cannot unpack",
        "unpacking",
        translatable("On the line below, the names on the left of `=` are not as many as the values on its right."),
    ),
    (
        r"could not be broadcast|could not broadcast|mismatch in its core|not aligned|shape mismatch|cannot reshape"
        r"|must match exactly|same size|did not match indexed",
        "shapes",
        translatable("The shapes of two arrays on the line below do not fit each other. Print each one's `.shape`."),
    ),
    (
        r"object is not callable",
        "not_a_function",
        translatable(
            "On the line below, round brackets follow something that is not a function. A product needs its `*`, "
            "and items are picked with square brackets."
        ),
    ),
    (
        r"must be (of )?integer|only integer|valid indices|interpreted as an integer",
        "not_whole",
        translatable(
            "The line below needs a whole number, such as a position or a count, and is given something else."
        ),
    ),
    (
        r"'(list|tuple)' object has no attribute|operand.*'(list|tuple)'|multiply sequence",
        "not_an_array",
        translatable("The line below treats a list or a tuple as an array. `np.array` makes an array of it."),
    ),
    (
        r"can be converted to Python scalars|setting an array element with a sequence",
        "array_as_one",
        translatable("The line below needs one number, and is given a whole array."),
    ),
    (
        r"too many indices|invalid index to scalar|not subscriptable|axis \d is out of bounds|has no len|not iterable",
        "dimensions",
        translatable("The line below takes a value to have more dimensions than it has. Print its `np.shape`."),
    ),
    (
        r"truth value of an array",
        "array_as_one",
        translatable(
            "`min`, `max`, `if` and `and` take one number at a time, and the line below gives one of them a whole "
            "array. To work on arrays, use `.max()`, `.min()` or `np.minimum`."
        ),
    ),
]

# The slips whose explanation teaches more than the place of the slip alone would.
INSTRUCTIVE = {"caret", "ampersand", "series_label", "other_lesson", "no_np", "signature", "array_as_one"}

EXPLANATIONS: dict[type, tuple[str, str]] = {
    UnboundLocalError: (
        "unset",
        translatable("A variable is used before it has a value. A running total must be set to 0 before its loop."),
    ),
    IndexError: (
        "position",
        translatable("That position does not exist. With m items, the positions run from 0 to m − 1."),
    ),
    KeyError: (
        "label",
        translatable("There is no column or label of that name. Check its spelling and its capital letters."),
    ),
    ZeroDivisionError: ("zero", translatable("Something was divided by zero.")),
    AttributeError: (
        "attribute",
        translatable("That value has nothing of that name. Check the spelling after the dot, and the value's type."),
    ),
    np.linalg.LinAlgError: (
        "singular",
        translatable("The matrix is not square, or its equations have no single solution."),
    ),
    RecursionError: ("recursion", translatable("The function keeps calling itself.")),
}


def explain_crash(exercise: Exercise, function: Function, error: BaseException) -> tuple[str | None, str]:
    """The id of the slip, if it is a known one, and the message."""
    if isinstance(error, TypeError) and not own_line(function, error):
        header = f"def {exercise.id}({', '.join(exercise.parameters)}):"
        return "signature", tr("Your function must take these arguments, in this order: `{header}`", header=header)
    if type(error) is NameError:
        return _unknown_name(exercise, error.name or "")
    for pattern, slip, message in SLIPS:
        if re.search(pattern, f"{type(error).__name__}: {error}"):
            return slip, tr(message)
    known = (explanation for kind, explanation in EXPLANATIONS.items() if isinstance(error, kind))
    name, why = next(known, (None, ""))
    return name, f"{tr('Your function stopped with an error on the line below.')} {tr(why)}".strip()


def own_line(function: Function, error: BaseException) -> str:
    """The last line of the student's own code that was running."""
    home = getattr(function, "__globals__", None)
    own = [place for place in traceback.walk_tb(error.__traceback__) if place[0].f_globals is home]
    if not own:
        return ""
    last = traceback.StackSummary.extract(iter(own[-1:]))[0]
    return f"{last.lineno}: {last.line}"


def _unknown_name(exercise: Exercise, name: str) -> tuple[str, str]:
    if name in EXERCISES and name != exercise.id:
        message = translatable(
            "This kernel does not know your `{name}`. If you wrote it in this lesson, run its cell. If you wrote "
            "it in another, fetch it with this line above your function: `{line}`"
        )
        return "other_lesson", tr(message, name=name, line=f'{name} = answer("{name}")')
    if len(name) == 1:
        message = translatable(
            "`{name}` is a symbol in the formula, but it has no value in your code yet. Give it one first."
        )
        return "bare_symbol", tr(message, name=name)
    if name in np.__all__:
        return "no_np", tr("`{name}` belongs to NumPy, so write `{full}`.", name=name, full=f"np.{name}")
    message = translatable(
        "Python does not know the name `{name}`. Check its spelling, that text is in quotes, and that the cells above "
        "have been run."
    )
    return "unknown_name", tr(message, name=name)
