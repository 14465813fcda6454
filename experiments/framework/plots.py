"""Plots as SVG, all in one style and the same bytes in every run."""

import io
from collections.abc import Mapping
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from experiments.framework.blocks import DotPlot, Plot

# Okabe and Ito's colours and a marker for each, so that curves differ in print too.
_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]
_MARKERS = "osD^vPX"
_LINES = {"line": "-", "dashed": "--", "points": "none"}
_GREY = "#555555"
_STYLE: Any = {
    "svg.hashsalt": "smt",
    "text.parse_math": False,
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#e8e8e8",
    "legend.frameon": False,
}


def draw(plot: Plot | DotPlot, warning: str | None) -> bytes:
    height = 4.2 if isinstance(plot, Plot) else 1.1 + 0.22 * len(plot.values)
    with matplotlib.rc_context(_STYLE):
        figure = Figure((7.2, height), layout="constrained")
        axes = figure.subplots()
        if isinstance(plot, Plot):
            _curves(axes, plot)
        else:
            _dots(axes, plot)
        _marks(axes, plot.marks)
        axes.set_xlabel(plot.x_label)
        if warning:
            figure.suptitle(warning, color="#b00020", fontsize=9)
        svg = io.BytesIO()
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return svg.getvalue()


def _curves(axes: Axes, plot: Plot) -> None:
    for number, series in enumerate(plot.series):
        style = number % len(_COLOURS)
        few, alone = len(series.x) <= 25, series.style == "points"
        axes.plot(
            series.x,
            series.y,
            label=series.label,
            color=_COLOURS[style],
            linestyle=_LINES[series.style],
            marker=_MARKERS[style] if few or alone else None,
            markersize=6 if few and alone else 4,
        )
    for number, (label, y) in enumerate(plot.levels.items()):
        dashes = (0, [1, 2] + [5, 2] * number)
        axes.axhline(y, label=label, color=_GREY, linewidth=1, linestyle=dashes)
    axes.set_ylabel(plot.y_label)
    if plot.log_x:
        axes.set_xscale("log")
    elif all(isinstance(x, int) for series in plot.series for x in series.x):
        axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
    if plot.log_y:
        axes.set_yscale("log")
    for axis in (axes.xaxis, axes.yaxis):
        low, high = axis.get_view_interval()
        is_log = axis.get_scale() == "log"
        if is_log or high >= 1_000:
            axis.set_major_formatter(FuncFormatter(_tick))
        if is_log and high < 100 * low:  # powers of ten alone would be too few
            axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axis.set_minor_formatter(NullFormatter())
    if len(plot.series) + len(plot.levels) > 1:
        axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1), fontsize=9)


def _dots(axes: Axes, plot: DotPlot) -> None:
    rows = range(len(plot.values))
    axes.plot(list(plot.values.values()), rows, "o", color=_COLOURS[0])
    axes.set_yticks(rows, list(plot.values))
    axes.set_ylim(len(rows) - 0.4, -0.6)


def _marks(axes: Axes, marks: Mapping[str, float]) -> None:
    for number, (label, x) in enumerate(marks.items()):
        axes.axvline(x, color=_GREY, linewidth=1, linestyle=":")
        axes.annotate(
            label,
            (x, 1),
            (0, 3 + 11 * number),
            xycoords=("data", "axes fraction"),
            textcoords="offset points",
            ha="center",
            color=_GREY,
            fontsize=9,
        )


def _tick(value: float, _position: int) -> str:
    if value and not 1e-4 <= abs(value) < 1e8:
        return f"{value:.3g}".replace("e-0", "e-").replace("e+0", "e").replace("-", "−")
    return f"{value:,.8g}".replace("-", "−")
