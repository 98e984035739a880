"""A Jupyter server extension: save each explorer as its picture.

A saved widget refers to a kernel that will be gone tomorrow, and would reopen as an error.
"""

from typing import Any

from tornado.ioloop import IOLoop

WIDGET = "application/vnd.jupyter.widget-view+json"


def keep_stills(notebook: dict[str, Any]) -> None:
    """Drop the live half of the course's own widgets. A student's other widgets are left alone."""
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            if output.get("metadata", {}).get("khutwa", {}).get("still"):
                output["data"].pop(WIDGET, None)


def _before_save(model: dict[str, Any], **_: Any) -> None:
    if model.get("type") == "notebook" and model.get("content"):
        keep_stills(model["content"])


def _load_jupyter_server_extension(server: Any) -> None:
    # Wait until every extension has loaded, because jupytext's replaces the contents manager.
    IOLoop.current().add_callback(lambda: server.contents_manager.register_pre_save_hook(_before_save))


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
