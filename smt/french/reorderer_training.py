"""The reorderer's templates, and its examples: the interchanges of the Viterbi alignments."""

import numpy as np

from smt.align.links import NULL, AlignedCorpus
from smt.base.arrays import Bools, Bytes, Longs
from smt.channel.domain import Domain
from smt.french.context import CommonWords
from smt.french.decision import Decision, OrderDecision, Preset
from smt.french.decision_training import (
    BIAS,
    DecisionSettings,
    Examples,
    adapt_on_dev,
    train_decision,
)
from smt.french.noun_phrases import describe, find_phrases

# The left noun is at offset 0, `de` at 1 and the right noun at 2.
_PAPER = (BIAS, "spelling[0]", "spelling[2]", "spelling[0] spelling[2]")
_RICHER = (
    *("class[0]", "class[2]", "class[0] class[2]", "word[0] class[2]", "class[0] word[2]"),
    *("stem[0]", "stem[2]", "stem[0] stem[2]", "suffix[0]", "suffix[2]"),
    *("ending[0] ending[2]", "word[0] ending[2]"),
    *("word[-2]", "word[-1]", "word[3]", "word[4]", "class[-1]", "class[3]"),
    *("tag[-2] tag[-1]", "tag[3] tag[4]", "word[-1] word[0]", "word[2] word[3]"),
    *("word[0] tag[3]", "word[2] tag[3]", "word[-1] word[0] word[2]", "word[0] word[2] word[3]"),
)
PRESETS = {
    "paper": DecisionSettings(
        _PAPER, 10_000, min_count=1, sigma2=2.0, max_features=9000, select=True
    ),
    "best": DecisionSettings(
        _PAPER + _RICHER, 500_000, min_count=2, sigma2=0.3, max_features=50_000, method="adagrad"
    ),
}
_COMMON_WORDS = 30_000


def find_interchanges(aligned: AlignedCorpus, tags: Bytes) -> tuple[Longs, Bools]:
    """The phrases whose nouns align to two English words, and whether those are interchanged."""
    left = find_phrases(aligned.french, tags)
    first, second = aligned.a[left], aligned.a[left + 2]
    telling = (first != NULL) & (second != NULL) & (first != second)
    return left[telling], (first > second)[telling]


def learn_interchanges(
    aligned: AlignedCorpus, tags: Bytes, seed: int, preset: Preset, settings: DecisionSettings
) -> tuple[CommonWords, Decision]:
    left, answers = find_interchanges(aligned, tags)
    sample = np.sort(np.random.default_rng(seed).permutation(len(left))[: settings.max_events])
    words = CommonWords.of(aligned, _COMMON_WORDS if preset == "best" else 0)
    examples = Examples(describe(words, aligned.french, tags), left[sample], answers[sample])
    return words, train_decision(settings, examples, seed)


def adapt_reorderer(reorderer: OrderDecision, domain: Domain) -> OrderDecision:
    def examples(words: CommonWords, aligned: AlignedCorpus, tags: Bytes) -> Examples:
        text = describe(words, aligned.french.compact(), tags)
        return Examples(text, *find_interchanges(aligned, tags))

    return adapt_on_dev(reorderer, domain, examples, "reorderer variance")
