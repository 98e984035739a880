"""What the course adds to Sphinx: MathML, anchors that every language shares, and the text to search."""

import json
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from docutils import nodes
from math_core import LatexToMathML
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

from course_lib.language import languages, set_language
from tools.site.templates import edition, words

_MATHS = LatexToMathML()


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("mathml", (_write_maths, None), (_write_maths, None))
    app.connect("builder-inited", _start)
    app.connect("doctree-read", _number_sections, priority=100)  # Before Sphinx lists them.
    app.connect("build-finished", _write_search_index)


def _start(app: Any) -> None:
    set_language(app.config.language)
    others = [edition(code) for code in languages() if code != app.config.language]
    app.config.html_context.update(words=words(), others=others)
    app.builder.search = False  # Sphinx's own search knows neither vowel marks nor the Arabic article.


def _write_maths(writer: HTML5Translator, node: nodes.Element) -> None:
    block = isinstance(node, nodes.math_block)
    mathml = _MATHS.convert_with_local_state(node.astext(), displaystyle=block)
    writer.body.append(f'<span class="{"formula" if block else "maths"}" dir="ltr">{mathml}</span>')
    raise nodes.SkipNode


def _number_sections(_: Sphinx, page: nodes.document) -> None:
    """An id made from a heading would differ between languages, and be empty in Arabic."""
    for number, section in enumerate(page.findall(nodes.section)):
        section["ids"] = [f"s{number}"]


def _write_search_index(app: Sphinx, error: Exception | None) -> None:
    """One entry for each section and each glossary term. It is a script, so that it loads from a disk too."""
    if error:
        return
    entries = []
    for name in sorted(app.env.found_docs - {"index"}):
        page = BeautifulSoup(Path(app.outdir, f"{name}.html").read_text(encoding="utf-8"), "html.parser")
        lesson = app.env.titles[name].astext()
        for row in page.select(".glossary tbody tr"):
            english, arabic, *rest, _ = (cell.get_text() for cell in row.select("td"))
            title, text = f"{english} · {arabic}", " ".join(rest)
            entries.append({"link": f"{name}.html?q={english}", "lesson": lesson, "title": title, "text": text})
        for unwanted in page.select(".output, figure, .glossary, .saved, .formula"):
            unwanted.extract()
        for section in reversed(page.select("section")):  # Inner sections leave before the outer ones are read.
            title = section.extract().select("h1, h2, h3, h4")[0].extract().get_text()
            text = " ".join(section.get_text().split())
            entries.append({"link": f"{name}.html#{section['id']}", "lesson": lesson, "title": title, "text": text})
    script = f"const ENTRIES = {json.dumps(entries, ensure_ascii=False)};\n"
    Path(app.outdir, "entries.js").write_text(script, encoding="utf-8")
