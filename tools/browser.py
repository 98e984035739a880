"""Drive the real course in a real browser: for the tests, the benchmark and the screenshots."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

import psutil
from playwright.sync_api import Browser, Locator, Page, sync_playwright

KHUTWA = [sys.executable, "-m", "course_lib.launcher"]
LAB = [  # Plain JupyterLab, which asks the internet for nothing.
    *[sys.executable, "-m", "jupyterlab", "--no-browser", "--ip=127.0.0.1", "--allow-root"],
    *["--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"],
]
BROWSERS = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
ADDRESS = re.compile(r"http://127\.0\.0\.1:(\d+)/\S*\?token=\w+")


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, [os.environ.get("KHUTWA_CHROMIUM", ""), *BROWSERS])), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)
        yield browser
        browser.close()


@contextmanager
def serving(
    command: Sequence[str | Path], cwd: Path | None = None, patience: float = 120, home: Path | None = None
) -> Iterator[str]:
    """Run a command that starts a Jupyter server, with settings of its own. Yields the address that it prints.

    Those settings, and what it prints, in `log`, are kept in `home` if one is given.
    """
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        private = {f"JUPYTER_{name}_DIR": str(Path(home or scratch, name)) for name in ("CONFIG", "DATA", "RUNTIME")}
        log = Path(home or scratch, "log")
        with log.open("wb") as output:
            server = subprocess.Popen(
                command, cwd=cwd, env=os.environ | private, stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )
        try:
            deadline = time.monotonic() + patience
            while not (address := _listening(text := log.read_text(encoding="utf-8", errors="replace"))):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The server did not start:\n{text}")
                time.sleep(0.01)
            yield address
        finally:
            with suppress(psutil.NoSuchProcess):
                for process in [*psutil.Process(server.pid).children(recursive=True), server]:
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
            server.wait()


def _listening(log: str) -> str | None:
    """A server prints its address a moment before it listens there."""
    if found := ADDRESS.search(log):
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", int(found[1]))):
            return found[0]
    return None


class Notebook:
    """One notebook, open alone in JupyterLab."""

    def __init__(self, browser: Browser, address: str, path: str, **screen: Any) -> None:
        self.page: Page = browser.new_page(viewport={"width": 1366, "height": 768}, **screen)
        self.page.set_default_timeout(60_000)
        server, token = address.split("/lab")[0], address.split("?")[1]
        self.url = f"{server}/lab/tree/{quote(path)}?reset&{token}"
        self.cells = self.page.locator(".jp-NotebookPanel:not(.lm-mod-hidden) .jp-Cell")
        self.open()

    def open(self) -> None:
        self.page.goto(self.url)
        self.cells.locator(".jp-RenderedMarkdown").first.wait_for()
        self.page.locator("#jp-main-statusbar").get_by_text("| Idle").wait_for()  # Until then, Run does nothing.
        self.wait_until_idle()
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def wait_until_idle(self) -> None:
        self.page.locator('.jp-NotebookPanel:not(.lm-mod-hidden) [data-status="idle"]').wait_for(state="attached")
        self.page.wait_for_function(
            "![...document.querySelectorAll('.jp-InputPrompt')].some(p => p.textContent.includes('*'))"
        )

    def menu(self, *labels: str) -> None:
        self.page.locator(".lm-MenuBar-itemLabel").get_by_text(labels[0], exact=True).click()
        for label in labels[1:]:
            self.page.locator(".lm-Menu-itemLabel").get_by_text(label, exact=True).click()

    def run_all(self) -> None:
        self.menu("Run", "Run All Cells")
        self.page.wait_for_timeout(300)
        self.wait_until_idle()

    def cell(self, text: str) -> Locator:
        """The last code cell that holds this text, scrolled into view."""
        code = self.page.locator(".jp-InputArea-editor", has_text=text)
        cell = self.page.locator(".jp-NotebookPanel:not(.lm-mod-hidden) .jp-CodeCell", has=code).last
        cell.evaluate("cell => cell.scrollIntoView({block: 'center'})")
        return cell

    def rewrite(self, text: str, code: str) -> Locator:
        """Type over the cell that holds `text`, and run it."""
        cell = self.cell(text)
        number = cell.get_attribute("data-windowed-list-index")
        cell.locator(".cm-content").click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(code)
        self.page.keyboard.press("Control+Enter")
        self.page.wait_for_timeout(300)
        self.wait_until_idle()
        return self.cells.nth(int(number or 0))

    def explorer(self, text: str) -> Locator:
        """The live explorer under the cell that holds this text, once it has painted."""
        explorer = self.cell(text).locator(".khutwa-explorer")
        explorer.locator("canvas[data-frame]").wait_for()
        explorer.scroll_into_view_if_needed()
        return explorer
