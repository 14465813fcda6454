"""Drop the models' options that would invent a fact, lose one, or turn a word into its opposite.

Loose translations teach such pairs. Few options touch a word that matters, so arrays pick those
out, and plain Python judges them.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from smt.base.arrays import Array, Ints
from smt.channel.lexicon import Lexicon
from smt.languages.marks import SINGLE_MARKS
from smt.languages.record import Facts, Polarity
from smt.search.fixed import REJECTED
from smt.search.records import MAX_WORDS
from smt.system.models import Models
from smt.system.source import Source

_PLAIN, _PUNCTUATION, _TELLING, _UNSEEN = range(4)  # how closely an English word is watched
_MARKS = SINGLE_MARKS - {"'", "-"}  # those two also serve within English words
_STOPS = frozenset([".", "?", "!", "...", ";"])
_LABEL = 5  # words
_NEGATIVE = Polarity.NOT | Polarity.IMPLIED
_NEGATIVE_SHARE, _LIKELY = 0.2, 0.01  # of a French word's links


class Screen:
    """Wraps a kernel that lists options. Threads may share one: its caches only ever fill."""

    def __init__(
        self, models: Models, lexicon: Lexicon, offer: Callable[[Ints, Array], int]
    ) -> None:
        self.models, self.lexicon, self.offer = models, lexicon, offer
        self.watch = np.full(len(models.english), _UNSEEN, np.uint8)
        source, target = models.source, models.target
        self.french_facts = cache(lambda f: source.facts(models.french.words[f], target))
        self.english_facts = cache(lambda word: target.facts(word, source))
        self.reversed = cache(self._reversed)

    def __call__(self, source: Source, room: Array) -> int:
        n = self.offer(source.sentence.french, room)
        if n > len(room):
            return n
        french, options, words = (
            source.sentence.french.tolist(),
            room[:n],
            self.models.english.words,
        )
        facts = self._facts(source, french)
        matters = [
            bool(each.stated or self.reversed(f)) for f, each in zip(french, facts, strict=True)
        ]
        running = np.cumsum([0, *matters])
        english = options["english"] * (np.arange(MAX_WORDS) < options["length"][:, None])
        for e in set(english[self.watch[english] == _UNSEEN].tolist()):
            is_telling = words[e] in _MARKS or self.english_facts(words[e]).stated
            self.watch[e] = _TELLING if is_telling else words[e] in _STOPS or words[e] == ","
        # A line that does not end as a sentence does gains no stop, and a label no comma either.
        banned = frozenset() if _STOPS.intersection(source.words[-3:]) else _STOPS
        banned |= {","} if banned and len(french) <= _LABEL else set()
        is_watched = (self.watch[english] >= (_PUNCTUATION if banned else _TELLING)).any(axis=1)
        chosen = np.flatnonzero(is_watched | (running[options["end"]] > running[options["start"]]))
        columns = (
            options[name][chosen].tolist()
            for name in ("start", "covers", "length", "english", "linked")
        )
        for o, start, covers, length, ids, linked in zip(chosen.tolist(), *columns, strict=True):
            places = [start + k for k in range(covers.bit_length()) if covers >> k & 1]
            own = [words[e] for e in ids[:length]]
            is_kept = _MARKS.isdisjoint(own) and _agree(
                [facts[j] for j in places], [*map(self.english_facts, own)]
            )
            if not banned.isdisjoint(own):
                is_kept &= not all(source.words[j][0].isalnum() for j in places)
            for j in places:
                if is_kept and (opposites := self.reversed(french[j])):
                    given = {ids[i] for i in range(length) if linked[i] >> (j - start) & 1}
                    negates = any(self.models.target.polarity(word) & _NEGATIVE for word in own)
                    is_kept = negates or (bool(given) and opposites.isdisjoint(given))
            if not is_kept:
                options["fixed"][o] = REJECTED
        return n

    def _facts(self, source: Source, french: list[int]) -> list[Facts]:
        """Words whose English is required state nothing more, and allow what that English says."""
        facts = list(map(self.french_facts, french))
        required = [each for each in source.fixed if each.force != "offered"]
        for j in (j for each in required for j in each.span):
            facts[j] = Facts()
        for each in required:
            said = (self.english_facts(word.lower()).stated for word in each.english)
            facts[each.start] = Facts(allowed=facts[each.start].allowed.union(*said))
        return facts

    def _reversed(self, f: int) -> frozenset[int]:
        """If a prefix negates the word, as its links show, the English of the word without it.

        `Désapprouver` is often "not agree" with "not" unlinked. `Détenir` is simply "hold".
        """
        base = self.models.source.opposite(self.models.french.words[f])
        if base is None or base not in self.models.french:
            return frozenset()
        polarity, words = self.models.target.polarity, self.models.english.words
        negative = sum(p for e, p in self._shares(f) if polarity(words[e]) & _NEGATIVE)
        likely = (e for e, p in self._shares(self.models.french.id(base)) if p >= _LIKELY)
        return frozenset(likely if negative >= _NEGATIVE_SHARE else ())

    def _shares(self, f: int) -> list[tuple[int, float]]:
        row = slice(*self.lexicon.offsets[f : f + 2])
        shares = self.lexicon.counts[row] / self.lexicon.french_totals[f, 0]
        return list(zip(self.lexicon.english[row].tolist(), shares.tolist(), strict=True))


def _agree(french: list[Facts], english: list[Facts]) -> bool:
    """What each side states, the other must allow."""
    return all(
        any(fact in other.allowed for other in others)
        for side, others in ((french, english), (english, french))
        for word in side
        for fact in word.stated
    )
