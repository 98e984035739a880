"""The course's contents, read from the lessons themselves."""

import re
from dataclasses import dataclass

from course_lib.support.paths import COURSE


@dataclass(frozen=True)
class Lesson:
    name: str  # Such as "04_learning_rate", in every language.
    title: str
    exercises: tuple[str, ...]

    @property
    def number(self) -> str:
        return self.name[:2]


def lessons(language: str) -> list[Lesson]:
    found = []
    for path in sorted(COURSE.glob(f"notebooks/{language}/[0-9][0-9]_*.md")):
        text = path.read_text(encoding="utf-8")
        title = re.findall(r"^# (.+)", text, re.MULTILINE)[0]
        found.append(Lesson(path.stem, title, tuple(re.findall(r'^check\("(\w+)"', text, re.MULTILINE))))
    return found
