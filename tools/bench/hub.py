"""A class on a real JupyterHub, on loopback: everybody runs a lesson and moves a slider at once.

The hub reads the shipped configuration. Only what needs root is replaced: students get tokens and home
folders, not system accounts. They send a browser's messages through the hub's proxy, but paint nothing,
since a class's browsers do not run on its server.
"""

import asyncio
import json
import os
import random
import secrets
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import psutil
from jupyter_client.session import Session
from jupyter_server.services.kernels.connection.base import deserialize_msg_from_ws_v1, serialize_msg_to_ws_v1
from tornado.httpclient import AsyncHTTPClient, HTTPClientError, HTTPRequest
from tornado.websocket import websocket_connect

from course_lib.launcher.solved import solved
from course_lib.support.lessons import lessons
from course_lib.support.paths import COURSE
from tools.bench.rows import Row, shown

STUDENTS, MOVES = 20, 30
PROXY = "configurable-http-proxy"
# Half of the class takes each lesson: its slider, the slider's trait, and the values that they give it.
LESSONS = {
    "ar/04_learning_rate": ("SelectionSliderModel", "index", range(10, 30)),
    "en/10_neighbors": ("IntSliderModel", "value", range(6, 26)),
}
WITHOUT_ROOT = """
load_subconfig("jupyterhub_config.py", path={shipped!a})
c.JupyterHub.authenticator_class = "null"
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {homes!a}
c.Spawner.args.append("--allow-root")
c.JupyterHub.bind_url, c.JupyterHub.hub_bind_url, c.ConfigurableHTTPProxy.api_url = {addresses!a}
c.JupyterHub.services = [dict(name="bench", api_token={token!a})]
c.JupyterHub.load_roles = [dict(name="bench", services=["bench"], scopes=["admin:users", "admin:servers", "tokens"])]
"""


@dataclass
class Hub:
    address: str
    token: str
    homes: Path
    process: psutil.Process

    async def ask(self, path: str, token: str = "", body: dict | None = None) -> Any:
        """A GET, or with a body a POST. With no token, it is the administrator's."""
        reply = await AsyncHTTPClient(max_clients=100).fetch(
            self.address + path,
            method="GET" if body is None else "POST",
            body=None if body is None else json.dumps(body),
            headers={"Authorization": f"token {token or self.token}"},
            request_timeout=600,
        )
        return json.loads(reply.body) if reply.body.startswith(b"{") else reply.body

    def processes(self) -> list[psutil.Process]:
        return [self.process, *self.process.children(recursive=True)]

    def megabytes(self) -> float:
        """Memory that several processes share is counted once, where the system can tell."""
        sizes = [process.memory_full_info() for process in self.processes()]
        return sum(getattr(size, "pss", size.uss) for size in sizes) / 2**20

    def core_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self.processes())


@contextmanager
def running_hub() -> Iterator[Hub]:
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        listeners = [socket.create_server(("127.0.0.1", 0)) for _ in range(3)]
        addresses = [f"http://127.0.0.1:{listener.getsockname()[1]}" for listener in listeners]
        for listener in listeners:
            listener.close()
        token, log = secrets.token_hex(), Path(scratch, "log")
        settings = WITHOUT_ROOT.format(
            shipped=str(COURSE / "hub"), homes=f"{scratch}/{{username}}", addresses=addresses, token=token
        )
        Path(scratch, "bench.py").write_text(settings, encoding="ascii")
        with log.open("wb") as output:
            command = [sys.executable, "-m", "jupyterhub", "-f", "bench.py"]
            process = psutil.Popen(command, cwd=scratch, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        hub = Hub(addresses[0], token, Path(scratch), process)
        try:
            while "JupyterHub is now running" not in (text := log.read_text(encoding="utf-8", errors="replace")):
                if process.poll() is not None:
                    raise RuntimeError(f"The hub did not start:\n{text}")
                time.sleep(0.1)
            yield hub
        finally:
            parts = hub.processes() if process.poll() is None else []
            for stop in (psutil.Process.terminate, psutil.Process.kill):
                for part in parts:
                    with suppress(psutil.NoSuchProcess):
                        stop(part)
                parts = psutil.wait_procs(parts, timeout=5)[1]
            process.wait()


class Student:
    def __init__(self, hub: Hub, number: int) -> None:
        self.hub, self.name, self.lesson = hub, f"student{number:02}", list(LESSONS)[number % len(LESSONS)]
        self.session, self.chance, self.slider, self.value = Session(), random.Random(number), "", 0

    async def arrive(self) -> None:
        user = f"/hub/api/users/{self.name}"
        await self.hub.ask(user, body={})
        self.token = (await self.hub.ask(f"{user}/tokens", body={}))["token"]
        await self.hub.ask(f"{user}/server", body={})
        await self.hub.ask(f"{user}/server/progress")  # Ends when the server is ready.

    async def run_lesson(self) -> None:
        """Run every cell, with the exercises solved and signed with the student's name."""
        api = f"/user/{self.name}/api"
        notebook = solved((await self.hub.ask(f"{api}/contents/{self.lesson}.ipynb", self.token))["content"])
        kernel = await self.hub.ask(f"{api}/kernels", self.token, {"path": self.lesson.split("/")[0]})
        address = f"{self.hub.address.replace('http', 'ws')}{api}/kernels/{kernel['id']}/channels"
        request = HTTPRequest(address, headers={"Authorization": f"token {self.token}"}, request_timeout=600)
        self.socket = await websocket_connect(request, subprotocols=["v1.kernel.websocket.jupyter.org"])
        model, trait, _ = LESSONS[self.lesson]
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code":
                code = cell["source"].replace("):\n", f"):  # {self.name}\n")
                for kind, content in await self._exchange("execute_request", {"code": code, "silent": False}):
                    if kind == "comm_open" and content["data"]["state"]["_model_name"] == model and not self.slider:
                        self.slider, self.value = content["comm_id"], content["data"]["state"][trait]

    async def move(self, pause: float) -> list[float]:
        """Seconds from each move of the slider to its frame, with about `pause` seconds between moves."""
        (_, trait, values), laps = LESSONS[self.lesson], []
        for _ in range(MOVES):
            await asyncio.sleep(self.chance.uniform(0, 2 * pause))
            self.value = self.chance.choice([value for value in values if value != self.value])
            change = {"method": "update", "state": {trait: self.value}, "buffer_paths": []}
            start = time.perf_counter()
            replies = await self._exchange("comm_msg", {"comm_id": self.slider, "data": change})
            laps.append(time.perf_counter() - start)
            if not any(kind == "comm_msg" and content["data"]["method"] == "custom" for kind, content in replies):
                raise RuntimeError(f"{self.name}'s slider drew nothing.")
        return laps

    def has_own_progress(self, exercises: int) -> bool:
        """All of the lesson's passes are there, and each is signed by this student."""
        passes = list(self.hub.homes.glob(f"{self.name}/my-course/.khutwa/progress/*/*.py"))
        return len(passes) == exercises and all(self.name in file.read_text(encoding="utf-8") for file in passes)

    async def is_refused_by(self, other: "Student") -> bool:
        try:
            await self.hub.ask(f"/user/{other.name}/api/contents", self.token)
        except HTTPClientError as refusal:
            return refusal.code == 403
        return False

    async def _exchange(self, kind: str, content: dict) -> list[tuple[str, dict]]:
        """Send one message, and gather what the kernel says until it is idle again."""
        request, replies = self.session.msg(kind, content), list[tuple[str, dict]]()
        await self.socket.write_message(serialize_msg_to_ws_v1(request, "shell", self.session.pack), binary=True)
        while not replies or replies[-1][1].get("execution_state") != "idle":
            _, parts = deserialize_msg_from_ws_v1(await asyncio.wait_for(self.socket.read_message(), 120))
            header, parent, _, reply = map(json.loads, parts[:4])
            if header["msg_type"] == "error":
                raise RuntimeError(f"{self.name}: {reply['ename']}: {reply['evalue']}")
            if parent.get("msg_id") == request["msg_id"]:
                replies.append((header["msg_type"], reply))
        return replies


async def _teach(hub: Hub, size: int) -> list[Row]:
    students, found = [Student(hub, number) for number in range(size)], []
    empty = hub.megabytes()
    for what, step in [("every server has started", Student.arrive), ("every lesson has run", Student.run_lesson)]:
        start = time.perf_counter()
        await asyncio.gather(*map(step, students))
        found.append(Row(f"Hub, {size} students at once: until {what}", shown(time.perf_counter() - start)))

    alone = [await student.move(0) for student in students[: len(LESSONS)]]
    for what, pause in [("a move a second", 1.0), ("dragging without a pause", 0.0)]:
        before = hub.core_seconds()
        laps = await asyncio.gather(*(student.move(pause) for student in students))
        for number, lesson in enumerate(LESSONS):
            ours, floor = _middle_and_slow(laps[number :: len(LESSONS)]), _middle_and_slow([alone[number]])
            found.append(Row(f"Hub, {lesson}, all {what}: move to frame, median / 95%", ours, f"{floor} alone"))
        found.append(Row("… processor time for a move", shown((hub.core_seconds() - before) / size / MOVES)))
    found.append(Row("Hub: memory with no student", f"{empty:.0f} MB"))
    found.append(Row("Hub: memory for each student, one lesson open", f"{(hub.megabytes() - empty) / size:.0f} MB"))

    exercises = {f"{code}/{lesson.name}": len(lesson.exercises) for code in ("ar", "en") for lesson in lessons(code)}
    own = sum(student.has_own_progress(exercises[student.lesson]) for student in students)
    refused = sum([await student.is_refused_by(students[n - 1]) for n, student in enumerate(students)])
    for what, count in [("whose progress is whole and their own", own), ("refused by a classmate's server", refused)]:
        found.append(Row(f"Hub: students {what}", f"{count} of {size}", target="all", met=count == size))
    kernels = [words for words in map(psutil.Process.cmdline, hub.processes()) if "ipykernel_launcher" in words]
    portless = sum(json.loads(Path(words[-1]).read_bytes())["transport"] == "ipc" for words in kernels)
    found.append(Row("Hub: kernels that compete for no port", f"{portless} of {size}", "", "", "all", portless == size))
    return found


def _middle_and_slow(laps: list[list[float]]) -> str:
    return " / ".join(map(shown, np.percentile(laps, [50, 95])))


def obstacle() -> str:
    """Why no hub can run here, if none can."""
    if os.name == "nt":
        return "JupyterHub does not run on Windows"
    return "" if shutil.which(PROXY) else f"JupyterHub needs its proxy: npm install --global {PROXY}"


def rows(size: int = STUDENTS) -> Iterator[Row]:
    if obstacle():
        yield Row("Hub", obstacle())
        return
    with running_hub() as hub:
        yield from asyncio.run(_teach(hub, size))
