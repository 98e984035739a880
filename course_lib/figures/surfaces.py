"""Surfaces for the ant to walk on.

Each is a function from two coordinates in [0, 1] to a point in space, about 1 from the origin.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from course_lib.support.inputs import Floats
from course_lib.support.language import translatable


@dataclass(frozen=True)
class Surface:
    name: str
    shape: Callable[[Floats, Floats], tuple[Floats, Floats, Floats]]
    # Places worth a visit, as (u, v); the first is the most telling.
    landmarks: tuple[tuple[float, float], ...]

    def at(self, places: Floats) -> Floats:
        """(m, 2) coordinates to (m, 3) points."""
        return np.stack(self.shape(places[..., 0], places[..., 1]), axis=-1)


def _around(u: Floats, radius: Floats, height: Floats) -> tuple[Floats, Floats, Floats]:
    return radius * np.sin(2 * np.pi * u), -radius * np.cos(2 * np.pi * u), height


def sphere(u: Floats, v: Floats) -> tuple[Floats, Floats, Floats]:
    return _around(u, np.sin(np.pi * v), np.cos(np.pi * v))


def torus(u: Floats, v: Floats) -> tuple[Floats, Floats, Floats]:
    return _around(u, 0.75 + 0.33 * np.cos(2 * np.pi * v), 0.33 * np.sin(2 * np.pi * v))


def roll(u: Floats, v: Floats) -> tuple[Floats, Floats, Floats]:
    t = 1.5 * np.pi * (1 + 2 * u)
    return t * np.cos(t) / 15, 1.4 * (v - 0.5), t * np.sin(t) / 15


def cube(u: Floats, v: Floats) -> tuple[Floats, Floats, Floats]:
    """Across the top for the first quarter of v, down the sides, and in across the bottom."""
    x, y, z = _around(u, np.ones_like(v), np.clip(2 - 4 * v, -1, 1))
    scale = 0.65 * np.minimum(1, 2 - np.abs(2 - 4 * v)) / np.maximum(np.abs(x), np.abs(y))
    return x * scale, y * scale, 0.65 * z


def cone(u: Floats, v: Floats) -> tuple[Floats, Floats, Floats]:
    return _around(u, 0.85 * v, 0.7 - 1.4 * v)


def hourglass(u: Floats, v: Floats) -> tuple[Floats, Floats, Floats]:
    return _around(u, 1.3 * np.abs(v - 0.5), 1.7 * (0.5 - v))


SURFACES = {
    "sphere": Surface(translatable("Sphere"), sphere, ((0.08, 0.35),)),
    "torus": Surface(translatable("Torus"), torus, ((0.08, 0.12),)),
    "roll": Surface(translatable("Swiss roll"), roll, ((0.93, 0.4),)),
    "cube": Surface(translatable("Cube"), cube, ((0.125, 0.5), (0.125, 0.25))),
    "cone": Surface(translatable("Cone"), cone, ((0.0, 0.0),)),
    "hourglass": Surface(translatable("Hourglass"), hourglass, ((0.0, 0.5),)),
}


def patch(surface: Surface, centre: Floats, radius: float, count: int = 500) -> Floats:
    """Points spread over the surface within `radius` of `centre`, a point on it.

    Tiles of the (u, v) square that may touch the ball are halved again and again, so a tiny
    patch costs little more than a large one.
    """
    tiles, size = np.indices((16, 16)).reshape(2, -1).T / 16, np.full(2, 1 / 16)
    while True:
        middles = surface.at(tiles + size / 2)
        sides = [surface.at(tiles + size / 2 + step) - middles for step in np.diag(size / 2)]
        lengths = np.linalg.norm(sides, axis=2)
        near = np.linalg.norm(middles - centre, axis=1) < radius + 1.5 * lengths.sum(axis=0)
        tiles, lengths = tiles[near], lengths[:, near]
        halve = lengths.max(axis=1) > radius / 4
        if not halve.any():
            break
        for axis in np.flatnonzero(halve):
            size[axis] /= 2
            tiles = np.concatenate([tiles, tiles + size * np.eye(2)[axis]])
    areas = np.linalg.norm(np.cross(sides[0], sides[1])[near], axis=1)
    random = np.random.default_rng(0)
    chosen = random.choice(tiles, 2 * count, p=areas / areas.sum())
    points = surface.at(chosen + size * random.random(chosen.shape))
    return points[np.linalg.norm(points - centre, axis=1) <= radius]
