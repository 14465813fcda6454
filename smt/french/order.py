"""The English order of a noun phrase: p(inverted|x) for each pair of its words.

This extends the reorderer of Berger et al. (1996) to a pairwise model (Tromble and Eisner 2009).
No phrase is parsed: the model sees what lies between two words, and learns which belong together.
"""

import numpy as np

from smt.base.arrays import Bytes, Doubles, Longs, row_of_each
from smt.french.context import ATTRIBUTES, CommonWords
from smt.french.decision import OrderDecision
from smt.french.noun_phrases import DE, SPELLING, describe
from smt.french.treebank import TAGS
from smt.maxent.templates import Attributes
from smt.text.corpus import Corpus

REACH = 6  # the greatest distance between the words of a pair
_LEFT = np.isin(TAGS, ["NOUN", "PROPN", "ADJ", "X"])
# With its tense and verb among the pairs, no verb can slip into an inverted subject for free.
_RIGHT = _LEFT | np.isin(TAGS, ["ADV", "VERB", "AUX", "NUM"])
_BETWEEN = _RIGHT | np.isin(TAGS, ["ADP", "DET", "ADP+DET", "CCONJ"])
_SYMBOLS = ("", *TAGS, "de", "du", "des")  # a path is made of tags, except for these words
JOINTS = {word: _SYMBOLS.index(word.replace("'", "e")) for word in (*DE, "du", "des")}


def find_pairs(tags: Bytes, offsets: Longs) -> tuple[Longs, Longs]:
    """The token indices of the left and the right word of each pair."""
    ends = offsets[1:][row_of_each(offsets)]
    left, pairs = np.flatnonzero(_LEFT[tags]), []
    for distance in range(1, REACH + 1):
        left = left[left + distance < ends[left]]
        left = left[_BETWEEN[tags[left + distance]]]
        found = left[_RIGHT[tags[left + distance]]]
        pairs.append([found, found + distance])
    left, right = np.concatenate(pairs, axis=1)
    return left, right


def describe_pairs(
    words: CommonWords, french: Corpus, tags: Bytes, left: Longs, right: Longs
) -> tuple[Attributes, Longs]:
    """A text for templates, and each pair's position in it.

    A pair is six tokens there: its words at offsets 0 and 3, each between its two neighbours.
    """
    tokens = np.stack([left - 1, left, left + 1, right - 1, right, right + 1], axis=1)
    sentence = np.searchsorted(french.offsets, left, "right")[:, None]
    # At an end of the sentence, a word stands in for its missing neighbour.
    tokens = tokens.clip(french.offsets[sentence - 1], french.offsets[sentence] - 1).ravel()
    text, columns = Attributes(6 * np.arange(len(left) + 1)), describe(words, french, tags).columns
    taken = {id(ids): ids[tokens] for ids, _ in columns.values()}  # attributes share their ids
    for name, (ids, values) in columns.items():
        text.add(name, taken[id(ids)], values)

    # A path is packed into one integer, a byte for each word.
    own = np.array([JOINTS.get(word, 0) for word in french.vocabulary.words], np.uint8)
    symbols, steps = np.maximum(tags + 1, own[french.ids]), np.zeros((len(left), 8), np.uint8)
    for k in range(REACH + 1):
        steps[:, k] = symbols[np.minimum(left + k, right)] * (left + k <= right)
    codes, paths = np.unique(steps.view(np.int64).ravel(), return_inverse=True)
    rows = codes.view(np.uint8).reshape(-1, 8).tolist()
    names = [" ".join(_SYMBOLS[s] for s in row if s) for row in rows]
    text.add("path", np.repeat(paths.astype(np.int32), 6), names)
    return text, text.offsets[:-1] + 1


class OrderModel(OrderDecision):
    _attributes = *ATTRIBUTES, *SPELLING, "path"

    def probabilities(self, french: Corpus, tags: Bytes, left: Longs, right: Longs) -> Doubles:
        """p(inverted|x) for pairs of a lower-cased corpus."""
        pairs = describe_pairs(self.words, french, tags, left, right)
        return np.exp(self.decision.log_probabilities(*pairs), dtype=np.float64)
