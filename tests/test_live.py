"""Quizzes, the map and the notice of a newer lesson, in real JupyterLab: nothing looks live that is not."""

import json
import re
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect

from tools.browser import KHUTWA, LAB, Notebook, serving
from tools.editions import KERNEL, NOTEBOOKS

expect.set_options(timeout=30_000)

IN_FRONT = ".jp-NotebookPanel:not(.lm-mod-hidden)"


@pytest.fixture(autouse=True)
def _the_workspace_is_found_from_the_notebook(monkeypatch):
    monkeypatch.delenv("KHUTWA_WORKSPACE")


def choose(quiz, question, option):
    group = quiz.locator("[data-place]").nth(question)
    group.locator(f"""button[data-sends*='"option": {option}']""").press("Enter")
    expect(group.locator(".khutwa-chosen").or_(quiz.get_by_role("alert"))).to_have_count(1)


def follow(notebook, words):
    notebook.page.locator(IN_FRONT).get_by_role("link", name=words).first.click()
    return notebook.page.locator(IN_FRONT)


@pytest.mark.parametrize("route", ["launcher", "jupyter lab"])
def test_choices_are_kept_with_no_cell_run_after_a_reload_a_restart_and_a_shutdown(browser, tmp_path, route):
    if route == "launcher":
        command, inside = [*KHUTWA, "--dir", tmp_path / "notebooks", "--no-browser"], ""
    else:
        shutil.copytree(NOTEBOOKS, tmp_path / "notebooks", ignore=shutil.ignore_patterns("progress"))
        command, inside = LAB, "notebooks/"
    with serving(command, cwd=tmp_path) as address:
        notebook = Notebook(browser, address, f"{inside}ar/00_start.ipynb")
        choose(notebook.cell('quiz("00")'), 0, 1)
        notebook.open()
        choose(notebook.cell('quiz("00")'), 1, 0)
        notebook.run_all()
        notebook.menu("Kernel", "Restart Kernel…")
        notebook.page.locator(".jp-Dialog .jp-mod-accept").click()
        choose(quiz := notebook.cell('quiz("00")'), 2, 0)
        expect(quiz.get_by_role("status")).to_have_text("لم تجتز الاختبار بعد. في المحاولة الأولى أصبت في 2 من 3.")

        notebook.wait_until_idle()
        expect(notebook.rewrite("years + 1", "years + 1").locator(".khutwa-card")).to_contain_text("Run All Above")
        quiz = notebook.cell('quiz("00")')
        notebook.menu("Kernel", "Shut Down Kernel")
        if route == "jupyter lab":  # There the kernel keeps the record.
            expect(quiz.get_by_role("alert")).to_contain_text("لا تستجيب")
            notebook.open()
            quiz = notebook.cell('quiz("00")')
        quiz.get_by_role("button", name="حاول من جديد").click()
        for question in range(3):
            choose(quiz, question, 0)
        expect(quiz.get_by_role("status")).to_contain_text("✓")

        english = Notebook(browser, address, f"{inside}en/00_start.ipynb")
        row = follow(english, "Course map").locator(".khutwa-map tbody tr").first
        expect(row).to_contain_text("✓ Quiz passed. First try: 2 of 3 right. Try 2: 3 of 3 right.")
        with english.page.expect_response(lambda reply: reply.request.method == "PUT" and "map.ipynb" in reply.url):
            english.page.keyboard.press("ControlOrMeta+s")
        assert [file.name for file in (tmp_path / "notebooks" / "en").glob("map*")] == ["map.ipynb"]
    expect(row).to_have_count(0)
    expect(english.page.locator(IN_FRONT).get_by_role("alert")).to_contain_text("not answering")
    expect(quiz.get_by_role("alert")).to_contain_text("ولا حفظ إجاباتك")
    notebook.page.close()
    english.page.close()


def test_an_open_map_follows_a_pass_and_a_refused_choice_is_not_ticked(browser, tmp_path):
    with serving([*KHUTWA, "--dir", tmp_path, "--no-browser"]) as address:
        maps = Notebook(browser, address, "ar/map.ipynb")
        advice = maps.page.locator(".khutwa-map [role=status]")
        expect(advice).to_contain_text("average")
        lesson = Notebook(browser, address, "en/00_start.ipynb")
        lesson.run_all()
        lesson.rewrite('check("average"', 'def average(v):\n    return v.sum() / len(v)\ncheck("average", average)')
        expect(advice).to_contain_text("اختبار الدرس 00")

        (tmp_path / ".khutwa" / "progress" / "v1" / "quiz-00.json").mkdir()  # Stops the superuser too.
        choose(quiz := lesson.cell('quiz("00")'), 0, 0)
        expect(quiz.get_by_role("alert")).to_contain_text("not saved")
        expect(quiz.locator(".khutwa-chosen")).to_have_count(0)

        english = follow(lesson, "Course map").locator(".khutwa-map")
        expect(english).to_contain_text("1 of 1")
        gap = """(cell, side) => {
          const range = document.createRange();
          range.selectNodeContents(cell);
          return Math.abs(range.getBoundingClientRect()[side] - cell.getBoundingClientRect()[side]);
        }"""
        assert english.locator("th").first.evaluate(gap, "left") < 12
        assert maps.page.locator(".khutwa-map th").first.evaluate(gap, "right") < 12
        advice.get_by_role("link").click()
        expect(maps.page.locator(".lm-TabBar-tab.jp-mod-current")).to_contain_text("00_start.ipynb")
        lesson.page.close()
        maps.page.close()


def stored_by_release_1_0(path):
    """A worked-in lesson with that release's link, quiz and map, and a pass."""

    def saved(code, kind, content):
        html = f'<div class="khutwa-card khutwa-{kind}" dir="ltr" lang="en">{content}</div>'
        return new_code_cell(code, outputs=[new_output("display_data", {"text/html": html})])

    cells = [
        new_markdown_cell("[Course map](00_start.ipynb)"),
        saved('quiz("01")', "quiz", '<details class="khutwa-yes"><summary>An old option</summary>✓</details>'),
        saved("course_map()", "map", "An old count"),
    ]
    path.parent.mkdir(parents=True)
    nbformat.write(new_notebook(cells=cells, metadata=KERNEL | {"khutwa": {"edition": "0" * 64}}), path)
    (progress := path.parents[1] / ".khutwa" / "progress" / "v1").mkdir(parents=True)
    (progress / "quiz-04").touch()


def test_a_released_copy_is_live_and_announces_its_newer_version(browser, tmp_path):
    stored_by_release_1_0(old := tmp_path / "en" / "01_line.ipynb")
    before = json.loads(old.read_bytes())["cells"]
    with serving([*KHUTWA, "--dir", tmp_path, "--no-browser"]) as address:
        notebook = Notebook(browser, address, "en/01_line.ipynb")
        choose(notebook.cell('quiz("01")'), 0, 0)
        rows = notebook.cell("course_map()").locator("tbody tr")
        expect(rows.nth(1)).to_contain_text(re.compile("A newer version is ready.*Answered: 1 of"))
        expect(rows.nth(4)).to_contain_text("✓ Quiz passed.")
        expect(notebook.page.get_by_text("An old")).to_have_count(0)
        with notebook.page.expect_response(lambda reply: reply.request.method == "PUT" and "01_line" in reply.url):
            notebook.page.keyboard.press("ControlOrMeta+s")
        assert [(cell["source"], cell.get("outputs")) for cell in json.loads(old.read_bytes())["cells"]] == [
            (cell["source"], cell.get("outputs")) for cell in before
        ]

        tab = notebook.page.locator(".lm-TabBar-tab.jp-mod-current")
        follow(notebook, "Course map")
        expect(tab).to_contain_text("map.ipynb")
        notebook.open()
        expect(notebook.page.locator(".khutwa-banner")).to_be_in_viewport()
        newer = follow(notebook, "Open the newer version").filter(has=notebook.page.locator("h1"))
        expect(tab).to_contain_text("01_line_new.ipynb")
        expect(newer.locator("h1")).to_be_visible()
        expect(newer.locator(".khutwa-banner")).to_have_count(0)

        server, token = address.split("/lab")[0], address.split("?")[1]
        assert notebook.page.request.get(f"{server}/khutwa/map?path=../x.ipynb&{token}").status == 404
        assert notebook.page.request.post(f"{server}/khutwa/quiz/01?path=x.ipynb&{token}", data=[]).status == 400
        with browser.new_page() as visitor:
            assert visitor.request.get(f"{server}/khutwa/map?path=x.ipynb").status == 403
        notebook.page.close()
