"""Run JupyterLab for one person, on this machine only."""

import os
from pathlib import Path
from urllib.parse import quote


def open_lab(folder: Path, page: str, port: int | None, browser: bool) -> None:
    """Serve `folder` until the user stops it, opening at `page`, a path inside it."""
    from jupyterlab.labapp import LabApp

    os.environ["KHUTWA_WORKSPACE"] = str(folder)
    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={folder}",
            "--ServerApp.ip=127.0.0.1",
            "--ServerApp.allow_root=True",  # Containers and classroom images often have no other user.
            f"--LabApp.default_url=/lab/tree/{quote(page)}",
            "--LabApp.extension_manager=readonly",
            *([] if port is None else [f"--ServerApp.port={port}"]),
            *([] if browser else ["--no-browser"]),
        ]
    )
