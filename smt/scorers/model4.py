"""Model 4's distortion and NULL terms, which depend on what came before."""

from typing import NamedTuple

import numpy as np

from smt.base.arrays import Floats, Ints
from smt.base.kernel import inline
from smt.search.features import DISTORTION, NULL
from smt.search.records import MAX_SENTENCE, Record

TYPICAL_HEAD = -1.2  # ln d_1, as a guess before an option is placed
TYPICAL_RETURN = -2.5  # and its extra cost in going back to a gap
_LOG_FACTORIAL = np.cumsum(np.log(np.arange(MAX_SENTENCE + 1).clip(1)))


class Distortion(NamedTuple):
    head: Floats
    rest: Floats
    french_classes: Ints
    english_classes: Ints
    log_p0: float
    log_p1: float


@inline
def prepare(model: Distortion, french: Ints, option: Record) -> None:
    """Charge d_>1 for each French word after the cept's first."""
    if option.length == 0:
        return
    total, previous = option.start, option.start
    for j in range(option.start + 1, option.end):
        if (option.covers >> (j - option.start)) & 1:
            distance = min(j - previous, model.rest.shape[1] - 1)
            option.features[DISTORTION] += model.rest[model.french_classes[french[j]], distance]
            total, previous = total + j, j
    option.centre = -(-total // option.size)
    option.head_class = model.english_classes[option.english[option.length - 1]]


@inline
def place(
    model: Distortion, french: Ints, old: Record, option: Record, covered: int, h: Floats
) -> None:
    """Charge d_1, and the growth of the NULL term now that `covered` words are covered."""
    nulls = old.nulls
    if option.length:
        limit = model.head.shape[2] // 2
        distance = max(-limit, min(option.start - old.centre, limit))
        f_class = model.french_classes[french[option.start]]
        h[DISTORTION] = model.head[old.head_class, f_class, distance + limit]
    else:
        nulls += 1
    before = _null_term(model, covered - option.size, old.nulls)
    h[NULL] = _null_term(model, covered, nulls) - before


@inline
def extend(old: Record, option: Record, new: Record) -> None:
    new.nulls = old.nulls + (option.length == 0)
    new.centre = option.centre if option.length else old.centre
    new.head_class = option.head_class if option.length else old.head_class


@inline
def _null_term(model: Distortion, J: int, phi0: int) -> float:
    """ln C(J − φ0, φ0) p0^(J − 2φ0) p1^φ0.

    The search applies it to the words covered so far, so that the steps add up to the whole
    sentence's term and NULL is no cheaper early than late. Only then can 2φ0 exceed J.
    """
    unused = max(J - 2 * phi0, 0)
    ways = _LOG_FACTORIAL[unused + phi0] - _LOG_FACTORIAL[phi0] - _LOG_FACTORIAL[unused]
    return float(ways + unused * model.log_p0 + phi0 * model.log_p1)
