"""Quoting cells and rows in the notes that come with a table."""

from collections.abc import Iterable
from itertools import islice

import numpy as np
import pandas as pd

from course_lib.language import tr
from course_lib.tables.results import Reading


def quoted(text: str) -> str:
    """The text on one line, cut short, and in quotation marks."""
    line = " ".join(text.split())
    return f"«{line}»" if len(line) <= 50 else f"«{line[:50]}…»"


def listed(items: Iterable[object], most: int = 5) -> str:
    """The first few items."""
    texts = [str(item) for item in islice(items, most + 1)]
    return ", ".join(texts[:most] + ["…"] * (len(texts) > most))


def quoted_cells(cells: pd.Series) -> str:
    return listed((f"{row} {quoted(cell)}" for row, cell in cells.items()), 10)


def quoted_rows(cells: pd.DataFrame) -> str:
    return listed(f"{number} {quoted(' '.join(row))}" for number, row in cells.iterrows())


def leave_out(cells: pd.DataFrame, unwanted: np.ndarray, reason: str, notes: Reading) -> pd.DataFrame:
    """The cells without the unwanted rows, which are counted and quoted in a note."""
    unwanted = unwanted & ~cells.index.isin(notes.keep)
    notes.left_out |= dict.fromkeys(cells.index[unwanted], tr(reason, count="", rows="").split(":")[0])
    if not unwanted.any():
        return cells
    notes.notes.append(tr(reason, count=unwanted.sum(), rows=quoted_rows(cells[unwanted])))
    return cells[~unwanted]
