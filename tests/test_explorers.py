"""nbval compares no pictures, so the explorers are moved and read here."""

import re
from base64 import b64decode
from io import BytesIO

import numpy as np
import pytest
from matplotlib.text import Text
from PIL import Image

from course_lib import explorers
from course_lib.datasets import salaries, swiss_roll, turning_letter
from course_lib.explorers.picture import jpeg
from course_lib.figures.style import TILE
from course_lib.lle import locally_linear_embedding
from course_lib.regression import gradient


def make(name):
    arguments = salaries() if getattr(explorers, name).__module__.endswith("regression") else ()
    if name == "cloud_explorer":
        arguments = swiss_roll()[0], swiss_roll()[1][:, 0]
    if name == "image_explorer":
        images, angles = turning_letter()
        arguments = locally_linear_embedding(images.reshape(180, -1), 8), images, angles, "θ"
    return getattr(explorers, name)(*arguments)


def ends(control):
    if hasattr(control, "options"):
        return [
            option[1] if isinstance(option, tuple) else option for option in (control.options[0], control.options[-1])
        ]
    if getattr(control, "min", 0) == -180:  # Its two ends are one angle.
        return [0, 180]
    return [control.min, control.max] if hasattr(control, "min") else [False, True]


@pytest.mark.parametrize("name", explorers.__all__)
def test_every_control_changes_the_picture_and_reset_restores_it(name, language):
    explorer = make(name)
    start, first = explorer.values, explorer.scene.pixels.copy()
    for key in start:
        frames = []
        for value in [(0, 0), (70, 40)] if key == "view" else ends(explorer.controls[key]):
            explorer.set(**{key: value})
            frames.append(explorer.scene.pixels.copy())
            assert not re.search(r"\b(nan|inf)\b", explorer.sentence)
            assert bool(re.search("[ء-ي]", explorer.sentence)) == (language == "ar")
        assert (frames[0] != frames[1]).any(), key
        explorer.set(**start)
    np.testing.assert_array_equal(explorer.scene.pixels, first)

    figure = explorer.scene.figure
    for ax in filter(lambda ax: ax.get_visible(), figure.axes):
        for label in filter(Text.get_text, [ax.title, ax.xaxis.label, ax.yaxis.label]):
            assert all(figure.bbox.padded(1).contains(*corner) for corner in label.get_window_extent().corners()), label
            assert language == "en" or not re.search("[a-z]{3}", label.get_text())


def test_the_tiles_that_are_sent_add_up_to_the_frame(monkeypatch):
    def opened(url):
        return Image.open(BytesIO(b64decode(url.removeprefix("data:image/jpeg;base64,"))))

    def corner(n, image):
        return n * TILE % image.width, n * TILE // image.width * TILE

    def paint(message):
        sheet = opened(message["tiles"])
        for n, place in enumerate(message["places"]):
            left, top = corner(n, sheet)
            screen.paste(sheet.crop((left, top, left + TILE, top + TILE)), corner(place, screen))

    explorer = explorers.neighbor_explorer()
    screen = opened(explorer.picture.first_frame)
    monkeypatch.setattr(explorer.picture, "send", paint)
    for values in [{"k": 5}, {"view": (80, 30)}, {"k": 30, "noise": 0.5}]:
        explorer.set(**values)
    np.testing.assert_array_equal(screen, opened(jpeg(explorer.scene.pixels)))


def test_the_learning_rate_presets_show_the_four_behaviours():
    explorer = explorers.learning_rate_explorer(*salaries())
    said = {}
    for name, values in list(explorer.presets.items())[:4]:
        explorer.set(**values)
        said[name] = explorer.sentence.split(":")[0]
    assert said == {
        "α = 0.001": "Crawling",
        "α = 0.01": "Converging",
        "α = 0.05": "Zigzagging",
        "α = 0.06": "Diverging",
    }
    explorer.set(alpha=1, steps=1, scaled=True)
    assert "Still to go: 0.0%" in explorer.sentence


@pytest.mark.parametrize(
    ("name", "mine", "preset", "named"),
    [
        ("learning_rate_explorer", {"scaled": True, "steps": 5}, "α = 0.05", {"alpha": 0.05}),
        ("neighbor_explorer", {"noise": 0.3, "view": (80, 30)}, "k = 20", {"k": 20}),
        ("ant_explorer", {"zoom": 8, "view": (80, 30)}, "Cube's corner", {"surface": "cube", "place": 1}),
    ],
)
def test_a_preset_moves_only_what_it_names_and_reset_moves_all(name, mine, preset, named):
    explorer = make(name)
    start, buttons = explorer.values, {b.description: b for b in explorer.children[0].children[-1].children}
    explorer.set(**mine)
    buttons[preset].click()
    assert explorer.values == start | mine | named
    buttons["Reset"].click()
    assert explorer.values == start


def test_the_learning_rate_explorer_follows_the_students_gradient():
    right = explorers.learning_rate_explorer(*salaries(), gradient=gradient, steps=20)
    assert right.sentence == explorers.learning_rate_explorer(*salaries(), steps=20).sentence
    assert "100.0%" in explorers.learning_rate_explorer(*salaries(), gradient=lambda *_: (0, 0)).sentence


def test_the_neighbour_explorer_bears_out_lesson_10():
    explorer = explorers.neighbor_explorer()
    for ks, verdict in [((3, 5), "Collapsed"), ((6, 9), "Bent"), ((10, 15), "Unrolled"), ((16, 20), "Short-circuited")]:
        for k in range(ks[0], ks[1] + 1):
            explorer.set(k=k)
            assert verdict in explorer.sentence, k
    explorer.set(k=16)
    assert re.search(r"81% of the length.*\(1 of them\)", explorer.sentence, re.DOTALL)


@pytest.mark.parametrize(
    ("surface", "verdict"),
    {"sphere": "Flat", "torus": "Flat", "roll": "Flat", "cube": "crease", "cone": "tip", "hourglass": "pinch"}.items(),
)
def test_the_ant_measures_what_it_says(surface, verdict):
    explorer = explorers.ant_explorer()
    explorer.set(surface=surface, zoom=64)
    assert verdict in explorer.sentence
    assert (float(re.findall(r"\d\.\d+", explorer.sentence)[0]) < 0.05) == (verdict == "Flat")


def test_weights_survive_every_move():
    explorer = explorers.weights_explorer()
    explorer.set(turn=70, shift=-1.2, size=0.6, point=3)
    before, after = (line.split(":")[1] for line in explorer.sentence.splitlines())
    assert before == after


def test_a_click_picks_what_is_under_it():
    explorer = explorers.outlier_explorer(*salaries())
    figure = explorer.scene.figure
    explorer.picture.pointer = [
        *figure.transFigure.inverted().transform(figure.axes[0].transData.transform((20, 5e4))),
        0,
    ]
    assert explorer.values == {"extra_x": 20, "extra_y": 50_000}
