"""What the command prints, before or after a language has been chosen."""

from course_lib.language import get_language, languages, set_language, tr


def in_languages(chosen: str | None, message: str, **values: object) -> str:
    """A message in the chosen language, or in all of them if none has been chosen yet."""
    lines, before = [], get_language()
    for code in [chosen] if chosen else languages():
        set_language(code)
        lines.append(tr(message, **values))
    set_language(before)
    return "\n".join(lines)
