"""From text to numbers. 12.5 and 40.3 have one shape, 99.9, and each of a column's few shapes is examined once."""

import re
from dataclasses import dataclass
from unicodedata import normalize

import numpy as np
import pandas as pd

from course_lib.errors import CourseError
from course_lib.support.language import tr, translatable
from course_lib.tables.cells import Stored
from course_lib.tables.numerals import Form, form_of, is_missing, is_number, plain, rough_size, values_of
from course_lib.tables.report import Reading, listed, quoted

FIRST_ZERO = re.compile(rb"0(?<![\d.,]0)")  # Kept in a shape: 0,125 cannot be 125, and 0501 is a code.
SHAPE = bytes.maketrans(b"0123456789\1", b"99999999990")
CODE = re.compile(r"0\d{2,}|\d{16,}|\+\d{10,}")
AGE_BAND = re.compile(r"\d{1,3} ?[-+]")
FLAG = re.compile(r"(?<=\d) [a-z]{1,2}$")
MONTH = re.compile(r"(0[1-9]|1[0-2])\.(14|19|20)\d\d")

MANY_WORDS = translatable("Column «{name}» is kept as text. Numbers: {numbers}. Other cells: {words}. Rows: {cells}.")
MIXED = translatable("Column «{name}» is kept as text, because it mixes units: {examples}.")
LABELS = translatable("Column «{name}» is kept as text, because it holds codes, months or bands: {examples}.")
STYLES = translatable("Numbers in column «{name}» are read like this: {examples}.")
FLAGS = translatable("Letters after numbers in column «{name}» are read as footnote marks. Rows: {cells}.")
UNREAD = translatable("Cells of column «{name}» that are not numbers and count as missing: {count}. Rows: {cells}.")
TWO_WAYS = translatable(
    "In column «{name}», row {row}, «{cell}» can be read in two ways, and the file does not show which. "
    'Set decimal="." if the point marks decimals and the comma thousands, or decimal="," for the reverse.'
)


@dataclass
class Column:
    cells: pd.Series
    texts: np.ndarray  # The cells, made `plain`.
    numbers: list[tuple[Form, np.ndarray]]  # Each form, and the places of the cells that have it.
    missing: np.ndarray
    words: np.ndarray

    def proven_marks(self) -> set[str]:
        return {form.marks for form, _ in self.numbers if len(form.marks) == 1}

    def quote(self, which: np.ndarray) -> str:
        return listed((f"{row} {quoted(cell)}" for row, cell in self.cells[which].items()), 10)


def read_columns(cells: pd.DataFrame, decimal: str | None, separator: str | None, reading: Reading) -> pd.DataFrame:
    """Each column as numbers if it holds numbers, and otherwise as text."""
    if decimal not in (None, ".", ","):
        raise CourseError(tr('Set decimal to "." or ",", or leave it out.'))
    sample = cells.iloc[:: len(cells) // 200 + 1]  # A quick look spares sorting a long column of names.
    wordy = {name for name in cells if not any(map(is_number, sample[name])) and sample[name].nunique() > 20}
    columns = (_sort_cells(cells[name], separator is None) for name in cells if name not in wordy)
    columns = (_without_flags(column, separator is None, reading) for column in columns)
    numeric = {column.cells.name: column for column in columns if _is_numeric(column, reading)}
    file_marks = {mark for column in numeric.values() for mark in column.proven_marks()}
    table: dict = {name: cells[name].tolist() for name in cells if name not in numeric}
    table = {name: [normalize("NFC", str(cell)) or np.nan for cell in texts] for name, texts in table.items()}
    for name, column in numeric.items():
        table[name] = _as_numbers(column, decimal or _settle_mark(column, file_marks, separator), reading)
    return pd.DataFrame(table, cells.index)[cells.columns]


def _sort_cells(cells: pd.Series, from_workbook: bool) -> Column:
    texts = cells.to_numpy()
    if from_workbook:  # Unlike the point, ٫ is never anything but a decimal mark.
        texts = np.array([cell.replace(".", "٫") if isinstance(cell, Stored) else cell for cell in texts], object)
    written = "\0".join(texts.tolist())
    if (text := plain(written)) != written:
        texts = np.array(text.split("\0"), dtype=object)
    shapes = FIRST_ZERO.sub(b"\1", text.encode()).translate(SHAPE).split(b"\0")
    groups, distinct = pd.factorize(np.array(shapes, dtype=object))
    column = Column(cells, texts, [], np.zeros(len(cells), dtype=bool), np.zeros(len(cells), dtype=bool))
    for group, places in cells.groupby(groups).indices.items():
        if len(distinct[group]) < 100 and (form := form_of(distinct[group].decode())):
            column.numbers.append((form, places))
        else:
            (column.missing if is_missing(texts[places[0]]) else column.words)[places] = True
    return column


def _without_flags(column: Column, from_workbook: bool, reading: Reading) -> Column:
    """97 b is 97 with a footnote mark if bare numbers of that size stand beside it. A unit would change the size."""
    flagged = column.words.copy()
    flagged[flagged] = [bool(FLAG.search(text)) and is_number(FLAG.sub("", text)) for text in column.texts[flagged]]
    if flagged.any():
        sizes = column.cells.map(rough_size)
        bare = sizes[~column.words & ~column.missing]
        if bare.min() / 2 <= sizes[flagged].median() <= bare.max() * 2:
            reading.notes.append(tr(FLAGS, name=column.cells.name, cells=column.quote(flagged)))
            return _sort_cells(column.cells.mask(flagged, column.cells.replace(FLAG, "")), from_workbook)
    return column


def _is_numeric(column: Column, reading: Reading) -> bool:
    """Whether it holds quantities in one unit, and at most a few words."""
    name, words, numbers = column.cells.name, column.words.sum(), sum(len(places) for _, places in column.numbers)
    units = {form.unit: quoted(column.cells.iloc[places[0]]) for form, places in column.numbers}
    if not numbers:
        return not words
    if words > min(numbers, max(2, numbers / 4)):
        reading.notes.append(tr(MANY_WORDS, name=name, numbers=numbers, words=words, cells=column.quote(column.words)))
    elif len(units if "%" in units else units.keys() - {""}) > 1:  # Beside 5%, a bare number may be a fraction.
        reading.notes.append(tr(MIXED, name=name, examples=listed(units.values())))
    elif _holds_labels(column, numbers):
        reading.notes.append(tr(LABELS, name=name, examples=listed(map(quoted, column.cells[~column.missing]), 3)))
    else:
        return True
    return False


def _holds_labels(column: Column, numbers: int) -> bool:
    """Whether its digits are phone numbers, postcodes, age bands such as 15- or months such as 01.2023."""
    shapes = [(column.texts[places[0]], len(places)) for _, places in column.numbers]
    codes, bands = (sum(count for text, count in shapes if kind.fullmatch(text)) for kind in (CODE, AGE_BAND))
    postcodes = codes > 0 and all(text.isdecimal() and len(text) == len(shapes[0][0]) for text, _ in shapes)
    months = all(MONTH.fullmatch(text) for _, places in column.numbers for text in map(column.texts.item, places))
    return postcodes or months or codes > numbers / 2 or bands >= max(2, numbers * 0.75)


def _settle_mark(column: Column, file_marks: set[str], separator: str | None) -> str | None:
    """The decimal mark that the column, or else the file, gives to 1,234. None if no cell needs one."""
    doubtful = [places[0] for form, places in column.numbers if form.doubtful]
    if not doubtful:
        return None
    if len(marks := column.proven_marks() or file_marks) == 1:
        return min(marks)
    in_english = separator in (",", " ") or any(form.unit in ("$", "£", "SAR") for form, _ in column.numbers)
    if in_english and not column.proven_marks():
        return "."
    row = column.cells.index[min(doubtful)]
    raise CourseError(tr(TWO_WAYS, name=column.cells.name, row=row, cell=column.cells[row]))


def _as_numbers(column: Column, mark: str | None, reading: Reading) -> np.ndarray:
    name, values = column.cells.name, np.full(len(column.cells), np.nan)
    styles: dict[str, str] = {}  # An example of each way of writing that is more than digits and a decimal point.
    for form, places in sorted(column.numbers, key=lambda group: not group[0].doubtful):
        if mark is None or mark in form.marks:
            values[places] = values_of(column.texts[places].tolist(), form, mark or form.marks[0])
            style = re.sub(r"[\deE+-]", "", column.texts[places[0]])
            if style not in ("", ".", "٫") or (form.doubtful and column.proven_marks() != {"."}):
                styles.setdefault(style, f"«{column.cells.iloc[places[0]]}» = {values[places[0]]:.15g}")
    values[np.isinf(values)] = np.nan
    if styles:
        reading.notes.append(tr(STYLES, name=name, examples=listed(styles.values(), 3)))
    if column.missing.any():
        reading.notes.append(tr("Missing values in column «{name}»: {count}.", name=name, count=column.missing.sum()))
    if (unread := np.isnan(values) & ~column.missing).any():
        reading.notes.append(tr(UNREAD, name=name, count=unread.sum(), cells=column.quote(unread)))
    return values
