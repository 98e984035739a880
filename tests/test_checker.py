"""The checker on functions as students type them. None of these is taken from the exercise bank."""

import linecache
import re
import sys
import time
from uuid import uuid4

import numpy as np
import pandas as pd
import pytest

from course_lib import CourseError
from course_lib.exercises import answer, check, watch
from course_lib.launcher.advice import explain_typo
from course_lib.lle import locally_linear_embedding
from course_lib.regression import least_squares

X, Y = np.array([1.0, 2, 4, 7]), np.array([3.0, 4, 12, 13])


def typed(arguments, body, **more):
    """A function from a notebook's cell, whose text Python keeps."""
    names = {"__name__": "__main__", "np": np, "pd": pd, "X": X, "Y": Y, **more}
    cell, code = f"<{uuid4()}>", f"def f({arguments}):\n" + "".join(f"    {line}\n" for line in body.splitlines())
    linecache.cache[cell] = len(code), None, code.splitlines(keepends=True), cell
    exec(compile(code, cell, "exec"), names)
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
        ("return round((e**2).mean() / 2, 3)", "rounded"),
        ("return f'{(e**2).mean() / 2:.2f}'", "text"),
        ("return (e**2).mean", "not_called"),
        ("return (e**2).mean() / 2 + 7", "offset"),
        ("return (e**2).mean() * 1.5", "factor"),
        ("return -(e**2).mean() / 2", "sign"),
        ("return (e**2).mean()**2 / 4", "squared"),
        ("return np.sqrt((e**2).mean() / 2)", "rooted"),
        ("return e[0]**2 / 2", "first_only"),
        ("if m > 2:\n    return (e**2).mean() / 2", "no_return"),
        ("return (e**2).mean / 2", "not_called"),
        ("return np.column_stack(e, e)", "argument_count"),
        ("return max(e, -e)", "array_as_one"),
        ("return sum((predict(x, a, b) - y)**2) / (2*m)", "other_lesson"),
        ("return sum(e**2) / (2*n)", "bare_symbol"),
        ("return mean(e**2) / 2", "no_np"),
        ("return sum((a + b*X - Y)**2) / (2*m)", "lesson_data"),
        ("return e**3", "shape"),
        ("return (e^2).mean() / 2", "caret"),
        ("return (e.reshape(-1, 1) - y)**2", "shape"),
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
        "from sklearn.metrics import mean_squared_error\nreturn mean_squared_error(y, y + e[...]) / 2",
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
    result = check("cost", on_a_line("return np.ptp(e)**3 + np.tanh(e).prod()**0 / 2"))
    assert (result.outcome, result.mistake) == ("wrong", None)
    assert re.search(r"x = \[1, 3\].*returned:\n8\.5\nExpected:\n2\.5", result.message, re.DOTALL)


def test_an_exception_is_shown_with_the_students_own_line():
    def cost(x, y, theta_0, theta_1):
        return x[len(x)] + y[0] * theta_0 * theta_1

    message = check("cost", cost).message
    assert "return x[len(x)]" in message
    assert "from 0 to m − 1" in message


@pytest.mark.parametrize(
    "loop",
    [
        "while True: pass",
        "while True:\n    print(m)",
        "while True:\n    try: m += 1\n    except: pass",
        "kept = []\nwhile True:\n  try:\n    while True:\n      try: e.sum()\n"
        "      except BaseException as b: kept.append(b)\n  except: continue",
        "while True:\n    try: m += 1\n    finally: m -= 1",
        "return sum(1 for _ in iter(int, 1))",
    ],
)
def test_an_endless_loop_is_stopped_and_the_next_check_is_sound(loop, monkeypatch):
    monkeypatch.setattr(watch, "SECONDS", 0.1)
    tracer = sys.gettrace()
    assert check("cost", on_a_line(loop)).mistake == "endless_loop"
    assert (sys.gettrace(), sys.exception()) == (tracer, None)
    monkeypatch.setattr(watch, "SECONDS", 3)
    assert check("cost", on_a_line("return e @ e / m / 2")).passed


def test_a_slow_import_is_not_an_endless_loop(monkeypatch):
    monkeypatch.setattr(watch, "SECONDS", 0.5)
    delays = iter([0.8])
    body = "load()\ntotal = 0\nfor v in values:\n    total += v\nreturn total / len(values)"
    assert check("average", typed("values", body, load=lambda: time.sleep(next(delays, 0)))).passed


def test_a_right_answer_in_loops_within_loops_passes():
    body = """rows = []
for i in range(len(P)):
    gaps = []
    for j in range(len(P)):
        total = 0
        for c in range(P.shape[1]):
            total += (P[i, c] - P[j, c]) ** 2
        gaps.append(total)
    rows.append(np.argsort(gaps)[1 : k + 1])
return rows"""
    assert check("find_neighbors", typed("P, k", body)).passed


def test_the_first_printed_lines_are_shown_as_text_and_a_lent_function_is_silent(capsys):
    chatty = typed("values", "for n in range(50): print('<b>', n, len(values))\nreturn values.mean()")
    result = check("average", chatty)
    assert "<b> 0 2\n<b> 1 2" in result.message
    assert "<b> 9" not in result.message
    assert "&lt;b&gt; 0 2" in result.html
    assert answer("average")(X) == 3.5
    assert capsys.readouterr().out == "Using your own average.\n"


def test_fetching_an_earlier_answer_inside_a_loop_passes(copied):
    check("step", copied("step"))
    body = DESCENT.format("a, b = answer('step')(x, y, a, b, r)")
    assert check("descend", typed("x, y, a, b, r, n", body, answer=answer)).passed


def test_the_courses_own_work_is_no_pass():
    for name, function in [
        ("thickness", answer("thickness")),
        ("thickness", typed("points", "return theirs(points)", theirs=answer("thickness"))),
        ("least_squares", least_squares),
        ("my_lle", typed("X, k, d", "return lle(X, k, d)", lle=locally_linear_embedding)),
    ]:
        assert check(name, function).mistake == "borrowed"


COUNT = "return sum(abs(t[j] - t[i]) > {} for i in range(len(t)) for j in n[i])"
COLUMNS = "return table['YearsExperience']{0}, table['Salary']{0}"
LABELS = "ax.plot(x, y, 'o')\nax.set_xlabel('{}')\nax.set_ylabel('{}')"


@pytest.mark.parametrize(
    ("name", "arguments", "body", "mistake", "words"),
    [
        ("get_columns", "table", COLUMNS.format(".head().to_numpy()"), "truncated", "5 came back"),
        ("get_columns", "table", COLUMNS.format(".to_numpy"), "not_called", "to_numpy"),
        ("get_columns", "t", "return t['YearsExperience'].values, t[['Salary']].values", "shape", "square brackets"),
        ("plot_data", "ax, x, y", LABELS.format("الراتب", "سنوات الخبرة"), "names_swapped", "places"),
        ("plot_data", "ax, x, y", LABELS.format("Years in paid work", "Salary"), None, "Right"),
        ("fast_cost", "x, y, a, b", "return sum((a + b*u - v)**2 for u, v in zip(x, y)) / len(x) / 2", "loop", "loop"),
        ("typical_miss", "J", "return (2 * J) ** 1 / 2", "brackets", "(2 * J) ** 1 / 2"),
        ("typical_miss", "J", "return (2 * J) ** 0,5", "count", "comma"),
        ("measure_slope", "f, a, h", "return abs(f(a + h) - f(a - h)) / (2 * h)", "absolute", "lost their sign"),
        ("predict", "x, a, b", "return (a + b * x)[::-1]", "reversed", "reverse order"),
        ("predict", "x, a, b", "print(X)\nreturn a - b * x", "operator", "a + b"),
        ("predict", "x, a, b", "return 2.5 + 3 * x", "unused", "`a`"),
        ("predict", "x, a, b", "return a - b * x[...]", "operator", "a + b"),
        ("original_units", "x, a, b", "s = b / x.std() * x\nreturn a - s * x.mean(), s", "shape", "x.std()` is enough"),
        ("residuals", "x, y", "a, b = least_squares(x, y)\nreturn y - a - b * x", None, "Right"),
        ("distance", "a, b", "return np.sqrt(((a - b)**2)).mean() * 2**len(a)", None, "by hand"),
        ("find_weights", "p, N", WEIGHTS.format("N - p", 1e-3, "(w / sum(w)).round(2)"), "rounded", "print"),
        (
            "find_weights",
            "p, N",
            WEIGHTS.format("N - p", 1e-3, "w / sum(w)").replace("Z @ Z.T", "Z.T @ Z"),
            "swapped",
            "Z.T @ Z",
        ),
        ("build_M", "W", "A = np.eye(len(W)) - W\nreturn (A.T @ A).round(8)", "rounded", "print"),
        ("mismatch", "a, b", "return min(abs((a - b).max()), abs((a + b).max()))", "step_order", "one more place"),
        (
            "project",
            "X, direction",
            "unit = direction / max(direction)**3 + 1\nreturn X @ unit",
            "line",
            "in `direction /",
        ),
        ("count_jumps", "n, t", COUNT.format(3.14), None, "Right"),
        ("count_jumps", "n, t", COUNT.format(4), "name", "np.pi"),
        ("best_k", "ks, a, b", "return ks[(a * b).argmax()]", "one_score", "weaker"),
        ("best_k", "ks, a, b", "return ks[abs(a - b).argmin()]", "gap", "closest"),
        ("mismatch", "a, b", "return abs(a - np.sign(a[0] * b[0]) * b).max()", None, "by hand"),
    ],
)
def test_the_verdict_is_true_and_says_why(name, arguments, body, mistake, words):
    result = check(name, typed(arguments, body, least_squares=least_squares))
    assert (result.passed, result.mistake) == (words == "Right", mistake), result.message
    assert words in result.message.splitlines()[0]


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
    message, line = explain_typo(caught.value)
    assert f"`{meant}`" in re.sub("[\u2068\u2069]", "", message)
    assert line == code


def test_an_open_bracket_is_explained():
    with pytest.raises(SyntaxError) as caught:
        compile("def f(x):\n    return (x + 1\n\nf(2)\n", "cell", "exec")
    assert explain_typo(caught.value) == ("A bracket that opens on this line is never closed.", "return (x + 1")


def test_arabic_in_a_string_is_not_blamed_for_another_error():
    with pytest.raises(SyntaxError) as caught:
        compile('print("أ، ب" 3)', "cell", "exec")
    assert explain_typo(caught.value) is None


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
