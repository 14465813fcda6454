"""Which pairs are aligned: those with words on both sides, and not too many."""

import numpy as np

from smt.base.arrays import Longs
from smt.base.errors import SmtError, warn
from smt.text.corpus import Corpus

MAX_LENGTH = 200  # tokens a side, by default
GREATEST_MAX_LENGTH = 5000


def usable_pairs(french: Corpus, english: Corpus, max_length: int) -> Longs:
    if len(french) != len(english):
        raise SmtError(
            f"there are {len(french):,} French sentences but {len(english):,} English ones; "
            "they must match one for one"
        )
    if not 1 <= max_length <= GREATEST_MAX_LENGTH:
        raise SmtError(f"--max-length must be from 1 to {GREATEST_MAX_LENGTH}, not {max_length}")
    J, I = french.lengths, english.lengths
    return np.flatnonzero((np.minimum(J, I) > 0) & (np.maximum(J, I) <= max_length))


def warn_of_long_pairs(french: Corpus, english: Corpus, max_length: int) -> None:
    usable_pairs(french, english, max_length)  # which checks the arguments
    if len(long := np.flatnonzero(np.maximum(french.lengths, english.lengths) > max_length)):
        warn(
            f"pairs with over {max_length} tokens on a side get no links ({len(long):,} in all, "
            f"the first at line {long[0] + 1:,}); split them, or raise --max-length"
        )
