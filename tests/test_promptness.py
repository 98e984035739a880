"""An installed course makes any Jupyter server send a kernel's messages without delay."""

import os
import subprocess
import sys

import pytest

# A server is a singleton that takes over signals, so it gets a process of its own.
PROBE = """
import asyncio, socket, sys
from jupyter_server.serverapp import ServerApp
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection
from tornado.websocket import websocket_connect

async def main():
    server = ServerApp.instance()
    server.initialize(["--ip=127.0.0.1", "--port=0", "--IdentityProvider.token=t"], find_extensions=sys.argv[1] == "1")
    await asyncio.sleep(0)
    kernel = await server.kernel_manager.start_kernel()
    client = await websocket_connect(f"ws://127.0.0.1:{server.port}/api/kernels/{kernel}/channels?token=t")
    await client.read_message()
    (connection,) = ZMQChannelsWebsocketConnection._open_sockets
    line = connection.websocket_handler.ws_connection.stream.socket
    print(bool(line.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)))
    await server.kernel_manager.shutdown_all(now=True)

asyncio.run(main())
"""


@pytest.mark.parametrize("with_extensions", [True, False])
def test_the_kernels_websocket_holds_nothing_back(tmp_path, with_extensions):
    private = {f"JUPYTER_{name}_DIR": str(tmp_path / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    command = [sys.executable, "-c", PROBE, str(int(with_extensions))]
    probe = subprocess.run(command, cwd=tmp_path, env=os.environ | private, capture_output=True, timeout=120)
    assert probe.stdout.strip() == str(with_extensions).encode(), probe.stderr
