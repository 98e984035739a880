"""The explorers of Part I."""

import ipywidgets as widgets
from numpy.typing import ArrayLike

from course_lib.explorers.explorer import Explorer
from course_lib.figures.descent import MOST_STEPS, Gradient, learning_rate_scene, round_rates, steps_scene
from course_lib.figures.line import Names, cost_scene, line_scene, outlier_scene
from course_lib.regression import critical_learning_rate
from course_lib.support.inputs import as_count
from course_lib.support.language import tr

# Ranges that suit the salary data.
THETA_0, THETA_1 = (-20_000, 70_000), (0, 20_000)
YEARS, SALARY = (0, 25), (0, 280_000)


def line_explorer(x: ArrayLike, y: ArrayLike) -> Explorer:
    """Fit a line to the salaries by hand."""
    return Explorer(line_scene(x, y, THETA_0), _parameters(50_000, 2_000))


def cost_explorer(x: ArrayLike, y: ArrayLike) -> Explorer:
    """A line's squared errors, beside the cost of every line."""
    return Explorer(cost_scene(x, y, THETA_0, THETA_1), _parameters(50_000, 3_000))


def descent_explorer(x: ArrayLike, y: ArrayLike, alpha: float = 0.01) -> Explorer:
    """Gradient descent, one step at a time."""
    stops = [*range(16), 20, 30, 50, *range(100, 1501, 100)]
    steps = widgets.SelectionSlider(options=stops, value=2, description=tr("Steps"))
    play = widgets.Play(value=steps.index, max=len(stops) - 1, interval=350)
    play.links = [widgets.jslink((play, "value"), (steps, "index"))]
    return Explorer(steps_scene(x, y, alpha), {"steps": steps}, play=play)


def learning_rate_explorer(
    x: ArrayLike, y: ArrayLike, gradient: Gradient | None = None, names: Names | None = None, steps: int = 1500
) -> Explorer:
    """Gradient descent at any learning rate. Pass `gradient` to drive it with your own function."""
    scene, rates, critical = learning_rate_scene(x, y, names, gradient), round_rates(x), critical_learning_rate(x)
    # Crawling, converging, zigzagging, diverging. On the salaries: 0.001, 0.01, 0.05 and 0.06.
    presets = [max(rate for rate in rates if rate < share * critical) for share in (0.02, 0.2, 1)]
    presets.append(min(rate for rate in rates if rate > critical))
    steps = as_count(steps, "steps", 1, MOST_STEPS)
    stops = [1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000, 1500, 2000, 3000, MOST_STEPS]
    controls = {
        "alpha": widgets.SelectionSlider(
            options=[(f"{rate:g}", rate) for rate in rates], value=presets[1], description=tr("Learning rate α")
        ),
        "steps": widgets.SelectionSlider(options=sorted({*stops, steps}), value=steps, description=tr("Steps")),
        "scaled": widgets.Checkbox(False, description=tr("Standardise x"), indent=False),
    }
    return Explorer(scene, controls, presets={f"α = {rate:g}": {"alpha": rate} for rate in presets})


def outlier_explorer(x: ArrayLike, y: ArrayLike) -> Explorer:
    """Add one employee to the salaries, and watch the best line move."""
    controls = {
        "extra_y": _whole_slider(tr("Salary"), 180_000, SALARY, 5_000),
        "extra_x": widgets.FloatSlider(
            5, min=YEARS[0], max=YEARS[1], step=0.5, readout_format=".1f", description=tr("Experience (years)")
        ),
    }
    return Explorer(outlier_scene(x, y, YEARS, SALARY), controls)


def _parameters(theta_0: int, theta_1: int) -> dict[str, widgets.ValueWidget]:
    return {
        "theta_1": _whole_slider(tr("Slope θ₁"), theta_1, THETA_1, 250),
        "theta_0": _whole_slider(tr("Intercept θ₀"), theta_0, THETA_0, 1_000),
    }


def _whole_slider(label: str, value: int, limits: tuple[int, int], step: int) -> widgets.IntSlider:
    return widgets.IntSlider(value, min=limits[0], max=limits[1], step=step, description=label)
