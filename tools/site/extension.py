"""What the course adds to Sphinx: MathML, anchors that every language shares, and the text to search."""

import json
from pathlib import Path
from typing import Any
from urllib.parse import quote

from bs4 import BeautifulSoup
from docutils import nodes
from sphinx.application import Sphinx

from course_lib.support.language import languages, set_language
from tools.site import typesetting
from tools.site.templates import edition, words


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("mathml", (typesetting.inline_maths, None), (typesetting.formula, None))
    app.connect("builder-inited", _start)
    app.connect("doctree-read", _number_sections, priority=100)  # Before Sphinx lists them.
    app.connect("html-page-context", _typeset)
    app.connect("build-finished", _write_search_index)


def _start(app: Any) -> None:
    set_language(app.config.language)
    others = [edition(code) for code in languages() if code != app.config.language]
    app.config.html_context.update(words=words(), others=others)
    app.builder.search = False  # Sphinx's own search knows neither vowel marks nor the Arabic article.


def _typeset(_: Sphinx, name: str, template: str, context: dict[str, Any], page: object) -> None:
    context["body"] = typesetting.mended(context.get("body", ""))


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
            entries.append({"link": f"{name}.html?q={quote(english)}", "lesson": lesson, "title": title, "text": text})
        for unwanted in page.select(".output, figure, .glossary, .saved, .formula, math:has(mfrac)"):
            unwanted.extract()
        for section in reversed(page.select("section")):  # Inner sections leave before the outer ones are read.
            title = section.extract().select("h1, h2, h3, h4")[0].extract().get_text()
            text = " ".join(section.get_text().split())
            entries.append({"link": f"{name}.html#{section['id']}", "lesson": lesson, "title": title, "text": text})
    script = f"const ENTRIES = {json.dumps(entries, ensure_ascii=False)};\n"
    Path(app.outdir, "entries.js").write_text(script, encoding="utf-8")
