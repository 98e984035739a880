"""Read a text file or a workbook: bytes to cells, cells to a table, text to numbers."""

from collections.abc import Collection
from inspect import signature
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from course_lib.errors import CourseError
from course_lib.support.language import tr
from course_lib.tables.cells import Sheet
from course_lib.tables.columns import read_columns
from course_lib.tables.layout import cut_table
from course_lib.tables.limits import check_file_size
from course_lib.tables.report import Reading, Source
from course_lib.tables.text_files import read_text_file
from course_lib.tables.totals import without_sums
from course_lib.tables.workbooks import XLS, ZIP, read_workbook

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods")


def read_table(path: str | PathLike[str], **options: Any) -> pd.DataFrame:
    """The table in a text file or a workbook: numbers as float64, the rest as text, gaps as NaN.

    `table.attrs["notes"]` says what was understood. Rows count from 1: `header` is the one with the column
    names, or None; `skip` lists rows to leave out, and `keep` rows to bring back as data.
    """
    if isinstance(table := understand(path, **options).table, CourseError):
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
    skip: Collection[int] = (),
    keep: Collection[int] = (),
) -> Reading:
    """How `read_table` reads the file, row by row. Raises only if the file gives no cells."""
    if not all(isinstance(rows, Collection) and all(map(pd.api.types.is_integer, rows)) for rows in (skip, keep)):
        raise CourseError(tr("Set skip and keep to lists of row numbers, such as [2, 15]."))
    reading, name = Reading(keep=list(keep)), Path(path).name
    found = _open(Path(path).expanduser(), sheet, encoding, separator, reading)
    try:
        body, names = cut_table(found, header, list(skip), keep_totals, reading)
        originals = found.originals.loc[body.index, body.columns].set_axis(names, axis=1)
        table = read_columns(body.set_axis(names, axis=1), originals, decimal, found.separator, reading)
    except CourseError as error:
        reading.table = error
        return reading
    body = body if keep_totals else without_sums(table, body, reading)
    reading.rows = body.index.tolist()
    table, originals = (frame.loc[body.index].reset_index(drop=True) for frame in (table, originals))
    reading.notes.insert(0, tr("Rows read: {rows}. Columns: {columns}.", rows=len(table), columns=table.shape[1]))
    table.attrs.update(notes=reading.notes, source=Source(name, reading.sheet, reading.rows, table.copy(), originals))
    reading.table = table
    return reading


read_table.__signature__ = signature(understand).replace(return_annotation=pd.DataFrame)  # type: ignore[attr-defined]


def _open(path: Path, sheet: str | int | None, encoding: str | None, separator: str | None, reading: Reading) -> Sheet:
    try:
        if not path.is_file():
            raise CourseError(tr("There is no file at {path}. Check its name and its folder.", path=path))
        check_file_size(path.stat().st_size)
        data = path.read_bytes()
    except OSError:
        raise CourseError(tr("The file {path} cannot be opened. Close it in other programs.", path=path)) from None
    if data.startswith((b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"GIF8")) or data[8:12] in (b"WEBP", b"heic"):
        raise CourseError(tr("This is a PDF file or an image. Put its table in a spreadsheet, saved as xlsx or CSV."))
    is_workbook = data.startswith((ZIP, XLS))
    found = read_workbook(data, sheet, reading) if is_workbook else read_text_file(data, encoding, separator, reading)
    if len(reading.sheets) < 2 and not any(found.cells.to_numpy().flat):
        raise CourseError(tr("The file is empty."))
    reading.cells = found.cells
    return found
