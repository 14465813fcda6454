"""Count the unlinked words that carry meaning: loose translations teach phrases to lose them."""

import numpy as np

from smt.arrays import Bools, Bytes
from smt.decode.features import ADDED_CONTENT, DROPPED_CONTENT
from smt.decode.records import Record, Sentence
from smt.french import TAGS
from smt.kernel import inline

COMMON_WORDS = 100  # ids rank words by frequency, and English function words fill the first ranks
_CARRIES_MEANING = np.isin(TAGS, ["NOUN", "PROPN", "VERB", "ADJ", "NUM"])


def french_content(tags: Bytes) -> Bools:
    return _CARRIES_MEANING[tags]


@inline
def prepare(sentence: Sentence, option: Record) -> None:
    unlinked = option.covers
    for i in range(option.length):
        unlinked &= ~option.linked[i]
        if option.linked[i] == 0 and option.english[i] >= COMMON_WORDS:
            option.features[ADDED_CONTENT] += 1
    for k in range(option.end - option.start):
        if (unlinked >> k) & 1 and sentence.has_content[option.start + k]:
            option.features[DROPPED_CONTENT] += 1
