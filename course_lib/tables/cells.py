"""A file's cells as text, numbered as a spreadsheet numbers them: rows and columns from 1."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
import pandas as pd

from course_lib.tables.limits import check_shape

# Control characters, direction marks, zero-width characters and the byte-order mark.
INVISIBLE = re.compile("[\0-\x08\x0e-\x1f\x7f\xad\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")


class Stored(str):
    """A number that a workbook stored as a number, so its point is certainly a decimal point."""

    __slots__ = ()


@dataclass
class Sheet:
    cells: pd.DataFrame
    widths: pd.Series  # How many cells each row had before the short ones were padded.
    separator: str | None  # None for a workbook.
    originals: pd.DataFrame | None = None


def make_sheet(cells: list[str], widths: list[int], separator: str | None = None) -> Sheet:
    """Lay the cells out in rows of the given widths."""
    height, width = len(widths), max(widths, default=0)
    check_shape(height, width)
    grid = np.full((height, width), "", dtype=object)
    grid[np.arange(width) < np.array(widths)[:, None]] = np.array(cells, dtype=object)
    rows, columns = range(1, height + 1), range(1, width + 1)
    return Sheet(pd.DataFrame(grid, rows, columns, dtype=object), pd.Series(widths, rows), separator)


def visible(text: str) -> str:
    return INVISIBLE.sub("", text)


def typeable(text: str) -> str:
    """The text as a keyboard gives it: plain letters, single spaces, no stretching (ـ)."""
    return " ".join(unicodedata.normalize("NFKC", text).replace("ـ", "").split())


def filled(cells: pd.DataFrame) -> pd.DataFrame:
    return cells.astype(bool)
