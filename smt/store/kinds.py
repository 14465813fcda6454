"""The kinds of model that a folder can hold, for messages and for keeping one from another."""

from collections.abc import Collection

TRANSLATION = "french"  # the part that only a translation model has

# For each part: what to call its model, and the command that makes one.
KINDS = {
    TRANSLATION: ("a translation model", "smt train"),
    "segmenter": ("a segmenter", "smt train"),
    "reorderer": ("a reorderer", "smt train"),
    "aligner": ("an aligner", "smt align --save"),
    "classifier": ("a classifier", "smt maxent train"),
    "tagger": ("a tagger", "smt tag train"),
    "capitalizer": ("a capitalizer", "smt case train"),
    "lm": ("a language model", "smt lm train"),
}


def kind_of(parts: Collection[str]) -> str:
    telling = [TRANSLATION] if TRANSLATION in parts else parts
    return " and ".join(KINDS[p][0] for p in telling if p in KINDS) or "another kind of model"
