"""What release 1.0 (commit 4f49920) gave to students still runs, and what it stored still opens.

`release_1_0/` holds the code cells of its lessons, and a part of a workspace that it wrote. Neither may be edited.
"""

import json
import shutil
from pathlib import Path

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from course_lib.exercises import answer, course_map
from course_lib.exercises.bank import find
from course_lib.explorers.own_data import TableChooser
from course_lib.launcher.workspace import prepare
from course_lib.progress.tries import Tries
from tools.editions import KERNEL

RELEASE = Path(__file__).with_name("release_1_0")
LESSONS = json.loads((RELEASE / "lessons.json").read_bytes())


@pytest.mark.parametrize("name", LESSONS)
def test_its_lessons_run(name, tmp_path):
    cells = [new_code_cell(code.replace("ready = False", "ready = True")) for code in LESSONS[name]]
    NotebookClient(new_notebook(cells=cells, metadata=KERNEL)).execute(cwd=tmp_path)
    outputs = [output for cell in cells for output in cell.outputs]
    assert len(outputs) >= len(cells) / 2
    assert [output for output in outputs if output.get("name") == "stderr"] == []


def test_its_workspace_opens_whole(tmp_path, capsys):
    shutil.copytree(RELEASE / "workspace", tmp_path, dirs_exist_ok=True)
    work = {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file() and file.name != "start.ipynb"}
    assert [copy.name for copy in prepare(tmp_path).beside] == ["02_cost_new.ipynb"]

    assert course_map().html.count("☑") == 2
    assert Tries("02", tmp_path).passed
    assert answer("cost").__doc__.startswith("متوسط")
    assert answer("typical_miss") is find("typical_miss").solution  # It was rounded, which passed then.
    assert "no longer passes" in capsys.readouterr().out
    chooser = TableChooser()
    chooser.file.value = "data/marks.csv"
    assert chooser.table["score"].tolist() == [52, 55, 61]
    assert {file: file.read_bytes() for file in work} == work
