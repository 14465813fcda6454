"""BLEU, chrF and TER as sacreBLEU computes them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from smt.base.arrays import Doubles
from smt.base.errors import SmtError, lines_of, listed, warn
from smt.evaluate.bootstrap import Difference, Figure, Interval, confidence_interval, paired_test
from smt.text.normalize import composed

Texts = Sequence[str] | Sequence[Sequence[str]]  # the lines of one text, or several texts
Systems = Mapping[str, list[list[str]]]  # by name: the lines of each run
NAMES = {"bleu": "BLEU", "chrf": "chrF", "ter": "TER"}
METRICS = tuple(NAMES)
MAX_TER_WORDS = 5_000  # in a line, as its time and memory grow with the square of the length
_SLOW_TER_WORDS = 500

# Habits that cost matches when only one side has them.
_HABITS = {
    "tokenized full stops": re.compile(r" \.\s*$"),
    "curly quotes": re.compile("[’“”]"),
    "escapes such as &apos;": re.compile(r"&(apos|#\d+);"),
}


@dataclass(frozen=True)
class Score(Interval):
    """A metric in percent. The last two fields are None unless a baseline was given."""

    signature: str
    baseline: Interval | None
    difference: Difference | None


class Measured(NamedTuple):
    """A metric, and each system's statistics with shape (runs, sentences, statistics)."""

    signature: str
    figure: Figure
    statistics: dict[str, Doubles]


def score(
    hypotheses: Sequence[str],
    references: Texts,
    baseline: Sequence[str] | None = None,
    *,
    metrics: Sequence[str] = METRICS,
    lowercase: bool = False,
    seed: int = 0,
) -> dict[str, Score]:
    """Score detokenized lines by each metric, and test them against a baseline's lines.

    `references` is one translation of the whole text, or a list of several. TER always ignores
    case, and takes far longer than the others.
    """
    texts = {"system": hypotheses, "baseline": baseline}
    systems = {name: [_composed(text)] for name, text in texts.items() if text is not None}
    found = measure(systems, texts_of(references), metrics, lowercase)
    return {name: _score(metric, seed) for name, metric in found.items()}


def measure(
    systems: Systems, truths: list[list[str]], metrics: Sequence[str], lowercase: bool
) -> dict[str, Measured]:
    runs = [run for own in systems.values() for run in own]
    _check(runs, truths)
    scorers = {name: _scorer(name, lowercase, truths) for name in listed(metrics, "metrics")}
    if "ter" in scorers:
        _check_for_ter(runs + truths)
    return {name: _measured(scorer, systems) for name, scorer in scorers.items()}


def texts_of(texts: Texts) -> list[list[str]]:
    items: list[Any] = list(listed(texts))
    return [*map(_composed, [items] if not items or isinstance(items[0], str) else items)]


def _composed(lines: Sequence[str]) -> list[str]:
    return [composed(line) for line in lines_of(lines, joins=False)]


def _check(systems: list[list[str]], references: list[list[str]]) -> None:
    """sacreBLEU would silently cut every text to the shortest."""
    sizes = [len(text) for text in systems + references]
    if len(set(sizes)) > 1:
        raise SmtError(
            f"the translations have {sizes[: len(systems)]} lines and the references "
            f"{sizes[len(systems) :]}; they must match line for line"
        )
    if not all(any(line.strip() for line in text) for text in references):
        raise SmtError("a reference has no words; give the correct translations")
    for habit, pattern in _HABITS.items():
        lines = [sum(bool(pattern.search(line)) for line in text) for text in systems + references]
        if min(lines) == 0 and max(lines) >= max(3, sizes[0] / 20):
            warn(f"only some of the texts have {habit}, which can change the scores")


def _check_for_ter(texts: list[list[str]]) -> None:
    words, number = max((len(line.split()), n) for text in texts for n, line in enumerate(text, 1))
    problem = f"line {number} has {words:,} words"
    remedy = "give a sentence a line, or choose --metric bleu --metric chrf"
    if words > MAX_TER_WORDS:
        raise SmtError(f"{problem}, and TER takes at most {MAX_TER_WORDS:,}; {remedy}")
    if words > _SLOW_TER_WORDS:
        warn(f"{problem}, so TER may take minutes; {remedy}")


def _scorer(name: str, lowercase: bool, references: list[list[str]]) -> Any:
    from sacrebleu.metrics import BLEU, CHRF, TER

    if name == "bleu":
        return BLEU(lowercase=lowercase, force=True, references=references)
    if name == "chrf":
        return CHRF(lowercase=lowercase, references=references)
    if name == "ter":
        return TER(references=references)
    raise SmtError(f"there is no metric {name!r}; choose from {', '.join(METRICS)}")


def _measured(scorer: Any, systems: Systems) -> Measured:
    # sacreBLEU has no public way to sentence statistics; its own tests of significance use these.
    def figure(total: Doubles) -> float:
        return round(float(scorer._compute_score_from_stats(total.tolist()).score), 10)

    statistics = {
        name: np.array([scorer._extract_corpus_statistics(run, None) for run in runs], np.float64)
        for name, runs in systems.items()
    }
    return Measured(str(scorer.get_signature()), figure, statistics)


def _score(metric: Measured, seed: int) -> Score:
    (ours,), figure = metric.statistics["system"], metric.figure
    baseline = difference = None
    if "baseline" in metric.statistics:
        (theirs,) = metric.statistics["baseline"]
        baseline = confidence_interval(theirs, figure, seed=seed)
        difference = paired_test(ours, theirs, figure, seed=seed)
    whole = confidence_interval(ours, figure, seed=seed)
    return Score(whole.value, whole.low, whole.high, metric.signature, baseline, difference)
