"""A Jupyter server extension that serves the live cards of `progress/live.py`."""

import os
from pathlib import Path
from typing import Any

from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import APIHandler
from jupyter_server.utils import url_path_join
from tornado.web import HTTPError, authenticated

from course_lib.progress.live import BadRequest, reply


class CardHandler(APIHandler):
    """The query's `path` names the notebook that asks."""

    auth_resource = "contents"

    @authenticated
    @authorized
    def get(self, route: str) -> None:
        self._answer(route, None)

    @authenticated
    @authorized
    def post(self, route: str) -> None:
        self._answer(route, self.get_json_body())

    def _answer(self, route: str, choice: Any) -> None:
        root = Path(self.contents_manager.root_dir)
        notebook = Path(os.path.normpath(root / self.get_query_argument("path")))
        if root not in notebook.parents:
            raise HTTPError(404)
        query = {name: self.get_query_argument(name) for name in self.request.query_arguments}
        try:
            self.finish(reply(route, notebook, query, choice))
        except BadRequest:
            raise HTTPError(400) from None


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.web_app.settings.setdefault("page_config_data", {})["khutwaCards"] = True
    server.web_app.add_handlers(".*$", [(url_path_join(server.base_url, "khutwa", "(.+)"), CardHandler)])
