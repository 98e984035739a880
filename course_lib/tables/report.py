"""What comes with a table: where it is from, and what became of each row."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

import pandas as pd

from course_lib.errors import CourseError
from course_lib.support.language import listed, tr, translatable

LEFT_OUT = translatable("Rows left out ({reason}): {count}. Rows: {rows}.")
DOUBTFUL = translatable("Rows kept, but worth a look ({reason}): {count}. Rows: {rows}.")


@dataclass(frozen=True, eq=False, repr=False)
class Source:
    file: str
    sheet: str | None
    rows: list[int]  # The number of each row in the sheet.
    read: pd.DataFrame  # The table as it was read.
    originals: pd.DataFrame  # Its cells as the file has them.

    def __deepcopy__(self, memo: object) -> Self:
        return self  # pandas copies `attrs` deeply at every step.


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
    keep: list[int] = field(default_factory=list)

    def without(self, cells: pd.DataFrame, rows: Iterable[int], reason: str) -> pd.DataFrame:
        """The cells without these rows, unless the student keeps them."""
        unwanted = self.mark(cells, rows, reason, LEFT_OUT)
        self.doubtful = {row: why for row, why in self.doubtful.items() if row not in self.left_out}
        return cells.drop(index=unwanted) if unwanted else cells

    def mark(self, cells: pd.DataFrame, rows: Iterable[int], reason: str, fate: str = DOUBTFUL) -> list[int]:
        if found := sorted(set(map(int, rows)).difference(self.keep)):
            (self.left_out if fate == LEFT_OUT else self.doubtful).update(dict.fromkeys(found, reason))
            examples = listed((f"{row} {quoted(' '.join(cells.loc[row]))}" for row in found), 10)
            self.notes.append(tr(fate, reason=reason, count=len(found), rows=examples))
        return found


def quoted(text: str) -> str:
    line = " ".join(text.split())
    return f"«{line}»" if len(line) <= 50 else f"«{line[:50]}…»"
