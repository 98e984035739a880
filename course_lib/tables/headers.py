"""Finding the row that names the columns, among titles, units and data."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from course_lib.errors import CourseError
from course_lib.language import tr
from course_lib.tables.cells import filled, typeable
from course_lib.tables.notes import listed, quoted
from course_lib.tables.numerals import is_missing, is_number, plain

TOP_ROWS = 100
YEAR = re.compile(r"(1[34]|19|20)\d\d")  # Hijri or Gregorian.


@dataclass
class Header:
    names: list[int]  # The rows that name the columns: none, one, or several to be joined.
    end: int  # The data lies below this row.


def find_header(cells: pd.DataFrame) -> Header:
    """The header is the fullest row above the first row of numbers. `cells` has no empty rows."""
    top = cells.iloc[:TOP_ROWS]
    present = filled(top)
    numbers = top.map(is_number)
    words = ~numbers & ~top.map(is_missing)
    numeric = numbers.any() & (numbers.sum() >= (words & numbers.cummax()).sum())
    if not numeric.any():
        row = present.sum(axis=1).idxmax()
        return Header([row], row)

    start = _first_data_row(top, numbers, words, numeric)
    if _numbers_are_names(top.loc[start:], alone=not _fullest_row(present, start)):
        words.loc[start] = present.loc[start]
        start = top.index[top.index > start][0]
    row = _fullest_row(present, start)
    if row is None:
        titles = top.index[(top.index < start) & (present.sum(axis=1) < present.loc[start].sum() / 2)]
        return Header([], max(titles, default=0))

    rows = [row]
    for below in top.index[(top.index > row) & (top.index < start)]:
        only_dashes = not "".join(top.loc[below]).strip("-–—")  # Columns that have no unit.
        if not only_dashes and not _continues_header(top.loc[below][words.loc[below]], numbers.loc[start]):
            break
        rows.append(below)
    completes_names = (present.loc[rows].any() & ~present.loc[row]).any()
    return Header(rows if completes_names else [row], rows[-1])


def _first_data_row(top: pd.DataFrame, numbers: pd.DataFrame, words: pd.DataFrame, numeric: pd.Series) -> int:
    """The first row with a number in a numeric column, after details such as "Year, 2024" above the table."""
    is_data = (numbers & numeric).any(axis=1)
    widths = filled(top).sum(axis=1)
    is_detail = (widths <= 2) & words.any(axis=1)
    for before, row in zip(top.index[:15], top.index[1:], strict=False):
        if not is_detail[before]:
            break
        all_names = not numbers.loc[row].any() and top.loc[row][words.loc[row]].is_unique
        stands_out = widths[row] > 2 or (row > before + 1 and (words.loc[row] & numeric).sum() == 2)
        if all_names and stands_out and is_data.loc[row:].any():
            return is_data.loc[row:].idxmax()
    return is_data.idxmax()


def _fullest_row(present: pd.DataFrame, start: int) -> int | None:
    """The fullest row above the data, unless it is as short as a title. An empty row ends a tie."""
    widths = present.loc[: start - 1].sum(axis=1)
    if widths.empty or widths.max() < present.loc[start].sum() / 2:
        return None
    fullest = set(widths.index[widths == widths.max()])
    return max(row for row in fullest if row - 1 not in fullest or widths.max() == 1)


def _numbers_are_names(rows: pd.DataFrame, alone: bool) -> bool:
    """Whether the first row's numbers name their columns, as years do. `alone`: no header lies above it."""
    first, below = rows.iloc[0], rows.iloc[1:]
    numbers = first[first.map(is_number)].map(plain)
    if below.empty:
        return False
    if alone and list(numbers) == [str(place) for place in range(len(numbers))]:  # As pandas numbers them.
        return len(numbers) > 2 or (len(numbers) == 2 and not first.iloc[0])
    years_below = below[numbers.index].map(lambda cell: bool(YEAR.fullmatch(plain(cell)))).mean(axis=None)
    if all(map(YEAR.fullmatch, numbers)) and years_below < 0.5:
        steps = set(np.diff(numbers.astype(int)))
        if steps and steps <= {-1, 0, 1} and steps != {0} and (alone or not first.all()):
            return True
        if alone:
            raise _unclear(first.name)
    in_numeric_columns = first[below.map(is_number).mean() > 0.5]
    return alone and any(not is_number(cell) and not is_missing(cell) for cell in in_numeric_columns)


def _unclear(row: int) -> CourseError:
    return CourseError(
        tr(
            "Row {row} could be column names or data. Set header={row} if it holds names, "
            "or header=None if the table has none.",
            row=row,
        )
    )


def _continues_header(words: pd.Series, numeric: pd.Series) -> bool:
    """Whether a row holds units or more names, and is not a record such as "Ali, absent"."""
    over_numbers = words[numeric[words.index]]
    return over_numbers.nunique() >= 2 or len(over_numbers) == len(words) > 0


def column_names(header: pd.DataFrame, notes: list[str]) -> dict[int, str]:
    """A distinct, typeable name for each column, from its cells in the header's rows."""
    names: dict[int, str] = {}
    taken = {typeable(" ".join(header[column])) for column in header}
    renamed = []
    for column in header:
        written = " ".join(filter(None, header[column]))
        name = stem = typeable(written)
        if not stem or stem in names.values():
            name = f"{stem or 'column'}_{column}"
            while name in taken:
                name += "_"
            taken.add(name)
        if name != written and len(header):
            renamed.append(quoted(name))
        names[column] = name
    if renamed:
        notes.append(
            tr(
                "Columns renamed, because their names were empty, repeated or hard to type: {count}. "
                "New names: {names}.",
                count=len(renamed),
                names=listed(renamed),
            )
        )
    return names
