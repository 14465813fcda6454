"""One translation of a line, from those of its sentences, which are searched one by one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from heapq import nsmallest
from itertools import accumulate
from operator import mul

from smt.text.tokenize import Tokens
from smt.translate.translation import Translation


def best_combinations(scores: Sequence[Sequence[float]], n: int) -> Iterator[list[int]]:
    """The n best ways to take one item from each ranked list, as the rank taken from each.

    A way scores the sum of its items' scores. The first way takes the first of every list.
    """
    # Each way is its loss against the first, and the (list, rank) pairs where it differs.
    ways: list[tuple[float, tuple[tuple[int, int], ...]]] = [(0.0, ())]
    for s, own in enumerate(scores):
        # Way w with rank k has (w + 1)(k + 1) − 1 combinations before it, so few need a look.
        changed = [
            (loss + max(own[0] - own[k], 0), (*changes, (s, k)))
            for w, (loss, changes) in enumerate(ways)
            for k in range(1, min(len(own), n // (w + 1)))
        ]
        ways = nsmallest(n, ways + changed)
    for _, changes in ways:
        ranks = dict(changes)
        yield [ranks.get(s, 0) for s in range(len(scores))]


def joined_lists(lists: Sequence[list[Translation]], n: int, line: str) -> list[Translation]:
    """A line's n-best list, from its sentences' lists."""
    ways = best_combinations([[each.score for each in own] for own in lists], n)
    return [joined([own[k] for own, k in zip(lists, way, strict=True)], line) for way in ways]


def joined(parts: Sequence[Translation], line: str) -> Translation:
    """Scores and features add up, and positions count from the start of the line."""
    if len(parts) == 1:
        (only,) = parts
        is_whole = only.french.line == line
        return only if is_whole else replace(only, french=_tokens([only.french], line))
    french_starts = accumulate((len(each.french) for each in parts), initial=0)
    english_starts = accumulate((len(each.english) for each in parts), initial=0)
    placed = list(zip(parts, french_starts, english_starts, strict=False))
    whole = Translation(
        " ".join(each.text for each in parts if each.text),
        sum(each.score for each in parts),
        {name: sum(each.features[name] for each in parts) for name in parts[0].features},
        _tokens([each.french for each in parts], line),
        [token for each in parts for token in each.english],
        [(f + j, e + i) for each, f, e in placed for j, i in each.links],
        [word for each in parts for word in each.unknown],
        [f + end for each, f, _ in placed for end in each.segments],
        [swap._replace(position=f + swap.position) for each, f, _ in placed for swap in each.swaps],
        list(dict.fromkeys(warning for each in parts for warning in each.warnings)),
        from_memory=all(each.from_memory for each in parts),
        to_check=any(each.to_check for each in parts),
        _trail=tuple(
            trail._replace(french_start=f, english_start=e)
            for each, f, e in placed
            for trail in each._trail
        ),
    )
    if pairs := [each.match_pair for each in parts if each.match_pair]:
        french, english = map(" ".join, zip(*pairs, strict=True))
        whole = replace(whole, match=_mean(parts, "match"), match_pair=(french, english))
    if any(each.confidence is None for each in parts):
        return whole
    words = [p for each in parts for p in each.word_confidence or ()]
    return replace(whole, confidence=_mean(parts, "confidence"), word_confidence=words)


def _tokens(sentences: Sequence[Tokens], line: str) -> Tokens:
    whole, done = Tokens.placed([], line, []), 0
    for own in sentences:
        at = line.index(own.line, done)
        whole += own
        whole.offsets += [(at + start, at + end) for start, end in own.offsets]
        done = at + len(own.line)
    return whole


def _mean(parts: Sequence[Translation], figure: str) -> float:
    """A long sentence weighs more than a short one, as in chrF. None counts as 0."""
    sizes = [sum(map(len, each.french)) for each in parts]
    values: list[float] = [getattr(each, figure) or 0.0 for each in parts]
    return round(sum(map(mul, sizes, values)) / (sum(sizes) or 1), 4)
