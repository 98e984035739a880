"""From the bytes of a workbook to the cells of one sheet."""

import io
import re
import zipfile
import zlib

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, CellError, MergedCellsNotSupported, SheetVisibleEnum

from course_lib.errors import CourseError
from course_lib.support.language import listed, tr, translatable
from course_lib.tables.cells import Sheet, grid, visible
from course_lib.tables.limits import check_shape, check_unpacked_size
from course_lib.tables.numerals import NO_RESULT, is_number
from course_lib.tables.report import Reading

ZIP, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # How each kind of file begins.
CELL_ROW = re.compile(rb""" r=["'][A-Z]{1,7}(\d{1,10})["'][^<>/]*>""")  # Of a cell with content.
CELL_COLUMN = re.compile(rb""" r=["']([A-Z]{1,7})\d{1,10}["'][^<>/]*>""")
SHARED_TEXT = re.compile(rb""" t=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,10})<""")
FORMULA = rb'(<c r="\w+")(?![^<>]*t="str")[^<>]*><f\b[^<>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v>%s</v>)?</c>'
XLSXWRITER = b'calcId="124519" fullCalcOnLoad="1"'  # It computes nothing, and saves 0 as every result.

DAMAGED = translatable("The workbook is damaged, locked with a password, or not from Excel. Save it as xlsx or CSV.")
NO_SHEET = translatable("There is no sheet «{name}». Set sheet to a number from 1, or to one of: {names}.")
UNCOMPUTED = translatable("Formulas with no result count as missing, in rows {rows}. Open the file and save it again.")


def read_workbook(data: bytes, sheet: str | int | None, reading: Reading) -> Sheet:
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(_checked(data) if data.startswith(ZIP) else data)) as book:
            reading.sheets = book.sheet_names
            reading.sheet, found = _choose_sheet(book, sheet)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, IndexError):
        raise CourseError(tr(DAMAGED)) from None
    reading.notes.append(tr("Sheet read: «{name}».", name=reading.sheet))
    if others := [other for other in reading.sheets if other != reading.sheet]:
        reading.notes.append(tr("Other sheets, which you can choose with sheet: {names}.", names=listed(others, 20)))
    if (uncomputed := found.cells.isin([NO_RESULT])).any(axis=None):
        reading.notes.append(tr(UNCOMPUTED, rows=listed(found.cells.index[uncomputed.any(axis=1)], 10)))
        found.originals[uncomputed] = ""
    return found


def _choose_sheet(book: CalamineWorkbook, sheet: str | int | None) -> tuple[str, Sheet]:
    """The sheet with this name or number; by default, the first visible one that holds a number."""
    names = book.sheet_names
    if sheet is None:
        shown = [about.name for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible]
        for name in shown:
            found = _cells(book, name)
            if any(map(is_number, filter(None, found.cells.to_numpy().flat))):
                return name, found
        sheet = (shown or names)[0]
    name = names[sheet - 1] if isinstance(sheet, int) and 1 <= sheet <= len(names) else str(sheet)
    if name not in names:
        raise CourseError(tr(NO_SHEET, name=name, names=listed(names, 20)))
    return name, _cells(book, name)


def _cells(book: CalamineWorkbook, name: str) -> Sheet:
    try:
        merges = (sheet := book.get_sheet_by_name(name, load_merged_cells=True)).merged_cell_ranges
    except MergedCellsNotSupported:  # In ods files.
        sheet, merges = book.get_sheet_by_name(name, load_merged_cells=False), []
    check_shape(*(last + 1 for last in sheet.end or (0, 0)))
    rows: list[list] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for (top, left), (bottom, _) in merges:
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row) and row.count("") < len(row):  # An empty row stays empty.
                row[left] = rows[top][left]
    values = [value.value if type(value) is CellError else value for row in rows for value in row]
    widths = [len(row) for row in rows]
    shown = [repr(v).removesuffix(".0") if type(v) is float else visible(str(v)).strip() for v in values]
    cells = grid(shown, widths)
    return Sheet(cells, grid(values, widths), pd.Series(widths, cells.index))


def _checked(data: bytes) -> bytes:
    """The archive, with uncomputed formulas marked. One that would fill the memory is refused before opening."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_unpacked_size(sum(part.file_size for part in archive.infolist()))
        parts = {part.filename: archive.open(part).read(part.file_size + 1) for part in archive.infolist()}
    texts = re.split(rb"<(?:\w+:)?si\b", parts.get("xl/sharedStrings.xml", b""))[1:]
    uncomputed = re.compile(FORMULA % (b"0?" if XLSXWRITER in parts.get("xl/workbook.xml", b"") else b""))
    with zipfile.ZipFile(marked := io.BytesIO(), "w") as archive:
        for name, xml in parts.items():
            if "worksheets/" in name:
                letters = max(set(CELL_COLUMN.findall(xml)), key=lambda name: (len(name), name), default=b"")
                columns = sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))  # AA is 27.
                check_shape(max(map(int, CELL_ROW.findall(xml)), default=0), columns)
                used = map(int, SHARED_TEXT.findall(xml))
                check_unpacked_size(sum(len(texts[number]) for number in used if number < len(texts)))
                xml = uncomputed.sub(rb'\1 t="str"><v>%s</v></c>' % NO_RESULT.encode(), xml) if b"<f" in xml else xml
            archive.writestr(name, xml)
    return marked.getvalue()
