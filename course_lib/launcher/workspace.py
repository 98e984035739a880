"""Copy the lessons into a student's folder, without ever overwriting their work.

Each copy carries, in its metadata, the fingerprint of the cells that it was given. If its cells
still have that fingerprint, nothing in it is the student's, and a newer lesson may replace it.
Otherwise the newer lesson is put beside it, once.
"""

import hashlib
import json
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

from course_lib.launcher.solved import NOTICE, marked, solved
from course_lib.support.copies import Copy, lesson_of, note_of, noted
from course_lib.support.paths import COURSE, WORKSPACE_MARK

Notebook = dict[str, Any]


class OtherEdition(Exception):
    """The solved edition was asked for in a student's folder, or the other way round."""


class Update(NamedTuple):
    beside: list[Path]  # New versions that were put beside edited lessons.
    locked: list[Path]  # Lessons that could not be replaced, and are as they were.


class _Locked(Exception):
    """A file cannot be replaced. On Windows, it is enough that another program has it open."""


def holds_solutions(folder: Path) -> bool:
    return (folder / WORKSPACE_MARK / "solved").exists()


def prepare(folder: Path, source: Path = COURSE / "notebooks", with_solutions: bool = False) -> Update:
    """Bring the folder up to date."""
    mark = folder / WORKSPACE_MARK
    if mark.exists() and holds_solutions(folder) != with_solutions:  # Each edition would replace the other.
        raise OtherEdition
    (mark / "solved" if with_solutions else mark).mkdir(parents=True, exist_ok=True)
    update = Update([], [])
    for original in sorted([*source.glob("*.ipynb"), *source.glob("[!.]*/*.ipynb")]):
        place = original.relative_to(source)
        lesson = json.loads(original.read_bytes())
        lesson = solved(lesson) if with_solutions else lesson
        edition = fingerprint(lesson)
        lesson["metadata"] = {"kernelspec": lesson["metadata"]["kernelspec"], "khutwa": {"edition": edition}}
        target = folder / place
        try:
            if with_solutions:
                lesson = marked(lesson, place.parent.name)
                _mark_copy(target, place.parent.name)
            if newer := _deliver(lesson, target, folder):
                update.beside.append(newer)
        except _Locked:
            update.locked.append(target)
    return update


def _deliver(lesson: Notebook, target: Path, folder: Path) -> Path | None:
    """See that the student has been given this edition, in one copy. Returns it if it is new, and beside theirs."""
    edition, before = lesson["metadata"]["khutwa"]["edition"], noted(folder, target)
    beside = [file for file in sorted(target.parent.glob(f"{target.stem}_new*")) if lesson_of(file) == target]
    states = {file: _state(file) for file in [target, *beside]}
    untouched = [file for file, (given, now) in states.items() if given and given == now]
    holders = [file for file, (given, _) in states.items() if given == edition]
    fresh = None
    if target in holders:
        current = target
    elif target in untouched or not target.exists():
        _write(lesson, current := target)
    elif holders:
        current = holders[0]
    elif before and before.edition == edition and before.file != target:
        current = before.file  # The student has deleted it, renamed it, or made it their own.
    else:
        endings = chain(["_new"], (f"_new_{number}" for number in count(2)))
        names = (target.with_stem(target.stem + ending) for ending in endings)
        _write(lesson, current := next(file for file in names if file in untouched or not file.exists()))
        fresh = current
    if before != Copy(edition, current):
        _write({"edition": edition, "file": current.name}, note_of(folder, target))
    for spare in set(untouched) - {current}:
        with suppress(PermissionError):  # Another program has it open. It goes at a later start.
            spare.unlink()
    return fresh


def fingerprint(notebook: Notebook) -> str:
    """Covers the cells' text and outputs, but not what JupyterLab changes by merely opening a file."""
    cells = [
        ("".join(cell["source"]), cell.get("outputs"), cell.get("attachments") or None)
        for cell in notebook["cells"]
        if cell.get("id") != NOTICE
    ]
    return hashlib.sha256(json.dumps(cells, sort_keys=True).encode("ascii")).hexdigest()


def _state(copy: Path) -> tuple[str | None, str | None]:
    """The fingerprint that a copy was given, and the one that it has now."""
    try:
        notebook = json.loads(copy.read_bytes())
        return notebook["metadata"]["khutwa"]["edition"], fingerprint(notebook)
    except (OSError, ValueError, KeyError, TypeError):  # Missing, damaged, or not one of ours.
        return None, None


def _mark_copy(copy: Path, language: str) -> None:
    """Mark a solved lesson that was stored without its mark, and keep everything that is in it."""
    if _state(copy)[0] and "solved" not in (notebook := json.loads(copy.read_bytes()))["metadata"]["khutwa"]:
        _write(marked(notebook, language), copy)


def _write(content: dict[str, Any], target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{uuid4().hex}.tmp")
    try:
        draft.write_text(json.dumps(content, indent=1, ensure_ascii=False), encoding="utf-8")
        try:
            draft.replace(target)
        except PermissionError as error:
            raise _Locked from error
    finally:
        draft.unlink(missing_ok=True)
