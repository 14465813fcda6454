"""In an adapted model, each phrase pair's scores on the in-domain text."""

from typing import NamedTuple

from smt.base.arrays import Floats
from smt.base.errors import ModelError
from smt.base.kernel import inline
from smt.phrases.provenance import N_SCORES, STEP, Provenance
from smt.phrases.table import PhraseTable
from smt.search.records import NOTHING, Option
from smt.search.scorer import Parts, Scorer, Weights


class DomainPairs(NamedTuple):
    provenance: Provenance

    @classmethod
    def load(cls, parts: Parts, _: Weights) -> "DomainPairs":
        if len(parts[Provenance].scores) != len(parts[PhraseTable].pair_count):
            raise ModelError("the model's provenance does not fit its phrases; adapt it again")
        return cls(parts[Provenance])

    @inline
    def prepare(self, option: Option, h: Floats) -> None:
        if option.pair != NOTHING:
            for m in range(N_SCORES):
                h[m] = STEP * self.provenance.scores[option.pair, m]


_WEIGHTS = {"field_e_f": 0.15, "field_f_e": 0.05, "field_seen": 0.1, "field_only": 0.0}
SCORER = Scorer(
    DomainPairs,
    best=_WEIGHTS,
    needs=[Provenance, PhraseTable],
    meanings=dict.fromkeys(_WEIGHTS, "usual in the field"),
)
