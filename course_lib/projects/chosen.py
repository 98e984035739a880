"""The table that a student has chosen. It is that table or an error, and never another."""

from typing import Any

import pandas as pd

from course_lib.errors import CourseError
from course_lib.projects import choices
from course_lib.projects.choices import Choice
from course_lib.projects.columns import numeric_columns
from course_lib.support.language import tr
from course_lib.tables import Reading, understand

BY_ROW_NUMBER = ("header", "skip", "keep")  # The options that mean nothing in another sheet.


class ChosenTable:
    """It starts from what was stored. Each change is stored at once, or raises."""

    def __init__(self) -> None:
        self.has_changed, self.numbers = False, list[str]()
        try:
            self.choice = (choices.load() or [Choice(choices.BUNDLED[0])])[-1]
        except CourseError as error:
            self.choice, self.reading = Choice(""), Reading(table=error)
            return
        self._start()

    def table(self) -> pd.DataFrame:
        if isinstance(self.reading.table, CourseError):
            raise self.reading.table
        if self.choice.digest() != self.choice.sha256:
            raise self._changed()
        return self.reading.table.copy()

    def column(self, role: str) -> Any:
        """The name, or list of names, that was chosen as "x", "y", "inputs", "columns" or "color"."""
        if isinstance(self.reading.table, CourseError):
            raise self.reading.table
        if len(self.numbers) < 2:
            raise CourseError(
                tr("This table needs two columns of numbers that vary, and it has {count}.", count=len(self.numbers))
            )
        chosen = self.choice.columns.get(role)
        if lost := [name for name in _listed(chosen) if name not in self.offered(role)]:
            raise CourseError(tr("The column {name} that you chose is not there now. Choose again.", name=lost[0]))
        return chosen

    def offered(self, role: str) -> list[str]:
        table = self.reading.table
        return list(table.columns) if role == "color" and isinstance(table, pd.DataFrame) else self.numbers

    def rows_with_gaps(self) -> list[int]:
        """The numbers of the rows that lack x or y."""
        table, names = self.reading.table, [self.choice.columns.get(role) for role in ("x", "y")]
        if not isinstance(table, pd.DataFrame) or not set(names) <= set(self.numbers):
            return []
        return [self.reading.rows[row] for row in table.index[table[names].isna().any(axis=1)]]

    @property
    def problem(self) -> str:
        try:
            for role in ("x", "y", "inputs", "columns", "color"):
                self.column(role)
        except CourseError as error:
            return str(error)
        return ""

    def open(self, file: str) -> None:
        """Choose a file, with whatever was chosen for it before."""
        self.choice = choices.recall(file)
        self._start()
        choices.store(self.choice)

    def accept(self) -> str:
        """Go on with a file that has changed. Its rows may have moved, so this drops, and names, choices about rows."""
        dropped = ", ".join(
            f"{name}={self.choice.options[name]}" for name in BY_ROW_NUMBER if name in self.choice.options
        )
        self.choice.sha256 = ""
        self._set_options(dict.fromkeys(BY_ROW_NUMBER, "auto"))
        return dropped and tr(
            "The rows may have moved, so these choices were undone. Make them again: {options}", options=dropped
        )

    def set_option(self, name: str, value: Any) -> None:
        """The value "auto" restores the default, and a header of 0 means that there is none."""
        if name == "sheet":
            self._set_options(dict.fromkeys(BY_ROW_NUMBER, "auto") | {name: value})
        elif name == "header":
            rows = {
                other: [row for row in self.choice.options.get(other, []) if row != value] for other in ("skip", "keep")
            }
            self._set_options(rows | {name: value or None})
        else:
            self._set_options({name: value})

    def set_row(self, row: int, action: str) -> None:
        """The action is "skip" or "keep". Each first undoes the other."""
        other = "keep" if action == "skip" else "skip"
        if row in (undone := self.choice.options.get(other, [])):
            self._set_options({other: [number for number in undone if number != row]})
        if (row in self.reading.rows) != (action == "keep") or not self.reading.rows:
            self._set_options({action: sorted({*self.choice.options.get(action, []), row})})

    def set_column(self, role: str, value: Any) -> None:
        self.choice.columns[role] = self._wanted[role] = list(value) if isinstance(value, tuple) else value
        choices.store(self.choice)

    def _start(self) -> None:
        self._wanted = dict(self.choice.columns)
        self._read(fill=not self._wanted)

    def _set_options(self, changes: dict[str, Any]) -> None:
        options = self.choice.options | changes
        self.choice.options = {name: value for name, value in options.items() if value not in ("auto", False, [])}
        self._read(fill=True)
        choices.store(self.choice)

    def _read(self, fill: bool) -> None:
        """With `fill`, a column that is not in the table gives way to a default. The student is then looking."""
        self.has_changed, self.numbers = False, []
        try:
            digest = self.choice.digest()
            self.choice.sha256 = self.choice.sha256 or digest
            if digest != self.choice.sha256:
                self.has_changed = True
                raise self._changed()
            self.reading = understand(self.choice.path, **self.choice.options)
        except CourseError as error:
            self.reading = Reading(table=error)
        if isinstance(table := self.reading.table, pd.DataFrame):
            self.numbers = [name for name in numeric_columns(table) if table[name].min() < table[name].max()]
        if fill and len(self.numbers) > 1:
            self._fill_columns()

    def _fill_columns(self) -> None:
        wanted = self._wanted.items()  # They come back with their columns, as when a wrong header is put right.
        self.choice.columns = columns = {
            role: names for role, names in wanted if set(_listed(names)) <= set(self.offered(role))
        }
        columns.setdefault("x", next(name for name in self.numbers if name != columns.get("y")))
        columns.setdefault("y", next(name for name in self.numbers if name != columns["x"]))
        columns.setdefault("inputs", [name for name in self.numbers if name != columns["y"]][:2])
        columns.setdefault("columns", self.numbers)
        columns.setdefault("color", columns["y"])

    def _changed(self) -> CourseError:
        message = tr(
            "The file {file} has changed since you chose it. To go on with it, "
            "press the button in the chooser, and run its cell if the button is not there.",
            file=self.choice.file,
        )
        return CourseError(message)


def _listed(chosen: Any) -> list:
    return chosen if isinstance(chosen, list) else [chosen]
