"""Pictures with sliders. End a cell with one of these calls to show it."""

from course_lib.explorers.manifolds import (
    ant_explorer,
    cloud_explorer,
    distance_explorer,
    eigenvector_explorer,
    image_explorer,
    neighbor_explorer,
    projection_explorer,
    unrolling_explorer,
    weights_explorer,
)
from course_lib.explorers.regression import (
    cost_explorer,
    descent_explorer,
    learning_rate_explorer,
    line_explorer,
    outlier_explorer,
)

__all__ = [
    "ant_explorer",
    "cloud_explorer",
    "cost_explorer",
    "descent_explorer",
    "distance_explorer",
    "eigenvector_explorer",
    "image_explorer",
    "learning_rate_explorer",
    "line_explorer",
    "neighbor_explorer",
    "outlier_explorer",
    "projection_explorer",
    "unrolling_explorer",
    "weights_explorer",
]
