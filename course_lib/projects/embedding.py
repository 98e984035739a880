"""Part II on any columns: standardise, find a k that works, and embed."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from course_lib.errors import CourseError
from course_lib.fast.search import distinct_rows
from course_lib.lle import locally_linear_embedding, place
from course_lib.neighbors import fewest_neighbors
from course_lib.projects.columns import Selection, column, complete_rows, numeric_columns
from course_lib.regression import standardize
from course_lib.support.inputs import Floats
from course_lib.support.language import for_printing, listed, tr

USUAL_NEIGHBORS = 12
# A table need not lie near any thin manifold, and then LLE's time grows with the cube of its rows.
# So at most this many are embedded, and the others are placed among them.
MOST_EMBEDDED = 5_000
ROWS_PER_REPORT = 5_000


@dataclass(frozen=True, eq=False)
class Embedding:
    columns: list[str]
    k: int
    notes: list[str]
    X: Floats = field(repr=False)  # The chosen columns, standardised.
    Y: Floats = field(repr=False)
    selection: Selection = field(repr=False)

    @property
    def rows(self) -> pd.DataFrame:
        return self.selection.rows

    @property
    def source(self) -> str:
        """The file and the columns."""
        columns = tr("Columns embedded: {names}.", names=listed(self.columns))
        return for_printing(f"{self.selection.file} {columns}".strip())

    @property
    def added_columns(self) -> dict[str, Floats]:
        return {tr("First new coordinate"): self.Y[:, 0], tr("Second new coordinate"): self.Y[:, 1]}

    def __str__(self) -> str:
        return self.source + "\n" + for_printing("\n".join(self.notes))


def embed_table(table: pd.DataFrame, columns: Sequence[str] | None = None, k: int | None = None) -> Embedding:
    """Two new coordinates for each row, from these columns (default: every column of numbers)."""
    names = numeric_columns(table) if columns is None else [columns] if isinstance(columns, str) else list(columns)
    names = [column(table, name).name for name in names]
    if len(names) < 2:
        raise CourseError(tr("Choose at least two columns of numbers to embed."))
    selection = complete_rows(table, names)
    X, notes = standardize(selection.values), list(selection.notes)
    points, copy_of = distinct_rows(X)
    if len(points) < 4:
        raise CourseError(tr("At least four different rows are needed, and there are {count}.", count=len(points)))
    if len(points) < len(X):
        notes.append(tr("Identical rows share one point. Different points: {count}.", count=f"{len(points):,}"))

    report = _reporter(len(points))
    order = np.random.default_rng(0).permutation(len(points))
    core, rest = np.sort(order[:MOST_EMBEDDED]), order[MOST_EMBEDDED:]
    report(0)
    if k is None:
        usual = min(USUAL_NEIGHBORS, len(core) // 2)
        k = fewest_neighbors(points[core], usual) or usual  # If none works, LLE itself will say why.
        if k > usual:
            notes.append(tr("With fewer neighbours, the rows fall into separate closed groups."))
    Y = np.empty((len(points), 2))
    Y[core] = locally_linear_embedding(points[core], k)
    for start in range(0, len(rest), ROWS_PER_REPORT):
        report(len(core) + start)
        block = rest[start : start + ROWS_PER_REPORT]
        Y[block] = place(points[block], points[core], Y[core], k)
    report(len(points))
    if len(rest):
        notes.append(
            tr(
                "LLE ran on {count} random points, and the rest were placed by their neighbours' weights.",
                count=f"{len(core):,}",
            )
        )
    return Embedding(names, k, [*notes, tr("Neighbours used: {k}.", k=k)], X, Y[copy_of], selection)


def _reporter(total: int) -> Callable[[int], None]:
    """Prints progress over itself on one line, if the job is large enough to need any."""
    started = time.monotonic()

    def report(done: int) -> None:
        if total > 2_000:
            seconds = f"{time.monotonic() - started:.0f}"
            line = tr(
                "Points embedded: {done} of {total}. Seconds: {seconds}. Press ■ to stop.",
                done=f"{done:,}",
                total=f"{total:,}",
                seconds=seconds,
            )
            print(f"\r{for_printing(line)}", end="\n" if done == total else "", flush=True)

    return report
