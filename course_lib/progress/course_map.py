"""The lessons, with what the student has passed in each and what to do next.

In JupyterLab the course's extension shows `live_map` in place of any saved map: see `progress/live.py`.
"""

import os
from dataclasses import dataclass
from datetime import datetime
from html import escape
from pathlib import Path

from course_lib.progress.quiz import standing
from course_lib.progress.records import stored
from course_lib.progress.tries import Tries
from course_lib.support.cards import card, inline, link, paragraph
from course_lib.support.copies import newest
from course_lib.support.language import get_language, tr
from course_lib.support.lessons import Lesson, lessons
from course_lib.support.paths import workspace


@dataclass(frozen=True)
class Snapshot:
    html: str

    def __repr__(self) -> str:
        return tr("Course map")

    def _repr_html_(self) -> str:
        return self.html


def course_map() -> Snapshot:
    """The map. It bears its date, for a viewer that cannot keep it up to date."""
    time = f"{datetime.now():%Y-%m-%d %H:%M}"
    note = tr("This is the progress as it stood at {time}. Run the cell again for the present one.", time=time)
    return Snapshot(live_map(Path.cwd(), paragraph(note)))


def blank_map() -> str:
    """The lessons alone, with nobody's progress."""
    note = tr("Progress is not shown here. It appears when the course is opened in JupyterLab, from its own folder.")
    rows = [[link(lesson.title, f"{lesson.name}.ipynb")] for lesson in lessons(get_language())]
    return card("map", paragraph(note), _table([tr("Lesson")], rows))


def live_map(near: Path, note: str = "") -> str:
    """The map for a notebook in the folder `near`."""
    if (home := workspace(near)) is None:
        return blank_map()
    folder = home / get_language() if (home / get_language()).is_dir() else near
    rows, steps = [], []
    for lesson in lessons(get_language()):
        file, tries = folder / f"{lesson.name}.ipynb", Tries(lesson.number, near)
        title = link(lesson.title, os.path.relpath(file, near))
        left = [name for name in lesson.exercises if not stored(f"{name}.py", near)]
        if left or not tries.passed:
            steps.append(_next_step(left, title))
        if (copy := newest(home, file)) and copy.file != file:
            title += f"<br>{link(tr('A newer version is ready'), os.path.relpath(copy.file, near))}"
        rows.append([title, _exercises(lesson, left), inline(standing(tries))])
    advice = steps[0] if steps else inline(tr("You have passed every exercise and every quiz."))
    table = _table([tr("Lesson"), tr("Exercises passed"), tr("Quiz")], rows)
    return card("map", note, f'<p role="status"><strong>{advice}</strong></p>', table)


def _next_step(left: list[str], lesson_link: str) -> str:
    if left:
        step = tr("Next: the exercise `{name}` in lesson {lesson}", name=left[0], lesson="LINK")
    else:
        step = tr("Next: the quiz in lesson {lesson}", lesson="LINK")
    return inline(step).replace("LINK", lesson_link)


def _exercises(lesson: Lesson, left: list[str]) -> str:
    total = len(lesson.exercises)
    boxes = "".join(f'<span title="{name}">{"☐" if name in left else "☑"}</span>' for name in lesson.exercises)
    return f"{boxes} {tr('{done} of {total}', done=total - len(left), total=total)}" if total else ""


def _table(header: list[str], rows: list[list[str]]) -> str:
    head = "".join(f"<th>{escape(name)}</th>" for name in header)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
