"""Count the unlinked French words that carry meaning: loose translations teach their loss."""

import numpy as np

from smt.base.arrays import Bools, Bytes
from smt.base.kernel import inline
from smt.french import TAGS
from smt.search.features import DROPPED_CONTENT
from smt.search.records import Record, Sentence

_CARRIES_MEANING = np.isin(TAGS, ["NOUN", "PROPN", "VERB", "ADJ", "NUM"])


def french_content(tags: Bytes) -> Bools:
    return _CARRIES_MEANING[tags]


@inline
def prepare(sentence: Sentence, option: Record) -> None:
    unlinked = option.covers
    for i in range(option.length):
        unlinked &= ~option.linked[i]
    for k in range(option.end - option.start):
        if (unlinked >> k) & 1 and sentence.has_content[option.start + k]:
            option.features[DROPPED_CONTENT] += 1
