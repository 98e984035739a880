"""Both editions are what the English source and the catalogs say, and the checks on them can fail."""

import ast
import re

import nbformat
import polib
import pytest

from course_lib import glossary
from course_lib.glossary import matching, terms, without_marks
from course_lib.support.language import languages
from course_lib.support.lessons import lessons
from tools import catalogs, editions
from tools.build import WIDGET
from tools.passages import prose
from tools.translation_checks import faults

NAMES, OTHERS = editions.names(), languages()[1:]


def messages(name):
    return list(catalogs.library_messages()) if name == "course_lib" else editions.passages(name)


def catalog(language, name):
    return polib.pofile(str(catalogs.path_of(language, name)), encoding="utf-8")


def built(language, name):
    return nbformat.read(editions.NOTEBOOKS / language / f"{name}.ipynb", 4)


def text_of(notebook):
    return [(cell.cell_type, cell.source, cell.id) for cell in notebook.cells]


@pytest.mark.parametrize("language", OTHERS)
@pytest.mark.parametrize("name", ["course_lib", *NAMES])
def test_the_catalog_is_complete_fresh_and_sound(language, name):
    wanted = catalogs.updated(language, name, messages(name))
    assert list(catalogs.problems(language, name, wanted)) == []
    assert {entry.msgid for entry in catalog(language, name)} == {entry.msgid for entry in wanted}


@pytest.mark.parametrize("language", languages())
@pytest.mark.parametrize("name", NAMES)
def test_each_pair_is_in_step_with_the_source(language, name):
    words = {} if language == "en" else {entry.msgid: entry.msgstr for entry in catalog(language, name)}
    wanted, notebook = editions.edition(name, language, words), built(language, name)
    assert text_of(notebook) == text_of(wanted), "Run `python run.py build`."
    assert (editions.NOTEBOOKS / language / f"{name}.md").read_text(encoding="utf-8") == editions.as_markdown(wanted)
    for cell in notebook.cells:
        for target in re.findall(r"\]\(([^)]+\.ipynb)\)", cell.source):
            assert (editions.NOTEBOOKS / language / target).is_file()
        assert cell.cell_type != "code" or cell.execution_count
        for output in cell.get("outputs", []):
            assert output.output_type != "error"
            assert output.get("name") != "stderr"
            assert WIDGET not in output.get("data", {})
            for line in output.get("text", "").splitlines():
                if re.search("[ء-ي]", line) and not line.startswith("\u2067"):
                    assert not re.search("[A-Za-z]|[.؟]$", line), "Printed left to right, this would come apart."
            if "image/png" in output.get("data", {}):
                alt = output.metadata["image/png"]["alt"]
                assert re.search("[ء-ي]" if language == "ar" else r"\w+ \w+", alt)


def test_the_start_page_is_in_step():
    assert text_of(nbformat.read(editions.NOTEBOOKS / "start.ipynb", 4)) == text_of(editions.start_page())


@pytest.mark.parametrize("language", languages())
def test_the_map_page_is_in_step_and_shows_nobodys_progress(language):
    assert text_of(page := built(language, "map")) == text_of(editions.map_page(language))
    assert not re.search("[☐☑✓]", str(page))


@pytest.mark.parametrize("language", OTHERS)
@pytest.mark.parametrize("name", NAMES)
def test_the_editions_run_the_same_code_and_print_the_same_numbers(language, name):
    labels = {"en", language, *(text for entry in catalog(language, name) for text in (entry.msgid, entry.msgstr))}

    def code(cell):
        """What a cell computes, without its comments and labels."""
        tree = ast.parse(cell.source)
        for node in ast.walk(tree):
            if isinstance(node, ast.JoinedStr):
                node.values = sorted((part for part in node.values if not isinstance(part, ast.Constant)), key=ast.dump)
            elif isinstance(node, ast.Constant) and node.value in labels:
                node.value = ""
        return ast.dump(tree)

    def numbers(cell):
        printed = "".join(output.get("text", "") for output in cell.outputs)
        return sorted(re.findall(r"-?\d+(?:[.,]\d+)*", printed))

    for ours, theirs in zip(built("en", name).cells, built(language, name).cells, strict=True):
        if ours.cell_type == "code":
            assert numbers(theirs) == numbers(ours)
            assert code(theirs) == code(ours)


def test_changed_english_turns_its_entry_fuzzy():
    first, *rest = sorted(editions.passages("04_learning_rate"), key=len, reverse=True)
    changed = catalogs.updated("ar", "04_learning_rate", [first + " Really.", *rest, "Zzz qqq."])
    fuzzy, missing = catalogs.problems("ar", "04_learning_rate", changed)
    assert re.fullmatch(rf"locales/ar/04_learning_rate\.po.*{re.escape(first[:5])}.*is fuzzy", fuzzy)
    assert missing.endswith("is missing")


@pytest.mark.parametrize(
    ("english", "arabic", "named"),
    [
        ("Take 15 steps", "خذ 16 خطوة", "numbers"),
        ("Call `fit`", "استدع `fits`", "code"),
        ("Let $a$ grow", "ليكبر $b$", "maths"),
        ("It is {k}", "إنه {n}", "placeholders"),
        ("Two small words", "Two small words", "not in Arabic"),
        ("A manifold", "منیفولد", "Persian"),
        ("A cost", "تکلفة", "Persian"),
        ("It is -0.5", "القيمة -0.5", "negative"),
        ("From 10-20", "بين 10-20", "range"),
        (r"So $\text{س}$", r"إذن $\text{س}$", "inside maths"),
        ("Yes, go", "نعم, تابع", "punctuation"),
    ],
)
def test_a_bad_translation_is_caught(english, arabic, named):
    assert any(named in fault for fault in faults("ar", english, arabic))


@pytest.mark.parametrize("name", ["course_lib", *NAMES])
def test_the_arabic_keeps_to_the_glossarys_terms(name):
    text = without_marks(" ".join(prose(entry.msgstr) for entry in catalog("ar", name)))
    for term in terms():
        for variant in term.avoid:
            words = (re.escape(word.removeprefix("ال")) for word in without_marks(variant).split())
            assert not re.search(r"\b[وفبلك]?(ال|ل)?" + " (ال)?".join(words) + r"\b", text), (variant, term.ar)


def test_every_term_links_to_a_lesson():
    assert {term.lesson for term in terms()} <= {lesson.number for lesson in lessons("en")}


@pytest.mark.parametrize("query", ["مُعَدَّل التَّعَلُّم", "معدل تعلم", "LEARNING rate"])
def test_the_glossary_finds_a_term_however_it_is_typed(query):
    assert "learning rate" in [term.en for term in matching(query)]
    assert len(matching(query)) < 4


def test_a_wrong_synonym_is_found_but_not_taught():
    (term,) = matching("الارتباط الخطي")
    right, wrong = glossary._other_names(term).split("✗")
    assert (term.en, "الارتباط" in right, "الارتباط" in wrong) == ("linear regression", False, True)
