"""Where the course's own files are, and where a student's are."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]

# A wheel carries the lessons, data and catalogs inside the package; a clone keeps them beside it.
COURSE = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

WORKSPACE_MARK = ".khutwa"


def workspace(near: Path | None = None) -> Path | None:
    """The student's folder: the nearest one, from `near` or from here upwards, that holds `.khutwa`."""
    if chosen := os.environ.get("KHUTWA_WORKSPACE"):
        return Path(chosen)
    here = near or Path.cwd()
    return next((folder for folder in (here, *here.parents) if (folder / WORKSPACE_MARK).is_dir()), None)
