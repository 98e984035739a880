"""What a student has done: one file for each exercise or quiz, in `.khutwa/progress/v1/`.

A file is put in place whole, so neither a race nor a crash can damage what is there. The folder's name is the
format's version. `near` is a notebook's folder, for a caller whose own folder is another.
"""

from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from course_lib.support.paths import WORKSPACE_MARK, workspace


def record(name: str, text: str = "", near: Path | None = None) -> bool:
    """Store a record, such as "cost.py" or "quiz-04". Returns False if there is no workspace, or it refused."""
    if (folder := _folder(near)) is None:
        return False
    draft = folder / f".{uuid4().hex}.tmp"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if text or not (folder / name).exists():
            draft.write_text(text, encoding="utf-8")
            draft.replace(folder / name)
    except OSError:
        return False
    finally:
        with suppress(OSError):
            draft.unlink()
    return True


def stored(name: str, near: Path | None = None) -> Path | None:
    """The file of a record, if there is one."""
    folder = _folder(near)
    return folder / name if folder and (folder / name).is_file() else None


def _folder(near: Path | None) -> Path | None:
    home = workspace(near)
    return home and home / WORKSPACE_MARK / "progress" / "v1"
