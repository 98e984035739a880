"""How large a table may be. `docs/tables.md` gives the reasons."""

from course_lib.errors import CourseError
from course_lib.support.language import tr, translatable

MAX_FILE_MB, MAX_UNPACKED_MB = 50, 200
MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 500_000, 2_000, 5_000_000


def check_file_size(size: int) -> None:
    if size > MAX_FILE_MB * 10**6:
        raise CourseError(tr("The file is larger than the limit of {limit} MB. Save a part of it.", limit=MAX_FILE_MB))


def check_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_MB * 10**6:
        raise CourseError(tr("The workbook unpacks to over {limit} MB. Save the sheet as CSV.", limit=MAX_UNPACKED_MB))


def check_shape(rows: int = 0, columns: int = 0, cells: int = 0) -> None:
    for size, limit, cause in (
        (rows, MAX_ROWS, translatable("The file has more rows than the limit of {limit}.")),
        (columns, MAX_COLUMNS, translatable("The file has more columns than the limit of {limit}.")),
        (cells or rows * columns, MAX_CELLS, translatable("The file has more cells than the limit of {limit}.")),
    ):
        if size > limit:
            advice = tr("Empty cells between the filled ones count too. Copy the part you need into a new file.")
            raise CourseError(f"{tr(cause, limit=f'{limit:,}')} {advice}")
