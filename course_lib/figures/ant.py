"""The ant's test: look at a surface from closer and closer, and see whether it turns flat."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection

from course_lib.figures.cloud import Cloud, View, fitting_scale, square_window, turned, turning_hint
from course_lib.figures.scene import Scene
from course_lib.figures.style import BLUE, INK, RUST, blank, moving, panels, shades
from course_lib.figures.surfaces import SURFACES, patch
from course_lib.geometry import principal_axes, thickness
from course_lib.support.inputs import Floats
from course_lib.support.language import tr

GRID = np.stack(np.meshgrid(np.linspace(0, 1, 25), np.linspace(0, 1, 13)), axis=-1)
PLACES = GRID.size // 2
CHEQUERS = np.indices(GRID[1:, 1:, 0].shape).sum(axis=0).ravel() % 2
FLAT = 0.05  # A patch thinner than this looks flat.


@cache
def places(surface: str) -> Floats:
    """Where the ant can stand: the surface's landmarks, then the corners of its tiles, round and round."""
    points = SURFACES[surface].at(np.concatenate([SURFACES[surface].landmarks, GRID.reshape(-1, 2)]))
    first_copies = np.unique(points.round(9), axis=0, return_index=True)[1]  # Many tiles meet at a pole.
    return np.resize(points[np.sort(first_copies)], (PLACES, 3))


@cache
def _tiles(surface: str) -> Floats:
    """(tiles, 4 corners, 3)."""
    grid = SURFACES[surface].at(GRID)
    return np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2).reshape(-1, 4, 3)


@lru_cache(maxsize=64)
def seen_by_ant(surface: str, place: int, zoom: float) -> Floats:
    """The patch around a place, magnified to radius 1."""
    centre, radius = places(surface)[place], 0.8 / zoom
    return (patch(SURFACES[surface], centre, radius) - centre) / radius


def ant_scene() -> Scene:
    """Controls: zoom, surface, place, view."""
    figure = blank(3.3)
    left, middle, right = panels(
        figure, tr("Click a place for the ant"), tr("The patch, magnified"), tr("The patch, edge on"), ticks=False
    )
    square_window(left, 1.22)
    left.set_frame_on(False)
    whole = PolyCollection([], lw=0, antialiased=False, animated=True)
    left.add_collection(whole, autolim=False)
    footprint = moving(left, "o", BLUE, ms=2, mew=0, zorder=3)
    close = Cloud(middle, np.r_[np.eye(3), -np.eye(3)], 11, boxed=False)
    turning_hint(middle)
    square_window(right, 1.15)
    right.set_frame_on(False)
    edge_on = moving(right, "o", BLUE, ms=3, mew=0)
    ants = [moving(ax, "o", RUST, ms=9, mec=INK, zorder=5) for ax in (left, middle)]
    ants[1].set_data([0], [0])
    shown: dict[str, Any] = {}

    def update(zoom: float, surface: str, place: int, view: View) -> str:
        points, nearby = places(surface), seen_by_ant(surface, place, zoom)
        shown.update(seen=turned(points, view), surface=surface)
        tiles = turned(_tiles(surface), view)
        order = np.argsort(tiles[..., 2].mean(axis=1))
        tiles = tiles[order]
        normals = np.cross(tiles[:, 2] - tiles[:, 0], tiles[:, 3] - tiles[:, 1])
        light = np.abs(normals @ [-0.5, 0.62, 0.6]) / np.linalg.norm(normals, axis=1)
        whole.set_verts(tiles[..., :2], closed=False)  # type: ignore[arg-type]
        whole.set_facecolor(np.outer(0.45 + 0.4 * light + 0.05 * CHEQUERS[order], [1, 1, 1]))  # type: ignore[arg-type]
        footprint.set_data(turned(points[place] + nearby * 0.8 / zoom, view)[:, :2].T)
        ants[0].set_data(shown["seen"][[place], :2].T)
        close.show(nearby, shades(-turned(nearby, view)[:, 2]), view)
        side = (nearby - nearby.mean(axis=0)) @ _side_view(nearby).T
        edge_on.set_data(side.T * fitting_scale(right, side))
        measured = tr("Thickness of the patch: {thickness}.", thickness=f"{thickness(nearby):.3f}")
        return f"{measured}\n{_verdict(surface, place, zoom)}"

    def pick(pixel: Floats) -> dict[str, int]:
        if not left.bbox.contains(*pixel):
            return {}
        seen = shown["seen"]
        gaps = np.hypot(*(left.transData.transform(seen[:, :2]) - pixel).T)
        gaps[: len(SURFACES[shown["surface"]].landmarks)] /= 3  # The landmarks draw a click from further away.
        return {"place": int(np.argmin(gaps - 30 * seen[:, 2]))}  # So do points at the front.

    alt = tr("A surface with a marked place, the patch around that place magnified, and the same patch seen edge on.")
    return Scene(figure, alt, update, pick)


def _side_view(points: Floats) -> Floats:
    """Two directions that show the patch's bend: we look along its widest, unless that is an axis of symmetry."""
    directions, spreads = principal_axes(points)
    return directions[[0, 2] if spreads[1] < 1.2 * spreads[2] else [1, 2]]


def _verdict(surface: str, place: int, zoom: float) -> str:
    point = places(surface)[place]
    at_landmark = np.allclose(point, places(surface)[0])
    if surface == "hourglass" and at_landmark:
        return tr("A pinch: two sheets meet at one point. No zooming and no ironing makes this one flat piece.")
    if surface == "cone" and at_landmark:
        return tr("A sharp tip: zooming never flattens it, but it is one piece, and could be pressed flat.")
    if surface == "cube" and np.isclose(np.abs(point), np.abs(point).max()).sum() > 1:
        return tr("A crease: zooming never flattens it, but it is one piece, and could be ironed flat.")
    if thickness(seen_by_ant(surface, place, zoom)) < FLAT:
        return tr("Flat: from this close, the ant cannot tell the surface from a plane.")
    return tr("Not flat yet: zoom in further.")
