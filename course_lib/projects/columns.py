"""Take columns of numbers out of a table, and account for every row that is left behind."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from course_lib.errors import CourseError
from course_lib.inputs import Floats
from course_lib.language import tr


def numeric_columns(table: pd.DataFrame) -> list[str]:
    return list(table.select_dtypes("number").columns)


def column(table: pd.DataFrame, name: str) -> pd.Series:
    if name not in table.columns:
        known = ", ".join(map(str, table.columns[:30]))
        raise CourseError(tr("The table has no column {name}. It has: {known}.", name=repr(name), known=known))
    return table[name]


def complete_rows(table: pd.DataFrame, names: Sequence[str]) -> tuple[pd.DataFrame, Floats, list[str]]:
    """The rows that have a number in each of these columns, those numbers, and notes on the rest."""
    for name in names:
        if not pd.api.types.is_numeric_dtype(column(table, name)):
            raise CourseError(tr("The column {name} holds text. Choose a column of numbers.", name=name))
    values = table[list(names)].to_numpy(dtype=float, na_value=np.nan)
    gaps = np.isnan(values)
    complete = ~gaps.any(axis=1)
    notes = [tr("Rows used: {used} of {total}.", used=f"{complete.sum():,}", total=f"{len(table):,}")]
    notes += [
        tr("Rows left out for having no number in {name}: {count}.", name=name, count=f"{count:,}")
        for name, count in dict(zip(names, gaps.sum(axis=0), strict=True)).items()
        if count
    ]
    if complete.sum() < 3:
        raise CourseError(" ".join([tr("At least three complete rows are needed."), *notes]))
    return table[complete], values[complete], notes
