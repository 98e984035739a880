"""The lessons without the launcher: in a plain `jupyter lab`, with the extension and without, and as HTML."""

import json
import shutil
from contextlib import contextmanager

import nbformat
import pytest
from nbconvert import HTMLExporter
from nbformat.sign import NotebookNotary
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect

from tools.browser import LAB, Notebook, serving
from tools.build import WIDGET
from tools.editions import KERNEL, NOTEBOOKS

expect.set_options(timeout=30_000)

LESSON = "ar/01_line.ipynb"
UNRELATED = """| Left | Right |
|:--|--:|
| a long first cell | 1 |

<details><summary>More</summary>Text</details>

<div dir="rtl" lang="ar">

نص فيه `code`

- بند

</div>"""
STYLES = """nodes => nodes.map(node => {
  const style = getComputedStyle(node);
  return {tag: node.tagName, alt: node.alt, ...Object.fromEntries([...style].map(p => [p, style.getPropertyValue(p)]))};
})"""
# For each block of Arabic, how far its last line ends from the block's right edge.
GAPS = """blocks => blocks.filter(b => /[ء-ي]/.test(b.textContent) && !b.querySelector("p, li")).flatMap(block => {
  const range = document.createRange();
  range.selectNodeContents(block.querySelector(":scope > span[style]") ?? block);
  const boxes = [...range.getClientRects()].filter(box => box.width);
  if (!boxes.length) return [];
  const end = Math.max(...boxes.filter(box => box.bottom > boxes.at(-1).top + 8).map(box => box.right));
  const edge = block.getBoundingClientRect().right - parseFloat(getComputedStyle(block).paddingRight);
  const triangle = block.tagName === "SUMMARY" ? parseFloat(getComputedStyle(block).fontSize) : 0;
  return [[block.closest(".khutwa-card") ? "card" : block.tagName, edge - triangle - end, block.textContent]];
})"""


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    shutil.copytree(NOTEBOOKS, folder, dirs_exist_ok=True)
    cells = nbformat.read(NOTEBOOKS / LESSON, 4).cells
    picture = next(
        output for cell in cells for output in cell.get("outputs", []) if "image/png" in output.get("data", {})
    )
    code = new_code_cell(
        f"words = '{'كلمة ' * 80}'", outputs=[new_output("stream", name="stderr", text="خطأ"), picture]
    )
    nbformat.write(new_notebook(cells=[new_markdown_cell(UNRELATED), code], metadata=KERNEL), folder / "other.ipynb")
    return folder


@contextmanager
def plain_lab(folder, home, extension):
    (home / "CONFIG" / "labconfig").mkdir(parents=True)
    page = json.dumps({"disabledExtensions": {"khutwa": not extension}})
    (home / "CONFIG" / "labconfig" / "page_config.json").write_text(page, encoding="utf-8")
    with serving(LAB, cwd=folder, home=home) as address:
        yield address


@contextmanager
def opened(browser, address, path, extension=True):
    notebook = Notebook(browser, address, path)
    if not extension:  # JupyterLab runs a disabled extension's entry script all the same.
        notebook.page.route("**/extensions/khutwa/**", lambda route: route.abort())
        notebook.open()
    assert notebook.page.locator("link[href$='course.css']").count() == extension
    yield notebook
    notebook.page.close()


def assert_right_aligned(page):
    gaps = page.locator(".jp-RenderedHTMLCommon [dir=rtl] :is(p, li, td, th, summary)").evaluate_all(GAPS)
    assert {kind for kind, *_ in gaps} >= {"P", "LI", "TD", "TH", "card"}
    assert [block for block in gaps if abs(block[1]) > 6] == []


def test_a_lesson_is_styled_and_reopens_with_its_pictures(browser, clone, tmp_path):
    with plain_lab(clone, tmp_path, True) as address:
        with opened(browser, address, "start.ipynb") as start:
            expect(start.page.locator(".khutwa-lesson")).to_have_count(1)
        with opened(browser, address, "ar/02_cost.ipynb") as notebook:
            assert "Khutwa" in notebook.page.locator("[lang=ar] p").first.evaluate("p => getComputedStyle(p).font")
            notebook.run_all()
            notebook.explorer("cost_explorer(x, y)")
            with notebook.page.expect_response(lambda reply: reply.request.method == "PUT" and "02_cost" in reply.url):
                notebook.page.keyboard.press("ControlOrMeta+s")
            assert WIDGET not in (clone / "ar" / "02_cost.ipynb").read_text(encoding="utf-8")
            notebook.explorer("cost_explorer(x, y)")
            notebook.menu("Kernel", "Shut Down Kernel")
            notebook.open()
            expect(notebook.cell("cost_explorer(x, y)").locator("img")).to_be_visible()
            expect(notebook.cell('quiz("02")').locator(".khutwa-quiz button").first).to_be_visible()


def test_an_unrelated_notebook_is_as_it_is_without_the_extension(browser, clone, tmp_path):
    seen = []
    for extension in (True, False):
        with (
            plain_lab(clone, tmp_path / str(extension), extension) as address,
            opened(browser, address, "other.ipynb", extension) as notebook,
        ):
            expect(notebook.cells.locator("img")).to_be_visible()
            parts = ":is(.jp-RenderedMarkdown, .jp-OutputArea-output, .jp-CodeCell .cm-content) *"
            styles = notebook.cells.locator(parts).evaluate_all(STYLES)
            notebook.cells.locator("summary").press("Enter")
            notebook.page.wait_for_timeout(500)
            seen.append(
                (styles, notebook.page.locator(".jp-Notebook.jp-mod-editMode, details[open]").all_inner_texts())
            )
    assert seen[0] == seen[1]


@pytest.mark.parametrize("trusted", [False, True])
def test_arabic_is_right_aligned_without_the_extension(browser, clone, tmp_path, trusted):
    if trusted:
        (tmp_path / "DATA").mkdir()
        NotebookNotary(data_dir=str(tmp_path / "DATA")).sign(nbformat.read(clone / LESSON, 4))
    with plain_lab(clone, tmp_path, False) as address, opened(browser, address, LESSON, False) as notebook:
        expect(notebook.cell('quiz("01")').locator(".khutwa-quiz")).to_contain_text("لا تُحفظ")
        assert_right_aligned(notebook.page)
        expect(notebook.page.locator("[dir=rtl] p mjx-container").first).to_have_css("direction", "ltr")


def test_arabic_is_right_aligned_in_nbconverts_html(browser):
    with browser.new_page(java_script_enabled=False, offline=True) as page:
        page.set_content(HTMLExporter().from_filename(str(NOTEBOOKS / LESSON))[0])
        assert_right_aligned(page)
