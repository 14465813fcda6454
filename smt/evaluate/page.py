"""Where systems differ, as one HTML page, after compare-mt (Neubig et al. 2019)."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from statistics import fmean

import numpy as np

from smt.base.errors import lines_of
from smt.base.markup import FOOT, Html, head, table, tag
from smt.evaluate.comparison import Comparison
from smt.evaluate.metrics import NAMES, measure
from smt.languages.english.parts_of_speech import parts_of_speech
from smt.text.tokenize import tokenize

Tagger = Callable[[Sequence[str]], Iterable[str]]
_FREQUENCIES = 0, 1, 2, 5, 10, 100, 1000  # where each bucket begins
_LENGTHS = 0, 10, 20, 30, 40, 60
_MOVED = 10
_STYLE = ".up { color: var(--blue) } .down { color: var(--red) } .smt b { background: var(--fill) }"


def draw_comparison(
    comparison: Comparison, training: Iterable[str] | None = None, tagger: Tagger = parts_of_speech
) -> str:
    """Words are counted in the lines of `training`, or else in the first reference.

    `tagger` gives a label to each token of a sentence.
    """
    lines = comparison.references[0] if training is None else lines_of(training)
    counts = Counter(word.lower() for line in lines for word in tokenize(line, "en"))
    names, metric = _buckets(_FREQUENCIES), next(iter(comparison.scores))

    def frequencies(tokens: Sequence[str]) -> list[str]:
        return [names[bisect_right(_FREQUENCIES, counts[word.lower()]) - 1] for word in tokens]

    by_count = f"by their count in the {'reference' if training is None else 'training text'}"
    tables = {
        f"F-measure of words, {by_count}": _words(comparison, frequencies, names),
        "F-measure of words, by part of speech": _words(comparison, tagger),
        f"{NAMES[metric]} by the length of the reference": _lengths(comparison, metric),
    }
    beside = (tag("div", tag("h2", title), each) for title, each in tables.items())
    parts = comparison.table(), tag("div", *beside, kind="beside"), *_moved(comparison, metric)
    return "\n".join([head("Comparison of systems", _STYLE), *parts, FOOT])


def _buckets(starts: Sequence[int]) -> list[str]:
    closed = (f"{a}" if b == a + 1 else f"{a} to {b - 1}" for a, b in pairwise(starts))
    return [*closed, f"{starts[-1]} or more"]


def _words(comparison: Comparison, label: Tagger, order: Sequence[str] = ()) -> Html:
    """A row for each label of the reference's words: in this order, or else the commonest first."""

    def bag(line: str) -> Counter[tuple[str, str]]:
        tokens = tokenize(line, "en")
        words = map(str.lower, tokens) if comparison.lowercase else tokens
        return Counter(zip(map(str, label(tokens)), words, strict=True))

    def sizes(bags: Iterable[Counter[tuple[str, str]]]) -> Counter[str]:
        return Counter(name for each in bags for name, _ in each.elements())

    truths = [*map(bag, comparison.references[0])]
    wanted, figures = sizes(truths), {}
    rows = {name: wanted[name] for name in order if wanted[name]} or dict(wanted.most_common())
    for system, runs in comparison.systems.items():
        bags = [bag(line) for run in runs for line in run]
        given, right = sizes(bags), sizes(map(Counter.__and__, bags, truths * len(runs)))
        figures[system] = [200 * right[k] / (given[k] + len(runs) * wanted[k]) for k in rows]
    return _beside_baseline("Words", rows, figures)


def _lengths(comparison: Comparison, metric: str) -> Html:
    (_, figure, statistics), names = comparison.measured, _buckets(_LENGTHS)
    bucket = np.digitize([len(line.split()) for line in comparison.references[0]], _LENGTHS) - 1
    sizes = {names[k]: n for k, n in sorted(Counter(bucket.tolist()).items())}
    figures = {
        system: [fmean(figure(run[bucket == k].sum(0)) for run in runs) for k in np.unique(bucket)]
        for system, runs in statistics.items()
    }
    return _beside_baseline("Sentences", sizes, figures, -1 if metric == "ter" else 1)


def _beside_baseline(
    unit: str, sizes: Mapping[str, int], figures: Mapping[str, list[float]], sign: int = 1
) -> Html:
    """A row for each bucket. `sign` is -1 if lower figures are better."""

    def cell(value: float, base: float) -> Html:
        change = round(value - base, 1)
        kind = "up" if sign * change > 0 else "down" if change else "faint"
        return tag("span", f"{value:.1f} ", tag("span", f"({change:+z.1f})", kind=kind))

    rows = (
        [name, f"{size:,}", f"{base:.1f}", *(cell(value, base) for value in others)]
        for (name, size), base, *others in zip(sizes.items(), *figures.values(), strict=True)
    )
    return table(["", unit, *figures], rows, range(1, len(figures) + 2))


def _moved(comparison: Comparison, metric: str) -> Iterator[Html]:
    """Of each system's median run, by chrF, which is steadier than BLEU on one sentence."""
    runs = {
        name: [comparison.systems[name][np.argsort(score.runs)[len(score.runs) // 2]]]
        for name, score in comparison.scores[metric].items()
    }
    references, lowercase = comparison.references, comparison.lowercase
    _, figure, statistics = measure(runs, references, ["chrf"], lowercase)["chrf"]
    chrf = {name: np.array([*map(figure, run)]) for name, (run,) in statistics.items()}
    (baseline, (old,)), *others = runs.items()
    for name, (new,) in others:
        change = chrf[name] - chrf[baseline]
        for title, gain in ("gains", change), ("loses", -change):
            rows = []
            for s in np.argsort(-gain, kind="stable")[: min(_MOVED, (gain > 0).sum())]:
                rows.append([f"{s + 1}", f"{change[s]:+.1f}", "Reference", references[0][s]])
                rows.append(["", "", baseline, _marked(old[s], new[s], lowercase)])
                rows.append(["", "", name, _marked(new[s], old[s], lowercase)])
            yield tag("h2", f"Where {name} {title} most against {baseline}, in their median runs")
            yield table(["Line", "chrF", "", ""], rows, [0, 1]) if rows else tag("p", "Nowhere.")


def _marked(line: str, other: str, lowercase: bool) -> Html:
    """The line, with the words in bold that the other lacks there."""
    ours, theirs = ((each.lower() if lowercase else each).split() for each in (line, other))
    blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
    same = {k for start, _, size in blocks for k in range(start, start + size)}
    words = (word if k in same else tag("b", word) for k, word in enumerate(line.split()))
    return tag("span", *(part for word in words for part in (word, " ")))
