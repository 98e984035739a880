"""The lessons as teaching: their solutions work, their prose is true, and they cover the articles."""

import re

import nbformat
import numpy as np
import pandas as pd
from nbclient import NotebookClient
from sklearn.datasets import load_digits
from sklearn.neighbors import KNeighborsRegressor

from course_lib import explorers
from course_lib.datasets import data_file, salaries, swiss_roll, turning_letter, weather
from course_lib.exercises.bank import EXERCISES
from course_lib.geometry import pca, recovered
from course_lib.launcher.solved import solved
from course_lib.lle import locally_linear_embedding
from course_lib.progress.records import stored
from course_lib.support.lessons import lessons
from course_lib.support.paths import COURSE
from course_lib.tables.limits import MAX_FILE_MB
from tools.editions import NOTEBOOKS
from tools.passages import prose

LESSONS = lessons("en")
NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"

# Numbers in the prose that are no results: dates, and the values of an example or a task.
GIVEN = {"01": [20_000, 5_000], "03": [0.1, 1000], "05": [1973, 25, 1000], "08": [2000], "10": [25], "11": [30]}


def built(lesson, language="en"):
    return nbformat.read(NOTEBOOKS / language / f"{lesson.name}.ipynb", 4)


def numbers(text):
    return [float(number.replace(",", "")) for number in re.findall(NUMBER, text)]


def printed(cell):
    return "".join(output.get("text") or output.data["text/plain"] for output in cell.get("outputs", []))


def test_each_lesson_has_its_shape():
    assert [name for lesson in LESSONS for name in lesson.exercises] == list(EXERCISES)
    for lesson in LESSONS:
        text = "\n".join(cell.source for cell in built(lesson).cells)
        assert 25 <= int(re.findall(r"takes about (\d+) minutes", text)[0]) <= 45
        assert len(lesson.exercises) >= {"00": 1, "12": 0}.get(lesson.number, 3)
        assert f'quiz("{lesson.number}")' in text
        verdicts = [printed(cell) for cell in built(lesson).cells if re.search(r"^check\(", cell.source, re.MULTILINE)]
        assert all(verdict.startswith("Not attempted") for verdict in verdicts)


def test_the_solved_course_passes_and_runs_on_the_students_own_functions(tmp_path):
    for number, lesson in enumerate(LESSONS[:-1]):
        language = ["en", "ar"][number % 2]  # The editions share their code, and progress carries between them.
        shipped, notebook = built(lesson, language), solved(built(lesson, language))
        NotebookClient(notebook, coalesce_streams=True).execute(cwd=tmp_path)
        assert all(stored(f"{name}.py").read_bytes() for name in lesson.exercises)
        for before, after in zip(shipped.cells, notebook.cells, strict=True):
            assert "Using the course's" not in printed(after)
            if before.source == after.source:
                assert numbers(printed(after)) == numbers(printed(before)), after.source


def worked_out():
    """Figures that the prose quotes and no cell prints, by lesson."""
    x, y = salaries()
    roll, sheet = swiss_roll()
    countries = pd.read_csv(data_file("arab_life_expectancy.csv"))["country"]

    def said(explorer, **values):
        explorer.set(**values)
        return numbers(explorer.sentence)

    projection = explorers.projection_explorer()
    assert said(explorers.line_explorer(x, y), theta_0=25_000, theta_1=9_500)[0] < 5_000
    return {
        "02": [y.mean()],
        "04": [x.std()],
        "05": [len(x), x.min(), x.max(), countries.nunique()],
        "06": [
            *said(explorers.distance_explorer(), dimensions=1000),
            max(range(0, 180, 5), key=lambda angle: said(projection, angle=angle)),
        ],
        "07": [2 * np.pi],
        "09": [len(roll), *recovered(pca(roll), sheet)],
        "10": [16 * len(roll), *said(explorers.neighbor_explorer(), k=16)],
        "11": [turning_letter()[0][0].size, weather()[0].shape[1], weather()[0].shape[1] / 3, len(load_digits().data)],
        "12": [MAX_FILE_MB],
    }


def is_rounded_from(quoted, value):
    """Whether a number in prose is the value, or that share as a percentage, to the digits that are given."""
    digits = quoted.rstrip("%").replace(",", "")
    places = len(digits.partition(".")[2]) or len(digits.rstrip("0")) - len(digits)
    places = max(places, 2 - len(digits))  # At least two digits count, even if the second is a zero.
    return float(digits) in (round(value, places), round(value * 100, places) if "%" in quoted else None)


def test_every_result_quoted_in_prose_is_computed():
    extra, unsupported = worked_out(), []
    for lesson in LESSONS:
        cells = built(lesson).cells
        shown = " ".join(f"{cell.source} {printed(cell)}" for cell in cells if cell.cell_type == "code")
        known = numbers(re.sub(r"(?<=\d)_", "", shown))
        known += [*extra.get(lesson.number, []), *GIVEN.get(lesson.number, [])]
        text = prose(" ".join(cell.source for cell in cells if cell.cell_type == "markdown"))
        for quoted in re.findall(NUMBER + "%?", re.sub(r"takes about \d+ minutes", "", text)):
            is_small_count = quoted.isdigit() and int(quoted) <= 12  # Of lessons, steps or points.
            if not is_small_count and not any(is_rounded_from(quoted, value) for value in known):
                unsupported.append(f"{lesson.number}: {quoted}")
    assert not unsupported, ", ".join(unsupported)


def test_claims_that_no_cell_prints_hold():
    digits, (days, _) = load_digits(), weather()
    test = np.arange(len(digits.data)) % 4 == 0
    table = next(printed(cell) for cell in built(LESSONS[11]).cells if cell.source.startswith("for digit in"))
    linear = np.reshape(numbers(table), (10, 3))[:, 1:]
    assert np.flatnonzero(linear[:, 1] < linear[:, 0]).tolist() == [3, 8, 9]
    for digit, scores in enumerate(linear):
        y = digits.target == digit
        assert KNeighborsRegressor().fit(digits.data[~test], y[~test]).score(digits.data[test], y[test]) > max(scores)

    def turns(X, k):
        """How often the year goes round the middle of its embedding."""
        angles = np.unwrap(np.arctan2(*locally_linear_embedding(X, k).T))
        return round(abs(angles[-1] - angles[0]) / (2 * np.pi))

    assert (turns(days, 6), turns(days[:, :24], 6), turns(days, 12)) == (1, 1, 0)


def test_the_syllabus_places_every_step_in_a_real_section():
    text = (COURSE / "docs" / "syllabus.md").read_text(encoding="utf-8")
    steps = []
    for number, section, ids in re.findall(r"^\| (\d\d) \| (.+?) \|(.*?)\|", text, re.MULTILINE):
        source = "\n".join(cell.source for cell in built(LESSONS[int(number)]).cells)
        assert re.search(rf"^#+ ({number} · )?{re.escape(section)}$", source, re.MULTILINE), section
        steps += re.findall(r"\w+", ids)
    assert sorted(steps) == sorted([*(f"R{n}" for n in range(1, 49)), *(f"M{n}" for n in range(1, 34))])
    for lesson in LESSONS:
        assert lesson.title in text
        assert ", ".join(f"`{name}`" for name in lesson.exercises) in text
