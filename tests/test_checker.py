"""The checker on functions as students type them. None of these is taken from the exercise bank."""

import re

import numpy as np
import pandas as pd
import pytest

from course_lib import CourseError
from course_lib.exercises import attempt, check
from course_lib.exercises.typos import explain

X, Y = np.array([1.0, 2, 4, 7]), np.array([3.0, 4, 12, 13])


def typed(arguments, body):
    names = {"np": np, "pd": pd, "X": X, "Y": Y}
    exec(f"def f({arguments}):\n" + "".join(f"    {line}\n" for line in body.splitlines()), names)
    return names["f"]


def on_a_line(body):
    return typed("x, y, a, b", f"m = len(x)\ne = a + b * x - y\n{body}")


@pytest.mark.parametrize(
    ("name", "body", "gives", "mistake"),
    [
        ("cost", "return (e**2).mean()", 23, "no_half"),
        ("cost", "return 1/2*m * sum(e**2)", 184, "times_m"),
        ("cost", "return sum(e) / (2*m)", 1.75, "no_square"),
        ("cost", "return sum(e)**2 / (2*m)", 24.5, "square_of_sum"),
        ("cost", "for v in e:\n    return v**2 / (2*m)", 0.125, "return_in_loop"),
        ("cost", "for v in e:\n    s = v**2\nreturn s / (2*m)", 10.125, "last_only"),
        ("cost", "return sum((b + a*x - y)**2) / (2*m)", 4.5, "swapped"),
        ("cost", "return np.sum((a + b*x.reshape(-1, 1) - y)**2) / (2*m)", 160, "broadcast"),
        ("gradient", "return e.mean(), e.mean()", (3.5, 3.5), "no_x"),
        ("gradient", "return sum(e), e @ x", (14, 74), "no_mean"),
        ("gradient", "return -e.mean(), -(e*x).mean()", (-3.5, -18.5), "sign"),
        ("gradient", "return (e**2).mean(), (e**2 * x).mean()", (23, 147.5), "squared"),
    ],
)
def test_the_usual_slips_are_named(name, body, gives, mistake, language):
    function = on_a_line(body)
    assert function(X, Y, 1, 3) == gives
    result = check(name, function)
    assert (result.passed, result.mistake) == (False, mistake)
    assert bool(re.search("[ء-ي]", result.message)) == (language == "ar")


@pytest.mark.parametrize(
    ("body", "mistake"),
    [
        ("print((e**2).mean() / 2)", "prints"),
        ("J = (e**2).mean() / 2", "no_return"),
        ("y -= a + b*x\nreturn (y**2).mean() / 2", "changes_input"),
        ("return 11.5", "ignores_input"),
        ("if m > 2:\n    return (e**2).mean() / 2", "no_return"),
        ("return (e**2).mean / 2", "not_called"),
        ("return np.column_stack(e, e)", "argument_count"),
        ("return max(e, -e)", "array_as_one"),
        ("return sum((predict(x, a, b) - y)**2) / (2*m)", "other_lesson"),
        ("return sum(e**2) / (2*n)", "bare_symbol"),
        ("return mean(e**2) / 2", "no_np"),
        ("return sum((a + b*X - Y)**2) / (2*m)", "lesson_data"),
        ("return e**3", "not_summed"),
        ("return (e^2).mean() / 2", "caret"),
        ("return (e.reshape(-1, 1) - y)**2", "broadcast"),
        ("s = pd.Series(e)[1:]\nreturn s[0]", "series_label"),
    ],
)
def test_slips_common_to_every_exercise(body, mistake):
    assert check("cost", on_a_line(body)).mistake == mistake


@pytest.mark.parametrize(
    "body",
    [
        "return sum(v*v for v in e.tolist()) / 2 / m",
        "return np.linalg.norm(e)**2 * 0.5 / m",
        "return round(float(e @ e) / (2*m), 3)",
        "print(e)\nreturn np.float32((pd.Series(e)**2).mean() / 2)",
    ],
)
def test_any_right_way_passes(body):
    assert check("cost", on_a_line(body)).passed


DESCENT = """costs = [((a + b*x - y)**2).mean() / 2]
g0 = g1 = 0
for _ in range(n):
    {}
    costs.append(((a + b*x - y)**2).mean() / 2)
return [a, b, np.array(costs)]"""


@pytest.mark.parametrize(
    ("step", "steps", "slope", "mistake"),
    [
        ("e = a + b*x - y; a -= r * e.mean(); b -= r * (e*x).mean()", 2, 2.6636, None),
        ("a -= r * (a + b*x - y).mean(); b -= r * ((a + b*x - y)*x).mean()", 1, 2.816225, "not_simultaneous"),
        ("e = a + b*x - y; g0 += e.mean(); g1 += (e*x).mean(); a -= r*g0; b -= r*g1", 2, 2.4786, "never_reset"),
    ],
)
def test_descent(step, steps, slope, mistake):
    function = typed("x, y, a, b, r, n", DESCENT.format(step))
    assert function(X, Y, 1, 3, 0.01, steps)[1] == pytest.approx(slope, abs=1e-4)
    result = check("descend", function)
    assert (result.passed, result.mistake) == (mistake is None, mistake)


def test_the_sample_deviation_passes_with_a_remark():
    sample = check("standardize", lambda x: (x - x.mean()) / x.std(ddof=1))
    assert sample.passed
    assert sample.message != check("standardize", lambda x: (x - x.mean()) / x.std()).message
    assert check("original_units", lambda x, a, b: (a, b)).mistake == "standard_units"


WEIGHTS = "Z = {}\nC = Z @ Z.T\nw = np.linalg.solve(C + {} * C.trace() * np.eye(len(C)), np.ones(len(C)))\nreturn {}"
EIGEN = "V = np.linalg.eigh(M)[1]\nreturn "


@pytest.mark.parametrize(
    ("name", "arguments", "body", "mistake"),
    [
        ("find_neighbors", "X, k", "return [np.argsort(((X - p)**2).sum(1))[:k] for p in X]", "itself"),
        ("find_neighbors", "X, k", "return [np.argsort(((X - p)**2).sum(1))[k:0:-1] for p in X]", None),
        ("find_weights", "p, N", WEIGHTS.format("N", 1e-3, "w / sum(w)"), "not_centred"),
        ("find_weights", "p, N", WEIGHTS.format("N - p", 1e-3, "w"), "not_normalized"),
        ("find_weights", "p, N", WEIGHTS.format("N - p", 0, "w / sum(w)"), "no_regularization"),
        ("find_weights", "p, N", WEIGHTS.format("p - N", 1e-3, "list(w / sum(w))"), None),
        ("embed", "M, d", EIGEN + "V[:, :d]", "constant"),
        ("embed", "M, d", EIGEN + "V[:, ::-1][:, :d]", "largest"),
        ("embed", "M, d", EIGEN + "V[1:d+1].T", "rows"),
        ("embed", "M, d", EIGEN + "-V[:, 1:d+1] @ np.linalg.qr(np.vander(np.arange(2., d + 2)))[0]", None),
    ],
)
def test_lle(name, arguments, body, mistake):
    result = check(name, typed(arguments, body))
    assert (result.passed, result.mistake) == (mistake is None, mistake)


def test_an_unknown_mistake_shows_the_smallest_failing_input():
    result = check("cost", on_a_line("return (e**2).mean() / 2 + 7"))
    assert (result.outcome, result.mistake) == ("wrong", None)
    assert re.search(r"x = \[1, 3\].*returned:\n9\.5\nExpected:\n2\.5", result.message, re.DOTALL)


def test_an_exception_is_shown_with_the_students_own_line():
    def cost(x, y, theta_0, theta_1):
        return x[len(x)]

    message = check("cost", cost).message
    assert "return x[len(x)]" in message
    assert "from 0 to m − 1" in message


@pytest.mark.parametrize("inside", ["m += 1", "print(m)", "try: m += 1\n    except Exception: pass"])
def test_an_endless_loop_is_stopped(inside, monkeypatch):
    monkeypatch.setattr(attempt, "SECONDS", 0.2)
    assert check("cost", on_a_line(f"while True:\n    {inside}")).mistake == "endless_loop"


def test_help_is_folded_one_level_at_a_time_and_results_stay_text():
    html = check("cost", on_a_line("return '<script>' * m"))._repr_html_()
    assert "<script>" not in html
    assert "<details open" not in html
    assert re.search(r"A hint((?!</details>).)*A stronger hint((?!</details>).)*The solution.*def cost", html, re.S)


def test_calling_the_function_or_misnaming_the_exercise_is_explained():
    assert "no brackets" in check("cost", 11.5).message
    with pytest.raises(CourseError, match="fast_cost"):
        check("cots", len)


@pytest.mark.parametrize(("code", "meant"), [("x = ٢", "2"), ("f(a، b)", ","), ("x = 1٫5", "."), ("x = 3 − 1", "-")])
def test_an_arabic_keyboard_is_explained(code, meant, language):
    with pytest.raises(SyntaxError) as caught:
        compile(code, "cell", "exec")
    message, line = explain(caught.value)
    assert f"`{meant}`" in re.sub("[\u2068\u2069]", "", message)
    assert line == code


def test_arabic_in_a_string_is_not_blamed_for_another_error():
    with pytest.raises(SyntaxError) as caught:
        compile('print("أ، ب" 3', "cell", "exec")
    assert explain(caught.value) is None


@pytest.mark.parametrize(
    ("name", "arguments", "body", "mistake"),
    [
        ("step", "x, y, a, b, rate", "e = a + b*x - y\nreturn rate * e.mean(), rate * (e*x).mean()", "only_the_move"),
        ("descend", "x, y, a, b, rate", "return a, b, []", "signature"),
        ("find_neighbors", "P, k", "return np.array([np.argsort(((P - p)**2).sum(axis=1)) for p in P])", "no_slice"),
    ],
)
def test_a_slip_is_named_in_the_exercise_where_students_make_it(name, arguments, body, mistake):
    assert check(name, typed(arguments, body)).mistake == mistake
