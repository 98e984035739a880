"""Turn a notebook into a page of Markdown for Sphinx. Prose and code stay Markdown; outputs become HTML."""

import re
from base64 import b64decode
from io import BytesIO
from pathlib import Path

from nbformat import NotebookNode
from PIL import Image

from course_lib.support.cards import listing
from course_lib.support.language import tr
from tools.editions import unwrapped
from tools.site.frames import store
from tools.site.templates import render

PICTURES = "pictures"
FENCE = "`" * 8  # Longer than any run of backticks in a cell.


def lesson(notebook: NotebookNode, pictures: Path) -> str:
    parts = []
    for cell in notebook.cells:
        if "navigation" in cell.metadata.get("tags", []):
            continue
        if cell.cell_type == "markdown":
            # The whole page has a direction, so a cell does not need its own.
            prose = unwrapped(cell.source)
            parts.append(re.sub(r"(\]\(\w+)\.ipynb", r"\1.md", prose))
        elif cell.source.endswith("\nglossary()"):
            parts.append(_raw(render("glossary.html", table=_output(cell.outputs[-1], pictures))))
        else:
            parts.append(_fenced("python", cell.source))
            parts += [_raw(_output(output, pictures)) for output in cell.outputs]
    return "\n\n".join(parts) + "\n"


def home(names: list[str], source: str) -> str:
    download = tr("Download the course's folder, and unpack it.")
    parts = [
        f"# {tr('Khutwa')}",
        tr("Linear regression and manifold learning, one step at a time."),
        _fenced("{toctree}", "\n".join([":maxdepth: 1", "", *names])),
        f"## {tr('Get the live course')}",
        tr(
            "In the live course you run every cell, have your exercises checked, move every control, and bring "
            "your own data. It needs Python 3.11 or newer, and the internet for its first start only."
        ),
        f"1. [{download}](<{source}>)" if source else f"1. {download}",
        f"2. {tr('Open a terminal in that folder, and type:')}",
        _fenced("text", "python run.py"),
    ]
    return "\n\n".join(parts) + "\n"


def _output(output: NotebookNode, pictures: Path) -> str:
    data = output.get("data", {})
    if "image/png" in data:
        image = Image.open(BytesIO(b64decode(data["image/png"])))
        about, frames = output.metadata["image/png"], output.metadata.get("frames")
        if frames:
            shown = frames["reels"][0][frames["start"]["stop"]]
        else:
            shown = {"file": store(image, pictures, lossless=True)}
        height = round(about["width"] * image.height / image.width)
        return render("picture.html", folder=PICTURES, frames=frames, height=height, **shown, **about)
    if "text/html" in data:
        html = re.sub(r'(href="\w+)\.ipynb', r"\1.html", data["text/html"])
    else:
        html = listing((output.get("text") or data.get("text/plain", "")).rstrip())
    return f'<div class="output jp-RenderedText">{html}</div>'


def _raw(html: str) -> str:
    return _fenced("{raw} html", html)


def _fenced(kind: str, text: str) -> str:
    return f"{FENCE}{kind}\n{text}\n{FENCE}"
