"""From text to numbers. 12.5 and 40.3 have one shape, 99.9, and each of a column's few shapes is examined once."""

import re
from unicodedata import normalize

import numpy as np
import pandas as pd

from course_lib.errors import CourseError
from course_lib.support.language import listed, tr, translatable
from course_lib.tables.numerals import Form, form_of, is_missing, is_number, plain, values_of
from course_lib.tables.report import Reading, quoted

FIRST_ZERO = re.compile(rb"0(?<![\d.,]0)")  # Kept in a shape: 0,125 cannot be 125, and 0501 is a code.
SHAPE = bytes.maketrans(b"0123456789\1", b"99999999990")
CODE = re.compile(r"0\d{2,}|\d{16,}|\+\d{10,}")
AGE_BAND = re.compile(r"\d{1,3} ?[-+]")
MONTH = re.compile(r"(0[1-9]|1[0-2])\.(14|19|20)\d\d")

MANY_WORDS = translatable("Column «{name}» is kept as text. Numbers: {numbers}. Other cells: {words}. Rows: {cells}.")
MIXED = translatable("Column «{name}» is kept as text, because it mixes units: {examples}.")
LABELS = translatable("Column «{name}» is kept as text, because it holds codes, months or bands: {examples}.")
STYLES = translatable("Numbers in column «{name}» are read like this: {examples}.")
TWO_WAYS = translatable(
    "In column «{name}», row {row}, «{cell}» can be read in two ways, and the file does not show which. "
    'Set decimal="." if the point marks decimals and the comma thousands, or decimal="," for the reverse.'
)


class Column:
    """A column's cells, sorted into numbers of each form, missing values and words."""

    def __init__(self, cells: pd.Series, originals: pd.Series, separator: str | None) -> None:
        texts = cells.tolist()
        if not separator:  # The point of a workbook's own number is a decimal mark, as ٫ always is.
            texts = [t.replace(".", "٫") if type(v) is float else t for t, v in zip(texts, originals, strict=True)]
        self.cells, self.text = cells, plain("\0".join(texts))
        self.letters = np.frombuffer(self.text.encode("ascii", "replace"), np.uint8)
        self.starts = np.r_[0, np.flatnonzero(self.letters == 0) + 1, len(self.text) + 1]
        self.numbers: list[tuple[Form, np.ndarray]] = []  # Each form, and the places of the cells that have it.
        self.missing, self.words = np.zeros((2, len(cells)), dtype=bool)
        shapes = FIRST_ZERO.sub(b"\1", self.text.encode()).translate(SHAPE).split(b"\0")
        groups, distinct = pd.factorize(np.fromiter(shapes, object, len(shapes)))
        for group, places in cells.groupby(groups).indices.items():
            if len(distinct[group]) < 100 and (form := form_of(distinct[group].decode())):
                self.numbers.append((form, places))
            else:
                (self.missing if is_missing(self.at(places[0])) else self.words)[places] = True

    def at(self, place: int) -> str:
        return self.text[self.starts[place] : self.starts[place + 1] - 1]

    def proven_marks(self) -> set[str]:
        return {form.marks for form, _ in self.numbers if len(form.marks) == 1}


def read_columns(
    cells: pd.DataFrame, originals: pd.DataFrame, decimal: str | None, separator: str | None, reading: Reading
) -> pd.DataFrame:
    """Each column as numbers if it holds numbers, and otherwise as text."""
    if decimal not in (None, ".", ","):
        raise CourseError(tr('Set decimal to "." or ",", or leave it out.'))
    sample = cells.iloc[:: len(cells) // 200 + 1]  # A quick look spares sorting a long column of names.
    wordy = {name for name in cells if not any(map(is_number, sample[name])) and sample[name].nunique() > 20}
    columns = (Column(cells[name], originals[name], separator) for name in cells if name not in wordy)
    numeric = {column.cells.name: column for column in columns if _is_numeric(column, reading)}
    file_marks = {mark for column in numeric.values() for mark in column.proven_marks()}
    table: dict = {name: cells[name].tolist() for name in cells if name not in numeric}
    table = {name: [normalize("NFC", cell) or np.nan for cell in texts] for name, texts in table.items()}
    for name, column in numeric.items():
        table[name] = _as_numbers(column, decimal or _settle_mark(column, file_marks, separator), reading)
    return pd.DataFrame(table, cells.index)[cells.columns]


def _is_numeric(column: Column, reading: Reading) -> bool:
    """Whether it holds quantities in one unit, and at most a few words."""
    name, words, numbers = column.cells.name, column.words.sum(), sum(len(places) for _, places in column.numbers)
    units = {form.unit: quoted(column.cells.iloc[places[0]]) for form, places in column.numbers}
    if not numbers:
        return not words
    if words > min(numbers, max(2, numbers / 4)):
        cells = listed((f"{row} {quoted(cell)}" for row, cell in column.cells[column.words].items()), 10)
        reading.notes.append(tr(MANY_WORDS, name=name, numbers=numbers, words=words, cells=cells))
    elif len(units if "%" in units else units.keys() - {""}) > 1:  # Beside 5%, a bare number may be a fraction.
        reading.notes.append(tr(MIXED, name=name, examples=listed(units.values(), 5)))
    elif _holds_labels(column, numbers):
        reading.notes.append(tr(LABELS, name=name, examples=listed(map(quoted, column.cells[~column.missing]), 3)))
    else:
        return True
    return False


def _holds_labels(column: Column, numbers: int) -> bool:
    """Whether its digits are phone numbers, postcodes, age bands such as 15- or months such as 01.2023."""
    shapes = [(column.at(places[0]), len(places)) for _, places in column.numbers]
    codes, bands = (sum(count for text, count in shapes if kind.fullmatch(text)) for kind in (CODE, AGE_BAND))
    postcodes = codes > 0 and all(text.isdecimal() and len(text) == len(shapes[0][0]) for text, _ in shapes)
    months = all(MONTH.fullmatch(column.at(place)) for _, places in column.numbers for place in places)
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
            values[places] = values_of(column.letters, column.starts[places], form, mark or form.marks[0])
            style = re.sub(r"[\deE+-]", "", column.at(places[0]))
            if style not in ("", ".", "٫") or (form.doubtful and column.proven_marks() != {"."}):
                styles.setdefault(style, f"«{column.cells.iloc[places[0]]}» = {values[places[0]]:.15g}")
    values[np.isinf(values)] = np.nan
    if styles:
        reading.notes.append(tr(STYLES, name=name, examples=listed(styles.values(), 3)))
    if missing := np.isnan(values).sum():
        reading.notes.append(tr("Missing values in column «{name}»: {count}.", name=name, count=missing))
    unread = column.cells.index[np.isnan(values) & ~column.missing]
    reading.mark(column.cells.to_frame(), unread, tr("not a number in «{name}», so missing", name=name))
    return values
