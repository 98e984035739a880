"""What a student has passed is kept, shared between languages, and hard to damage."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from course_lib import set_language
from course_lib.exercises import answer, answers, check, course_map
from course_lib.exercises.bank import EXERCISES, find
from course_lib.progress.records import record, stored


def total(values):
    return np.sum(values)


def mine(values):
    """My own."""
    return total(values) / len(values)


def test_a_pass_shows_in_both_languages_and_a_later_slip_does_not_undo_it():
    assert "☑" not in course_map().html
    check("average", mine)
    check("average", total)
    set_language("ar")
    assert course_map().html.count("☑") == 1


def test_a_passed_function_comes_back_in_a_new_kernel_with_its_helpers():
    assert answer("average") is find("average").solution
    check("average", mine)
    answers._passed.clear()
    assert answer("average").__doc__ == "My own."
    assert answer("average")([1, 5]) == 3


def test_format_1_opens(tmp_path):
    folder = tmp_path / ".khutwa" / "progress" / "v1"
    folder.mkdir(parents=True)
    (folder / "average.py").write_text('def average(v):\n    "متوسط"\n    return v.mean()\n', encoding="utf-8")
    (folder / "cost.py").touch()
    (folder / "quiz-04").touch()
    assert (course_map().html.count("☑"), course_map().html.count("✓")) == (2, 1)
    assert answer("average").__doc__ == "متوسط"
    assert answer("cost") is find("cost").solution


def test_a_stored_pass_that_no_longer_holds_is_kept_but_not_lent(language, capsys):
    text = "import numpy as np\ndef typical_miss(J):\n    return np.sqrt(2 * J).round(2)\n"
    record("typical_miss.py", text)
    assert answer("typical_miss") is find("typical_miss").solution
    assert "02" in capsys.readouterr().out.splitlines()[1]
    assert stored("typical_miss.py").read_text(encoding="utf-8") == text


def test_many_writers_lose_nothing():
    names = [f"{number % 20}.py" for number in range(200)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda name: record(name, name * 2000), names))
    assert all(stored(name).read_text(encoding="utf-8") == name * 2000 for name in names)


def test_a_kill_in_mid_write_leaves_the_old_record(monkeypatch):
    record("cost.py", "old")

    def half(path, text, **_):
        path.write_bytes(text[:1].encode("utf-8"))
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "write_text", half)
    with pytest.raises(KeyboardInterrupt):
        record("cost.py", "new")
    assert stored("cost.py").read_bytes() == b"old"


def test_a_folder_that_refuses_writes_does_not_break_a_check(tmp_path):
    (tmp_path / ".khutwa").touch()  # Unlike a permission bit, this stops the superuser too.
    result = check("average", mine)
    assert result.passed
    assert "could not be saved" in result.message
    assert answer("average").__wrapped__ is mine


@pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)
def test_an_answer_that_passed_with_lists_comes_back_in_the_form_that_the_lesson_uses(exercise, copied):
    def as_lists(value):
        if isinstance(value, tuple):
            return [as_lists(part) for part in value]
        return value.tolist() if isinstance(value, np.ndarray | np.number) else value

    def form(value):
        if isinstance(value, tuple):
            return [form(part) for part in value]
        return np.shape(value), isinstance(value, np.ndarray)

    own = copied(exercise.id)
    if check(exercise.id, lambda *arguments: as_lists(own(*arguments))).passed:
        got, wanted = (exercise.call(f, *exercise.probes[-1]) for f in (answer(exercise.id), exercise.solution))
        assert form(got) == form(wanted)
    else:
        assert exercise.id == "get_columns"  # It is about making arrays.
