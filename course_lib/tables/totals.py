"""Rows that sum up other rows. One of them among the data would pull a fitted line far off."""

import re
from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from course_lib.support.language import tr, translatable
from course_lib.tables.cells import typeable
from course_lib.tables.report import Reading

TOTAL_ROW = translatable("a total: keep_totals=True keeps it")
OUTSIDE = translatable("not among the rows that the total adds up")
TOTAL = re.compile(r"((grand |sub-? ?)?totals?|sum|mean|(ال)?([اإ]جمال[يى]|مجموع|جمل[ةه])|المتوسط)\b", re.IGNORECASE)
ALSO_A_GRADE = re.compile(r"average|متوسط", re.IGNORECASE)
# Alone, these mean a total. Followed by other words, they may begin a name: "Total Energies".
WHOLE_LABEL = re.compile(rf"\W*(({TOTAL.pattern}|{ALSO_A_GRADE.pattern})(\W|العام|الكل[يى])*)+", re.IGNORECASE)
CERTAIN, PERHAPS, NO = range(3)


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


def without_sums(table: pd.DataFrame, cells: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """The cells without the rows whose numbers show them to be totals. Those that only might be are marked."""
    numbers = table.select_dtypes(float)
    values = numbers[numbers.count().nlargest(30).index].to_numpy(float).clip(-1e100, 1e100)
    shares = np.nan_to_num(values[:1000] / np.fmax.reduce(abs(values[:1000]), initial=1e-300)).round(9)
    values = values[:, np.unique(shares, axis=1, return_index=True)[1]]  # Columns in proportion are one witness.
    labelled, sums, doubtful, strangers, outside = np.zeros((5, len(table)), dtype=bool)
    for column in cells.columns[(table.dtypes != "float64") | table.isna().any()]:
        labelled |= cells[column].isin(set(filter(TOTAL.match, set(cells[column].tolist())))).to_numpy()
    hinted = labelled | (unnamed := cells.iloc[:, 0].to_numpy() == "") & (unnamed.sum() == 1)
    digit, has_names = _last_digit(values[:200]).min(axis=0).clip(max=1), numbers.shape != table.shape
    closed = tr(TOTAL_ROW) in reading.left_out.values()
    while values.size and len(rest := np.flatnonzero(~sums & ~strangers)) > 2:
        pairs = _candidates(values, rest, labelled, closed)
        weighed = [(*_weigh(values, *pair, rest, digit, hinted, has_names), *pair) for pair in pairs]
        verdict, _, row, parts = min(weighed, key=lambda found: found[:2])
        others = np.setdiff1d(rest[~labelled[rest]], [row, *parts]) if verdict != NO else rest[:0]
        if verdict == CERTAIN:
            sums[row] = outside[others] = True
            strangers[others] = [_of_another_kind(values[other], values[row], values[parts]) for other in others]
        elif len(found := _subtotals(values[rest], digit, hinted[rest], has_names and len(table) <= 5000)):
            sums[rest[found]] = True
        else:
            doubtful[row], outside[others] = verdict == PERHAPS, True
            break
    reading.mark(cells, cells.index[(labelled | doubtful) & ~sums], tr("perhaps a total"))
    reading.mark(cells, cells.index[outside & ~strangers & ~sums], tr(OUTSIDE))
    kept = reading.without(cells, cells.index[sums], tr(TOTAL_ROW))
    return reading.without(kept, cells.index[strangers], tr(OUTSIDE))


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


def _candidates(values: np.ndarray, rows: np.ndarray, labelled: np.ndarray, closed: bool) -> Iterator[tuple]:
    """Each row that could be the table's total, with the rows that it would add up."""
    largest = np.bincount(np.fmax(abs(values[rows]), 0).argmax(axis=0))
    for place in np.flatnonzero(largest == largest.max())[:3]:
        yield rows[place], np.delete(rows, place)
    # Near an end, it may leave out a few rows: a wider total, a rate, a year. A total at the foot closes that end.
    for inward, before, after in product([rows] if closed else [rows, rows[::-1]], range(3), range(2)):
        parts = inward[before + 1 : len(rows) - after]
        if max(2, before + after) < len(parts) < 5000 and not labelled[inward[:before]].any():
            yield inward[before], parts[~labelled[parts]]


def _weigh(values, row, parts, rest, digit, hinted, has_names) -> tuple[int, float]:
    """Whether a row is the total of these parts, and the chance that it only seems so."""
    own, others = values[row], values[parts]
    chances = _chances(own, np.nansum(others, axis=0), (abs(others) > 0).sum(axis=0), digit)
    if (chances == 1).all():
        return NO, 1
    chances[abs(own) < np.fmax.reduce(abs(others))] = 1
    whole = len(parts) == len(rest) - 1
    tries = 1 if whole else 10
    matches, chance, luck = (chances < 1).sum(), chances.prod() * tries, _with_roundness(chances, own) * tries
    at_edge = not parts.min() < row < parts.max() and len(parts) > 2
    # A rate or a mean lies among the others' values. Anything else speaks against a total.
    against = ((chances == 1) & ((own > np.fmax.reduce(others)) | (own < np.fmin.reduce(others)))).sum()
    plausible = matches + (luck < 1e-4) > against if has_names else matches > max(1, against) and len(parts) > 4
    supported = whole and (matches > 1 or (at_edge and not np.isnan(own).any()))
    if matches and (hinted[row] or (plausible and (chance <= 0.01 if supported else luck <= 0.005))):
        return CERTAIN, chances.prod()
    return PERHAPS if matches and len(parts) > 2 and (
        (at_edge and whole) or chance < (0.05 if at_edge else 0.001)
    ) else NO, chance


def _of_another_kind(own: np.ndarray, total: np.ndarray, parts: np.ndarray) -> bool:
    """Whether a row that a total leaves out is a wider total, a rate, or one number throughout, such as a year."""
    summed = np.isclose(total, np.nansum(parts, axis=0), rtol=0.015) & ~np.isnan(own)
    own, total, parts = own[summed], total[summed], parts[:, summed]
    rate = (own * 100 < np.fmin.reduce(parts)).all() or ((own % 1).any() and not np.nansum(parts % 1))
    return summed.any() and ((own > total).all() or rate or (len(own) > 2 and len(set(own) - {0}) == 1 and own.all()))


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
