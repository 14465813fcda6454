"""IBM Models 1 and 2 (Brown et al. 1993), in which each French word is aligned on its own:

    p(F,A|E) = Π_j a(a_j|j,I,J) t(f_j|e_aj),   a(NULL|j,I,J) = 1/(I+1)

Model 1 shares the rest evenly. Model 2 shares it in proportion to a weight for the distance from
the diagonal, i − ⌊(j + ½) I/J⌋ (Och & Ney 2003), so it needs no table for each pair of lengths.
"""

import numpy as np

from smt.align.grid import Emissions, Expectation, Grid, cell_of, pair_of, read_row
from smt.align.links import NULL
from smt.base.arrays import Doubles, Floats, Ints
from smt.base.kernel import kernel

REACH = 15  # greater distances share a weight
DISTANCES = 2 * REACH + 1


def expect(grid: Grid, emissions: Emissions, weights: Floats | None) -> tuple[Expectation, Doubles]:
    """The E-step of Model 2, or of Model 1 if there are no weights.

    The counts, of shape (2, DISTANCES), are how often each distance was taken and Σ 1/Z over the
    times that it was on offer. Their ratio is the weight that raises the likelihood (Hunter 2004).
    """
    links, null = np.empty(len(emissions.cells), np.float32), np.empty(len(grid.f), np.float32)
    counts = np.zeros((2, DISTANCES))
    weights = np.zeros(0, np.float32) if weights is None else weights
    rows = np.ones((2, grid.longest[1]), np.float32)
    log_likelihood = _expect(grid, emissions, weights, rows, links, null, counts)
    return Expectation(links, null, log_likelihood), counts


def viterbi(grid: Grid, found: Expectation) -> Ints:
    """The likeliest alignment, which gives each word its likeliest link."""
    a = np.full(len(grid.f), NULL, np.int32)
    _choose(grid, found.links, found.null, a)
    return a


@kernel
def _choose(grid: Grid, links: Floats, null: Floats, a: Ints) -> None:
    for s in range(len(grid.f_offsets) - 1):
        for token in range(grid.f_offsets[s], grid.f_offsets[s + 1]):
            first, step = cell_of(grid, s, token - grid.f_offsets[s])
            best = null[token]
            for i in range(grid.e_offsets[s + 1] - grid.e_offsets[s]):
                if links[first + i * step] > best:
                    a[token], best = i, links[first + i * step]


@kernel
def _expect(
    grid: Grid,
    emissions: Emissions,
    weights: Floats,
    rows: Floats,
    links: Floats,
    null: Floats,
    counts: Doubles,
) -> float:
    log_likelihood = 0.0
    for s in range(len(grid.f_offsets) - 1):
        f, e = pair_of(grid, s)
        J, I = len(f), len(e)
        t, a = rows[0, :I], rows[1, :I]
        for j in range(J):
            read_row(grid, emissions, s, j, t)
            diagonal, Z = (2 * j + 1) * I // (2 * J), np.float32(I)
            if len(weights):
                Z = np.float32(0)
                for i in range(I):
                    a[i] = weights[min(max(i - diagonal, -REACH), REACH) + REACH]
                    Z += a[i]
            by_null = emissions.null[f[j]] * Z / np.float32(I)
            total = by_null
            for i in range(I):
                t[i] *= a[i]
                total += t[i]
            log_likelihood += np.log(total / Z * I / (I + 1))
            null[grid.f_offsets[s] + j] = by_null / total
            first, step = cell_of(grid, s, j)
            scale = np.float32(1) / total
            for i in range(I):
                links[np.uint64(first + i * step)] = t[i] * scale
            if len(weights):
                offered = (1 - by_null * scale) / Z
                for i in range(I):
                    distance = min(max(i - diagonal, -REACH), REACH) + REACH
                    counts[0, distance] += t[i] * scale
                    counts[1, distance] += offered
    return log_likelihood
