"""Write a student's uploads and results into their workspace, never over an existing file."""

import re
from io import BytesIO
from itertools import count
from pathlib import Path
from typing import Protocol

from course_lib.errors import CourseError
from course_lib.language import directed, direction, tr
from course_lib.paths import workspace
from course_lib.projects.embedding import Embedding
from course_lib.projects.fitting import Fit


class Picture(Protocol):
    def png(self) -> bytes: ...


def folder(name: str) -> Path:
    return (workspace() or Path.cwd()) / name


def write_new(place: Path, name: str, content: bytes) -> Path:
    """Write under this name, or else with a number added. A file with the same content is reused."""
    wanted = Path(re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", name).strip(". ") or "_")  # What Windows forbids.
    try:
        place.mkdir(parents=True, exist_ok=True)
        for number in count(1):
            path = place / (wanted if number == 1 else wanted.with_stem(f"{wanted.stem}_{number}"))
            try:
                with path.open("xb") as file:
                    file.write(content)
                break
            except FileExistsError:
                if path.is_file() and path.read_bytes() == content:
                    break
    except OSError as error:
        raise CourseError(tr("Could not write in {folder} ({why}).", folder=place, why=error.strerror)) from None
    return path


def save(result: Fit | Embedding | Picture, name: str) -> Path:
    """Put a figure (as PNG) or a result (as an Excel workbook) in the workspace's `results` folder."""
    if isinstance(result, Fit | Embedding):
        path = write_new(folder("results"), f"{name}.xlsx", _workbook(result))
    else:
        path = write_new(folder("results"), f"{name}.png", result.png())
    print(directed(tr("Saved as {file}", file=f"results/{path.name}")))
    return path


def _workbook(result: Fit | Embedding) -> bytes:
    """Unlike CSV, a workbook opens rightly in every locale, and marks text as text: =SUM(A1) stays inert."""
    columns = [*result.rows.items(), *result.added_columns.items()]
    sheets: dict[str, list] = {
        tr("Rows"): [[name for name, _ in columns], *zip(*(values.tolist() for _, values in columns), strict=True)],
        tr("Summary"): [[re.sub("[\u2066-\u2069]", "", line)] for line in str(result).splitlines()],
    }
    import xlsxwriter  # Slow to load, and not needed until something is saved.

    content = BytesIO()
    with xlsxwriter.Workbook(content, {"constant_memory": True}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            sheet.set_column(0, len(columns) - 1, 18)
            if direction() == "rtl":
                sheet.right_to_left()
            for i, row in enumerate(rows):
                for j, value in enumerate(row):
                    if not isinstance(value, int | float):
                        sheet.write_string(i, j, str(value))
                    elif abs(value) < float("inf"):  # A gap stays an empty cell.
                        sheet.write_number(i, j, value)
    return content.getvalue()
