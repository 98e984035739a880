"""`check`: judge a student's function, record a pass, and show the verdict with hints."""

from dataclasses import dataclass
from typing import Any

from course_lib.exercises.answers import judge_afresh, remember
from course_lib.exercises.bank import find
from course_lib.exercises.diagnosis import Outcome, judge
from course_lib.support.cards import card, folded, listing, paragraph
from course_lib.support.language import tr

MARKS = {"not attempted": "☐", "right": "✓", "known mistake": "✗", "wrong": "✗"}


@dataclass(frozen=True, repr=False)
class Result:
    outcome: Outcome
    mistake: str | None  # The id of a known mistake.
    message: str
    html: str

    @property
    def passed(self) -> bool:
        return self.outcome == "right"

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        return self.html


def check(name: str, function: Any) -> Result:
    """Try a function on several inputs. Whatever is wrong with it, this does not raise."""
    exercise = find(name)
    judge_afresh()
    verdict = judge(exercise, function)
    message = verdict.message
    solution = listing(exercise.solution_text())
    if verdict.outcome == "right":
        if not remember(name, function):
            message += " " + tr(
                "Your progress could not be saved: this is not a course folder, or it cannot be written to."
            )
        more = folded(tr("Compare with the course's solution"), solution)
    else:
        first, second = (paragraph(tr(hint)) for hint in exercise.hints)
        more = folded(tr("A hint"), first, folded(tr("A stronger hint"), second, folded(tr("The solution"), solution)))
    headline = paragraph(f"{MARKS[verdict.outcome]} {message}")
    title = tr("What your function printed, and under it what it was given:") if verdict.printed else ""
    printed = title and paragraph(title) + listing(verdict.printed)
    html = card(verdict.outcome.replace(" ", "-"), headline, listing(verdict.evidence), printed, more)
    mistake = None if verdict.outcome == "right" else verdict.mistake
    return Result(
        verdict.outcome, mistake, "\n".join(filter(None, [message, verdict.evidence, title, verdict.printed])), html
    )
