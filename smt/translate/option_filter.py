"""Drop the models' options that would invent a fact, lose one, or turn a word into its opposite.

Loose translations teach such pairs. Few options touch a fact or a negative word, so a kernel
picks those out, and plain Python checks them.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from smt.base.arrays import Array, Bytes, Ints
from smt.base.kernel import inline
from smt.base.records import Rows
from smt.channel.lexicon import Lexicon
from smt.languages.marks import single_marks
from smt.languages.record import Facts, Polarity
from smt.search.records import Option, unseen_words
from smt.search.rule_options import REJECTED
from smt.translate.models import Models
from smt.translate.source import SourceSentence

# Bit flags of a word. A French one has _MARK if it is a sign, and _NOT if it may yield a "not".
_SEEN, _MARK, _STOP, _COMMA, _NOT, _NEGATIVE_WORD, _STATES, _COMPARES = (1 << k for k in range(8))
_STOPS = frozenset([".", "?", "!", "...", ";", *"。？！؟।"])
_FIELDS = "start", "covers", "length", "english", "linked"
_LABEL = 5  # a line with no stop and at most this many words is a label
_NEGATIVE = int(Polarity.NOT | Polarity.IMPLIED)  # flags are slow to combine
# Shares of a French word's links: to negative words, and to one of its translations.
_MAY_NEGATE, _NEGATES, _LIKELY, _CHANCE = 0.03, 0.2, 0.01, 0.001


class OptionFilter:
    """Wraps a kernel that lists options. Threads may share one, as its caches only grow."""

    def __init__(
        self, models: Models, lexicon: Lexicon, offer: Callable[[Ints, Array], int]
    ) -> None:
        self.models, self.lexicon, self.offer = models, lexicon, offer
        self.english = np.zeros(len(models.english), np.uint8)  # each word's flags
        source, target = models.source, models.target
        self.marks = single_marks(source.code) - {"'", "-"}  # those two also serve within words
        self.french_facts = cache(lambda f: source.facts(models.french.words[f], target))
        self.english_facts = cache(lambda word: target.facts(word, source))
        self.is_negative = cache(
            lambda e: _NEGATIVE & int(target.polarity(models.english.words[e]))
        )
        self.reversed, self.flags = cache(self._reversed), cache(self._french_flags)

    def __call__(self, source: SourceSentence, room: Array) -> int:
        n = self.offer(source.sentence.french, room)
        if n > len(room):
            return n
        french, options = source.sentence.french.tolist(), room[:n]
        facts = self._facts(source, french)
        # A line that does not end as a sentence does gains no stop, and a label no comma either.
        banned = 0 if _STOPS.intersection(source.words[-3:]) else _STOP
        banned |= _COMMA if banned and len(french) <= _LABEL else 0

        negations = {j: c.polarity for c in source.constraints if c.polarity for j in c.positions}
        comparatives = self.models.source.comparatives
        given = [
            self.flags(f)
            | _STATES * bool(own.stated)
            | (_NOT if j in negations else _COMPARES * (word in comparatives))
            | _MARK * (not word[0].isalnum())
            for j, (f, own, word) in enumerate(zip(french, facts, source.words, strict=True))
        ]
        for j in (j for j, polarity in negations.items() if not polarity.nots):
            given[j] &= ~_NOT  # "not … only" would say the opposite
        for e in unseen_words(options, self.english):
            self.english[e] = self._english_flags(self.models.english.words[e])
        found = np.empty(n, np.int32)
        unsure = found[
            : _reject_or_list(options, np.array(given, np.uint8), self.english, banned, found)
        ]
        fields = (options[name][unsure].tolist() for name in _FIELDS)
        for o, start, covers, length, ids, linked in zip(unsure.tolist(), *fields, strict=True):
            places = [start + k for k in range(covers.bit_length()) if covers >> k & 1]
            words = [self.models.english.words[e] for e in ids[:length]]
            links = [(e, bits << start) for e, bits in zip(ids[:length], linked, strict=False)]
            agrees = _agree([facts[j] for j in places], [*map(self.english_facts, words)])
            if not agrees or any(self._is_reversed(french[j], j, links) for j in places):
                options["fixed"][o] = REJECTED
        return n

    def _english_flags(self, word: str) -> int:
        polarity = int(self.models.target.polarity(word))
        marks = _MARK * (word in self.marks) | _STOP * (word in _STOPS) | _COMMA * (word == ",")
        negates = _NOT * bool(polarity & int(Polarity.NOT))
        negates |= _NEGATIVE_WORD * bool(polarity & _NEGATIVE)
        return _SEEN | marks | negates | _STATES * bool(self.english_facts(word).stated)

    def _french_flags(self, f: int) -> int:
        may_negate = self._negativity(f) >= _MAY_NEGATE
        return _NOT * may_negate | _NEGATIVE_WORD * bool(self.reversed(f))

    def _is_reversed(self, f: int, j: int, links: list[tuple[int, int]]) -> bool:
        """Whether a negative French word gets nothing, or its opposite, from positive English."""
        if not self.reversed(f) or any(self.english[e] & _NEGATIVE_WORD for e, _ in links):
            return False
        own = {e for e, positions in links if positions >> j & 1}
        return not own or not own.isdisjoint(self.reversed(f))

    def _facts(self, source: SourceSentence, french: list[int]) -> list[Facts]:
        """Words whose English is required state nothing more, and allow what that English says."""
        facts = list(map(self.french_facts, french))
        required = [each for each in source.constraints if each.fixes_english]
        for j in (j for each in required for j in each.positions):
            facts[j] = Facts()
        for each in required:
            words = (word.lower() for rendering in each.english for word in rendering.words)
            said = (self.english_facts(word).stated for word in words)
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
        return frozenset(likely if self._negativity(f) >= _NEGATES else ())

    def _negativity(self, f: int) -> float:
        return sum(p for e, p in self._shares(f) if self.is_negative(e))

    def _shares(self, f: int) -> list[tuple[int, float]]:
        row = slice(*self.lexicon.offsets[f : f + 2].tolist())
        shares = self.lexicon.counts[row] / self.lexicon.french_totals[f, 0]
        english, counts = self.lexicon.english[row], shares > _CHANCE
        return list(zip(english[counts].tolist(), shares[counts].tolist(), strict=True))


@inline
def _reject_or_list(
    options: Rows[Option], french: Bytes, english: Bytes, banned: int, unsure: Ints
) -> int:
    """Reject the options that add a mark or a "not", or drop a "more". List the doubtful ones."""
    n = 0
    for o in range(len(options)):
        option, given, said = options[o], 0, 0
        for k in range(option.end - option.start):
            given |= french[option.start + k] * (option.covers >> k & 1)
        for i in range(option.length):
            said |= english[option.english[i]]
        adds = said & _MARK or (said & banned and not given & _MARK) or said & ~given & _NOT
        if adds or (given & _COMPARES and not said):
            option.fixed = REJECTED
        elif (said | given) & _STATES or given & ~said & _NEGATIVE_WORD:
            unsure[n], n = o, n + 1
    return n


def _agree(french: list[Facts], english: list[Facts]) -> bool:
    """What each side states, the other must allow."""
    return all(
        any(fact in other.allowed for other in others)
        for side, others in ((french, english), (english, french))
        for word in side
        for fact in word.stated
    )
