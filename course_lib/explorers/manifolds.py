"""The explorers of Part II."""

import ipywidgets as widgets
import numpy as np
from numpy.typing import ArrayLike

from course_lib.explorers.explorer import Explorer
from course_lib.figures import ant, roll, space, weights
from course_lib.figures.cloud import ROLL_VIEW, View, cloud_scene
from course_lib.figures.images import images_scene
from course_lib.figures.surfaces import SURFACES
from course_lib.support.language import tr


def distance_explorer() -> Explorer:
    """Distances between random points, as the dimensions grow."""
    dimensions = widgets.SelectionSlider(options=space.DIMENSIONS, value=2, description=tr("Dimensions"))
    return Explorer(space.distances_scene(), {"dimensions": dimensions})


def projection_explorer() -> Explorer:
    """Turn a line, and watch the shadows of the points on it."""
    angle = widgets.IntSlider(100, max=180, step=5, description=tr("Angle (degrees)"))
    return Explorer(space.projection_scene(), {"angle": angle})


def cloud_explorer(X: ArrayLike, color: ArrayLike, view: View = ROLL_VIEW) -> Explorer:
    """Turn any three-dimensional points, (m, 3)."""
    return Explorer(cloud_scene(X, color), {}, view=view)


def ant_explorer() -> Explorer:
    """Choose a surface and a place on it, and zoom in."""
    controls = {
        "zoom": widgets.SelectionSlider(options=[1, 1.5, 2, 3, 4, 6, 8, 12, 16, 32, 64], description=tr("Zoom")),
        "surface": widgets.Dropdown(
            options=[(tr(s.name), key) for key, s in SURFACES.items()], description=tr("Surface")
        ),
        "place": widgets.IntSlider(0, max=ant.PLACES - 1, description=tr("Place")),
    }
    presets = {
        tr("Cube's edge"): {"surface": "cube", "place": 0},
        tr("Cube's corner"): {"surface": "cube", "place": 1},
        tr("Cone's tip"): {"surface": "cone", "place": 0},
        tr("Hourglass's waist"): {"surface": "hourglass", "place": 0},
    }
    return Explorer(ant.ant_scene(), controls, presets=presets, view=(20, 20))


def weights_explorer() -> Explorer:
    """Pick a point, move its patch, and compare the weights."""
    controls = {
        "turn": widgets.IntSlider(0, min=-180, max=180, step=10, description=tr("Turn (degrees)")),
        "shift": widgets.FloatSlider(0, min=-2, max=2, step=0.2, description=tr("Shift")),
        "size": widgets.FloatSlider(1.5, min=0.5, max=2.5, step=0.1, description=tr("Size")),
        "point": widgets.IntSlider(17, max=weights.POINTS - 1, description=tr("Point")),
    }
    return Explorer(weights.weights_scene(), controls)


def unrolling_explorer() -> Explorer:
    """From the roll to LLE's answer."""
    progress = widgets.FloatSlider(0.3, max=1, step=0.025, readout_format=".0%", description=tr("Unrolled"))
    return Explorer(roll.unrolling_scene(), {"progress": progress}, view=(8, 40))


def eigenvector_explorer() -> Explorer:
    """The eigenvectors of the roll's M, cheapest first."""
    number = widgets.IntSlider(1, max=roll.EIGENVECTORS, description=tr("Eigenvector"))
    return Explorer(roll.eigenvectors_scene(), {"number": number}, view=ROLL_VIEW)


def neighbor_explorer(k: int = 12) -> Explorer:
    """LLE on the swiss roll, with any number of neighbours."""
    controls = {
        "k": neighbor_slider(k, roll.MOST_NEIGHBORS),
        "noise": widgets.FloatSlider(0, max=1, step=0.1, readout_format=".1f", description=tr("Noise")),
    }
    presets = {f"k = {k}": {"k": k} for k in (5, 12, 20)}
    return Explorer(roll.neighbors_scene(), controls, presets=presets, view=ROLL_VIEW)


def neighbor_slider(k: int, most: int) -> widgets.IntSlider:
    return widgets.IntSlider(k, min=min(k, roll.FEWEST_NEIGHBORS), max=most, description=tr("Neighbours k"))


def image_explorer(Y: ArrayLike, images: ArrayLike, labels: ArrayLike, label: str) -> Explorer:
    """Point at an embedding of images to see them. `label` says what the labels are."""
    number = widgets.IntSlider(0, max=np.shape(Y)[0] - 1, description=tr("Image"))
    return Explorer(images_scene(Y, images, labels, label), {"number": number}, hover=True)
