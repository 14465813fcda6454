"""Whether a capitalized word is copied, as Tours is, or translated, as Londres is.

The aligned text gives the answers: a word is copied if it stands in its English, and translated if
it has a link instead. A word's record of those answers is the best evidence, but most names of
another field have none. So in training a word has only its record from the text before it, and
gives most of its examples while it is still new. The model then learns what to do with Petit from
the first time that it met Côté.
"""

from dataclasses import dataclass

import numpy as np

from smt.align.links import AlignedCorpus
from smt.base.arrays import Array, Bools, Bytes, Floats, Longs, rank_in_runs, row_of_each, take_rows
from smt.casing.tags import AUC, LOC, PNC, TAGS, tag_of
from smt.channel.domain import Domain
from smt.channel.lexicon import linked_tokens
from smt.french.context import check_tags
from smt.french.decision import BIAS, Decision, Examples, Recipe
from smt.maxent.templates import Attributes
from smt.store import Arrays, Part, nested
from smt.text.corpus import FIRST_WORD, Corpus, Vocabulary, union

# How a word is used. A capital that opens a sentence, or stands in a heading, says little.
_USES = ("lower", "opening", "inside", "acronym", "heading")
_LOWER, _OPENING, _INSIDE, _ACRONYM, _HEADING = range(len(_USES))
_OPENS_NEXT = frozenset([*'.?!:"', "..."])

_AROUND = (
    *("", "word[-1]", "word[1]", "word[-2] word[-1]", "word[1] word[2]", "word[-1] word[1]"),
    *("tag[0]", "tag[-1]", "tag[1]", "tag[-1] tag[0] tag[1]", "tag[1] tag[2]", "tag[-2] tag[-1]"),
    *("kind[-1]", "kind[1]", "kind[-1] kind[1]", "kind[-2] kind[-1]", "kind[1] kind[2]"),
)
TEMPLATES = (
    BIAS,
    *(f"{own}[0] {around}".strip() for own in ("use", "kind") for around in _AROUND),
    *("use[0] own[0]", "use[0] inside[0]", "use[0] opening[0]", "use[0] lower[0]"),
    *("use[0] own[0] frequency[0]", "use[0] inside[0] frequency[0]", "use[0] own[0] tag[0]"),
    *("own[-1] own[0]", "own[0] own[1]", "kind[0] case[0]", "kind[0] length[0]"),
    *("kind[0] ending[0]", "kind[0] suffix[0]", "kind[0] accent[0]"),
)
RECIPE = Recipe(
    TEMPLATES, 400_000, min_count=10, sigma2=0.15, max_features=10_000, method="adagrad"
)
_SPELLING = {
    "word": str.lower,
    "case": lambda word: TAGS[tag_of(word)] + "-" * ("-" in word) + "." * ("." in word),
    "length": lambda word: str(min(len(word), 12)),
    "ending": lambda word: word[-2:].lower(),
    "suffix": lambda word: word[-4:].lower(),
    "accent": lambda word: str(word.isascii()),
}
_ATTRIBUTES = (*_SPELLING, *_USES, "tag", "use", "own", "kind", "frequency")
_NUMBERS = list(map(str, range(256)))
_STRETCHES = 32  # a name recurs within a debate, so a record holds only earlier stretches of text
_EXAMPLES = 4  # a word's n-th use is an example with probability _EXAMPLES / n
_FEWEST = 100  # examples of each answer
_LEVELS = 32
_FIELD_WEIGHT = 2  # of an answer in adaptation
# A name is copied above this p, for each use. A lost name is worse than a word left in French.
_THRESHOLDS = np.array([1, 0.5, 0.25, 0.15, 0.5], np.float32)
_SETTLED = 9  # bits: a word that is translated so much more often gets no benefit of the doubt


@dataclass(frozen=True, eq=False)
class Names:
    """p(copied|x) for the capitalized tokens of cased, tagged text."""

    vocabulary: Vocabulary  # in lower case
    records: Bytes  # [word, use, translated or copied]: the bit length of each count
    decision: Decision

    @classmethod
    def train(cls, aligned: AlignedCorpus, cased: Corpus, tags: Bytes, seed: int = 0) -> "Names":
        """`cased` is the aligned French as it was written."""
        french, uses = aligned.french, _uses(cased)
        check_tags(french.ids, tags)
        is_told, is_copied = _answers(aligned)
        cell = (2 * uses + is_copied).astype(np.uint8)
        records = _levels(_tally(french.ids[is_told], cell[is_told], len(french.vocabulary)))

        capitals = np.flatnonzero(uses != _LOWER)
        capitals = capitals[np.argsort(french.ids[capitals], kind="stable")]
        words, counts = french.ids[capitals], is_told[capitals]
        earlier = _earlier(words, capitals * _STRETCHES // len(uses), cell[capitals], counts)
        earlier[:, _LOWER] = records[words, _LOWER]

        examples = _sample(capitals[counts], (words * len(_USES) + uses[capitals])[counts], seed)
        if np.bincount(is_copied[examples], minlength=2).min() < _FEWEST:
            examples = examples[:0]
        sentences = np.unique(np.searchsorted(french.offsets, examples, "right") - 1)
        tokens, _ = take_rows(french.offsets, sentences)
        seen, is_kept = records[french.ids[tokens]], np.isin(capitals, tokens)
        seen[np.searchsorted(tokens, capitals[is_kept])] = earlier[is_kept]
        text = _describe(cased.select(sentences), tags[tokens], uses[tokens], seen)
        found = Examples(text, np.searchsorted(tokens, examples), is_copied[examples])

        # In alphabetical order the words pack best.
        known = np.flatnonzero(records.any(axis=(1, 2))).tolist() if len(examples) else []
        known.sort(key=french.vocabulary.words.__getitem__)
        vocabulary = Vocabulary(french.vocabulary.words[w] for w in known)
        records = np.concatenate([np.zeros_like(records[:FIRST_WORD]), records[known]])
        return cls(vocabulary, records, Decision.train(RECIPE, found, seed))

    def adapted(self, field: Domain) -> "Names":
        """The same model, with the field's answers added to the words' records."""
        aligned = field.text.aligned
        if not (len(aligned) and len(self.decision)):
            return self
        (is_told, is_copied), french = _answers(aligned), aligned.french
        vocabulary = union(self.vocabulary, french.compact().vocabulary)
        cell = (2 * _uses(field.text.cased_french) + is_copied).astype(np.uint8)
        counts = _tally(
            french.in_vocabulary(vocabulary).ids[is_told], cell[is_told], len(vocabulary)
        )
        counts *= _FIELD_WEIGHT
        counts[: len(self.records)] += (3 << self.records.astype(np.int64)) // 4  # mid-level
        return Names(vocabulary, _levels(counts).clip(max=_LEVELS - 1), self.decision)

    def probabilities(self, cased: Corpus, tags: Bytes) -> Floats:
        """p(copied|x) for every token. It is 0 with no capital, or if nothing was learned."""
        check_tags(cased.ids, tags)
        p, uses = np.zeros(len(tags), np.float32), _uses(cased)
        if len(self.decision) and len(capitals := np.flatnonzero(uses != _LOWER)):
            ids = self.vocabulary.encode(map(str.lower, cased.vocabulary.words))[cased.ids]
            text = _describe(cased, tags, uses, self.records[ids])
            p[capitals] = np.exp(self.decision.log_probabilities(text, capitals))
        return p

    def find(self, cased: Corpus, tags: Bytes) -> Bools:
        """Whether each token is to be copied."""
        p, uses = self.probabilities(cased, tags), _uses(cased)
        ids = self.vocabulary.encode(map(str.lower, cased.vocabulary.words))[cased.ids]
        translated, copied = self.records[ids, uses].astype(np.int8).T
        is_name: Bools = p > np.where(translated - copied >= _SETTLED, 0.5, _THRESHOLDS[uses])
        # After a name that is no common word, as François is, Hollande is no country.
        is_proper = (p > 0.5) & (uses <= _INSIDE) & (self.records[ids, _LOWER].max(axis=1) <= 2)
        is_name[1:] |= is_proper[:-1] & (uses[1:] == _INSIDE)
        return is_name

    def to_arrays(self) -> Arrays:
        return {
            **nested("known", self.vocabulary.to_arrays()),
            "records": np.moveaxis(self.records, 0, -1),
            **self.decision.to_arrays(),
        }

    @classmethod
    def from_part(cls, part: Part) -> "Names":
        vocabulary = Vocabulary.from_part(part.child("known"))
        records = part.array("records", np.uint8, len(_USES), 2, len(vocabulary), below=_LEVELS)
        return cls(vocabulary, np.moveaxis(records, -1, 0), Decision.from_part(part, _ATTRIBUTES))


def _uses(cased: Corpus) -> Bytes:
    words = cased.vocabulary.words
    case = np.array([tag_of(word) for word in words], np.uint8)[cased.ids]
    sentence = row_of_each(cased.offsets)
    # A word opens a sentence if no other word has come since the line began, or since a stop.
    is_stop = np.array([word in _OPENS_NEXT for word in words])[cased.ids]
    is_word = np.array([word[:1].isalnum() for word in words])[cased.ids]
    told = np.flatnonzero(is_stop | is_word)
    opens = np.zeros(len(case), np.bool_)
    opens[told] = np.diff(sentence[told], prepend=-1) > 0
    opens[told[1:]] |= is_stop[told[:-1]]
    has_small = np.zeros(len(cased), np.bool_)
    has_small[sentence[(case != PNC) & (case != AUC)]] = True
    is_long = np.array([len(word) > 1 for word in words])[cased.ids]
    kinds = [(case == LOC) | (case == PNC), ~has_small[sentence], (case == AUC) & is_long, opens]
    choices = np.array([_LOWER, _HEADING, _ACRONYM, _OPENING], np.uint8)
    return np.select(kinds, list(choices), np.uint8(_INSIDE))


def _answers(aligned: AlignedCorpus) -> tuple[Bools, Bools]:
    """For each French token, whether its pair tells what became of it, and whether it is there."""
    french, english = aligned.french, aligned.english
    # The 's of McDonald's is a token of its own only in English.
    same = english.vocabulary.encode(word.removesuffix("'s") for word in french.vocabulary.words)
    wanted = row_of_each(french.offsets).astype(np.int64) << 32 | same[french.ids]
    present = np.sort(row_of_each(english.offsets).astype(np.int64) << 32 | english.ids)
    is_copied = present.take(np.searchsorted(present, wanted), mode="clip") == wanted
    is_told = is_copied.copy()
    is_told[linked_tokens(aligned)[0]] = True
    return is_told, is_copied


def _tally(rows: Array, cells: Bytes, n_rows: int) -> Longs:
    size = 2 * len(_USES)
    counts = np.bincount(rows.astype(np.int64) * size + cells, minlength=n_rows * size)
    return counts.reshape(n_rows, len(_USES), 2)


def _levels(counts: Longs) -> Bytes:
    return np.frexp(counts)[1].astype(np.uint8)


def _earlier(words: Array, stretches: Array, cells: Bytes, counts: Bools) -> Bytes:
    """Each token's record from the stretches before its own. The tokens are sorted by word."""
    keys, row = np.unique(words.astype(np.int64) * _STRETCHES + stretches, return_inverse=True)
    tally = _tally(row[counts], cells[counts], len(keys))
    before = np.cumsum(tally, axis=0) - tally
    return _levels(before - before[np.arange(len(keys)) - rank_in_runs(keys // _STRETCHES)])[row]


def _sample(tokens: Longs, groups: Array, seed: int) -> Longs:
    order, chance = np.argsort(groups, kind="stable"), np.random.default_rng(seed)
    is_taken = chance.random(len(order)) * (rank_in_runs(groups[order]) + 1) < _EXAMPLES
    return np.sort(chance.permutation(tokens[order[is_taken]])[: RECIPE.max_events])


def _describe(cased: Corpus, tags: Bytes, uses: Bytes, records: Bytes) -> Attributes:
    translated, copied = records[..., 0].astype(np.int16), records[..., 1].astype(np.int16)
    evidence = np.maximum(translated, copied)
    # How many doublings one answer leads by, and whether the other was ever seen.
    balance = 2 * (np.clip(copied - translated, -6, 6) + 6) + (np.minimum(translated, copied) > 0)
    own = balance[np.arange(len(uses)), uses]
    # In short: its use, whether it is an ordinary word, and what became of it as a capitalized one.
    telling = np.where(evidence[:, _INSIDE] > 0, _INSIDE, uses)
    telling[uses == _ACRONYM] = _ACRONYM
    at = np.arange(len(uses)), telling
    verdict = np.where(evidence[at] > 0, np.digitize((copied - translated)[at], [-2, 0, 3]), 4)
    kind = (uses * 5 + verdict) * 3 + np.digitize(evidence[:, _LOWER], [1, 5])
    columns = {
        "tag": tags,
        "use": uses,
        "own": np.where(uses == _LOWER, 255, own),
        "kind": np.where(uses == _LOWER, 0, kind),
        "frequency": (evidence[:, _LOWER] + 1) // 2,
        **dict(zip(_USES, balance.T, strict=True)),
    }
    text = Attributes.of_words(cased, _SPELLING)
    for name, values in columns.items():
        text.add(name, values.astype(np.int16), _NUMBERS)
    return text
