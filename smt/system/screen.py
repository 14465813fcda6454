"""Drop the models' options that would invent a fact, lose one, or turn a word into its opposite.

Loose translations teach such pairs. Few options touch a word that matters, so arrays pick those
out, and plain Python judges them.
"""

from collections.abc import Callable, Iterable
from functools import cache

import numpy as np

from smt.base.arrays import Array, Ints
from smt.channel.lexicon import Lexicon
from smt.languages.marks import single_marks
from smt.languages.record import Facts, Polarity
from smt.search.fixed import REJECTED
from smt.search.records import MAX_WORDS
from smt.system.models import Models
from smt.system.source import Source

_PLAIN, _PUNCTUATION, _TELLING, _UNSEEN = range(4)  # how closely an English word is watched
_STOPS = frozenset([".", "?", "!", "...", ";", *"。？！؟।"])
_FIELDS = "start", "covers", "length", "english", "linked"
_LABEL = 5  # words
_NEGATIVE = Polarity.NOT | Polarity.IMPLIED
# Shares of a French word's links: to negative words, and to one of its translations.
_MAY_NEGATE, _NEGATES, _LIKELY = 0.03, 0.2, 0.01


class Screen:
    """Wraps a kernel that lists options. Threads may share one: its caches only ever fill."""

    def __init__(
        self, models: Models, lexicon: Lexicon, offer: Callable[[Ints, Array], int]
    ) -> None:
        self.models, self.lexicon, self.offer = models, lexicon, offer
        self.watch = np.full(len(models.english), _UNSEEN, np.uint8)
        source, target = models.source, models.target
        self.marks = single_marks(source.code) - {"'", "-"}  # those two also serve within words
        self.french_facts = cache(lambda f: source.facts(models.french.words[f], target))
        self.english_facts = cache(lambda word: target.facts(word, source))
        self.polarity = cache(target.polarity)
        self.reversed, self.negativity = cache(self._reversed), cache(self._negativity)

    def __call__(self, source: Source, room: Array) -> int:
        n = self.offer(source.sentence.french, room)
        if n > len(room):
            return n
        french, options = source.sentence.french.tolist(), room[:n]
        facts = self._facts(source, french)
        # A line that does not end as a sentence does gains no stop, and a label no comma either.
        banned = frozenset() if _STOPS.intersection(source.words[-3:]) else _STOPS
        banned |= {","} if banned and len(french) <= _LABEL else set()

        matters = (bool(a.stated or self.reversed(f)) for f, a in zip(french, facts, strict=True))
        running = np.cumsum([0, *matters])
        is_chosen = running[options["end"]] > running[options["start"]]
        is_chosen |= self._watched(options) >= (_PUNCTUATION if banned else _TELLING)
        chosen = np.flatnonzero(is_chosen)
        fields = (options[name][chosen].tolist() for name in _FIELDS)
        for o, start, covers, length, ids, linked in zip(chosen.tolist(), *fields, strict=True):
            places = [start + k for k in range(covers.bit_length()) if covers >> k & 1]
            words = [self.models.english.words[e] for e in ids[:length]]
            adds_a_mark = not self.marks.isdisjoint(words) or (
                not banned.isdisjoint(words) and all(source.words[j][0].isalnum() for j in places)
            )
            given = (
                {
                    e
                    for e, bits in zip(ids[:length], linked, strict=False)
                    if bits >> (j - start) & 1
                }
                for j in places
            )
            if (
                adds_a_mark
                or not _agree([facts[j] for j in places], [*map(self.english_facts, words)])
                or not self._keeps_polarity(source, places, words, given)
            ):
                options["fixed"][o] = REJECTED
        return n

    def _watched(self, options: Array) -> Array:
        """How closely each option's most telling English word is watched."""
        english = options["english"] * (np.arange(MAX_WORDS) < options["length"][:, None])
        for e in set(english[self.watch[english] == _UNSEEN].tolist()):
            word = self.models.english.words[e]
            tells = (
                word in self.marks
                or self.english_facts(word).stated
                or self.polarity(word) & Polarity.NOT
            )
            self.watch[e] = (
                _TELLING if tells else _PUNCTUATION if word in _STOPS | {","} else _PLAIN
            )
        levels: Array = self.watch[english].max(axis=1)
        return levels

    def _keeps_polarity(
        self, source: Source, places: list[int], words: list[str], given: Iterable[set[int]]
    ) -> bool:
        """`given` is the English linked to each French place."""
        french, said = source.sentence.french[places].tolist(), [*map(self.polarity, words)]
        if any(each & Polarity.NOT for each in said):
            is_due = any(j in each.positions for each in source.negations for j in places)
            return is_due or max(map(self.negativity, french)) >= _MAY_NEGATE
        if any(each & Polarity.IMPLIED for each in said) or not any(map(self.reversed, french)):
            return True
        pairs = zip(map(self.reversed, french), given, strict=True)
        return all(own and opposites.isdisjoint(own) for opposites, own in pairs if opposites)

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
        likely = (e for e, p in self._shares(self.models.french.id(base)) if p >= _LIKELY)
        return frozenset(likely if self.negativity(f) >= _NEGATES else ())

    def _negativity(self, f: int) -> float:
        words = self.models.english.words
        return sum(
            p for e, p in self._shares(f) if p > 1e-3 and self.polarity(words[e]) & _NEGATIVE
        )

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
