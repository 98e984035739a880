"""What a figure draws stays in view, has the colour that the lessons call it, and can be saved."""

from io import BytesIO
from itertools import product

import numpy as np
import pytest
from matplotlib.colors import rgb_to_hsv, to_rgb
from PIL import Image
from test_captions import stops
from test_explorers import make

from course_lib import CourseError, explorers, set_language
from course_lib.datasets import swiss_roll
from course_lib.figures.cloud import plot_embeddings
from course_lib.figures.dots import Dots


def assert_in_view(scene, values):
    """Every dot and marker lies in its panel, with room for its radius."""
    scene.update(**values)
    for ax in scene.figure.axes:
        marks = [(dots.places, 0) for dots in ax.artists if isinstance(dots, Dots)]
        marks += [
            (line.get_xydata(), line.get_markersize() / 2 * line.get_clip_on())
            for line in ax.lines
            if line.get_marker() != "None"
        ]
        for places, radius in marks:
            low, high = ax.bbox.padded(0.01 - radius * ax.figure.dpi / 72).get_points()
            pixels = ax.transData.transform(places)
            assert ((low <= pixels) & (pixels <= high)).all(), (ax.get_title(), values)


def test_every_patch_and_its_weights_stay_in_view():
    scene = make("weights_explorer").scene
    for point, turn, shift in product(range(40), range(-180, 180, 60), [-2, 2]):
        assert_in_view(scene, {"point": point, "turn": turn, "shift": shift, "size": 2.5})


# A diverging run is meant to fly off the map.
@pytest.mark.parametrize("name", sorted(set(explorers.__all__) - {"learning_rate_explorer"}))
def test_marks_stay_in_view_at_the_controls_ends_and_between(name):
    explorer, random = make(name), np.random.default_rng(0)
    ranges = {key: stops(control) for key, control in explorer.controls.items()}
    if "view" in explorer.values:
        ranges["view"] = [*product(range(0, 360, 15), range(-90, 91, 15)), (90, 90)]
    corners = list(product(*[(values[0], values[-1]) for values in ranges.values()]))
    between = [[values[random.integers(len(values))] for values in ranges.values()] for _ in range(20)]
    for values in corners + between:
        assert_in_view(explorer.scene, dict(zip(ranges, values, strict=True)))


@pytest.mark.parametrize("name", ["line_explorer", "cost_explorer"])
def test_the_line_never_leaves_its_panel_altogether(name):
    explorer = make(name)
    ax = explorer.scene.figure.axes[0]
    assert ax.get_ylim()[0] < explorer.controls["theta_0"].min < explorer.controls["theta_0"].max < ax.get_ylim()[1]


def colour_name(color):
    hue, saturation, value = rgb_to_hsv(to_rgb(color))
    if saturation < 0.1:
        return "black" if value < 0.2 else "grey"
    names = [(12, "red"), (45, "orange"), (190, "other"), (250, "blue"), (345, "other"), (360, "red")]
    return next(name for end, name in names if 360 * hue <= end)


def test_the_colours_that_lessons_04_and_10_name():
    strip = make("learning_rate_explorer").scene.figure.axes[-1]
    assert [colour_name(part.get_facecolor()) for part in strip.patches] == ["blue", "orange", "red"]
    lines = {line.get_label(): line for line in make("neighbor_explorer").scene.figure.axes[0].lines}
    assert colour_name(lines["Jump between layers"].get_color()) == "red"
    assert colour_name(lines["Closed group"].get_color()) == "black"


@pytest.mark.parametrize("name", explorers.__all__)
def test_a_figure_saves_as_pdf_and_svg(name):
    set_language("ar")
    figure = make(name).scene.figure
    for kind, start in [("pdf", b"%PDF"), ("svg", b"<?xml")]:
        figure.savefig(file := BytesIO(), format=kind)
        assert file.getvalue().startswith(start)


def test_a_saved_embedding_has_every_dot_where_the_screen_has_it():
    sheet = swiss_roll(200)[1]
    scene = plot_embeddings({"Sheet": sheet}, sheet[:, 0], "A sheet")
    screen = scene.pixels[..., None].view(np.uint8).copy()
    scene.figure.savefig(svg := BytesIO(), format="svg")
    assert svg.getvalue().count(b'style="fill: #') >= 200
    scene.figure.savefig(png := BytesIO(), format="png")
    on_screen, saved = (np.ptp(pixels[..., :3], axis=2) > 40 for pixels in (screen, np.asarray(Image.open(png))))
    assert (on_screen & saved).sum() > 0.75 * (on_screen | saved).sum()


def test_a_displayed_error_runs_in_the_lessons_direction_even_after_a_latin_word(language):
    html = CourseError("X <b>")._repr_html_()
    assert "X &lt;b&gt;" in html
    assert ('dir="rtl"' in html) == ("text-align:right" in html) == (language == "ar")
