"""Keep the gettext catalogs in step with the English, and say what is missing from them."""

import ast
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

import polib

from course_lib.exercises.bank import EXERCISES
from course_lib.progress.questions import quizzes
from course_lib.support.paths import COURSE
from tools.translation_checks import faults


def path_of(language: str, name: str) -> Path:
    return COURSE / "locales" / language / f"{name}.po"


def library_messages() -> Iterator[str]:
    """Whatever is passed to `tr` or `translatable`, and the text of every exercise and quiz."""
    for path in sorted([*COURSE.glob("course_lib/**/*.py"), *COURSE.glob("tools/**/*.py")], key=Path.as_posix):
        calls = [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call)]
        for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
            if getattr(call.func, "id", None) in ("tr", "translatable") and isinstance(call.args[0], ast.Constant):
                yield str(call.args[0].value)
    for exercise in EXERCISES.values():
        yield from (*exercise.hints, *(mistake.message for mistake in exercise.mistakes))
    for questions in quizzes().values():
        for question in questions:
            yield from (question["ask"], *(text for option in question["options"] for text in option))


def updated(language: str, name: str, messages: list[str]) -> polib.POFile:
    """The catalog for these messages. One whose English has changed keeps its old translation, marked fuzzy."""
    path = path_of(language, name)
    old = {entry.msgid: entry for entry in polib.pofile(str(path), encoding="utf-8")} if path.exists() else {}
    left_over = sorted(set(old) - set(messages))
    catalog = polib.POFile(wrapwidth=0)
    catalog.metadata = {
        "Project-Id-Version": "khutwa",
        "Language": language,
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=UTF-8",
        "Content-Transfer-Encoding": "8bit",
    }
    for message in dict.fromkeys(messages):
        entry = old.get(message) or polib.POEntry(msgid=message)
        if message not in old and (similar := get_close_matches(message, left_over, 1, 0.5)):
            entry.msgstr, entry.previous_msgid, entry.flags = old[similar[0]].msgstr, similar[0], ["fuzzy"]
        catalog.append(entry)
    return catalog


def problems(language: str, name: str, catalog: polib.POFile) -> Iterator[str]:
    for entry in catalog:
        found = (
            ["is missing"]
            if not entry.msgstr
            else ["is fuzzy"]
            if entry.fuzzy
            else faults(language, entry.msgid, entry.msgstr)
        )
        for fault in found:
            yield f"locales/{language}/{name}.po: the entry “{entry.msgid.splitlines()[0][:70]}” {fault}"
