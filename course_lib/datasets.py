"""The course's data. `data/README.md` says where each file comes from."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from course_lib.errors import CourseError
from course_lib.support.inputs import Floats
from course_lib.support.language import tr
from course_lib.support.paths import COURSE


def data_file(name: str) -> Path:
    """The path of one of the course's data files, wherever the course is installed."""
    path = COURSE / "data" / name
    if not path.is_file():
        known = ", ".join(sorted(file.name for file in path.parent.glob("*.csv")))
        raise CourseError(tr("The course has no data file {name}. It has: {known}.", name=name, known=known))
    return path


def salaries() -> tuple[Floats, Floats]:
    """Years of experience and salary, for 30 employees."""
    years, salary = _numbers("Salary_Data.csv").T
    return years, salary


def anscombe() -> list[tuple[Floats, Floats]]:
    """Anscombe's quartet: four (x, y) sets of 11 points, with one best line between them."""
    return [(rows[:, 1], rows[:, 2]) for rows in np.split(_numbers("anscombe.csv"), 4)]


def weather() -> tuple[Floats, Floats]:
    """Seattle's normal weather, (364, 72), and each row's day of the year.

    A row holds 24 hourly temperatures (°C), then 24 pressures (hPa), then 24 wind speeds (m/s).
    """
    table = _numbers("seattle_weather.csv")
    return table[:, 1:], table[:, 0]


def swiss_roll(n_points: int = 1000, noise: float = 0.0, seed: int = 0) -> tuple[Floats, Floats]:
    """The points of scikit-learn's `make_swiss_roll`, (m, 3), and their places on the flat sheet, (m, 2)."""
    random = np.random.RandomState(seed)
    t = 1.5 * np.pi * (1 + 2 * random.uniform(size=n_points))
    height = 21 * random.uniform(size=n_points)
    X = np.array([t * np.cos(t), height, t * np.sin(t)]) + noise * random.standard_normal((3, n_points))
    return X.T.copy(), np.column_stack([spiral_length(t) - spiral_length(1.5 * np.pi), height])


def spiral_length(t: ArrayLike) -> Floats:
    """The length of the spiral (t cos t, t sin t), from its centre out to the angle t."""
    t = np.asarray(t, dtype=float)
    return (t * np.hypot(1, t) + np.arcsinh(t)) / 2


def turning_letter() -> tuple[Floats, Floats]:
    """The letter ع turned through a full circle: 180 images, (180, 32, 32), and their angles in degrees."""
    return np.load(data_file("turning_letter.npz"))["images"] / 255, np.arange(0.0, 360.0, 2.0)


def _numbers(name: str) -> Floats:
    return np.loadtxt(data_file(name), delimiter=",", skiprows=1, encoding="utf-8")
