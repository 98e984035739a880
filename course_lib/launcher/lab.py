"""Run a Jupyter server for one person, on this machine only."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jupyter_server.serverapp import ServerApp
from traitlets.config import Config

from course_lib.launcher.identity import FolderIdentity, new_token
from course_lib.launcher.server import environment_for, options_for
from course_lib.support.language import in_languages, translatable

# What the browser needs beyond Jupyter itself.
EXTENSIONS = ["khutwa", "anywidget", "@jupyter-widgets/jupyterlab-manager"]


def open_lab(folder: Path, page: str, port: int | None, browser: bool, language: str | None) -> None:
    """Serve `folder` in JupyterLab, opening at `page`, a path inside it."""
    serve(folder, f"/lab/tree/{quote(page)}", port, browser, language, {"LabApp": {"extension_manager": "readonly"}})


def serve(
    folder: Path, page: str, port: int | None, browser: bool, language: str | None, settings: dict[str, Any]
) -> None:
    """Run until the user stops it. Every visitor is asked for the token in the address that is printed."""
    os.environ.update(environment_for(folder))
    token = new_token(folder)
    config = Config(settings)
    config.FolderIdentity.token = token
    config.Application.log_level = "ERROR"  # For the server and for each of its extensions.
    config.ServerApp.update(
        root_dir=str(folder),
        default_url=page,
        ip="127.0.0.1",
        allow_root=True,  # Containers and classroom images often have no other user.
        open_browser=browser,
        identity_provider_class=FolderIdentity,
        jpserver_extensions={"jupyterlab": True, "notebook_shim": False},  # The shim prints a warning as it loads.
        **({} if port is None else {"port": port}),
    )
    server = ServerApp.instance(config=config)
    server.initialize(options_for(folder))
    print(in_languages(language, translatable("The course is at this address:")))
    print(f"\n    {server.connection_url.rstrip('/')}{page}?token={token}\n", flush=True)
    server.start()
