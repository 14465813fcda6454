"""Translation options as text, for users: in lower case, with real words for the stand-ins."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from smt.base.arrays import Array
from smt.search.constraints import Rule
from smt.search.derivation import Derivation
from smt.search.records import NOTHING
from smt.translate.printing import as_printed
from smt.translate.source import SourceSentence

Words = tuple[str, ...]
_FIELDS = "start", "end", "covers", "fixed", "length", "english"
_NONE = np.zeros(0)


class Spelled(NamedTuple):
    french: Words
    english: Words


def french_words(source: SourceSentence) -> list[dict[tuple[int, int], str]]:
    """The tokens behind each word of the search, by place. A compound may be read as several."""
    pieces = Counter(source.origin)
    return [
        {(t, 0): source.tokens[t].lower() for t in source.units[u]}
        if pieces[u] == 1
        else {(source.units[u].start, j): word.lower()}
        for j, (u, word) in enumerate(zip(source.origin, source.spelled, strict=True))
    ]


def spell(
    source: SourceSentence, options: Array, rules: Sequence[Rule], spellings: Sequence[str]
) -> Iterator[Spelled]:
    words = french_words(source)
    ruled = {j for each, rendering in source.rules if rendering.printed for j in each.positions}
    french, coverage = Words(), None
    for start, end, covers, number, length, ids in zip(
        *(options[name].tolist() for name in _FIELDS), strict=True
    ):
        if coverage != (start, covers):
            coverage = start, covers
            # Each token once and in its own order, though analysis may have split or moved it.
            own = (words[j].items() for j in range(start, end) if covers >> (j - start) & 1)
            french = tuple(token for _, token in sorted(set().union(*own)))
        rule = None if number == NOTHING else rules[number]
        english = list(rule.rendering.words) if rule else [spellings[e] for e in ids[:length]]
        if not ruled.isdisjoint(range(start, end)):
            step = start, end, range(len(english)), rule
            english = as_printed(source, Derivation([], english, [], [step], _NONE, 0.0))
        yield Spelled(french, tuple(map(str.lower, english)))
