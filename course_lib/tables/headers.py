"""Finding the rows that name the columns, from where the columns change kind."""

import re
from itertools import pairwise, takewhile

import numpy as np
import pandas as pd

from course_lib.errors import CourseError
from course_lib.support.language import tr
from course_lib.tables.cells import typeable
from course_lib.tables.numerals import is_missing, is_number, plain, rough_size

WHOLE = re.compile(r"\(?(\d{1,4})\)? ?(م|هـ?)?\**")
YEARS = range(1000, 2201)  # Hijri or Gregorian.
LIFETIME, GENERATION = 100, 25  # In years: how far apart a column's years may be, and those of adjacent names.


class Top:
    """The first rows of a table that are not empty, and the kind of each cell."""

    def __init__(self, cells: pd.DataFrame) -> None:
        short = cells.head(300).astype(bool).sum(axis=1).cummax() == 1  # Comments may run for pages.
        self.cells = cells.head(100 + short.sum())
        self.numbers = self.cells.map(is_number).astype(bool)
        self.words = ~self.numbers & ~self.cells.map(is_missing).astype(bool)
        self.widths = (self.numbers | self.words).sum(axis=1)
        strays = (self.words & self.numbers.cummax())[self.numbers.any(axis=1)]
        self.numeric = self.numbers.any() & (self.numbers.sum() >= strays.sum())

    def names_columns(self, row: int) -> bool:
        """Whether it has a different word over most of the columns of numbers."""
        return self.cells.loc[row][self.words.loc[row] & self.numeric].nunique() > self.numeric.sum() / 2

    def whole_numbers(self, row: int, within: range = range(10_000)) -> list[int]:
        """The row's numbers, if all of them could be years or the numbers of columns."""
        found = [WHOLE.fullmatch(plain(cell)) for cell in self.cells.loc[row][self.numbers.loc[row]]]
        numbers = [int(match[1]) for match in found if match and int(match[1]) in within]
        return numbers if len(numbers) == len(found) else []

    def continues_header(self, row: int) -> bool:
        """Whether it holds units or more names, and is not a record such as "Ali, absent"."""
        cells, words = self.cells.loc[row], self.words.loc[row]
        new, over_numbers = words & ~cells.isin(self.cells.loc[: row - 1].iloc[-1]), words & self.numeric
        names = cells[over_numbers].nunique() > 1 or over_numbers.sum() >= new.sum() > 0
        return names or not words.any() or self.numbers.loc[row].any()

    def flaws(self, rows: list[int]) -> int:
        """How many columns these rows leave without a name of their own."""
        return self.cells.shape[1] - len(set(map(typeable, joined(self.cells.loc[rows]))) - {""})


def find_header(cells: pd.DataFrame) -> tuple[list[int], int]:
    """The rows that name the columns, and the row below which the data lies."""
    top = Top(cells)
    if not top.numeric.any():
        return [top.widths.idxmax()], top.widths.idxmax()
    start = _first_record(top)
    above = top.widths.loc[: start - 1]
    widths = above[(above > 1) | ~top.cells.iloc[: len(above), 0].str.startswith("#")]  # Without the comments.
    numbering = [row for row in widths.index if top.whole_numbers(row)[:2] == [1, 2] and not top.words.loc[row].any()]
    widths = widths.drop(numbering) if (widths.drop(numbering) > 1).any() else widths
    if widths.empty or widths.max() < top.widths[start] / 2:  # Only titles.
        return [], max(above.index, default=0)
    fullest = set(widths.index[widths == widths.max()])  # Of two languages, the first; after a gap, the last.
    rows = [end := max(row for row in fullest if row - 1 not in fullest or widths.max() == 1)]
    for row in takewhile(top.continues_header, above.loc[end + 1 :].index):
        end = row
        if row not in numbering and top.flaws([*rows, row]) < top.flaws(rows):
            rows.append(row)
    while rows[0] - 1 in widths.index and _names_groups(top, rows[0] - 1, rows):
        rows.insert(0, rows[0] - 1)
    return rows, end


def _names_groups(top: Top, row: int, header: list[int]) -> bool:
    """Whether a row above the header names groups of columns. A title starts in the first column, and stands alone."""
    own = top.cells.loc[row].astype(bool) & (top.cells.loc[row] != top.cells.loc[header[0]])
    covers = _spread(top.cells.loc[[row, *header]]).loc[row][top.numeric].astype(bool).mean() > 0.5
    completes = covers and top.flaws([row, *header]) < top.flaws(header)
    dates = any(WHOLE.fullmatch(plain(cell)) for cell in top.cells.loc[row][own])  # 2022 over Male and Female.
    return (completes and own.sum() > 1) if own.iloc[0] else (completes or dates)


def _first_record(top: Top) -> int:
    """The first row whose numbers are data, past details such as "Year, 2024" and numbers that are names."""
    rows = top.cells.index[(top.numbers & top.numeric).any(axis=1)]
    detail = (top.widths <= max(2, top.widths.max() / 2)) & (top.words.any(axis=1) | (top.widths == 0))
    for previous, row in pairwise(top.cells.index[: detail.cummin().sum() + 1]):
        stands_out = top.widths[row] > max(2, top.widths.loc[:previous].max()) or row > previous + 1 > rows[0]
        if stands_out and row < rows[-1] and (top.names_columns(row) or _is_run(top.whole_numbers(row, YEARS))):
            rows = rows[rows >= row]
    return next((row for row in rows[:-1] if not _numbers_are_names(top, row, row > rows[0])), rows[-1])


def _is_run(numbers: list[int]) -> bool:
    """Whether three or more go up or down evenly, or two are consecutive years."""
    steps = set(np.diff(list(dict.fromkeys(numbers))))
    return len(steps) == 1 and (len(set(numbers)) > 2 or (steps <= {1, -1} and numbers[0] in YEARS))


def _numbers_are_names(top: Top, row: int, under_such: bool) -> bool:
    """Whether the row's numbers name their columns. `under_such` if that is true of a row above it."""
    cells, held, numbers = top.cells.loc[row], top.numbers.loc[row], top.whole_numbers(row)
    above, below = top.cells.loc[: row - 1], top.cells.loc[row + 1 :].head(20)
    named = under_such or any(map(top.names_columns, above.index[-5:]))  # The columns have names already.
    labels = ~top.numbers.loc[row + 1 :].any() & top.words.loc[row + 1 :].any()  # The columns of text.
    if not named and any(cell not in below.to_numpy() for cell in cells[top.words.loc[row] & top.numeric]):
        return True  # A word over a column of numbers.
    # A run of numbers tells nothing if the rows below are runs too.
    run = _is_run(numbers) and sum(_is_run(top.whole_numbers(other)) for other in below.index) < len(below) / 2
    by_ones = len(numbers) > 1 and set(np.diff(numbers)) in ({1}, {-1})

    # Each kind of name may be `sure`, even under other names; `likely`, if there are none; or only `possible`.
    if years := top.whole_numbers(row, YEARS):
        sizes = below.loc[:, held].map(rough_size).to_numpy(float)
        possible = (run and not named) or (abs(sizes - years) <= LIFETIME).sum() <= np.isfinite(sizes).sum() / 2
        close = len(years) > 1 and abs(np.diff(years)).max() <= GENERATION
        dated = (close or not named) and cells[held].str.contains("[مه]").all()  # As in 2024م.
        unlabelled = labels.any() and not above.empty and cells[labels].isin(["", *above.iloc[-1]]).all()
        consecutive = run and by_ones and len(years) > 2 and labels.any()
        sure = possible and (dated or unlabelled or consecutive or (close and under_such))
        likely = possible and (run or close or top.names_columns(below.index[0]))
    else:  # Columns numbered 1, 2, 3, or from 0 as pandas does.
        counts, possible = by_ones and numbers[0] < 2, run and labels.any()
        sure = counts and (cells[held].str.startswith("(").all() or (run and (held & labels).any()))
        likely = counts and (possible or (numbers[0] == 0 and above.empty and (run or not cells.iloc[0])))
    if possible and not (named or sure or likely):
        raise CourseError(tr("Row {row} could be names or data. Set header={row} if names, or header=None.", row=row))
    return sure or (likely and not named)


def _spread(header: pd.DataFrame) -> pd.DataFrame:
    """A name over several lower ones is written once, over the first: repeat it over the others."""
    cells = header.to_numpy(copy=True)
    for row, column in np.ndindex(cells.shape):
        under = cells[row + 1 :, column - 1 : column + 1]
        same_group = column and (cells[:row, column] == cells[:row, column - 1]).all()
        if same_group and under.astype(bool).any(axis=0).all() and under[0, 0] != cells[row, column - 1]:
            cells[row, column] = cells[row, column] or cells[row, column - 1]
    return pd.DataFrame(cells, header.index, header.columns, dtype=object)


def joined(header: pd.DataFrame) -> pd.Series:
    """Each column's name, from its cells in the header's rows."""
    names = [" ".join(dict.fromkeys(filter(None, cells))) for cells in _spread(header).to_numpy().T]
    return pd.Series(names, header.columns, dtype=object)
