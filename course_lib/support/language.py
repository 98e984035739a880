"""The language of messages, labels and controls. English is the source; the rest are catalogs."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import islice

import polib

from course_lib.errors import CourseError
from course_lib.support.paths import COURSE

RIGHT_TO_LEFT = {"ar", "fa", "he", "ur"}

_language = "en"


def languages() -> list[str]:
    """English, and one language for each folder under `locales/`."""
    return ["en", *sorted(path.parent.name for path in COURSE.glob("locales/*/course_lib.po"))]


def set_language(code: str) -> None:
    """Speak this language from now on: "ar" or "en"."""
    global _language
    if code not in languages():
        known = ", ".join(languages())
        raise CourseError(tr("There is no language {code}. Choose from: {known}.", code=code, known=known))
    _catalog(code)
    _language = code


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Speak this language for the length of a `with` block."""
    before = _language
    set_language(code)
    try:
        yield
    finally:
        set_language(before)


def get_language() -> str:
    return _language


def direction(code: str | None = None) -> str:
    """Which way this language, or the current one, is written: rtl or ltr."""
    return "rtl" if (code or _language) in RIGHT_TO_LEFT else "ltr"


def tr(english: str, /, **values: object) -> str:
    """Translate a message and fill its {placeholders}. Format numbers before passing them."""
    text = _catalog(_language).get(english, english)
    return text.format_map({name: _isolated(str(value)) for name, value in values.items()}) if values else text


def translatable(english: str) -> str:
    """Mark a message for the catalog, to be passed to `tr` when it is shown."""
    return english


def in_languages(chosen: str | None, message: str, **values: object) -> str:
    """A message in the chosen language, or in all of them if none has been chosen yet."""
    lines = []
    for code in [chosen] if chosen else languages():
        with speaking(code):
            lines.append(tr(message, **values))
    return "\n".join(lines)


def listed(names: Iterable[object], most: int | None = None) -> str:
    """The names with this language's commas. Any after the first `most` become "…"."""
    rest = map(str, names)
    shown = [*islice(rest, most), *("…" for _ in islice(rest, 1))]
    return ("، " if direction() == "rtl" else ", ").join(map(_isolated, shown))


def readable(value: float, digits: int = 4) -> str:
    """A number for a sentence, with at least this many significant digits."""
    return f"{value:,.0f}" if 10 ** (digits - 1) <= abs(value) < 1e15 else f"{value:,.{digits}g}"


def for_printing(text: str) -> str:
    """Text for `print`, whose output runs left to right: mark each line with this language's direction."""
    return text if direction() == "ltr" else "\n".join(f"\u2067{line}\u2069" for line in text.splitlines())


def _isolated(value: str) -> str:
    """Fence a value off from text that runs the other way: Arabic would turn -0.5 into 0.5-, or pull in a count."""
    is_foreign = re.search("[\u0590-\u08ff]", value) if direction() == "ltr" else not re.fullmatch(r"[\w.,%]+", value)
    return f"\u2068{value}\u2069" if is_foreign else value


@cache
def _catalog(code: str) -> dict[str, str]:
    if code == "en":
        return {}
    catalog = polib.pofile(str(COURSE / "locales" / code / "course_lib.po"), encoding="utf-8")
    return {entry.msgid: entry.msgstr for entry in catalog.translated_entries()}
