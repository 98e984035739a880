"""Cutting the table out of a sheet, and saying what was left around it."""

import re

import numpy as np
import pandas as pd

from course_lib.errors import CourseError
from course_lib.support.language import listed, tr, translatable
from course_lib.tables.cells import Sheet, typeable
from course_lib.tables.headers import Top, find_header, joined
from course_lib.tables.numerals import is_missing, is_number, plain, rough_size
from course_lib.tables.report import Reading, quoted
from course_lib.tables.totals import closing_totals

MOST_GAPS, MOST_TITLES, SAMPLE = 100, 3, 5  # Gaps to examine; titles over a second table; rows to compare.
FOOTNOTE = re.compile(r"(sources?|notes?|المصدر|المصادر|ملاحظة|ملاحظات|ملحوظة)\s*:|\(?\*|#", re.IGNORECASE)
TOO_LONG = translatable("Row {row} has more cells than names. Add names, quote cells with separators, or set header.")
NO_HEADER = translatable("No row is read as column names. If one holds them, set header to its number.")
BLANK = translatable("Columns with no values, left out: {count} ({columns}).")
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

    rows, end = _choose_header(cells, header, reading)
    other = _next_table(cells.loc[end + 1 :], cells.loc[rows], after_gap)
    if other and header == "auto" and len(cells.loc[end + 1 : other - 1]) < min(4, len(cells.loc[other:]) / 5):
        rows, end = _choose_header(cells.loc[other:], header, reading)  # The first was only a box above it.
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
    if (too_long := body.loc[:, body.columns > width].astype(bool).any(axis=1)).any():
        raise CourseError(tr(TOO_LONG, row=too_long.idxmax()))
    reading.mark(body, body.index[sheet.widths[body.index] < min(width, body.columns.max())], tr("too few cells"))
    reading.mark(body, filter(top.names_columns, after_gap.intersection(body.index[:100])), tr("perhaps names"))
    body = body if keep_totals else reading.without(body, closing_totals(body), tr("a total"))
    body = body.drop(columns=_idle_columns(body, names, reading))
    return body, _distinct_names(names[body.columns], reading).tolist()


def _choose_header(cells: pd.DataFrame, header: object, reading: Reading) -> tuple[list[int], int]:
    if header == "auto" and len(candidates := cells.head(500).drop(index=reading.keep, errors="ignore")):
        return find_header(candidates)
    if header in ("auto", None):
        return [], 0
    if isinstance(header, int | np.integer) and not isinstance(header, bool) and header in cells.index:
        return [int(header)], int(header)
    raise CourseError(tr("Row {row} has no names. Set header to their row, counting from 1, or to None.", row=header))


def _next_table(body: pd.DataFrame, header: pd.DataFrame, after_gap: pd.Index) -> int | None:
    """Where another table begins: after an empty row, with names that cannot be a record's words."""
    rows, names = body.to_numpy(), _words(header.to_numpy().ravel())
    for gap in np.flatnonzero(body.index[1:].isin(after_gap))[:MOST_GAPS] + 1:
        for titles, row in enumerate(rows[gap:-1][: MOST_TITLES + 1]):
            words, has_numbers = _words(row), any(map(is_number, row))
            if (row == header.to_numpy()).all(axis=1).any() or (has_numbers and not words & names):
                break  # The same table goes on.
            before, after = rows[:gap][-SAMPLE:], rows[gap + titles + 1 :][:SAMPLE]
            old, new = (pd.DataFrame(part).map(rough_size).median().clip(1) for part in (before, after))
            held, holds = old.notna().to_numpy(), new.notna().to_numpy()
            renames = len(words) > 1 and len(_words(row[holds])) == holds.sum()
            # So does "Ali, ill, away", but with no title, in two columns, and with like numbers on both sides.
            unlike = (held != holds).any() or (gap > 3 and (abs(np.log10(old / new)) > 1).any())
            is_header = words & names or (renames and (titles or holds.sum() > 2 or unlike))
            if is_header and held.any() and holds.any() and sum(map(bool, row)) > 1:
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
    reading.notes.append(tr("Columns beside the table, left out: {names}.", names=listed(body.columns[~kept], 5)))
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


def _idle_columns(body: pd.DataFrame, names: pd.Series, reading: Reading) -> list[int]:
    """Columns with no values, and unnamed ones that only number the rows, as pandas and R write them."""
    idle = [column for column in body if not any(body[column].to_numpy())]
    if idle:
        reading.notes.append(tr(BLANK, count=len(idle), columns=listed((names[n] or n for n in idle), 5)))
    for column in body if reading.header else ():
        if body.shape[1] - len(idle) > 1 and re.fullmatch(r"(Unnamed: [\d.]+)?", names[column]):
            labels = set(plain("\0".join(body[column].tolist())).split("\0"))
            if len(labels) == len(body) and all(map(str.isdecimal, labels)) and (names[column] or {"0", "1"} & labels):
                reading.notes.append(tr("Column {column} only numbers the rows: left out.", column=column))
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
        reading.notes.append(tr(RENAMED, names=listed(map(quoted, names[names != written]), 5)))
    return names
