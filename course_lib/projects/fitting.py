"""Part I on any two columns: standardise, descend, convert back, and test."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from course_lib.errors import CourseError
from course_lib.inputs import Floats
from course_lib.language import directed, readable, tr
from course_lib.projects.columns import complete_rows
from course_lib.regression import Line, gradient_descent, original_units, r_squared, standardize

FEWEST_FOR_A_TEST = 12


@dataclass(frozen=True)
class Fit:
    names: tuple[str, str]
    theta_0: float
    theta_1: float
    r_squared: float
    held_out_r_squared: float | None  # None if there are too few rows, or too little variety, for a test.
    notes: list[str]
    x: Floats = field(repr=False)
    y: Floats = field(repr=False)
    rows: pd.DataFrame = field(repr=False)

    @property
    def residuals(self) -> Floats:
        return self.y - (self.theta_0 + self.theta_1 * self.x)

    @property
    def added_columns(self) -> dict[str, Floats]:
        return {tr("Prediction"): self.y - self.residuals, tr("Residual"): self.residuals}

    def __str__(self) -> str:
        x_name, y_name = self.names
        lines = [
            tr(
                "Slope: {slope}, the change in {y} when {x} rises by 1.",
                slope=readable(self.theta_1, 7),
                x=x_name,
                y=y_name,
            ),
            tr("Intercept: {intercept}, the prediction when {x} is 0.", intercept=readable(self.theta_0, 7), x=x_name),
            tr("Typical miss: {miss}", miss=readable(np.sqrt(np.mean(self.residuals**2)))),
            tr("R² on all the rows: {score}", score=f"{self.r_squared:.3f}"),
            tr("There are too few rows, or too few different values, for a held-out score.")
            if self.held_out_r_squared is None
            else tr("R² on a held-out quarter of the rows: {score}", score=f"{self.held_out_r_squared:.3f}"),
        ]
        return directed("\n".join([*self.notes, *lines]))


def fit_line(table: pd.DataFrame, x: str, y: str) -> Fit:
    """Predict the column named `y` from the column named `x`."""
    rows, values, notes = complete_rows(table, [x, y])
    for name, numbers in zip((x, y), values.T, strict=True):
        if numbers.min() == numbers.max():
            raise CourseError(
                tr("The column {name} has the same value in every row. Choose one that varies.", name=name)
            )
    inputs, targets = values.T
    line = _learn(inputs, targets)
    score = r_squared(targets, line.theta_0 + line.theta_1 * inputs)
    return Fit((x, y), line.theta_0, line.theta_1, score, _held_out(inputs, targets), notes, inputs, targets, rows)


def _learn(x: Floats, y: Floats) -> Line:
    # On standardised x each of these steps halves the distance left, so none is left at the end.
    run = gradient_descent(standardize(x), y, alpha=0.5, iterations=200)
    return original_units(x, run.theta_0, run.theta_1)


def _held_out(x: Floats, y: Floats) -> float | None:
    test = np.random.default_rng(0).permutation(len(x)) < len(x) // 4
    if len(x) < FEWEST_FOR_A_TEST or np.ptp(x[~test]) == 0 or np.ptp(y[test]) == 0:
        return None
    line = _learn(x[~test], y[~test])
    return r_squared(y[test], line.theta_0 + line.theta_1 * x[test])
