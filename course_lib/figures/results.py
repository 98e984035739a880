"""Pictures of what the course makes of a student's own table."""

from functools import cache

import numpy as np
import pandas as pd
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from course_lib.fast.search import distinct_rows
from course_lib.figures.cloud import EmbeddingPanel, LinkPanels, View
from course_lib.figures.line import DataPanel, some_rows
from course_lib.figures.scene import Scene
from course_lib.figures.style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PALE,
    PURPLE,
    RUST,
    SHADES,
    SKY,
    blank,
    clipped,
    name_axes,
    panels,
    shades,
)
from course_lib.geometry import pca
from course_lib.lle import embed, nearest_neighbors, reconstruction_weights
from course_lib.neighbors import closed_groups
from course_lib.projects import Embedding, Fit
from course_lib.projects.columns import column
from course_lib.support.inputs import Floats
from course_lib.support.language import tr

KINDS = [BLUE, RUST, GREEN, ORANGE, PURPLE, SKY, INK]
MOST_EXPLORED = 1000


def plot_fit(fit: Fit) -> Scene:
    """The line on the data, beside its residuals. With several inputs, the predictions take the input's place."""
    figure, rows, y_name = blank(3.7), some_rows(len(fit.x)), fit.names[1]
    left, right = panels(figure, tr("The line"), tr("Residuals"), top=0.68)
    if len(fit.inputs) == 1:
        x, x_name, line = fit.x.ravel(), fit.inputs[0], (fit.theta_0, float(np.ravel(fit.theta_1)[0]))
    else:
        x, x_name, line = fit.y - fit.residuals, tr("Prediction"), (0.0, 1.0)
    DataPanel(left, x, fit.y, (x_name, y_name)).place_line(*line)
    rows = np.union1d(rows, [fit.residuals.argmin(), fit.residuals.argmax()])
    right.plot(x[rows], fit.residuals[rows], "x", color=RUST, ms=6 if len(rows) < 200 else 3, mew=1.5)
    right.axhline(0, color=BLUE)
    name_axes(right, x_name, tr("Actual minus predicted"))
    _credit(figure, fit)
    alt = tr("A line fitted to {y} against {x}, beside its residuals.", x=x_name, y=y_name)
    return Scene(figure, alt, subject=fit).still()


def plot_table_embedding(embedding: Embedding, color: str) -> Scene:
    """The embedding, coloured by any column of the table."""
    figure, values = blank(4.1, 7.5), column(embedding.rows, color)
    (ax,) = panels(figure, tr("Coloured by {name}", name=clipped(color)), ticks=False)
    ax.set_position((0.05, 0.09, 0.66, 0.74))
    colors, kinds = _colors(values)
    EmbeddingPanel(ax, 22 if len(values) < 500 else 6).show(embedding.Y, colors)
    if kinds:
        samples = [Line2D([], [], marker="o", ls="", color=shade) for shade in kinds.values()]
        key = ax.legend(samples, [""] * len(kinds), loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
        for text, kind in zip(key.get_texts(), kinds, strict=True):
            text.set(text=clipped(kind, 18), parse_math=False)
    else:
        numbers, names = _scale(values)
        scale = ScalarMappable(Normalize(np.nanmin(numbers), np.nanmax(numbers)), SHADES)
        bar = figure.colorbar(scale, cax=figure.add_axes((0.75, 0.09, 0.025, 0.74)))
        if names:
            ticks = np.linspace(0, len(names) - 1, 5).round().astype(int)
            bar.set_ticks(ticks.tolist(), labels=[clipped(names[tick], 16) for tick in ticks], parse_math=False)
    _credit(figure, embedding)
    alt = tr("The table's rows in two new coordinates, coloured by {name}.", name=color)
    return Scene(figure, alt, subject=embedding).still()


def _credit(figure: Figure, result: Fit | Embedding) -> None:
    """Name the file and the columns, along the top."""
    text = clipped(result.source, int(figure.get_figwidth() * 14))
    figure.text(0.5, 0.985, text, ha="center", va="top", size=9, color=GREY, parse_math=False)


def table_neighbors_scene(embedding: Embedding, color: str) -> tuple[Scene, int]:
    """Controls: k, view. Also returns the largest k on offer."""
    first_copies = np.unique(distinct_rows(embedding.X)[1], return_index=True)[1]
    rows = np.random.default_rng(0).permutation(first_copies)[:MOST_EXPLORED]
    X, colors = embedding.X[rows], _colors(column(embedding.rows, color))[0][rows]
    most = min(max(40, embedding.k + 10), len(X) - 1, 200)
    nearest, shown = nearest_neighbors(X, most), pca(np.column_stack([X, np.zeros(len(X))]), 3)
    close = nearest[:, : min(10, len(X) // 2)]
    figure = blank(3.9)
    picture = LinkPanels(figure, tr("Your rows, in their three widest directions"), shown, colors)
    sampled = tr("A random {count} of the rows are shown.", count=len(rows)) if len(rows) < len(first_copies) else ""

    @cache
    def outcome(k: int) -> tuple[Floats, np.ndarray, float]:
        Y = embed(nearest[:, :k], reconstruction_weights(X, nearest[:, :k]), allow_collapse=True)
        still_close = nearest_neighbors(Y, close.shape[1])
        return Y, closed_groups(nearest[:, :k]), (close[:, :, None] == still_close[:, None]).any(axis=2).mean()

    def update(k: int, view: View) -> str:
        Y, groups, kept = outcome(k)
        score = tr(
            "Of each point's nearest neighbours, {kept} are still its nearest in the embedding.", kept=f"{kept:.0%}"
        )
        reason = picture.show(shown, Y, groups, view) or tr(
            "No closed groups. Trust the shapes that stay the same as k changes."
        )
        return f"{score} {sampled}\n{reason}\n{embedding.source}"

    return Scene(figure, tr("The table's rows in three dimensions, beside their LLE embedding."), update), most


def _colors(values: pd.Series) -> tuple[Floats, dict[str, str]]:
    """A colour for each row and, if a few texts fill most of the column, the colour of each."""
    counts = values.value_counts().iloc[: len(KINDS)]
    if pd.api.types.is_numeric_dtype(values) or counts.sum() < values.count() / 2:
        return shades(_scale(values)[0]), {}
    kinds = dict(zip(counts.index, KINDS, strict=False))
    colors = [kinds.get(value, PALE) for value in values]
    others = {tr("Others"): PALE} if PALE in colors else {}
    return to_rgba_array(colors), {str(kind): shade for kind, shade in kinds.items()} | others


def _scale(values: pd.Series) -> tuple[Floats, list[str]]:
    """Numbers as they are. Texts are numbered: dates such as 2024-01-31 by time, and others as they first appear."""
    if pd.api.types.is_numeric_dtype(values):
        return values.to_numpy(dtype=float, na_value=np.nan), []
    texts = values.map(str, na_action="ignore")
    numbers, names = pd.factorize(texts, sort=bool(texts.dropna().str.match(r"\d{4}[-/]\d\d").all()))
    return np.where(numbers < 0, np.nan, numbers), list(names)
