"""`python -m tools.site.audit`: open every page of `_site/` on a phone-sized screen, and say what is wrong."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any
from urllib.parse import unquote, urlsplit

from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import Browser, Request, Response, ViewportSize

from course_lib.support.paths import COURSE
from tools.browser import chromium

PHONE: ViewportSize = {"width": 375, "height": 667}
MOST_BYTES = 1_000_000


@contextmanager
def served(site: Path) -> Iterator[str]:
    """Serve a site under a sub-path, as GitHub Pages does. Yields its address."""

    class Handler(SimpleHTTPRequestHandler):
        def translate_path(self, path: str) -> str:
            self.directory = str(site)
            return super().translate_path(path.removeprefix("/khutwa")) if path.startswith("/khutwa/") else ""

        def log_message(self, *_: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/khutwa/"
        finally:
            server.shutdown()


def broken_links(site: Path) -> Iterator[str]:
    """Links, pictures, scripts and styles that lead nowhere in the site. Other sites are not asked."""

    @cache
    def parsed(path: Path) -> BeautifulSoup:
        return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")

    site = site.resolve()
    for page in sorted(site.rglob("*.html")):
        for tag in parsed(page).select("[href], [src]"):
            link = urlsplit(str(tag.get("href", tag.get("src"))))
            if link.scheme and tag.name == "a":
                continue
            target = (page.parent / unquote(link.path)).resolve() if link.path else page
            there = target.is_file() and target.is_relative_to(site)
            if not there or (link.fragment and not parsed(target).find(id=link.fragment)):
                yield f"{page.relative_to(site).as_posix()}: broken link {link.geturl()}"


def visit(browser: Browser, address: str, path: str, screen: ViewportSize = PHONE) -> tuple[int, list[str]]:
    """The bytes that a page loads with an empty cache and no compression, and its faults with every fold open."""
    requests: list[Request] = []
    responses: list[Response] = []
    faults: list[str] = []
    with browser.new_page(viewport=screen) as page:
        page.on("request", lambda request: requests.append(request))
        page.on("response", lambda response: responses.append(response))
        page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
        page.goto(address + path, wait_until="networkidle")
        weight = sum(int(response.headers["content-length"]) for response in responses)
        faults += [f"loads {weight:,} bytes"] * (weight >= MOST_BYTES)
        faults += [f"asks for {request.url}" for request in requests if not request.url.startswith(address)]
        faults += [f"cannot load {response.url}" for response in responses if not response.ok]
        faults += ["has a picture with no description"] * page.locator("img:not([alt]), img[alt='']").count()

        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        if (width := page.evaluate("document.documentElement.scrollWidth")) > screen["width"]:
            faults.append(f"is {width} px wide")
        for found in Axe().run(page).response["violations"]:
            if found["impact"] != "minor":
                faults.append(f"axe, {found['impact']}: {found['id']} at {found['nodes'][0]['html'][:120]}")
    return weight, [f"{path}: {fault}" for fault in faults]


def main() -> None:
    site = COURSE / "_site"
    if not site.is_dir():
        sys.exit("There is no _site/. Build it with `python run.py site`.")
    faults = list(broken_links(site))
    with served(site) as address, chromium() as browser:
        for path in sorted(page.relative_to(site).as_posix() for page in site.rglob("*.html")):
            weight, found = visit(browser, address, path)
            print(f"{path:<32}{weight / 1000:>5.0f} kB  {len(found)} faults", flush=True)
            faults += found
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
