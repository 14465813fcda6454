"""Berger's basic translation model: p(F,A|E) = fertility × word translation × distortion."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from smt.align.links import AlignedCorpus
from smt.align.model4_tables import Model4Tables
from smt.base.arrays import Doubles, Ints
from smt.base.errors import check_choice
from smt.channel.cepts import Cepts
from smt.channel.lexicon import Lexicon
from smt.store import Arrays, Part, nested

Estimate = Literal["em", "viterbi"]


@dataclass(frozen=True, eq=False)
class Channel:
    """IBM Model 4. Words are ids in the vocabularies of the training corpus."""

    lexicon: Lexicon
    model4: Model4Tables
    french_classes: Ints
    english_classes: Ints
    cepts: Cepts

    @classmethod
    def train(cls, aligned: AlignedCorpus, estimate: Estimate = "em") -> "Channel":
        """Count t, n and d in the Viterbi alignment, and with "em" go on by Model 3 and 4 EM."""
        from smt.channel.em import PASSES, train_tables

        check_choice("channel estimate", estimate, get_args(Estimate))
        lexicon, tables, cepts = train_tables(aligned, PASSES if estimate == "em" else ())
        return cls(lexicon, tables, aligned.french_classes, aligned.english_classes, cepts)

    def translations(self, e: int) -> Doubles:
        """t(f|e) for every French word."""
        return self.lexicon.translations(e)

    def fertilities(self, e: int) -> Doubles:
        """n(φ|e), from φ = 0."""
        return np.asarray(np.exp(self.model4.fertility[e], dtype=np.float64))

    def to_arrays(self) -> Arrays:
        return {
            **nested("lexicon", self.lexicon.to_arrays()),
            **nested("model4", self.model4.to_arrays()),
            **nested("cepts", self.cepts.to_arrays()),
            "french_classes": self.french_classes,
            "english_classes": self.english_classes,
        }

    @classmethod
    def from_part(cls, part: Part, n_french: int, n_english: int) -> "Channel":
        tables = Model4Tables.from_part(part.child("model4"))
        part.require(len(tables.fertility) == n_english, "the fertilities do not fit the words")
        return cls(
            Lexicon.from_part(part.child("lexicon"), n_french, n_english),
            tables,
            part.array("french_classes", np.int32, n_french, below=tables.head.shape[1]),
            part.array("english_classes", np.int32, n_english, below=len(tables.head)),
            Cepts.from_part(part.child("cepts"), n_french, n_english),
        )
