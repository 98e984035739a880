"""The solved edition of a lesson: each blank exercise gives way to the course's solution, and the page says so."""

import re
from copy import deepcopy
from typing import Any

from course_lib.support.language import direction, languages, speaking, tr

NOTICE = "khutwa-solved"  # The id of the cell that says so.


def solved(notebook: dict[str, Any]) -> dict[str, Any]:
    """A copy of the notebook with its solutions filled in, and the verdicts on the blanks cleared."""
    from course_lib.exercises.bank import find  # Slow to load, and a student's start does not need it.

    notebook = deepcopy(notebook)
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] == "code" and (call := re.search(r'^check\("(\w+)".*', source, re.MULTILINE)):
            cell.update(source=f"{find(call[1]).solution_text()}\n\n\n{call[0]}", outputs=[], execution_count=None)
    return notebook


def marked(notebook: dict[str, Any], language: str) -> dict[str, Any]:
    """A workspace's copy whose first cell names the solved edition, with the same words for the extension's banner.

    A page that is in no one language, such as the start page, says it in all of them.
    """
    words = {}
    for code in [language] if language in languages() else languages():
        with speaking(code):
            words[code] = tr("Solved edition: the exercises are already answered")
    lines = (f'<div dir="{direction(code)}" lang="{code}"><b>{text}</b></div>' for code, text in words.items())
    notice = {"cell_type": "markdown", "id": NOTICE, "metadata": {}, "source": "\n".join(lines)}
    notebook = deepcopy(notebook)
    notebook["cells"].insert(0, notice)
    notebook["metadata"]["khutwa"]["solved"] = " · ".join(words.values())
    return notebook
