"""The server that the launcher starts, and a plain one beside it that the course must leave as it is."""

import json
import os
import subprocess
import sys

import pytest

# A server is a singleton that takes over signals, so it gets a process of its own.
PROBE = """
import asyncio, json, os, socket, sys
from pathlib import Path
from jupyter_server.serverapp import ServerApp
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection
from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import websocket_connect

async def probe(server):
    place, token = f"127.0.0.1:{server.port}", server.identity_provider.token
    name = await server.kernel_manager.start_kernel()
    browser = await websocket_connect(f"ws://{place}/api/kernels/{name}/channels?token={token}")
    await browser.read_message()
    (connection,) = ZMQChannelsWebsocketConnection._open_sockets
    line = connection.websocket_handler.ws_connection.stream.socket
    kernel = server.kernel_manager.get_kernel(name)
    (client := kernel.client()).start_channels()
    imported = await client.execute("import sys; sys.modules['course_lib']", reply=True)
    news = "@jupyterlab/apputils-extension:notification"
    reply = await AsyncHTTPClient().fetch(f"http://{place}/lab/api/settings/{news}?token={token}")
    found = {
        "prompt": bool(line.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)),
        "encrypted": "curve_secretkey" in json.loads(Path(kernel.connection_file).read_bytes()),
        "reminder": imported["content"]["status"] == "ok",
        "no update check": not json.loads(reply.body)["schema"]["properties"]["checkForUpdates"]["default"],
    }
    print(json.dumps(found))
    await server.kernel_manager.shutdown_all(now=True)

ServerApp.start = lambda server: server.io_loop.run_sync(lambda: probe(server))
if sys.argv[1] == "course":
    from course_lib.launcher.command import main
    main(["--no-browser", "--port", "0"])
else:
    ServerApp.launch_instance(["--ip=127.0.0.1", "--port=0"])
"""


@pytest.mark.parametrize("kind", ["course", "plain"])
def test_only_the_courses_server_has_its_settings(tmp_path, kind):
    private = {f"JUPYTER_{name}_DIR": str(tmp_path / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    stranger = tmp_path / "DATA" / "kernels" / "python3"  # The user's own kernel, from another install.
    if kind == "course":
        stranger.mkdir(parents=True)
        (stranger / "kernel.json").write_text('{"argv": ["absent"], "display_name": "Other"}', encoding="utf-8")
    command = [sys.executable, "-c", PROBE, kind]
    probe = subprocess.run(command, cwd=tmp_path, env=os.environ | private, capture_output=True, timeout=120)
    assert probe.returncode == 0, probe.stderr
    wanted = dict.fromkeys(["prompt", "encrypted", "reminder", "no update check"], kind == "course")
    assert json.loads(probe.stdout.splitlines()[-1]) == wanted
