"""The website, in a real browser and under a sub-path. Every page is built; one lesson gets its frames."""

import json
import re

import ipywidgets as widgets
import numpy as np
import pytest
from bs4 import BeautifulSoup
from jinja2 import Template
from PIL import Image
from playwright.sync_api import expect

from course_lib import glossary, set_language
from course_lib.explorers import neighbor_explorer
from course_lib.explorers.explorer import Explorer
from course_lib.figures.scene import Scene
from course_lib.figures.style import blank
from course_lib.support.paths import COURSE
from tools import editions
from tools.site import __main__ as command
from tools.site.audit import PHONE, broken_links, served, visit
from tools.site.building import build
from tools.site.frames import MOST_STOPS, record

SOURCE = "https://example.org/khutwa.zip"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    build(folder, ("10",), SOURCE)
    return folder


@pytest.fixture(scope="module")
def address(site):
    with served(site) as found:
        yield found


@pytest.fixture
def page(browser, address):
    with browser.new_page(viewport=PHONE, base_url=address) as opened:
        yield opened


def parsed(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def test_no_link_is_broken(site):
    assert list(broken_links(site)) == []


def test_every_page_is_whole_and_leads_to_the_live_course(site, language):
    for name in editions.names():
        html = parsed(site / language / f"{name}.html")
        assert html.html["dir"] == {"en": "ltr", "ar": "rtl"}[language]
        assert len(html.select(".saved a")) == 1
        assert all(image["alt"] for image in html.select("img"))
        for code in html.select("pre, code"):
            code.extract()
        assert not re.search(r"\$|\\[a-z]|\*\*", html.main.get_text()), name
    assert parsed(site / language / "index.html").select_one("#s1 a")["href"] == SOURCE


@pytest.mark.parametrize("path", ["index.html", "ar/10_neighbors.html", "en/search.html?q=roll"])
def test_a_page_is_light_local_accessible_and_fits_a_phone(browser, address, path):
    assert visit(browser, address, path)[1] == []


def test_the_audit_finds_faults(browser, tmp_path):
    html = '<a href="#nowhere">a</a><img src="gone.png"><p style="width: 900px">wide' + " " * 1_000_000
    (tmp_path / "bad.html").write_text(html, encoding="utf-8")
    assert len(list(broken_links(tmp_path))) == 2
    with served(tmp_path) as address:
        faults = "\n".join(visit(browser, address, "bad.html")[1])
    for fault in ("bytes", "cannot load", "no description", "px wide", "axe, critical"):
        assert fault in faults


def test_the_slider_shows_the_explorers_own_frames_and_loads_them_late(page, site):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("ar/10_neighbors.html")
    assert len([url for url in asked if url.endswith(".webp")]) == page.locator("img").count()

    set_language("ar")
    live, figure = neighbor_explorer(), page.locator(".explorer")
    for move, k in [(figure.get_by_text("k = 5").click, 5), (lambda: figure.get_by_role("slider").press("ArrowUp"), 6)]:
        move()
        live.set(k=k)
        expect(figure.locator("figcaption")).to_have_text(live.sentence)
        expect(figure.locator(".readout")).to_have_text(str(k))

    shown = Image.open(site / "ar/pictures" / figure.locator("img").get_attribute("src").split("/")[-1])

    def difference(k):
        live.set(k=k)
        return np.abs(np.asarray(shown, float) - live.scene.pixels[..., None].view(np.uint8)[..., :3]).mean()

    assert difference(6) < difference(12) / 2


def test_a_frame_that_fails_to_load_says_so_and_the_slider_recovers(page):
    page.goto("en/10_neighbors.html")
    page.route("**/*.webp", lambda route: route.abort())
    page.get_by_role("button", name="k = 20").click()
    expect(page.locator("figcaption")).to_contain_text("did not load")
    page.unroute("**/*.webp")
    page.get_by_role("button", name="k = 20").click()
    expect(page.locator("figcaption")).not_to_contain_text("did not load")


def test_a_wide_picture_is_whole_until_it_is_enlarged(page):
    page.goto("en/10_neighbors.html")
    image = page.locator(".explorer img")
    assert image.bounding_box()["width"] < PHONE["width"]
    page.locator(".explorer").get_by_label("Enlarge the picture").check()
    assert image.bounding_box()["width"] > 600
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_quizzes_hints_and_solutions_open(page):
    page.goto("en/00_start.html")
    for title in ("A hint", "A stronger hint", "The solution"):
        page.get_by_text(title, exact=True).click()
    expect(page.locator(".khutwa-fold pre")).to_be_visible()
    page.locator(".khutwa-yes summary").first.click()
    expect(page.locator(".khutwa-yes p").first).to_be_visible()


def test_print_shows_answers_and_hides_the_navigation(page):
    page.goto("en/00_start.html")
    answer = page.locator("details:not([class]) p").first
    assert not answer.evaluate("answer => answer.checkVisibility()")
    page.emulate_media(media="print")
    assert answer.evaluate("answer => answer.checkVisibility()")
    expect(page.locator("#lessons")).to_be_hidden()


def test_the_switch_keeps_the_lesson_and_the_section(page, address):
    page.goto("en/04_learning_rate.html#s3")
    page.locator(".switch").click()
    expect(page).to_have_url(f"{address}ar/04_learning_rate.html#s3")
    expect(page.locator("#s3 h2")).to_be_in_viewport()
    page.locator("[rel=next]").click()
    expect(page).to_have_url(f"{address}ar/05_evaluation.html")


def test_brackets_are_as_tall_as_their_matrix_and_maths_runs_left_to_right(page):
    page.goto("ar/09_embedding.html")
    fonts = page.evaluate(
        "document.fonts.ready.then(all => [...all].filter(f => f.status == 'loaded').map(f => f.family))"
    )
    assert set(fonts) == {"Khutwa Arabic", "Khutwa Maths"}
    left, matrix, right = (
        part.bounding_box() for part in page.locator("mrow:has(> mtable)").first.locator("> *").all()
    )
    assert left["x"] < matrix["x"] < right["x"]
    assert left["height"] > 0.9 * matrix["height"]


def test_search_ignores_vowel_marks_and_the_article(page):
    def found(query):
        page.get_by_role("searchbox").fill(query)
        return page.locator("#results a").evaluate_all("links => links.map(link => link.getAttribute('href'))")

    page.goto("ar/search.html")
    links = found("تدرج")
    assert "03_gradient_descent.html#s0" in links
    for spelling in ("التدرج", "التَّدَرُّج", "بالتدرّج", "للتدرج", "تـدرج"):
        assert found(spelling) == links
    assert found("الاوزان") == found("أوزان") != []
    assert found("<img src=x> زرافة") == []
    expect(page.locator("#count")).to_contain_text("لا نتيجة")
    page.goto("en/search.html")
    assert any(link.startswith("04_learning_rate") for link in found("Critical RATE")[:3])


def test_the_glossary_filters_as_it_does_in_a_notebook(page):
    page.goto("ar/glossary.html")
    for query in ("التَّكلفة", "تعلم الاله", "Standardize", "یک", "زرافة", ""):
        page.get_by_role("searchbox").fill(query)
        shown = page.locator("tbody tr:visible [lang=en]").all_inner_texts()
        assert shown == [term.en for term in glossary.matching(query)]
    names = [name for term in glossary.terms() for name in (term.en, term.ar, *term.variants)]
    assert page.evaluate("names => names.map(plain)", names) == [glossary.without_marks(name) for name in names]


def echo(controls, **options):
    """An explorer whose sentence is its values."""
    return Explorer(Scene(blank(0.16, 0.16), "Nothing", lambda **values: json.dumps(values)), controls, **options)


def said(frames, place):
    return json.loads(frames["reels"][place["reel"]][place["stop"]]["sentence"])


def test_presets_and_tick_boxes_get_their_exact_frames(tmp_path):
    controls = {"rate": widgets.FloatSlider(1, max=2, step=0.5), "on": widgets.Checkbox(False)}
    frames = record(echo(controls, presets={"Odd": {"rate": 0.7, "on": True}}), tmp_path)
    assert frames["stops"] == ["0.00", "0.50", "0.70", "1.00", "1.50", "2.00"]
    assert said(frames, frames["start"]) == {"rate": 1, "on": False}
    assert said(frames, frames["presets"][0]) == {"rate": 0.7, "on": True}
    assert said(frames, frames["boxes"][0]) == {"rate": 1, "on": True}


def test_a_preset_on_the_site_leaves_the_other_controls_alone(page, tmp_path):
    controls = {"rate": widgets.FloatSlider(1, max=2, step=0.5), "on": widgets.Checkbox(False, description="On")}
    frames = record(echo(controls, presets={"Fast": {"rate": 2}, "Tick": {"on": True}}), tmp_path)
    theme = COURSE / "tools/site/theme"
    template = Template((theme / "picture.html").read_text(encoding="utf-8"))
    html = template.render(frames=frames, words={}, width=32, folder=".", file=frames["reels"][0][0]["file"])
    (tmp_path / "index.html").write_text(html, encoding="utf-8")
    page.goto((tmp_path / "index.html").as_uri())
    page.add_script_tag(path=theme / "static/explorer.js")
    for presses, values in [(["Tick", "Fast"], [2, True]), (["Reset"], [1, False]), (["Fast", "Tick"], [2, True])]:
        for name in presses:
            page.get_by_role("button", name=name).click()
        expect(page.locator("figcaption")).to_have_text(re.compile(f'(?=.*"rate": {values[0]})'))
        expect(page.locator("figcaption")).to_contain_text(f'"on": {json.dumps(values[1])}')


def test_an_explorer_with_no_slider_turns_full_circle(tmp_path):
    frames = record(echo({}, view=(60, 20)), tmp_path)
    assert [said(frames, {"reel": 0, "stop": stop})["view"] for stop in (0, -1)] == [[-120, 20], [240, 20]]
    assert said(frames, frames["start"]) == {"view": [60, 20]}


def test_a_long_slider_is_sampled_from_end_to_end(tmp_path):
    stops = record(echo({"number": widgets.IntSlider(0, max=1796)}), tmp_path)["stops"]
    assert (len(stops), stops[0], stops[-1]) == (MOST_STOPS, "0", "1796")


@pytest.mark.parametrize(("words", "message"), [(["99"], "no lesson 99"), (["--source", "here"], "must start with")])
def test_the_command_refuses_bad_arguments(words, message, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["site", *words])
    with pytest.raises(SystemExit):
        command.main()
    assert message in capsys.readouterr().err
