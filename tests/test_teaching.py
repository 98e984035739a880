"""The lectures and the demos, in a real browser, on a projector's screen."""

import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from course_lib import CourseError, explorers
from course_lib.launcher import slides
from tools.browser import KHUTWA, serving

expect.set_options(timeout=60_000)

SPILLING = """slide => {
  const room = slide.getBoundingClientRect();
  return [...slide.querySelectorAll("p, li, table, img, canvas, mjx-math, button, .widget-slider")].filter(part => {
    const box = part.getBoundingClientRect();
    return box.width && (box.bottom > room.bottom + 2 || box.left < room.left - 2 || box.right > room.right + 2);
  }).map(part => part.outerHTML.slice(0, 80));
}"""


@pytest.fixture(scope="module")
def lectures(browser):
    with serving([*KHUTWA, "present", "--no-browser"]) as address:
        yield address


@contextmanager
def opened(browser, address):
    """A deck, once its explorers have painted. It must ask nothing of any other host."""
    asked = []
    with browser.new_page(viewport={"width": 1280, "height": 720}) as page:
        page.on("request", lambda request: asked.append(request.url))
        page.goto(address)
        expect(page.locator("#loading")).to_be_hidden()
        expect(page.locator("canvas[data-frame]")).to_have_count(page.locator(".khutwa-live").count())
        yield page
    assert [url for url in asked if not url.startswith(("http://127.0.0.1:", "data:", "blob:"))] == []


@pytest.mark.parametrize(
    ("topic", "preset", "said"), [("regression", "α = 0.06", "0.05434"), ("lle", "k = 5", r"\b3\b")]
)
def test_every_slide_fits_and_a_clicker_still_works_after_a_preset(browser, lectures, language, topic, preset, said):
    with opened(browser, lectures.replace("menu", f"{topic}-{language}")) as page:
        expect(page.locator("#deck")).not_to_contain_text("$", use_inner_text=False)
        expect(page.locator("#deck")).to_have_css("direction", {"en": "ltr", "ar": "rtl"}[language])
        expect(page.locator("#deck")).to_have_css("font-size", "32px")
        expect(page.locator("#deck pre")).to_have_count(0)
        pressed = False
        for number, slide in enumerate(page.locator("#deck > section").all(), 1):
            expect(slide).to_be_visible()
            assert slide.evaluate(SPILLING) == [], f"slide {number}"
            if (button := slide.get_by_role("button", name=preset)).count() and not pressed:
                button.click()
                expect(slide.get_by_role("status")).to_contain_text(re.compile(said))
                pressed = True
            page.keyboard.press(["PageDown", "ArrowRight", "Space"][number % 3])
        assert pressed
        page.keyboard.press("PageUp")
        expect(page).to_have_url(re.compile(f"#{number - 1}$"))


def test_the_demo_leads_from_its_menu_to_live_explorers_with_no_text_or_code(browser):
    with serving([*KHUTWA, "demo", "--lang", "ar", "--no-browser"]) as address, opened(browser, address) as page:
        page.get_by_role("link").first.click()
        slide = page.locator("#deck > section").first
        expect(slide.get_by_role("status")).to_contain_text("19,779")
        expect(page.locator("#deck :is(pre, .jp-MarkdownOutput)")).to_have_count(0)
        slide.locator(".slider-container").first.click()
        expect(slide.get_by_role("status")).not_to_contain_text("19,779")
        slide.get_by_role("button").click()  # Reset.
        expect(slide.get_by_role("status")).to_contain_text("19,779")


def test_the_demos_hold_every_explorer(language):
    code = "\n".join(cell.source for topic in slides.lectures() for cell in slides.demo(topic).cells)
    assert set(re.findall(r"(\w+_explorer)\(", code)) == set(explorers.__all__)


@pytest.mark.parametrize("words", ["no lesson says this", "the"])
def test_a_slide_that_has_lost_its_place_in_the_lesson_says_so(words):
    with pytest.raises(CourseError, match="must match one place"):
        slides.find("02", "The cost", words)
