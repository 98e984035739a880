"""`khutwa present` and `khutwa demo`: Voilà shows the slides, in the template under `voila/`."""

from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat.v4 import new_markdown_cell
from tornado.web import RequestHandler

from course_lib.launcher import slides
from course_lib.launcher.lab import EXTENSIONS, serve
from course_lib.support.language import direction, set_language, tr, translatable

TITLES = {"regression": translatable("Linear regression"), "lle": translatable("Locally Linear Embedding (LLE)")}
WIDGETS = "@voila-dashboards/widgets-manager8"


def write_decks(folder: Path, with_text: bool, codes: list[str]) -> None:
    """A notebook for each language and topic, and one that lists them."""
    menu = []
    for code in codes:
        set_language(code)
        links = []
        for topic in slides.lectures():
            nbformat.write((slides.lecture if with_text else slides.demo)(topic), folder / f"{topic}-{code}.ipynb")
            links.append(f"- [{tr(TITLES.get(topic, topic))}]({topic}-{code}.ipynb)")
        menu.append("\n".join([f'<div dir="{direction()}" lang="{code}">\n', *links, "\n</div>"]))
    set_language(codes[0])
    cells = [new_markdown_cell(metadata={"slide": tr("Khutwa")}), *map(new_markdown_cell, menu)]
    nbformat.write(slides.notebook_of(cells), folder / "menu.ipynb")


def present(with_text: bool, topic: str | None, codes: list[str], port: int | None, browser: bool) -> None:
    """Serve the decks until the user stops. They live in a folder of their own, away from anybody's progress."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        write_decks(Path(scratch), with_text, codes)
        page = f"{topic}-{codes[0]}" if topic else "menu"
        voila = {
            "template": "khutwa",
            "show_tracebacks": True,
            "extension_allowlist": [*EXTENSIONS, WIDGETS],
            "prelaunch_hook": _set_cookie,
        }
        language = codes[0] if len(codes) == 1 else None
        serve(Path(scratch), f"/voila/render/{page}.ipynb", port, browser, language, {"VoilaConfiguration": voila})


def _set_cookie(request: RequestHandler, **_: object) -> None:
    """Reading this sets a cookie. Without it, the server refuses a closing page's request to stop its kernel."""
    request.xsrf_token  # noqa: B018
