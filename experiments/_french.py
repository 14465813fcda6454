"""What the segmenter's and the reorderer's scripts share."""

from typing import NamedTuple

import numpy as np

from smt.align import AlignedCorpus


class Tagged(NamedTuple):
    aligned: AlignedCorpus
    tags: np.ndarray

    def pairs(self, start, stop):
        """A run of pairs. The corpus is in order of sitting, so runs apart share no sitting."""
        offsets = self.aligned.french.offsets
        return Tagged(
            self.aligned.select(slice(start, stop)), self.tags[offsets[start] : offsets[stop]]
        )

    def split(self, first_test_pair):
        """Training and test pairs, with a gap between them that no sitting spans in a full run."""
        gap = min(12_000, first_test_pair // 10)
        return self.pairs(0, first_test_pair - gap), self.pairs(first_test_pair, len(self.aligned))
