"""A lesson's closing questions, as two cards.

A cell's output is the practice card, which needs no script and says that it saves nothing. In JupyterLab the
course's extension shows the live card in its place, and sends each choice back: see `progress/live.py`.
"""

import json
from dataclasses import dataclass
from hashlib import sha256
from html import escape

from course_lib.errors import CourseError
from course_lib.progress.questions import RIGHT, Question, key_of, quizzes
from course_lib.progress.tries import Tries
from course_lib.support.cards import card, folded, inline, paragraph
from course_lib.support.language import tr


@dataclass(frozen=True)
class Quiz:
    lesson: str

    def __repr__(self) -> str:
        return tr("Quiz")

    def _repr_html_(self) -> str:
        return practice_card(self.lesson)


def quiz(lesson: str) -> Quiz:
    """The questions of a lesson, such as "04"."""
    if lesson not in quizzes():
        raise CourseError(
            tr("There is no quiz {name}. Choose from: {known}.", name=repr(lesson), known=", ".join(quizzes()))
        )
    return Quiz(lesson)


def practice_card(lesson: str) -> str:
    note = tr("For practice only: the answers that you choose on this page are not saved.")
    parts = [f'<p data-quiz="{lesson}"><em>{inline(note)}</em></p>']
    for number, question in enumerate(quizzes()[lesson], 1):
        parts += [_asked(number, question), *(_explained(question, option) for option in _order(question, 1))]
    return card("quiz", *parts)


def live_card(tries: Tries) -> str:
    parts = [paragraph(tr("Your first choice for each question is saved. To pass, get them all right in one try."))]
    for number, (key, question) in enumerate(tries.questions.items(), 1):
        options = "".join(_option(tries, key, option) for option in _order(question, tries.number))
        parts += [_asked(number, question), f'<div role="group" data-place="{key}" tabindex="-1">{options}</div>']
    parts.append(f'<p role="status"><strong>{inline(standing(tries))}</strong></p>')
    if tries.finished and tries.right < len(tries.questions):
        parts.append(paragraph(tr("Look back at the lesson for what you missed. Your first score is kept.")))
        parts.append(_button(tr("Try again"), "again", {"try": tries.number}))
    return card("quiz", *parts)


def standing(tries: Tries) -> str:
    """Where a student stands, for the quiz and for the map."""
    total, said = len(tries.questions), []
    if tries.passed:
        said.append(tr("✓ Quiz passed."))
    elif tries.finished:
        said.append(tr("Not passed yet."))
    if score := tries.first_score:
        said.append(tr("First try: {right} of {total} right.", right=score[0], total=score[1]))
    if tries.finished and tries.earlier:
        said.append(tr("Try {number}: {right} of {total} right.", number=tries.number, right=tries.right, total=total))
    elif not tries.finished and (tries.choices or tries.earlier):
        said.append(tr("Answered: {done} of {total}.", done=len(tries.choices), total=total))
    return " ".join(said) or tr("Not started.")


def _asked(number: int, question: Question) -> str:
    return f"<p><strong>{number}. {inline(tr(question['ask']))}</strong></p>"


def _order(question: Question, try_number: int) -> list[int]:
    """Mixed afresh for each try, but the same on every run and in every language."""
    places = range(len(question["options"]))
    return sorted(places, key=lambda option: sha256(f"{key_of(question)} {try_number} {option}".encode()).digest())


def _option(tries: Tries, key: str, option: int) -> str:
    """After a wrong choice the other options stay shut, so that the next try still has a question to ask."""
    question, chosen = tries.questions[key], tries.choices.get(key)
    text, why = map(tr, question["options"][option])
    if option == chosen:
        kind, mark = _verdict(option)
        choice = inline(tr("Your choice: {option}", option=text))
        return f'<div class="khutwa-{kind} khutwa-chosen">{choice}{paragraph(f"{mark} {why}")}</div>'
    if chosen == RIGHT:
        return _explained(question, option)
    return _button(text, "option", {"try": tries.number, "question": key, "option": option} if chosen is None else None)


def _explained(question: Question, option: int) -> str:
    text, why = map(tr, question["options"][option])
    kind, mark = _verdict(option)
    return folded(text, paragraph(f"{mark} {why}"), kind=kind)


def _verdict(option: int) -> tuple[str, str]:
    return ("yes", "✓") if option == RIGHT else ("no", "✗")


def _button(text: str, kind: str, sends: dict[str, object] | None) -> str:
    action = f'data-sends="{escape(json.dumps(sends))}"' if sends else "disabled"
    return f'<button type="button" class="khutwa-{kind}" {action}>{inline(text)}</button>'
