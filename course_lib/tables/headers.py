"""Finding the rows that name the columns, from where the columns change kind."""

import re
from itertools import takewhile

import numpy as np
import pandas as pd

from course_lib.errors import CourseError
from course_lib.support.language import tr, translatable
from course_lib.tables.cells import typeable
from course_lib.tables.numerals import is_missing, is_number, plain, rough_size

WHOLE = re.compile(r"\(?(\d{1,4})\)? ?(م|هـ?)?\**")
UNCLEAR = translatable(
    "Row {row} could be column names or data. Set header={row} if it holds names, or else header=None."
)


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

    def whole_numbers(self, row: int) -> list[int]:
        """The row's numbers, if all of them could be years or the numbers of columns."""
        found = [WHOLE.fullmatch(plain(cell)) for cell in self.cells.loc[row][self.numbers.loc[row]]]
        return [int(match[1]) for match in found if match] if all(found) else []

    def continues_header(self, row: int) -> bool:
        """Whether it holds units or more names, and is not a record such as "Ali, absent"."""
        cells, words = self.cells.loc[row], self.words.loc[row]
        new, over_numbers = words & ~cells.isin(self.cells.loc[: row - 1].iloc[-1]), words & self.numeric
        names = cells[over_numbers].nunique() > 1 or over_numbers.sum() >= new.sum() > 0
        return names or not words.any() or self.numbers.loc[row].any()

    def flaws(self, rows: list[int]) -> int:
        """How many columns these rows leave without a name of their own."""
        return self.cells.shape[1] - len(set(map(typeable, joined(self.cells.loc[rows]))) - {""})


def find_header(cells: pd.DataFrame, merged_across: set[tuple[int, int]]) -> tuple[list[int], int]:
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
    while rows[0] - 1 in widths.index and _names_groups(top, rows[0] - 1, rows, merged_across):
        rows.insert(0, rows[0] - 1)
    return rows, end


def _names_groups(top: Top, row: int, header: list[int], merged_across: set[tuple[int, int]]) -> bool:
    """Whether a row above the header names groups of columns. A title starts in the first column, and stands alone."""
    own = top.cells.loc[row].astype(bool) & (top.cells.loc[row] != top.cells.loc[header[0]])
    if own.any() and not own.iloc[0] and all((row, column) in merged_across for column in own.index[own]):
        return True
    covers = _spread(top.cells.loc[[row, *header]]).loc[row][top.numeric].astype(bool).mean() > 0.5
    return covers and (own.sum() > 1 or not own.iloc[0]) and top.flaws([row, *header]) < top.flaws(header)


def _first_record(top: Top) -> int:
    """The first row whose numbers are data, past details such as "Year, 2024" and numbers that are names."""
    rows = top.cells.index[(top.numbers & top.numeric).any(axis=1)]
    for row in top.cells.index[1:][top.widths.cummax().iloc[:-1] <= max(2, top.widths.max() / 2)]:  # Below short rows.
        above = top.widths.loc[: row - 1]
        stands_out = top.widths[row] > max(2, above.max()) or (row - 1 not in above and above.index[0] in rows)
        holds_names = top.names_columns(row) or _is_run([year for year in top.whole_numbers(row) if year > 1000])
        if stands_out and holds_names and row < rows[-1] and top.words.loc[above.index].any(axis=1).all():
            rows = rows[rows >= row]
    return next((row for row in rows[:-1] if not _numbers_are_names(top, row, row > rows[0])), rows[-1])


def _is_run(numbers: list[int]) -> bool:
    """Whether three or more go up or down evenly, or two are consecutive years."""
    steps = set(np.diff(list(dict.fromkeys(numbers))))
    return len(steps) == 1 and (len(set(numbers)) > 2 or (steps <= {1, -1} and numbers[0] > 1000))


def _numbers_are_names(top: Top, row: int, under_such: bool) -> bool:
    """Whether the row's numbers name their columns. `under_such` if that is true of a row above it."""
    cells, held, numbers = top.cells.loc[row], top.numbers.loc[row], top.whole_numbers(row)
    above, below = top.cells.loc[: row - 1], top.cells.loc[row + 1 :].head(20)
    named = under_such or any(map(top.names_columns, above.index[-5:]))  # The columns have names already.
    labels = ~top.numbers.loc[row + 1 :].any() & top.words.loc[row + 1 :].any()  # The columns of text.
    if not named and any(cell not in below.to_numpy() for cell in cells[top.words.loc[row] & top.numeric]):
        return True  # A word over a column of numbers.
    if numbers and (len(numbers) > 1 or not named) and all(re.search("[مه]", cell) for cell in cells[held]):
        return not any(re.search(r"\d ?[مه]", cell) for cell in below.loc[:, held].to_numpy().flat)  # As in 2024م.

    # Columns are numbered 1, 2, 3. A run of numbers tells nothing if the rows below are runs too.
    run = _is_run(numbers) and sum(_is_run(top.whole_numbers(other)) for other in below.index) < len(below) / 2
    if len(numbers) > 1 and numbers[0] < 2 and set(np.diff(numbers)) == {1}:
        from_pandas = numbers[0] == 0 and above.empty and (run or not cells.iloc[0])
        in_brackets = all(cell.startswith("(") for cell in cells[held])
        return from_pandas or in_brackets or (run and ((held & labels).any() or (not named and labels.any())))
    if not numbers or not all(1000 <= number <= 2200 for number in numbers):
        if run and labels.any() and not named:
            raise CourseError(tr(UNCLEAR, row=row))
        return False

    # Or they are named by years.
    values = below.loc[:, held].map(rough_size).to_numpy(float)
    if (named or not run) and (abs(values - numbers) <= 100).sum() > np.isfinite(values).sum() / 2:
        return False  # Like the numbers below it.
    unlabelled = labels.any() and not above.empty and cells[labels].isin(["", *above.iloc[-1]]).all()
    close = len(numbers) > 1 and abs(np.diff(numbers)).max() <= 25
    over_names = top.names_columns(below.index[0]) or top.words.loc[below.index[0], held].all()
    if unlabelled or (close and under_such) or (run and labels.any() and np.ptp(numbers) + 1 == len(numbers) > 2):
        return True  # Names, even under other names.
    if not (named or run or close or over_names):
        raise CourseError(tr(UNCLEAR, row=row))
    return not named


def _spread(header: pd.DataFrame) -> pd.DataFrame:
    """A name over several lower ones is written once, over the first: repeat it over the others."""
    cells = header.to_numpy(copy=True)
    for row, column in np.ndindex(cells.shape):
        under = cells[row + 1 :, column - 1 : column + 1]
        if column and not cells[row, column] and under.astype(bool).any(axis=0).all():
            same_group = (cells[:row, column] == cells[:row, column - 1]).all()
            if same_group and under[0, 0] != cells[row, column - 1]:
                cells[row, column] = cells[row, column - 1]
    return pd.DataFrame(cells, header.index, header.columns, dtype=object)


def joined(header: pd.DataFrame) -> pd.Series:
    """Each column's name, from its cells in the header's rows."""
    names = [" ".join(dict.fromkeys(filter(None, cells))) for cells in _spread(header).to_numpy().T]
    return pd.Series(names, header.columns, dtype=object)
