"""An IPython extension: follow an unknown name, or code typed on an Arabic keyboard, with what to do about it.

The kernel loads it as it starts, because the cell that was skipped is often the one that imports the course.
"""

from pathlib import Path
from typing import Any

from IPython.display import display

from course_lib.support.cards import card, listing, paragraph
from course_lib.support.language import get_language, languages, speaking, tr, translatable

UNKNOWN_NAME = translatable(
    "Python does not know the name `{name}`. If a cell above defines it, that cell has not been run yet: "
    "choose `Run`, then `Run All Above Selected Cell`. Otherwise check how the name is spelt."
)
MEANT = dict(zip("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹،٫؛٪−×÷“”", '01234567890123456789,.;%-*/""', strict=True))
MEANT |= dict.fromkeys("\u200e\u200f\u061c\u0640", "")  # Direction marks and the stretching stroke.


def explain_typo(error: BaseException | None) -> tuple[str, str] | None:
    """What to tell the student, and their line, if this error comes from an open bracket or from such a character."""
    if isinstance(error, SyntaxError) and error.text and "was never closed" in error.msg:
        return tr("A bracket that opens on this line is never closed."), error.text.strip()
    if isinstance(error, SyntaxError) and error.text:
        line, start = error.text.strip(), (error.offset or 1) - 1
        suspects = error.text[start : start + 2] if "invalid" in error.msg else ""
    elif isinstance(error, NameError):
        line = suspects = error.name or ""
    else:
        return None
    typed = next((character for character in suspects if character in MEANT), None)
    if typed is None:
        return None
    if not MEANT[typed]:
        return tr(
            "This line holds a stray mark from the Arabic keyboard, which may be invisible. Delete the line and "
            "type it again."
        ), line
    message = tr(
        "Python cannot read `{typed}` in code. Switch the keyboard to English, and type `{meant}` in its place.",
        typed=typed,
        meant=MEANT[typed],
    )
    return message, line


def load_ipython_extension(shell: Any) -> None:
    folder = Path.cwd().name  # A lesson's folder gives its language, even if `set_language` has not run.

    def advise(result: Any) -> None:
        error = result and (result.error_before_exec or result.error_in_exec)
        with speaking(folder if folder in languages() else get_language()):
            if typo := explain_typo(error):
                message, html = typo[0], card("known-mistake", paragraph(typo[0]), listing(typo[1]))
            elif type(error) is NameError:
                message = tr(UNKNOWN_NAME, name=error.name)
                html = card("note", paragraph(message))
            else:
                return
        display({"text/plain": message, "text/html": html}, raw=True)

    shell.events.register("post_run_cell", advise)
