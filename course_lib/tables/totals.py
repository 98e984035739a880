"""Rows that sum up other rows. One of them among the data would pull a fitted line far off."""

import re

import numpy as np
import pandas as pd

from course_lib.support.language import tr
from course_lib.tables.cells import typeable
from course_lib.tables.report import Reading

UNLIKELY = 0.01  # Sums that would match by luck less often than this are believed.
ROUNDING = 0.015  # The most by which a published total may miss its parts, as a share of it.
NEAR_END, MOST_ROWS = 3, 5000  # In a longer table, only this many rows at each end are tried without a label.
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
    search, closed = Search(table, cells), tr("a total") in reading.left_out.values()
    while search.values.size and len(rows := np.flatnonzero(~search.sums)) > 2:
        if not (search.find_grand_total(rows) or search.find_subtotals(rows)):
            break
    rows = np.arange(len(table))  # The rows above a closing total are its parts, so only the top is examined.
    passed_over = search.passed_over(rows) | ({} if closed else search.passed_over(rows[::-1]))
    kept = reading.without(cells, cells.index[search.sums], tr("a total"))
    if closed or len(kept) < len(cells):
        reading.notes.append(tr("To read totals as data, set keep_totals=True."))
    outside = tr("not among the rows that the total adds up")
    kept = reading.without(kept, [cells.index[row] for row, foreign in passed_over.items() if foreign], outside)
    reading.mark(kept, kept.index.intersection(cells.index[list(passed_over)]), outside)
    reading.mark(kept, kept.index.intersection(cells.index[search.doubtful]), tr("perhaps a total"))
    return kept


class Search:
    """A table's numbers, and what is known so far of each row. A row is known by its place, from 0."""

    def __init__(self, table: pd.DataFrame, cells: pd.DataFrame) -> None:
        numbers = table.select_dtypes(float)
        values = numbers[numbers.count().nlargest(30).index].to_numpy(float).clip(-1e100, 1e100)
        shares = np.nan_to_num(values[:200] / np.fmax.reduce(abs(values[:200]), initial=1e-300)).round(9)
        self.values = values[:, ~pd.DataFrame(shares).T.duplicated()]  # Columns in proportion are one witness.
        self.digit = _last_digit(self.values[:200]).min(axis=0).clip(max=1)
        texts = cells.loc[:, ((table.dtypes != "float64") | table.isna().any()).to_numpy()]
        labelled = texts.isin(set(filter(TOTAL.match, set(texts.to_numpy().flat)))).any(axis=1).to_numpy(bool)
        self.hinted = labelled | (unnamed := cells.iloc[:, 0].to_numpy() == "") & (unnamed.sum() == 1)
        self.has_names = numbers.shape != table.shape
        self.sums, self.doubtful = np.zeros_like(labelled), labelled.copy()

    def find_grand_total(self, rows: np.ndarray) -> bool:
        """Look for the row that holds the sums of all the others. It would be the largest in most columns."""
        values = self.values[rows]
        largest, sums, count = np.fmax(abs(values), 0).argmax(axis=0), np.nansum(values, 0), (abs(values) > 0).sum(0)
        for place in pd.Series(largest).mode():
            own, at_edge = values[place], place in (0, len(rows) - 1) and len(rows) > 3
            chances = np.where(largest == place, self.chances(own, sums - own, count - 1), 1)
            if not (matches := (chances < 1).sum()):
                continue
            # A rate or a mean lies among the others' values. Anything else speaks against a total.
            against = ((chances == 1) & (((values >= own).sum(0) == 1) | ((values <= own).sum(0) == 1))).sum()
            fits = matches > against and (self.has_names or (matches > 1 and len(rows) > 5))
            expected = matches > 1 or (at_edge and not np.isnan(own).any())  # Then round numbers are believed too.
            unlikely = (chances.prod() if expected else _luck(chances, own)) <= UNLIKELY
            if self.hinted[rows[place]] or (fits and unlikely):
                self.sums[rows[place]] = True
                return True
            self.doubtful[rows[place]] |= at_edge or chances.prod() <= UNLIKELY
        return False

    def find_subtotals(self, rows: np.ndarray) -> bool:
        """Look for the rows that hold the sums of the rows just below them, or just above."""
        near_end = np.isin(rows, [*rows[:NEAR_END], *rows[-NEAR_END:]])
        places = np.flatnonzero(self.hinted[rows] | near_end | (self.has_names and len(rows) <= MOST_ROWS))
        tried, parts = rows[places], np.nan_to_num(self.values[rows]) * ~self.hinted[rows, None]
        own, hinted = self.values[tried], self.hinted[tried]
        running, counts = (np.pad(part.cumsum(axis=0), ((1, 0), (0, 0))) for part in (parts, parts != 0))
        leads = [column for column in np.argsort(-running[-1] / self.digit) if parts[:, column].min() >= 0][:4]
        for sign, start in ((1, places + 1), (-1, places)):
            for lead in leads:  # One column says where the group would stop, and the others must then agree.
                middles = (running[:-1, lead] + running[1:, lead]) / 2  # To find the nearest running sum.
                stop = middles.searchsorted(running[start, lead] + sign * own[:, lead])
                sums, count = sign * (running[stop] - running[start]), sign * (counts[stop] - counts[start])
                alone = hinted & (np.nan_to_num(own) == sums).all(axis=1)  # The total of a group of one.
                luck = _luck(chances := self.chances(own, sums, count * (1 + alone[:, None])), own)
                most = (chances < 1).sum(axis=1) >= np.maximum(1, (np.isfinite(own).sum(axis=1) - hinted) / 2)
                unlikely = luck * len(rows) < UNLIKELY  # Every row had its chance.
                several = most & (self.has_names and (most & unlikely).sum() > 1)  # A table of groups has several.
                nearly_all = abs(stop - start) >= max(3, len(rows) - NEAR_END - 1)
                self.sums[tried] |= (most & hinted) | (unlikely & (nearly_all | several))
                self.doubtful[tried] |= nearly_all & (luck < UNLIKELY)
        return self.sums[rows].any()

    def passed_over(self, inward: np.ndarray) -> dict[int, bool]:
        """The one or two rows before a total of all that follow, and whether each is surely of another kind."""
        place, foreign = self.sums[inward[:NEAR_END]].argmax(), {}
        total, after = self.values[inward[place]], inward[place + 1 :]
        for row in inward[:place] if len(after) > place else ():
            own, parts = self.values[row], self.values[after[~self.sums[after]]]
            miss = total - np.nansum(parts, axis=0)
            adds_up = (abs(miss) <= total * ROUNDING) & (own > 0)
            if (adds_up & (miss < own / 2)).sum() > adds_up.sum() / 2:  # Otherwise it is a small part of the total.
                own, parts = own[adds_up], parts[:, adds_up]
                wider, year = (own > total[adds_up]).all(), len(own) > 2 and np.ptp(own) == 0
                rate = (own * 100 < np.fmin.reduce(parts)).all() or ((own % 1).any() and not np.nansum(parts % 1))
                foreign[row] = wider or year or rate
        return foreign

    def chances(self, values: np.ndarray, sums: np.ndarray, parts: np.ndarray) -> np.ndarray:
        """How likely each value is to lie this near its sum by luck: 1 if rounding cannot explain the difference."""
        size, miss = np.maximum(abs(values), self.digit), abs(values - sums)
        rounding = np.clip(self.digit * (parts + 1) / 2, size * 1e-4, size * ROUNDING)
        return np.where((miss <= rounding) & (parts > 1), np.minimum(0.9, (2 * miss + self.digit) / size), 1)


def _luck(chances: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The chance of a whole row's matches, given that round numbers such as 9000 match more easily."""
    roundness = np.ones(values.shape)
    roundness[chances < 1] = _last_digit(matched := values[chances < 1]) / abs(matched).clip(1e-9)
    return np.fmax(chances, roundness).prod(axis=-1)


def _last_digit(values: np.ndarray) -> np.ndarray:
    """What each value's last digit is worth: 100 for 2300, and 0.1 for 2.3."""
    worth = np.full(values.shape, 1e-7)
    for power in 10.0 ** np.arange(-6, 10):
        worth[np.isclose(values, (values / power).round() * power, rtol=1e-12, atol=0) | np.isnan(values)] = power
    return worth
