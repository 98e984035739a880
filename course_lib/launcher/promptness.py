"""A Jupyter server extension: pass each of a kernel's messages to the browser at once.

By default TCP holds a small message back until the last one has been acknowledged. While a slider is
being dragged, that adds 40 ms to every frame.
"""

from typing import Any


def _load_jupyter_server_extension(server: Any) -> None:
    class PromptConnection(server.kernel_websocket_connection_class):
        def connect(self) -> Any:
            self.websocket_handler.set_nodelay(True)
            return super().connect()

    server.web_app.settings["kernel_websocket_connection_class"] = PromptConnection


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
