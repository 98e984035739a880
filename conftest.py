"""Shared by the tests and by nbval's run of the notebooks."""

import errno
import os
import tempfile
from pathlib import Path

import pytest

from course_lib import set_language


@pytest.fixture(autouse=True)
def _own_workspace_and_english(tmp_path, monkeypatch):
    monkeypatch.setenv("KHUTWA_WORKSPACE", str(tmp_path))
    monkeypatch.setattr("course_lib.exercises.answers._passed", {})  # As in a new kernel.
    set_language("en")


@pytest.fixture(params=["en", "ar"])
def language(request):
    set_language(request.param)
    return request.param


@pytest.fixture
def copied():
    """An exercise's solution as a student would copy it into a notebook."""
    from course_lib.exercises.bank import find

    def function(name):
        exercise = find(name)
        notebook = exercise.solution.__globals__ | {"__name__": "__main__"}
        exec(exercise.solution_text(), notebook)
        return notebook[name]

    return function


@pytest.fixture
def full_disk(tmp_path, monkeypatch):
    """In the workspace, a write stops after ten bytes."""
    write = Path.write_bytes

    def cut(path, content):
        if tmp_path not in path.parents:
            return write(path, content)
        write(path, content[:10])
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", cut)


def pytest_configure(config):
    """Keep a student's real progress out of the notebooks' kernels, which fixtures do not reach."""
    folder = tempfile.TemporaryDirectory()
    config.add_cleanup(folder.cleanup)
    os.environ["KHUTWA_WORKSPACE"] = folder.name


@pytest.fixture(scope="module")
def browser():
    from tools.browser import chromium, find_chromium

    if not find_chromium():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("No Chromium or Chrome was found. Install one, or set KHUTWA_CHROMIUM to its path.")
    with chromium() as running:
        yield running
