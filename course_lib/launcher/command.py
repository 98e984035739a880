"""`khutwa`: prepare a student's workspace, and open JupyterLab in it."""

import argparse
import os
import sys
from pathlib import Path

from course_lib.errors import CourseError
from course_lib.language import languages, later, set_language, tr
from course_lib.launcher.lab import open_lab
from course_lib.launcher.workspace import prepare
from course_lib.lessons import lessons


def main(words: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    options = _parser().parse_args(words)
    try:
        start(options)
    except OSError as error:
        message = later("The course cannot write to {folder} ({why}). Choose another folder with --dir.")
        sys.exit(in_languages(options.lang, message, folder=options.dir, why=error.strerror))
    except CourseError as error:
        sys.exit(str(error))


def start(options: argparse.Namespace) -> None:
    folder = options.dir.expanduser().resolve()
    for newer in prepare(folder):
        message = later("A lesson that you have worked in has a new version. Yours is kept; the new one is {file}")
        print(in_languages(options.lang, message, file=newer))
    message = later("Your work is kept in {folder}. To stop the course, save and then press Ctrl+C here twice.")
    print(in_languages(options.lang, message, folder=folder), flush=True)
    page = f"{options.lang}/{lessons(options.lang)[0].name}.ipynb" if options.lang else "start.ipynb"
    open_lab(folder, page, options.port, options.browser)


def in_languages(chosen: str | None, message: str, **values: object) -> str:
    """A message in the chosen language, or in all of them if none has been chosen yet."""
    lines = []
    for code in [chosen] if chosen else languages():
        set_language(code)
        lines.append(tr(message, **values))
    return "\n".join(lines)


def _port(text: str) -> int:
    if not 0 <= int(text) <= 65535:
        raise ValueError(text)
    return int(text)


def _parser() -> argparse.ArgumentParser:
    def both(message: str) -> str:
        return in_languages(None, message)

    parser = argparse.ArgumentParser(
        prog="khutwa",
        description=both(later("Open the course in JupyterLab.")),
        formatter_class=argparse.RawTextHelpFormatter,
    )
    parser.add_argument("--lang", choices=languages(), help=both(later("Go straight to this language's edition.")))
    parser.add_argument(
        "--dir",
        type=Path,
        default=Path(os.environ.get("KHUTWA_WORKSPACE") or "my-course"),
        help=both(later("The folder for your work (default: my-course).")),
    )
    parser.add_argument("--port", type=_port, help=both(later("The port to use, or the next free one if it is taken.")))
    parser.add_argument(
        "--no-browser",
        dest="browser",
        action="store_false",
        help=both(later("Print the address, and open no browser.")),
    )
    return parser
