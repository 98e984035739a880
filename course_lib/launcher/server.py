"""How the course's Jupyter servers differ from a plain one. All of it is passed at the start, and none is installed."""

import os
from pathlib import Path
from typing import Any

import zmq
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from traitlets import default

from course_lib.support.paths import WORKSPACE_MARK

HERE = Path(__file__).parent
KERNELS = HERE / "kernels"


class EncryptedKernels(AsyncMappingKernelManager):
    """Encrypts what passes between the server and its kernels, unless Jupyter's own configuration says otherwise."""

    @default("transport_encryption")
    def _wherever_possible(self) -> str:
        return "auto" if zmq.has("curve") else "disabled"


class PromptConnection(ZMQChannelsWebsocketConnection):
    """Passes each of a kernel's messages to the browser at once.

    By default TCP holds a small message back until the last one has been acknowledged. While a slider is
    being dragged, that adds 40 ms to every frame.
    """

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()


def options_for(folder: Path) -> list[str]:
    """The command-line options of a server whose workspace is `folder`."""
    return [
        f"--ServerApp.kernel_manager_class={__name__}.{EncryptedKernels.__name__}",
        f"--ServerApp.kernel_websocket_connection_class={__name__}.{PromptConnection.__name__}",
        f"--LabApp.app_settings_dir={HERE / 'settings'}",
        f"--LabApp.workspaces_dir={folder / WORKSPACE_MARK / 'layout'}",
    ]


def environment_for(folder: Path) -> dict[str, str]:
    """Its variables. Jupyter looks here first for `kernels/`, `voila/` and the extensions to load."""
    paths = {name: [str(HERE), os.getenv(name)] for name in ("JUPYTER_PATH", "JUPYTER_CONFIG_PATH")}
    return {"KHUTWA_WORKSPACE": str(folder)} | {name: os.pathsep.join(filter(None, paths[name])) for name in paths}
