"""The quizzes' questions. They are written in `quizzes.toml`, the right option first."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any
from zlib import crc32

Question = dict[str, Any]
RIGHT = 0


@cache
def quizzes() -> dict[str, list[Question]]:
    return tomllib.loads(Path(__file__).with_name("quizzes.toml").read_text(encoding="utf-8"))


def key_of(question: Question) -> str:
    """A question's name in a student's record. It changes with the wording, so a choice never lands on other words."""
    words = "\n".join([question["ask"], *(text for text, _ in question["options"])])
    return f"{crc32(words.encode('utf-8')):08x}"
