"""`run.py` with the real pip, on a small course whose one package is a local wheel."""

import os
import shutil
import subprocess
import sys
from zipfile import ZipFile

import pytest

from course_lib.paths import COURSE


def pin(folder, name, version):
    wheel, about = f"{name}-{version}-py3-none-any.whl", f"{name}-{version}.dist-info"
    with ZipFile(folder / wheel, "w") as files:
        files.writestr(f"{name}.py", f"version = {version}")
        files.writestr(f"{about}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
        files.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        files.writestr(f"{about}/RECORD", "")
    return f"--no-index\n./{wheel}\n"


@pytest.fixture
def clone(tmp_path):
    folder = tmp_path / "دورة خطوة"
    (folder / "course_lib").mkdir(parents=True)
    (folder / "requirements").mkdir()
    shutil.copy(COURSE / "run.py", folder)
    launcher = "import sys, needed; print('started', needed.version, *sys.argv[1:])"
    (folder / "course_lib" / "launcher.py").write_text(launcher, encoding="utf-8")
    (folder / "requirements.txt").write_text(pin(folder, "needed", 1), encoding="utf-8")
    (folder / "requirements" / "teach.txt").write_text(pin(folder, "slides", 1), encoding="utf-8")
    return folder


def test_installs_once_recovers_from_a_broken_install_and_fetches_an_extra_when_needed(clone):
    def run(*words):
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        done = subprocess.run([sys.executable, "run.py", *words], cwd=clone, env=environment, capture_output=True)
        return (done.stdout + done.stderr).decode("utf-8", errors="replace")

    pins = clone / "requirements.txt"
    whole = pins.read_text(encoding="utf-8")
    pins.write_text(f"{whole}./lost-1-py3-none-any.whl\n", encoding="utf-8")
    assert "run the same command again" in run()
    packages = next(clone.glob(".venv/**/site-packages"))
    (packages / "needed-1.dist-info").mkdir()  # Half written: pip would take it for installed.
    (packages / "needed-1.dist-info" / "METADATA").write_text("Name: needed\nVersion: 1\n", encoding="utf-8")

    pins.write_text(whole, encoding="utf-8")
    assert "started 1 --lang ar" in run("--lang", "ar")
    assert run().strip() == "started 1"
    assert not (packages / "slides.py").exists()
    assert "started 1 present" in run("present")
    assert (packages / "slides.py").exists()

    pins.write_text(pin(clone, "needed", 2), encoding="utf-8")
    assert "started 2" in run()
