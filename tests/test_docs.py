"""The manual's examples run, its links lead somewhere, and its Arabic avoids the traps."""

import doctest
import re

import pytest

from course_lib.exercises.bank import EXERCISES
from course_lib.support.paths import COURSE
from tools.translation_checks import arabic_traps

PAGES = sorted([*COURSE.glob("*.md"), *COURSE.glob("docs/*.md"), COURSE / "data" / "README.md"])


def test_the_librarys_examples_run():
    page = str(COURSE / "docs" / "library.md")
    result = doctest.testfile(page, module_relative=False, optionflags=doctest.ELLIPSIS, encoding="utf-8")
    assert result.attempted > 30
    assert result.failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(COURSE).as_posix())
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("name", ["README.md", "README.ar.md"])
def test_the_readme_counts_the_exercises(name):
    assert re.search(rf"\b{len(EXERCISES)} (exercises|تمرين)", (COURSE / name).read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", [page.relative_to(COURSE).as_posix() for page in PAGES if ".ar" in page.suffixes])
def test_the_arabic_pages_avoid_the_traps(name):
    assert arabic_traps((COURSE / name).read_text(encoding="utf-8")) == []
