"""What reading a file gives besides the table."""

from dataclasses import dataclass, field
from typing import Self

import pandas as pd

from course_lib.errors import CourseError


@dataclass(frozen=True, eq=False, repr=False)
class Source:
    """Where a table came from. pandas copies `attrs` deeply at every step, so a copy is the same object."""

    file: str
    sheet: str | None
    rows: list[int]  # The number of each row in the sheet.
    read: pd.DataFrame  # The table as it was read.
    originals: pd.DataFrame  # Its cells as the file has them.

    def __deepcopy__(self, memo: object) -> Self:
        return self


@dataclass(eq=False)
class Reading:
    """How a file was understood. Rows are numbered as a spreadsheet shows them, from 1."""

    cells: pd.DataFrame = field(default_factory=pd.DataFrame)
    table: pd.DataFrame | CourseError = field(default_factory=pd.DataFrame)
    header: list[int] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)
    left_out: dict[int, str] = field(default_factory=dict)
    doubtful: dict[int, str] = field(default_factory=dict)
    sheets: list[str] = field(default_factory=list)
    sheet: str | None = None
    notes: list[str] = field(default_factory=list)
    keep: frozenset[int] = frozenset()
