"""What a student chose in lesson 12, kept in `.khutwa/choices/v1/table.json`. CONTRIBUTING.md has the format."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from course_lib.datasets import data_file
from course_lib.errors import CourseError
from course_lib.projects.files import drafted, folder
from course_lib.support.language import tr
from course_lib.support.paths import WORKSPACE_MARK
from course_lib.tables import SUFFIXES

BUNDLED = ["arab_life_expectancy.csv", "Salary_Data.csv", "seattle_weather.csv"]


@dataclass
class Choice:
    file: str  # "data/" and a name for a student's own file; a bare name for one of the course's.
    sha256: str = ""
    options: dict[str, Any] = field(default_factory=dict)  # Those of `read_table` that are not at their defaults.
    columns: dict[str, Any] = field(default_factory=dict)  # "x", "y", "inputs", "columns" and "color".

    @property
    def path(self) -> Path:
        return folder("data") / Path(self.file).name if self.file.startswith("data/") else data_file(self.file)

    @property
    def call(self) -> str:
        """The line of code that reads the same table."""
        place = repr(f"../{self.file}") if self.file.startswith("data/") else f"data_file({self.file!r})"
        return f"table = read_table({', '.join([place, *(f'{k}={v!r}' for k, v in self.options.items())])})"

    def digest(self) -> str:
        """Of the file as it is now."""
        try:
            with self.path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        except FileNotFoundError:
            message = tr("Your file {file} is no longer there. Put it back, or choose another.", file=self.file)
        except OSError:
            message = tr("The file {path} cannot be opened. Close it in other programs.", path=self.file)
        raise CourseError(message)


def files() -> list[str]:
    """The student's, newest first, and then the course's."""
    own = [path for path in folder("data").glob("[!.~]*") if path.suffix.lower() in SUFFIXES and path.is_file()]
    return [*(f"data/{path.name}" for path in sorted(own, key=lambda path: -path.stat().st_mtime)), *BUNDLED]


def load() -> list[Choice]:
    """One for each file that has been chosen, the present one last."""
    try:
        choices = [Choice(**entry) for entry in json.loads(_path().read_bytes())["choices"]]
        if all(
            isinstance(c.file, str) and isinstance(c.options, dict) and isinstance(c.columns, dict) for c in choices
        ):
            return choices
    except (FileNotFoundError, NotADirectoryError):
        return []
    except (OSError, ValueError, KeyError, TypeError):
        pass
    raise CourseError(tr("Your saved choices could not be read. Choose your file again."))


def recall(file: str) -> Choice:
    return next((choice for choice in _readable() if choice.file == file), Choice(file))


def store(choice: Choice) -> None:
    choices = [*(other for other in _readable() if other.file != choice.file), choice]
    text = json.dumps({"choices": [asdict(choice) for choice in choices]}, indent=1)
    with drafted(_path().parent, text.encode("ascii")) as draft:
        draft.replace(_path())


def _readable() -> list[Choice]:
    try:
        return load()
    except CourseError:
        return []


def _path() -> Path:
    return folder(WORKSPACE_MARK) / "choices" / "v1" / "table.json"
