"""The steps of a build: notebooks to Markdown pages, then one run of Sphinx for each language."""

import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from course_lib.support.language import languages, set_language
from tools import editions
from tools.build import write
from tools.site import frames, pages
from tools.site.templates import edition, render

HERE = Path(__file__).parent


def build(site: Path, moving: tuple[str, ...] = ("",), source: str = "") -> None:
    """Write every page. Explorers move in the lessons whose names start with one of `moving`."""
    with TemporaryDirectory() as scratch, ProcessPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        sources = Path(scratch)
        written = [
            pool.submit(_write_page, name, language, sources / language, site / language, name.startswith(moving))
            for name, language in product(editions.names(), languages())
        ]
        try:
            for page in written:
                print("wrote", page.result(), flush=True)
        finally:
            for page in written:
                page.cancel()
        for run in [pool.submit(_run_sphinx, code, sources / code, site / code, source) for code in languages()]:
            run.result()
    write(site / "index.html", render("languages.html", editions=[edition(code) for code in reversed(languages())]))


def _write_page(name: str, language: str, sources: Path, site: Path, moving: bool) -> str:
    set_language(language)
    pictures = site / pages.PICTURES
    pictures.mkdir(parents=True, exist_ok=True)
    notebook = nbformat.read(editions.NOTEBOOKS / language / f"{name}.ipynb", as_version=4)
    if moving and frames.has_explorer(notebook):
        notebook = frames.with_frames(notebook, pictures)
    write(sources / f"{name}.md", pages.lesson(notebook, pictures))
    return f"{language}/{name}"


def _run_sphinx(language: str, sources: Path, site: Path, source: str) -> None:
    set_language(language)
    write(sources / "index.md", pages.home(editions.names(), source))
    options = ["--quiet", "--fail-on-warning", "--conf-dir", HERE, "--doctree-dir", sources / "_doctrees"]
    command = [sys.executable, "-m", "sphinx", *options, "--define", f"language={language}", sources, site]
    subprocess.run(list(map(str, command)), check=True)
