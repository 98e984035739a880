"""A picture of LLE's weights, and of what leaves them unchanged."""

import numpy as np

from course_lib.figures.cloud import fitting_scale, square_window
from course_lib.figures.scene import Scene, nearest_at
from course_lib.figures.style import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PALE,
    RUST,
    blank,
    legend,
    moving,
    name_axes,
    padded,
    panels,
    strokes,
)
from course_lib.lle import nearest_neighbors, reconstruction_weights
from course_lib.support.inputs import Floats
from course_lib.support.language import tr

POINTS, K = 40, 4
RULINGS = np.arange(-12, 13)


def weights_scene() -> Scene:
    """Controls: point, turn, shift, size."""
    random = np.random.default_rng(4)
    X = (np.indices((8, 5)).reshape(2, -1).T + random.uniform(-0.38, 0.38, (POINTS, 2))) - [3.5, 2]
    X = X[:, ::-1] * [1.35, 0.85]
    neighbors = nearest_neighbors(X, K)
    weights = reconstruction_weights(X, neighbors)
    own_neighbors = [[j for j in range(K + 1) if j != i] for i in range(K + 1)]

    figure = blank(3.1)
    left, middle, right = panels(figure, tr("Click a point"), tr("Its patch, moved"), tr("The weights"), ticks=False)
    left.plot(*X.T, "o", color=GREY, ms=4)
    patches = []
    for ax in (left, middle):
        square_window(ax, 3.6)
        name_axes(ax, tr("First feature"), tr("Second feature"))
        links, centre = moving(ax, "-", INK, lw=1), moving(ax, "o", RUST, ms=9, zorder=4)
        discs = moving(ax, "o", BLUE, ms=12, zorder=3)
        names = [moving(ax, "", "white", marker=f"${j + 1}$", ms=7, mew=0.3, zorder=5) for j in range(K)]
        patches.append((links, centre, discs, names))
    # The middle panel steps back from a patch that would leave it. Squared paper shows that it has.
    paper = moving(middle, "-", PALE, lw=0.5, zorder=0)
    rulings = strokes(*(np.c_[RULINGS, np.full(len(RULINGS), end)] for end in RULINGS[[0, -1]]))
    rulings = np.c_[rulings, rulings[::-1]]
    low, high = padded(weights)
    right.set_position(right.get_position().shrunk(0.86, 0.91).translated(0.04, 0.075))
    right.set(
        xlim=(0.4, K + 0.6), ylim=(low, high + 0.7), xticks=range(1, K + 1), yticks=range(int(low), int(high) + 1)
    )
    right.axhline(0, color=PALE, zorder=0)
    name_axes(right, tr("Neighbour"), tr("Weight"))
    before = moving(right, "-", BLUE, lw=14, solid_capstyle="butt", label=tr("Before"))
    after = moving(right, "D", ORANGE, ms=8, mec=INK, zorder=3, label=tr("After"))
    legend(right, [before, after], ncols=2, loc="upper center", columnspacing=0.8)

    def update(point: int, turn: float, shift: float, size: float) -> str:
        original = X[[point, *neighbors[point]]]
        offsets = (original - X[point]) @ [1, 1j] * size * np.exp(1j * np.radians(turn))
        moved = np.column_stack([offsets.real + shift, offsets.imag])
        scale = fitting_scale(middle, moved, 0.9)
        paper.set_data(rulings * scale)
        for places, (links, centre, discs, names) in zip((original, moved * scale), patches, strict=True):
            links.set_data(strokes(places[:1], places[1:]))
            centre.set_data(places[:1].T)
            discs.set_data(places[1:].T)
            for name, place in zip(names, places[1:], strict=True):
                name.set_data(place[:, None])
        new, slots = reconstruction_weights(moved, own_neighbors)[0], np.arange(1, K + 1)
        before.set_data(strokes(np.c_[slots, np.zeros(K)], np.c_[slots, weights[point]]))
        after.set_data(slots, new)
        return tr(
            "Weights before the move: {before}\nWeights after the move: {after}",
            before=",  ".join(f"{w:.3f}" for w in weights[point]),
            after=",  ".join(f"{w:.3f}" for w in new),
        )

    def pick(pixel: Floats) -> dict[str, int]:
        point = nearest_at(left, pixel, X)
        return {} if point is None else {"point": point}

    alt = tr("A point with its four neighbours, the same patch after a move, and the four weights before and after.")
    return Scene(figure, alt, update, pick)
