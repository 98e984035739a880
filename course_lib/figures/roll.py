"""Pictures of LLE at work on the swiss roll."""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from course_lib.datasets import swiss_roll
from course_lib.figures.cloud import Cloud, LinkPanels, View, fitting_scale, turning_hint
from course_lib.figures.dots import Dots
from course_lib.figures.scene import Scene
from course_lib.figures.style import DARK_RED, blank, moving, name_axes, padded, panels, shades, strokes
from course_lib.geometry import layer_jumps, recovered
from course_lib.lle import embed, locally_linear_embedding, nearest_neighbors, reconstruction_weights
from course_lib.neighbors import closed_groups
from course_lib.support.inputs import Floats, Indices
from course_lib.support.language import tr

FEWEST_NEIGHBORS, MOST_NEIGHBORS = 3, 40
MOST_JUMPS_DRAWN = 80
EIGENVECTORS = 12


@dataclass(frozen=True)
class Outcome:
    """What LLE makes of one roll with one k."""

    X: Floats
    Y: Floats
    groups: Indices
    jumps: Indices
    length: float
    height: float


@lru_cache(maxsize=32)
def _roll(noise: float) -> tuple[Floats, Floats, Indices]:
    X, sheet = swiss_roll(noise=noise)
    return X, sheet, nearest_neighbors(X, MOST_NEIGHBORS)


@lru_cache(maxsize=256)
def outcome(k: int, noise: float) -> Outcome:
    X, sheet, nearest = _roll(noise)
    neighbors = nearest[:, :k]
    Y = embed(neighbors, reconstruction_weights(X, neighbors), allow_collapse=True)
    return Outcome(X, _aligned(Y, sheet), closed_groups(neighbors), layer_jumps(neighbors, sheet), *recovered(Y, sheet))


def neighbors_scene() -> Scene:
    """Controls: k, noise, view."""
    figure = blank(3.9)
    X, sheet = swiss_roll()
    picture = LinkPanels(figure, tr("The roll"), X, shades(sheet[:, 0]))
    jumps = moving(picture.cloud.ax, "-", DARK_RED, lw=2, zorder=4, label=tr("Jump between layers"))
    picture.key(jumps)
    for k in range(FEWEST_NEIGHBORS, MOST_NEIGHBORS + 1):  # Half a second now, so that the slider never waits.
        outcome(k, 0)

    def update(k: int, noise: float, view: View) -> str:
        found = outcome(k, round(noise, 6))
        collapse = picture.show(found.X, found.Y, found.groups, view)
        ends = picture.cloud.flat(found.X[found.jumps[:: len(found.jumps) // MOST_JUMPS_DRAWN + 1]], view)
        jumps.set_data(strokes(ends[:, 0], ends[:, 1]))
        scores = tr(
            "Recovered: {length} of the length, {height} of the height.",
            length=f"{found.length:.0%}",
            height=f"{found.height:.0%}",
        )
        return f"{scores}\n{collapse or _reason(found)}"

    alt = tr("The swiss roll beside its LLE embedding, both coloured by position along the sheet.")
    return Scene(figure, alt, update)


def _reason(found: Outcome) -> str:
    if jumps := len(found.jumps):
        return tr(
            "Short-circuited: links that jump between layers ({count} of them) sew distant parts of the sheet "
            "together.",
            count=jumps,
        )
    if found.length < 0.95 or found.height < 0.5:
        return tr("Bent: no link jumps, but the patches hold each other too loosely to keep the sheet flat.")
    return tr("Unrolled: the patches overlap well, and every link stays in its own layer.")


def unrolling_scene() -> Scene:
    """Controls: progress, view."""
    X, sheet = swiss_roll()
    Y = _aligned(locally_linear_embedding(X, 12), sheet)
    Y = (Y - Y.min(axis=0)) / np.ptp(Y, axis=0)
    # Between the two ends, each point rides on a spiral whose bend is eased out.
    order = np.argsort(sheet[:, 0])
    links = np.diff(X[order][:, [0, 2]], axis=0) @ [1, 1j]
    headings = np.unwrap(np.angle(links))
    headings -= headings[len(headings) // 2]
    first = np.angle(links[len(links) // 2])
    final = np.column_stack([Y[:, 0] * np.ptp(sheet[:, 0]), Y[:, 1] * np.ptp(sheet[:, 1])]) - sheet

    figure, colors = blank(3.7), shades(sheet[:, 0])
    (ax,) = panels(figure, "", ticks=False, top=0.05)
    cloud = Cloud(ax, np.array([(-12, -9, -12), (12, 9, 12)]), boxed=False)
    turning_hint(ax)

    def update(progress: float, view: View) -> str:
        curve = np.empty(len(X), dtype=complex)
        curve[order] = np.r_[0, np.cumsum(np.abs(links) * np.exp(1j * (1 - progress) * (headings + first)))]
        points = np.column_stack([curve.real, X[:, 1], curve.imag])
        points[:, :2] += progress**3 * final
        points -= (points.min(axis=0) + points.max(axis=0)) / 2
        cloud.show(points * fitting_scale(ax, cloud.flat(points, view)), colors, view)
        if progress == 0:
            return tr("The roll as it was measured: three coordinates for each point.")
        if progress < 1:
            return tr(
                "On the way: every point keeps its neighbours. LLE does not pass through these shapes; it solves "
                "for the last one."
            )
        return tr("LLE's answer, stretched to the sheet's size: flat, so two coordinates are enough.")

    return Scene(figure, tr("The swiss roll opening out into the flat sheet that LLE finds."), update)


def eigenvectors_scene() -> Scene:
    """Controls: number, view."""
    figure = blank(3.4)
    left, right = panels(
        figure, tr("The eigenvector, as colour on the roll"), tr("The same colours on the true sheet"), ticks=False
    )
    X, sheet = swiss_roll()
    cloud, flat = Cloud(left, X), Dots(right, 13)
    turning_hint(left)
    right.set(xlim=padded(sheet[:, 0], 0.03), ylim=padded(sheet[:, 1]), aspect="equal")
    name_axes(right, tr("Length along the sheet"), tr("Height"))
    vectors, values = _eigenvectors()

    def update(number: int, view: View) -> str:
        colors = shades(vectors[:, number])
        cloud.show(X, colors, view)
        flat.show(sheet, colors)
        if number == 0:
            return tr("Eigenvector 0 is the same at every point. It costs nothing, and tells us nothing.")
        length, height = recovered(vectors[:, [number]], sheet)
        return tr(
            "Eigenvector {number} costs {value}. Alone, it recovers {length} of the length and {height} of the height.",
            number=number,
            value=f"{values[number]:.1e}",
            length=f"{length:.0%}",
            height=f"{height:.0%}",
        )

    return Scene(figure, tr("One eigenvector of M shown as colour, on the roll and on the flat sheet."), update)


@cache
def _eigenvectors() -> tuple[Floats, Floats]:
    X, _ = swiss_roll()
    neighbors = nearest_neighbors(X, 12)
    weights = reconstruction_weights(X, neighbors)
    vectors = np.column_stack([np.ones(len(X)), embed(neighbors, weights, EIGENVECTORS)])
    misses = vectors - np.einsum("ij,ijk->ik", weights, vectors[neighbors])
    return vectors, (misses**2).sum(axis=0)


def _aligned(Y: Floats, sheet: Floats) -> Floats:
    """Mirror Y to face the same way as the sheet, so that it does not flip from one k to the next."""
    return Y * np.where((Y * (sheet - sheet.mean(axis=0))).sum(axis=0) < 0, -1, 1)
