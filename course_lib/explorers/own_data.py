"""Lesson 12's controls: choose a file and its columns, and explore the number of neighbours on it."""

from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import pandas as pd
import traitlets
from anywidget import AnyWidget

from course_lib.cards import card, listing
from course_lib.datasets import data_file
from course_lib.errors import CourseError
from course_lib.explorers.explorer import Explorer, box, close_with_cell
from course_lib.explorers.manifolds import neighbor_slider
from course_lib.figures.results import table_neighbors_scene
from course_lib.figures.scene import Bundle
from course_lib.language import direction, tr
from course_lib.projects import Embedding
from course_lib.projects.columns import numeric_columns
from course_lib.projects.saving import folder, write_new
from course_lib.tables import read_table
from course_lib.tables.limits import MAX_FILE_MB, check_file_size

BUNDLED = ["arab_life_expectancy.csv", "Salary_Data.csv", "seattle_weather.csv"]
SUFFIXES = {".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls"}


class Upload(AnyWidget):
    _esm = Path(__file__).with_name("upload.js").read_text(encoding="utf-8")
    label = traitlets.Unicode().tag(sync=True)
    most_bytes = traitlets.Int(MAX_FILE_MB * 10**6).tag(sync=True)


class TableChooser(widgets.VBox):
    """Read what was chosen from `table`, `x`, `y`, `columns` and `color`."""

    def __init__(self) -> None:
        self._table: pd.DataFrame | CourseError = pd.DataFrame()
        self._arriving = bytearray()
        self.upload = Upload(label=tr("Upload a file"))
        self.file = widgets.Dropdown(options=_files(), description=tr("File"))
        headers = [(tr("Find it"), "auto"), (tr("There is none"), 0), *((str(row), row) for row in range(1, 31))]
        self.options = {
            "header": widgets.Dropdown(options=headers, description=tr("Header row")),
            "sheet": widgets.Dropdown(options=[(tr("Find it"), "auto"), *headers[2:]], description=tr("Sheet")),
            "decimal": widgets.Dropdown(
                options=[(tr("Find it"), "auto"), ("1.5", "."), ("1,5", ",")], description=tr("Decimal mark")
            ),
        }
        self.preview = widgets.HTML()
        self.choices = {
            "x": widgets.Dropdown(description=tr("Input x")),
            "y": widgets.Dropdown(description=tr("Target y")),
            "columns": widgets.SelectMultiple(description=tr("Columns to embed"), rows=4),
            "color": widgets.Dropdown(description=tr("Colour by")),
        }
        rows = [
            box([self.upload, self.file]),
            box([*self.options.values()]),
            self.preview,
            box([*self.choices.values()]),
        ]
        super().__init__(rows)
        self.add_class("khutwa-explorer").add_class(f"khutwa-{direction()}")
        self.upload.on_msg(lambda _, about, pieces: self.receive(about, pieces))
        self.file.observe(self._new_file, "value")
        for option in self.options.values():
            option.observe(self._read, "value")
        self._read()
        close_with_cell(self)

    @property
    def table(self) -> pd.DataFrame:
        if isinstance(self._table, CourseError):
            raise self._table
        return self._table

    x = property(lambda self: self.choices["x"].value)
    y = property(lambda self: self.choices["y"].value)
    columns = property(lambda self: list(self.choices["columns"].value))
    color = property(lambda self: self.choices["color"].value)

    def receive(self, about: dict[str, Any], pieces: list[memoryview]) -> None:
        """Take one piece of an upload. After the last, keep the file and show it."""
        try:
            check_file_size(about["size"])
            self._arriving[about.get("start", 0) :] = b"".join(pieces)
            if len(self._arriving) == about["size"]:
                path = write_new(folder("data"), about["name"], bytes(self._arriving))
                self._arriving.clear()
                self.file.options = [(f"data/{path.name}", path), *(item for item in _files() if item[1] != path)]
                self.file.value = path
        except CourseError as error:
            self._refuse(error)

    def _new_file(self, _: object) -> None:
        changed = [option for option in self.options.values() if option.index]
        for option in changed:
            option.index = 0
        if not changed:
            self._read()

    def _read(self, _: object = None) -> None:
        if self.file.value is None:
            return
        options: dict[str, Any] = {
            name: control.value or None for name, control in self.options.items() if control.value != "auto"
        }
        try:
            self._table = table = read_table(self.file.value, **options)
        except CourseError as error:
            self._refuse(error)
            return
        place = f"../{self.file.label}" if self.file.label.startswith("data/") else None
        arguments = [
            repr(place) if place else f"data_file({self.file.label!r})",
            *(f"{k}={v!r}" for k, v in options.items()),
        ]
        notes = "".join(f"<li>{escape(note)}</li>" for note in table.attrs["notes"])
        head = table.head().to_html(index=False, max_cols=12, border=0, na_rep="", float_format="{:.12g}".format)
        code = listing(f"table = read_table({', '.join(arguments)})")
        self.preview.value = card("map", f"<ul>{notes}</ul>", f'<div class="khutwa-preview">{head}</div>', code)
        self._offer(table)

    def _offer(self, table: pd.DataFrame) -> None:
        numbers = [name for name in numeric_columns(table) if table[name].min() < table[name].max()]
        for name, control in self.choices.items():
            control.options = list(table.columns) if name == "color" else numbers
        if numbers:
            self.choices["x"].value = numbers[0]
            self.choices["y"].value = self.choices["color"].value = numbers[min(1, len(numbers) - 1)]
            self.choices["columns"].value = numbers
        else:
            self._table = CourseError(tr("This table has no column of numbers that vary."))
            self.preview.value += card("wrong", escape(str(self._table)))

    def _refuse(self, error: CourseError) -> None:
        self._table = error
        self.preview.value = card("wrong", f"<p>{escape(str(error))}</p>")

    def _repr_mimebundle_(self, **kwargs: Any) -> Bundle:
        still = {"text/html": self.preview.value, "text/plain": tr("Run this cell to choose a table.")}
        return super()._repr_mimebundle_(**kwargs) | still, {"khutwa": {"still": True}}


def table_neighbor_explorer(embedding: Embedding, color: str) -> Explorer:
    """LLE on a student's rows, with any number of neighbours."""
    scene, most = table_neighbors_scene(embedding, color)
    return Explorer(scene, {"k": neighbor_slider(min(embedding.k, most), most)}, view=(20, 20))


def _files() -> list[tuple[str, Path]]:
    """The student's files, newest first, and then the course's."""
    own = [path for path in folder("data").glob("[!.~]*") if path.suffix.lower() in SUFFIXES]
    own.sort(key=lambda path: path.stat().st_mtime, reverse=True)
    return [*((f"data/{path.name}", path) for path in own), *((name, data_file(name)) for name in BUNDLED)]
