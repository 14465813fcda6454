"""p(sense | French entry, sentence) = exp(Σ_i λ_i f_i) / Z, over the entry's own senses."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from smt.base.arrays import Array, Bools, Bytes, Bytes2, Doubles, Ints2, Longs, offsets_from
from smt.french.treebank import TAGS
from smt.inflection.paradigms import NOUN, VERB
from smt.senses.features import N_FEATURES, N_OF_CONTEXT, N_VALUES, Candidates, candidates
from smt.senses.table import FUNCTION_WORD, Matches, SenseTable, Text, find_entries
from smt.store import Arrays, Part, nested

CATEGORIES = NOUN, VERB, ""  # of English, for the first kinds of word and for the rest


def head_of(gloss: list[str], kind: int) -> int:
    """The word that inflects: a verb's first, or a noun's last before any `of`."""
    return max([*gloss, "of"].index("of") - 1, 0) if CATEGORIES[kind] == NOUN else 0


class Prediction(NamedTuple):
    matches: Matches
    candidates: Candidates
    log_p: Doubles  # by candidate
    context: Doubles  # how much of that the sentence added


@dataclass(frozen=True, eq=False)
class Senses:
    table: SenseTable
    weights: Doubles  # by feature and value
    vectors: Bytes2
    kinds: Bytes  # by tag
    lemmas: Ints2  # each English word's sense, in each of CATEGORIES
    gloss_text: Bytes  # the glosses of each sense, between tabs
    gloss_offsets: Longs
    settled: Bools  # the French words whose sense an adapted model leaves to its domain's text

    def predict(self, text: Text) -> Prediction:
        matches = find_entries(self.table.keys, text)
        found = candidates(self.table, self.vectors, matches, np.arange(len(matches.entry)))
        scores = np.take_along_axis(self.weights, found.values, axis=1)
        log_p = _normalized(scores.sum(axis=0), found.offsets)
        alone = _normalized(scores[:-N_OF_CONTEXT].sum(axis=0), found.offsets)
        return Prediction(matches, found, log_p, log_p - alone)

    def glosses(self, sense: int) -> list[str]:
        own = self.gloss_text[self.gloss_offsets[sense] : self.gloss_offsets[sense + 1]]
        return own.tobytes().decode(errors="replace").split("\t") if len(own) else []

    def to_arrays(self) -> Arrays:
        return {
            **nested("table", self.table.to_arrays()),
            **{name: getattr(self, name) for name in ("weights", "vectors", "kinds", "settled")},
            "lemmas": np.arange(self.lemmas.shape[1], dtype=np.int32) - self.lemmas,  # mostly 0
            "gloss_text": self.gloss_text,
            "gloss_sizes": np.diff(self.gloss_offsets).astype(np.uint16),
        }

    @classmethod
    def from_part(cls, part: Part, n_french: int, n_english: int) -> "Senses":
        vectors = part.array("vectors", np.uint8, None, None)
        table = SenseTable.from_part(part.child("table"), n_english, len(vectors))
        lemmas = part.array("lemmas", np.int32, len(CATEGORIES), n_english)
        return cls(
            table,
            part.array("weights", np.float64, N_FEATURES, N_VALUES, low=-50, below=50),
            vectors,
            part.array("kinds", np.uint8, len(TAGS), below=FUNCTION_WORD + 1),
            np.arange(n_english, dtype=np.int32) - lemmas,
            part.array("gloss_text", np.uint8),
            offsets_from(part.array("gloss_sizes", np.uint16, len(table.counts))),
            part.array("settled", np.bool_, n_french),
        )


def _normalized(scores: Doubles, offsets: Longs) -> Array:
    log_z = np.log(np.add.reduceat(np.exp(scores), offsets[:-1]))
    log_p: Array = scores - np.repeat(log_z, np.diff(offsets))
    return log_p
