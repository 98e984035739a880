"""`python run.py`: see that what a command needs is installed, and hand over to it."""

import os
import subprocess
import sys

from tools.install.environment import PYTHON, ROOT, install
from tools.install.failures import InstallFailed

# The commands that only a clone has, and the extras that a command needs beyond a student's install.
TOOLS = {
    "test": ["pytest", "-n", "auto", "--maxprocesses", "4", "--dist", "loadscope"],
    "lint": ["tools.lint"],
    "build": ["tools.build"],
    "site": ["tools.site"],
    "bench": ["tools.bench"],
    "pack": ["tools.pack"],
}
EXTRAS = {
    "test": ["dev", "site", "teach", "hub"],
    "lint": ["dev"],
    "bench": ["dev", "hub"],
    "site": ["site"],
    "present": ["teach"],
    "demo": ["teach"],
}


def main(words: list[str]) -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    first = words[0] if words else ""
    try:
        install(EXTRAS.get(first, []))
    except InstallFailed as failure:
        sys.exit(str(failure))

    if first in TOOLS:
        if first != "pack":  # Its folder is named from where the user stands.
            os.chdir(ROOT)
        words = [*TOOLS[first], *words[1:]]
    else:
        os.environ.setdefault("KHUTWA_WORKSPACE", str(ROOT / "my-course"))
        words = ["course_lib.launcher", *words]
    os.environ["PATH"] = os.pathsep.join([str(PYTHON.parent), os.environ.get("PATH", "")])
    command = [str(PYTHON), "-m", *words]
    if os.name != "nt":
        os.execv(PYTHON, command)
    try:
        sys.exit(subprocess.call(command))
    except KeyboardInterrupt:
        sys.exit(130)
