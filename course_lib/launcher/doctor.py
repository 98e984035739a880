"""`khutwa doctor`: try what a class will need, and say how to mend whatever fails."""

import shutil
import socket
import subprocess
import webbrowser
from collections.abc import Callable
from dataclasses import dataclass
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from uuid import uuid4

from course_lib.launcher.lab import EXTENSIONS
from course_lib.launcher.server import KERNELS
from course_lib.support.language import in_languages, languages, translatable
from course_lib.support.lessons import lessons
from course_lib.support.paths import COURSE

MEGABYTE = 2**20
TRIAL = """
from course_lib.datasets import salaries
from course_lib.explorers import learning_rate_explorer, neighbor_explorer
learning_rate_explorer(*salaries()).set(alpha=0.05)
neighbor_explorer()
"""
REINSTALL = translatable("Install the course again. In a clone, delete the folder .venv and run python run.py.")


@dataclass(frozen=True)
class Check:
    title: str
    # Takes the workspace. Returns the details of what is wrong, or raises, or returns "" if all is well.
    find_fault: Callable[[Path], str]
    remedy: str
    essential: bool = True


def report(folder: Path, language: str | None) -> bool:
    """Print each result as it comes. Returns whether a class can run here."""
    ready = True
    for check in CHECKS:
        try:
            fault = check.find_fault(folder)
        except Exception as error:  # A broken machine can fail in any way, and the other checks must still run.
            fault = f"{type(error).__name__}: {error}"
        mark = "✓" if not fault else "✗" if check.essential else "!"
        print(mark, in_languages(language, check.title).replace("\n", " · "), flush=True)
        for line in f"{fault}\n{in_languages(language, check.remedy)}".splitlines() if fault else []:
            print("   ", line)
        ready = ready and mark != "✗"
    verdict = (
        translatable("This machine is ready.")
        if ready
        else translatable("Mend what is marked ✗, and run this check again.")
    )
    print(in_languages(language, verdict))
    return ready


def _packages(_: Path) -> str:
    from packaging.requirements import Requirement

    faults = []
    for needed in map(Requirement, metadata.requires("khutwa") or []):
        if not needed.marker or needed.marker.evaluate({"extra": ""}):
            version = metadata.version(needed.name)
            if not needed.specifier.contains(version, prereleases=True):
                faults.append(f"{needed} ≠ {version}")
    return ", ".join(faults)


def _files(_: Path) -> str:
    names = ["data/Salary_Data.csv", "notebooks/start.ipynb", "notebooks/en/00_start.md"]
    names += [f"notebooks/{code}/{lesson.name}.ipynb" for code in languages() for lesson in lessons("en")]
    return ", ".join(name for name in names if not (COURSE / name).is_file())


def _extensions(_: Path) -> str:
    from jupyter_core.paths import jupyter_path

    folders = jupyter_path("labextensions")
    return ", ".join(name for name in EXTENSIONS if not any(Path(folder, name).is_dir() for folder in folders))


def _workspace(folder: Path) -> str:
    nearest = next(place for place in (folder, *folder.parents) if place.exists())
    # On Windows, `tempfile` takes a refusal for a name that is in use, and tries another for hours.
    trial = nearest / f".{uuid4().hex}.tmp"
    trial.touch(exist_ok=False)
    trial.unlink()
    free = shutil.disk_usage(nearest).free // MEGABYTE
    return f"{nearest}: {free} MB" if free < 100 else ""


def _loopback(_: Path) -> str:
    with socket.create_server(("127.0.0.1", 0)) as server, socket.create_connection(server.getsockname(), timeout=3):
        return ""


def _kernel(_: Path) -> str:
    """Start the course's own kernel, and draw in it."""
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import KernelManager

    manager = KernelManager(kernel_name="python3", kernel_spec_manager=KernelSpecManager(kernel_dirs=[str(KERNELS)]))
    manager.start_kernel(stderr=subprocess.DEVNULL, cwd=Path.home())
    kernel = manager.client()
    try:
        kernel.start_channels()
        kernel.wait_for_ready(timeout=60)
        reply = kernel.execute_interactive(TRIAL, timeout=120, output_hook=lambda _: None)["content"]
    finally:
        kernel.stop_channels()
        manager.shutdown_kernel(now=True)
    return "" if reply["status"] == "ok" else f"{reply['ename']}: {reply['evalue']}"


def _memory(_: Path) -> str:
    import psutil

    free = psutil.virtual_memory().available // MEGABYTE
    return f"{free} MB" if free < 1000 else ""


def _browser(_: Path) -> str:
    webbrowser.get()
    return ""


CHECKS = [
    Check(translatable("Python packages"), _packages, REINSTALL),
    Check(
        translatable("Lessons and data"),
        _files,
        translatable("Some of the course's files are missing. Download it again."),
    ),
    Check(translatable("Sliders and Arabic layout in JupyterLab"), _extensions, REINSTALL),
    Check(
        translatable("A folder to save work in"),
        _workspace,
        translatable("Free 100 MB, or use --dir to choose a folder that you may write to."),
    ),
    Check(
        translatable("Connections within this machine"),
        _loopback,
        translatable("Let Python accept connections from this machine itself, in the firewall and the antivirus."),
    ),
    Check(translatable("A kernel that draws the explorers"), _kernel, REINSTALL),
    Check(
        translatable("Free memory"),
        _memory,
        translatable("Close other programs: a lesson and its browser need 1 GB."),
        False,
    ),
    Check(
        translatable("A web browser"),
        _browser,
        translatable("Install a browser, or start with --no-browser and paste the printed address into one."),
        False,
    ),
    Check(
        translatable("Slides, for instructors only"),
        lambda _: "" if find_spec("voila") else "voila",
        translatable("Before you lecture from this machine, run the present command once while it is online."),
        False,
    ),
]
