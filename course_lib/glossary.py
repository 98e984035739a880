"""The course's terms in English and Arabic, from `locales/ar/glossary.toml`."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from html import escape
from typing import Any

import ipywidgets as widgets
from IPython.display import HTML, display

from course_lib.support.cards import STILL, card
from course_lib.support.language import direction, for_printing, get_language, tr
from course_lib.support.lessons import lessons
from course_lib.support.paths import COURSE

_SAME_LETTER = str.maketrans("یىکةٱ", "ييكها", "ـ")


@dataclass(frozen=True)
class Term:
    en: str
    ar: str
    lesson: str
    meaning: dict[str, str]  # By language.
    variants: tuple[str, ...] = ()  # What other Arabic texts call it.
    avoid: tuple[str, ...] = ()  # Variants that the course's own text must not use.
    mistaken: tuple[str, ...] = ()  # Words that some texts use for it, and that mean something else.


@cache
def terms() -> list[Term]:
    text = (COURSE / "locales" / "ar" / "glossary.toml").read_text(encoding="utf-8")
    return [Term(**entry) for entry in tomllib.loads(text)["term"]]


def without_marks(text: str) -> str:
    """Text without what people type in different ways: case, vowel marks, hamzas and Persian letters."""
    letters = (c for c in unicodedata.normalize("NFKD", text) if unicodedata.category(c) not in ("Mn", "Cf"))
    return "".join(letters).translate(_SAME_LETTER).casefold()


def matching(query: str) -> list[Term]:
    """The terms whose names hold every word of the query, with or without the Arabic article."""
    words = [re.sub("^ال(?=..)", "", word).replace("iz", "is") for word in without_marks(query).split()]

    def matches(term: Term) -> bool:
        names = without_marks(" ".join([term.en, term.ar, *term.variants, *term.avoid, *term.mistaken])).replace(
            "iz", "is"
        )
        return all(word in names for word in words)

    return list(filter(matches, terms()))


class _SearchBox(widgets.Text):
    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict, dict]:
        still = {"text/plain": for_printing(tr("Run this cell to search."))}
        return super()._repr_mimebundle_(**kwargs) | still, STILL


def glossary() -> None:
    """Show a search box over the table of terms."""
    box = _SearchBox(description=tr("Search")).add_class("khutwa-search").add_class(f"khutwa-{direction()}")
    display(box)
    table = display(_table(terms()), display_id=True)
    box.observe(lambda change: table.update(_table(matching(change.new))), "value")


def _other_names(term: Term) -> str:
    def arabic(names: Iterable[str]) -> str:
        return f'<span lang="ar" dir="rtl">{escape("، ".join(names))}</span>'

    right = arabic(name for name in (*term.variants, *term.avoid) if name not in term.mistaken)
    return f"{right}<div>✗ {escape(tr('Not the same as:'))} {arabic(term.mistaken)}</div>" if term.mistaken else right


def _table(found: list[Term]) -> HTML:
    if not found:
        return HTML(card("map", tr("No term matches. Try a shorter word.")))
    language = get_language()
    names = {lesson.number: lesson.name for lesson in lessons(language)}
    header = [tr("English term"), tr("Arabic term"), tr("Meaning"), tr("Also called"), tr("Lesson")]
    rows = [
        f'<td><span lang="en" dir="ltr">{escape(term.en)}</span></td>'
        f'<td><strong lang="ar" dir="rtl">{escape(term.ar)}</strong></td>'
        f"<td>{escape(term.meaning.get(language, term.meaning['en']))}</td>"
        f"<td>{_other_names(term)}</td>"
        f'<td><a href="{names[term.lesson]}.ipynb">{term.lesson}</a></td>'
        for term in found
    ]
    head, body = "".join(f"<th>{name}</th>" for name in header), "".join(f"<tr>{row}</tr>" for row in rows)
    return HTML(card("map", f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"))
