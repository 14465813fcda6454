"""Alignment error rate against gold links (Och & Ney 2003).

With sure links S, possible links P ⊇ S and found links A, all summed over the corpus:

    precision = |A∩P| / |A|,   recall = |A∩S| / |S|,   AER = 1 − (|A∩S| + |A∩P|) / (|A| + |S|)
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from smt.align.links import Links, Rows
from smt.base.errors import SmtError
from smt.text.corpus import Corpus


class AlignmentScore(NamedTuple):
    """In percent."""

    aer: float
    precision: float
    recall: float


@dataclass(frozen=True, eq=False)
class Gold:
    """Reference links. A pair that has none was not annotated, and is not scored."""

    sure: Links
    possible: Links  # the sure ones too

    @classmethod
    def from_pairs(cls, sure: Links | Rows, possible: Links | Rows | None = None) -> "Gold":
        """From each pair's (j, i). The sure links need not be repeated among the possible."""
        sure = Links.from_pairs(sure)
        possible = sure if possible is None else Links.from_pairs(possible)
        if len(sure) != len(possible):
            raise SmtError("the sure and the possible links must cover the same pairs")
        return cls(sure, Links.from_keys(np.append(sure.keys(), possible.keys()), len(sure)))

    def __len__(self) -> int:
        return len(self.possible)

    def score(self, links: Links | Rows) -> AlignmentScore:
        links = Links.from_pairs(links)
        if len(links) != len(self):
            raise SmtError(
                f"the gold links cover {len(self):,} pairs, not {len(links):,}; select those pairs"
            )
        annotated = np.diff(self.possible.offsets) > 0
        A = links.keys()[np.repeat(annotated, np.diff(links.offsets))]
        S, P = self.sure.keys(), self.possible.keys()
        in_sure, in_possible = int(np.isin(A, S).sum()), int(np.isin(A, P).sum())
        return AlignmentScore(
            100 - _percent(in_sure + in_possible, len(A) + len(S)),
            _percent(in_possible, len(A)),
            _percent(in_sure, len(S)),
        )

    def locate(self, french: Corpus, english: Corpus, start: int | None = None) -> slice:
        """The pairs of a longer text that these links describe.

        They begin at `start`, or else are the last or the first pairs, whichever the links fit.
        """
        spare = len(french) - len(self)
        if not 0 <= (start or 0) <= spare:
            raise SmtError(
                f"the gold links need lines {(start or 0) + 1:,} to {(start or 0) + len(self):,}, "
                f"but the text has {len(french):,}; add the annotated pairs to it"
            )
        faults = []
        for first in (spare, 0) if start is None else (start,):
            pairs = slice(first, first + len(self))
            outside = self.possible.first_outside(french.select(pairs), english.select(pairs))
            if not outside:
                return pairs
            faults.append((*outside, first))
        pair, j, i, first = max(faults, key=lambda fault: fault[0])  # the place that fits longest
        raise SmtError(
            f"gold pair {pair + 1:,} links French word {j + 1} to English word {i + 1}, but line "
            f"{first + pair + 1:,} has {french.lengths[first + pair]} and "
            f"{english.lengths[first + pair]} tokens; keep the gold text's tokens with "
            "--tokenized, and put it last or give --gold-start"
        )


def _percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 100.0
