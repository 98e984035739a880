"""Lesson 12's chooser gives the table that was chosen, or an error, and never another table."""

import json
import re

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from course_lib import CourseError, set_language
from course_lib.explorers.own_data import TableChooser
from course_lib.projects import fit_line
from course_lib.tables import read_table, understand

MARKS = "Marks\nname,age,hours,score\n" + "".join(f"s{i},{18 + i % 3},{i},{50 + 2 * i + i % 2}\n" for i in range(200))


def upload(chooser, name, text, pieces=None):
    content = text.encode("utf-8")
    for start in range(0, len(content) or 1, 1000)[:pieces]:
        chooser.upload.receive({"name": name, "size": len(content), "start": start}, [content[start : start + 1000]])


def state(chooser):
    return chooser.table.to_csv(), chooser.x, chooser.y, chooser.inputs, chooser.columns, chooser.color


def files(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def chooser():
    chooser = TableChooser()
    upload(chooser, "marks.csv", MARKS)
    for name, value in {"y": "score", "x": "hours", "columns": ["hours", "age"], "color": "name"}.items():
        chooser.choices[name].value = value
    chooser.press("skip", 4)
    return chooser


def test_choices_outlive_the_kernel_the_language_and_a_look_at_another_file(chooser):
    before = state(chooser)
    assert (len(chooser.table), *before[1:3]) == (199, "hours", "score")
    set_language("ar")
    again = TableChooser()
    assert state(again) == before
    again.file.value = "Salary_Data.csv"
    assert TableChooser().x == "YearsExperience"
    again.file.value = "data/marks.csv"
    assert state(again) == before


def test_format_1_opens_and_a_lost_column_is_not_replaced(chooser, tmp_path):
    digest = chooser.chosen.choice.sha256
    columns = {"x": "age", "y": "gone", "inputs": ["age"], "columns": ["age", "hours"], "color": "age"}
    entry = {"file": "data/marks.csv", "sha256": digest, "options": {"header": 2, "skip": [3, 4]}, "columns": columns}
    (tmp_path / ".khutwa/choices/v1/table.json").write_text(json.dumps({"choices": [entry]}), encoding="utf-8")
    again = TableChooser()
    assert (len(again.table), again.x, again.choices["y"].value) == (198, "age", None)
    with pytest.raises(CourseError, match="gone that you chose"):
        _ = again.y


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda home: (home / "data/marks.csv").unlink(), "marks.csv is no longer there"),
        (lambda home: (home / "data/marks.csv").write_text(MARKS[:-14], encoding="utf-8"), "marks.csv has changed"),
        (lambda home: (home / ".khutwa/choices/v1/table.json").write_bytes(b'{"cho'), "could not be read"),
    ],
)
def test_nothing_stands_in_for_what_has_gone_or_changed(chooser, tmp_path, damage, cause):
    damage(tmp_path)
    for asked in [TableChooser(), TableChooser(), *[chooser] * ("marks" in cause)]:
        with pytest.raises(CourseError, match=cause):
            _ = asked.table
    assert cause in TableChooser().sheet.html


def test_a_changed_file_is_used_on_request_with_its_columns_but_not_its_old_row_numbers(chooser, tmp_path):
    (tmp_path / "data/marks.csv").write_text(f"A new title\n{MARKS}", encoding="utf-8")
    again = TableChooser()
    again.press("accept")
    assert "skip=[4]" in again.status.value
    assert (len(TableChooser().table), TableChooser().x) == (200, "hours")


@pytest.mark.parametrize(
    ("name", "text", "pieces", "cause"),
    [
        ("report.pdf", "%PDF-1.7\n", None, "PDF"),
        ("nothing.csv", "", None, "empty"),
        ("notes.doc", "a,b\n1,2\n", None, "must end in"),
        ("cut.csv", MARKS, 1, "Uploading"),
    ],
)
def test_a_refused_or_interrupted_upload_changes_nothing(chooser, tmp_path, name, text, pieces, cause):
    before = state(chooser), files(tmp_path)
    upload(chooser, name, text, pieces)
    assert name in chooser.status.value
    assert cause in chooser.status.value
    assert (state(chooser), files(tmp_path)) == before
    chooser.upload.receive({"name": "big.csv", "size": 60 * 10**6}, [])
    assert "50 MB" in chooser.status.value
    assert (state(TableChooser()), files(tmp_path)) == before


def test_a_full_disk_keeps_no_part_of_an_upload(chooser, tmp_path, full_disk):
    before = state(chooser), files(tmp_path)
    upload(chooser, "more.csv", MARKS)
    assert "No space" in chooser.status.value
    assert (state(chooser), files(tmp_path)) == before


def test_an_upload_stays_in_the_data_folder_and_a_new_name_is_announced(tmp_path):
    chooser = TableChooser()
    for name, last, said in [("t.csv", 5, ""), ("t.csv", 5, ""), ("t.csv", 6, "t_2.csv"), ("../t.csv", 7, "t_3.csv")]:
        upload(chooser, name, f"x,y\n1,2\n2,3\n4,{last}\n")
        assert chooser.table["y"].tolist() == [2, 3, last]
        assert said in chooser.status.value if said else not chooser.status.value
    assert {name: text[-2:] for name, text in files(tmp_path / "data").items()} == {
        "t.csv": b"5\n",
        "t_2.csv": b"6\n",
        "t_3.csv": b"7\n",
    }


def test_one_column_of_numbers_is_not_fitted_to_itself(chooser):
    upload(chooser, "one.csv", "name,score\na,1\nb,5\nc,2\n")
    with pytest.raises(CourseError, match="two columns"):
        _ = chooser.x


def test_the_sheet_shows_its_ends_and_marked_rows_and_its_call_gives_the_same_table(chooser, tmp_path, monkeypatch):
    def shown():
        return {
            int(row): kind
            for kind, row in re.findall(r'<tr class="khutwa-([\w-]+)"><th[^>]*>(\d+)', chooser.sheet.html)
        }

    chooser.press("skip", 100)
    chooser.row.value = 50
    data = dict.fromkeys([3, 5, 6, 7, 50, 199, 200, 201, 202], "data")
    assert shown() == data | {2: "header"} | dict.fromkeys([1, 4, 100], "left-out")
    chooser.press("keep", 4)
    assert shown()[4] == "data"
    chooser.press("header", 3)
    assert (shown()[2], shown()[3], chooser.table.columns[0]) == ("left-out", "header", "s0")

    (tmp_path / "en").mkdir()
    monkeypatch.chdir(tmp_path / "en")
    exec(chooser.chosen.choice.call, notebook := {"read_table": read_table})
    assert chooser.chosen.choice.call in chooser.sheet.html.replace("&#x27;", "'")
    assert notebook["table"].equals(chooser.table)


def test_columns_come_back_after_a_wrong_header(chooser):
    before = state(chooser)
    chooser.press("header", 3)
    chooser.press("header", 2)
    assert state(chooser) == before


def test_a_gap_is_shown_and_located_and_does_not_reshuffle_the_held_out_rows(chooser):
    upload(chooser, "gap.csv", MARKS.replace("s99,18,", "s99,,").replace("hours", "hours²"))
    assert '<th scope="row">102</th>' in chooser.sheet.html
    alone, both = (fit_line(chooser.table, x, "score") for x in ("hours²", ["hours2", "age"]))
    assert "Their rows in the file: 102" in both.notes
    test = (np.random.default_rng(0).permutation(200) < 50)[both.selection.used]
    model = LinearRegression().fit(both.x[~test], both.y[~test])
    assert both.held_out_r_squared == pytest.approx(model.score(both.x[test], both.y[test]), abs=1e-12)
    assert alone.names == ("hours2", "score")


def test_a_steering_row_is_named_by_its_number_in_the_file(chooser):
    upload(chooser, "typo.csv", MARKS.replace("s198,18,198,446", "s198,18,198,44600"))
    assert "row 201 of the file «s198»" in str(fit_line(chooser.table, "hours", "score"))


def test_every_option_of_the_reader_has_a_control(chooser):
    assert {*chooser.options, "skip", "keep"} == set(understand.__kwdefaults__)
    upload(chooser, "odd.csv", "año:y\n1:2\n2:5\n3:4\n")
    chooser.options["separator"].value = ":"
    assert (TableChooser().x, TableChooser().options["separator"].value) == ("año", ":")
