"""What the command prints, before or after a language has been chosen."""

from course_lib.language import languages, speaking, tr


def in_languages(chosen: str | None, message: str, **values: object) -> str:
    """A message in the chosen language, or in all of them if none has been chosen yet."""
    lines = []
    for code in [chosen] if chosen else languages():
        with speaking(code):
            lines.append(tr(message, **values))
    return "\n".join(lines)
