"""Rows that sum up other rows. One of them among the data would pull a fitted line far off."""

import re

import numpy as np
import pandas as pd

from course_lib.language import later, tr
from course_lib.tables.cells import typeable
from course_lib.tables.notes import leave_out, quoted_rows
from course_lib.tables.results import Reading

TOTAL = re.compile(
    r"((grand |sub-? ?)?totals?|sum|average|mean|(ال)?([اإ]جمال[يى]|مجموع|جمل[ةه]|متوسط))\b", re.IGNORECASE
)
# Alone, these mean a total. Followed by other words, they may begin a name: "Total Energies".
WHOLE_LABEL = re.compile(rf"({TOTAL.pattern}|العام|الكل[يى]|\W)+", re.IGNORECASE)
ALSO_A_GRADE = re.compile(r"average|متوسط", re.IGNORECASE)

TOTALS = later("Total rows left out: {count}. Rows: {rows}. To keep them, set keep_totals=True.")


def without_closing_totals(cells: pd.DataFrame, notes: Reading) -> pd.DataFrame:
    """Leave out the rows at the foot that are labelled as totals, whatever their numbers."""
    closing = np.zeros(len(cells), dtype=bool)
    for place in range(len(cells) - 1, max(0, len(cells) - 10), -1):
        row = cells.iloc[place]
        labels = row[row.map(_is_total_label)]
        if labels.empty and closing.sum() == 0 and row.astype(bool).sum() == 1 and cells.shape[1] > 1:
            continue  # A remark below the total.
        if not any(_closes(cells[column], label, row) for column, label in labels.items()):
            break
        closing[place] = True
    return leave_out(cells, closing, TOTALS, notes)


def _is_total_label(cell: str) -> bool:
    return len(cell) < 50 and bool(TOTAL.match(typeable(cell)) and WHOLE_LABEL.fullmatch(typeable(cell)))


def _closes(column: pd.Series, label: str, row: pd.Series) -> bool:
    """Whether the label marks a total, and is not one of the column's categories."""
    is_grade = ALSO_A_GRADE.fullmatch(label) and next(filter(None, row)) != label
    return not is_grade and (column.to_numpy() == label).sum() == 1


def without_sums(table: pd.DataFrame, cells: pd.DataFrame, notes: Reading) -> pd.DataFrame:
    """Leave out the rows whose numbers show them to be totals, and point out those that only might be."""
    numeric = table.select_dtypes("number")
    values = numeric.to_numpy()
    labelled = _labelled(cells.drop(columns=numeric.columns[numeric.notna().all()]))
    running = np.vstack([np.zeros(values.shape[1]), np.nancumsum(values * ~labelled[:, None], axis=0)])
    places = np.flatnonzero(labelled)
    previous, following = np.r_[0, places][:-1], np.r_[places, len(table)][1:]
    sums = np.zeros(len(table), dtype=bool)
    for parts in (running[places] - running[previous], running[following] - running[places], running[-1]):
        sums[places] |= _matches(values[places], parts).sum(axis=1) >= max(1, values.shape[1] // 2)

    doubtful = labelled & ~sums
    if len(table) > 3 and not labelled[-1]:
        matches = _matches(values[-1], running[-2])
        if matches.any() and (matches | np.isnan(values[-1])).all():
            sums[-1] = len(table) > 5 and matches.sum() > 1
            sums[-1] |= table.iloc[-1].isna().any() and table.iloc[:-1].notna().all(axis=None)
            doubtful[-1] = not sums[-1]
    notes.doubtful |= dict.fromkeys(cells.index[doubtful], tr("May be a total"))
    if doubtful.any():
        notes.notes.append(
            tr(
                "Rows that may be totals, but were kept: {count}. Rows: {rows}.",
                count=doubtful.sum(),
                rows=quoted_rows(cells[doubtful]),
            )
        )
    return table.loc[leave_out(cells, sums, TOTALS, notes).index]


def _labelled(cells: pd.DataFrame) -> np.ndarray:
    labelled = np.zeros(len(cells), dtype=bool)
    for name in cells:
        labels = set(filter(TOTAL.match, cells[name].tolist()))
        if labels := {label for label in labels if not ALSO_A_GRADE.match(label)}:
            labelled |= cells[name].isin(labels).to_numpy()
    return labelled


def _matches(values: np.ndarray, sums: np.ndarray) -> np.ndarray:
    """Equal, but for the rounding of published figures."""
    return np.isclose(values, sums, rtol=1e-4, atol=0) & (values != 0)
