"""Find what must be translated in a lesson: paragraphs, comments and labels.

One walk serves both to collect the passages and to replace them, so the two cannot disagree.
"""

import ast
import io
import re
import tokenize
from collections.abc import Callable, Iterator

Translate = Callable[[str], str]

FORMULA = r"\$\$.+?\$\$|\$.+?\$"
CODE = r"```.+?```|`.+?`"
LABEL_CALLS = {"print", "show"}
LABEL_KEYWORDS = {"label", "title", "xlabel", "ylabel", "alt"}


def in_markdown(source: str, translate: Translate) -> str:
    """A passage is whatever lies between blank lines, unless it is only code, maths or markup."""
    blocks = re.findall(r"^```.*?^```|\S.*?(?=\n\n|\Z)", source, re.DOTALL | re.MULTILINE)
    return "\n\n".join(translate(block) if re.search("[A-Za-z]", prose(block)) else block for block in blocks)


def prose(markdown: str) -> str:
    """The words alone: code, maths, tags and link targets each become one blank mark."""
    return re.sub(rf"{CODE}|{FORMULA}|</?\w+[^>]*>|(?<=\])\([^)]*\)", "□", markdown, flags=re.DOTALL)


def in_code(source: str, translate: Translate) -> str:
    """Passages are comments, docstrings, and the strings that a cell prints or draws."""
    lines = source.split("\n")
    edits = [(line, start, end, translate(lines[line][start:end])) for line, start, end in sorted(_spans(source))]
    for line, start, end, text in reversed(edits):
        lines[line] = lines[line][:start] + text + lines[line][end:]
    return "\n".join(lines)


def _spans(source: str) -> Iterator[tuple[int, int, int]]:
    """(line, start, end) of each passage, inside its # or its quotes."""
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.COMMENT and token.string.startswith("# ") and "NBVAL" not in token.string:
            yield token.start[0] - 1, token.start[1] + 2, token.end[1]
    lines = source.split("\n")
    for node in _labels(ast.parse(source), is_label=False):
        if node.lineno != node.end_lineno:
            raise ValueError(f"Keep a label on one line: {lines[node.lineno - 1]}")
        line = lines[node.lineno - 1].encode("utf-8")  # The parser counts bytes.
        start, end = (len(line[:offset].decode("utf-8")) for offset in (node.col_offset, node.end_col_offset))
        literal = re.fullmatch(r"""(f?("{3}|"|'))(.*)\2""", lines[node.lineno - 1][start:end])
        assert literal is not None
        if re.search(r"\b[A-Za-z]{2,}\b", re.sub(r"\{.*?\}", "", literal[3])):
            yield node.lineno - 1, start + len(literal[1]), end - len(literal[2])


def _labels(node: ast.AST, is_label: bool) -> Iterator[ast.expr]:
    """Strings passed to `print` or as a label, and any other string that has a space in it."""
    if isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str)):
        if is_label or " " in ast.unparse(node):
            yield node
        return
    if isinstance(node, ast.Call):
        is_label = getattr(node.func, "id", None) in LABEL_CALLS
    elif isinstance(node, ast.keyword):
        is_label = node.arg in LABEL_KEYWORDS
    elif isinstance(node, ast.Subscript):
        is_label = False
    for child in ast.iter_child_nodes(node):
        yield from _labels(child, is_label)
