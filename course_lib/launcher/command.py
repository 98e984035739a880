"""`khutwa`: prepare a student's workspace and open JupyterLab in it, or run one of the instructors' commands."""

import argparse
import os
import sys
from importlib.util import find_spec
from pathlib import Path

from course_lib.errors import CourseError
from course_lib.launcher.lab import open_lab
from course_lib.launcher.workspace import OtherEdition, prepare
from course_lib.support.language import in_languages, languages, set_language, translatable
from course_lib.support.lessons import lessons

# Each command imports what it needs itself, so that a student's start pays for none of it.
COMMANDS = {
    "present": translatable("Show a lecture, with live sliders."),
    "demo": translatable("Show the explorers alone, without text or code."),
    "solutions": translatable("Open the solved edition, in a folder of its own."),
    "doctor": translatable("Check this machine, and say how to mend what is wrong."),
}


def main(words: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    parser = _parser()
    options = parser.parse_intermixed_args(words)
    if options.topic and options.command not in ("present", "demo"):
        parser.error(in_languages(options.lang, translatable("Only present and demo take a topic.")))
    set_language(options.lang or "en")
    try:
        {"present": show, "demo": show, "doctor": examine}.get(options.command, start)(options)
    except CourseError as error:
        sys.exit(str(error))


def start(options: argparse.Namespace) -> None:
    folder = _folder(options)
    try:
        newer, locked = prepare(folder, with_solutions=options.command == "solutions")
    except OtherEdition:
        message = translatable(
            "The solved edition and a student's work cannot share {folder}. Choose another with --dir."
        )
        sys.exit(in_languages(options.lang, message, folder=folder))
    except OSError as error:
        message = translatable("The course cannot write to {folder} ({why}). Choose another folder with --dir.")
        sys.exit(in_languages(options.lang, message, folder=folder, why=error.strerror))
    for file in newer:
        message = translatable(
            "A lesson that you have worked in has a new version. Yours is kept; the new one is {file}"
        )
        print(in_languages(options.lang, message, file=file))
    for file in locked:
        message = translatable(
            "{file} is locked or read-only, so it was not updated. Close any program that has it open."
        )
        print(in_languages(options.lang, message, file=file))
    message = translatable("Your work is kept in {folder}. To stop the course, save and then press Ctrl+C here twice.")
    print(in_languages(options.lang, message, folder=folder), flush=True)
    first = lessons(options.lang)[:1] if options.lang else []
    page = f"{options.lang}/{first[0].name}.ipynb" if first else "start.ipynb"
    open_lab(folder, page, options.port, options.browser, options.lang)


def show(options: argparse.Namespace) -> None:
    if not find_spec("voila"):
        message = translatable("Slides need Voilà. In a clone, {run} fetches it. Otherwise install it with: {pip}")
        run, pip = f"python run.py {options.command}", f'"{sys.executable}" -m pip install voila'
        sys.exit(in_languages(options.lang, message, run=run, pip=pip))
    from course_lib.launcher.present import present

    message = translatable(
        "Page Down and Page Up change the slide, and F5 fills the screen. To stop, press Ctrl+C here twice."
    )
    print(in_languages(options.lang, message), flush=True)
    codes = [options.lang] if options.lang else languages()
    present(options.command == "present", options.topic, codes, options.port, options.browser)


def examine(options: argparse.Namespace) -> None:
    from course_lib.launcher.doctor import report

    sys.exit(0 if report(_folder(options), options.lang) else 1)


def _folder(options: argparse.Namespace) -> Path:
    usual = Path(os.environ.get("KHUTWA_WORKSPACE") or "my-course").expanduser().resolve()
    if options.dir:
        return options.dir.expanduser().resolve()
    return usual.parent / f"{usual.name}-solved" if options.command == "solutions" else usual


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise argparse.ArgumentTypeError(in_languages(None, translatable("A port is a whole number from 0 to 65535.")))
    return int(text)


def _parser() -> argparse.ArgumentParser:
    def both(message: str) -> str:
        return in_languages(None, message)

    parser = argparse.ArgumentParser(
        prog="khutwa",
        description=both(translatable("Open the course in JupyterLab.")),
        formatter_class=argparse.RawTextHelpFormatter,
    )
    commands = "\n".join(f"{name}\n  " + both(text).replace("\n", "\n  ") for name, text in COMMANDS.items())
    parser.add_argument("command", nargs="?", choices=list(COMMANDS), help=commands)
    parser.add_argument(
        "topic",
        nargs="?",
        choices=["regression", "lle"],
        help=both(translatable("Go straight to this topic's slides.")),
    )
    parser.add_argument(
        "--lang", choices=languages(), help=both(translatable("Go straight to this language's edition."))
    )
    parser.add_argument("--dir", type=Path, help=both(translatable("The folder for your work (default: my-course).")))
    parser.add_argument(
        "--port", type=_port, help=both(translatable("The port to use, or the next free one if it is taken."))
    )
    parser.add_argument(
        "--no-browser",
        dest="browser",
        action="store_false",
        help=both(translatable("Print the address, and open no browser.")),
    )
    return parser
