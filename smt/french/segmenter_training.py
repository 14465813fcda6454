"""The segmenter's templates, and its examples: the rifts of the Viterbi alignments."""

import numpy as np

from smt.align.links import AlignedCorpus
from smt.base.arrays import Bytes, take_rows
from smt.french.context import ATTRIBUTES, CommonWords, check_tags
from smt.french.decision import Decision
from smt.french.decision_training import (
    BIAS,
    DecisionSettings,
    Examples,
    train_decision,
)
from smt.french.rifts import find_rifts

# The cut falls between offsets 0 and 1, so the context is three words on each side.
_PAPER = (BIAS, *(f"{name}[{k}]" for name in ATTRIBUTES for k in range(-2, 4)), "tag[0] tag[1]")
_CONJUNCTIONS = (
    *("word[-1] word[0]", "word[0] word[1]", "word[1] word[2]"),
    *("tag[-1] word[0]", "word[0] tag[1]", "tag[0] word[1]", "word[1] tag[2]"),
    *("class[-1] class[0]", "class[0] class[1]", "class[1] class[2]"),
    *("tag[-2] tag[-1] tag[0]", "tag[-1] tag[0] tag[1] tag[2]", "tag[1] tag[2] tag[3]"),
    *("tag[0] word[1] tag[2]", "tag[-1] word[0] tag[1]"),
)
PRESETS = {
    "paper": DecisionSettings(
        _PAPER, 50_000, min_count=5, sigma2=1.0, max_features=3000, select=True
    ),
    "best": DecisionSettings(
        _PAPER + _CONJUNCTIONS,
        1_200_000,
        min_count=10,
        sigma2=0.1,
        max_features=60_000,
        method="adagrad",
    ),
}
_COMMON_WORDS = 15_000


def learn_rifts(
    aligned: AlignedCorpus, tags: Bytes, seed: int, settings: DecisionSettings
) -> tuple[CommonWords, Decision]:
    french = aligned.french
    check_tags(french.ids, tags)
    # A pair that the aligner skipped says nothing about rifts.
    shuffled = np.random.default_rng(seed).permutation(aligned.linked_pairs())
    sample = shuffled[np.cumsum(french.lengths[shuffled] - 1) <= settings.max_events]
    tokens, offsets = take_rows(french.offsets, np.sort(sample))

    words = CommonWords.of(aligned, _COMMON_WORDS)
    inner = np.delete(np.arange(len(tokens)), offsets[1:] - 1)
    text = words.describe(french.ids[tokens], offsets, tags[tokens])
    rifts = find_rifts(aligned.a[tokens], offsets)
    return words, train_decision(settings, Examples(text, inner, rifts[inner]), seed)
