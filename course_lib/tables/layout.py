"""Cutting the table out of a sheet, and saying what was left around it."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd

from course_lib.errors import CourseError
from course_lib.support.language import tr, translatable
from course_lib.tables.cells import Sheet, typeable
from course_lib.tables.headers import Top, find_header, joined
from course_lib.tables.numerals import is_missing, is_number, plain, rough_size
from course_lib.tables.report import Reading, listed, quoted
from course_lib.tables.totals import TOTAL_ROW, closing_totals

FOOTNOTE = re.compile(r"(sources?|notes?|المصدر|المصادر|ملاحظة|ملاحظات|ملحوظة)\s*:|\(?\*|#", re.IGNORECASE)
NO_NAMES = translatable(
    "There are no names in row {row}. Set header to their row's number, counting from 1, or to None."
)
TOO_LONG = translatable(
    "Row {row} has more cells than the header. Quote any cell that holds the separator, or set header."
)
NO_HEADER = translatable("No row is read as column names. If one holds them, set header to its number.")
BLANK = translatable("Columns with no values, left out: {count} ({columns}).")
INDEX = translatable("Column {column} has no name and only numbers the rows: left out.")
BESIDE = translatable("Columns beside the table, beyond an empty column, left out: {columns}.")
RENAMED = translatable("Columns renamed, because their names were empty, repeated or hard to type: {names}.")


def cut_table(sheet: Sheet, header: object, skip: list, keep_totals: bool, reading: Reading) -> tuple:
    """The table's cells, numbered as in the sheet, and the names of its columns."""
    if sheet.problem:
        raise CourseError(sheet.problem)
    present = sheet.cells.astype(bool)
    cells = sheet.cells.loc[present.any(axis=1), present.any()]
    after_gap = cells.index[1:][np.diff(cells.index) > 1]
    if empty := len(present) - len(cells):
        reading.notes.append(tr("Empty rows left out: {count}.", count=empty))
    cells = reading.without(cells, cells.index.intersection(skip), tr("your choice"))

    rows, end = _choose_header(cells, header, sheet, reading)
    other = _next_table(cells.loc[end + 1 :], cells.loc[rows], after_gap)
    if other and header == "auto" and len(cells.loc[end + 1 : other - 1]) < min(4, len(cells.loc[other:]) / 5):
        rows, end = _choose_header(cells.loc[other:], header, sheet, reading)  # The first was only a box above it.
        other = _next_table(cells.loc[end + 1 :], cells.loc[rows], after_gap)
    reading.header = [int(row) for row in rows]
    reading.notes.append(tr("Column names come from row {row}.", row=listed(rows)) if rows else tr(NO_HEADER))

    above, names = cells.loc[:end], joined(cells.loc[rows])
    body = reading.without(cells.drop(index=rows), above.index.difference(rows), tr("a title or an extra header"))
    body = reading.without(body, body.loc[other:].index if other else [], tr("another table: set header to read it"))
    alike = body[body.iloc[:, 0].isin(above.iloc[:, 0])]  # Looking at one column first is quicker.
    repeats = alike.index[pd.MultiIndex.from_frame(alike).isin(list(map(tuple, above.to_numpy())))]
    body = reading.without(body, repeats, tr("a repeat of the header or a title"))
    body = _without_side_blocks(body, names, reading)
    top = Top(body)
    body = reading.without(body, _footnotes(body, top, sheet.widths, after_gap), tr("a note below the table"))
    if body.empty:
        raise CourseError(tr("There are no rows of data below the header. If there is no header, set header=None."))
    # A separator too many, as in an unquoted 1,234, would shift numbers into the wrong columns.
    width = sheet.widths[rows].max() if rows else sheet.widths[body.index].mode().min()
    if rows and sheet.separator in (" ", "\t") and _has_row_names(body, width, sheet.separator):
        names, width = names.shift(fill_value=""), width + 1
    if (too_long := body.loc[:, body.columns > width].astype(bool).any(axis=1)).any():
        raise CourseError(tr(TOO_LONG, row=too_long.idxmax()))
    reading.mark(body, body.index[sheet.widths[body.index] < min(width, body.columns.max())], tr("too few cells"))
    reading.mark(body, filter(top.names_columns, after_gap.intersection(body.index[:100])), tr("perhaps names"))
    body = body if keep_totals else reading.without(body, closing_totals(body), tr(TOTAL_ROW))
    body = body.drop(columns=_idle_columns(body, names, reading))
    return body, _distinct_names(names[body.columns], reading).tolist()


def _choose_header(cells: pd.DataFrame, header: object, sheet: Sheet, reading: Reading) -> tuple[list[int], int]:
    if header == "auto":
        candidates = cells.head(500).drop(index=reading.keep, errors="ignore")
        return find_header(candidates, sheet.merged_across) if len(candidates) else ([], 0)
    if header is None:
        return [], 0
    if isinstance(header, int | np.integer) and not isinstance(header, bool) and header in cells.index:
        return [int(header)], int(header)
    raise CourseError(tr(NO_NAMES, row=header))


def _next_table(body: pd.DataFrame, header: pd.DataFrame, after_gap: pd.Index) -> int | None:
    """Where another table begins: after an empty row, with names that cannot be a record's words."""
    rows, names = body.to_numpy(), _words(header.to_numpy().ravel())
    for gap in np.flatnonzero(body.index[1:].isin(after_gap))[:100] + 1:
        before = rows[max(0, gap - 5) : gap]
        numeric = np.vectorize(is_number)(before).any(axis=0)
        for place in range(gap, min(gap + 4, len(rows) - 1)) if numeric.any() else ():
            row, after = rows[place], rows[place + 1 : place + 6]
            if (row == header.to_numpy()).all(axis=1).any():
                break
            words, holds = _words(row), np.vectorize(is_number)(after).any(axis=0)
            if words & names and sum(map(bool, row)) > 1 and holds.any():
                return body.index[gap]
            if any(map(is_number, row)):
                break
            if len(words) > 1 and holds.any() and len(_words(row[holds])) == holds.sum():
                differs = (holds & ~numeric).any() or (row.astype(bool) != before.astype(bool).any(axis=0)).any()
                old, new = (pd.DataFrame(part).map(rough_size).median().clip(1) for part in (before, after))
                if differs or place > gap or holds.sum() > 2 or (gap > 3 and (abs(np.log10(old / new)) > 1).any()):
                    return body.index[gap]
    return None


def _words(cells: np.ndarray) -> set[str]:
    return {cell for cell in cells if not is_missing(cell) and not is_number(cell)}


def _without_side_blocks(body: pd.DataFrame, names: pd.Series, reading: Reading) -> pd.DataFrame:
    """Leave out what lies beyond an empty column and is mostly unnamed, such as a pasted report."""
    named = names.astype(bool) if reading.header else body.head(1).astype(bool).any()
    blocks = named.groupby(body.columns - np.arange(body.shape[1]))  # Adjacent columns share a block.
    kept = (blocks.transform("mean") > 0.5) | (blocks.transform("sum") == blocks.sum().max())
    if kept.all():
        return body
    reading.notes.append(tr(BESIDE, columns=listed(body.columns[~kept])))
    beside = body.index[~body.loc[:, kept].astype(bool).any(axis=1)]
    return reading.without(body, beside, tr("beside the table")).loc[:, kept]


def _footnotes(body: pd.DataFrame, top: Top, widths: pd.Series, after_gap: pd.Index) -> pd.Index:
    """Words below the last numbers, from the first row that cannot be a record with gaps."""
    tail = body.tail(100)
    counted = top.numbers.sum() >= top.words[top.numbers.any(axis=1)].sum()  # Not a column of names over notes 1, 2.
    last = tail.index[tail.loc[:, counted & top.numeric].map(is_number).any(axis=1)].max()
    for row in tail.index[tail.index > last]:
        words = [column for column in tail if not is_missing(tail.at[row, column]) or column == widths[row] == 1]
        if 0 < len(words) <= min(2, body.shape[1] - 1):
            set_apart = row in after_gap or widths[row] < widths[last]
            if set_apart or top.numeric[words[0]] or FOOTNOTE.match(tail.at[row, words[0]]):
                return tail.loc[row:].index
    return tail.index[:0]


def _has_row_names(body: pd.DataFrame, width: int, separator: str) -> bool:
    """Whether each row begins with a name of its own, for which the header has no cell, as R writes tables."""
    if body.shape[1] != width + 1 or not body.iloc[:, -1].all() or not (first := body.iloc[:, 0]).is_unique:
        return False
    split = any((body[left] + separator + body[right]).map(is_number).all() for left, right in pairwise(body))  # 1 250
    return not split and (not any(map(is_number, first)) or first.tolist() == [str(n + 1) for n in range(len(first))])


def _idle_columns(body: pd.DataFrame, names: pd.Series, reading: Reading) -> list[int]:
    """Columns with no values, and unnamed ones that only number the rows, as pandas and R write them."""
    idle = [column for column in body if not any(body[column].to_numpy())]
    if idle:
        reading.notes.append(tr(BLANK, count=len(idle), columns=listed(names[column] or column for column in idle)))
    for column in body if reading.header else ():
        if body.shape[1] - len(idle) > 1 and re.fullmatch(r"(Unnamed: [\d.]+)?", names[column]):
            labels = set(plain("\0".join(body[column].tolist())).split("\0"))
            if len(labels) == len(body) and all(map(str.isdecimal, labels)) and (names[column] or {"0", "1"} & labels):
                reading.notes.append(tr(INDEX, column=column))
                idle.append(column)
    return idle


def _distinct_names(written: pd.Series, reading: Reading) -> pd.Series:
    names = written.map(typeable).astype(object)
    for column in names.index[names.duplicated() | (names == "")]:
        name = f"{names[column] or 'column'}_{column}"
        while name in names.to_numpy():
            name += "_"
        names[column] = name
    if reading.header and (names != written).any():
        reading.notes.append(tr(RENAMED, names=listed(map(quoted, names[names != written]))))
    return names
