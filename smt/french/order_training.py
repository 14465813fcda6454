"""Learn the order of noun phrases from links, and adapt it to a domain."""

import numpy as np

from smt.align.links import NULL, AlignedCorpus
from smt.base.arrays import Bytes, row_of_each
from smt.base.spill import rows_of
from smt.channel.domain import Domain
from smt.french.context import CommonWords
from smt.french.decision_training import (
    BIAS,
    DecisionSettings,
    Examples,
    adapt_on_dev,
    train_decision,
)
from smt.french.order import REACH, OrderModel, describe_pairs, find_pairs

# The left word is at offset 0 and the right word at 3. The path is the tags from one to the other.
_TEMPLATES = (
    *(BIAS, "path[0]", "path[0] tag[-1]", "path[0] tag[4]", "path[0] class[4]"),
    *("path[0] class[0]", "path[0] class[3]", "path[0] ending[3]", "path[0] stem[0]"),
    *("path[0] stem[3]", "stem[0]", "stem[3]", "suffix[0]", "suffix[3] tag[3]"),
    *("stem[0] stem[3]", "class[0] class[3]", "stem[0] word[1]", "word[2] stem[3]"),
    *("word[1] tag[2] tag[3]", "tag[0] tag[1] word[2]", "word[-1] tag[0]", "tag[3] word[4]"),
    *("stem[3] tag[4]", "tag[-1] tag[0] tag[1]", "tag[2] tag[3] tag[4]"),
)
_MOST_TOKENS = 3_000_000  # their pairs take most of a gigabyte to learn from
_SETTINGS = DecisionSettings(
    _TEMPLATES, _MOST_TOKENS, min_count=3, sigma2=0.3, max_features=100_000, method="adagrad"
)
_COMMON_WORDS = 30_000


def find_inversions(words: CommonWords, aligned: AlignedCorpus, tags: Bytes) -> Examples:
    """The pairs whose words have two English words near each other, and whether those swap."""
    french, links = aligned.french, aligned.links
    tokens = french.offsets[row_of_each(links.offsets)] + links.j
    agreed = tokens[aligned.a[tokens] == links.i]  # other links are too often wrong
    a = np.full(len(tags), NULL)
    a[agreed] = aligned.a[agreed]
    left, right = find_pairs(tags, french.offsets)
    telling = (a[left] != NULL) & (a[right] != NULL) & (a[left] != a[right])
    telling &= abs(a[left] - a[right]) <= REACH + 2
    left, right = left[telling], right[telling]
    return Examples(*describe_pairs(words, french.compact(), tags, left, right), a[left] > a[right])


def train_order(aligned: AlignedCorpus, tags: Bytes, seed: int = 0) -> OrderModel:
    """From a random sample of the sentences."""
    shuffled = np.random.default_rng(seed).permutation(len(aligned))
    sample = np.sort(shuffled[aligned.french.lengths[shuffled].cumsum() <= _MOST_TOKENS])
    tags, _ = rows_of(tags, aligned.french.offsets, sample)
    words = CommonWords.of(aligned, _COMMON_WORDS)
    examples = find_inversions(words, aligned.select(sample), tags)
    return OrderModel(words, train_decision(_SETTINGS, examples, seed))


def adapt_order(model: OrderModel, domain: Domain) -> OrderModel:
    return adapt_on_dev(model, domain, find_inversions, "order variance")
