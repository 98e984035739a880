"""The HTML of the cards that lessons show. It needs no script, so it works without a kernel."""

import re
from html import escape
from pathlib import PurePath
from urllib.parse import quote

from course_lib.support.language import direction, get_language

RIGHT = 'style="text-align:right"'  # Jupyter strips "start" from a notebook that it does not trust.

# Marks a widget's output, so that the labextension saves it without its live half.
STILL = {"khutwa": {"still": True}}


def card(kind: str, *parts: str) -> str:
    language = f'dir="{direction()}" lang="{get_language()}"'
    content = "".join(parts)
    if direction() == "rtl":  # Without the course's CSS, Jupyter sets every paragraph to the left.
        content = re.sub(r"<p(?=[ >])", f"<p {RIGHT}", content)
    return f'<div class="khutwa-card khutwa-{kind}" {language}>{content}</div>'


def inline(text: str) -> str:
    """Escape text, and set what stands between backticks as code."""
    return re.sub(r"`\u2068?([^`]+?)\u2069?`", r'<code dir="ltr">\1</code>', escape(text, quote=False))


def paragraph(text: str) -> str:
    return f"<p>{inline(text)}</p>"


def link(text: str, file: str) -> str:
    return f'<a href="{quote(PurePath(file).as_posix())}">{inline(text)}</a>'


def listing(code: str) -> str:
    return f'<pre dir="ltr">{escape(code)}</pre>' if code else ""


def folded(title: str, *parts: str, kind: str = "fold") -> str:
    """Something that stays hidden until the student asks for it."""
    return f'<details class="khutwa-{kind}"><summary>{inline(title)}</summary>{"".join(parts)}</details>'
