"""A Jupyter server extension: encrypt what passes between the server and its kernels, on any system."""

from typing import Any

import zmq


def _load_jupyter_server_extension(server: Any) -> None:
    # Jupyter reads only the list of extensions from a package's settings, so this cannot be one of them.
    sections = server.kernel_manager.section_names()
    if zmq.has("curve") and not any("transport_encryption" in server.config.get(name, {}) for name in sections):
        server.kernel_manager.transport_encryption = "auto"


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
