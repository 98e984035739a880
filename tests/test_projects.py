"""Lesson 12 on a student's table: right at any scale, never silent, and never overwriting."""

from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy.stats import linregress
from sklearn.manifold import LocallyLinearEmbedding
from sklearn.preprocessing import StandardScaler

from course_lib import CourseError
from course_lib.datasets import anscombe, data_file, swiss_roll
from course_lib.explorers import learning_rate_explorer
from course_lib.explorers.own_data import TableChooser, table_neighbor_explorer
from course_lib.figures.results import plot_fit, plot_table_embedding
from course_lib.geometry import recovered
from course_lib.projects import embed_table, embedding, fit_line, save
from course_lib.tables import read_table

HEADERS = ["<script>alert(1)</script>", r"$\x$", "=SUM(A1)", "الراتب"]


def table_with(names, rows=60):
    return pd.DataFrame(np.random.default_rng(0).normal(50, 9, (rows, len(names))).round(2), columns=names)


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
    chooser, content = (
        TableChooser(),
        table_with(HEADERS).assign(kind=[r"$\y$", "=1+1"] * 30).to_csv(index=False).encode(),
    )
    chooser.upload.receive({"name": "marks.csv", "size": len(content)}, [content])
    assert chooser.columns == HEADERS
    assert "<script>" not in chooser.sheet.html
    assert "&lt;script&gt;" in chooser.sheet.html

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


@pytest.mark.parametrize("seed", range(5))
def test_several_inputs_agree_with_numpy_and_a_steering_row_is_named_with_its_true_effect(seed):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.normal(size=(40, 3)) * [1, 1e4, 1e-3], columns=list("abc"))
    table["y"] = table @ np.array([5, 5e-4, -4e3]) + random.normal(size=40)
    assert "steers" not in str(fit_line(table, list("abc"), "y"))
    table.loc[17, ["a", "y"]] = 9, -60
    fit, exact = fit_line(table, list("abc"), "y"), np.linalg.lstsq(table.assign(y=1), table.y)[0]
    assert [*fit.theta_1, fit.theta_0] == pytest.approx(exact)
    without = np.linalg.lstsq(table.drop(17).assign(y=1), table.y.drop(17))[0][0]
    assert f"labelled 17, the slope for a would be {without:.4g}," in fit.notes[1]
    assert plot_fit(fit).figure.texts[0].get_text() == "Predicting y from a, b, c."


def test_anscombes_outlier_and_his_lone_point_are_named_and_his_ordinary_set_is_not():
    said = [str(fit_line(pd.DataFrame({"x": x, "y": y}), "x", "y")) for x, y in anscombe()]
    assert "row labelled" not in said[0]
    assert "labelled 2, the slope for x would be 0.3454" in said[2]
    assert "rests on one row alone: the row labelled 7" in said[3]


@pytest.mark.parametrize(("x", "cause"), [("y", "fits itself"), ([], "one input"), (["a", "b", "sum"], "sum follows")])
def test_inputs_that_leave_no_question_are_refused(x, cause):
    with pytest.raises(CourseError, match=cause):
        fit_line(table_with(["a", "b", "y"]).assign(sum=lambda table: table.a + table.b), x, "y")


def test_saved_rows_are_the_students_own_from_a_workbook_and_from_text(tmp_path):
    rows = [["phone", "id", "day", "price", "x", "y"]]
    rows += [
        [f"050123456{i}", f"{10**18 + i}", datetime(2024, 1, i + 1), f"${i * i}", i, 3.5 * i + i % 2] for i in range(6)
    ]
    rows[3][-1] = "absent"
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    (tmp_path / "t.csv").write_text("\n".join(",".join(map(str, row)) for row in rows), encoding="utf-8")
    for name, day in [("t.xlsx", lambda day: day), ("t.csv", str)]:
        fit = fit_line(read_table(tmp_path / name), "x", "y")
        saved, summary = (list(sheet.values) for sheet in openpyxl.load_workbook(save(fit, "line")))
        assert [list(row[:6]) for row in saved] == [rows[0], *([*r[:2], day(r[2]), *r[3:]] for r in rows[1:])]
        assert [row[-1] is None for row in saved[1:]] == [False, False, True, False, False, False]
        assert name in summary[0][0]


def test_a_column_that_the_student_changed_is_saved_as_changed():
    table = read_table(data_file("Salary_Data.csv"))
    table["Salary"] /= 1000
    sheet = openpyxl.load_workbook(save(fit_line(table[::-1], *table.columns), "line")).active
    assert [cell.value for cell in sheet[2]][:2] == [10.5, 121.872]


def test_a_result_and_its_picture_share_a_name_that_nothing_else_has():
    first, second = (fit_line(table_with(["x", "y"], rows), "x", "y") for rows in (20, 30))
    figure = Figure()
    figure.add_subplot().plot([1, 2])
    things = [first, second, plot_fit(second), plot_fit(first), first, plot_fit(first), figure, table_with(["x"])]
    names = [save(thing, "line").name.removeprefix("line") for thing in things]
    assert names == [".xlsx", "_2.xlsx", "_2.png", ".png", "_3.xlsx", "_3.png", "_4.png", "_5.xlsx"]
    with pytest.raises(CourseError, match="this is str"):
        save("words", "line")


def test_a_full_disk_leaves_no_file(tmp_path, full_disk):
    with pytest.raises(CourseError, match="No space"):
        save(table_with(["x"]), "line")
    assert not list((tmp_path / "results").iterdir())


def test_no_room_for_the_workbooks_temporary_files_is_explained(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "absent"))
    with pytest.raises(CourseError, match="Nothing was saved"):
        save(table_with(["x"]), "line")


def test_dates_colour_every_point_and_long_names_keep_their_ends():
    days = pd.Series(pd.date_range("2024-01-01", periods=60).strftime("%Y-%m-%d")).sample(frac=1, random_state=0)
    names = [f"Gross domestic product at current prices, in {year}" for year in (2020, 2021)]
    table = table_with(names).assign(day=days.to_numpy())
    bar = plot_table_embedding(embed_table(table), "day").figure.axes[1]
    assert [bar.get_yticklabels()[end].get_text() for end in (0, -1)] == ["2024-01-01", "2024-02-29"]
    ax = plot_fit(fit_line(table, *names)).figure.axes[0]
    assert (ax.get_xlabel()[-4:], ax.get_ylabel()[-4:]) == ("2020", "2021")
