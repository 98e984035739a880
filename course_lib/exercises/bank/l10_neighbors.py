"""Lesson 10: compare two embeddings, find the links that jump, and choose k."""

import numpy as np

from course_lib.exercises.exercise import SMALL, Exercise, Mistake, Random, floats
from course_lib.support.inputs import Floats, Indices


def mismatch(a: Floats, b: Floats) -> float:
    return min(np.abs(a - b).max(), np.abs(a + b).max())


def count_jumps(neighbors: Indices, t: Floats) -> int:
    count = 0
    for i in range(len(t)):
        count += (np.abs(t[neighbors[i]] - t[i]) > np.pi).sum()
    return count


def best_k(ks: Indices, length: Floats, height: Floats) -> int:
    weaker = np.minimum(length, height)
    return ks[weaker.argmax()]


_A = floats(1, -2, 0.5, 3)
_KS = np.array([5, 8, 12, 20, 30])


def _versions(random: Random, m: int) -> tuple:
    """Two columns that are close or far apart, mirrored or not. Their first items alone would mislead."""
    a = random.normal(size=m)
    b = random.choice([-1, 1]) * a + random.normal(size=m) * random.choice([0.001, 0.3, 3])
    b[0] *= random.choice([-1, 1])
    return a, b


def _links(random: Random, m: int) -> tuple:
    """Angles in steps of 0.025, so that many gaps are near π, and yet 3.14 is as good as π."""
    others = np.arange(m)[:, None] + random.integers(1, m, (m, min(m - 1, 12)))
    return others % m, random.integers(190, 565, m) * 0.025


def _scores(random: Random, m: int) -> tuple:
    """Scores from poor to nearly perfect, where the best two may differ only in their later digits."""
    ks = np.sort(random.choice(np.arange(3, 60), m, replace=False))
    return ks, *(1 - random.random((2, m)) * random.choice([0.0001, 0.01, 1, 1]))


EXERCISES = [
    Exercise(
        mismatch,
        [
            (floats(1, 2), floats(1.5, 2)),
            (floats(1, 2), floats(-1, -2.25)),
            (_A, floats(1.1, -1.3, -0.4, 3)),
            (_A, floats(-1, 2.6, -0.5, -2.8)),
        ],
        _versions,
        (
            "Measure twice: once against `b`, and once against `-b`. Keep the better result.",
            "`np.abs(a - b).max()` is one measurement. Use `min` on the two.",
        ),
        [
            Mistake(
                "no_mirror",
                "A mirrored copy counts as different for you. Try `-b` as well.",
                lambda a, b: np.abs(a - b).max(),
            ),
            Mistake(
                "reversed",
                "You reversed the order of the items of `b`. A mirror keeps the order, and changes every sign.",
                lambda a, b: min(np.abs(a - b).max(), np.abs(a - b[::-1]).max()),
            ),
            Mistake(
                "each_entry",
                "You drop the sign of each entry by itself. Only the whole column may be mirrored.",
                lambda a, b: np.abs(np.abs(a) - np.abs(b)).max(),
            ),
            Mistake(
                "worse",
                "You keep the worse of the two comparisons.",
                lambda a, b: max(np.abs(a - b).max(), np.abs(a + b).max()),
            ),
            Mistake(
                "no_abs",
                "A large negative difference goes unnoticed. Compare sizes.",
                lambda a, b: min((a - b).max(), (a + b).max()),
            ),
        ],
        sizes=(*sorted(SMALL * 3), 1000),
    ),
    Exercise(
        count_jumps,
        [
            (np.array([[1], [0], [0]]), floats(5, 5.5, 11)),
            (np.array([[1, 3], [0, 2], [4, 1], [4, 0], [3, 1]]), floats(5, 5.4, 7, 11.5, 12)),
            (np.array([[2, 3], [0, 2], [0, 1], [2, 1]]), floats(5, 6, 12, 12.5)),
        ],
        _links,
        (
            "`t[neighbors[i]]` holds the angles of point i's neighbours. Compare them with `t[i]`.",
            "`np.abs(t[neighbors[i]] - t[i]) > np.pi` is an array of True and False, and its `.sum()` counts the "
            "Trues.",
        ),
        [
            Mistake(
                "no_abs",
                "You count jumps in one direction only. A link can jump inwards as well as outwards.",
                lambda n, t: np.sum(t[n] - t[:, None] > np.pi),
            ),
            Mistake(
                "no_abs",
                "You count jumps in one direction only. A link can jump inwards as well as outwards.",
                lambda n, t: np.sum(t[:, None] - t[n] > np.pi),
            ),
            Mistake(
                "points",
                "You count the points that have a jump. Count the links: one point may have several.",
                lambda n, t: np.sum((np.abs(t[n] - t[:, None]) > np.pi).any(axis=1)),
            ),
            Mistake(
                "safe_links", "You count the links that stay in their layer.", lambda n, t: n.size - count_jumps(n, t)
            ),
            Mistake(
                "last_only",
                "Only the last point counts. Add to the count each time round, with `+=`.",
                lambda n, t: np.sum(np.abs(t[n[-1]] - t[-1]) > np.pi),
            ),
        ],
        sizes=(*SMALL, 100, 1000),
    ),
    Exercise(
        best_k,
        [
            (_KS[:3], floats(0.5, 1, 0.7), floats(0.1, 0.5, 0.6)),
            (_KS, floats(0.9, 0.8, 1, 0.5, 0.1), floats(0.2, 0.75, 0.6, 0.4, 0.95)),
        ],
        _scores,
        (
            "`np.minimum(length, height)` gives the weaker score at each k.",
            "`.argmax()` gives the position of the largest item. Use that position in `ks`.",
        ),
        [
            Mistake(
                "position",
                "That is a position in the list. Return the k that stands there.",
                lambda ks, a, b: np.minimum(a, b).argmax(),
            ),
            Mistake(
                "score",
                "That is the best score. Return the k that achieves it.",
                lambda ks, a, b: np.minimum(a, b).max(),
            ),
            *(
                Mistake(
                    "one_score",
                    "One high score can hide a poor one in your rule. Judge each k by its weaker score.",
                    lambda ks, a, b, rule=rule: ks[rule(a, b).argmax()],
                )
                for rule in (np.add, np.multiply, np.maximum, lambda a, b: a, lambda a, b: b)
            ),
            Mistake(
                "gap",
                "You chose the k whose two scores are closest. Two poor scores can be close too.",
                lambda ks, a, b: ks[np.abs(a - b).argmin()],
            ),
            Mistake(
                "worst",
                "That is the worst k. Among the weaker scores, look for the largest.",
                lambda ks, a, b: ks[np.minimum(a, b).argmin()],
            ),
        ],
        sizes=sorted(SMALL * 6),
    ),
]
