"""Fertility and distortion as IBM Model 4 has them (Brown et al. 1993), counted from alignments.

The French words of an English word are its cept, φ is their number, and the cept's centre is the
ceiling of their mean position. Positions count from 0, and the centre is −1 before the first cept.
"""

from typing import NamedTuple

import numpy as np

from smt.align.grid import Grid, pair_of
from smt.align.links import NULL
from smt.align.model4_tables import MAX_FERTILITY, D, Model4Tables
from smt.base.arrays import Array, Doubles, Floats, Ints
from smt.base.kernel import inline, kernel

FERTILITY_PRIOR = 4.0  # in events, toward the distribution over all words
DISTORTION_PRIOR = 50.0


class Cepts(NamedTuple):
    """One alignment from the English side. NULL, being −1, has the last place of each array."""

    fertility: Ints
    head: Ints  # the first French position
    last: Ints
    total: Ints  # of the French positions
    gap: Ints  # by French position: the distance from the cept's previous word, or 0

    @classmethod
    def room_for(cls, grid: Grid) -> "Cepts":
        return cls(*np.zeros((5, max(grid.longest) + 1), np.int32))


@inline
def find_cepts(a: Ints, I: int, cepts: Cepts) -> None:
    for i in range(NULL, I):
        cepts.fertility[i] = cepts.total[i] = 0
    for j in range(len(a)):
        i = a[j]
        if cepts.fertility[i] == 0:
            cepts.head[i] = cepts.last[i] = j
        cepts.gap[j] = 0 if i == NULL else j - cepts.last[i]
        cepts.last[i] = j
        cepts.fertility[i] += 1
        cepts.total[i] += j


@inline
def centre_of(cepts: Cepts, i: int) -> int:
    phi, total = cepts.fertility[i], cepts.total[i]
    return int(total if phi == 1 else (total + phi - 1) // phi)


@inline
def column_of(displacement: int) -> int:
    return min(max(displacement, -D), D) + D


@inline
def off_diagonal(j: int, i: int, J: int, I: int) -> int:
    """Model 3's displacement: from the place of e_i, scaled to the French."""
    return j - (2 * i + 1) * J // (2 * I)


class Counts(NamedTuple):
    """The events behind `Model4Tables`, in its shapes, and behind Model 3's distortion."""

    fertility: Doubles
    head: Doubles
    rest: Doubles
    spawned: Doubles  # how many ordinary French words had no NULL word after them, and how many one
    absolute: Doubles

    @classmethod
    def zeros(cls, f_classes: Ints, e_classes: Ints) -> "Counts":
        n_f, n_e = f_classes.max() + 1, e_classes.max() + 1
        shapes = (len(e_classes), MAX_FERTILITY + 1), (n_e + 1, n_f, 2 * D + 1), (n_f, D + 1)
        return cls(*(np.zeros(shape) for shape in (*shapes, (2,), (2 * D + 1,))))


def count_events(grid: Grid, a: Ints, f_classes: Ints, e_classes: Ints) -> Counts:
    """Count the events of a corpus's alignment."""
    counts = Counts.zeros(f_classes, e_classes)
    _count(grid, a, f_classes, e_classes, Cepts.room_for(grid), counts)
    return counts


@kernel
def _count(
    grid: Grid, alignment: Ints, f_classes: Ints, e_classes: Ints, cepts: Cepts, counts: Counts
) -> None:
    for s in range(len(grid.f_offsets) - 1):
        f, e = pair_of(grid, s)
        a = alignment[grid.f_offsets[s] : grid.f_offsets[s + 1]]
        count_pair(f, e, a, 1.0, f_classes, e_classes, cepts, counts)


@inline
def count_pair(
    f: Ints,
    e: Ints,
    a: Ints,
    weight: float,
    f_classes: Ints,
    e_classes: Ints,
    cepts: Cepts,
    counts: Counts,
) -> None:
    """Add `weight` to each event of one pair's alignment, unless it is impossible: 2 φ_0 > J."""
    find_cepts(a, len(e), cepts)
    if len(f) == 0 or 2 * cepts.fertility[NULL] > len(f):
        return
    counts.spawned[0] += weight * (len(f) - 2 * cepts.fertility[NULL])
    counts.spawned[1] += weight * cepts.fertility[NULL]
    centre, previous = -1, len(counts.head) - 1
    for i in range(len(e)):
        counts.fertility[e[i], min(cepts.fertility[i], MAX_FERTILITY)] += weight
        if cepts.fertility[i]:
            j = cepts.head[i]
            counts.head[previous, f_classes[f[j]], column_of(j - centre)] += weight
            centre, previous = centre_of(cepts, i), e_classes[e[i]]
    for j in range(len(f)):
        if cepts.gap[j]:
            counts.rest[f_classes[f[j]], min(cepts.gap[j], D)] += weight
        if a[j] != NULL:
            counts.absolute[column_of(off_diagonal(j, a[j], len(f), len(e)))] += weight


def estimate_tables(counts: Counts) -> Model4Tables:
    """The M-step. Each distribution is smoothed toward one with a condition fewer."""
    phi, displacement = np.arange(MAX_FERTILITY + 1), np.arange(-D, D + 1)
    any_word = smoothed(counts.fertility.sum(axis=0), _peaked(phi, 0.25))
    any_head = smoothed(counts.head.sum(axis=(0, 1)), _peaked(displacement, 0.6))
    by_french = smoothed(counts.head.sum(axis=0), any_head, DISTORTION_PRIOR)
    any_rest = smoothed(counts.rest.sum(axis=0), _peaked(np.arange(D + 1), 0.5, first=1e-9))
    return Model4Tables(
        log_of(smoothed(counts.fertility, any_word, FERTILITY_PRIOR)),
        log_of(smoothed(counts.head, by_french, DISTORTION_PRIOR)),
        log_of(smoothed(counts.rest, any_rest, DISTORTION_PRIOR)),
        float(smoothed(counts.spawned, np.array([0.9, 0.1]))[1]),
    )


def smoothed(counts: Array, prior: Doubles, events: float = 1.0) -> Doubles:
    """Relative frequencies over the last axis, after adding so many events from the prior."""
    return np.asarray((counts + events * prior) / (counts.sum(axis=-1, keepdims=True) + events))


def log_of(probabilities: Doubles) -> Floats:
    return np.log(probabilities).astype(np.float32)


def _peaked(values: Array, ratio: float, first: float = 1.0) -> Doubles:
    """A distribution that falls away from the value 1, with its first weight scaled."""
    weights = ratio ** np.abs(values - 1)
    weights[0] *= first
    return np.asarray(weights / weights.sum())
