"""The lessons, with what the student has passed in each."""

from html import escape

from IPython.display import HTML

from course_lib.cards import card
from course_lib.exercises.progress import stored
from course_lib.language import get_language, tr
from course_lib.lessons import lessons


def course_map() -> HTML:
    header = "".join(f"<th>{name}</th>" for name in (tr("Lesson"), tr("Exercises passed"), tr("Quiz passed")))
    rows = []
    for lesson in lessons(get_language()):
        done = [bool(stored(f"{name}.py")) for name in lesson.exercises]
        count = tr("{done} of {total}", done=sum(done), total=len(done))
        cells = [
            f'<a href="{lesson.name}.ipynb">{escape(lesson.title)}</a>',
            f"{''.join('☑' if passed else '☐' for passed in done)} {count}" if done else "",
            tr("✓ Yes") if stored(f"quiz-{lesson.number}") else tr("Not yet"),
        ]
        rows.append("<tr>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>")
    return HTML(card("map", f"<table><thead><tr>{header}</tr></thead><tbody>{''.join(rows)}</tbody></table>"))
