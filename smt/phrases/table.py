"""The phrase table: a trie of French phrases, each with its English phrases, links and counts.

It stores counts in a byte each. Probabilities and lexical weights are worked out on look-up.
"""

from typing import NamedTuple

import numpy as np

from smt.base.arrays import Array, Bools, Bytes, Bytes2, Ints, offsets_from, row_of_each, take_rows
from smt.base.kernel import inline
from smt.base.lookup import find
from smt.channel.lexicon import NULL_WORD, Lexicon, translation_probabilities
from smt.store import Arrays, Part

MAX_FRENCH = 6
MAX_ENGLISH = 7
MAX_TRANSLATIONS = 40  # of one French phrase
ROOT = 0
MONOTONE, SWAP, DISCONTINUOUS = range(3)

_CODES_PER_NAT = 12  # exact for counts up to 12, and within 4% above
COUNT_OF_CODE = np.round(np.exp(np.arange(256) / _CODES_PER_NAT))
ORIENTATION_STEP = -0.125  # an orientation's byte times this is its log-probability
DISCOUNT = 0.6


def count_codes(counts: Array) -> Bytes:
    codes: Bytes = np.round(np.log(np.maximum(counts, 1)) * _CODES_PER_NAT).astype(np.uint8)
    return codes


class PhraseTable(NamedTuple):
    # By node, in breadth-first order. Children are sorted by word.
    word: Ints
    first_child: Ints
    first_pair: Ints
    french_count: Bytes  # c(f): how often the French phrase occurs
    # By pair, the commonest of a node first.
    first_english: Ints
    pair_count: Bytes  # c(f,e)
    english_count: Bytes  # c(e)
    orientation: Bytes2  # [6, pairs]: to the previous phrase, then to the next
    # By English word of a pair.
    english: Ints
    linked: Bytes  # bit k: linked to the phrase's French word k

    def parents(self) -> Ints:
        return np.concatenate([np.zeros(1, np.int32), row_of_each(self.first_child)])

    def levels(self) -> Array:
        """The first node of each French length from 1, and then the number of nodes."""
        starts = [ROOT + 1]
        for _ in range(MAX_FRENCH):
            starts.append(self.first_child[starts[-1]])
        return np.array(starts, np.int64)

    def depths(self) -> Ints:
        """The number of French words at each node."""
        return row_of_each(np.append(ROOT, self.levels()))

    def select(self, keep: Bools) -> "PhraseTable":
        """Only these pairs, and only the nodes that lead to them."""
        parent = self.parents()
        n_pairs = np.diff(offsets_from(keep)[self.first_pair])
        alive = n_pairs > 0
        alive[ROOT] = True
        for _ in range(MAX_FRENCH):
            alive[parent[alive]] = True
        n_children = np.bincount(parent[alive][1:], minlength=len(alive))
        words, first_english = take_rows(self.first_english, np.flatnonzero(keep))
        return PhraseTable(
            self.word[alive],
            (1 + offsets_from(n_children[alive])).astype(np.int32),
            offsets_from(n_pairs[alive]).astype(np.int32),
            self.french_count[alive],
            first_english.astype(np.int32),
            self.pair_count[keep],
            self.english_count[keep],
            np.ascontiguousarray(self.orientation[:, keep]),
            self.english[words],
            self.linked[words],
        )

    def to_arrays(self) -> Arrays:
        return {name.removeprefix("pair_"): array for name, array in self._asdict().items()}

    @classmethod
    def from_part(cls, part: Part, n_french: int, n_english: int) -> "PhraseTable":
        word = part.array("word", np.int32, below=n_french)
        english = part.array("english", np.int32, below=n_english)
        count = part.array("count", np.uint8)
        nodes, pairs = len(word), len(count)
        first_child = part.array("first_child", np.int32, nodes + 1, low=1, below=nodes + 1)
        ordered = first_child[0] == 1 and (first_child[1:] >= first_child[:-1]).all()
        part.require(ordered and first_child[-1] == nodes, "the phrases are out of order")
        first_pair: Array = part.offsets("first_pair", nodes, pairs, np.int32)
        first_english: Array = part.offsets("first_english", pairs, len(english), np.int32)
        part.require(np.diff(first_pair).max() <= MAX_TRANSLATIONS, "too many translations")
        part.require(np.diff(first_english).max(initial=0) <= MAX_ENGLISH, "a phrase is too long")
        return cls(
            word,
            first_child,
            first_pair,
            part.array("french_count", np.uint8, nodes),
            first_english,
            count,
            part.array("english_count", np.uint8, pairs),
            part.array("orientation", np.uint8, 6, pairs),
            english,
            part.array("linked", np.uint8, len(english)),
        )


@inline
def child(table: PhraseTable, node: int, f: int) -> int:
    """The node one French word further on, or -1."""
    return find(table.word, table.first_child[node], table.first_child[node + 1], f)


@inline
def phrase_probabilities(table: PhraseTable, node: int, pair: int) -> tuple[float, float]:
    """p(f|e) and p(e|f), with absolute discounting.

    They are shares of all the occurrences of a phrase, also those where the links let no pair be
    extracted, which tells against a phrase that is seldom translated as a unit.
    """
    count = COUNT_OF_CODE[table.pair_count[pair]]
    return (
        (count - DISCOUNT) / max(count, COUNT_OF_CODE[table.english_count[pair]]),
        (count - DISCOUNT) / max(count, COUNT_OF_CODE[table.french_count[node]]),
    )


@inline
def lexical_weights(
    lexicon: Lexicon, french: Ints, english: Ints, linked: Bytes
) -> tuple[float, float]:
    """lex(f|e) and lex(e|f) of Koehn et al. 2003: Π over words of the mean t over their links."""
    french_given_english = english_given_french = 1.0
    for k in range(len(french)):
        total, links = 0.0, 0
        for i in range(len(english)):
            if (linked[i] >> k) & 1:
                total += translation_probabilities(lexicon, french[k], english[i])[0]
                links += 1
        if links == 0:
            total, links = translation_probabilities(lexicon, french[k], NULL_WORD)[0], 1
        french_given_english *= total / links
    for i in range(len(english)):
        total, links = 0.0, 0
        for k in range(len(french)):
            if (linked[i] >> k) & 1:
                total += translation_probabilities(lexicon, french[k], english[i])[1]
                links += 1
        if links == 0:
            total, links = translation_probabilities(lexicon, NULL_WORD, english[i])[1], 1
        english_given_french *= total / links
    return french_given_english, english_given_french
