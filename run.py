"""Start Khutwa: `python run.py`. The first run installs what the course needs, into `.venv`.

python run.py [--lang ar|en] [--dir FOLDER] [--port N] [--no-browser]
python run.py present | demo | solutions | doctor       for instructors
python run.py test | lint | build | site | bench        for authors
python run.py --help                                    the other commands
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# The commands that only a clone has, and the extras that a command needs beyond a student's install.
TOOLS = {
    "test": ["pytest", "-n", "auto", "--maxprocesses", "4", "--dist", "loadscope"],
    "lint": ["tools.lint"],
    "build": ["tools.build"],
    "site": ["tools.site"],
    "bench": ["tools.bench"],
}
EXTRAS = {
    "test": ["dev", "site", "teach", "hub"],
    "lint": ["dev"],
    "bench": ["dev", "hub"],
    "site": ["site"],
    "present": ["teach"],
    "demo": ["teach"],
}


def install(name: str, requirements: Path) -> None:
    """Install a set of pins, unless the stamp left by a finished install says that it is there."""
    stamp, unfinished = VENV / f"khutwa-{name}.done", VENV / f"khutwa-{name}.unfinished"
    sources = [requirements, *(sorted(ROOT.glob("jupyter/**/*.*")) if name == "course" else [])]
    wanted = hashlib.sha256(b"".join([bytes(ROOT), *(file.read_bytes() for file in sources)])).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text(encoding="ascii") == wanted:
        return

    print("Installing. This takes a few minutes, and needs the internet this once.")
    print("جارٍ التثبيت. يستغرق ذلك بضع دقائق، ويحتاج إلى الإنترنت هذه المرة فقط.", flush=True)
    interrupted = unfinished.exists()  # pip would take a half-written package for a whole one.
    if not PYTHON.exists() or (interrupted and name == "course"):
        venv.create(VENV, clear=True, symlinks=os.name != "nt")
        interrupted = False
    unfinished.touch()
    subprocess.run([PYTHON, "-m", "ensurepip", "--default-pip"], check=True, stdout=subprocess.DEVNULL)
    options = ["--disable-pip-version-check", *["--force-reinstall"] * interrupted]
    subprocess.run([PYTHON, "-m", "pip", "install", *options, "-r", requirements], check=True, cwd=ROOT)
    stamp.write_text(wanted, encoding="ascii")
    unfinished.unlink()


def main(words: list[str]) -> None:
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Khutwa needs Python 3.11 or newer.\nتحتاج «خطوة» إلى بايثون 3.11 أو أحدث.")
    first = words[0] if words else ""
    try:
        install("course", ROOT / "requirements.txt")
        for extra in EXTRAS.get(first, []):
            install(extra, ROOT / "requirements" / f"{extra}.txt")
    except (subprocess.CalledProcessError, OSError, KeyboardInterrupt) as error:
        sys.exit(
            f"{error}\nThe install did not finish. Check your connection, and run the same command again.\n"
            "لم يكتمل التثبيت. تحقّق من اتصالك، ثم أعد تشغيل الأمر نفسه."
        )

    if first in TOOLS:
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


if __name__ == "__main__":
    main(sys.argv[1:])
