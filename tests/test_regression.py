"""Regression against published figures, exact arithmetic and a plain loop."""

import re
from fractions import Fraction
from importlib.metadata import files

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score

from course_lib import CourseError
from course_lib.datasets import anscombe, salaries
from course_lib.regression import (
    cost,
    critical_learning_rate,
    fit_features,
    gradient,
    gradient_descent,
    least_squares,
    original_units,
    r_squared,
    standardize,
)

X, Y = [1, 2, 4, 7], [3, 4, 12, 13]
ENTRIES = [
    lambda x, y: cost(x, y, 1, 3),
    lambda x, y: gradient(x, y, 1, 3),
    lambda x, y: gradient_descent(x, y, 1e-11, 5).path.tolist(),
    least_squares,
]


def random_problem(seed):
    random = np.random.default_rng(seed)
    x = random.normal(random.uniform(-3, 3), random.uniform(0.5, 3), random.integers(3, 60))
    return x, random.normal(0, 5) + random.normal(0, 5) * x + random.normal(0, 2, len(x))


def test_the_articles_run():
    run = gradient_descent(*salaries())
    assert (run.theta_1, run.theta_0) == pytest.approx((9597.791052916, 24796.021613491), abs=1e-8)
    assert run.status == "unfinished"
    assert run.path.shape == (1501, 2)
    published = [3.2515e9, 1.3446e9, 5.8293e8, 7.4969e7, 5.5941e7, 1.5743e7]
    assert run.costs[[0, 1, 2, 10, 100, 1500]] == pytest.approx(published, rel=5e-5)


def test_the_salaries_best_line_and_critical_rate():
    x, y = salaries()
    line = least_squares(x, y)
    assert (line.theta_1, line.theta_0) == pytest.approx((9449.962321455, 25792.200198669), abs=1e-8)
    assert critical_learning_rate(x) == pytest.approx(0.05434023161, abs=1e-11)
    statuses = [gradient_descent(x, y, alpha).status for alpha in (0.001, 0.05, 0.0545, 0.06, 0.1)]
    assert statuses == ["unfinished", "converged", "diverged", "diverged", "diverged"]
    assert gradient_descent(standardize(x), y, 1, 1).status == "converged"


def test_nists_certified_norris_values():
    (file,) = (file for file in files("scipy") if file.name == "Norris.dat")
    y, x = np.loadtxt(file.locate(), skiprows=60, encoding="ascii").T
    certified = pytest.approx((-0.262323073774029, 1.00211681802045), rel=1e-11)
    line = least_squares(x, y)
    assert (line.theta_0, line.theta_1) == certified
    run = gradient_descent(standardize(x), y, 0.5, 100)
    line = original_units(x, run.theta_0, run.theta_1)
    assert (line.theta_0, line.theta_1) == certified
    assert r_squared(y, line.theta_0 + line.theta_1 * x) == pytest.approx(0.999993745883712, abs=1e-13)


def test_anscombes_sets_share_a_line():
    for x, y in anscombe():
        line = least_squares(x, y)
        assert (round(line.theta_0, 2), round(line.theta_1, 3)) == (3.0, 0.5)


def test_cost_and_gradient_by_hand():
    assert cost(X, Y, 1, 3) == 11.5
    assert gradient(X, Y, 1, 3) == (3.5, 18.5)


@pytest.mark.parametrize("seed", range(20))
def test_the_gradient_matches_finite_differences(seed):
    x, y = random_problem(seed)
    theta = np.random.default_rng(seed).normal(0, 4, 2)
    measured = [(cost(x, y, *(theta + h)) - cost(x, y, *(theta - h))) / 2e-4 for h in np.eye(2) * 1e-4]
    assert gradient(x, y, *theta) == pytest.approx(measured, rel=1e-6)


@pytest.mark.parametrize("seed", range(20))
def test_the_whole_history_matches_a_plain_loop(seed):
    x, y = random_problem(seed)
    design = np.column_stack([np.ones(len(x)), x])
    limit = 2 / np.linalg.eigvalsh(design.T @ design / len(x)).max()
    assert critical_learning_rate(x) == pytest.approx(limit, rel=1e-12)

    path = [np.array([1.0, -2.0])]
    for _ in range(50):
        path.append(path[-1] - 0.9 * limit * design.T @ (design @ path[-1] - y) / len(x))
    run = gradient_descent(x, y, 0.9 * limit, 50, theta_0=1, theta_1=-2)
    np.testing.assert_allclose(run.path, path, atol=1e-10)
    np.testing.assert_allclose(run.costs, [np.mean((design @ theta - y) ** 2) / 2 for theta in path], rtol=1e-9)
    assert gradient_descent(x, y, 1.01 * limit).status == "diverged"


def test_large_offsets_cancel_no_digits():
    x, y = [10**9 + i for i in (0, 1, 3, 7)], [10**12 + i for i in (2, 5, 4, 19)]
    mean_x, mean_y = Fraction(sum(x), 4), Fraction(sum(y), 4)
    slope = sum((a - mean_x) * (b - mean_y) for a, b in zip(x, y, strict=True)) / sum((a - mean_x) ** 2 for a in x)
    assert least_squares(x, y).theta_1 == pytest.approx(float(slope), rel=1e-12)


@pytest.mark.parametrize("seed", range(5))
def test_several_features_match_scikit_learn_at_any_scale(seed):
    random = np.random.default_rng(seed)
    features, y, units = random.normal(size=(40, 3)), random.normal(size=40), np.array([1e-9, 1, 1e9])
    model = LinearRegression().fit(features, y)
    assert fit_features(features * units, y) * np.r_[1, units] == pytest.approx([model.intercept_, *model.coef_])
    assert r_squared(y, model.predict(features)) == pytest.approx(r2_score(y, model.predict(features)))


@pytest.mark.parametrize("alpha", [0.37, 1, 1e90])
def test_a_diverging_run_says_so_in_finite_numbers(alpha):
    run = gradient_descent([1, 2, 3], [2, 4, 6], alpha)
    assert run.status == "diverged"
    assert np.isfinite([run.theta_0, run.theta_1, *run.costs, *run.path.ravel()]).all()
    assert critical_learning_rate([1, 2, 3]) == pytest.approx(0.3606, abs=1e-4)


def test_a_flat_looking_cost_is_not_convergence():
    years, y = [2020, 2021, 2022], [3, 2, 1]
    assert gradient_descent(years, y, 1e-7, 10_000).status == "unfinished"
    assert least_squares(years, y).theta_1 == pytest.approx(-1)


@pytest.mark.parametrize("entry", ENTRIES)
def test_any_container_gives_the_same_result(entry):
    expected = entry(np.array(X, dtype=float), np.array(Y, dtype=float))
    assert entry(np.c_[X], Y) == expected
    assert entry(pd.Series(X, index=[5, 3, 9, 1]), pd.Series(Y, index=[1, 9, 3, 5])) == expected
    assert entry(pd.DataFrame({"x": X}), tuple(Y)) == expected
    for kind, factor in [(np.uint8, 19), (np.int32, 60_000)]:
        x, y = np.multiply(X, factor), np.multiply(Y, factor)
        assert entry(x.astype(kind), y.astype(kind)) == entry(x.astype(float), y.astype(float))


@pytest.mark.parametrize("entry", ENTRIES)
@pytest.mark.parametrize(
    ("x", "y", "named"),
    [
        ([1, np.nan, 3], [1, 2, 3], "x[1]"),
        ([1, 2, 3], [1, 2, -np.inf], "y[2]"),
        ([1, None, 3], [1, 2, 3], "x[1]"),
        ([1, 2, 3], [1, 2], "len(y) = 2"),
        ([], [], "x"),
        (["a", "b"], [1, 2], "'a'"),
        ([[1, 2], [3, 4]], [1, 2], "(2, 2)"),
    ],
)
def test_bad_input_is_named_in_the_students_language(entry, x, y, named, language):
    with pytest.raises(CourseError, match=re.escape(named)) as caught:
        entry(x, y)
    assert bool(re.search("[ء-ي]", str(caught.value))) == (language == "ar")


@pytest.mark.parametrize("entry", [least_squares, gradient_descent, lambda x, _: critical_learning_rate(x)])
def test_equal_inputs_have_no_line(entry):
    with pytest.raises(CourseError, match=r"Every x equals 0\.1"):
        entry([0.1] * 3, [1, 2, 3])


@pytest.mark.parametrize(
    "setting", [{"alpha": 0}, {"alpha": np.nan}, {"iterations": -1}, {"iterations": 2.5}, {"iterations": 10**9}]
)
def test_bad_settings_are_refused(setting):
    with pytest.raises(CourseError, match=next(iter(setting))):
        gradient_descent(X, Y, **setting)


@pytest.mark.parametrize("entry", ENTRIES)
def test_a_masked_value_is_a_gap(entry):
    with pytest.raises(CourseError, match=re.escape("y[2]")):
        entry(X, np.ma.masked_equal([2, 4, -999, 14], -999))


def test_a_small_slope_under_a_huge_offset_must_really_be_reached():
    x = np.arange(10.0)
    runs = [gradient_descent(x, 1e9 + 0.05 * x, 0.05, iterations) for iterations in range(1000, 4000, 100)]
    assert {run.status for run in runs} == {"unfinished", "converged"}
    assert all(run.theta_1 == pytest.approx(0.05, rel=1.1e-4) for run in runs if run.status == "converged")


def test_inputs_whose_mean_is_rounded_still_give_the_exact_slope():
    steps = np.array([0, 1, 1, 4, 9, 10, 12])
    x, y = 1e15 + steps / 8, steps * 1.0
    run = gradient_descent(standardize(x), y, 0.5, 100)
    slopes = least_squares(x, y).theta_1, fit_features(x, y)[1], original_units(x, run.theta_0, run.theta_1).theta_1
    assert slopes == pytest.approx([8] * 3, rel=1e-12)
    assert standardize(np.c_[x, steps * 1e-200]).std(axis=0) == pytest.approx(1)
