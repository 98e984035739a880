"""`python -m tools.pin`: write the pins from pyproject.toml, or fail if some machine would need a compiler.

A pin stays as it is while it still suits, unless `--upgrade` or `--upgrade-package NAME` is passed.
"""

import json
import os
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from course_lib.support.paths import COURSE
from tools.install.targets import MACOS, PLATFORMS, PYTHONS

HEADER = "# Written by `python -m tools.pin`."


def compiled(scratch: Path, *options: str | Path) -> list[str]:
    command = [
        sys.executable,
        "-m",
        "uv",
        "pip",
        "compile",
        "--quiet",
        "--no-header",
        "--no-annotate",
        "--system-certs",
    ]
    command += ["--python", sys.executable]  # Or uv would search the machine for each version that is named.
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": f"{MACOS}.0"}
    return subprocess.check_output([*command, *options], cwd=scratch, env=environment, encoding="utf-8").splitlines()


def resolve(scratch: Path, upgrades: list[str]) -> dict[str, list[str]]:
    """The lines of each file. One resolution with every extra fixes the versions, so no extra changes a student's."""
    everything, project = scratch / "all.txt", (COURSE / "pyproject.toml").read_text("utf-8")
    files = [COURSE / "requirements.txt", *COURSE.glob("requirements/*.txt")]
    _write(everything, [line for file in files for line in file.read_text("utf-8").splitlines() if "==" in line])
    markers = [platform.marker(python) for platform in PLATFORMS.values() for python in platform.pythons]
    _write(scratch / "pyproject.toml", [project, "[tool.uv]", f"required-environments = {json.dumps(markers)}"])
    options = f"--universal --python-version {PYTHONS[0]} --fork-strategy fewest --only-binary :all:"
    universal = partial(compiled, scratch, *options.split())
    package = ["pyproject.toml", "--group", "build"]
    universal(*package, "--all-extras", "--group", "installer", "--output-file", everything, *upgrades)

    pinned = partial(universal, "--constraints", everything)
    course = pinned(*package)
    pins = {"requirements.txt": course, "requirements/installer.txt": pinned("--group", "installer")}
    for extra in tomllib.loads(project)["project"]["optional-dependencies"]:
        with_extra = pinned(*package, "--extra", extra)
        pins[f"requirements/{extra}.txt"] = [line for line in with_extra if line not in course]
    return pins


def require_wheels(scratch: Path, lines: list[str], *options: str | Path) -> None:
    """Exit unless every platform and Python can install these pins from wheels alone."""
    _write(scratch / "pins.txt", lines)
    with ThreadPoolExecutor(8) as pool:
        trials = {
            f"{name} with Python {python}": pool.submit(
                compiled, scratch, "pins.txt", *platform.uv_options(python), *options
            )
            for name, platform in PLATFORMS.items()
            for python in platform.pythons
        }
    if failed := [target for target, trial in trials.items() if trial.exception()]:
        sys.exit(f"Nothing was written. The pins do not install from wheels on: {', '.join(failed)}.")


def _write(path: Path, lines: list[str]) -> None:
    path.write_text("\n".join([*lines, ""]), encoding="utf-8", newline="\n")


def main() -> None:
    with TemporaryDirectory() as scratch:
        pins = resolve(Path(scratch), sys.argv[1:])
        require_wheels(Path(scratch), [line for lines in pins.values() for line in lines])
    pins["requirements.txt"].append("-e .")
    for name, lines in pins.items():
        _write(COURSE / name, [HEADER, *lines])


if __name__ == "__main__":
    main()
