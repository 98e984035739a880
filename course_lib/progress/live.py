"""The cards that must be true at this moment. The labextension asks for them, and shows them in place of saved ones.

The course's own server answers, so no kernel is needed. Under a plain `jupyter lab`, the notebook's kernel does.
"""

import json
from pathlib import Path
from typing import Any

from course_lib.progress.course_map import live_map
from course_lib.progress.questions import quizzes
from course_lib.progress.quiz import live_card, practice_card
from course_lib.progress.tries import Tries
from course_lib.support.cards import card, inline, link
from course_lib.support.copies import newest
from course_lib.support.language import languages, speaking, tr
from course_lib.support.paths import workspace


class BadRequest(ValueError):
    pass


def reply(route: str, notebook: Path, query: dict[str, str], choice: Any = None) -> dict[str, str]:
    """A card's `html`, and a `problem` if a choice could not be saved."""
    language = query.get("language", notebook.parent.name)
    with speaking(language if language in languages() else "en"):
        match route.split("/"):
            case ["map"]:
                return {"html": live_map(notebook.parent)}
            case ["quiz", lesson] if lesson in quizzes():
                return _quiz(Tries(lesson, notebook.parent), notebook, choice)
            case ["newer"]:
                return {"html": _announcement(notebook, query.get("edition"))}
    raise BadRequest(route)


def reply_from_kernel(request: str) -> Any:
    from IPython.display import JSON

    route, query, body = json.loads(request)
    return JSON(reply(route, Path.cwd() / Path(query["path"]).name, query, body and json.loads(body)))


def _quiz(tries: Tries, notebook: Path, choice: Any) -> dict[str, str]:
    match choice:
        case None:
            saved = True
        case {"try": int(number)} if number != tries.number:  # From a tab that is behind. The reply updates it.
            saved = True
        case {"try": int(), "question": str(key), "option": int(option)}:
            saved = tries.choose(key, option)
        case {"try": int(), **rest} if not rest:
            saved = tries.start_again()
        case _:
            raise BadRequest(choice)
    html = live_card(tries) if workspace(notebook.parent) else practice_card(tries.lesson)
    problem = "" if saved else tr("That was not saved: your course folder is full, or cannot be written to.")
    return {"html": html, "problem": problem}


def _announcement(notebook: Path, edition: str | None) -> str:
    """Of a newer copy of the notebook, whose own edition is `edition`."""
    home = workspace(notebook.parent)
    copy = home and newest(home, notebook)
    if not copy or copy.file == notebook or copy.edition == edition:
        return ""
    news = inline(tr("This lesson has a newer version. Your work stays here, as you left it."))
    return card("newer", f"{news} {link(tr('Open the newer version'), copy.file.name)}")
