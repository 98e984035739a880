"""`python run.py build [04 10 ...]`: make every edition from the English Markdown and the catalogs."""

import argparse
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from course_lib.support.language import languages
from course_lib.support.paths import COURSE
from tools import catalogs, editions

WIDGET = "application/vnd.jupyter.widget-view+json"


def keep_stills(notebook: NotebookNode) -> None:
    """Drop the live half of the course's own widgets, as the labextension does when a student saves."""
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if output.get("metadata", {}).get("khutwa", {}).get("still"):
                output.data.pop(WIDGET, None)


def executed(notebook: NotebookNode) -> NotebookNode:
    """Run a notebook for a student with no progress yet, and keep only what is the same on every run."""
    metadata = dict(notebook.metadata)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        client = NotebookClient(notebook, record_timing=False, coalesce_streams=True, store_widget_state=False)
        client.execute(cwd=folder, env=os.environ | {"KHUTWA_WORKSPACE": folder})
    notebook.metadata = NotebookNode(metadata)
    keep_stills(notebook)
    return notebook


def write(path: Path, text: str) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="\n")


def build_lesson(name: str, language: str, catalog: dict[str, str]) -> str:
    notebook, path = editions.edition(name, language, catalog), editions.NOTEBOOKS / language / f"{name}.md"
    write(path.with_suffix(".ipynb"), nbformat.writes(executed(notebook)) + "\n")
    write(path, editions.as_markdown(notebook))
    return f"{language}/{name}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python run.py build", description=__doc__)
    parser.add_argument("lessons", nargs="*", help="how the lessons' names start (default: all)")
    chosen = tuple(parser.parse_args().lessons) or ("",)
    names = [name for name in editions.names() if name.startswith(chosen)]
    if not names:
        parser.error(f"no such lesson; there are {', '.join(editions.names())}")

    messages = {"course_lib": list(catalogs.library_messages())} | {name: editions.passages(name) for name in names}
    jobs: list[tuple[str, str, dict[str, str]]] = [(name, "en", {}) for name in names]
    problems = []
    for language in sorted(folder.name for folder in COURSE.glob("locales/[!.]*/")):
        for name, english in messages.items():
            catalog = catalogs.updated(language, name, english)
            write(catalogs.path_of(language, name), str(catalog))
            problems += (found := list(catalogs.problems(language, name, catalog)))
            if name in names and not found:
                jobs.append((name, language, {entry.msgid: entry.msgstr for entry in catalog}))

    write(editions.NOTEBOOKS / "start.ipynb", nbformat.writes(editions.start_page()) + "\n")
    with ProcessPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        for built in pool.map(build_lesson, *zip(*jobs, strict=True)):
            print("built", built, flush=True)
    for language in languages():
        write(editions.NOTEBOOKS / language / "map.ipynb", nbformat.writes(editions.map_page(language)) + "\n")
    if problems:
        sys.exit("\n".join(problems))


if __name__ == "__main__":
    main()
