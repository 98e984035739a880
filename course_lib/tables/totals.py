"""Rows that sum up other rows. One of them among the data would pull a fitted line far off."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from course_lib.support.language import tr, translatable
from course_lib.tables.cells import typeable
from course_lib.tables.report import Reading

SEARCHED = 5000  # In a longer table, only labelled subtotals and the sum of all the rows are looked for.
TOTAL_ROW = translatable("a total: keep_totals=True keeps it")
OUTSIDE = translatable("not among the rows that the total adds up")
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


def without_sums(table: pd.DataFrame, cells: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """The cells without the rows whose numbers show them to be totals. Those that only might be are marked."""
    numbers, closed = Numbers(table, cells), tr(TOTAL_ROW) in reading.left_out.values()
    sums, strangers, outside = np.zeros((3, len(table)), dtype=bool)
    doubtful = numbers.labelled.copy()
    while numbers.values.size and len(rest := np.flatnonzero(~sums & ~strangers)) > 2:
        claims = [numbers.weigh(row, parts, rest) for row, parts in numbers.candidates(rest, closed)]
        best = min(filter(None, claims), key=lambda claim: (not claim.certain, claim.chance), default=None)
        if best and best.certain:
            sums[best.row], outside[best.outside] = True, True
            strangers[best.outside] = [numbers.is_stranger(row, best) for row in best.outside]
        elif len(found := numbers.subtotals(rest)):
            sums[found] = True
        else:
            if best:
                doubtful[best.row], outside[best.outside] = True, True
            break
    reading.mark(cells, cells.index[doubtful & ~sums], tr("perhaps a total"))
    reading.mark(cells, cells.index[outside & ~strangers & ~sums], tr(OUTSIDE))
    kept = reading.without(cells, cells.index[sums], tr(TOTAL_ROW))
    return reading.without(kept, cells.index[strangers], tr(OUTSIDE))


class Claim(NamedTuple):
    row: int  # It seems to be the total,
    parts: np.ndarray  # of these rows,
    outside: np.ndarray  # and not of these.
    chance: float  # That it only seems so.
    certain: bool


class Numbers:
    """A table's numbers, and what its labels say of each row. A row is known by its place, from 0."""

    def __init__(self, table: pd.DataFrame, cells: pd.DataFrame) -> None:
        numbers = table.select_dtypes(float)
        values = numbers[numbers.count().nlargest(30).index].to_numpy(float).clip(-1e100, 1e100)
        shares = np.nan_to_num(values[:200] / np.fmax.reduce(abs(values[:200]), initial=1e-300)).round(9)
        self.values = values[:, ~pd.DataFrame(shares.T).duplicated()]  # Columns in proportion are one witness.
        self.digit = _last_digit(self.values[:200]).min(axis=0).clip(max=1)
        self.has_names = numbers.shape != table.shape
        texts = cells.loc[:, ((table.dtypes != "float64") | table.isna().any()).to_numpy()]
        self.labelled = texts.isin(set(filter(TOTAL.match, set(texts.to_numpy().flat)))).any(axis=1).to_numpy()
        self.hinted = self.labelled | (unnamed := cells.iloc[:, 0].to_numpy() == "") & (unnamed.sum() == 1)

    def candidates(self, rows: np.ndarray, closed: bool) -> Iterator[tuple[int, np.ndarray]]:
        """Each row that could be the table's total, with the rows that it would add up."""
        votes = np.bincount(np.fmax(abs(self.values[rows]), 0).argmax(axis=0))  # In how many columns it is largest.
        for place in np.flatnonzero(votes == votes.max())[: 3 if self.has_names else 1]:
            yield rows[place], np.delete(rows, place)
        # Near an end, it may pass over a few rows, unless they are the parts of another total.
        for inward, before, after in product([rows] if closed else [rows, rows[::-1]], range(3), range(2)):
            parts = inward[before + 1 : len(rows) - after]
            if max(2, before + after) < len(parts) <= SEARCHED and not self.labelled[inward[:before]].any():
                yield inward[before], parts[~self.labelled[parts]]

    def weigh(self, row: int, parts: np.ndarray, rows: np.ndarray) -> Claim | None:
        """How surely the row is the total of these parts. None if nothing suggests it."""
        own, others = self.values[row], self.values[parts]
        chances = self.chances(own, np.nansum(others, axis=0), (abs(others) > 0).sum(axis=0))
        if chances.min() == 1 or not (matched := (chances < 1) & (abs(own) >= np.fmax.reduce(abs(others)))).any():
            return None
        outside = np.setdiff1d(rows[~self.labelled[rows]], np.append(parts, row))
        chance, luck = chances[matched].prod(), _luck(np.where(matched, chances, 1), own)
        # A rate or a mean lies among the others' values. Anything else speaks against a total.
        against = (~matched & ((own > np.fmax.reduce(others)) | (own < np.fmin.reduce(others)))).sum()
        plausible = matched.sum() + (luck < 1e-4) > against
        if not self.has_names:
            plausible = matched.sum() > max(1, against) and len(parts) > 4
        at_edge = len(parts) > 2 and not parts.min() < row < parts.max()
        if len(outside):  # Several sets of parts were tried, so luck had several chances.
            unlikely, notable = luck <= 0.0002, luck < 0.005
        else:
            supported = matched.sum() > 1 or (at_edge and not np.isnan(own).any())
            unlikely, notable = chance <= 0.01 if supported else luck <= 0.005, at_edge or chance < 0.001
        certain = self.hinted[row] or (plausible and unlikely)
        return Claim(row, parts, outside, chance, certain) if certain or (notable and len(parts) > 2) else None

    def is_stranger(self, row: int, total: Claim) -> bool:
        """Whether a row that the total passes over is a wider total, a rate, or one number throughout, as a year is."""
        summed = np.isclose(self.values[total.row], np.nansum(self.values[total.parts], axis=0), rtol=0.015)
        values = self.values[:, summed & (self.values[row] > 0)]
        own, parts = values[row], values[total.parts]
        rate = (own * 100 < np.fmin.reduce(parts)).all() or ((own % 1).any() and not np.nansum(parts % 1))
        return len(own) > 0 and ((own > values[total.row]).all() or rate or (len(own) > 2 and np.ptp(own) == 0))

    def subtotals(self, rest: np.ndarray) -> np.ndarray:
        """The rows that hold the sums of the rows just below them, or just above."""
        if not len(rows := np.flatnonzero(self.hinted[rest] | (self.has_names and len(rest) <= SEARCHED))):
            return rows
        own, hinted, found = self.values[rest[rows]], self.hinted[rest[rows]], np.zeros(len(rows), dtype=bool)
        parts = np.nan_to_num(self.values[rest]) * ~self.hinted[rest, None]
        running, counts = (np.pad(part.cumsum(axis=0), ((1, 0), (0, 0))) for part in (parts, parts != 0))
        leads = [column for column in np.argsort(-running[-1] / self.digit) if parts[:, column].min() >= 0][:4]
        for sign, start in ((1, rows + 1), (-1, rows)):
            unlikely = np.zeros(len(rows), dtype=bool)
            for lead in leads:  # One column says where the group would stop, and all of them must then agree.
                middles = (running[:-1, lead] + running[1:, lead]) / 2  # To find the nearest running sum.
                stop = middles.searchsorted(running[start, lead] + sign * own[:, lead])
                sums, count = sign * (running[stop] - running[start]), sign * (counts[stop] - counts[start])
                alone = hinted & (np.nan_to_num(own) == sums).all(axis=1)  # The total of a group of one.
                chances = self.chances(own, sums, count * (1 + alone[:, None]))
                most = (chances < 1).sum(axis=1) >= np.maximum(1, (np.isfinite(own).sum(axis=1) - hinted) / 2)
                found |= most & hinted
                unlikely[most] |= _luck(chances[most], own[most]) * len(rest) < 0.01
            found |= unlikely & (unlikely.sum() > 1)  # One such row may be luck; a table of groups has several.
        return rest[rows[found]]

    def chances(self, values: np.ndarray, sums: np.ndarray, parts: np.ndarray) -> np.ndarray:
        """How likely each value is to lie this near its sum by luck: 1 if rounding cannot explain the difference."""
        size, miss = np.maximum(abs(values), self.digit), abs(values - sums)
        rounding = np.clip(self.digit * (parts + 1) / 2, size * 1e-4, size * 0.015)
        return np.where((miss <= rounding) & (parts > 1), np.minimum(0.9, (2 * miss + self.digit) / size), 1)


def _luck(chances: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The chance of a whole row's matches, given that round numbers such as 9000 match more easily."""
    return np.where(chances < 1, np.fmax(chances, _last_digit(values) / abs(values).clip(1e-9)), 1).prod(axis=-1)


def _last_digit(values: np.ndarray) -> np.ndarray:
    """What each value's last digit is worth: 100 for 2300, and 0.1 for 2.3."""
    worth = np.full(values.shape, 1e-7)
    for power in 10.0 ** np.arange(-6, 10):
        worth[np.isclose(values, (values / power).round() * power, rtol=1e-12, atol=0) | np.isnan(values)] = power
    return worth
