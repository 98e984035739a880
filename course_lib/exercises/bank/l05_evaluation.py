"""Lesson 05: judging a line, and the matrix form."""

import numpy as np

from course_lib.exercises.bank import draws
from course_lib.exercises.exercise import SMALL, Exercise, Mistake, Random, floats
from course_lib.regression import least_squares
from course_lib.support.inputs import Floats


def residuals(x: Floats, y: Floats) -> Floats:
    line = least_squares(x, y)
    return y - (line.theta_0 + line.theta_1 * x)


def r_squared(y: Floats, predictions: Floats) -> float:
    unexplained = ((y - predictions) ** 2).sum()
    total = ((y - y.mean()) ** 2).sum()
    return 1 - unexplained / total


def held_out_miss(x_train: Floats, y_train: Floats, x_test: Floats, y_test: Floats) -> float:
    line = least_squares(x_train, y_train)
    misses = line.theta_0 + line.theta_1 * x_test - y_test
    return np.sqrt((misses**2).mean())


def matrix_gradient(X: Floats, y: Floats, theta: Floats) -> Floats:
    misses = X @ theta - y
    return X.T @ misses / len(y)


_X, _Y = floats(1, 2, 4, 7, 8, 11), floats(3, 4, 12, 13, 21, 20)


def _predicted(random: Random, m: int) -> tuple:
    """From close predictions to ones that are worse than the mean."""
    y = draws.examples(random, m)[1]
    return y, y + random.normal(0.3, 1, m) * y.std() * random.uniform(0.1, 2)


def _split(random: Random, m: int) -> tuple:
    x, y = draws.examples(random, m + m // 2 + 1)
    return x[:m], y[:m], x[m:], y[m:]


def _features(random: Random, m: int) -> tuple:
    X = draws.points(random, m)
    return X, draws.column(random, m), draws.column(random, X.shape[1])


EXERCISES = [
    Exercise(
        residuals,
        [(_X[:3], _Y[:3]), (_X, _Y)],
        draws.examples,
        (
            "`line.theta_0` and `line.theta_1` are the best line's parameters. Predict with them first.",
            "Subtract the predictions from `y`, with the whole prediction in brackets.",
        ),
        [
            Mistake(
                "sign",
                "Every sign is reversed. A point above the line has a positive residual.",
                lambda x, y: -residuals(x, y),
            ),
            Mistake(
                "brackets",
                "Only θ₀ is subtracted, and the rest is added. Put the whole prediction in brackets.",
                lambda x, y: residuals(x, y) + 2 * least_squares(x, y).theta_1 * x,
            ),
            Mistake(
                "no_y",
                "These are the predictions. They have not been compared with y yet.",
                lambda x, y: y - residuals(x, y),
            ),
            Mistake(
                "absolute",
                "The signs are gone. Keep them: they say which side of the line a point is on.",
                lambda x, y: np.abs(residuals(x, y)),
            ),
        ],
    ),
    Exercise(
        r_squared,
        [(floats(2, 6), floats(3, 4)), (_Y, 2 * _X), (_Y[:4], floats(15, 1, 2, 4))],
        _predicted,
        (
            "You need two sums of squares: one of the misses of the predictions, and one of the misses of `y.mean()`.",
            "Divide the first sum by the second, and subtract the result from 1.",
        ),
        [
            Mistake(
                "unexplained",
                "That is the share that the line leaves unexplained. R² is the rest.",
                lambda y, p: 1 - r_squared(y, p),
            ),
            Mistake(
                "swapped",
                "The lower sum measures the spread of the predictions. It should measure the spread of y.",
                lambda y, p: r_squared(p, y),
            ),
            Mistake(
                "not_centred",
                "Your lower sum measures how far y is from zero. Measure from its mean.",
                lambda y, p: 1 - np.sum((y - p) ** 2) / (y @ y),
            ),
            Mistake(
                "correlation",
                "That is the squared correlation. It equals R² for the best line on its own training data, but it "
                "forgives predictions that are all too high.",
                lambda y, p: np.corrcoef(y, p)[0, 1] ** 2,
            ),
            Mistake(
                "sum_and_mean",
                "One of your two terms is a sum and the other is a mean. Make them alike.",
                lambda y, p: 1 - np.sum((y - p) ** 2) / y.var(),
            ),
            Mistake(
                "brackets",
                "You subtract from 1 before you divide. The fraction comes first.",
                lambda y, predictions: (1 - ((y - predictions) ** 2).sum()) / ((y - y.mean()) ** 2).sum(),
            ),
        ],
    ),
    Exercise(
        held_out_miss,
        [(_X[:2], _Y[:2], _X[2:4], _Y[2:4]), (_X[3:], _Y[3:], _X[:3], _Y[:3])],
        _split,
        (
            "The training arrays appear only in the call to `least_squares`. After that, use only the test arrays.",
            "Predict at `x_test`, subtract `y_test`, then square, average and take the square root.",
        ),
        [
            Mistake(
                "scored_on_training",
                "You score the line on the examples that it was fitted to. The test set is never used.",
                lambda x, y, *_: held_out_miss(x, y, x, y),
            ),
            Mistake(
                "fitted_on_test",
                "You fit the line to the test set, so it has seen the answers.",
                lambda _, __, x, y: held_out_miss(x, y, x, y),
            ),
            Mistake(
                "fitted_on_all",
                "You fit the line to all the examples, so the test set has leaked into it.",
                lambda x, y, xt, yt: held_out_miss(np.r_[x, xt], np.r_[y, yt], xt, yt),
            ),
            Mistake(
                "no_root", "That is the mean squared error, still in squared units.", lambda *a: held_out_miss(*a) ** 2
            ),
            Mistake(
                "halved", "The ½ belongs to J. A typical miss has none.", lambda *a: held_out_miss(*a) / np.sqrt(2)
            ),
        ],
    ),
    Exercise(
        matrix_gradient,
        [
            (floats([1, 1], [1, 3]), floats(2, 4), floats(1, 2)),
            (floats([1, 1, 5], [1, 2, -1], [1, 4, 0], [1, 7, 2]), _Y[:4], floats(1, 3, -0.5)),
        ],
        _features,
        (
            "First the errors: `X @ theta` gives all the predictions at once.",
            "`X.T @ misses` multiplies each column of X by the errors and adds up. Then divide by the number of rows.",
        ),
        [
            Mistake(
                "no_mean",
                "Every slope is m times too large. They should be averages, not sums.",
                lambda X, y, t: matrix_gradient(X, y, t) * len(y),
            ),
            Mistake(
                "sign", "Every sign is reversed. An error is the prediction minus y.", lambda *a: -matrix_gradient(*a)
            ),
            Mistake(
                "no_transpose",
                "X is not transposed in the second product, so its rows meet the errors, where its columns should.",
                lambda X, y, t: X @ (X @ t - y) / len(y),
            ),
            Mistake(
                "elementwise",
                "`*` multiplies item by item and adds nothing up. The matrix product is `@`.",
                lambda X, y, t: X.T * (X @ t - y) / len(y),
            ),
            Mistake(
                "by_features",
                "You divide by the number of parameters. m is the number of examples.",
                lambda X, y, t: matrix_gradient(X, y, t) * len(y) / len(t),
            ),
        ],
        sizes=(*SMALL, 240),
    ),
]
