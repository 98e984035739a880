"""The solved edition of a lesson: each blank exercise gives way to the course's solution."""

import re
from copy import deepcopy
from typing import Any


def solved(notebook: dict[str, Any]) -> dict[str, Any]:
    """A copy of the notebook with its solutions filled in, and the verdicts on the blanks cleared."""
    from course_lib.exercises.bank import find  # Slow to load, and a student's start does not need it.

    notebook = deepcopy(notebook)
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] == "code" and (call := re.search(r'^check\("(\w+)".*', source, re.MULTILINE)):
            cell.update(source=f"{find(call[1]).solution_text()}\n\n\n{call[0]}", outputs=[], execution_count=None)
    return notebook
