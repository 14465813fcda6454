"""Several systems, each with several runs of tuning, in one table."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from smt.base import markup
from smt.base.errors import SmtError, printable
from smt.evaluate.bootstrap import SAMPLES, Difference, difference_of, resample
from smt.evaluate.latex import latex_table
from smt.evaluate.metrics import NAMES, Measured, Systems, Texts, measure, texts_of
from smt.evaluate.runs import randomization_test, with_runs_resampled

_COLUMNS = ["Metric", "System", "Runs", "Mean", "s_sel", "s_opt", "p_AR"]
_COLUMNS += ["Change", "95% interval", "p_boot"]
_NUMERIC = range(2, len(_COLUMNS))
_LEGEND = (
    "s_sel and s_opt are the standard deviations by test set and by run.",
    "p_AR is by approximate randomization against the first system (Clark et al. 2011).",
    "The interval and p_boot are by resampling both sentences and runs.",
)


@dataclass(frozen=True)
class SystemScore:
    """A system by one metric. The last two fields are None for the baseline."""

    value: float  # the mean of `runs`
    runs: list[float]
    s_sel: float
    s_opt: float | None  # None if there is one run
    p_randomization: float | None
    difference: Difference | None


@dataclass(frozen=True, repr=False)
class Comparison:
    scores: dict[str, dict[str, SystemScore]]  # by metric, then by system
    signatures: dict[str, str]
    systems: Systems
    references: list[list[str]]
    lowercase: bool
    measured: Measured = field(compare=False)  # by the first metric

    def __repr__(self) -> str:
        rows = [_COLUMNS, *([*map(printable, row)] for row in self._rows())]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        line = "  ".join(f"{{:{'>' if n in _NUMERIC else '<'}{w}}}" for n, w in enumerate(widths))
        return "\n".join([*(line.format(*row).rstrip() for row in rows), "", *self._notes()])

    def _repr_html_(self) -> str:
        return markup.cell([self.table()])

    def table(self) -> markup.Html:
        notes = (markup.tag("p", note, kind="faint") for note in self._notes())
        return markup.tag("div", markup.table(_COLUMNS, self._rows(), _NUMERIC), *notes)

    def latex(self) -> str:
        rows = ([*row[:2], *(c.replace("-", "−") for c in row[2:])] for row in self._rows())
        text = latex_table(_COLUMNS, rows, _NUMERIC, " ".join(_LEGEND), "tab:comparison")
        return re.sub(r"\b([sp])\\_(sel|opt|AR|boot)\b", r"$\1_\\mathrm{\2}$", text)

    def _notes(self) -> list[str]:
        return [*_LEGEND, *(f"{NAMES[name]}: {text}" for name, text in self.signatures.items())]

    def _rows(self) -> list[list[str]]:
        return [
            [NAMES[metric], name, *_cells(score)]
            for metric, scores in self.scores.items()
            for name, score in scores.items()
        ]


def compare(
    systems: Mapping[str, Texts],
    references: Texts,
    *,
    metrics: Sequence[str] = ("bleu", "chrf"),
    lowercase: bool = False,
    seed: int = 0,
) -> Comparison:
    """Score each named system, and test it against the first. Print the result for a table.

    A system is the detokenized lines of one run, or a list of such runs. So is `references`.
    """
    if not isinstance(systems, Mapping):
        raise TypeError("give the systems by name, as in {'old': [lines, ...], 'new': [...]}")
    if not systems or not len(metrics):
        raise SmtError("there is nothing to compare; give at least one system and one metric")
    runs, truths = {str(name): texts_of(own) for name, own in systems.items()}, texts_of(references)
    found = measure(runs, truths, metrics, lowercase)
    scores = {name: _scores(each, seed) for name, each in found.items()}
    signatures = {name: each.signature for name, each in found.items()}
    return Comparison(scores, signatures, runs, truths, lowercase, found[next(iter(found))])


def _scores(metric: Measured, seed: int) -> dict[str, SystemScore]:
    scores: dict[str, SystemScore] = {}
    for name, own in metric.statistics.items():
        each_run = (resample(run, metric.figure, SAMPLES, seed) for run in own)
        values, figures = map(np.array, zip(*each_run, strict=True))
        # The runs of two systems are drawn independently, and the test sets alike.
        means = with_runs_resampled(figures, np.random.default_rng([seed, 1 + bool(scores)]))
        mean, p, change = float(values.mean()), None, None
        if not scores:
            baseline, its_mean, its_means = own, mean, means
        else:
            p = randomization_test(own, baseline, metric.figure, seed=seed)
            change = difference_of(round(mean - its_mean, 10), (means - its_means).round(10))
        s_sel = float(figures.std(axis=1, ddof=1).mean())
        s_opt = float(values.std(ddof=1)) if len(own) > 1 else None
        scores[name] = SystemScore(mean, values.tolist(), s_sel, s_opt, p, change)
    return scores


def _cells(score: SystemScore) -> list[str]:
    figures = ["" if x is None else f"{x:.2f}" for x in (score.value, score.s_sel, score.s_opt)]
    tests = [""] * 4
    if change := score.difference:
        value, *ends = change.shown()
        tests = [f"{score.p_randomization:.3f}", value, " to ".join(ends), f"{change.p_value:.3f}"]
    return [str(len(score.runs)), *figures, *tests]
