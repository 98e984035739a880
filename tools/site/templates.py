"""The site's own words, and the templates that are filled outside Sphinx."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from course_lib.support.cards import inline
from course_lib.support.language import direction, get_language, speaking, tr

_TEMPLATES = Environment(loader=FileSystemLoader(Path(__file__).with_name("theme")), autoescape=True)


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(words=words(), **values)


def edition(code: str) -> dict[str, str]:
    """The words of any language, for a link that leads to it."""
    with speaking(code):
        return words()


def words() -> dict[str, str]:
    """Every phrase in the templates. They are here because the catalogs are collected from Python files."""
    return {
        "code": get_language(),
        "direction": direction(),
        "language": tr("Read in English"),
        "course": tr("Khutwa"),
        "tagline": tr("Linear regression and manifold learning, one step at a time."),
        "skip": tr("Skip to the text"),
        "lessons": tr("Lessons"),
        "previous": tr("Previous lesson"),
        "next": tr("Next lesson"),
        "onward": tr("Previous and next"),
        "saved_html": inline(
            tr(
                "On this site the cells have been run for you, and each explorer keeps its main slider. "
                "To run cells, solve exercises and use every control, start the live course with `python run.py`."
            )
        ),
        "live": tr("Get the live course"),
        "search": tr("Search"),
        "search_course": tr("Search the course"),
        "search_terms": tr("Search the terms"),
        "also": tr("Also called"),
        "lesson": tr("Lesson"),
        "found": tr("Results: {count}"),
        "nothing": tr("Nothing matches. Try a shorter word."),
        "enlarge": tr("Enlarge the picture, and scroll it sideways"),
        "offline": tr("This picture did not load. Check your connection, and move the slider again."),
        "licence": tr("The lessons are under the CC BY 4.0 licence. Their Arabic is model-written."),
    }
