"""Keep `.venv` in step with the pins."""

import hashlib
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from tools.install import failures
from tools.install.failures import InstallFailed
from tools.install.installers import Installer, run
from tools.install.progress import progress
from tools.install.targets import is_newer_than_the_pins

ROOT = Path(__file__).resolve().parents[2]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
WHEELS = ROOT / "wheels"  # In a folder that `python run.py pack` wrote.
UNFINISHED = VENV / "khutwa.unfinished"

LONGEST_PATH = 166  # Of an installed file, below `.venv`. A test holds the pins to it.
WARM_UP = "import ipykernel.ipkernel, course_lib.exercises, course_lib.explorers, pandas, sklearn.manifold"


def install(extras: list[str]) -> None:
    """Install the course and these extras, except what the stamp of a finished install says is there."""
    files = {"course": ROOT / "requirements.txt"} | {name: ROOT / "requirements" / f"{name}.txt" for name in extras}
    version = _python_version()
    needed = {name: file for name, file in files.items() if not (version and _stamp(name, file).exists())}
    if not needed:
        return
    if "course" in needed and UNFINISHED.exists() and version != sys.version_info[:2]:
        version = None  # It failed on another Python, which may be why this one is tried.
    try:
        with progress("Installing, this once · جارٍ التثبيت لهذه المرة فقط "):
            _install(needed, version or _create())
    except KeyboardInterrupt:
        raise InstallFailed(failures.INTERRUPTED) from None
    except (subprocess.CalledProcessError, OSError) as error:
        raise failures.diagnosed(error, _python_version() or sys.version_info[:2], WHEELS) from None
    if "course" in needed:
        # uv compiles no module. What a lesson will import is compiled while JupyterLab opens.
        subprocess.Popen([PYTHON, "-c", WARM_UP], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def _install(needed: dict[str, Path], version: tuple[int, int]) -> None:
    _require_room_for_long_paths()
    uv, pip = sorted(_lines(ROOT / "requirements" / "installer.txt"), reverse=True)
    lines = [pip, *(line for file in needed.values() for line in _lines(file))]  # pip is for a student's `%pip`.
    pins = [line for line in lines if line != "-e ."]
    # After an interruption, a half-written package would be taken for a whole one.
    installer = Installer(PYTHON, _pip(), uv, WHEELS if WHEELS.is_dir() else None, afresh=UNFINISHED.exists())
    UNFINISHED.touch()
    for name in needed:
        for stamp in VENV.glob(f"khutwa-{name}*.done"):
            stamp.unlink()
    installer.install(pins, nearest=is_newer_than_the_pins(version))
    if "-e ." in lines:
        installer.install_project(ROOT)
    for name, file in needed.items():
        _stamp(name, file).touch()
    UNFINISHED.unlink()
    shutil.rmtree(installer.cache, ignore_errors=True)


def _stamp(name: str, requirements: Path) -> Path:
    """A file whose name changes with whatever the install was made from."""
    project = [ROOT / "pyproject.toml", *sorted(ROOT.glob("jupyter/**/*.*"))] if name == "course" else []
    digest = hashlib.sha256(b"".join([bytes(ROOT), *(file.read_bytes() for file in [requirements, *project])]))
    return VENV / f"khutwa-{name}-{digest.hexdigest()[:16]}.done"


def _lines(requirements: Path) -> list[str]:
    return [line for line in requirements.read_text(encoding="utf-8").splitlines() if line and line[0] != "#"]


def _python_version() -> tuple[int, int] | None:
    """That of `.venv`. None if there is none, or if the Python that it was made from is not on this machine."""
    with suppress(OSError, KeyError, ValueError):
        lines = (VENV / "pyvenv.cfg").read_text(encoding="utf-8").splitlines()
        about = dict(line.split(" = ", 1) for line in lines if " = " in line)
        major, minor = about["version"].split(".")[:2]
        if PYTHON.exists() and Path(about["home"]).exists():
            return int(major), int(minor)
    return None


def _create() -> tuple[int, int]:
    if not find_spec("venv"):
        raise InstallFailed(failures.NO_VENV)
    import venv

    venv.create(VENV, clear=True, symlinks=os.name != "nt")
    return sys.version_info[:2]


def _pip() -> list[str | Path]:
    """This Python's own pip is ready to run, where a new copy takes seconds to set up."""
    if find_spec("pip"):
        return [sys.executable, "-m", "pip", "--python", PYTHON]
    if not find_spec("ensurepip"):  # Debian and Ubuntu ship it apart, as python3-venv.
        raise InstallFailed(failures.NO_VENV)
    run(PYTHON, "-m", "ensurepip")
    return [PYTHON, "-m", "pip"]


def _require_room_for_long_paths() -> None:
    """Windows allows 259 characters unless it is told otherwise, and reports a longer path as a missing file."""
    (VENV / "writable").touch()  # So that any other fault is raised as itself.
    deepest = (VENV / "writable").with_name("x" * LONGEST_PATH)
    try:
        (VENV / "writable").replace(deepest)
    except OSError:
        raise InstallFailed(failures.LONG_PATH) from None
    deepest.unlink()
