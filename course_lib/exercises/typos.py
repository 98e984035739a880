"""Explain the errors that come from typing code with the keyboard still set to Arabic."""

from typing import Any

from IPython import get_ipython
from IPython.display import display

from course_lib.cards import card, listing, paragraph
from course_lib.language import tr

MEANT = dict(zip("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹،٫؛٪−×÷“”", '01234567890123456789,.;%-*/""', strict=True))
MEANT |= dict.fromkeys("\u200e\u200f\u061c\u0640", "")  # Direction marks and the stretching stroke.


def explain(error: BaseException | None) -> tuple[str, str] | None:
    """What to tell the student, and their line, if this error comes from such a character."""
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


def watch_for_typos() -> None:
    def after_cell(result: Any) -> None:
        if result and (found := explain(result.error_before_exec or result.error_in_exec)):
            message, line = found
            html = card("known-mistake", paragraph(message), listing(line))
            display({"text/plain": message, "text/html": html}, raw=True)

    if shell := get_ipython():
        shell.events.register("post_run_cell", after_cell)
