"""Cut slides out of the built lessons, as a notebook for Voilà to show. `lectures.toml` says which."""

import ast
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from html import escape
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_lib.errors import CourseError
from course_lib.support.language import direction, get_language, tr, translatable
from course_lib.support.lessons import lessons
from course_lib.support.paths import COURSE

DECLARATION = Path(__file__).with_name("lectures.toml")
EXPLORER = "_explorer("


@dataclass(frozen=True)
class Piece:
    """A paragraph, list, table or formula, or else a whole code cell."""

    heading: str
    text: str
    cell: NotebookNode


@cache
def lectures() -> dict[str, dict[str, list[list[str]]]]:
    return tomllib.loads(DECLARATION.read_text(encoding="utf-8"))


def lecture(topic: str) -> NotebookNode:
    return _deck(
        {
            lesson: [[find(lesson, heading, words) for words in shown] for heading, *shown in slides]
            for lesson, slides in lectures()[topic].items()
        }
    )


def demo(topic: str) -> NotebookNode:
    """Every explorer in a lecture's lessons, each on a slide of its own."""
    return _deck(
        {
            lesson: [[place] for place, piece in enumerate(pieces(lesson, "en")) if _is_live(piece)]
            for lesson in lectures()[topic]
        }
    )


def find(lesson: str, heading: str, words: str) -> int:
    """The place of the one piece, under this English heading, that holds these words."""
    found = [n for n, piece in enumerate(pieces(lesson, "en")) if piece.heading == heading and words in piece.text]
    if len(found) != 1:
        where = f"{DECLARATION}, {lesson}, {heading}"
        message = translatable(
            "{where}: the words “{words}” must match one place in the lesson, but they match {count}."
        )
        raise CourseError(tr(message, where=where, words=words, count=len(found)))
    return found[0]


@cache
def pieces(lesson: str, language: str) -> list[Piece]:
    """A lesson in order. One that is not translated yet comes in English."""
    name = next(known.name for known in lessons("en") if known.number == lesson)
    path = COURSE / "notebooks" / language / f"{name}.ipynb"
    found, heading = [], ""
    for cell in nbformat.read(path if path.exists() else path.parents[1] / "en" / path.name, 4).cells:
        for text in [cell.source] if cell.cell_type == "code" else cell.source.split("\n\n"):
            if cell.cell_type == "markdown" and (title := re.match(r"#+ (?:\d+ · )?(.+)", text)):
                heading = title[1]
            elif not re.fullmatch("</?div[^>]*>", text):
                found.append(Piece(heading, text, cell))
    return found


def notebook_of(cells: list[NotebookNode]) -> NotebookNode:
    """What the template needs besides the cells."""
    words = {
        "loading": tr("Getting the slides ready…"),
        "previous": tr("Previous slide"),
        "next": tr("Next slide"),
        "slides": tr("Slides"),
        "screen": tr("Full screen"),
    }
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    page = {"lang": get_language(), "dir": direction(), "words": words}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel, "khutwa": page})


def _deck(chosen: dict[str, list[list[int]]]) -> NotebookNode:
    cells = []
    for lesson, slides in chosen.items():
        own, already_run = pieces(lesson, get_language()), set[int]()
        for slide in slides:
            cells.append(new_markdown_cell(metadata={"slide": own[slide[0]].heading, "lesson": lesson}))
            for place in slide:
                if _is_live(own[place]):
                    missing = sorted(set(_groundwork(own, place)) - already_run)
                    cells += [new_code_cell(own[n].text, metadata={"hidden": True}) for n in missing]
                    already_run |= {*missing, place}
                cells.append(_shown(own[place]))
    return notebook_of(cells)


def _shown(piece: Piece) -> NotebookNode:
    """Only explorers are run. A still picture is the one that the lesson's build drew."""
    if _is_live(piece):
        return new_code_cell(piece.text)
    for output in piece.cell.get("outputs", []):
        if picture := output.get("data", {}).get("image/png"):
            alt = escape(output.data["text/plain"])
            return new_markdown_cell(f'<img src="data:image/png;base64,{picture.strip()}" alt="{alt}">')
    return new_markdown_cell(f"```python\n{piece.text}\n```" if piece.cell.cell_type == "code" else piece.text)


def _is_live(piece: Piece) -> bool:
    return piece.cell.cell_type == "code" and EXPLORER in piece.text


def _groundwork(lesson: list[Piece], place: int) -> Iterator[int]:
    """The earlier cells that a cell needs: the lesson's first, and each that sets a name which it leads back to."""
    first, *code = [n for n in range(place) if lesson[n].cell.cell_type == "code"]
    needed = _names(lesson[place].text, ast.Load)
    for n in reversed(code):
        if needed & _names(lesson[n].text, ast.Store):
            needed |= _names(lesson[n].text, ast.Load)
            yield n
    yield first


def _names(code: str, use: type[ast.expr_context]) -> set[str]:
    """The names that some code reads (`ast.Load`), or that it sets outside any function (`ast.Store`)."""
    names = set()
    for statement in ast.parse(code).body:
        if isinstance(statement, ast.FunctionDef) and use is ast.Store:
            names.add(statement.name)
        else:
            names |= {n.id for n in ast.walk(statement) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}
    return names
