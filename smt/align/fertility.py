"""IBM Models 3 and 4 (Brown et al. 1993), in which each English word chooses its fertility φ_i:

    p(F,A|E) = C(J−φ_0, φ_0) p0^(J−2φ_0) p1^φ_0 · Π_i n(φ_i|e_i) · Π_j t(f_j|e_aj) · d(A|E,F)

Model 3 has d = Π_i φ_i! Π_j d(j|a_j,I,J), and Model 4 the relative distortion of `model4`. The sum
over alignments is intractable, so the E-step climbs from the HMM's Viterbi alignment by moves and
swaps (Och & Ney 2003), and shares the posterior among the peak and its neighbours.
"""

import math
from typing import NamedTuple

import numpy as np

from smt.align.grid import Emissions, Expectation, Grid, cell_of, pair_of
from smt.align.links import NULL
from smt.align.model4 import (
    Cepts,
    Counts,
    centre_of,
    column_of,
    count_pair,
    estimate_tables,
    find_cepts,
    log_of,
    off_diagonal,
    smoothed,
)
from smt.align.model4_tables import MAX_FERTILITY, D
from smt.base.arrays import Doubles, Floats, Ints
from smt.base.kernel import inline, kernel
from smt.store import Arrays, Part

P1 = 0.05  # held fixed: NULL's words pay no distortion, so EM would hand it more and more
PLAUSIBLE = 1e-4  # the climb leaves out links that the HMM finds less likely
NEGLIGIBLE = 1e-3  # of the peak's probability: in n and d, a lesser neighbour counts as the peak
_IMPOSSIBLE = -50.0  # for each word too many in a cept: finite, so that the climb can mend it


class FertilityModel(NamedTuple):
    fertility: Floats
    head: Floats
    rest: Floats
    absolute: Floats  # Model 3's ln d, by displacement from the diagonal
    f_classes: Ints
    e_classes: Ints

    @classmethod
    def from_counts(cls, counts: Counts, f_classes: Ints, e_classes: Ints) -> "FertilityModel":
        tables = estimate_tables(counts)
        absolute = log_of(smoothed(counts.absolute, np.full(2 * D + 1, 1 / (2 * D + 1))))
        return cls(tables.fertility, tables.head, tables.rest, absolute, f_classes, e_classes)

    def for_words(self, f: Ints, e: Ints) -> "FertilityModel":
        return self._replace(
            fertility=self.fertility[e], f_classes=self.f_classes[f], e_classes=self.e_classes[e]
        )

    def to_arrays(self) -> Arrays:
        return self._asdict()

    @classmethod
    def from_part(cls, part: Part, n_f: int, n_e: int) -> "FertilityModel":
        head = part.array("head", np.float32, None, None, 2 * D + 1)
        return cls(
            part.array("fertility", np.float32, n_e, MAX_FERTILITY + 1),
            head,
            part.array("rest", np.float32, head.shape[1], D + 1),
            part.array("absolute", np.float32, 2 * D + 1),
            part.array("f_classes", np.int32, n_f, below=head.shape[1]),
            part.array("e_classes", np.int32, n_e, below=len(head)),
        )


class _Climb(NamedTuple):
    """Scratch space for a pair. The last column of each table is NULL's."""

    is_model4: bool
    plausible: float
    t: Doubles  # (J, I + 1): ln t(f_j|e_i), or −∞ for a link that is left out
    mass: Doubles  # (J, I + 1): the neighbours that have this new link, relative to the peak
    steps: Ints  # (j, k, a_j's new value) of each neighbour that is not negligible
    weights: Doubles  # of those, relative to the peak
    cepts: Cepts
    log_factorial: Doubles


def expect(
    grid: Grid,
    emissions: Emissions,
    model: FertilityModel,
    is_model4: bool,
    start: Ints,
    guide: Floats,
    counts: Counts | None = None,
    plausible: float = PLAUSIBLE,
) -> tuple[Expectation, Ints]:
    """Climb from the alignment `start`, whose link posteriors are `guide`; also return the peaks.

    The likelihood is that of the peaks and their neighbours alone. Their expected fertilities and
    distortions are added to `counts`.
    """
    J, I = grid.longest
    log_factorial = np.array([math.lgamma(n + 1) for n in range(J + 1)])
    t, mass = np.zeros((2, J, I + 1))
    steps, weights = np.zeros((J * (I + J), 3), np.int32), np.zeros(J * (I + J))
    cepts = Cepts.room_for(grid)
    climb = _Climb(is_model4, plausible, t, mass, steps, weights, cepts, log_factorial)
    a, links, null = start.copy(), np.empty_like(guide), np.empty(len(grid.f), np.float32)
    log_likelihood = _expect(grid, emissions, model, guide, climb, a, links, null, counts)
    return Expectation(links, null, log_likelihood), a


@inline
def _score(f: Ints, e: Ints, a: Ints, model: FertilityModel, climb: _Climb) -> float:
    """ln p(F,A|E)."""
    J, I, cepts, log_factorial = len(f), len(e), climb.cepts, climb.log_factorial
    find_cepts(a, I, cepts)
    spawned = min(cepts.fertility[NULL], J // 2)
    score = _IMPOSSIBLE * (cepts.fertility[NULL] - spawned)
    score += log_factorial[J - spawned] - log_factorial[spawned] - log_factorial[J - 2 * spawned]
    score += (J - 2 * spawned) * np.log(1 - P1) + spawned * np.log(P1)
    centre, previous = -1, len(model.head) - 1
    for i in range(I):
        phi = min(cepts.fertility[i], MAX_FERTILITY)
        score += model.fertility[e[i], phi] + _IMPOSSIBLE * (cepts.fertility[i] - phi)
        if not climb.is_model4:
            score += log_factorial[phi]
        elif phi:
            j = cepts.head[i]
            score += model.head[previous, model.f_classes[f[j]], column_of(j - centre)]
            centre, previous = centre_of(cepts, i), model.e_classes[e[i]]
    for j in range(J):
        score += climb.t[j, a[j]]
        if not climb.is_model4 and a[j] != NULL:
            score += model.absolute[column_of(off_diagonal(j, a[j], J, I))]
        elif cepts.gap[j]:
            score += model.rest[model.f_classes[f[j]], min(cepts.gap[j], D)]
    return float(score)


@kernel
def _sweep(
    f: Ints, e: Ints, a: Ints, model: FertilityModel, climb: _Climb
) -> tuple[float, float, int]:
    """Try every move and swap, taking each that helps.

    Return the score reached and, if it was a peak already, the neighbours' whole mass; else −1.
    Last comes the number of `climb.steps`.
    """
    J, I, t, mass = len(f), len(e), climb.t, climb.mass
    best, total, moved, n = _score(f, e, a, model, climb), 0.0, False, 0
    for j in range(J):
        for i in range(NULL, I):
            mass[j, i] = 0
    for j in range(J):
        # Steps below I move f_j to that position, and the others swap it with a later word.
        for step in range(NULL, I + J - j - 1):
            k = j if step < I else j + 1 + step - I
            old, new = a[j], step if step < I else a[k]
            if new == old or t[j, new] == -np.inf or t[k, old] == -np.inf:
                continue
            a[k], a[j] = old, new
            score = _score(f, e, a, model, climb)
            if score > best + 1e-9:
                best, moved = score, True
                continue
            a[k], a[j] = new, old
            weight = np.exp(score - best)
            total += weight
            mass[j, new] += weight
            if k != j:
                mass[k, old] += weight
            if weight >= NEGLIGIBLE:
                climb.steps[n, 0], climb.steps[n, 1], climb.steps[n, 2] = j, k, new
                climb.weights[n] = weight
                n += 1
    return best, -1.0 if moved else total, n


@inline
def _count_around(
    f: Ints,
    e: Ints,
    a: Ints,
    model: FertilityModel,
    climb: _Climb,
    n: int,
    total: float,
    counts: Counts,
) -> None:
    """Count the n neighbours by their share of the `total` mass, and give the peak the rest."""
    rest = 1.0
    for step in range(n):
        j, k, new = climb.steps[step, 0], climb.steps[step, 1], climb.steps[step, 2]
        old, share = a[j], climb.weights[step] / total
        a[k], a[j] = old, new
        count_pair(f, e, a, share, model.f_classes, model.e_classes, climb.cepts, counts)
        a[k], a[j] = new, old
        rest -= share
    count_pair(f, e, a, rest, model.f_classes, model.e_classes, climb.cepts, counts)


@kernel
def _expect(
    grid: Grid,
    emissions: Emissions,
    model: FertilityModel,
    guide: Floats,
    climb: _Climb,
    alignment: Ints,
    links: Floats,
    null: Floats,
    counts: Counts | None,
) -> float:
    log_likelihood, t, mass = 0.0, climb.t, climb.mass
    for s in range(len(grid.f_offsets) - 1):
        f, e = pair_of(grid, s)
        a = alignment[grid.f_offsets[s] : grid.f_offsets[s + 1]]
        for j in range(len(f)):
            first, step = cell_of(grid, s, j)
            t[j, NULL] = np.log(emissions.null[f[j]])
            for i in range(len(e)):
                cell = first + i * step
                kept = guide[cell] >= climb.plausible or i == a[j]
                t[j, i] = np.log(emissions.t[emissions.cells[cell]]) if kept else -np.inf
        peak, others, n = 0.0, -1.0, 0
        while others < 0:
            peak, others, n = _sweep(f, e, a, model, climb)
        if counts is not None:
            _count_around(f, e, a, model, climb, n, 1 + others, counts)
        log_likelihood += peak + np.log1p(others)
        for j in range(len(f)):
            elsewhere = 0.0
            for i in range(NULL, len(e)):
                elsewhere += mass[j, i]
            mass[j, a[j]] = 1 + others - elsewhere
            first, step = cell_of(grid, s, j)
            null[grid.f_offsets[s] + j] = mass[j, NULL] / (1 + others)
            for i in range(len(e)):
                links[first + i * step] = mass[j, i] / (1 + others)
    return log_likelihood
