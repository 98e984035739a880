"""Maths as MathML, and the few repairs that a narrow or right-to-left page needs."""

import re
from html import unescape

from docutils import nodes
from math_core import LatexError, LatexToMathML
from sphinx.writers.html5 import HTML5Translator

LONG_CODE = 22  # Characters. Inline code that is longer may not fit on one line of a phone.

_convert = LatexToMathML().convert_with_local_state


def inline_maths(writer: HTML5Translator, node: nodes.math) -> None:
    writer.body.append(f'<span dir="ltr">{_convert(node.astext(), displaystyle=False)}</span>')
    raise nodes.SkipNode


def formula(writer: HTML5Translator, node: nodes.math_block) -> None:
    r"""Equations that stand side by side, with \qquad between them, may wrap onto separate lines."""
    try:
        parts = [_convert(part, displaystyle=True) for part in re.split(r"(?:\\qquad\s*)+", node.astext())]
    except LatexError:  # The gap was inside a group.
        parts = [_convert(node.astext(), displaystyle=True)]
    writer.body.append(f'<span class="formula" dir="ltr">{"".join(parts)}</span>')
    raise nodes.SkipNode


def mended(html: str) -> str:
    # A line may break on either side of MathML, which would leave a full stop on a line of its own.
    html = re.sub(r'[(«و]*<span dir="ltr"><math>.*?</span>[.,:;?)،؛؟»]*', r'<span class="unbroken">\g<0></span>', html)
    # In code, an Arabic string or comment is an island, so that its quotes and brackets stay in place.
    html = re.sub(
        r'(<span class="(?:s2|c1)">(?:&quot;|# )?)([^<]*?[\u0590-\u06ff][^<]*?)((?:&quot;)?</span>)',
        r'\1<bdi dir="rtl">\2</bdi>\3',
        html,
    )
    return re.sub(
        r'<code dir="ltr">([^<]*)',
        lambda code: f'<code dir="ltr" class="long">{code[1]}' if len(unescape(code[1])) > LONG_CODE else code[0],
        html,
    )
