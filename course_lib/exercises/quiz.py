"""A lesson's closing questions. They are written in `quizzes.toml`, the right option first."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any
from zlib import crc32

import traitlets
from anywidget import AnyWidget

from course_lib.cards import card, folded, inline, paragraph
from course_lib.errors import CourseError
from course_lib.exercises.progress import record
from course_lib.language import tr


class Quiz(AnyWidget):
    """The same folded options as on a page without a kernel, plus a report of which are opened."""

    _esm = """
    export default { render({ model, el }) {
      el.innerHTML = model.get("html");
      const footer = el.querySelector(".khutwa-score");
      const score = () => (footer.textContent = model.get("score"));
      model.on("change:score", score);
      score();
      el.querySelectorAll("details.khutwa-yes").forEach((option, number) => {
        option.ontoggle = () => model.send(number);
      });
    } };
    """
    html = traitlets.Unicode().tag(sync=True)
    score = traitlets.Unicode().tag(sync=True)

    def __init__(self, lesson: str) -> None:
        self.lesson, self.found = lesson, set[int]()
        questions = [_question(number, question) for number, question in enumerate(quizzes()[lesson], 1)]
        super().__init__(html=card("quiz", *questions, '<p class="khutwa-score" role="status"></p>'))
        self.on_msg(lambda _, number, __: self.answered(number))

    def answered(self, number: int) -> None:
        """Note that the right option of a question, counted from 0, has been chosen."""
        self.found.add(number)
        total = len(quizzes()[self.lesson])
        if len(self.found) < total:
            self.score = tr("Answered: {done} of {total}.", done=len(self.found), total=total)
        elif record(f"quiz-{self.lesson}"):
            self.score = tr("✓ Quiz passed.")
        else:
            self.score = tr("Your progress could not be saved, because this folder cannot be written to.")

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict, dict]:
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        still = {"text/html": self.html, "text/plain": tr("Quiz")}
        return data | still, metadata | {"khutwa": {"still": True}}


def quiz(lesson: str) -> Quiz:
    """The questions of a lesson, such as "04"."""
    if lesson not in quizzes():
        raise CourseError(
            tr("There is no quiz {name}. Choose from: {known}.", name=repr(lesson), known=", ".join(quizzes()))
        )
    return Quiz(lesson)


@cache
def quizzes() -> dict[str, list[dict[str, Any]]]:
    return tomllib.loads(Path(__file__).with_name("quizzes.toml").read_text(encoding="utf-8"))


def _question(number: int, question: dict[str, Any]) -> str:
    (right, why), *others = question["options"]
    options = [folded(tr(text), paragraph(f"✗ {tr(why_not)}"), kind="no") for text, why_not in others]
    place = crc32(question["ask"].encode("utf-8")) % (len(others) + 1)  # Mixed, but the same on every run.
    options.insert(place, folded(tr(right), paragraph(f"✓ {tr(why)}"), kind="yes"))
    return f"<p><strong>{number}. {inline(tr(question['ask']))}</strong></p>{''.join(options)}"
