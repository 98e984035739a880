"""The `khutwa` command and the workspace that it keeps."""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import urlopen

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output
from traitlets.config.loader import PyFileConfigLoader

from course_lib.launcher import command, doctor
from course_lib.launcher.workspace import prepare
from course_lib.support.copies import newest
from course_lib.support.paths import COURSE
from tools.bench import hub
from tools.browser import KHUTWA, serving
from tools.editions import KERNEL


@pytest.fixture
def release(tmp_path):
    """Publish a one-lesson course with this code, and start it. Returns the new versions put beside edited ones."""

    def start(code):
        (source := tmp_path / "course" / "en").mkdir(parents=True, exist_ok=True)
        nbformat.write(new_notebook(cells=[new_code_cell(code)], metadata=KERNEL), source / "01.ipynb")
        return prepare(tmp_path / "mine", source.parent).beside

    return start


def code_in(path):
    return nbformat.read(path, 4).cells[0].source


def test_an_untouched_copy_is_refreshed_even_after_jupyter_has_saved_it(release, tmp_path):
    release("old")
    copy = tmp_path / "mine" / "en" / "01.ipynb"
    opened = nbformat.read(copy, 4)
    opened.metadata["language_info"] = {"name": "python"}
    nbformat.write(opened, copy)
    assert release("new") == []
    assert code_in(copy) == "new"


@pytest.mark.parametrize(
    "work",
    [
        lambda notebook: notebook.cells[0].update(source="mine"),
        lambda notebook: notebook.cells.append(new_code_cell("mine")),
        lambda notebook: notebook.cells[0].outputs.append(new_output("stream", text="mine")),
        lambda notebook: notebook.metadata.clear(),
    ],
)
def test_a_copy_with_work_in_it_is_kept_and_the_new_one_is_put_beside_it_once(release, tmp_path, work):
    release("old")
    copy = tmp_path / "mine" / "en" / "01.ipynb"
    work(notebook := nbformat.read(copy, 4))
    nbformat.write(notebook, copy)
    before = copy.read_bytes()

    (newer,) = release("new")
    assert (code_in(newer), newer.parent) == ("new", copy.parent)
    newer.write_bytes(b"work in the new one")
    assert release("new") == []
    assert (copy.read_bytes(), newer.read_bytes()) == (before, b"work in the new one")


def work_in(path):
    notebook = nbformat.read(path, 4)
    notebook.cells.append(new_code_cell("mine"))
    nbformat.write(notebook, path)


def copies(folder):
    return {path.stem: code_in(path) for path in folder.glob("*.ipynb")}


def test_there_is_one_current_copy_and_neither_work_nor_a_deletion_is_undone(release, tmp_path):
    home, folder = tmp_path / "mine", tmp_path / "mine" / "en"
    release("1")
    work_in(folder / "01.ipynb")
    release("2")
    assert release("3") == [folder / "01_new.ipynb"]
    assert copies(folder) == {"01": "1", "01_new": "3"}

    work_in(folder / "01_new.ipynb")
    release("4")
    release("5")
    assert copies(folder) == {"01": "1", "01_new": "3", "01_new_2": "5"}
    assert {newest(home, path).file.stem for path in folder.iterdir()} == {"01_new_2"}

    (folder / "01_new_2.ipynb").unlink()
    assert release("5") == release("5") == []
    assert (copies(folder), newest(home, folder / "01.ipynb")) == ({"01": "1", "01_new": "3"}, None)
    release("6")
    assert copies(folder) == {"01": "1", "01_new": "3", "01_new_2": "6"}

    (folder / "01.ipynb").rename(folder / "01_new_mine.ipynb")
    release("6")
    assert copies(folder) == {"01": "6", "01_new": "3", "01_new_mine": "1"}


@pytest.mark.parametrize(("code", "current"), [("3", "01_new_c5998b"), ("4", "01_new")])
def test_the_new_copies_of_release_1_1_are_tidied_and_no_work_is_lost(release, tmp_path, code, current):
    folder = tmp_path / "mine" / "en"
    for old, name in [("1", "01_new_9bc850"), ("2", "01_new_0a1b2c"), ("3", "01_new_c5998b"), ("0", "01")]:
        release(old)
        (folder / "01.ipynb").rename(tmp_path / f"{name}.ipynb")
    shutil.rmtree(tmp_path / "mine" / ".khutwa" / "editions")
    for path in tmp_path.glob("*.ipynb"):
        path.rename(folder / path.name)
    worked = [folder / "01.ipynb", folder / "01_new_0a1b2c.ipynb"]
    for path in worked:
        work_in(path)
    before = [path.read_bytes() for path in worked]
    release(code)
    assert copies(folder) == {"01": "0", "01_new_0a1b2c": "2", current: code}
    assert [path.read_bytes() for path in worked] == before
    assert newest(tmp_path / "mine", worked[1]).file.stem == current


def test_a_damaged_copy_is_kept_and_a_deleted_one_comes_back(release, tmp_path):
    release("old")
    copy = tmp_path / "mine" / "en" / "01.ipynb"
    copy.write_bytes(b'{"cells": [half')
    assert [code_in(newer) for newer in release("old")] == ["old"]
    assert copy.read_bytes() == b'{"cells": [half'
    copy.unlink()
    release("old")
    assert code_in(copy) == "old"


def test_the_server_takes_the_next_port_listens_on_loopback_and_wants_its_token(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        words = ["--lang", "ar", "--dir", tmp_path / "عملي هنا", "--port", str(port), "--no-browser"]
        with serving([*KHUTWA, *words]) as address:
            url = urlsplit(address)
            assert url.port != port
            assert url.path == "/lab/tree/ar/00_start.ipynb"
            api = f"http://{url.netloc}/api/contents"
            with urlopen(f"{api}?{url.query}") as reply:
                assert {entry["name"] for entry in json.load(reply)["content"]} == {"ar", "en", "start.ipynb"}
            with pytest.raises(HTTPError, match="403"):
                urlopen(api)
            sockets = [s for child in psutil.Process().children(recursive=True) for s in child.net_connections()]
            assert {s.laddr.ip for s in sockets if s.status == "LISTEN" and s.laddr.port == url.port} == {"127.0.0.1"}


@pytest.fixture
def khutwa(monkeypatch, capsys):
    """Run the command up to the point where it would serve."""
    monkeypatch.setattr(command, "open_lab", lambda *_: None)
    return lambda *words: command.main(list(map(str, words)))


def test_the_solved_edition_has_no_blanks_and_never_replaces_a_students_lessons(khutwa, tmp_path, monkeypatch):
    monkeypatch.setenv("KHUTWA_WORKSPACE", str(tmp_path / "mine"))
    khutwa()
    khutwa("solutions")
    for folder, blanks in [("mine", True), ("mine-solved", False)]:
        assert ("return ..." in (tmp_path / folder / "ar" / "02_cost.ipynb").read_text(encoding="utf-8")) == blanks
    for words in (["solutions", "--dir", tmp_path / "mine"], ["--dir", tmp_path / "mine-solved"]):
        with pytest.raises(SystemExit, match="cannot share"):
            khutwa(*words)


def test_every_solved_page_says_so_and_one_stored_without_the_mark_gains_it(tmp_path):
    prepare(tmp_path, with_solutions=True)
    for path in tmp_path.rglob("*.ipynb"):
        nbformat.validate(page := nbformat.read(path, 4))
        for text in (page.cells[0].source, page.metadata.khutwa.solved):
            assert ("Solved" in text, "المحلولة" in text) == (path.parent.name != "ar", path.parent.name != "en")

    wanted = nbformat.read(path := tmp_path / "ar" / "02_cost.ipynb", 4)
    wanted.cells.append(new_code_cell("a teacher's own"))
    unmarked = {"kernelspec": wanted.metadata.kernelspec, "khutwa": {"edition": wanted.metadata.khutwa.edition}}
    nbformat.write(new_notebook(cells=wanted.cells[1:], metadata=unmarked), path)
    for _ in range(2):
        assert prepare(tmp_path, with_solutions=True) == ([], [])
        assert nbformat.read(path, 4) == wanted


def test_a_locked_lesson_is_named_and_skipped(khutwa, tmp_path, monkeypatch, capsys):
    locked, replace = tmp_path / "ar" / "02_cost.ipynb", Path.replace

    def refuse(draft, target):
        if target == locked:
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", refuse)
    khutwa("--lang", "en")
    assert f"{locked} is locked" in capsys.readouterr().out
    assert (tmp_path / "start.ipynb").exists()
    assert list(tmp_path.rglob("*.tmp")) == []


def test_a_folder_that_cannot_be_made_is_explained_in_the_chosen_language(khutwa, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match=r"^[ء-ي].*--dir"):
        khutwa("--lang", "ar", "--dir", tmp_path / "file" / "folder")


@pytest.mark.parametrize("words", [["--port", "70000"], ["--lang", "xx"], ["doctor", "lle"], ["teach"]])
def test_wrong_words_are_refused(khutwa, words):
    with pytest.raises(SystemExit, match="2"):
        khutwa(*words)


def test_the_doctor_passes_this_machine_and_names_what_is_broken(tmp_path, monkeypatch, capsys):
    assert doctor.report(tmp_path, "en")
    capsys.readouterr()

    stranger = tmp_path / "kernels" / "python3"  # A kernel that cannot import the course.
    stranger.mkdir(parents=True)
    without = "import sys; sys.modules['course_lib'] = None; from ipykernel.kernelapp import main; main()"
    spec = {"argv": [sys.executable, "-c", without, "-f", "{connection_file}"], "display_name": "", "language": ""}
    (stranger / "kernel.json").write_text(json.dumps(spec), encoding="utf-8")
    monkeypatch.setattr(doctor, "KERNELS", stranger.parent)
    monkeypatch.setattr(doctor, "COURSE", tmp_path)
    assert not doctor.report(stranger / "kernel.json" / "folder", "en")
    printed = capsys.readouterr().out
    assert [line for line in printed.splitlines() if line.startswith("✗")] == [
        "✗ Lessons and data",
        "✗ A folder to save work in",
        "✗ A kernel that draws the explorers",
    ]
    assert "Install the course again" in printed


def test_a_wheel_carries_the_whole_course(tmp_path):
    def run(*words, **options):
        return subprocess.run([sys.executable, *words], check=True, capture_output=True, **options).stdout

    run("-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=COURSE)
    run("-m", "zipfile", "-e", next(tmp_path.glob("*.whl")), tmp_path / "site")
    trial = """
from pathlib import Path
from course_lib import set_language
from course_lib.support import paths
from course_lib.datasets import salaries, weather
from course_lib.explorers import learning_rate_explorer
from course_lib.launcher import slides, workspace
assert Path("site").resolve() in paths.COURSE.parents
set_language("ar")
workspace.prepare(Path("mine"))
weather(), slides.lecture("lle")
assert not learning_rate_explorer(*salaries()).sentence.isascii()
"""
    run("-c", trial, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path / "site")})
    assert len(list(tmp_path.glob("mine/**/*.ipynb"))) == len(list(COURSE.glob("notebooks/[ae][rn]/*.ipynb"))) + 1
    for name in ("course.css", "slides.css", "kernel.json", "overrides.json", "IBMPlexSansArabic-Regular.woff2"):
        assert list(tmp_path.glob(f"site/**/{name}"))
    (shared,) = tmp_path.glob("site/*.data/data")
    own = shared / "share" / "jupyter" / "labextensions" / "khutwa"
    others = [file for file in shared.rglob("*") if file.is_file() and own not in file.parents]
    assert others == []


@pytest.mark.skipif(bool(hub.obstacle()) and (os.name == "nt" or not os.environ.get("CI")), reason=hub.obstacle())
def test_two_students_on_a_real_hub_keep_their_own_progress(monkeypatch):
    monkeypatch.delenv("KHUTWA_WORKSPACE")
    monkeypatch.setattr(hub, "MOVES", 2)
    assert [row.ours for row in hub.rows(2) if row.target] == ["2 of 2"] * 3


@pytest.mark.skipif(os.name == "nt", reason="JupyterHub does not run on Windows")
@pytest.mark.parametrize(("group", "allowed"), [("khutwa", True), ("khutwa-teachers", True), ("staff", False)])
def test_the_hub_admits_students_and_teachers_and_nobody_else(group, allowed, monkeypatch):
    from jupyterhub.auth import PAMAuthenticator

    config = PyFileConfigLoader("jupyterhub_config.py", str(COURSE / "hub")).load_config()
    door = PAMAuthenticator(config=config)
    monkeypatch.setattr(door, "_getpwnam", lambda name: SimpleNamespace(pw_gid=name))
    monkeypatch.setattr(door, "_getgrnam", lambda name: SimpleNamespace(gr_gid=name))
    monkeypatch.setattr(door, "_getgrouplist", lambda *_: [group])
    assert config.JupyterHub.authenticator_class == "pam"
    assert not door.allow_all
    assert door.check_allowed("someone") == allowed
