"""In-domain scores for each pair of an adapted phrase table (provenance features)."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from smt.store import Arrays, Part

STEP = 1 / 16
# How much likelier the domain makes p(e|f) and p(f|e), in nats; and 1 if the pair was seen in the
# domain, and if only there.
E_F, F_E, SEEN, ONLY = range(N_SCORES := 4)


class Provenance(NamedTuple):
    scores: Annotated[NDArray[np.int8], 2]  # [pair, score], in STEPs

    def to_arrays(self) -> Arrays:
        return self._asdict()

    @classmethod
    def from_part(cls, part: Part) -> "Provenance":
        return cls(part.array("scores", np.int8, None, N_SCORES))
