"""Each explorer's sentence, against a calculation of the test's own, over the range of its controls."""

import re
from itertools import product

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation
from sklearn.datasets import make_swiss_roll
from sklearn.linear_model import LinearRegression
from test_explorers import make

from course_lib import explorers
from course_lib.datasets import salaries, swiss_roll, turning_letter
from course_lib.fast.sums import Sums
from course_lib.figures.ant import seen_by_ant
from course_lib.figures.dots import Dots
from course_lib.figures.walk import verdict, walk
from course_lib.regression import critical_learning_rate

x, y = salaries()


def numbers(sentence):
    found = re.findall(r"-?\d[\d,]*(?:\.\d+)?(?:e[-+]\d+)?", re.sub("[₀₁]", "", sentence), re.ASCII)
    return [float(number.replace(",", "")) for number in found]


def stops(control):
    if hasattr(control, "options"):
        return [option[1] if isinstance(option, tuple) else option for option in control.options]
    return (
        np.arange(control.min, control.max + control.step / 2, control.step, dtype=type(control.step)).round(6).tolist()
    )


def drawn(ax, marker):
    return next(line for line in ax.lines if line.get_animated() and line.get_marker() == marker).get_xydata()


def dots(ax):
    return next(artist for artist in ax.get_children() if isinstance(artist, Dots))


def slopes(x, y, theta_0, theta_1):
    errors = theta_0 + theta_1 * x - y
    return np.array([errors.mean(), errors @ x / len(x)])


def closed_form(x, rate, steps):
    """Each step multiplies the error along an eigenvector of the curvature by 1 − αλ."""
    A = np.c_[np.ones(len(x)), x]
    best, (curvatures, axes) = np.linalg.lstsq(A, y)[0], np.linalg.eigh(A.T @ A / len(x))
    factors = 1 - rate * curvatures
    with np.errstate(all="ignore"):
        theta = best - axes @ (factors**steps * (best @ axes))
        left = np.linalg.norm(theta - best) / np.linalg.norm(best)
    if abs(factors.min() + 1) < 1e-9:
        return "Bouncing", theta, None
    if np.abs(factors).max() > 1:
        return "Diverging", theta, None
    return "Zigzagging" if factors.min() < -1e-9 else "Crawling" if left > 0.1 else "Converging", theta, 100 * left


@pytest.mark.parametrize(("factor", "counts"), [(None, [1, 2, 5, 100, 1500, 5000]), (0.5, [1, 200]), (-1, [1, 200])])
def test_every_learning_rate(factor, counts):
    gradient = factor and (lambda *arguments: factor * slopes(*arguments))
    explorer = explorers.learning_rate_explorer(x, y, gradient, steps=1)
    for alpha, steps, scaled in product(stops(explorer.controls["alpha"]), counts, [False, True]):
        said = explorer.scene.update(alpha=alpha, steps=steps, scaled=scaled)
        word, _, left = closed_form((x - x.mean()) / x.std() if scaled else x, alpha * (factor or 1), steps)
        assert said.startswith(word), (alpha, steps, scaled)
        assert left is None or numbers(said) == pytest.approx([left], abs=0.051)
        assert ("Your gradient" in said) == bool(factor)
        assert ("critical rate" in said) == (word == "Diverging" and not factor)


def test_just_either_side_of_each_threshold():
    z = (x - x.mean()) / x.std()
    for alpha in np.outer([1, 2], [1 - 1e-6, 1, 1 + 1e-6]).flat:
        for steps in (1, 5000):
            assert verdict(walk(Sums.of(z, y), alpha, steps), 2).startswith(closed_form(z, alpha, steps)[0])


def test_a_run_that_falls_before_it_climbs_says_when_it_turned():
    inputs, outputs = np.array([-3.0, 0, 3]), np.array([99.0, 100, 101])
    theta, costs = np.zeros(2), []
    for _ in range(31):
        costs.append(np.mean((theta[0] + theta[1] * inputs - outputs) ** 2))
        theta = theta - 0.4 * slopes(inputs, outputs, *theta)
    said = verdict(walk(Sums.of(inputs, outputs), 0.4, 30), critical_learning_rate(inputs))
    assert said.startswith(f"Diverging: from step {np.argmin(costs) + 1} on")


@pytest.mark.parametrize(
    ("gradient", "expected"),
    [
        (lambda *_: (np.nan, 1), "Stopped at step 1: your gradient did not return two finite"),
        (lambda *_: None, "Stopped at step 1: your gradient did not return two finite"),
        (lambda x, y, *_: (x, y), "Stopped at step 1: your gradient did not return two finite"),
        (lambda x, y, a, b: (-100, 1 / (a - 3)), "Stopped at step 4: your gradient raised ZeroDivisionError"),
        (lambda *_: (1e120, 0), "Diverging: the cost grew too large"),
        (lambda *_: (1e300, 0), "Diverging: the cost grew too large"),
        (lambda *_: (1e90, 1e90), "Diverging: from step 1 on"),
        (lambda *arguments: -slopes(*arguments), "Diverging: from step 1 on"),
        (lambda *arguments: slopes(*arguments) * [0, 1], "Stuck"),
        (lambda x, y, a, b: (a - 1e5, b - 2e4), "Straying"),
    ],
)
def test_a_faulty_gradient_is_described(gradient, expected):
    said = explorers.learning_rate_explorer(x, y, gradient).sentence
    assert said.startswith(expected)
    assert not re.search(r"\d{7}|\bnan\b|\binf\b", said)


@pytest.mark.parametrize("alpha", [0.01, 0.06, 5])
def test_the_step_that_is_named_is_the_step_that_is_drawn(alpha):
    explorer = explorers.descent_explorer(x, y, alpha)
    for steps in stops(explorer.controls["steps"]):
        said = explorer.scene.update(steps=steps)
        step, *state = numbers(said)
        theta = closed_form(x, alpha, int(step))[1]
        assert state == pytest.approx([*theta, np.mean((theta[0] + theta[1] * x - y) ** 2) / 2], rel=1e-3, abs=1e-6)
        assert drawn(explorer.scene.figure.axes[2], "o")[-1, 0] == step
        assert ("stopped" in said) == (step < steps)


def test_lines_and_their_costs():
    line, cost = make("line_explorer"), make("cost_explorer")
    lowest = np.polyfit(x, y, 1, full=True)[1][0] / 60
    for a, b in product(stops(line.controls["theta_0"])[::10], stops(line.controls["theta_1"])[::8]):
        misses = y - a - b * x
        expected = [np.abs(misses).mean(), sum(misses > 0), sum(misses < 0)]
        assert numbers(line.scene.update(theta_0=a, theta_1=b)) == pytest.approx(expected, abs=0.51)
        assert numbers(cost.scene.update(theta_0=a, theta_1=b)) == pytest.approx([misses @ misses / 60, lowest])


def test_the_outlier():
    explorer = make("outlier_explorer")
    for a, b in product(stops(explorer.controls["extra_x"])[::5], stops(explorer.controls["extra_y"])[::8]):
        expected = [np.polyfit([*x, a], [*y, b], 1)[0], np.polyfit(x, y, 1)[0]]
        assert numbers(explorer.scene.update(extra_x=a, extra_y=b)) == pytest.approx(expected, abs=0.51)


def test_distances():
    explorer = make("distance_explorer")
    for count in stops(explorer.controls["dimensions"]):
        points = np.random.default_rng(0).random((500, count))
        table = np.ma.masked_equal(cdist(points, points), 0)
        expected = 100 * (table.min(axis=1) / table.max(axis=1)).mean()
        assert numbers(explorer.scene.update(dimensions=count)) == pytest.approx([expected], abs=0.51)
        assert table.max() / table.mean() < explorer.scene.figure.axes[0].get_xlim()[1]


def test_shadows_keep_what_is_said():
    explorer = make("projection_explorer")
    ax = explorer.scene.figure.axes[0]
    for angle in stops(explorer.controls["angle"]):
        said = numbers(explorer.scene.update(angle=angle))
        kept = drawn(ax, "o").var(axis=0).sum() / ax.lines[0].get_xydata().var(axis=0).sum()
        assert said == pytest.approx([100 * kept], abs=0.51)
    explorer, X = make("cloud_explorer"), swiss_roll()[0]
    for around, above in product(range(-180, 181, 45), range(-90, 91, 30)):
        sight = Rotation.from_euler("xz", [-above, around], degrees=True).apply([0, -1, 0])
        kept = 1 - (X @ sight).var() / X.var(axis=0).sum()
        assert numbers(explorer.scene.update(view=(around, above))) == pytest.approx([100 * kept], abs=0.051)


def test_the_ant():
    explorer = make("ant_explorer")
    places = [0, 1, 100, explorer.controls["place"].max]
    for surface, place, zoom in product(stops(explorer.controls["surface"]), places, [1, 6, 64]):
        said = explorer.scene.update(surface=surface, place=place, zoom=zoom, view=(0, 0))
        patch = seen_by_ant(surface, place, zoom)
        assert np.sort(dots(explorer.scene.figure.axes[1]).places[:, 1]) == pytest.approx(np.sort(patch[:, 2]))
        spreads = np.linalg.eigvalsh(np.cov(patch.T)).clip(0) ** 0.5
        thickness = spreads[0] / spreads[-1]
        assert numbers(said) == pytest.approx([thickness], abs=0.00051), (surface, place, zoom)
        assert ("Flat" in said) == (thickness < 0.05)
        assert zoom < 64 or "zoom in" not in said


def test_every_points_weights_are_the_best_mix_before_and_after():
    explorer = make("weights_explorer")
    for point, move in product(range(40), [(-180, -2, 0.5), (70, 2, 2.5)]):
        said = explorer.scene.update(point=point, turn=move[0], shift=move[1], size=move[2])
        for line, ax in zip(said.splitlines(), explorer.scene.figure.axes, strict=False):
            centre, discs = (a.get_xydata() for a in ax.lines if a.get_animated() and a.get_marker() == "o")
            gram = (discs - centre) @ (discs - centre).T
            weights = np.linalg.inv(gram + 1e-3 * gram.trace() * np.eye(4)).sum(axis=1)
            assert numbers(line) == pytest.approx(weights / weights.sum(), abs=0.00051)


def share_recovered(Y, sheet):
    return [100 * LinearRegression().fit(Y, truth).score(Y, truth) for truth in sheet.T]


def test_neighbours_and_noise():
    explorer, sheet, seen = make("neighbor_explorer"), swiss_roll()[1], set()
    for k, noise in [*product(range(3, 41), [0]), *product([3, 5, 12, 40], [0.3, 1])]:
        said = explorer.scene.update(k=k, noise=noise, view=(0, 0))
        Y, (X, t) = dots(explorer.scene.figure.axes[1]).places, make_swiss_roll(1000, noise=noise, random_state=0)
        i, j = np.repeat(range(1000), k), KDTree(X).query(X, k + 1)[1][:, 1:].ravel()
        labels = connected_components(csr_array((np.ones(len(i)), (i, j))), connection="strong")[1]
        closed = set(labels) - set(labels[i][labels[i] != labels[j]])
        jumps, (length, height) = np.sum(np.abs(t[i] - t[j]) > np.pi), share_recovered(Y, sheet)
        if len(closed) > 1:
            shrunk = all(np.ptp(Y[labels == group], axis=0).max() < 0.02 for group in closed)
            words, counts = "to a dot" if shrunk else "out of shape", [len(closed)]
        elif jumps:
            words, counts = "Short-circuited", [jumps]
        else:
            words, counts = "Unrolled" if length >= 95 and height >= 50 else "Bent", []
        assert words in said, (k, noise)
        assert numbers(said) == pytest.approx([length, height, *counts], abs=0.51), (k, noise)
        seen.add(words)
    assert len(seen) == 5


def test_eigenvectors():
    explorer, (X, sheet) = make("eigenvector_explorer"), swiss_roll()
    misses = np.eye(1000)
    for i, near in enumerate(KDTree(X).query(X, 13)[1][:, 1:]):
        gram = (X[near] - X[i]) @ (X[near] - X[i]).T
        weights = np.linalg.solve(gram + 1e-3 * gram.trace() * np.eye(12), np.ones(12))
        misses[i, near] = -weights / weights.sum()
    values, vectors = np.linalg.eigh(misses.T @ misses)
    assert "same at every point" in explorer.scene.update(number=0, view=(0, 0))
    assert np.ptp(dots(explorer.scene.figure.axes[1]).colors, axis=0).max() == 0
    for number in stops(explorer.controls["number"])[1:]:
        said = numbers(explorer.scene.update(number=number, view=(0, 0)))
        assert said[:2] == pytest.approx([number, values[number]], rel=0.05)
        assert said[2:] == pytest.approx(share_recovered(vectors[:, [number]], sheet), abs=0.51)


def test_the_roll_is_called_flat_only_when_it_is():
    explorer = make("unrolling_explorer")
    for progress in stops(explorer.controls["progress"]):
        said = explorer.scene.update(progress=progress, view=(0, 0))
        assert ("flat" in said) == (np.ptp(dots(explorer.scene.figure.axes[0]).places[:, 1]) < 1e-9)
        assert ("as it was measured" in said) == (progress == 0)


def test_the_image_that_is_named_is_shown():
    explorer, images = make("image_explorer"), turning_letter()[0]
    for number in stops(explorer.controls["number"]):
        assert numbers(explorer.scene.update(number=number)) == [number, 2 * number]
        np.testing.assert_array_equal(explorer.scene.figure.axes[1].collections[0].get_array(), images[number])
