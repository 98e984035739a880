"""Lesson 11: images as points, placing a new point, and scoring a set of coordinates."""

import numpy as np

from course_lib.exercises.bank import draws
from course_lib.exercises.bank.l08_weights import POINTS, find_weights
from course_lib.exercises.exercise import SMALL, Exercise, Mistake, Random, floats
from course_lib.regression import fit_features, r_squared
from course_lib.support.inputs import Floats


def flatten(images: Floats) -> Floats:
    return images.reshape(len(images), -1)


def place(point: Floats, X: Floats, Y: Floats, k: int) -> Floats:
    distances = np.sqrt(((X - point) ** 2).sum(axis=1))
    nearest = np.argsort(distances)[:k]
    return find_weights(point, X[nearest]) @ Y[nearest]


def held_out_score(X_train: Floats, y_train: Floats, X_test: Floats, y_test: Floats) -> float:
    theta = fit_features(X_train, y_train)
    return r_squared(y_test, theta[0] + X_test @ theta[1:])


def _by_rank(point: Floats, X: Floats) -> np.ndarray:
    return np.argsort(np.linalg.norm(X - point, axis=1))


def _skipping_nearest(point: Floats, X: Floats, Y: Floats, k: int) -> Floats:
    others = _by_rank(point, X)[1:]
    return place(point, X[others], Y[others], k)


def _predictions(X: Floats, y: Floats, X_test: Floats) -> Floats:
    return np.c_[np.ones(len(X_test)), X_test] @ fit_features(X, y)


_Y = floats([0, 1], [3, 2], [-1, 4], [5, 0], [1, 1.5], [4, 4], [-2, -1])
_TARGET = floats(3, 9, 1, 14, 4, 12, -2)


def _new_point(random: Random, m: int) -> tuple:
    X = draws.points(random, m + 1, 64 if m > 30 else 0)
    return X[0], X[1:], draws.points(random, m, X.shape[1] + 1 if m <= 30 else 10), min(m - 1, 12)


def _split(random: Random, m: int) -> tuple:
    X = draws.points(random, m + 8 + m // 3, 64 if m > 30 else 0)
    y = X @ random.normal(size=X.shape[1]) + 3 * draws.column(random, len(X))
    return X[: m + 5], y[: m + 5], X[m + 5 :], y[m + 5 :]


EXERCISES = [
    Exercise(
        flatten,
        [(np.arange(12.0).reshape(2, 2, 3),), (np.arange(48.0).reshape(3, 4, 4) % 7,)],
        lambda random, m: (random.normal(size=(m, *((32, 32) if m > 30 else random.integers(2, 6, 2)))),),
        (
            "`reshape` keeps the numbers and changes the shape. You want one row for each image.",
            "Ask for `len(images)` rows. A size of `-1` tells NumPy to work out the other one.",
        ),
        [
            Mistake(
                "one_row", "All the images have run together into one list. Each needs a row of its own.", np.ravel
            ),
            Mistake(
                "columns",
                "The two sizes are in the wrong order. The number of images comes first.",
                lambda images: images.reshape(-1, len(images)),
            ),
            Mistake(
                "pixel_rows",
                "Each line of pixels has become a row. A row should hold a whole image.",
                lambda images: images.reshape(-1, images.shape[2]),
            ),
        ],
        sizes=(*SMALL, 180),
    ),
    Exercise(
        place,
        [(floats(1.5, 2, 1), POINTS[:4], _Y[:4], 2), (floats(3, 3, 2), POINTS, _Y, 4)],
        _new_point,
        (
            "Find the k rows of X nearest to the point, and their weights. Then apply those weights to the same "
            "rows of Y.",
            "With `nearest = np.argsort(distances)[:k]`, the weights are `find_weights(point, X[nearest])`.",
        ),
        [
            Mistake(
                "skips_nearest",
                "You skip the nearest row. That was right when the point was one of the rows; this point is new.",
                _skipping_nearest,
            ),
            Mistake(
                "old_space",
                "You rebuild the point from X, so you get the old coordinates back. The weights should be applied "
                "to Y.",
                lambda p, X, Y, k: place(p, X, X, k),
            ),
            Mistake(
                "unweighted",
                "That is the plain average of the neighbours. The weights are never used.",
                lambda p, X, Y, k: Y[_by_rank(p, X)[:k]].mean(axis=0),
            ),
        ],
        sizes=(*SMALL, 1347),
    ),
    Exercise(
        held_out_score,
        [
            (POINTS[:3, :1], _TARGET[:3], POINTS[3:6, :1], _TARGET[3:6]),
            (POINTS[3:, :2], _TARGET[3:], POINTS[:3, :2], _TARGET[:3]),
        ],
        _split,
        (
            "Fit on the training arrays only. `theta[0]` is the intercept, and `theta[1:]` holds one slope for "
            "each column.",
            "The predictions are `theta[0] + X_test @ theta[1:]`. Give `y_test` and them to `r_squared`.",
        ),
        [
            Mistake(
                "scored_on_training",
                "You score the line on the examples that it was fitted to. The test set is never used.",
                lambda X, y, *_: held_out_score(X, y, X, y),
            ),
            Mistake(
                "fitted_on_test",
                "You fit the line to the test set, so it has seen the answers.",
                lambda _, __, X, y: held_out_score(X, y, X, y),
            ),
            Mistake(
                "no_intercept",
                "Your predictions leave out the intercept, `theta[0]`.",
                lambda X, y, Xt, yt: r_squared(yt, Xt @ fit_features(X, y)[1:]),
            ),
            Mistake(
                "swapped",
                "`r_squared` takes the true values first and the predictions second.",
                lambda X, y, Xt, yt: r_squared(_predictions(X, y, Xt), yt),
            ),
        ],
        sizes=(*SMALL, 1347),
        effort=300,
    ),
]
