"""The rest of what a user waits for: lessons, checks, tables, starting, building and testing."""

import linecache
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import urlopen

import numpy as np
import pandas as pd
from jupyter_client.manager import start_new_kernel
from playwright.sync_api import Browser

from course_lib.exercises import check
from course_lib.exercises.bank import EXERCISES
from course_lib.exercises.exercise import Exercise, Function
from course_lib.projects import fit_line
from course_lib.support.lessons import lessons
from course_lib.support.paths import COURSE
from course_lib.tables import read_table
from tools.bench.rows import Row, faster, seconds, shown, side_by_side, under, within
from tools.browser import Notebook, chromium, serving
from tools.editions import english
from tools.install.environment import PYTHON

USUAL_IMPORTS = "import numpy, pandas, matplotlib.pyplot, ipywidgets"


class Kernel:
    def __init__(self, folder: str) -> None:
        environment = os.environ | {"KHUTWA_WORKSPACE": folder}
        self.manager, self.client = start_new_kernel(cwd=folder, env=environment, stderr=subprocess.DEVNULL)

    def run(self, code: str) -> float:
        start = time.perf_counter()
        reply = self.client.execute_interactive(code, output_hook=lambda _: None)["content"]
        if reply["status"] != "ok":
            raise RuntimeError(f"{reply['ename']}: {reply['evalue']}")
        return time.perf_counter() - start

    def megabytes(self) -> float:
        wanted = {"rss": "__import__('psutil').Process().memory_info().rss"}
        reply = self.client.execute_interactive("", user_expressions=wanted)["content"]
        return int(reply["user_expressions"]["rss"]["data"]["text/plain"]) / 1e6


@contextmanager
def kernel() -> Iterator[Kernel]:
    with TemporaryDirectory() as folder:
        started = Kernel(folder)
        try:
            yield started
        finally:
            started.client.stop_channels()
            started.manager.shutdown_kernel(now=True)


def _first(code: str) -> float:
    with kernel() as fresh:
        return fresh.run(code)


def lesson_rows() -> Iterator[Row]:
    for lesson in lessons("en"):
        cells = [cell.source for cell in english(lesson.name).cells if cell.cell_type == "code"]
        cells[0] = cells[0].replace('set_language("en")', 'set_language("ar")')  # It has a catalog to load.
        ours, floor = map(median, zip(*[(_first(cells[0]), _first(USUAL_IMPORTS)) for _ in range(7)], strict=True))
        yield within(f"Lesson {lesson.number}: first cell", ours, floor, 1.3)
        with kernel() as fresh:
            whole, memory = sum(map(fresh.run, cells)), fresh.megabytes()
        yield Row(
            "… whole run, and the kernel after it",
            f"{shown(whole)}, {memory:.0f} MB",
            target="< 10 s, 300 MB",
            met=whole < 10 and memory < 300,
        )

    with kernel() as fresh:
        fresh.run("from course_lib.explorers import neighbor_explorer")
        cell = "explorer = neighbor_explorer(); display(explorer)"
        moves = "for i in range(1000): explorer.set(k=3 + i % 38, noise=i % 11 / 10)"
        for what, code, times in [("50 reruns of an explorer's cell", cell, 50), ("1,000 slider moves", moves, 1)]:
            sizes = []
            for _ in range(2):  # The first round fills the caches, which are bounded.
                for _ in range(times):
                    fresh.run(code)
                sizes.append(fresh.megabytes())
            yield Row(
                f"Kernel after {what}",
                f"{sizes[1]:.0f} MB",
                f"{sizes[0]:.0f} MB before",
                target="no growth",
                met=sizes[1] < sizes[0] * 1.03,
            )


def _typed(exercise: Exercise, text: str) -> Function:
    """A function as a notebook holds it, with its source at hand."""
    cell = f"<{hash(text)}>"
    notebook: dict[str, Any] = exercise.solution.__globals__ | {"__name__": "__main__"}
    linecache.cache[cell] = len(text), None, text.splitlines(keepends=True), cell
    exec(compile(text, cell, "exec"), notebook)
    return notebook[exercise.id]


def check_rows() -> Iterator[Row]:
    """Each exercise's first check, of a right answer; a known mistake; and an answer that no edit can mend."""
    times: dict[str, float] = {}
    for name, exercise in EXERCISES.items():
        text = exercise.solution_text() + "\n"
        hopeless = text.replace("return ", "return 'x' in {}, 1, ")
        for function in (_typed(exercise, text), exercise.mistakes[-1].function, _typed(exercise, hopeless)):
            times[name] = max(times.get(name, 0.0), seconds(partial(check, name, function)))
    yield under("A check, median exercise", median(times.values()), 0.1)
    yield under(f"A check, slowest exercise (`{max(times, key=times.__getitem__)}`)", max(times.values()), 0.3)


def table_rows() -> Iterator[Row]:
    table = pd.DataFrame(np.random.default_rng(2).normal(500, 90, (100_000, 10)).round(2), columns=list("abcdefghij"))
    arabic = str.maketrans("0123456789.", "٠١٢٣٤٥٦٧٨٩٫")
    with TemporaryDirectory() as folder:
        for columns, digits, signs in [
            (3, "Western", {}),
            (10, "Western", {}),
            (3, "Arabic", arabic),
            (10, "Arabic", arabic),
        ]:
            path = Path(folder, "table.csv")
            path.write_text(table.iloc[:, :columns].to_csv(index=False).translate(signs), encoding="utf-8")
            ours, peer = side_by_side(partial(_load_and_fit, path), partial(pd.read_csv, path), rounds=3)
            what = f"Load and fit 100,000 × {columns}, {digits} digits"
            yield Row(what, shown(ours), shown(peer), target="≤ 2× + 1 s", met=ours <= 2 * peer + 1)


def _load_and_fit(path: Path) -> None:
    fit_line(read_table(path), "a", "b")


@contextmanager
def _fresh_copy() -> Iterator[Path]:
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        skipped = shutil.ignore_patterns(".venv", ".git", "my-course", "_site", "__pycache__", ".*_cache")
        yield Path(shutil.copytree(COURSE, Path(folder, "khutwa"), ignore=skipped))


def _until_served(command: list[str], folder: Path) -> float:
    start = time.perf_counter()
    with serving(command, folder, patience=900) as address:
        urlopen(address.replace("?", "?reset&")).close()
        return time.perf_counter() - start


def _until_first_cell(browser: Browser, command: list[str], folder: Path, lesson: str) -> float:
    start = time.perf_counter()
    with serving(command, folder, patience=900) as address:
        notebook = Notebook(browser, address, lesson)
        cell = notebook.cell("set_language")
        cell.locator(".cm-content").press("Control+Enter")
        cell.locator(".jp-InputPrompt", has_text="*").wait_for()
        cell.locator(".jp-InputPrompt", has_text="[1]").wait_for()
        return time.perf_counter() - start


def start_rows() -> Iterator[Row]:
    with _fresh_copy() as copy, _fresh_copy() as other, chromium() as browser:
        python, plain = (str(folder / PYTHON.relative_to(COURSE)) for folder in (copy, other))
        lab = ["-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
        ours, bare = [sys.executable, "run.py", "--no-browser"], [python, *lab]
        steps = [sys.executable, "-m", "venv", ".venv"], [plain, "-m", "pip", "install", "-r", "requirements.txt"]
        peer = sum(seconds(partial(subprocess.run, step, cwd=other, check=True, capture_output=True)) for step in steps)
        peer += _until_first_cell(browser, [plain, *lab], other, "notebooks/en/00_start.ipynb")
        first = _until_first_cell(browser, ours, copy, "en/00_start.ipynb")
        yield faster("From a fresh clone to the first cell, against pip and `jupyter lab`", first, peer, 2.5)
        second, floor = map(
            median, zip(*[(_until_served(ours, copy), _until_served(bare, copy)) for _ in range(5)], strict=True)
        )
        yield within("Second `python run.py`, against `jupyter lab`", second, floor, 1.2)


def authoring_rows() -> Iterator[Row]:
    run = partial(subprocess.run, check=True, capture_output=True)
    yield under("`python run.py test`", seconds(partial(run, [sys.executable, "run.py", "test"], cwd=COURSE)), 300)
    with _fresh_copy() as copy:  # The build writes, so it runs on a copy.
        build = partial(run, [sys.executable, "-m", "tools.build"], cwd=copy)
        yield Row("`python run.py build`", shown(seconds(build)))
