"""From the bytes of a text file to its cells."""

import csv
import io
import re
from collections import Counter
from itertools import filterfalse, islice

import chardet
import pandas as pd

from course_lib.errors import CourseError
from course_lib.support.language import tr, translatable
from course_lib.tables.cells import Sheet, grid, visible
from course_lib.tables.limits import MAX_ROWS, check_shape
from course_lib.tables.numerals import is_number
from course_lib.tables.report import Reading

ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1256", "cp1252"]
SEPARATORS = "\t;؛|،,"  # On a tie the comma loses, because numbers and names hold it too.
# A line in which the comma marks decimals, or in which spaces do the work of tabs.
NOT_SPLIT_BY = {",": re.compile(r"[;\t؛]-?\d+,\d|\d,\d+[;\t؛]"), "\t": re.compile(r"\d {2,}-?\d")}
COMMENTS = re.compile(r"(#(?![,;\t]).*\n+)*")
MARKUP = re.compile(r"\s*(<(!doctype|\?xml|html|head|meta|style|table|div|body)\b|\[?\s*\{\s*\"|mime-version:)", re.I)

MIXED = translatable("The file has a damaged character, or mixes two encodings. Save it from its source as UTF-8.")
NOT_AS = translatable("The file cannot be read as {encoding}. Change encoding, or leave it out.")
READ_AS = translatable("Read as text, with the encoding {encoding} and the separator «{separator}».")
QUOTE = translatable("Row {row} has a misplaced quotation mark or a very long cell. Correct it, or set separator.")


def read_text_file(data: bytes, encoding: str | None, separator: str | None, reading: Reading) -> Sheet:
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise CourseError(tr('Set separator to one character, such as ";", or leave it out.'))
    text, encoding = _decode(data, encoding)
    text = visible(text).replace("\r\n", "\n").replace("\r", "\n")
    if MARKUP.match(text):
        raise CourseError(tr("Despite its name, this is a web page, XML or JSON. Save it from Excel as xlsx or CSV."))
    comments = found[0] if (found := COMMENTS.match(text)) else ""
    text = text.removeprefix(comments)
    separator = separator or _sniff(text)
    reading.notes.append(tr(READ_AS, encoding=encoding, separator=separator.replace("\t", "Tab")))
    return _split(comments.split("\n")[:-1], text, separator)


def _decode(data: bytes, chosen: str | None) -> tuple[str, str]:
    encoding = chosen or chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if not encoding:
        raise CourseError(
            tr('This is not a CSV or Excel file. If it is text, set encoding, as in encoding="utf-16-le".')
        )
    # Any bytes are valid in a Windows code page, so UTF-8 with a damaged byte would pass for one, garbled.
    if not chosen and encoding.startswith("Windows"):
        beyond_ascii = re.sub("[\0-\x7f]+", "", data.decode(errors="replace"))
        if beyond_ascii.count("\ufffd") <= len(beyond_ascii) / 2:
            raise CourseError(tr(MIXED))
    try:
        return data.decode(encoding), encoding
    except (LookupError, UnicodeError, TypeError):
        raise CourseError(tr(NOT_AS, encoding=chosen) if chosen else tr(MIXED)) from None


def _sniff(text: str) -> str:
    """The mark that splits the most lines evenly, or the space if it does better and sets numbers apart."""
    lines = [line for line in re.sub('"[^"]*"', "_", text[:200_000]).split("\n")[:200] if line.strip()]
    even = {}
    for mark in SEPARATORS:
        split = filterfalse(NOT_SPLIT_BY[mark].search, lines) if mark in NOT_SPLIT_BY else lines
        even[mark] = max(Counter(line.count(mark) for line in split if mark in line).values(), default=0)
    best, fields = max(even, key=even.__getitem__), [line.split() for line in lines]
    numeric = Counter(len(row) for row in fields if sum(map(is_number, row[:20])) >= len(row[:20]) / 2 >= 1)
    for width, count in numeric.most_common(1):
        alike = sum(len(row) == width for row in fields)
        one_column = len(fields[0]) == 1 and all(is_number(line.strip()) for line in lines[1:])  # Such as 1 250.
        if alike > even[best] * (1.2 if best in ",\t" else 2.2) and count >= len(lines) / 3 and not one_column:
            return " "
    return best if even[best] > 1 else ","


def _split(comments: list[str], text: str, separator: str) -> Sheet:
    """A comment is one cell, but the last may name the columns."""
    if separator == " ":
        text = re.sub(r"(?m)^ | $", "", re.sub("[ \t]+", " ", text))
    elif '"' in text:
        sep = re.escape(separator)
        text = re.sub(f'" +(?=[{sep}\n]|$)', '"', text)  # Padding after a closing quote.
        # Words after a closing quote, as in a title: "Rents" 2024. After a separator, a quote would open a cell.
        text = re.sub(f'(?m)^"[^"\n]*[^"\n {sep}]"(?!")[^\n{sep}]+', lambda m: '"' + m[0].replace('"', "") + '"', text)
    check_shape(cells=text.count(separator))
    # Without `strict`, a quote that is never closed would swallow the rows below it.
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    cells, widths, problem = list(comments), [1] * len(comments), ""
    try:
        for row in islice(reader, MAX_ROWS + 1):
            cells += row
            widths.append(len(row))
    except csv.Error:
        problem = tr(QUOTE, row=len(widths) + 1)
        widths = [1] * len(cells := [*comments, *text.split("\n")])
    if comments and (last := len(comments) - 1) + 1 < len(widths):
        names = comments[last].lstrip("# ").split(separator.strip(" ") or None)
        if len(names) == widths[last + 1] > 1:
            cells[last : last + 1], widths[last] = names, len(names)
    laid = grid(list(map(str.strip, cells)), widths)
    return Sheet(laid, laid, pd.Series(widths, laid.index), separator, problem=problem)
