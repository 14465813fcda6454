"""Swap the nouns of NOUN de NOUN where English would (Berger et al. 1996, 5.3)."""

from collections.abc import Iterable, Sequence

import numpy as np

from smt.align.links import AlignedCorpus
from smt.base.arrays import Bytes, Floats, Longs
from smt.base.errors import listed
from smt.french.context import ATTRIBUTES
from smt.french.decision import OrderDecision, Preset
from smt.french.noun_phrases import SPELLING, describe, find_phrases
from smt.text.corpus import Corpus, Sentences, as_corpus


def swapped_order(length: int, candidates: Iterable[tuple[int, float]]) -> list[int]:
    """The paper's hard swap: a sentence's positions once each likely interchange is made.

    Where p(interchange) > 1/2, the nouns change places and `de` is dropped. Phrases that share a
    noun are reversed together, so `A de B de C` with both interchanges is `C B A`.
    """
    swaps = {left for left, p in candidates if p > 0.5}
    order: list[int] = []
    start = 0
    while start < length:
        end = start
        while end in swaps:
            end += 2
        order += range(end, start - 1, -2)
        start = end + 1
    return order


class Reorderer(OrderDecision):
    """p(interchange|x) for NOUN de NOUN phrases in lower-cased, tagged French."""

    _attributes = *ATTRIBUTES, *SPELLING

    @classmethod
    def train(
        cls,
        aligned: AlignedCorpus,
        tags: Bytes,
        seed: int = 0,
        preset: Preset = "best",
        max_events: int | None = None,
        *,
        max_features: int | None = None,
        method: str | None = None,
    ) -> "Reorderer":
        """Learn from a random sample of the phrases, labelled by the Viterbi alignments.

        `paper` selects among the left noun, the right noun and the pair, on 10,000 events. `best`
        adds classes, suffixes and the words around the phrase, on up to 500,000. `method`, "lbfgs"
        or "iis", replaces the preset's solver.
        """
        from smt.french.decision_training import settings_for
        from smt.french.reorderer_training import PRESETS, learn_interchanges

        settings = settings_for(PRESETS, preset, max_events, max_features, method)
        return cls(*learn_interchanges(aligned, tags, seed, preset, settings))

    def probabilities(self, french: Sentences, tags: Bytes, phrases: Longs) -> Floats:
        """p(interchange|x) for phrases of a corpus, each given by the index of its left noun."""
        text = describe(self.words, as_corpus(french), tags)
        return np.exp(self.decision.log_probabilities(text, phrases))

    def candidates(self, words: Sequence[str], tags: Bytes) -> list[tuple[int, float]]:
        """The left noun's position and p(interchange|x) for each phrase of one sentence."""
        french = Corpus.from_tokens([listed(words, "tokens")])
        if not len(phrases := find_phrases(french, tags)):
            return []
        p = self.probabilities(french, tags, phrases)
        return list(zip(phrases.tolist(), p.tolist(), strict=True))
