"""Lesson 12's controls: choose a file and its columns, and explore the number of neighbours on it."""

from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import pandas as pd
from IPython.display import DisplayHandle, display

from course_lib.errors import CourseError
from course_lib.explorers.explorer import Explorer, box, close_with_cell
from course_lib.explorers.manifolds import neighbor_slider
from course_lib.explorers.sheet import SheetView, sheet_html
from course_lib.explorers.upload import Upload
from course_lib.figures.results import table_neighbors_scene
from course_lib.projects import Embedding, choices
from course_lib.projects.chosen import ChosenTable
from course_lib.support.cards import STILL, card, folded, listing, paragraph
from course_lib.support.language import direction, for_printing, tr

ENCODINGS = ["utf-8", "cp1256", "cp1252", "utf-16", "utf-16-le", "iso-8859-6", "cp720"]


class TableChooser(widgets.VBox):
    """Read what was chosen from `table`, `x`, `y`, `inputs`, `columns` and `color`. It is stored as it changes."""

    def __init__(self) -> None:
        self.chosen, self._showing, self._still = ChosenTable(), False, DisplayHandle()
        self._is_displayed = False
        self.upload = Upload(self._say, self._use_upload)
        self.file = widgets.Dropdown(description=tr("File"))
        self.status, self.sheet = widgets.HTML(), SheetView()
        self.options = {
            "sheet": widgets.Dropdown(description=tr("Sheet")),
            "header": widgets.Dropdown(description=tr("Header row")),
            "decimal": widgets.Dropdown(description=tr("Decimal mark")),
            "separator": widgets.Dropdown(description=tr("Separator")),
            "encoding": widgets.Dropdown(description=tr("Encoding")),
            "keep_totals": widgets.Checkbox(description=tr("Keep totals"), indent=False),
        }
        self.row = widgets.IntText(description=tr("Show row"))
        self.choices = {
            "x": widgets.Dropdown(description=tr("Input x")),
            "y": widgets.Dropdown(description=tr("Target y")),
            "color": widgets.Dropdown(description=tr("Colour by")),
            "inputs": widgets.SelectMultiple(description=tr("Several inputs"), rows=4),
            "columns": widgets.SelectMultiple(description=tr("Columns to embed"), rows=4),
        }
        stopped = tr("The kernel has stopped, and these controls with it. Run the cells again, from the top.")
        notice = widgets.HTML(card("note", paragraph(stopped))).add_class("khutwa-stopped")
        top = [notice, box([self.upload, self.file]), self.status, box([*self.options.values(), self.row])]
        super().__init__([*top, self.sheet, box([*self.choices.values()])])
        self.add_class("khutwa-explorer").add_class("khutwa-chooser").add_class(f"khutwa-{direction()}")

        self._on(self.file, self.chosen.open)
        self._on(self.row, lambda _: None)
        for name, control in self.options.items():
            self._on(control, lambda value, name=name: self.chosen.set_option(name, value))
        for name, control in self.choices.items():
            self._on(control, lambda value, name=name: self.chosen.set_column(name, value))
        self.sheet.on_msg(lambda _, pressed, __: self.press(pressed["action"], int(pressed.get("row", 0))))
        self._show()
        close_with_cell(self)

    @property
    def table(self) -> pd.DataFrame:
        return self.chosen.table()

    x = property(lambda self: self.chosen.column("x"))
    y = property(lambda self: self.chosen.column("y"))
    inputs = property(lambda self: [name for name in self.chosen.column("inputs") if name != self.y])
    columns = property(lambda self: list(self.chosen.column("columns")))
    color = property(lambda self: self.chosen.column("color"))

    def press(self, action: str, row: int = 0) -> None:
        """What a button in the sheet does: "header", "skip" or "keep" for a row, or "accept" for a changed file."""
        actions = {"header": lambda: self.chosen.set_option("header", row), "accept": self.chosen.accept}
        self._change(actions.get(action, lambda: self.chosen.set_row(row, action)))

    def _on(self, control: widgets.ValueWidget, act: Any) -> None:
        def moved(change: Any) -> None:
            if not self._showing:
                self._change(lambda: act(change.new))

        control.observe(moved, "value")

    def _change(self, act: Any, news: str = "") -> None:
        if self.chosen.reading.cells.size > 100_000 or self.file.value != self.chosen.choice.file:
            self._say("note", tr("Reading…"))  # Only where there may be a wait, for it moves the sheet down.
        try:
            said = act()
            self._say("note", said or news)
        except CourseError as error:  # The choice holds in this kernel, but could not be stored.
            self._say("wrong", str(error))
        self._show()

    def _use_upload(self, path: Path, news: str) -> None:
        self._change(lambda: self.chosen.open(f"data/{path.name}"), news)

    def _say(self, kind: str, text: str) -> None:
        self.status.value = text and card(kind, f'<p role="status">{escape(text)}</p>')

    def _show(self) -> None:
        """Make every control show what is chosen."""
        self._showing = True
        try:
            self._show_controls()
        finally:
            self._showing = False
        self.sheet.html = self._card("map", live=True)
        if self._is_displayed:
            self._still.update(self._saved_form(), raw=True)

    def _show_controls(self) -> None:
        choice, reading = self.chosen.choice, self.chosen.reading
        _offer(self.file, [(name, name) for name in choices.files()], choice.file or None)
        menus: dict[str, list[tuple[str, Any]]] = {
            "sheet": [(str(sheet), sheet) for sheet in reading.sheets or range(1, 31)],
            "header": [(tr("There is none"), 0), *((str(row), row) for row in range(1, 31))],
            "decimal": [("1.5", "."), ("1,5", ",")],
            "separator": [(tr("Tab"), "\t"), (tr("Spaces"), " "), *((mark, mark) for mark in ",;|،؛:")],
            "encoding": [(name, name) for name in ENCODINGS],
        }
        for name, menu in menus.items():
            value = choice.options.get(name, "auto")
            _offer(self.options[name], [(tr("Find it"), "auto"), *menu], 0 if value is None else value)
        self.options["keep_totals"].value = choice.options.get("keep_totals", False)
        is_workbook, is_text = bool(reading.sheets), not (reading.sheets or reading.cells.empty)
        for name, is_useless in {"sheet": is_text, "separator": is_workbook, "encoding": is_workbook}.items():
            self.options[name].layout.display = "none" if is_useless else None
        for name, control in self.choices.items():
            offered, value = self.chosen.offered(name), choice.columns.get(name)
            if isinstance(control, widgets.SelectMultiple):
                control.options, control.value = offered, [column for column in value or [] if column in offered]
            else:
                control.options, control.value = offered, value if value in offered else None

    def _card(self, kind: str, live: bool) -> str:
        chosen, parts = self.chosen, []
        if problem := chosen.problem:
            parts.append(card("wrong", f'<p role="alert">{escape(problem)}</p>'))
        if chosen.has_changed and live:
            parts.append(
                f'<button type="button" data-action="accept">{escape(tr("Use the file as it is now"))}</button>'
            )
        if isinstance(table := chosen.reading.table, pd.DataFrame) and (notes := table.attrs.get("notes")):
            more = "".join(f"<li>{escape(note)}</li>" for note in notes[1:])
            parts += [
                f"<p>{escape(notes[0])}</p>",
                f"<ul>{more}</ul>" if len(notes) < 6 else folded(tr("Notes"), f"<ul>{more}</ul>"),
            ]
        if not chosen.reading.cells.empty:
            asked = [self.row.value, *chosen.choice.options.get("keep", []), *chosen.rows_with_gaps()[:10]]
            parts += [sheet_html(chosen.reading, asked, live), listing(chosen.choice.call)]
        return card(kind, *parts)

    def _saved_form(self) -> dict[str, str]:
        return {"text/html": self._card("chosen-table", live=False), "text/plain": self.chosen.choice.call}

    def _ipython_display_(self) -> None:
        """The controls, and under them a copy of the sheet that follows every choice and is saved with the notebook."""
        controls = self._repr_mimebundle_() | {"text/plain": for_printing(tr("Run this cell to choose a table."))}
        display(controls, raw=True, metadata=STILL)
        self._still.display(self._saved_form(), raw=True)
        self._is_displayed = True


def table_neighbor_explorer(embedding: Embedding, color: str) -> Explorer:
    """LLE on a student's rows, with any number of neighbours."""
    scene, most = table_neighbors_scene(embedding, color)
    return Explorer(scene, {"k": neighbor_slider(min(embedding.k, most), most)}, view=(20, 20))


def _offer(menu: widgets.Dropdown, options: list[tuple[str, Any]], value: Any) -> None:
    """A value that is not on the menu, such as a file that has gone, is added to it."""
    is_missing = value is not None and value not in [offered for _, offered in options]
    menu.options, menu.value = [*options, *[(str(value), value)] * is_missing], value
