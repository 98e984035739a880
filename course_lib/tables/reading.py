"""Read a CSV or Excel file: bytes to cells, cells to a table, text to numbers."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Literal

import pandas as pd

from course_lib.errors import CourseError
from course_lib.language import tr
from course_lib.tables.columns import read_columns
from course_lib.tables.layout import cut_table
from course_lib.tables.limits import check_file_size
from course_lib.tables.results import Reading, Source
from course_lib.tables.text_files import read_text_file
from course_lib.tables.totals import without_sums
from course_lib.tables.workbooks import XLS, XLSX, read_workbook

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods")


def read_table(
    path: str | PathLike[str],
    *,
    header: int | Literal["auto"] | None = "auto",
    sheet: str | int | None = None,
    decimal: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    keep_totals: bool = False,
    skip: Iterable[int] = (),
    keep: Iterable[int] = (),
) -> pd.DataFrame:
    """The table in a CSV or Excel file: numbers as float64, the rest as text, gaps as NaN.

    `table.attrs["notes"]` says what was understood and what was left out. The options settle what
    a file leaves unclear:

    header: the number of the row with the column names, counting from 1; None if there is none.
    sheet: a sheet's name, or its number counting from 1.
    decimal: the decimal mark, "." or ",".
    separator: the character between the cells of a text file.
    encoding: that of a text file, such as "cp1252".
    keep_totals: read total rows as data.
    """
    table = understand(
        path,
        header=header,
        sheet=sheet,
        decimal=decimal,
        separator=separator,
        encoding=encoding,
        keep_totals=keep_totals,
        skip=skip,
        keep=keep,
    ).table
    if isinstance(table, CourseError):
        raise table
    return table


def understand(
    path: str | PathLike[str],
    *,
    header: int | Literal["auto"] | None = "auto",
    sheet: str | int | None = None,
    decimal: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    keep_totals: bool = False,
    skip: Iterable[int] = (),
    keep: Iterable[int] = (),
) -> Reading:
    """How `read_table` reads the file, row by row."""
    if decimal not in (None, ".", ","):
        raise CourseError(tr('Set decimal to "." or ",", or leave it out.'))
    if separator is not None and (len(separator) != 1 or separator in '"\r\n '):
        raise CourseError(tr('Set separator to one character, such as ";", or leave it out.'))
    reading = Reading(keep=frozenset(keep))
    data = _read_bytes(Path(path).expanduser())
    if data.startswith(b"%PDF"):
        raise CourseError(tr("This is a PDF file, not a table. Copy its table into a spreadsheet, and save that."))
    if data.startswith((XLSX, XLS)):
        source = read_workbook(data, sheet, reading)
    else:
        source = read_text_file(data, encoding, separator, reading.notes)
    if not source.cells.astype(bool).any(axis=None):
        raise CourseError(tr("The file is empty."))
    reading.cells = source.cells
    reading.left_out = {row: tr("Left out by you") for row in skip if row in source.cells.index}
    source.cells = source.cells.drop(index=list(reading.left_out))
    try:
        cells, columns = cut_table(source, header, keep_totals, reading)
        table = read_columns(cells, decimal, source.separator, reading.notes)
    except CourseError as error:
        reading.table = error
        return reading
    if not keep_totals:
        table = without_sums(table, cells, reading)
    reading.rows = table.index.tolist()
    reading.table = table = table.reset_index(drop=True)
    originals = (reading.cells if source.originals is None else source.originals).loc[reading.rows, columns]
    originals = originals.set_axis(table.index).set_axis(table.columns, axis=1)
    table.attrs["source"] = Source(Path(path).name, reading.sheet, reading.rows, table.copy(), originals)
    summary = tr("Rows read: {rows}. Columns: {columns}.", rows=len(table), columns=table.shape[1])
    table.attrs["notes"] = [summary, *reading.notes]
    return reading


def _read_bytes(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise CourseError(tr("There is no file at {path}. Check its name and its folder.", path=path))
        check_file_size(path.stat().st_size)
        return path.read_bytes()
    except OSError:
        raise CourseError(
            tr("The file {path} cannot be opened. If another program has it open, close it there.", path=path)
        ) from None
