"""Write into a student's workspace: a whole file or none, and never over another."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from uuid import uuid4

from course_lib.errors import CourseError
from course_lib.support.language import tr
from course_lib.support.paths import workspace


def folder(name: str) -> Path:
    return (workspace() or Path.cwd()) / name


def names_like(name: str, suffix: str) -> Iterator[str]:
    """The name without what Windows forbids, then the same with _2, _3 and so on."""
    stem = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", name).strip(". ")[:100] or "_"
    return (f"{stem}{f'_{number}' * (number > 1)}{suffix}" for number in count(1))


def write_new(place: Path, names: Iterator[str], content: bytes) -> Path:
    """Write under the first of these names that is free."""
    with drafted(place, content) as draft:
        while True:
            with suppress(FileExistsError):
                (path := place / next(names)).touch(exist_ok=False)
                return draft.replace(path)


@contextmanager
def drafted(place: Path, content: bytes) -> Iterator[Path]:
    """A hidden file that holds all of the content, to be renamed. Otherwise it is removed."""
    draft = place / f".{uuid4().hex}.tmp"
    try:
        place.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        yield draft
    except OSError as error:
        raise not_written(place, error) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def not_written(place: Path, error: Exception) -> CourseError:
    message = tr(
        "Nothing was saved in {folder} ({why}). Check that the disk has room, and that you may write there.",
        folder=place,
        why=getattr(error, "strerror", None) or error,
    )
    return CourseError(message)
