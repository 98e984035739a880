"""From the bytes of a CSV file to its cells."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from bs4 import UnicodeDammit

from course_lib.errors import CourseError
from course_lib.language import tr
from course_lib.tables.cells import Sheet, make_sheet, visible
from course_lib.tables.limits import MAX_ROWS, check_cells

SEPARATORS = "\t;؛|،,"


def read_text_file(data: bytes, encoding: str | None, separator: str | None, notes: list[str]) -> Sheet:
    text, encoding = _decode(data, encoding)
    start = text[:5000]
    if len(re.findall("[\0-\x08\x0e-\x1f]", start)) > len(start) / 20:
        raise CourseError(
            tr('This is not a CSV or Excel file. If it is text, set encoding, as in encoding="utf-16-le".')
        )
    text = visible(text)
    separator = separator or _sniff(text)
    notes.append(
        tr(
            "Read as text, with the encoding {encoding} and the separator «{separator}».",
            encoding=encoding,
            separator=separator.replace("\t", "Tab"),
        )
    )
    return _split(text, separator)


def _decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text and its encoding: the one given, a byte-order mark's, UTF-8 if valid, or Windows Arabic."""
    if encoding is None:
        decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1256"])
        return decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    try:
        return data.decode(encoding), encoding
    except (LookupError, UnicodeError, TypeError):
        raise CourseError(
            tr("The file cannot be read as {encoding}. Change encoding, or leave it out.", encoding=encoding)
        ) from None


def _sniff(text: str) -> str:
    """The mark that splits the most lines evenly. On a tie the comma loses, because numbers and names hold it too."""
    lines = re.sub('"[^"]*"', "", text[:50_000]).splitlines()[:200]

    def even_lines(mark: str) -> int:
        return max(Counter(line.count(mark) for line in lines if mark in line).values(), default=0)

    best = max(SEPARATORS, key=even_lines)
    return best if even_lines(best) > 1 else ","


def _split(text: str, separator: str) -> Sheet:
    check_cells(text.count(separator))
    text = re.sub(f'" +(?=[{re.escape(separator)}\r\n]|$)', '"', text)  # Padding after a closing quote.
    # Without `strict`, a quote that is never closed would swallow the rows below it.
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=True)
    cells: list[str] = []
    widths: list[int] = []
    try:
        for row in islice(reader, MAX_ROWS + 1):
            cells += map(str.strip, row)
            widths.append(len(row))
    except csv.Error:
        raise CourseError(
            tr(
                "Row {row} has a misplaced quotation mark or a very long cell. "
                "Correct it in the file, or set separator.",
                row=len(widths) + 1,
            )
        ) from None
    return make_sheet(cells, widths, separator)
