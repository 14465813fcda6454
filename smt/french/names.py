"""Whether a capitalized word is copied, as Tours is, or translated, as Londres is.

The best evidence is the word's record: how often the training text copied and translated it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from smt.base.arrays import Bools, Bytes, Floats, row_of_each
from smt.casing.tags import AUC, LOC, PNC, TAGS, tag_of
from smt.french.context import check_tags
from smt.french.decision import Decision
from smt.french.lefff import NAME, Word
from smt.french.treebank import TAGS as PARTS_OF_SPEECH
from smt.maxent.templates import Attributes
from smt.store import Arrays, Part, nested
from smt.text.corpus import Corpus, Vocabulary
from smt.text.morphology import Morphology

# How a word is used. A capital that opens a sentence, or stands in a heading, says little.
USES = ("lower", "opening", "inside", "acronym", "heading")
LOWER, OPENING, INSIDE, ACRONYM, HEADING = range(len(USES))
_OPENS_NEXT = frozenset([*'.?!:"', "..."])
_STOP = Word(".", "PUNCT")

_SPELLING = {
    "word": str.lower,
    "case": lambda word: TAGS[tag_of(word)] + "-" * ("-" in word) + "." * ("." in word),
    "length": lambda word: str(min(len(word), 12)),
    "ending": lambda word: word[-2:].lower(),
    "suffix": lambda word: word[-4:].lower(),
    "accent": lambda word: str(word.isascii()),
}
_ATTRIBUTES = (*_SPELLING, *USES, "tag", "use", "own", "kind", "frequency")
_NUMBERS = list(map(str, range(256)))
LEVELS = 32
# Of p, for each use. They are low, as a translated name is worse than a word left in French.
_THRESHOLDS = np.array([1, 0.5, 0.25, 0.15, 0.5], np.float32)
_SETTLED = 9  # a word translated 2^9 times as often as copied has the threshold 0.5
_RARE = 17  # a word that is 2^17 times rarer than the commonest has a thin record
_FEW = 3  # the level of a count below 8
_ARTICLES = [PARTS_OF_SPEECH.index(tag) for tag in ("DET", "ADP+DET")]
_NOUNS = [PARTS_OF_SPEECH.index(tag) for tag in ("PROPN", "NOUN", "X")]
_OPEN_CLASSES = "PROPN", "NOUN", "ADJ", "VERB"


@dataclass(frozen=True, eq=False)
class Names:
    """p(copied|x) for the capitalized tokens of cased, tagged text."""

    vocabulary: Vocabulary  # in lower case
    records: Bytes  # [word, use, translated or copied]: the bit length of each count
    decision: Decision

    def probabilities(self, cased: Corpus, tags: Bytes) -> Floats:
        """p(copied|x) for every token. It is 0 with no capital, or if nothing was learned."""
        check_tags(cased.ids, tags)
        p, uses = np.zeros(len(tags), np.float32), uses_of(cased)
        if len(self.decision) and len(capitals := np.flatnonzero(uses != LOWER)):
            ids = self.vocabulary.encode(map(str.lower, cased.vocabulary.words))[cased.ids]
            text = describe(cased, tags, uses, self.records[ids])
            p[capitals] = np.exp(self.decision.log_probabilities(text, capitals))
        return p

    def find(self, cased: Corpus, tags: Bytes) -> Bools:
        """Whether each token is to be copied."""
        p, uses = self.probabilities(cased, tags), uses_of(cased)
        ids = self.vocabulary.encode(map(str.lower, cased.vocabulary.words))[cased.ids]
        translated, copied = self.records[ids, uses].astype(np.int8).T
        is_name: Bools = p > np.where(translated - copied >= _SETTLED, 0.5, _THRESHOLDS[uses])
        # A capitalized word after a sure name is a name too: Hollande in François Hollande.
        is_proper = (p > 0.5) & (uses <= INSIDE) & (self.records[ids, LOWER].max(axis=1) <= 2)
        is_name[1:] |= is_proper[:-1] & (uses[1:] == INSIDE)
        # The same letters stand for many things, so only a common acronym is translated.
        is_no_word = self.records[ids, :ACRONYM].max(axis=(1, 2)) <= _FEW
        is_thin = (uses == ACRONYM) & is_no_word & (translated <= self._thin)
        # Nor is a noun that was hardly seen with a capital, and has no article: l'opération Hibou.
        is_inside, is_article = uses == INSIDE, np.isin(tags, _ARTICLES)
        is_thin |= is_inside & (translated <= 2) & np.isin(tags, _NOUNS) & ~np.roll(is_article, 1)
        # An article with a capital opens a name: Le Devoir. But La Haye has an English one.
        is_common = self.records[ids, LOWER].max(axis=1) > _FEW
        is_free = is_inside & (translated - copied <= np.where(is_common, _SETTLED, _FEW))
        leads = np.array([w.islower() or w == "," for w in cased.vocabulary.words])[cased.ids]
        opens = np.roll(leads, 1) & is_article & is_inside & np.roll(is_free, -1)
        is_name |= (is_thin | opens | np.roll(opens, 1)) & (len(self.decision) > 0)
        return is_name

    def persons(self, words: Sequence[Word], lexicon: Morphology) -> Iterator[int]:
        """The positions of first names, and of the surnames after them.

        The corpus cannot teach these: its translators often wrote Mary for Marie. The lexicon lists
        first names among places, but a place such as Londres is hardly ever copied.
        """
        for j, word in enumerate(words if len(self.decision) else ()):
            is_candidate = word.text.istitle() and word.tag in _OPEN_CLASSES
            if is_candidate and any(f.category == NAME for f in lexicon.forms(word.text.lower())):
                yield from range(j, j + self._name_length(words, j))

    def _name_length(self, words: Sequence[Word], j: int) -> int:
        """2 if a first name and a surname stand at j, 1 if a name stands alone, and else 0."""
        word, before = words[j], words[j - 1] if j else _STOP
        after = words[j + 1] if j + 1 < len(words) else _STOP
        (lower, _), (opening, _), (translated, copied), *_ = self._record(word)
        (next_lower, _), _, (next_translated, next_copied), *_ = self._record(after)
        is_proper = max(translated, copied) > lower  # it is seldom an ordinary word
        is_new = next_translated <= 1 and (is_proper or next_lower <= 1)
        has_surname = after.text.istitle() and (is_new or next_copied > next_translated)
        if translated > max(copied + 2, 2 * copied - 1) + has_surname:  # in doublings
            return 0
        if before.text in _OPENS_NEXT or (j == 1 and before.tag == "PUNCT"):
            # Any word has a capital here, and the tagger takes Claire for an adjective.
            is_subject = "3" in after.person or after.text in ("ne", "n'")
            is_opener = opening > max(translated, copied, _FEW) or word.tense == "infinitive"
            is_name = has_surname or is_subject or (is_proper and after.tag == "PUNCT")
            is_name &= not is_opener
        else:  # not in `le Québec`, `en Argentine` or `la Maison Blanche`
            is_name = "DET" not in before.tag and before.text.lower() != "en"
            is_name &= (is_proper or word.tag == "PROPN") and (j == 1 or not before.text.istitle())
        return is_name * (1 + has_surname)

    def _record(self, word: Word) -> list[list[int]]:
        return list(self.records[self.vocabulary.id(word.text.lower())].tolist())

    @cached_property
    def _thin(self) -> int:
        return max(int(self.records.max()) - _RARE, 1)

    def to_arrays(self) -> Arrays:
        return {
            **nested("known", self.vocabulary.to_arrays()),
            "records": np.moveaxis(self.records, 0, -1),
            **self.decision.to_arrays(),
        }

    @classmethod
    def from_part(cls, part: Part) -> "Names":
        vocabulary = Vocabulary.from_part(part.child("known"))
        records = part.array("records", np.uint8, len(USES), 2, len(vocabulary), below=LEVELS)
        return cls(vocabulary, np.moveaxis(records, -1, 0), Decision.from_part(part, _ATTRIBUTES))


def uses_of(cased: Corpus) -> Bytes:
    words = cased.vocabulary.words
    case = np.array([tag_of(word) for word in words], np.uint8)[cased.ids]
    sentence = row_of_each(cased.offsets)
    # A word opens a sentence if no other word has come since the line began, or since a stop.
    is_stop = np.array([word in _OPENS_NEXT for word in words])[cased.ids]
    is_word = np.array([word[:1].isalnum() for word in words])[cased.ids]
    marks = np.flatnonzero(is_stop | is_word)
    opens = np.zeros(len(case), np.bool_)
    opens[marks] = np.diff(sentence[marks], prepend=-1) > 0
    opens[marks[1:]] |= is_stop[marks[:-1]]
    has_small = np.zeros(len(cased), np.bool_)
    has_small[sentence[(case != PNC) & (case != AUC)]] = True
    is_long = np.array([len(word) > 1 for word in words])[cased.ids]
    kinds = [(case == LOC) | (case == PNC), ~has_small[sentence], (case == AUC) & is_long, opens]
    choices = np.array([LOWER, HEADING, ACRONYM, OPENING], np.uint8)
    return np.select(kinds, list(choices), np.uint8(INSIDE))


def describe(cased: Corpus, tags: Bytes, uses: Bytes, records: Bytes) -> Attributes:
    translated, copied = records[..., 0].astype(np.int16), records[..., 1].astype(np.int16)
    evidence = np.maximum(translated, copied)
    # How many doublings one answer leads by, and whether the other was ever seen.
    balance = 2 * (np.clip(copied - translated, -6, 6) + 6) + (np.minimum(translated, copied) > 0)
    own = balance[np.arange(len(uses)), uses]
    # `kind` sums up its use, its frequency in lower case, and whether it was mostly copied.
    telling = np.where(evidence[:, INSIDE] > 0, INSIDE, uses)
    telling[uses == ACRONYM] = ACRONYM
    at = np.arange(len(uses)), telling
    verdict = np.where(evidence[at] > 0, np.digitize((copied - translated)[at], [-2, 0, 3]), 4)
    kind = (uses * 5 + verdict) * 3 + np.digitize(evidence[:, LOWER], [1, 5])
    columns = {
        "tag": tags,
        "use": uses,
        "own": np.where(uses == LOWER, 255, own),
        "kind": np.where(uses == LOWER, 0, kind),
        "frequency": (evidence[:, LOWER] + 1) // 2,
        **dict(zip(USES, balance.T, strict=True)),
    }
    text = Attributes.of_words(cased, _SPELLING)
    for name, values in columns.items():
        text.add(name, values.astype(np.int16), _NUMBERS)
    return text
