"""A result as an Excel workbook. Unlike CSV, it opens rightly in every locale, and =SUM(A1) stays inert text."""

import re
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from io import BytesIO
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from course_lib.projects.embedding import Embedding
from course_lib.projects.files import folder, not_written
from course_lib.projects.fitting import Fit
from course_lib.support.language import direction, tr

Columns = list[tuple[Any, list]]

FORMATS = {datetime: "yyyy-mm-dd hh:mm:ss", date: "yyyy-mm-dd", time: "hh:mm:ss", timedelta: "[h]:mm:ss"}
PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?")
DIGITS = 15  # Excel keeps no more of a number.


def of_result(result: Fit | Embedding) -> bytes:
    """Every row of the student's table as the file had it, with the new columns beside those that were used."""
    selection = result.selection
    columns = [(name, _as_given(result, name)) for name in selection.table]
    for name, values in result.added_columns.items():
        beside = np.full(len(selection.table), np.nan)
        beside[selection.used] = values
        columns.append((name, beside.tolist()))
    lines = [*str(result).splitlines(), "", *selection.table.attrs.get("notes", [])]
    # Excel does not know the marks that fence a number off. An older one keeps a minus sign in its place.
    summary = [[re.sub("[\u2066-\u2069]", "", line.replace("\u2068-", "\u200e-"))] for line in lines]
    return _book({tr("Rows"): _rows(columns), tr("Summary"): summary})


def of_table(table: pd.DataFrame) -> bytes:
    if not pd.api.types.is_integer_dtype(table.index) or table.index.name:  # Then the index is a part of the data.
        table = table.reset_index(allow_duplicates=True)
    return _book({tr("Rows"): _rows([(name, values.tolist()) for name, values in table.items()])})


def _as_given(result: Fit | Embedding, name: str) -> list:
    selection = result.selection
    values = selection.table[name].tolist()
    if not selection.source or not selection.is_as_read(name):
        return values
    originals = selection.source.originals[name][selection.table.index].tolist()
    if selection.source.sheet:
        return originals
    # A text file has no kinds of cell. A number that is written plainly there becomes a number here.
    return [
        value if isinstance(value, float) and PLAIN_NUMBER.fullmatch(text) else text
        for value, text in zip(values, originals, strict=True)
    ]


def _rows(columns: Columns) -> Iterable[Iterable]:
    return [[name for name, _ in columns], *zip(*(values for _, values in columns), strict=True)]


def _book(sheets: dict[str, Iterable[Iterable]]) -> bytes:
    import xlsxwriter  # Slow to load, and not needed until something is saved.

    content = BytesIO()
    try:
        with xlsxwriter.Workbook(content, {"constant_memory": True, "remove_timezone": True}) as book:
            _fill(book, sheets)
    except (OSError, xlsxwriter.exceptions.FileCreateError) as error:  # It works in temporary files.
        raise not_written(folder("results"), error) from None
    return content.getvalue()


def _fill(book: Any, sheets: dict[str, Iterable[Iterable]]) -> None:
    formats = {kind: book.add_format({"num_format": pattern}) for kind, pattern in FORMATS.items()}
    for title, rows in sheets.items():
        sheet = book.add_worksheet(title)
        if direction() == "rtl":
            sheet.right_to_left()
        for i, row in enumerate(rows):
            for j, value in enumerate(row):
                _write(sheet, i, j, value, formats)
        sheet.set_column(0, sheet.dim_colmax or 0, 18)


def _write(sheet: Any, i: int, j: int, value: Any, formats: dict[type, Any]) -> None:
    if pd.isna(value) is True or (isinstance(value, str) and not value):  # A gap stays an empty cell.
        return
    if isinstance(value, bool):
        sheet.write_boolean(i, j, value)
    elif isinstance(value, Real) and abs(float(value)) < (10**DIGITS if isinstance(value, int) else np.inf):
        sheet.write_number(i, j, value)
    elif style := next((style for kind, style in formats.items() if isinstance(value, kind)), None):
        sheet.write_datetime(i, j, value, style)
    else:
        sheet.write_string(i, j, str(value))
