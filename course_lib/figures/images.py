"""An embedding of images, where each point can show the image that it stands for."""

import numpy as np
from numpy.typing import ArrayLike

from course_lib.figures.cloud import EmbeddingPanel
from course_lib.figures.scene import Scene, nearest_at
from course_lib.figures.style import INK, RUST, blank, moving, panels, shades
from course_lib.support.inputs import Floats, as_column, as_points, require_same_length
from course_lib.support.language import tr


def images_scene(Y: ArrayLike, images: ArrayLike, labels: ArrayLike, label_name: str) -> Scene:
    """Control: number. Y is (m, 2) and images is (m, height, width), with more ink for larger values."""
    Y, images, labels = as_points(Y, "Y"), np.asarray(images, dtype=float), as_column(labels, "labels")
    require_same_length(Y=Y, labels=labels, images=images)
    figure = blank(3.6)
    left, right = panels(figure, tr("Point at the embedding"), tr("The image at that point"), ticks=False)
    embedding = EmbeddingPanel(left, 9 if len(Y) > 500 else 22)
    places = embedding.show(Y[:, :2], shades(labels))
    embedding.dots.set_animated(False)
    kinds = np.unique(labels)
    for kind in kinds if len(kinds) <= 10 else ():  # With few labels, write each where its points gather.
        box = {"boxstyle": "circle,pad=0.12", "fc": "white", "ec": INK, "alpha": 0.85}
        across, up = np.median(places[labels == kind], axis=0)
        left.text(across, up, f"{kind:g}", ha="center", va="center", bbox=box)
    here = moving(left, "o", RUST, ms=14, mfc="none", mew=3)
    right.set(frame_on=False, aspect="equal", ylim=(images.shape[1], 0))
    pixels = right.pcolormesh(images[0], cmap="Greys", vmin=images.min(), vmax=images.max(), animated=True)

    def update(number: int) -> str:
        here.set_data(places[[number]].T)
        pixels.set_array(images[number])
        return tr("Image {number}. {name}: {label}", number=number, name=label_name, label=f"{labels[number]:g}")

    def pick(pixel: Floats) -> dict[str, int]:
        number = nearest_at(left, pixel, places)
        return {} if number is None else {"number": number}

    return Scene(
        figure, tr("An embedding with one point ringed, beside the image that the point stands for."), update, pick
    )
