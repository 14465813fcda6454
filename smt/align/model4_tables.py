"""The fertility and distortion tables of IBM Model 4 (Brown et al. 1993)."""

from dataclasses import dataclass

import numpy as np

from smt.base.arrays import Floats
from smt.store import Arrays, Part

MAX_FERTILITY = 9
D = 20  # greater displacements count as this one


@dataclass(frozen=True, eq=False)
class Model4Tables:
    """Natural logarithms of distributions over the last axis, but for the probability `p1`."""

    fertility: Floats  # n(φ|e) at [e, φ]
    # d_1(j − centre | class of the previous cept's word, class of f_j) at [·, ·, displacement + D].
    # The last row is for the first cept.
    head: Floats
    rest: Floats  # d_>1(j − previous position | class of f_j) at [·, distance]; 0 never occurs
    p1: float  # that an ordinary French word is followed by one from NULL

    def to_arrays(self) -> Arrays:
        tables = {"fertility": self.fertility, "head": self.head, "rest": self.rest}
        return {**tables, "p1": np.array([self.p1])}

    @classmethod
    def from_part(cls, part: Part) -> "Model4Tables":
        """The caller checks that its word ids and classes lie within the tables."""
        fertility = part.array("fertility", np.float32, None, MAX_FERTILITY + 1)
        head = part.array("head", np.float32, None, None, 2 * D + 1)
        rest = part.array("rest", np.float32, head.shape[1], D + 1)
        p1 = float(part.array("p1", np.float64, 1)[0])
        part.require(fertility.size and head.size and 0 < p1 < 1, "a Model 4 table is not valid")
        return cls(fertility, head, rest, p1)
