"""Cutting the table out of a sheet, and saying what was left around it."""

import re
from typing import Literal

import numpy as np
import pandas as pd

from course_lib.errors import CourseError
from course_lib.language import later, tr
from course_lib.tables.cells import Sheet, filled
from course_lib.tables.headers import Header, column_names, find_header
from course_lib.tables.notes import leave_out, listed
from course_lib.tables.numerals import is_missing, is_number, plain
from course_lib.tables.results import Reading
from course_lib.tables.totals import without_closing_totals

FOOTNOTE = re.compile(r"(sources?|notes?|المصدر|المصادر|ملاحظة|ملاحظات|ملحوظة)\s*:|\(?\*", re.IGNORECASE)

TITLES = later("Title and extra header rows left out: {count}. Rows: {rows}.")
REPEATS = later("Rows that repeat the header or a title, left out: {count}. Rows: {rows}.")
FOOTNOTES = later("Rows of notes below the table, left out: {count}. Rows: {rows}.")
OTHER_TABLE = later("Rows of another table below, left out: {count}. Set header to read it. Rows: {rows}.")


def cut_table(
    sheet: Sheet, header: int | Literal["auto"] | None, keep_totals: bool, notes: Reading
) -> tuple[pd.DataFrame, pd.Index]:
    """The table's cells under their column names. Rows keep their numbers in the file."""
    present = filled(sheet.cells)
    cells = sheet.cells.loc[present.any(axis=1), present.any()]
    if cells.empty:
        raise CourseError(tr("The file is empty."))
    found = _choose_header(cells, header, notes)
    above, body = cells.loc[: found.end], cells.loc[found.end + 1 :]
    found.names = [row for row in found.names if row not in notes.keep]
    notes.header = [int(row) for row in found.names]
    names = above.loc[found.names]
    body = pd.concat([above[above.index.isin(notes.keep)], body])
    leave_out(above, ~above.index.isin(found.names), TITLES, notes)
    _note_empty(present, notes)

    body = leave_out(body, _repeats(body, above), REPEATS, notes)
    body = _without_side_blocks(body, names, notes)
    body = leave_out(body, _other_table(body, set(names.to_numpy().flat)), OTHER_TABLE, notes)
    body = leave_out(body, _footnotes(body, sheet.widths), FOOTNOTES, notes)
    if body.empty:
        raise CourseError(tr("There are no rows of data below the header. If there is no header, set header=None."))
    _check_widths(body, sheet.widths, found, notes)
    if not keep_totals:
        body = without_closing_totals(body, notes)
    body = _without_blank_columns(body, names, notes)
    body = _without_index(body, names, notes)
    named = body.rename(columns=column_names(names[body.columns], notes.notes))
    return named, body.columns


def _choose_header(cells: pd.DataFrame, header: int | Literal["auto"] | None, notes: Reading) -> Header:
    if header == "auto":
        found = find_header(cells)
    elif header is None:
        found = Header([], 0)
    elif isinstance(header, int | np.integer) and not isinstance(header, bool) and header in cells.index:
        found = Header([header], header)
    else:
        raise CourseError(
            tr(
                "There are no names in row {row}. Set header to the number of their row, counting from 1, "
                "or to None if there are none.",
                row=header,
            )
        )
    if found.names:
        notes.notes.append(tr("Column names come from row {row}.", row=" + ".join(map(str, found.names))))
    else:
        notes.notes.append(tr("No row is read as column names. If one holds them, set header to its number."))
    return found


def _note_empty(present: pd.DataFrame, notes: Reading) -> None:
    if rows := (~present.any(axis=1)).sum():
        notes.notes.append(tr("Empty rows left out: {count}.", count=rows))
    if columns := (~present.any()).sum():
        notes.notes.append(tr("Empty columns left out: {count}.", count=columns))


def _repeats(body: pd.DataFrame, above: pd.DataFrame) -> np.ndarray:
    """Rows that are copies of a row above the data, as on each page of a report."""
    rows, repeats = body.to_numpy(), np.zeros(len(body), dtype=bool)
    for row in above.tail(20).to_numpy():
        first = row.astype(bool).argmax()
        alike = np.flatnonzero(rows[:, first] == row[first])
        repeats[alike] |= (rows[alike] == row).all(axis=1)
    return repeats


def _without_side_blocks(body: pd.DataFrame, names: pd.DataFrame, notes: Reading) -> pd.DataFrame:
    """Leave out what lies beyond an empty column and is mostly unnamed, such as a pasted report."""
    named = filled(names if len(names) else body.head(1)).any()
    blocks = named.groupby(body.columns - np.arange(body.shape[1]))  # Adjacent columns share a block.
    kept = (blocks.transform("mean") > 0.5) | (blocks.transform("sum") == blocks.sum().max())
    if kept.all():
        return body
    has_data = filled(body.loc[:, kept]).any(axis=1)
    notes.notes.append(
        tr(
            "Columns beside the table, beyond an empty column, left out: {count} (at positions {columns}). "
            "Rows that held nothing else: {rows}.",
            count=(~kept).sum(),
            columns=listed(body.columns[~kept]),
            rows=(~has_data).sum(),
        )
    )
    return body.loc[has_data, kept]


def _other_table(body: pd.DataFrame, names: set[str]) -> np.ndarray:
    """The rows from a new header on. It follows an empty row, and has words where numbers were."""
    rows = body.to_numpy()
    for gap in np.flatnonzero(np.diff(body.index) > 1)[:100] + 1:
        numeric = [is_number(cell) for cell in rows[gap - 1]]
        for row in rows[gap : min(gap + 3, len(rows) - 1)]:
            if any(map(is_number, row)):
                break
            words = [cell for cell in row if not is_missing(cell)]
            renames = any(numeric) and not any(map(is_missing, row[numeric]))
            if renames and len(set(words)) == len(words) >= 2 and (sum(numeric) > 1 or names & set(words)):
                return np.arange(len(rows)) >= gap
    return np.zeros(len(rows), dtype=bool)


def _footnotes(body: pd.DataFrame, widths: pd.Series) -> np.ndarray:
    """Words below the last numbers, from the first row that cannot be a record with gaps."""
    tail = body.tail(30)
    numbers = tail.map(is_number)
    has_numbers = tail.index[numbers.any(axis=1)]
    last = has_numbers[-1] if len(has_numbers) else np.inf
    for row in tail.index[tail.index > last]:
        words = [column for column in tail if not is_missing(tail.at[row, column])]
        if 0 < len(words) <= min(2, body.shape[1] - 1):
            set_apart = row - 1 not in tail.index or widths[row] < widths[last]
            if set_apart or numbers[words[0]].any() or FOOTNOTE.match(tail.at[row, words[0]]):
                return np.asarray(body.index >= row)
    return np.zeros(len(body), dtype=bool)


def _check_widths(body: pd.DataFrame, widths: pd.Series, header: Header, notes: Reading) -> None:
    """A separator too many, as in an unquoted 1,234, would shift numbers into the wrong columns."""
    width = widths[header.names].max() if header.names else widths[body.index].mode().min()
    too_long = filled(body.loc[:, body.columns > width]).any(axis=1)
    if too_long.any():
        raise CourseError(
            tr(
                "Row {row} has more cells than the table has columns ({count}). Put quotation marks around "
                "any cell that holds the separator, or set header or separator.",
                row=too_long.idxmax(),
                count=width,
            )
        )
    if len(short := body.index[widths[body.index] < min(width, body.columns.max())]):
        notes.notes.append(
            tr(
                "Short rows, whose last cells count as missing: {count}. Rows: {rows}.",
                count=len(short),
                rows=listed(short),
            )
        )


def _without_blank_columns(body: pd.DataFrame, names: pd.DataFrame, notes: Reading) -> pd.DataFrame:
    blank = [column for column in body if not any(body[column].to_numpy())]
    if blank:
        notes.notes.append(
            tr(
                "Columns with no values, left out: {count} ({columns}).",
                count=len(blank),
                columns=listed(" ".join(names[column]).strip() or column for column in blank),
            )
        )
    return body.drop(columns=blank)


def _without_index(body: pd.DataFrame, names: pd.DataFrame, notes: Reading) -> pd.DataFrame:
    """Leave out unnamed columns that only number the rows, as pandas and R write them."""
    for column in body if len(names) else ():
        name = "".join(names[column])
        if body.shape[1] > 1 and re.fullmatch(r"(Unnamed: [\d.]+)?", name):
            labels = plain("\0".join(body[column].tolist())).split("\0")
            counts = all(map(str.isdecimal, labels)) and len(set(labels)) == len(labels)
            if counts and (name or {"0", "1"} & set(labels)):
                notes.notes.append(
                    tr("Column {column} has no name and only numbers the rows: left out.", column=column)
                )
                body = body.drop(columns=column)
    return body
