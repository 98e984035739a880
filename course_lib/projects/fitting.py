"""Part I on any columns: standardise, descend, convert back, and test."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from course_lib.errors import CourseError
from course_lib.projects.columns import Selection, column, complete_rows
from course_lib.projects.influence import steering_rows
from course_lib.regression import fit_features, gradient_descent, original_units, r_squared, standardize
from course_lib.support.inputs import Floats
from course_lib.support.language import for_printing, listed, readable, tr

FEWEST_FOR_A_TEST = 12


@dataclass(frozen=True, eq=False)
class Fit:
    """With a list of inputs, `names[0]` lists them, `theta_1` has a slope for each, and `x` a column for each."""

    names: tuple[Any, str]
    theta_0: float
    theta_1: Any
    r_squared: float
    held_out_r_squared: float | None  # None if there are too few rows, or too little variety, for a test.
    notes: list[str]
    x: Floats = field(repr=False)
    y: Floats = field(repr=False)
    selection: Selection = field(repr=False)

    @property
    def rows(self) -> pd.DataFrame:
        return self.selection.rows

    @property
    def inputs(self) -> list[str]:
        return list(self.names[0]) if self.x.ndim == 2 else [self.names[0]]

    @property
    def source(self) -> str:
        """The file and the columns."""
        columns = tr("Predicting {y} from {x}.", y=self.names[1], x=listed(self.inputs))
        return for_printing(f"{self.selection.file} {columns}".strip())

    @property
    def residuals(self) -> Floats:
        return self.y - (self.theta_0 + np.dot(self.x, self.theta_1))

    @property
    def added_columns(self) -> dict[str, Floats]:
        return {tr("Prediction"): self.y - self.residuals, tr("Residual"): self.residuals}

    def __str__(self) -> str:
        lines = [
            *self._parameters(),
            tr("Typical miss: {miss}", miss=readable(np.sqrt(np.mean(self.residuals**2)))),
            tr("R² on all the rows: {score}", score=f"{self.r_squared:.3f}"),
            tr("There are too few rows, or too few different values, for a held-out score.")
            if self.held_out_r_squared is None
            else tr("R² on a held-out quarter of the rows: {score}", score=f"{self.held_out_r_squared:.3f}"),
        ]
        return self.source + "\n" + for_printing("\n".join([*self.notes, *lines]))

    def _parameters(self) -> Iterator[str]:
        intercept, y = readable(self.theta_0, 7), self.names[1]
        for x, value in zip(self.inputs, np.atleast_1d(self.theta_1), strict=True):
            slope = readable(value, 7)
            if len(self.inputs) == 1:
                yield tr("Slope: {slope}, the change in {y} when {x} rises by 1.", slope=slope, x=x, y=y)
                yield tr("Intercept: {intercept}, the prediction when {x} is 0.", intercept=intercept, x=x)
                return
            yield tr("Slope: {slope}, the change in {y} when {x} alone rises by 1.", slope=slope, x=x, y=y)
        yield tr("Intercept: {intercept}, the prediction when every input is 0.", intercept=intercept)


def fit_line(table: pd.DataFrame, x: str | Sequence[str], y: str) -> Fit:
    """Predict the column named `y` from the column named `x`, or from a list of columns."""
    several = pd.api.types.is_list_like(x)
    *inputs, y = (column(table, name).name for name in [*(x if several else [x]), y])
    if not inputs or y in inputs:
        raise CourseError(
            tr("Choose at least one input, and another column as the target: a column fits itself exactly.")
        )
    selection = complete_rows(table, [*inputs, y])
    for name, numbers in zip([*inputs, y], selection.values.T, strict=True):
        if numbers.min() == numbers.max():
            raise CourseError(
                tr("The column {name} has the same value in every row. Choose one that varies.", name=name)
            )
    X, targets = selection.values[:, :-1], selection.values[:, -1]
    if len(X) < len(inputs) + 2:
        raise CourseError(tr("There are too few complete rows for so many inputs. Choose fewer inputs."))
    if not _has_one_answer(X):
        name = next(name for count, name in enumerate(inputs, 1) if not _has_one_answer(X[:, :count]))
        raise CourseError(tr("The column {name} follows exactly from the other inputs. Leave it out.", name=name))

    theta_0, slopes = _learn(X, targets)
    predictions = theta_0 + X @ slopes
    notes = [*selection.notes, *_steering_notes(selection, [*inputs, y], targets - predictions, slopes)]
    scores = r_squared(targets, predictions), _held_out(X, targets, selection.used)
    if several:
        return Fit((tuple(inputs), y), theta_0, slopes, *scores, notes, X, targets, selection)
    return Fit((inputs[0], y), theta_0, float(slopes[0]), *scores, notes, X[:, 0], targets, selection)


def _learn(X: Floats, y: Floats) -> tuple[float, Floats]:
    if X.shape[1] > 1:
        theta = fit_features(X, y)
        return float(theta[0]), theta[1:]
    # On standardised x each of these steps halves the distance left, so none is left at the end.
    run = gradient_descent(standardize(X), y, alpha=0.5, iterations=200)
    line = original_units(X, run.theta_0, run.theta_1)
    return line.theta_0, np.array([line.theta_1])


def _has_one_answer(X: Floats) -> bool:
    return bool(np.linalg.matrix_rank(standardize(X), tol=1e-7 * len(X) ** 0.5) == X.shape[1])


def _held_out(X: Floats, y: Floats, used: np.ndarray) -> float | None:
    """The quarter is drawn from the whole table, so fits on columns with different gaps are tested alike."""
    test = (np.random.default_rng(0).permutation(len(used)) < len(used) // 4)[used]
    if (
        len(X) < FEWEST_FOR_A_TEST
        or min(test.sum(), (~test).sum()) < 2
        or not _has_one_answer(X[~test])
        or np.ptp(y[test]) == 0
    ):
        return None
    theta_0, slopes = _learn(X[~test], y[~test])
    return r_squared(y[test], theta_0 + X[test] @ slopes)


def _steering_notes(selection: Selection, names: list[str], residuals: Floats, slopes: Floats) -> Iterator[str]:
    for position, feature, without in steering_rows(selection.values[:, :-1], residuals, slopes):
        row, name = selection.row_name(position, names), names[feature]
        if without is None:
            yield tr("The slope for {name} rests on one row alone: {row}.", name=name, row=row)
        else:
            yield tr(
                "One row steers the line: without {row}, the slope for {name} would be {without}, not {slope}.",
                row=row,
                name=name,
                without=readable(without),
                slope=readable(slopes[feature]),
            )
