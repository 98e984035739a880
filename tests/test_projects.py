"""Lesson 12 on a student's table: right at any scale, never silent, and never overwriting."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.stats import linregress
from sklearn.manifold import LocallyLinearEmbedding
from sklearn.preprocessing import StandardScaler

from course_lib import CourseError
from course_lib.datasets import swiss_roll
from course_lib.explorers import learning_rate_explorer
from course_lib.explorers.own_data import TableChooser, table_neighbor_explorer
from course_lib.figures.results import plot_fit, plot_table_embedding
from course_lib.geometry import recovered
from course_lib.projects import embed_table, embedding, fit_line, save

HEADERS = ["<script>alert(1)</script>", r"$\x$", "=SUM(A1)", "الراتب"]


def table_with(names, rows=60):
    return pd.DataFrame(np.random.default_rng(0).normal(50, 9, (rows, len(names))).round(2), columns=names)


def upload(chooser, name, text):
    content = text.encode("utf-8")
    for start in range(0, len(content), 1000):
        chooser.receive({"name": name, "size": len(content), "start": start}, [content[start : start + 1000]])


@pytest.mark.parametrize(("shift", "x_unit", "y_unit"), [(0, 1, 1), (2000, 1, 1e7), (1.7e9, 100, 1e-6), (0, 1e-8, 1)])
def test_the_fit_is_least_squares_at_any_scale(shift, x_unit, y_unit):
    table = table_with(["x", "y"])
    table = pd.DataFrame({"x": shift + table.x * x_unit, "y": (table.y + 3 * table.x) * y_unit})
    fit, exact = fit_line(table, "x", "y"), linregress(table.x, table.y)
    assert (fit.theta_0, fit.theta_1, fit.r_squared) == pytest.approx((exact.intercept, exact.slope, exact.rvalue**2))
    assert 0.7 < fit.held_out_r_squared != fit.r_squared


def test_rows_with_gaps_are_counted():
    table = table_with(["x", "y", "unused"])
    table.iloc[:3, 0] = table.iloc[2:6, 1] = table.iloc[:, 2] = np.nan
    assert fit_line(table, "x", "y").notes == [
        "Rows used: 54 of 60.",
        "Rows left out for having no number in x: 3.",
        "Rows left out for having no number in y: 4.",
    ]


@pytest.mark.parametrize(("x", "cause"), [("z", "no column"), ("word", "holds text"), ("one", "same value")])
def test_an_unusable_column_is_named(x, cause):
    with pytest.raises(CourseError, match=cause):
        fit_line(table_with(["y"]).assign(word="a", one=1), x, "y")


def test_the_embedding_standardises_and_matches_scikit_learn():
    table = pd.DataFrame(swiss_roll(300)[0] * [1, 1e6, 1e-3], columns=list("abc"))
    lle = LocallyLinearEmbedding(n_neighbors=12, eigen_solver="dense")
    assert recovered(embed_table(table).Y, lle.fit_transform(StandardScaler().fit_transform(table))) == pytest.approx(1)


def test_it_starts_from_a_k_that_joins_the_groups():
    table = table_with(["a", "b"], 40)
    table.iloc[:20] += 1000
    assert embed_table(table).k == 20


def test_a_long_table_shows_progress_and_places_every_row(monkeypatch, capsys):
    monkeypatch.setattr(embedding, "MOST_EMBEDDED", 1500)
    X, sheet = swiss_roll(4000)
    result = embed_table(pd.DataFrame(X, columns=list("abc")))
    assert recovered(result.Y, sheet)[0] > 0.95
    assert "1,500 of 4,000" in capsys.readouterr().out


def test_headers_stay_text_in_widgets_plots_and_exports(language):
    chooser = TableChooser()
    upload(chooser, "marks.csv", table_with(HEADERS).assign(kind=[r"$\y$", "=1+1"] * 30).to_csv(index=False))
    assert chooser.columns == HEADERS
    assert "<script>" not in chooser.preview.value
    assert "&lt;script&gt;" in chooser.preview.value

    fit, result = fit_line(chooser.table, *HEADERS[1:3]), embed_table(chooser.table)
    for color in (HEADERS[1], "kind"):  # Read as maths, \x and \y would make matplotlib raise.
        assert save(plot_table_embedding(result, color), "map").read_bytes().startswith(b"\x89PNG")
    assert HEADERS[1] in plot_fit(fit).alt
    assert learning_rate_explorer(fit.x, fit.y, names=fit.names).sentence
    assert table_neighbor_explorer(result, "kind").sentence

    sheet = openpyxl.load_workbook(save(fit, "line")).worksheets[0]
    assert [cell.value for cell in sheet[1]][:4] == HEADERS
    assert {cell.data_type for row in sheet for cell in row} == {"s", "n"}
    assert bool(sheet.sheet_view.rightToLeft) == (language == "ar")
    assert [row[-1].value for row in sheet][1:] == pytest.approx(fit.residuals)


def test_an_upload_stays_in_the_data_folder_and_overwrites_nothing(tmp_path):
    chooser = TableChooser()
    for name, last in [("t.csv", 5), ("t.csv", 6), ("../t.csv", 7)]:
        upload(chooser, name, f"x,y\n1,2\n2,3\n3,{last}\n")
        assert chooser.table["y"].tolist() == [2, 3, last]
    kept = {path.relative_to(tmp_path).as_posix(): path.read_bytes()[-2:] for path in tmp_path.rglob("*.csv")}
    assert kept == {"data/t.csv": b"5\n", "data/t_2.csv": b"6\n", "data/_t.csv": b"7\n"}


def test_a_refused_upload_does_not_leave_the_last_table_in_use():
    chooser = TableChooser()
    chooser.receive({"name": "big.csv", "size": 10**9}, [])
    with pytest.raises(CourseError, match="50 MB"):
        _ = chooser.table
