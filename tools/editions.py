"""Turn an English lesson into any language's edition: text only, with nothing run."""

import html
import re
from collections.abc import Callable
from copy import deepcopy
from functools import cache
from itertools import pairwise
from zlib import crc32

import jupytext
from jupytext.config import load_jupytext_configuration_file
from markdown_it import MarkdownIt
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from course_lib.progress.course_map import blank_map
from course_lib.support.cards import RIGHT
from course_lib.support.language import direction, languages, set_language, tr
from course_lib.support.paths import COURSE
from tools.passages import in_code, in_markdown

NOTEBOOKS = COURSE / "notebooks"
KERNEL = {"kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}}
MAP = "map"
PARAGRAPH = '<span style="display:block;text-align:right">'


def names() -> list[str]:
    """The lessons in order, then the glossary."""
    return [path.stem for path in sorted(NOTEBOOKS.glob("en/*.md"))]


def english(name: str) -> NotebookNode:
    """The source of a lesson, without the links that the build adds."""
    source = jupytext.reads((NOTEBOOKS / "en" / f"{name}.md").read_text(encoding="utf-8"), "md")
    return new_notebook(cells=[cell for cell in source.cells if "navigation" not in cell.metadata.get("tags", [])])


def passages(name: str) -> list[str]:
    found: list[str] = []

    def collect(text: str) -> str:
        found.append(text)
        return text

    _translated(english(name), collect)
    return found


def edition(name: str, language: str, catalog: dict[str, str]) -> NotebookNode:
    notebook = english(name) if language == "en" else _translated(english(name), catalog.__getitem__)
    links = new_markdown_cell(_navigation(name, language), metadata={"tags": ["navigation"]})
    notebook.cells = [links, *notebook.cells, deepcopy(links)]
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.source = cell.source.replace('set_language("en")', f'set_language("{language}")')
        elif language != "en":
            cell.source = wrapped(cell.source, language)
    return _finished(notebook, name)


def start_page() -> NotebookNode:
    """Where a student chooses a language."""
    cells = []
    for language in reversed(languages()):
        set_language(language)
        text = tr(
            "# Khutwa\n\nLinear regression and manifold learning, one step at a time.\n\n## [Start in English]({link})",
            link="LINK",
        )
        cells.append(new_markdown_cell(wrapped(text.replace("LINK", f"{language}/{names()[0]}.ipynb"), language)))
    page = _finished(new_notebook(cells=cells), "start")
    page.metadata.khutwa = {}  # It has no code by which the labextension could know it.
    return page


def map_page(language: str) -> NotebookNode:
    """The lessons, with nobody's progress. In JupyterLab, the labextension shows the student's map in their place."""
    set_language(language)
    heading = f"{_navigation(MAP, language)}\n\n# {tr('Course map')}"
    page = _finished(new_notebook(cells=[*map(new_markdown_cell, [wrapped(heading, language), blank_map()])]), MAP)
    page.metadata.khutwa = {}
    page.metadata.jupytext = {"formats": "ipynb"}  # A paired .md would be taken for a lesson's source.
    return page


def wrapped(markdown: str, language: str) -> str:
    """Set a cell's direction in a way that any viewer respects, with or without the course's CSS."""

    def left_to_right(code: re.Match) -> str:
        if code[0].startswith(("```", "$$")):
            return code[0]
        if code[0].startswith("$"):
            return f'<span dir="ltr">{code[0]}</span>'
        text = re.sub(r"[*_\[\]\\$~|]", lambda sign: f"&#{ord(sign[0])};", html.escape(code[0][1:-1], quote=False))
        return f'<code dir="ltr">{text}</code>'

    opening = f'<div dir="{direction(language)}" lang="{language}"'
    if direction(language) == "rtl":
        code_or_maths = r"```.+?```|`.+?`|\$\$.+?\$\$|\$.+?\$"
        markdown = re.sub(code_or_maths, left_to_right, _right_aligned(markdown), flags=re.DOTALL)
        opening += f" {RIGHT}"
    return f"{opening}>\n\n{markdown}\n\n</div>"


def unwrapped(markdown: str) -> str:
    """A cell's text for a page that has a direction of its own."""
    markdown = re.sub(r'\A<div dir="\w+" lang=[^>]+>(.*)</div>\Z', r"\1", markdown, flags=re.DOTALL)
    markdown = re.sub(r'<span dir="ltr">(\$.+?\$)</span>', r"\1", markdown, flags=re.DOTALL)
    return re.sub(f"{PARAGRAPH}(.*?)</span>$", r"\1", markdown, flags=re.DOTALL | re.MULTILINE)


def _right_aligned(markdown: str) -> str:
    """Jupyter sets every <p> to the left, and Markdown cannot style one. So its text goes in a block of its own."""
    lines = markdown.split("\n")
    for opening, text in pairwise(MarkdownIt().enable("table").parse(markdown)):
        if opening.type == "paragraph_open" and opening.map and not (opening.hidden or text.content.startswith("$$")):
            first, end = opening.map
            start = lines[first].rindex(text.content.split("\n")[0])  # After the sign of a list or a quotation.
            lines[first] = lines[first][:start] + PARAGRAPH + lines[first][start:]
            lines[end - 1] += "</span>"
    return "\n".join(lines)


def as_markdown(notebook: NotebookNode) -> str:
    """The text that JupyterLab itself would save for the pair."""
    return jupytext.writes(notebook, "md", config=_pairing())


@cache
def _pairing() -> object:
    return load_jupytext_configuration_file(str(NOTEBOOKS / "jupytext.toml"))


def _translated(notebook: NotebookNode, translate: Callable[[str], str]) -> NotebookNode:
    for cell in notebook.cells:
        cell.source = (in_code if cell.cell_type == "code" else in_markdown)(cell.source, translate)
    return notebook


def _navigation(name: str, language: str) -> str:
    twins = []
    for other in languages():
        set_language(other)
        twins += [f"[{tr('English edition')}](../{other}/{name}.ipynb)"] * (other != language)
    set_language(language)
    *lessons, glossary = names()
    place = lessons.index(name) if name in lessons else None
    links = {}
    if place:
        links[tr("Previous lesson")] = lessons[place - 1]
    if place is not None and place + 1 < len(lessons):
        links[tr("Next lesson")] = lessons[place + 1]
    links |= {tr("Course map"): MAP, tr("Glossary"): glossary}
    return " · ".join([*(f"[{text}]({target}.ipynb)" for text, target in links.items() if target != name), *twins])


def _finished(notebook: NotebookNode, name: str) -> NotebookNode:
    notebook.metadata = NotebookNode(deepcopy(KERNEL))
    for number, cell in enumerate(notebook.cells):
        cell.id = f"{crc32(name.encode('utf-8')):08x}-{number}"
        cell.metadata = NotebookNode({"tags": cell.metadata["tags"]} if cell.metadata.get("tags") else {})
    return notebook
