"""BLEU, chrF and TER as sacreBLEU computes them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

from smt.base.arrays import Doubles
from smt.base.errors import SmtError, listed, warn
from smt.evaluate.bootstrap import Difference, Interval, confidence_interval, paired_test
from smt.text.normalize import composed

METRICS = ("bleu", "chrf", "ter")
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


def score(
    hypotheses: Sequence[str],
    references: Sequence[str] | Sequence[Sequence[str]],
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
    texts = [references] if not references or isinstance(references[0], str) else references
    truths = [_composed(cast(Sequence[str], text)) for text in texts]
    systems = [_composed(text) for text in (hypotheses, baseline) if text is not None]
    _check(systems, truths)
    scorers = {name: _scorer(name, lowercase, truths) for name in listed(metrics, "metrics")}
    if "ter" in scorers:
        _check_for_ter(systems + truths)
    return {name: _score(scorer, systems, seed) for name, scorer in scorers.items()}


def _composed(lines: Sequence[str]) -> list[str]:
    return [composed(line) for line in listed(lines)]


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


def _score(scorer: Any, systems: list[list[str]], seed: int) -> Score:
    # sacreBLEU has no public way to sentence statistics; its own tests of significance use these.
    def figure(total: Doubles) -> float:
        return round(float(scorer._compute_score_from_stats(total.tolist()).score), 10)

    ours, *others = (scorer._extract_corpus_statistics(lines, None) for lines in systems)
    interval = confidence_interval(ours, figure, seed=seed)
    return Score(
        **vars(interval),
        signature=str(scorer.get_signature()),
        baseline=confidence_interval(others[0], figure, seed=seed) if others else None,
        difference=paired_test(ours, others[0], figure, seed=seed) if others else None,
    )
