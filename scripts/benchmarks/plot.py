"""The plot of BLEU against speed."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from .report import Rows

# By the start of their rows' names: a legend, a colour and a marker.
_CURVES = {
    "smt best": ("smt best, by --beam", "#0072b2", "o"),
    "smt paper": ("smt paper", "#009e73", "D"),
    "Moses2": ("Moses2, by pop limit", "#d55e00", "s"),
}


def draw(rows: Rows, file: Path) -> None:
    figure = Figure((7.2, 4.4), layout="constrained")
    axes = figure.subplots()
    for system, (label, colour, marker) in _CURVES.items():
        points = {
            name.split()[-1]: (row["speed"], row["BLEU"])
            for name, row in rows.items()
            if name.startswith(system)
        }
        if points:
            axes.plot(*zip(*points.values(), strict=True), label=label, c=colour, marker=marker)
        for beam, point in points.items():
            axes.annotate(beam, point, (4, 5), textcoords="offset points", c=colour, size=8)
    axes.set(xscale="log", xlabel="French tokens a CPU second", ylabel="BLEU, lower-cased")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.margins(0.08)
    axes.grid(color="#e8e8e8")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(file, dpi=130)
