"""Rows that sum up other rows. One of them among the data would pull a fitted line far off."""

import re

import numpy as np
import pandas as pd

from course_lib.support.language import translatable
from course_lib.tables.cells import typeable

TOTAL_ROW = translatable("a total: keep_totals=True keeps it")
TOTAL = re.compile(r"((grand |sub-? ?)?totals?|sum|mean|(ال)?([اإ]جمال[يى]|مجموع|جمل[ةه])|المتوسط)\b", re.IGNORECASE)
ALSO_A_GRADE = re.compile(r"average|متوسط", re.IGNORECASE)
# Alone, these mean a total. Followed by other words, they may begin a name: "Total Energies".
WHOLE_LABEL = re.compile(rf"\W*(({TOTAL.pattern}|{ALSO_A_GRADE.pattern})(\W|العام|الكل[يى])*)+", re.IGNORECASE)


def closing_totals(cells: pd.DataFrame) -> list[int]:
    """The rows at the foot that are labelled as totals, whatever their numbers."""
    closing: list[int] = []
    for number, row in cells.iloc[:0:-1].head(9).iterrows():
        labels = row[[len(cell) < 50 and bool(WHOLE_LABEL.fullmatch(typeable(cell))) for cell in row]]
        if labels.empty and not closing and row.astype(bool).sum() == 1 < len(row):
            continue  # A remark below the total.
        labels = labels[[label == next(filter(None, row)) or not ALSO_A_GRADE.fullmatch(label) for label in labels]]
        if not any((cells[column].to_numpy() == label).sum() == 1 for column, label in labels.items()):
            break  # No label, or one of the column's categories.
        closing.append(number)
    return closing


def find_sums(table: pd.DataFrame, cells: pd.DataFrame) -> tuple[pd.Index, pd.Index]:
    """The rows whose numbers show them to be totals, and those that only might be."""
    is_text = (table.dtypes != "float64").to_numpy()
    values = table[table.loc[:, ~is_text].count().nlargest(30).index].astype(float).clip(-1e100, 1e100)
    in_proportion = (values.head(1000) / values.head(1000).abs().max()).round(9)  # Such columns add up together.
    values = values.to_numpy()[:, np.unique(in_proportion.fillna(0), axis=1, return_index=True)[1]]
    labelled, sums = np.zeros(len(table), dtype=bool), np.zeros(len(table), dtype=bool)
    for column in cells.columns[is_text | table.isna().any().to_numpy()]:
        labelled |= cells[column].isin(set(filter(TOTAL.match, set(cells[column].tolist())))).to_numpy()
    hinted, doubtful = labelled | (unnamed := cells.iloc[:, 0].to_numpy() == "") & (unnamed.sum() == 1), labelled.copy()
    digit, try_all = _last_digit(values[:200]).min(axis=0).clip(max=1), is_text.any() and len(table) <= 5000
    while values.size and len(rest := np.flatnonzero(~sums)) > 2:
        row, certain = _sum_of_all(values[rest], digit, hinted[rest], is_text.any())
        found = np.array([row]) if certain else _subtotals(values[rest], digit, hinted[rest], try_all)
        doubtful[rest[[] if row is None else [row]]] = True
        if not len(found):
            break
        sums[rest[found]] = True
    return table.index[sums], table.index[doubtful & ~sums]


def _last_digit(values: np.ndarray) -> np.ndarray:
    """What each value's last digit is worth: 100 for 2300, and 0.1 for 2.3."""
    worth = np.full(values.shape, 1e-7)
    for power in 10.0 ** np.arange(-6, 10):
        worth[np.isclose(values, (values / power).round() * power, rtol=1e-12, atol=0) | np.isnan(values)] = power
    return worth


def _chances(values: np.ndarray, sums: np.ndarray, parts: np.ndarray, digit: np.ndarray) -> np.ndarray:
    """How likely each value is to lie this near its sum by luck: 1 if rounding cannot explain the difference."""
    size, miss = np.maximum(abs(values), 1e-300), abs(values - sums)
    rounding = np.clip(digit * (parts + 1) / 2, size * 1e-4, size * 0.015)
    return np.where((miss <= rounding) & (parts > 1), np.minimum(0.9, (2 * miss + digit) / np.maximum(size, digit)), 1)


def _with_roundness(chances: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The chance of a whole row's matches, given that round numbers such as 9000 match more easily."""
    return np.where(chances < 1, np.fmax(chances, _last_digit(values) / abs(values).clip(1e-9)), 1).prod(axis=-1)


def _sum_of_all(values: np.ndarray, digit: np.ndarray, hinted: np.ndarray, has_names: bool) -> tuple[int | None, bool]:
    """The row that holds the sums of all the others, if there is one, and whether that is beyond doubt."""
    largest, doubtful = np.nan_to_num(abs(values)).argmax(axis=0), None
    for row in np.flatnonzero(np.bincount(largest) >= np.bincount(largest).max())[: 3 if has_names else 1]:
        own, others = values[row], np.delete(values, row, axis=0)
        chances = _chances(own, np.nansum(others, axis=0), (abs(others) > 0).sum(axis=0), digit)
        chances[largest != row] = 1
        matches, chance, at_edge = (chances < 1).sum(), chances.prod(), row in (0, len(others))
        # A rate or a mean lies among the others' values. Anything else speaks against a total.
        against = ((chances == 1) & ((own > np.fmax.reduce(others)) | (own < np.fmin.reduce(others)))).sum()
        luck = _with_roundness(chances, own)
        plausible = matches + (luck < 1e-4) > against if has_names else matches > max(1, against) and len(others) > 4
        supported = matches > 1 or (at_edge and len(others) > 2 and not np.isnan(own).any())
        if matches and (hinted[row] or (plausible and (chance <= 0.01 if supported else luck <= 0.005))):
            return row, True
        doubtful = row if matches and (at_edge or chance < 0.001) and len(others) > 2 else doubtful
    return doubtful, False


def _subtotals(values: np.ndarray, digit: np.ndarray, hinted: np.ndarray, try_all: bool) -> np.ndarray:
    """The rows that hold the sums of the rows just below them, or just above."""
    if not len(rows := np.flatnonzero(hinted | try_all)):
        return rows
    own, parts, found = values[rows], np.nan_to_num(values) * ~hinted[:, None], np.zeros(len(values), dtype=bool)
    running, counts = (np.pad(part.cumsum(axis=0), ((1, 0), (0, 0))) for part in (parts, parts != 0))
    leads = [column for column in np.argsort(-running[-1] / digit) if parts[:, column].min() >= 0][:4]
    for sign, start in ((1, rows + 1), (-1, rows)):
        unlikely = np.zeros(len(rows), dtype=bool)
        for lead in leads:
            middles = (running[:-1, lead] + running[1:, lead]) / 2  # To find the nearest running sum.
            stop = middles.searchsorted(running[start, lead] + sign * own[:, lead])
            sums, count = sign * (running[stop] - running[start]), sign * (counts[stop] - counts[start])
            alone = hinted[rows] & (np.nan_to_num(own) == sums).all(axis=1)  # The total of a group of one.
            chances = _chances(own, sums, count * (1 + alone[:, None]), digit)
            most = (chances < 1).sum(axis=1) >= np.maximum(1, np.isfinite(own).sum(axis=1) / 2 - hinted[rows] / 2)
            found[rows] |= most & hinted[rows]
            unlikely[most] |= _with_roundness(chances[most], own[most]) * len(values) < 0.01
        found[rows] |= unlikely & (unlikely.sum() > 1)  # One such row may be luck; a table of groups has several.
    return np.flatnonzero(found)
