"""A student's tries at one quiz. A try takes one choice for each question, and passes if all of them are right."""

import json
from pathlib import Path

from course_lib.progress.questions import RIGHT, key_of, quizzes
from course_lib.progress.records import record, stored

Choices = dict[str, int]  # A question's key, and the place of the chosen option in `quizzes.toml`.


class Tries:
    def __init__(self, lesson: str, near: Path | None = None) -> None:
        self.lesson, self.near = lesson, near
        self.questions = {key_of(question): question for question in quizzes()[lesson]}
        *self.earlier, last = self._read()
        self.choices = {key: option for key, option in last.items() if self._offers(key, option)}

    @property
    def number(self) -> int:
        """The present try's, counted from 1."""
        return len(self.earlier) + 1

    @property
    def finished(self) -> bool:
        return len(self.choices) == len(self.questions)

    @property
    def right(self) -> int:
        return _right(self.choices)

    @property
    def passed(self) -> bool:
        return bool(stored(f"quiz-{self.lesson}", self.near))

    @property
    def first_score(self) -> tuple[int, int] | None:
        """How many of the very first choices were right, and of how many, once they have all been made."""
        first = self.earlier[0] if self.earlier else self.choices
        return (_right(first), len(first)) if self.earlier or self.finished else None

    def choose(self, key: str, option: int) -> bool:
        """Keep a choice, unless this try already has one for the question. Returns False if it could not be saved."""
        if key in self.choices or not self._offers(key, option):
            return True
        choices = self.choices | {key: option}
        if _right(choices) == len(self.questions) and not record(f"quiz-{self.lesson}", near=self.near):
            return False
        return self._write(self.earlier, choices)

    def start_again(self) -> bool:
        """Follow a finished try with an empty one. Returns False if it could not be saved."""
        return not self.finished or self._write([*self.earlier, self.choices], {})

    def _offers(self, key: str, option: int) -> bool:
        return key in self.questions and option in range(len(self.questions[key]["options"]))

    def _read(self) -> list[Choices]:
        if not (file := stored(f"quiz-{self.lesson}.json", self.near)):
            return [{}]
        try:
            return [dict(choices) for choices in json.loads(file.read_bytes())["tries"]] or [{}]
        except (ValueError, KeyError, TypeError):  # Damaged by hand. A pass is a file of its own, and stands.
            return [{}]

    def _write(self, earlier: list[Choices], choices: Choices) -> bool:
        if saved := record(f"quiz-{self.lesson}.json", json.dumps({"tries": [*earlier, choices]}), self.near):
            self.earlier, self.choices = earlier, choices
        return saved


def _right(choices: Choices) -> int:
    return sum(option == RIGHT for option in choices.values())
