"""Take columns of numbers out of a table, and account for every row that is left behind."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from course_lib.errors import CourseError
from course_lib.support.inputs import Floats
from course_lib.support.language import listed, tr
from course_lib.tables import Source
from course_lib.tables.cells import typeable


@dataclass(frozen=True)
class Selection:
    """The rows of a table that have a number in each of some columns."""

    table: pd.DataFrame
    used: np.ndarray  # True or False for each row of the table.
    values: Floats
    notes: list[str]

    @property
    def rows(self) -> pd.DataFrame:
        return self.table[self.used]

    @property
    def source(self) -> Source | None:
        return self.table.attrs.get("source")

    @property
    def file(self) -> str:
        """A sentence that names it, or nothing for a table that was not read from a file."""
        if not (source := self.source):
            return ""
        if source.sheet:
            return tr("File: {file}, sheet {sheet}.", file=source.file, sheet=source.sheet)
        return tr("File: {file}.", file=source.file)

    def is_as_read(self, name: str) -> bool:
        """Whether this column still holds what the file did, row for row."""
        read = self.source.read if self.source else pd.DataFrame()
        return (
            name in read
            and self.table.index.isin(read.index).all()
            and self.table[name].equals(read[name][self.table.index])
        )

    def row_name(self, position: int, columns: Sequence[str]) -> str:
        """How to find one of the used rows: by its number in the file if that is known, and its first words."""
        label = self.table.index[self.used][position]
        if self.source and all(map(self.is_as_read, columns)):
            number = tr("row {number} of the file", number=self.source.rows[label])
        else:
            number = tr("the row labelled {label}", label=label)
        words = [value for value in self.rows.iloc[position] if isinstance(value, str)]
        return f"{number} «{words[0][:40]}»" if words else number


def numeric_columns(table: pd.DataFrame) -> list[str]:
    return list(table.select_dtypes("number").columns)


def column(table: pd.DataFrame, name: Hashable) -> pd.Series:
    """The column of this name, which may be copied from the file as it stands: m² for m2."""
    name = typeable(name) if isinstance(name, str) and name not in table.columns else name
    if name not in table.columns:
        known = ", ".join(map(str, table.columns[:30]))
        raise CourseError(tr("The table has no column {name}. It has: {known}.", name=repr(name), known=known))
    return table[name]


def complete_rows(table: pd.DataFrame, names: Sequence[str]) -> Selection:
    for name in names:
        if not pd.api.types.is_numeric_dtype(column(table, name)):
            raise CourseError(tr("The column {name} holds text. Choose a column of numbers.", name=name))
    values = table[list(names)].to_numpy(dtype=float, na_value=np.nan)
    gaps = np.isnan(values)
    complete = ~gaps.any(axis=1)
    notes = [tr("Rows used: {used} of {total}.", used=f"{complete.sum():,}", total=f"{len(table):,}")]
    notes += [
        tr("Rows left out for having no number in {name}: {count}.", name=name, count=f"{count:,}")
        for name, count in dict(zip(names, gaps.sum(axis=0), strict=True)).items()
        if count
    ]
    if complete.sum() < 3:
        raise CourseError(" ".join([tr("At least three complete rows are needed."), *notes]))
    selection = Selection(table.copy(), complete, values[complete], notes)
    if selection.source and not complete.all() and all(map(selection.is_as_read, names)):
        numbers = [selection.source.rows[label] for label in table.index[~complete][:11]]
        notes.append(tr("Their rows in the file: {rows}", rows=listed([*numbers[:10], *["…"] * len(numbers[10:])])))
    return selection
