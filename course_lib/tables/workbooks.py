"""From the bytes of an Excel workbook to the cells of one sheet."""

import io
import re
import zipfile
import zlib

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from course_lib.errors import CourseError
from course_lib.language import tr
from course_lib.tables.cells import Sheet, Stored, make_sheet, visible
from course_lib.tables.limits import check_shape, check_unpacked_size
from course_lib.tables.notes import listed
from course_lib.tables.numerals import is_number
from course_lib.tables.results import Reading

XLSX, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # How each kind of file begins.
CELL_ADDRESS = re.compile(rb""" r=["']([A-Z]{1,7})(\d{1,10})["'][^<>/]*>""")  # Of a cell with content.
SHARED_TEXT = re.compile(rb""" t=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,10})<""")


def read_workbook(data: bytes, sheet: str | int | None, notes: Reading) -> Sheet:
    try:
        if data.startswith(XLSX):
            _check_archive(data)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            name, cells = _choose_sheet(book, sheet)
            notes.sheets, notes.sheet = book.sheet_names, name
            others = [other for other in book.sheet_names if other != name]
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError):
        raise CourseError(
            tr("The workbook is damaged, locked with a password, or not from Excel. Save it again as xlsx or CSV.")
        ) from None
    notes.notes.append(tr("Sheet read: «{name}».", name=name))
    if others:
        notes.notes.append(tr("Other sheets, which you can choose with sheet: {names}.", names=listed(others, 20)))
    return cells


def _choose_sheet(book: CalamineWorkbook, sheet: str | int | None) -> tuple[str, Sheet]:
    """The sheet with this name or number; by default, the first visible one that holds a number."""
    names = book.sheet_names
    if sheet is not None:
        name = names[sheet - 1] if isinstance(sheet, int) and 1 <= sheet <= len(names) else str(sheet)
        if name not in names:
            raise CourseError(
                tr(
                    "There is no sheet «{name}». Set sheet to a number from 1, or to one of: {names}.",
                    name=name,
                    names=listed(names, 20),
                )
            )
        return name, _cells(book, name)
    for about in book.sheets_metadata:
        if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
            found = _cells(book, about.name)
            if any(map(is_number, filter(None, found.cells.to_numpy().flat))):
                return about.name, found
    raise CourseError(tr("No visible sheet holds a number. Set sheet to one of: {names}.", names=listed(names, 20)))


def _cells(book: CalamineWorkbook, name: str) -> Sheet:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    last_row, last_column = sheet.end or (0, 0)
    check_shape(last_row + 1, last_column + 1)
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    found = make_sheet([_text(value) for row in rows for value in row], [len(row) for row in rows])
    values = [[value.value if isinstance(value, CellError) else value for value in row] for row in rows]
    found.originals = pd.DataFrame(values, found.cells.index, found.cells.columns, dtype=object)
    return found


def _text(value: object) -> str:
    if type(value) in (float, int):
        return Stored(repr(value).removesuffix(".0"))
    return visible(value.value if isinstance(value, CellError) else str(value)).strip()


def _check_archive(data: bytes) -> None:
    """Refuse a small xlsx file that would fill the memory, before the library opens it.

    The library sets memory aside for the whole rectangle around the filled cells, and copies a
    shared text into every cell that uses it.
    """
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_unpacked_size(sum(part.file_size for part in archive.infolist()))
        parts = {part.filename: archive.open(part).read(part.file_size + 1) for part in archive.infolist()}
    texts = re.split(rb"<(?:\w+:)?si\b", parts.get("xl/sharedStrings.xml", b""))[1:]
    for xml in (xml for name, xml in parts.items() if "worksheets/" in name):
        check_shape(*_extent(xml))
        used = map(int, SHARED_TEXT.findall(xml))
        check_unpacked_size(sum(len(texts[number]) for number in used if number < len(texts)))


def _extent(xml: bytes) -> tuple[int, int]:
    """The last row and the last column of a sheet that hold something."""
    last_row, columns = 0, set()
    for address in CELL_ADDRESS.finditer(xml):
        last_row = max(last_row, int(address[2]))
        columns.add(address[1])
    return last_row, max(map(_column_number, columns), default=0)


def _column_number(letters: bytes) -> int:
    """A is 1, Z is 26, AA is 27."""
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
