"""What a student has passed: one file for each exercise or quiz, in `.khutwa/progress/v1/`.

No two notebooks ever need to edit one record together, and a file is put in place whole, so
neither a race nor a crash can damage what is there. The folder's name is the format's version.
"""

from pathlib import Path
from uuid import uuid4

from course_lib.paths import WORKSPACE_MARK, workspace


def record(name: str, text: str = "") -> bool:
    """Store a pass, such as "cost.py" or "quiz-04". Returns False if the workspace refused it."""
    if (folder := _folder()) is None:
        return True
    draft = folder / f".{uuid4().hex}.tmp"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if text or not (folder / name).exists():
            draft.write_text(text, encoding="utf-8")
            draft.replace(folder / name)
    except OSError:
        return False
    return True


def stored(name: str) -> Path | None:
    """The file of a pass, if there is one."""
    folder = _folder()
    return folder / name if folder and (folder / name).is_file() else None


def _folder() -> Path | None:
    home = workspace()
    return home and home / WORKSPACE_MARK / "progress" / "v1"
