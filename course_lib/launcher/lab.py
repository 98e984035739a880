"""Run a Jupyter server for one person, on this machine only."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

# What the browser needs beyond Jupyter itself.
EXTENSIONS = ["khutwa", "anywidget", "@jupyter-widgets/jupyterlab-manager"]


def open_lab(folder: Path, page: str, port: int | None, browser: bool) -> None:
    """Serve `folder` in JupyterLab, opening at `page`, a path inside it."""
    from jupyterlab.labapp import LabApp

    options = [f"--LabApp.default_url=/lab/tree/{quote(page)}", "--LabApp.extension_manager=readonly"]
    serve(LabApp, folder, port, browser, options)


def serve(application: Any, folder: Path, port: int | None, browser: bool, options: list[str], **more: Any) -> None:
    """Run until the user stops it. Jupyter asks every visitor for the token in the address that it prints."""
    os.environ["KHUTWA_WORKSPACE"] = str(folder)
    application.launch_instance(
        [
            f"--ServerApp.root_dir={folder}",
            "--ServerApp.ip=127.0.0.1",
            "--ServerApp.allow_root=True",  # Containers and classroom images often have no other user.
            "--ServerApp.open_browser=True" if browser else "--no-browser",
            *([] if port is None else [f"--ServerApp.port={port}"]),
            *options,
        ],
        **more,
    )
