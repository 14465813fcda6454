"""Scorers of word order: jumps, phrase orientation, NOUN de NOUN interchange, and rifts."""

from smt.base.arrays import Floats
from smt.base.kernel import inline
from smt.base.lookup import bit_length
from smt.phrases.table import DISCONTINUOUS, MONOTONE, SWAP
from smt.search.features import AFTER, BEFORE, INTERCHANGE, JUMPS, RIFTS
from smt.search.records import Record, Sentence


@inline
def place_phrase(old: Record, option: Record, J: int, is_last: bool, h: Floats) -> None:
    """The distance jumped, and each phrase's probability of its orientation to the other."""
    orientation = DISCONTINUOUS
    if option.start == old.end:
        orientation = MONOTONE
    elif option.end == old.start:
        orientation = SWAP
    h[JUMPS] = -abs(option.start - old.end)
    h[BEFORE + orientation] = option.orientation[orientation]
    h[AFTER + orientation] = old.orientation[orientation]
    if is_last:
        orientation = MONOTONE if option.end == J else DISCONTINUOUS
        h[AFTER + orientation] += option.orientation[3 + orientation]


@inline
def extend_phrase(option: Record, new: Record) -> int:
    """Return a summary of what the next placing depends on."""
    new.start = option.start
    summary = option.start << 16 | option.end
    for o in range(3):
        new.orientation[o] = option.orientation[3 + o]
        summary = summary << 8 | int(-8 * new.orientation[o])
    return int(summary)


@inline
def prepare_interchange(sentence: Sentence, option: Record) -> None:
    """Add the log-odds of each swap that the option makes within itself."""
    for right in range(2, option.end - option.start):
        if sentence.interchange[option.start + right] != 0:
            left_at = right_at = -1
            for i in range(option.length - 1, -1, -1):
                left_at = i if (option.linked[i] >> (right - 2)) & 1 else left_at
                right_at = i if (option.linked[i] >> right) & 1 else right_at
            if 0 <= right_at < left_at:
                option.features[INTERCHANGE] += sentence.interchange[option.start + right]


@inline
def place_interchange(sentence: Sentence, option: Record, gap: int, ahead: int, h: Floats) -> None:
    """Add the log-odds of a swap for each right noun covered while its left noun still waits."""
    for j in range(max(option.start, gap + 2), option.end):
        if (option.covers >> (j - option.start)) & 1 and not (ahead >> (j - 2 - gap)) & 1:
            h[INTERCHANGE] += sentence.interchange[j]


@inline
def place_rifts(sentence: Sentence, old: Record, option: Record, h: Floats) -> None:
    """A leap past every covered word rules out a rift at each boundary that it passes."""
    frontier = old.gap + max(bit_length(old.ahead), 1)
    if option.start >= frontier:
        h[RIFTS] = sentence.rifts[frontier - 1] - sentence.rifts[option.start]
