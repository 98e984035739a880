"""A quiz keeps first choices, and the map tells them as they are."""

import json
import random
import re

import pytest

from course_lib import set_language
from course_lib.exercises import course_map, quiz
from course_lib.progress.course_map import live_map
from course_lib.progress.questions import key_of, quizzes
from course_lib.progress.quiz import live_card, standing
from course_lib.progress.records import record, stored
from course_lib.progress.tries import Tries
from course_lib.support.lessons import lessons

KEYS = [key_of(question) for question in quizzes()["00"]]


def take(*options):
    for key, option in zip(KEYS, options, strict=False):
        assert Tries("00").choose(key, option)


def text_of(html):
    return re.sub("<[^>]+>", "", html)


def test_choosing_every_option_does_not_pass():
    for key in KEYS:
        for option in (2, 1, 0):
            Tries("00").choose(key, option)
    assert standing(Tries("00")) == "Not passed yet. First try: 0 of 3 right."


def test_a_later_try_passes_and_the_first_score_stays(tmp_path):
    take(0, 1, 0)
    Tries("00").start_again()
    take(0, 0)
    Tries("00").start_again()  # A try cannot be abandoned.
    assert standing(Tries("00")) == "First try: 2 of 3 right. Answered: 2 of 3."
    take(0, 0, 0)
    assert "✓ Quiz passed. First try: 2 of 3 right. Try 2: 3 of 3 right." in live_map(tmp_path)
    tries = [dict(zip(KEYS, options, strict=True)) for options in ([0, 1, 0], [0, 0, 0])]
    assert json.loads(stored("quiz-00.json").read_bytes()) == {"tries": tries}
    assert stored("quiz-00").read_bytes() == b""


@pytest.mark.parametrize("seed", range(10))
def test_any_run_of_clicks_passes_only_by_a_clean_try(seed):
    chance, sheets = random.Random(seed), [{}]
    for _ in range(25):
        if chance.random() < 0.25:
            Tries("00").start_again()
            sheets += [{}] * (len(sheets[-1]) == 3)
        else:
            key, option = chance.choice(KEYS), chance.choice([0, 0, 0, 1, 2])
            Tries("00").choose(key, option)
            sheets[-1].setdefault(key, option)
        assert Tries("00").passed == (dict.fromkeys(KEYS, 0) in sheets)
        assert Tries("00").choices == sheets[-1]


def test_a_wrong_choice_does_not_give_the_answer_away():
    take(1)
    (_, right), (_, chosen), _ = quizzes()["00"][0]["options"]
    card = live_card(Tries("00"))
    assert (chosen in card, right in card) == (True, False)


def test_a_reworded_question_is_asked_afresh(monkeypatch):
    take(1, 0)
    monkeypatch.setitem(quizzes()["00"][0], "options", quizzes()["00"][0]["options"][::-1])
    assert Tries("00").choices == {KEYS[1]: 0}


@pytest.mark.parametrize("damage", ["{", "[]", '{"tries": []}', '{"tries": [3]}', '{"tries": [{"x": null}]}'])
def test_a_pass_stands_beside_a_damaged_record(damage):
    record("quiz-00")
    record("quiz-00.json", damage)
    assert standing(Tries("00")) == "✓ Quiz passed."


def test_what_cannot_be_saved_is_refused_and_leaves_no_draft(tmp_path, monkeypatch):
    (folder := tmp_path / ".khutwa" / "progress" / "v1" / "quiz-00.json").mkdir(parents=True)
    tries = Tries("00")
    assert not tries.choose(KEYS[0], 0)
    assert (tries.choices, list(folder.parent.iterdir())) == ({}, [folder])
    monkeypatch.delenv("KHUTWA_WORKSPACE")
    assert not record("cost.py", "text", near=tmp_path.parent)


def test_the_map_names_the_next_step(tmp_path):
    assert "Next: the exercise average in lesson 00" in text_of(live_map(tmp_path))
    record("average.py")
    assert "Next: the quiz in lesson 00" in text_of(live_map(tmp_path))
    for lesson in lessons("en"):
        for name in [f"quiz-{lesson.number}", *(f"{exercise}.py" for exercise in lesson.exercises)]:
            assert "You have passed every" not in live_map(tmp_path)
            record(name)
    assert "You have passed every" in live_map(tmp_path)


def test_saved_cards_say_what_they_are():
    assert "are not saved" in quiz("04")._repr_html_()
    assert re.search(r"as it stood at \d{4}-", course_map()._repr_html_())
    set_language("ar")
    assert "لا تُحفظ" in quiz("04")._repr_html_()


def test_every_lesson_has_its_questions_and_every_option_its_own_reason():
    assert list(quizzes()) == [lesson.number for lesson in lessons("en")]
    for questions in quizzes().values():
        assert 3 <= len({key_of(question) for question in questions}) == len(questions) <= 5
        for question in questions:
            assert len({why for _, why in question["options"]}) == len(question["options"]) >= 3
