"""Where systems differ, as one HTML page, after compare-mt (Neubig et al. 2019)."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import partial
from itertools import pairwise

import numpy as np

from smt.base.errors import listed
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
    lines = comparison.references[0] if training is None else listed(training)
    counts = Counter(word.lower() for line in lines for word in tokenize(line, "en"))
    names = _buckets(_FREQUENCIES)

    def frequencies(tokens: Sequence[str]) -> list[str]:
        return [names[bisect_right(_FREQUENCIES, counts[word.lower()]) - 1] for word in tokens]

    metric, where = (
        next(iter(comparison.scores)),
        "reference" if training is None else "training text",
    )
    tables = {
        f"F-measure of words, by their count in the {where}": _words(
            comparison, frequencies, names
        ),
        "F-measure of words, by part of speech": _words(comparison, tagger),
        f"{NAMES[metric]} by the length of the reference": _lengths(comparison),
    }
    beside = (tag("div", tag("h2", title), each) for title, each in tables.items())
    parts = comparison.table(), tag("div", *beside, kind="beside"), *_moved(comparison, metric)
    return "\n".join([head("Comparison of systems", _STYLE), *parts, FOOT])


def _buckets(starts: Sequence[int]) -> list[str]:
    closed = (f"{a}" if b == a + 1 else f"{a} to {b - 1}" for a, b in pairwise(starts))
    return [*closed, f"{starts[-1]} or more"]


def _words(comparison: Comparison, label: Tagger, order: Sequence[str] = ()) -> Html:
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


def _lengths(comparison: Comparison) -> Html:
    metric, names = comparison.measured, _buckets(_LENGTHS)
    bucket = np.digitize([len(line.split()) for line in comparison.references[0]], _LENGTHS) - 1
    rows = {names[k]: bucket == k for k in np.unique(bucket)}
    figures = {
        system: [
            float(np.mean([*map(metric.figure, own[:, at].sum(axis=1))])) for at in rows.values()
        ]
        for system, own in metric.by_system(comparison.systems).items()
    }
    sign = -1 if next(iter(comparison.scores)) == "ter" else 1
    return _beside_baseline(
        "Sentences", {k: int(at.sum()) for k, at in rows.items()}, figures, sign
    )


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
    texts = [
        comparison.systems[name][np.argsort(score.runs)[len(score.runs) // 2]]
        for name, score in comparison.scores[metric].items()
    ]
    _, figure, statistics = measure(texts, comparison.references, ["chrf"], comparison.lowercase)[
        "chrf"
    ]
    (baseline, *names), chrf = comparison.systems, np.apply_along_axis(figure, 2, statistics)
    marked = partial(_marked, key=str.lower if comparison.lowercase else str)
    for name, lines, change in zip(names, texts[1:], chrf[1:] - chrf[0], strict=True):
        for title, gain in ("gains", change), ("loses", -change):
            rows = []
            for s in np.argsort(-gain, kind="stable")[: min(_MOVED, (gain > 0).sum())]:
                old, new = texts[0][s], lines[s]
                rows.append(
                    [f"{s + 1}", f"{change[s]:+.1f}", "Reference", comparison.references[0][s]]
                )
                rows += [["", "", baseline, marked(old, new)], ["", "", name, marked(new, old)]]
            yield tag("h2", f"Where {name} {title} most against {baseline}, in their median runs")
            yield table(["Line", "chrF", "", ""], rows, [0, 1]) if rows else tag("p", "Nowhere.")


def _marked(line: str, other: str, key: Callable[[str], str]) -> Html:
    """The line, with the words marked that the other lacks there."""
    words, ours, theirs = line.split(), key(line).split(), key(other).split()
    blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
    same = {k for start, _, size in blocks for k in range(start, start + size)}
    return tag(
        "span", *(x for k, w in enumerate(words) for x in (w if k in same else tag("b", w), " "))
    )
