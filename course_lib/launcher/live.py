"""A Jupyter server extension: the cards that must be true at this moment, whether or not a kernel is running.

The labextension asks for them, and shows them in place of the saved ones. Each reply holds a card's `html`, and a
`problem` if a choice could not be saved. Every Jupyter server beside the course loads this module, so the rest of
the course is imported only when a lesson asks for a card.
"""

import asyncio
import os
from importlib import import_module
from pathlib import Path
from typing import Any

from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import APIHandler
from jupyter_server.utils import url_path_join
from tornado.web import HTTPError, authenticated

from course_lib.cards import card, inline, link
from course_lib.copies import newest
from course_lib.language import languages, speaking, tr
from course_lib.paths import workspace


class CardHandler(APIHandler):
    """`path` names the notebook that asks, and `language` the card's language."""

    auth_resource = "contents"

    @property
    def notebook(self) -> Path:
        root = Path(self.contents_manager.root_dir)
        path = Path(os.path.normpath(root / self.get_query_argument("path")))
        if root not in path.parents:
            raise HTTPError(404)
        return path

    @property
    def language(self) -> str:
        code = self.get_query_argument("language", self.notebook.parent.name)
        return code if code in languages() else "en"


class ProgressHandler(CardHandler):
    async def prepare(self) -> None:  # type: ignore[override]
        await super().prepare()
        # The first import takes seconds on a slow machine, just as the lesson is waiting for its kernel.
        await asyncio.to_thread(import_module, "course_lib.exercises.course_map")


class MapHandler(ProgressHandler):
    @authenticated
    @authorized
    def get(self) -> None:
        from course_lib.exercises.course_map import live_map

        with speaking(self.language):
            self.finish({"html": live_map(self.notebook.parent)})


class QuizHandler(ProgressHandler):
    @authenticated
    @authorized
    def get(self, lesson: str) -> None:
        self._reply(self._tries(lesson))

    @authenticated
    @authorized
    def post(self, lesson: str) -> None:
        tries = self._tries(lesson)
        match self.get_json_body():
            case {"try": int(number)} if number != tries.number:  # From a tab that is behind. The reply updates it.
                self._reply(tries)
            case {"try": int(), "question": str(key), "option": int(option)}:
                self._reply(tries, saved=tries.choose(key, option))
            case {"try": int(), **rest} if not rest:
                self._reply(tries, saved=tries.start_again())
            case _:
                raise HTTPError(400)

    def _tries(self, lesson: str) -> Any:
        from course_lib.exercises.questions import quizzes
        from course_lib.exercises.tries import Tries

        if lesson not in quizzes():
            raise HTTPError(404)
        return Tries(lesson, self.notebook.parent)

    def _reply(self, tries: Any, saved: bool = True) -> None:
        from course_lib.exercises.quiz import live_card, practice_card

        with speaking(self.language):
            html = live_card(tries) if workspace(self.notebook.parent) else practice_card(tries.lesson)
            problem = "" if saved else tr("That was not saved: your course folder is full, or cannot be written to.")
            self.finish({"html": html, "problem": problem})


class NewerHandler(CardHandler):
    @authenticated
    @authorized
    def get(self) -> None:
        """Announce a newer copy of the notebook, whose own edition is `edition`."""
        home, html = workspace(self.notebook.parent), ""
        copy = home and newest(home, self.notebook)
        if copy and copy.file != self.notebook and copy.edition != self.get_query_argument("edition"):
            with speaking(self.language):
                news = inline(tr("This lesson has a newer version. Your work stays here, as you left it."))
                html = card("newer", f"{news} {link(tr('Open the newer version'), copy.file.name)}")
        self.finish({"html": html})


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    routes = {"map": MapHandler, r"quiz/(\w+)": QuizHandler, "newer": NewerHandler}
    handlers = [(url_path_join(server.base_url, "khutwa", route), handler) for route, handler in routes.items()]
    server.web_app.add_handlers(".*$", handlers)
