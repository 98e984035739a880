"""From columns of text to columns of numbers.

Cells are grouped by their shape: 12.5 and 40.3 both have the shape 99.9. A long column has few
shapes, and each is examined once.
"""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
import pandas as pd

from course_lib.errors import CourseError
from course_lib.language import tr
from course_lib.tables.cells import Stored
from course_lib.tables.notes import listed, quoted, quoted_cells
from course_lib.tables.numerals import Form, form_of, is_missing, is_number, plain, values_of

LONE_ZERO = re.compile(rb"0(?<!\d0)(?=[.,])")  # Kept in a shape, because 0,125 cannot be 125.
SHAPE = bytes.maketrans(b"0123456789\1", b"99999999990")


@dataclass
class Column:
    """A column's cells, sorted by position into numbers, missing values and words."""

    cells: pd.Series
    letters: np.ndarray  # All the cells in a row, one ASCII code for each character.
    starts: np.ndarray  # Where each cell begins among them.
    numbers: list[tuple[Form, np.ndarray]]
    missing: np.ndarray

    def proven_marks(self) -> set[str]:
        return {form.marks for form, _ in self.numbers if len(form.marks) == 1}

    def count(self) -> int:
        return sum(len(places) for _, places in self.numbers)


def read_columns(cells: pd.DataFrame, decimal: str | None, separator: str | None, notes: list[str]) -> pd.DataFrame:
    """Each column as numbers if it holds numbers, and otherwise as text."""
    columns = {name: _sort_cells(cells[name], separator is None) for name in cells if _may_hold_numbers(cells[name])}
    columns = {name: column for name, column in columns.items() if _is_numeric(column, notes)}
    file_marks = {mark for column in columns.values() for mark in column.proven_marks()}
    table = {}
    for name in cells:
        if name in columns:
            mark = decimal or _settle_mark(columns[name], file_marks, separator)
            table[name] = _as_numbers(columns[name], mark, notes)
        else:
            table[name] = _as_text(cells[name])
    return pd.DataFrame(table, index=cells.index)


def _may_hold_numbers(cells: pd.Series) -> bool:
    """A quick look at cells from all over the column, which spares sorting a column of names."""
    sample = [cell for cell in cells.iloc[:: len(cells) // 200 + 1] if not is_missing(cell)]
    return len(sample) < 20 or any(map(is_number, sample))


def _sort_cells(cells: pd.Series, from_workbook: bool) -> Column:
    texts = cells.tolist()
    if from_workbook:  # Unlike the point, ٫ is never anything but a decimal mark.
        texts = [cell.replace(".", "٫") if isinstance(cell, Stored) else cell for cell in texts]
    text = plain("\0".join(texts))
    shapes = LONE_ZERO.sub(b"\1", text.encode()).translate(SHAPE).split(b"\0")
    groups, distinct = pd.factorize(np.array(shapes, dtype=object))
    letters = np.frombuffer(text.encode("ascii", "replace"), dtype=np.uint8)
    starts = np.r_[0, np.flatnonzero(letters == 0) + 1]

    column = Column(cells, letters, starts, [], np.zeros(len(cells), dtype=bool))
    for group, places in cells.groupby(groups).indices.items():
        if form := form_of(distinct[group].decode()):
            column.numbers.append((form, places))
        else:
            column.missing[places] = is_missing(texts[places[0]])
    return column


def _is_numeric(column: Column, notes: list[str]) -> bool:
    """Whether it holds numbers in one unit, and at most a few words."""
    name, numbers = column.cells.name, column.count()
    words = len(column.cells) - column.missing.sum() - numbers
    units = {form.unit for form, _ in column.numbers}
    if words and not numbers:
        return False
    if words > min(numbers, max(2, numbers / 4)):
        is_word = ~column.missing
        is_word[np.concatenate([places for _, places in column.numbers])] = False
        notes.append(
            tr(
                "Column «{name}» is kept as text. Numbers: {numbers}. Other cells: {words}. Rows: {cells}.",
                name=name,
                numbers=numbers,
                words=words,
                cells=quoted_cells(column.cells[is_word]),
            )
        )
        return False
    # A bare number beside 5% could be a percentage or a fraction; beside $5 it is in dollars.
    if len(units if "%" in units else units - {""}) > 1:
        examples = {form.unit: column.cells.iloc[places[0]] for form, places in column.numbers}
        notes.append(
            tr(
                "Column «{name}» is kept as text, because it mixes units: {examples}.",
                name=name,
                examples=listed(map(quoted, examples.values())),
            )
        )
        return False
    return True


def _settle_mark(column: Column, file_marks: set[str], separator: str | None) -> str | None:
    """The decimal mark that the column, or else the file, gives to 1,234. None if no cell needs one."""
    doubtful = [places[0] for form, places in column.numbers if form.doubtful]
    if not doubtful:
        return None
    marks = column.proven_marks() or file_marks
    if len(marks) == 1:
        return min(marks)
    only_points = not any("," in form.digits for form, _ in column.numbers)
    if separator == "," and only_points and not column.proven_marks():
        return "."
    raise CourseError(
        tr(
            "In column «{name}», row {row}, «{cell}» can be read in two ways, "
            "and the file does not show which. "
            'Set decimal="." if the point marks decimals and the comma thousands, '
            'or decimal="," for the reverse.',
            name=column.cells.name,
            row=column.cells.index[min(doubtful)],
            cell=column.cells.iloc[min(doubtful)],
        )
    )


def _as_numbers(column: Column, mark: str | None, notes: list[str]) -> np.ndarray:
    values = np.full(len(column.cells), np.nan)
    for form, places in column.numbers:
        if mark is None or mark in form.marks:
            letters = column.letters[column.starts[places, None] + np.arange(form.start + len(form.digits))]
            values[places] = values_of(letters, form, mark or form.marks[0])
    values[np.isinf(values)] = np.nan
    notes += _style_notes(column, values) + _gap_notes(column, values)
    return values


def _style_notes(column: Column, values: np.ndarray) -> list[str]:
    """Show by example how each style was read that is more than digits and a decimal point."""
    examples: dict[str, str] = {}
    for form, places in sorted(column.numbers, key=lambda group: not group[0].doubtful):
        cell, value = column.cells.iloc[places[0]], values[places[0]]
        style = re.sub(r"[\deE+-]", "", plain(cell))
        settled = form.doubtful and column.proven_marks() != {"."}
        if (settled or style not in ("", ".", "٫")) and not np.isnan(value):
            examples.setdefault(style, f"«{cell}» = {value:.15g}")
    if not examples:
        return []
    return [
        tr(
            "Numbers in column «{name}» are read like this: {examples}.",
            name=column.cells.name,
            examples=listed(examples.values(), 3),
        )
    ]


def _gap_notes(column: Column, values: np.ndarray) -> list[str]:
    notes, name = [], column.cells.name
    if column.missing.any():
        notes.append(tr("Missing values in column «{name}»: {count}.", name=name, count=column.missing.sum()))
    if len(unread := column.cells[np.isnan(values) & ~column.missing]):
        notes.append(
            tr(
                "Cells of column «{name}» that are not numbers and count as missing: {count}. Rows: {cells}.",
                name=name,
                count=len(unread),
                cells=quoted_cells(unread),
            )
        )
    return notes


def _as_text(cells: pd.Series) -> pd.Series:
    return pd.Series([unicodedata.normalize("NFC", str(cell)) or np.nan for cell in cells.tolist()], cells.index)
