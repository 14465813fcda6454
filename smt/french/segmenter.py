"""Cut French into segments that can be translated left to right (Berger et al. 1996, 5.2)."""

import numpy as np

from smt.align.links import AlignedCorpus
from smt.base.arrays import Bytes, Floats, Ints, Longs
from smt.french.context import check_tags, sentence_offsets
from smt.french.decision import Growth, OrderDecision, Preset
from smt.french.rifts import MAX_SEGMENT, best_cuts


class Segmenter(OrderDecision):
    """p(rift|x) after each word, and the cuts that follow from it.

    A sentence is lower-cased word ids in the French vocabulary of training, and their tags.
    """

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
    ) -> "Segmenter":
        """Learn from the rifts of the Viterbi alignments in a random sample of the sentences.

        `paper` selects single words, tags and classes until withheld events stop gaining, on
        50,000 events. `best` adds conjunctions and fits all its features at once, on 1,200,000.
        `method`, "lbfgs" or "iis", replaces the preset's solver.
        """
        from smt.french.decision_training import settings_for
        from smt.french.segmenter_training import PRESETS, learn_rifts

        settings = settings_for(PRESETS, preset, max_events, max_features, method)
        return cls(*learn_rifts(aligned, tags, seed, settings))

    @property
    def growth(self) -> Growth | None:
        """The course of feature selection, just after training with the `paper` preset."""
        return self.decision.growth

    def rift_log_probabilities(
        self, ids: Ints, tags: Bytes, offsets: Longs | None = None
    ) -> Floats:
        """ln p(rift|x) after each word of one sentence or several. After a last word it is 0."""
        check_tags(ids, tags)
        offsets = sentence_offsets(offsets, len(ids))
        scores = self.decision.log_probabilities(self.words.describe(ids, offsets, tags))
        scores[offsets[offsets > 0] - 1] = 0
        return scores

    def cuts(
        self, ids: Ints, tags: Bytes, max_length: int = MAX_SEGMENT, bonus: float = 0.0
    ) -> Ints:
        """The end (exclusive) of each segment of one sentence. None exceeds `max_length` words.

        A sentence that fits is left whole. `bonus` is added to each cut's ln p(rift|x), and so
        buys shorter segments with surer cuts.
        """
        if 0 < len(ids) <= max_length:
            return np.array([len(ids)], np.int32)
        return best_cuts(self.rift_log_probabilities(ids, tags) + bonus, max_length)
