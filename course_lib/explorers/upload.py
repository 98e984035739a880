"""The button that brings a file into the student's `data` folder. `upload.js` is its other half."""

import re
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import traitlets
from anywidget import AnyWidget

from course_lib.errors import CourseError
from course_lib.projects.files import folder, names_like, not_written, write_new
from course_lib.support.language import tr
from course_lib.tables import SUFFIXES, understand
from course_lib.tables.limits import MAX_FILE_MB, check_file_size


class Upload(AnyWidget):
    """A file arrives in pieces, and is held in memory until it is whole and is known to be a table."""

    _esm = Path(__file__).with_name("upload.js").read_text(encoding="utf-8")
    label = traitlets.Unicode().tag(sync=True)
    most_bytes = traitlets.Int(MAX_FILE_MB * 10**6).tag(sync=True)

    def __init__(self, say: Callable[[str, str], None], use: Callable[[Path, str], None]) -> None:
        """`say` takes a kind of card and its text; `use` takes the kept file and what to say about it."""
        super().__init__(label=tr("Upload a file"))
        self.say, self.use, self.arrived = say, use, bytearray()
        self.on_msg(lambda _, about, pieces: self.receive(about, pieces))

    def receive(self, about: dict[str, Any], pieces: list) -> None:
        name, size, start = about["name"], about["size"], about.get("start", 0)
        if start == 0:
            self.arrived = bytearray()
        try:
            check_file_size(size)
            if start != len(self.arrived):
                raise CourseError(tr("A part of it did not arrive. Upload it again."))
            self.arrived += b"".join(pieces)
            self.say(
                "note", tr("Uploading {name}: {share}", name=name, share=f"{len(self.arrived) / max(size, 1):.0%}")
            )
            if len(self.arrived) == size:
                content, self.arrived = bytes(self.arrived), bytearray()
                self.say("note", tr("Reading {name}…", name=name))
                path = _kept(Path(re.split(r"[/\\]", name)[-1]), content)
                renamed = tr("Another {name} is already there, so this one is kept as {new}.", name=name, new=path.name)
                self.use(path, renamed if path.name != name and path.with_name(Path(name).name).exists() else "")
        except CourseError as error:
            self.arrived = bytearray()
            self.say("wrong", f"{tr('{name} was not uploaded, and nothing has changed.', name=name)} {error}")


def _kept(name: Path, content: bytes) -> Path:
    place = folder("data")
    try:
        with TemporaryDirectory() as scratch:
            (trial := Path(scratch, "upload")).write_bytes(content)
            understand(trial)
    except CourseError as error:
        if not re.search(r"\b(encoding|separator|sheet)\b[=, ]", str(error)):  # A control can settle those.
            raise
    except OSError as error:
        raise not_written(place, error) from None
    if name.suffix.lower() not in SUFFIXES:
        raise CourseError(tr("Its name must end in one of: {suffixes}", suffixes=" ".join(SUFFIXES)))
    for file in names_like(name.stem, name.suffix):
        if not (place / file).exists():
            break
        if (place / file).is_file() and (place / file).read_bytes() == content:
            return place / file
    return write_new(place, names_like(name.stem, name.suffix), content)
