"""A file's cells as text, numbered as a spreadsheet numbers them: rows and columns from 1."""

import re
import unicodedata
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from course_lib.tables.limits import check_shape

# A text without control characters, direction marks, zero-width characters and the byte-order mark.
visible = partial(re.compile("[\0-\x08\x0e-\x1f\x7f\xad\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]").sub, "")


@dataclass
class Sheet:
    cells: pd.DataFrame  # A cell that is merged down is repeated in each of its rows.
    originals: pd.DataFrame  # The same, with a workbook's numbers and dates as they are stored.
    widths: pd.Series  # How many cells each row had before the short ones were padded.
    separator: str | None = None  # None for a workbook.
    problem: str = ""  # Why the lines could not be split into cells.


def grid(cells: list, widths: list[int]) -> pd.DataFrame:
    """The cells, laid out in rows of the given widths."""
    check_shape(height := len(widths), width := max(widths, default=0))
    laid = np.full((height, width), "", dtype=object)
    laid[np.arange(width) < np.array(widths)[:, None]] = np.fromiter(cells, object, len(cells))
    return pd.DataFrame(laid, range(1, height + 1), range(1, width + 1), dtype=object, copy=False)


def typeable(text: str) -> str:
    """The text as a keyboard gives it: plain letters, single spaces, no stretching (ـ) but that of 1445هـ."""
    return " ".join(re.sub(r"(?<![\d ]ه)ـ", "", unicodedata.normalize("NFKC", text)).split())
