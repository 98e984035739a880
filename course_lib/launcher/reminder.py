"""An IPython extension: in a lesson, follow a NameError with what to do about it.

The kernel loads it as it starts, because the cell that was skipped is often the one that imports the course.
"""

from pathlib import Path
from typing import Any

from IPython.display import HTML, display

from course_lib.cards import card, paragraph
from course_lib.language import languages, later, speaking, tr

ADVICE = later(
    "Python does not know the name `{name}`. If a cell above defines it, that cell has not been run yet: "
    "choose `Run`, then `Run All Above Selected Cell`. Otherwise check how the name is spelt."
)


def load_ipython_extension(shell: Any) -> None:
    folder = Path.cwd()

    def remind(result: Any) -> None:
        if result and type(result.error_in_exec) is NameError:
            with speaking(folder.name):
                display(HTML(card("note", paragraph(tr(ADVICE, name=result.error_in_exec.name)))))

    if folder.name in languages() and (folder / "00_start.ipynb").exists():
        shell.events.register("post_run_cell", remind)
