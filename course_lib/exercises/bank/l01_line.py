"""Lesson 01: load, plot, predict."""

import re
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from course_lib.exercises.bank import draws
from course_lib.exercises.comparing import same_numbers
from course_lib.exercises.exercise import Exercise, Function, Mistake, Random, floats
from course_lib.support.inputs import Floats


def get_columns(table: pd.DataFrame) -> tuple[Floats, Floats]:
    x = table["YearsExperience"].to_numpy()
    y = table["Salary"].to_numpy()
    return x, y


def plot_data(ax: Any, x: Floats, y: Floats) -> None:
    ax.scatter(x, y, marker="x")
    ax.set(xlabel="x", ylabel="y")


def predict(x: Floats, theta_0: float, theta_1: float) -> Floats:
    return theta_0 + theta_1 * x


def _same_columns(got: Any, expected: tuple) -> bool:
    """A pandas column holds the right numbers, but it is not what was asked for."""
    return same_numbers(got, expected) and any(map(_is_series, got)) == any(map(_is_series, expected))


def _is_series(column: Any) -> bool:
    return isinstance(column, pd.Series)


def _drawing(function: Function, x: Floats, y: Floats) -> tuple:
    """What a function draws: x, y, whether the points are joined, whether both axes have names, and the right ones."""
    ax = Figure().add_axes((0, 0, 1, 1))
    function(ax, x, y)
    drawn = [*(dots.get_offsets() for dots in ax.collections), *(line.get_xydata() for line in ax.lines)]
    joined = any(line.get_linestyle() != "None" for line in ax.lines)
    across, up = (bool(re.search(_TARGET, name, re.IGNORECASE)) for name in (ax.get_xlabel(), ax.get_ylabel()))
    named = bool(ax.get_xlabel() and ax.get_ylabel())
    return (*np.concatenate([np.empty((0, 2)), *drawn]).T, joined, named, up or not across)


_TARGET = r"^y\b|salar|pay|wage|income|bonus|راتب|رواتب|مرتب|الأجر|أجور|الدخل"

_TABLE = pd.DataFrame({"YearsExperience": [1.5, 3, 8], "Salary": [38e3, 60e3, 99e3], "Age": [24.0, 27, 35]})


def _table(random: Random, m: int) -> tuple:
    x, y = draws.examples(random, m)
    table = pd.DataFrame({"Age": draws.column(random, m), "YearsExperience": x, "Salary": y})
    return (table.iloc[random.permutation(m), random.permutation(3)],)


EXERCISES = [
    Exercise(
        get_columns,
        [(_TABLE.iloc[:2, :2],), (_TABLE.loc[[2, 0, 1], ["Age", "Salary", "YearsExperience"]],)],
        _table,
        (
            "Choose a column by its name in square brackets, then turn it into an array.",
            'The first line can be `x = table["YearsExperience"].to_numpy()`.',
        ),
        [
            Mistake(
                "swapped",
                "The two columns come back in the wrong order. The input x is what we know, and it goes first.",
                lambda table: get_columns(table)[::-1],
            ),
            Mistake(
                "series",
                "These are the right columns, but they are still pandas columns, which find a row by its label. "
                "Turn them into NumPy arrays, which find it by position.",
                lambda table: (table["YearsExperience"], table["Salary"]),
            ),
            Mistake(
                "by_position",
                "You chose the columns by position, so a table with its columns in another order gives the wrong "
                "ones. Choose them by name.",
                lambda table: (table.iloc[:, 0].to_numpy(), table.iloc[:, 1].to_numpy()),
            ),
        ],
        same=_same_columns,
        effort=200,
    ),
    Exercise(
        plot_data,
        [(floats(2, 7, 5), floats(1, 0, 8))],
        draws.examples,
        (
            "One call draws the points, and another names the axes. The example above makes both.",
            "Use `ax.scatter` with the two arrays, then `ax.set` with `xlabel` and `ylabel`.",
        ),
        [
            Mistake(
                "nothing_drawn",
                "Nothing was drawn on the `ax` that your function is given. Use that one, and make no new axes.",
                lambda ax, x, y: None,
            ),
            Mistake(
                "swapped",
                "The axes are swapped. The input runs along the bottom, so it is the first argument.",
                lambda ax, x, y: plot_data(ax, y, x),
            ),
            Mistake(
                "joined",
                "Your points are joined by lines, as if one employee turned into the next. Draw separate marks.",
                lambda ax, x, y: (ax.plot(x, y), ax.set(xlabel="x", ylabel="y")),
            ),
            Mistake(
                "names_swapped",
                "The points are right, but the two names have changed places. The salary is on the upright axis.",
                lambda ax, x, y: (ax.scatter(x, y), ax.set(xlabel="y", ylabel="x")),
            ),
            Mistake(
                "no_names",
                "The points are right, but a reader cannot tell what they measure. Name both axes.",
                lambda ax, x, y: ax.scatter(x, y),
            ),
        ],
        call=_drawing,
        sizes=(30,),
        effort=15_000,
    ),
    Exercise(
        predict,
        [(floats(2, 5), 1, 3), (floats(1, 2, 4, 7), -2.5, 0.5), (floats(0, -3, 10.5), 7, -2)],
        lambda random, m: (draws.column(random, m), *(draws.column(random, 2) * draws.unit(m)).tolist()),
        (
            "Write the model's formula as it stands. NumPy applies it to every item of `x`.",
            "Multiply `x` by the slope, then add the intercept.",
        ),
        [
            Mistake(
                "swapped",
                "θ₀ and θ₁ have changed places. Which of them is multiplied by x?",
                lambda x, theta_0, theta_1: predict(x, theta_1, theta_0),
            ),
            Mistake(
                "no_intercept",
                "Your line always passes through zero: θ₀ is never used.",
                lambda x, theta_0, theta_1: theta_1 * x,
            ),
            Mistake(
                "brackets",
                "Both parameters are multiplied by x. Look at your brackets.",
                lambda x, theta_0, theta_1: (theta_0 + theta_1) * x,
            ),
            Mistake(
                "first_only",
                "Only the first prediction comes back. A `return` inside a loop ends the function at once.",
                lambda x, theta_0, theta_1: predict(x, theta_0, theta_1)[0],
            ),
        ],
    ),
]
