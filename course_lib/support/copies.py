"""Which of a student's copies of a lesson holds its newest edition. The launcher notes it at every start."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from course_lib.support.paths import WORKSPACE_MARK

# How the name of a newer copy ends: _new, then _new_2 and so on. Release 1.0 wrote six digits of the edition.
NEW = re.compile(r"_new(_\d+|_[0-9a-f]{6})?$")


class Copy(NamedTuple):
    edition: str
    file: Path


def lesson_of(copy: Path) -> Path:
    """The first copy, which has the lesson's own name."""
    return copy.with_name(NEW.sub("", copy.stem) + copy.suffix)


def note_of(home: Path, lesson: Path) -> Path:
    return home / WORKSPACE_MARK / "editions" / "v1" / lesson.relative_to(home).with_suffix(".json")


def noted(home: Path, lesson: Path) -> Copy | None:
    """The last copy that the student was given, even if they have since deleted it."""
    try:
        note = json.loads(note_of(home, lesson).read_bytes())
        return Copy(note["edition"], lesson.with_name(note["file"]))
    except (OSError, ValueError, KeyError, TypeError):  # Not a lesson of this workspace, or a damaged note.
        return None


def newest(home: Path, copy: Path) -> Copy | None:
    """The newest copy of the same lesson as `copy`, if it is still there."""
    found = noted(home, lesson_of(copy))
    return found if found and found.file.is_file() else None
