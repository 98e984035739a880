"""The course in real JupyterLab, started as a student starts it."""

import json
import re
from base64 import b64decode
from io import BytesIO
from urllib.parse import urlsplit

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from course_lib.figures.style import TILE
from tools.browser import KHUTWA, Notebook, serving
from tools.build import WIDGET

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("دروسي 1")


@pytest.fixture(scope="module")
def address(browser, folder):
    with serving([*KHUTWA, "--dir", folder, "--no-browser"]) as found:
        yield found


@pytest.fixture
def lesson(browser, address):
    opened = []
    yield lambda path: opened.append(Notebook(browser, address, path)) or opened[-1]
    for notebook in opened:
        notebook.page.close()


def picture(explorer):
    return explorer.locator("canvas").evaluate("canvas => canvas.toDataURL()")


def test_arabic_runs_right_to_left_and_the_learning_rate_slider_draws(lesson, folder):
    notebook = lesson("ar/04_learning_rate.ipynb")
    page = notebook.page
    prose = page.locator(".jp-RenderedMarkdown [lang=ar]")
    expect(prose.locator("p").nth(1)).to_have_css("direction", "rtl")
    expect(prose.locator("p").nth(1)).to_have_css("text-align", "start")
    for inside in ("code", "mjx-container"):
        expect(prose.locator(inside).first).to_have_css("direction", "ltr")
    expect(notebook.cell("learning_rate_explorer(x, y)").locator("img")).to_have_attribute("alt", re.compile("[ء-ي]"))

    notebook.run_all()
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
    explorer = notebook.explorer("learning_rate_explorer(x, y)")
    before = picture(explorer)
    explorer.locator(".noUi-handle").first.press("End")
    expect(explorer.get_by_role("status")).to_contain_text("0.05434")
    assert picture(explorer) != before

    page.keyboard.press("ControlOrMeta+s")
    saved = folder / "ar" / "04_learning_rate.ipynb"
    expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
    assert WIDGET not in json.dumps(json.loads(saved.read_bytes())["cells"])
    notebook.menu("Kernel", "Shut Down Kernel")
    notebook.open()
    expect(notebook.cell("learning_rate_explorer(x, y)").locator("img")).to_be_visible()


def test_a_fast_drag_ends_on_its_last_value_and_the_roll_turns(lesson):
    notebook = lesson("ar/10_neighbors.ipynb")
    notebook.run_all()
    explorer, mouse = notebook.explorer("neighbor_explorer()"), notebook.page.mouse
    handle, track = (explorer.locator(part).first.bounding_box() for part in (".noUi-handle", ".noUi-base"))
    level = handle["y"] + handle["height"] / 2
    frames = [picture(explorer)]

    mouse.move(handle["x"] + handle["width"] / 2, level)
    mouse.down()
    mouse.move(track["x"] + track["width"] + 30, level, steps=40)
    mouse.up()
    expect(explorer.get_by_role("status")).to_contain_text("973")  # The jumps between layers at k = 40.
    frames.append(picture(explorer))

    canvas = explorer.locator("canvas")
    for turn in (
        lambda: canvas.press("ArrowRight"),
        lambda: canvas.drag_to(canvas, source_position={"x": 600, "y": 99}, target_position={"x": 700, "y": 140}),
    ):
        painted = canvas.get_attribute("data-frame")
        turn()
        expect(canvas).not_to_have_attribute("data-frame", painted)
        frames.append(picture(explorer))
    assert len(set(frames)) == 4


def test_after_a_drag_the_canvas_holds_the_kernels_frame(lesson, tmp_path):
    notebook = lesson("en/09_embedding.ipynb")
    notebook.rewrite("set_language", "from course_lib.explorers import *\n(roll := neighbor_explorer())")
    explorer, mouse = notebook.explorer("roll := "), notebook.page.mouse
    before = explorer.locator("canvas").get_attribute("data-frame")
    for part, across, down in [("canvas", 90, 40), (".noUi-handle", 700, 0)]:
        explorer.locator(part).first.hover()
        box = explorer.locator(part).first.bounding_box()
        mouse.down()
        mouse.move(box["x"] + box["width"] / 2 + across, box["y"] + box["height"] / 2 + down, steps=12)
        mouse.up()
    expect(explorer.get_by_role("status")).to_contain_text("973")  # The jumps between layers at k = 40.
    assert explorer.locator("canvas").get_attribute("data-frame") != before
    painted = Image.open(BytesIO(b64decode(picture(explorer).split(",")[1]))).convert("RGB")

    saved = tmp_path / "frame.npy"
    notebook.rewrite("quiz(", f"import numpy\nnumpy.save({str(saved)!r}, roll.scene.pixels)")
    errors = np.abs(np.asarray(painted, float) - np.load(saved)[..., None].view(np.uint8)[..., :3])
    by_tile = errors.reshape(len(errors) // TILE, TILE, -1, TILE, 3).mean(axis=(1, 3, 4))
    assert by_tile.max() < 16  # Of 255, in the worst tile: what JPEG loses.


def test_reset_stops_play_and_an_arabic_error_is_set_to_the_right(lesson):
    notebook = lesson("ar/03_gradient_descent.ipynb")
    notebook.run_all()
    explorer = notebook.explorer("descent_explorer(x, y)")
    explorer.locator(".widget-play button").first.click()
    expect(explorer.locator(".widget-readout")).not_to_have_text("2")
    explorer.locator(".khutwa-presets button").click()
    expect(explorer.locator(".widget-play .fa-play")).to_be_visible()
    notebook.page.wait_for_timeout(800)  # Two of Play's beats.
    expect(explorer.locator(".widget-readout")).to_have_text("2")

    error = notebook.rewrite("quiz(", "descent_explorer([1, 1], [2, 3])").locator(".jp-RenderedText pre")
    gaps = error.evaluate("""pre => {
      const range = new Range();
      range.selectNodeContents(pre);
      const [text, box] = [range.getBoundingClientRect(), pre.getBoundingClientRect()];
      return [text.left - box.left, box.right - text.right];
    }""")
    assert gaps[0] > gaps[1]


def test_a_student_slips_passes_and_sees_it_on_the_map_in_the_other_language(lesson):
    notebook = lesson("ar/00_start.ipynb")
    notebook.run_all()
    exercise = 'def average(v):\n    return {}\ncheck("average", average)'
    for body, card in [("v.sum() / ٢", "known-mistake"), ("v.sum()", "known-mistake"), ("v.mean()", "right")]:
        cell = notebook.rewrite('check("average"', exercise.format(body))
        expect(cell.locator(f".khutwa-{card}")).to_be_visible()
    expect(lesson("en/map.ipynb").page.locator(".khutwa-map tbody tr").first).to_contain_text("1 of 1")


def test_an_uploaded_table_and_its_choices_outlive_the_server_and_the_language(browser, tmp_path):
    rows = "".join(f"{i * i % 7};{2000 + i};{1.5 + 2.25 * i + 900 * (i == 1)}\r\n".replace(".", ",") for i in range(30))
    content = f"العدد;السنة;السعر\r\n{rows}".encode("cp1256")
    command = [*KHUTWA, "--dir", tmp_path, "--no-browser"]
    with serving(command) as address:
        notebook = Notebook(browser, address, "ar/12_your_data.ipynb")
        notebook.run_all()
        chooser = notebook.cell("TableChooser()").locator(".khutwa-chooser")
        chooser.locator("input[type=file]").set_input_files({"name": "أسعار.csv", "mimeType": "", "buffer": content})
        expect(chooser.locator(".khutwa-header")).to_contain_text("السنة")
        assert (tmp_path / "data" / "أسعار.csv").read_bytes() == content
        chooser.get_by_label("الهدف y").select_option("السعر")
        chooser.get_by_label("المدخل x").select_option("السنة")
        chooser.locator("[data-action=skip][data-row='3']").click()
        expect(chooser.locator("pre")).to_contain_text("skip=[3]")
        notebook.page.keyboard.press("ControlOrMeta+s")
        expect(notebook.page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
        notebook.page.close()
    with serving(command) as address:
        notebook = Notebook(browser, address, "ar/12_your_data.ipynb")
        expect(notebook.cell("TableChooser()").locator(".khutwa-header")).to_contain_text("السنة")
        english = Notebook(browser, address, "en/12_your_data.ipynb")
        english.run_all()
        said = re.compile(r"File: .أسعار\.csv.\. Predicting .السعر. from .+السنة.*Slope: 2\.25,", re.DOTALL)
        expect(english.cell("print(fit)")).to_contain_text(said)
        notebook.page.close()
        english.page.close()


def test_after_a_restart_the_explorer_and_a_skipped_cell_say_what_to_do(lesson):
    notebook = lesson("ar/02_cost.ipynb")
    notebook.run_all()
    stopped = notebook.explorer("cost_explorer(x, y)").get_by_text("توقّفت النواة")
    expect(stopped).to_be_hidden()
    notebook.menu("Kernel", "Restart Kernel…")
    notebook.page.locator(".jp-Dialog .jp-mod-accept").click()
    expect(stopped).to_be_visible()

    advice = notebook.rewrite("cost_explorer(x, y)", "cost_explorer(x, y)").locator(".khutwa-card[lang=ar]")
    expect(advice).to_contain_text(re.compile("cost_explorer.*Run All Above"))
    expect(notebook.rewrite("cost_explorer(x, y)", "1 / 0").locator(".khutwa-card")).to_have_count(0)


def test_a_lesson_has_no_cell_toolbar(lesson):
    notebook = lesson("en/01_line.ipynb")
    cell = notebook.cell("set_language")
    cell.locator(".cm-content").click()
    expect(cell.locator(".jp-cell-toolbar")).to_have_css("display", "none")
    expect(notebook.page.locator(".khutwa-solved")).to_have_count(0)


def save(notebook):
    """Save as "Overwrite" does, through the tab's own connection. Returns the server's status."""
    return notebook.page.evaluate("""async () => {
      const { context } = jupyterapp.shell.currentWidget;
      const model = { type: "notebook", format: "json", content: context.model.toJSON() };
      return jupyterapp.serviceManager.contents.save(context.path, model).then(() => 200, (no) => no.response.status);
    }""")


@pytest.mark.parametrize("first", [["solutions"], []])
def test_a_tab_left_open_saves_only_to_its_own_folder(browser, tmp_path, first):
    (tmp_path / "CONFIG").mkdir()
    exposed = json.dumps({"LabApp": {"expose_app_in_browser": True}})
    (tmp_path / "CONFIG" / "jupyter_server_config.json").write_text(exposed, encoding="utf-8")
    page, command = "ar/02_cost.ipynb", [*KHUTWA, "--no-browser", "--dir"]
    with serving([*command, tmp_path / "first", *first, "--port", "0"], home=tmp_path) as address:
        old, port = Notebook(browser, address, page), str(urlsplit(address).port)
        old.rewrite("set_language", "'from the old tab'")
        if first:
            old.cell('quiz("02")')
            expect(old.page.locator(".khutwa-solved")).to_be_in_viewport()
            expect(old.page.locator(".khutwa-solved")).to_contain_text("النسخة المحلولة")

    with serving([*command, tmp_path / "second", "--port", port], home=tmp_path) as address:
        assert str(urlsplit(address).port) == port
        before = (tmp_path / "second" / page).read_bytes()
        assert old.page.request.get(address).ok  # The new address is opened in the same browser, and sets its cookie.
        assert save(old) == 403
        assert (tmp_path / "second" / page).read_bytes() == before

    with serving([*command, tmp_path / "first", *first, "--port", port], home=tmp_path):
        assert save(old) == 200
        assert b"from the old tab" in (tmp_path / "first" / page).read_bytes()
    old.page.close()


def test_the_terminal_shows_the_address_and_errors_and_the_layout_stays_in_the_workspace(browser, tmp_path):
    with serving([*KHUTWA, "--lang", "en", "--dir", tmp_path / "mine", "--no-browser"], home=tmp_path) as address:
        notebook = Notebook(browser, address, "en/02_cost.ipynb")
        notebook.run_all()
        with notebook.page.expect_response(lambda reply: reply.request.method == "PUT" and "02_cost" in reply.url):
            notebook.page.keyboard.press("ControlOrMeta+s")
        assert (tmp_path / "log").read_text(encoding="utf-8").split("\n", 2)[2].strip() == address
        assert list((tmp_path / "mine" / ".khutwa" / "layout").iterdir())
        assert not (tmp_path / "CONFIG" / "lab" / "workspaces").exists()

        notebook.page.request.post(
            address.replace("lab/tree/en/00_start.ipynb", "api/kernels"), data={"name": "absent"}
        )
        assert "NoSuchKernel" in (tmp_path / "log").read_text(encoding="utf-8")
        notebook.page.close()
