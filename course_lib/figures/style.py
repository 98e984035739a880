"""One look for every figure: large type, and colours that colour-blind readers can tell apart."""

from typing import Any

import matplotlib as mpl
import numpy as np
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator
from numpy.typing import ArrayLike

from course_lib.support.inputs import Floats
from course_lib.support.language import direction

# From the palette of Okabe and Ito.
BLUE, RUST, GREEN, ORANGE, PURPLE, SKY = "#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9"
INK, GREY, PALE, DARK_RED = "#222222", "#8A8A8A", "#D9D9D9", "#B2182B"
SHADES = ListedColormap(mpl.colormaps["viridis"](np.linspace(0, 0.93, 256)))  # Stops short of pale yellow.

WIDTH = 9.0  # Inches, shown at 100 CSS pixels each.
DENSITY = 2  # Picture pixels to a CSS pixel: sharp on a high-density screen.
TILE = 32  # Explorers send their frames in squares of this many pixels, so figures are sized in them.

mpl.rcParams.update(
    {
        "axes.formatter.useoffset": False,
        "axes.prop_cycle": cycler(color=[BLUE, RUST, GREEN, ORANGE, PURPLE, SKY]),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlesize": 12,
        "figure.figsize": (6.0, 3.6),
        "font.family": "DejaVu Sans",
        "font.size": 11,
        "legend.fontsize": 10,
        "xtick.labelsize": 10,
        "ytick.labelsize": 10,
    }
)


def blank(height: float = 3.3, width: float = WIDTH) -> Figure:
    dpi = 100 * DENSITY
    width, height = np.round(np.array([width, height]) * dpi / TILE) * TILE / dpi + 1e-9
    figure = Figure((width, height), dpi=dpi, facecolor="white")
    FigureCanvasAgg(figure)
    return figure


def panels(figure: Figure, *titles: str, ticks: bool = True, top: float = 0.38) -> list[Axes]:
    """A row of titled panels in reading order, so from the right in Arabic. Margins are in inches."""
    width, height = figure.get_size_inches()
    left, right, bottom = (1.05 if len(titles) < 3 else 0.92, 0.1, 0.58) if ticks else (0.34, 0.08, 0.36)
    share = width / len(titles)
    axes = []
    for number, title in enumerate(titles):
        place = len(titles) - 1 - number if direction() == "rtl" else number
        box = np.array([place * share + left, bottom, share - left - right, height - bottom - top])
        axes.append(_dressed(figure.add_axes(tuple(box / [width, height, width, height])), title, ticks))
    return axes


def twin(ax: Axes) -> Axes:
    """A second panel in the same place, for a scene that shows one or the other."""
    return _dressed(ax.figure.add_axes(ax.get_position().bounds), ax.get_title(), ticks=True)


def _dressed(ax: Axes, title: str, ticks: bool) -> Axes:
    ax.set_title(title, parse_math=False, y=1)
    across = int(ax.bbox.width / ax.figure.dpi / 0.6)  # Room for a label such as 100,000.
    for axis, most in [(ax.xaxis, across), (ax.yaxis, 5)]:
        axis.set_major_locator(MaxNLocator(most, steps=[1, 2, 5, 10]) if ticks else NullLocator())
        axis.set_major_formatter(FuncFormatter(lambda value, _: short(value)))
    ax.yaxis.set_tick_params(pad=1.5, length=2.5)
    ax.yaxis.labelpad = 2
    return ax


def name_axes(ax: Axes, x_name: str, y_name: str) -> None:
    """Label both axes. A name may be a student's column header, so $ signs stay text."""
    ax.set_xlabel(clipped(x_name), parse_math=False)
    ax.set_ylabel(clipped(y_name), parse_math=False)


def clipped(name: str, most: int = 34) -> str:
    """Without its middle, for names often differ only at their end."""
    return name if len(name) <= most else f"{name[: most // 2]}…{name[most // 2 + 1 - most :]}"


def powers_of_ten(axis: Axis, most: int = 5) -> None:
    """Label a logarithmic axis."""
    axis.set_major_locator(LogLocator(numticks=most))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(lambda value, _: short(value)))


def short(value: float) -> str:
    """A tick label: 0.01, 2007, 25,000 or 2·10⁷."""
    if value == 0 or 1e-4 <= abs(value) < 1e6:
        return f"{value + 0:{',' if abs(value) >= 1e4 else ''}.6g}".replace("-", "−")
    digits, power = f"{value:.3e}".split("e")
    raised = str(int(power)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"{float(digits):g}·10{raised}".removeprefix("1·").replace("-", "−")


def padded(values: ArrayLike, share: float = 0.08) -> tuple[float, float]:
    """Axis limits that hold the values, with some room."""
    low, high = float(np.min(values)), float(np.max(values))
    room = (high - low) * share or abs(high) * share or 1.0
    return low - room, high + room


def moving(ax: Axes, form: str, color: str, **style: object) -> Line2D:
    """An empty line or set of markers, for a scene to move."""
    (line,) = ax.plot([], [], form, color=color, animated=True, scalex=False, scaley=False)
    line.set(**style)
    return line


def legend(ax: Axes, lines: list[Line2D], **options: Any) -> None:
    """A legend for moving lines. Its samples stay still, so they belong to the backdrop."""
    for sample in ax.legend(handles=lines, frameon=False, handlelength=1, **options).get_lines():
        sample.set_animated(False)


def strokes(starts: ArrayLike, ends: ArrayLike) -> Floats:
    """Many separate strokes as the data of one line, which draws far faster than many lines."""
    starts, ends = np.broadcast_arrays(starts, ends)
    return np.stack([starts, ends, np.full(starts.shape, np.nan)], axis=1).reshape(-1, 2).T


def shades(values: ArrayLike) -> Floats:
    """A colour for each value, from dark (lowest) to light (highest). A missing value is grey."""
    values = np.ma.masked_invalid(np.asarray(values, dtype=float))
    return SHADES.with_extremes(bad=PALE)((values - values.min()) / (np.ma.ptp(values) or 1))
