"""How large a table may be. `docs/tables.md` gives the reasons."""

from course_lib.errors import CourseError
from course_lib.language import tr

MAX_FILE_MB = 50
MAX_UNPACKED_MB = 200
MAX_ROWS = 500_000
MAX_COLUMNS = 2_000
MAX_CELLS = 5_000_000


def check_file_size(size: int) -> None:
    if size > MAX_FILE_MB * 10**6:
        raise CourseError(tr("The file is larger than the limit of {limit} MB. Save a part of it.", limit=MAX_FILE_MB))


def check_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_MB * 10**6:
        raise CourseError(
            tr(
                "The workbook unpacks to more than the limit of {limit} MB. Save the sheet you need as CSV.",
                limit=MAX_UNPACKED_MB,
            )
        )


def check_shape(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise _too_large(tr("The file has more rows than the limit of {limit}.", limit=f"{MAX_ROWS:,}"))
    if columns > MAX_COLUMNS:
        raise _too_large(tr("The file has more columns than the limit of {limit}.", limit=f"{MAX_COLUMNS:,}"))
    check_cells(rows * columns)


def check_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise _too_large(tr("The file has more cells than the limit of {limit}.", limit=f"{MAX_CELLS:,}"))


def _too_large(cause: str) -> CourseError:
    advice = tr("Empty cells between the filled ones count too. Copy the part you need into a new file.")
    return CourseError(f"{cause} {advice}")
