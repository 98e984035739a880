"""Copy the lessons into a student's folder, without ever overwriting their work.

Each copy carries, in its metadata, the fingerprint of the cells that it was given. If its cells
still have that fingerprint, nothing in it is the student's, and a newer lesson may replace it.
"""

import hashlib
import json
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

from course_lib.launcher.solved import NOTICE, marked, solved
from course_lib.paths import COURSE, WORKSPACE_MARK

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
            given, now = _state(target)
            if given == edition:
                continue
            if not target.exists() or (given and given == now):
                _write(lesson, target)
            elif not (newer := target.with_stem(f"{target.stem}_new_{edition[:6]}")).exists():
                _write(lesson, newer)
                update.beside.append(newer)
        except _Locked:
            update.locked.append(target)
    return update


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


def _write(notebook: Notebook, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{uuid4().hex}.tmp")
    try:
        draft.write_text(json.dumps(notebook, indent=1, ensure_ascii=False), encoding="utf-8")
        try:
            draft.replace(target)
        except PermissionError as error:
            raise _Locked from error
    finally:
        draft.unlink(missing_ok=True)
