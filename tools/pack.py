"""`python run.py pack FOLDER --platform NAME --python VERSION`: write a copy that installs with no network."""

import argparse
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.requirements import Requirement

from course_lib.support.language import languages
from course_lib.support.paths import COURSE
from tools.install import failures
from tools.install.installers import run
from tools.install.progress import progress
from tools.install.targets import PLATFORMS, PYTHONS, Platform

PINS = ["requirements.txt", "requirements/installer.txt", "requirements/teach.txt"]
# Named one by one, so that nobody's own work or data goes on the stick.
FOLDERS = ["course_lib", "data", "docs", "jupyter", "locales", "requirements", "tools"]
FILES = ["run.py", "pyproject.toml", "requirements.txt", "LICENSE", "*.md", "notebooks/start.ipynb"]

NOT_EMPTY = (
    "{folder} already holds something. Name a new folder.",
    "المجلد {folder} ليس فارغًا. اختر مجلدًا جديدًا.",
)
NO_SUCH_PYTHON = (
    "For {platform}, choose a Python from: {known}",
    "اختر للنظام {platform} أحد إصدارات بايثون هذه: {known}",
)
DONE = (
    "Copy {folder} to each laptop, and run there: python run.py",
    "انسخ المجلد {folder} إلى كل حاسوب، ثم نفّذ فيه: python run.py",
)


def pins_for(platform: Platform, python: str) -> Iterator[str]:
    """pip would judge each pin's marker by this machine, whatever platform it is asked to download for."""
    for name in PINS:
        for line in (COURSE / name).read_text(encoding="utf-8").splitlines():
            if "==" in line and (not (pin := Requirement(line)).marker or pin.marker.evaluate(platform.facts(python))):
                yield f"{pin.name}{pin.specifier}"


def pack(folder: Path, name: str, pythons: list[str]) -> None:
    for part in FOLDERS:
        shutil.copytree(COURSE / part, folder / part, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    lessons = [f"notebooks/{code}/{pattern}" for code in languages() for pattern in ("[0-9][0-9]*_*.*", "glossary.*")]
    for file in (file for pattern in [*FILES, *lessons] for file in COURSE.glob(pattern)):
        (target := folder / file.relative_to(COURSE)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)
    platform = PLATFORMS[name]
    for python in pythons:
        machine = [f"--python-version={python}", *(f"--platform={tag}" for tag in platform.wheel_tags)]
        options = ["--no-deps", "--only-binary=:all:", f"--dest={folder / 'wheels'}", *machine]
        run(sys.executable, "-m", "pip", "download", *options, *pins_for(platform, python))
    (folder / "wheels" / "packed-for.txt").write_text(f"{name}, Python {' / '.join(pythons)}\n", encoding="utf-8")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    parser = argparse.ArgumentParser(prog="python run.py pack", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--platform", required=True, choices=PLATFORMS)
    parser.add_argument("--python", required=True, nargs="+", choices=PYTHONS)
    options = parser.parse_args()
    folder, known = options.folder.expanduser().resolve(), PLATFORMS[options.platform].pythons
    if not set(options.python) <= set(known):
        sys.exit("\n".join(NO_SUCH_PYTHON).format(platform=options.platform, known=", ".join(known)))
    if folder.is_file() or any(folder.glob("*")):
        sys.exit("\n".join(NOT_EMPTY).format(folder=folder))
    try:
        with TemporaryDirectory() as draft:  # A failed download leaves no folder that looks ready.
            with progress("Downloading · جارٍ التنزيل "):
                pack(Path(draft), options.platform, options.python)
            shutil.copytree(draft, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(str(failures.diagnosed(error, sys.version_info[:2], None)))
    print("\n".join(DONE).format(folder=folder))


if __name__ == "__main__":
    main()
