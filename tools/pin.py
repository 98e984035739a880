"""`python -m tools.pin`: write the pins from pyproject.toml, for every platform and Python. Needs uv.

A pin stays as it is while it still suits, unless `--upgrade` or `--upgrade-package NAME` is passed.
"""

import subprocess
import sys
import tomllib

from course_lib.paths import COURSE

COMPILE = "uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --fork-strategy fewest"


def pins(*options: str) -> list[str]:
    command = [*COMPILE.split(), "--no-header", "--no-annotate", *options]
    return subprocess.check_output(command, cwd=COURSE, encoding="utf-8").splitlines()


def write(name: str, lines: list[str]) -> None:
    text = "\n".join(["# Written by `python -m tools.pin`.", *lines, ""])
    (COURSE / name).write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    # One resolution with every extra fixes the versions, so that no extra changes a student's pins.
    files = [COURSE / "requirements.txt", *COURSE.glob("requirements/*.txt")]
    earlier = [line for file in files for line in file.read_text(encoding="utf-8").splitlines() if "==" in line]
    write("requirements/all.tmp", earlier)
    pins("--all-extras", "--output-file", "requirements/all.tmp", *sys.argv[1:])
    course = pins("--constraints", "requirements/all.tmp")
    write("requirements.txt", [*course, "-e ."])
    project = tomllib.loads((COURSE / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for extra in project["optional-dependencies"]:
        with_extra = pins("--constraints", "requirements/all.tmp", "--extra", extra)
        write(f"requirements/{extra}.txt", [line for line in with_extra if line not in course])
    (COURSE / "requirements/all.tmp").unlink()
