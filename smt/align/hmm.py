"""The HMM alignment model (Vogel et al. 1996), with jumps that depend on the word left (He 2007).

    p(F,A|E) = Π_j p(a_j|a_j−1) t(f_j|e_aj) · p(end|a_J)
    p(NULL|i') = p0,   p(i|i') = (1 − p0) c(i − i'|e_i') / Z(i')

Position 0 is the start, 1..I are the words and I+1 is the end. NULL keeps the position (Och & Ney
2003). Jumps of REACH or more share one weight evenly (Liang et al. 2006), so a step of the
forward-backward algorithm is a short convolution and two running sums: O(I) instead of O(I²).
"""

from typing import NamedTuple

import numpy as np

from smt.align.grid import Emissions, Expectation, Grid, cell_of, pair_of, read_row
from smt.align.links import NULL
from smt.base.arrays import Doubles, Floats, Ints
from smt.base.kernel import inline, kernel
from smt.text.corpus import START

REACH = 6
JUMPS = 2 * REACH + 1  # column REACH + d is the jump d
P0 = 0.2
_ZERO, _ONE = np.float32(0), np.float32(1)


class _Trellis(NamedTuple):
    """Scratch space for a pair. Position p is column REACH + p, so that no jump falls outside."""

    jump: Floats  # (JUMPS, ·): the probability of each jump from each position
    unit: Floats  # (1 − p0) / Z, by position
    emit: Floats  # (J + 1, ·): t(f_j|e_p); the last row is emitted by the end alone
    stay: Floats  # (J + 1): p0 t(f_j|NULL)
    alpha: Floats  # (J + 2, ·): the forward probability after j words, NULL included
    arrive: Floats  # (J + 1, ·): the part of `alpha[j + 1]` in which f_j is not from NULL
    scale: Floats  # (J + 2): 1 / Σ alpha[j], which the next row is multiplied by
    beta: Floats
    ahead: Floats  # emit × beta
    rising: Floats  # running sums from the left,
    falling: Floats  # and from the right
    taken: Floats  # (JUMPS, ·): the expected count of each jump, over its probability


def _trellis(grid: Grid) -> _Trellis:
    J, I = grid.longest
    width = I + 2 + 7 + 2 * REACH  # room for `_padded(I)` positions, and a jump off either end
    shapes = [(JUMPS, width), width, (J + 1, width), J + 1, (J + 2, width), (J + 1, width), J + 2]
    shapes += [width, width, width, width, (JUMPS, width)]
    return _Trellis(*(np.zeros(shape, np.float32) for shape in shapes))


def expect(
    grid: Grid, emissions: Emissions, weights: Floats, count: bool = True
) -> tuple[Expectation, Doubles]:
    """Forward-backward. `weights` is c, of shape (English words, JUMPS).

    The counts, of shape (2, English words, JUMPS), are how often each jump was taken and Σ 1/Z over
    the times that it was on offer. Their ratio is the c that raises the likelihood (Hunter 2004).
    """
    links, null = np.empty(len(emissions.cells), np.float32), np.empty(len(grid.f), np.float32)
    counts = np.zeros((2, len(weights) if count else 0, JUMPS), np.float32)
    log_likelihood = _expect(grid, emissions, weights, _trellis(grid), links, null, counts)
    return Expectation(links, null, log_likelihood), counts.astype(np.float64)


def viterbi(grid: Grid, emissions: Emissions, weights: Floats) -> Ints:
    """The likeliest alignment: for each token of f, a position from 0, or NULL."""
    a = np.empty(len(grid.f), np.int32)
    _viterbi(grid, emissions, weights, _trellis(grid), a)
    return a


@inline
def _padded(I: int) -> int:
    """Positions 0..I+1, rounded up to whole vectors. The extra ones have probability 0."""
    return (I + 2 + 7) // 8 * 8


@inline
def _set_jumps(e: Ints, weights: Floats, trellis: _Trellis) -> None:
    I, jump, unit = len(e), trellis.jump, trellis.unit
    for p in range(I + 1):
        word = np.uint32(e[p - 1] if p else START)
        first, stop = REACH + 1 - p, REACH + I + 2 - p
        Z = _ZERO
        for column in range(JUMPS):
            jump[column, REACH + p] = c = weights[word, column] * (first <= column < stop)
            Z += c
        unit[p] = np.float32(1 - P0) / Z
    for column in range(JUMPS):
        for p in range(I + 1):
            jump[column, REACH + p] *= unit[p]
        for p in range(REACH + 8):
            jump[column, np.uint64(REACH + I + 1 + p)] = 0
    for p in range(I + 1):
        jump[0, REACH + p] /= np.float32(max(p - REACH, 1))
        jump[JUMPS - 1, REACH + p] /= np.float32(max(I + 2 - p - REACH, 1))


@kernel
def _prepare(grid: Grid, emissions: Emissions, weights: Floats, s: int, trellis: _Trellis) -> None:
    f, e = pair_of(grid, s)
    J, I, emit = len(f), len(e), trellis.emit
    _set_jumps(e, weights, trellis)
    for j in range(J):
        read_row(grid, emissions, s, j, emit[j, REACH + 1 : REACH + 1 + I])
        for p in range(I + 1, _padded(I)):
            emit[j, REACH + p] = 0
        trellis.stay[j] = P0 * emissions.null[f[j]]
    for p in range(_padded(I) + REACH):
        emit[J, REACH + p], trellis.alpha[0, REACH + p] = p == I + 1, p == 0
        trellis.rising[REACH + p] = trellis.falling[REACH + p] = trellis.ahead[REACH + p] = 0
    trellis.stay[J] = 0


@inline
def _join(x: np.float32, y: np.float32, best: bool) -> np.float32:
    return (x if x > y else y) if best else x + y


@inline
def _forward(trellis: _Trellis, J: int, I: int, best: bool) -> float:
    """Fill `alpha` and return ln p(F|E), or with `best` the same for the best path."""
    jump, rising, falling = trellis.jump, trellis.rising, trellis.falling
    log_likelihood = 0.0
    for j in range(J + 1):
        alpha, following = trellis.alpha[j], trellis.alpha[j + 1]
        emit, arrive = trellis.emit[j], trellis.arrive[j]
        total = up = down = _ZERO
        for p in range(I + 2):
            left, right = np.uint64(REACH + p), np.uint64(REACH + I + 1 - p)
            total = _join(total, alpha[left], best)
            rising[left] = up = _join(up, alpha[left] * jump[JUMPS - 1, left], best)
            falling[right] = down = _join(down, alpha[right] * jump[0, right], best)
        trellis.scale[j] = scale = _ONE / total
        log_likelihood += np.log(total)
        stay = trellis.stay[j] * scale
        for p in range(_padded(I)):
            inflow = _join(rising[p], falling[p + 2 * REACH], best)
            for k in range(1, JUMPS - 1):
                inflow = _join(inflow, alpha[p + k] * jump[JUMPS - 1 - k, p + k], best)
            arrive[REACH + p] = inflow * scale * emit[REACH + p]
        for p in range(_padded(I)):
            following[REACH + p] = _join(arrive[REACH + p], alpha[REACH + p] * stay, best)
    total = trellis.alpha[J + 1, REACH + I + 1]
    trellis.scale[J + 1] = _ONE / total
    return float(log_likelihood + np.log(total))


@inline
def _backward(trellis: _Trellis, J: int, I: int, count: bool) -> None:
    """Turn `arrive` into posteriors, and fill `taken`. Σ_p alpha[j, p] beta[p] is always 1."""
    jump, taken, beta, ahead = trellis.jump, trellis.taken, trellis.beta, trellis.ahead
    rising, falling = trellis.rising, trellis.falling
    for p in range(_padded(I)):
        beta[REACH + p] = trellis.scale[J + 1]
        for column in range(JUMPS):
            taken[column, REACH + p] = 0
    for j in range(J, -1, -1):
        alpha, emit, arrive = trellis.alpha[j], trellis.emit[j], trellis.arrive[j]
        scale = trellis.scale[j]
        stay = trellis.stay[j] * scale
        for p in range(_padded(I)):
            arrive[REACH + p] *= beta[REACH + p]
            ahead[REACH + p] = emit[REACH + p] * beta[REACH + p] * scale
        up = down = _ZERO
        for p in range(I + 2):
            left, right = np.uint64(REACH + p), np.uint64(REACH + I + 1 - p)
            rising[left] = up = up + ahead[left]
            falling[right] = down = down + ahead[right]
        for p in range(_padded(I)):
            outflow = jump[0, REACH + p] * rising[p]
            outflow += jump[JUMPS - 1, REACH + p] * falling[p + 2 * REACH]
            for column in range(1, JUMPS - 1):
                outflow += jump[column, REACH + p] * ahead[p + column]
            beta[REACH + p] = outflow + beta[REACH + p] * stay
        for column in range(JUMPS if count else 0):
            onward = rising if column == 0 else falling if column == JUMPS - 1 else ahead
            for p in range(_padded(I)):
                taken[column, REACH + p] += alpha[REACH + p] * onward[p + column]


@inline
def _count_jumps(trellis: _Trellis, e: Ints, counts: Floats) -> None:
    for p in range(len(e) + 1):
        word = np.uint32(e[p - 1] if p else START)
        departures = _ZERO
        for column in range(JUMPS):
            count = trellis.taken[column, REACH + p] * trellis.jump[column, REACH + p]
            counts[0, word, column] += count
            departures += count
        offered = departures * trellis.unit[p] / np.float32(1 - P0)
        for column in range(max(REACH + 1 - p, 0), min(REACH + len(e) + 2 - p, JUMPS)):
            counts[1, word, np.uint64(column)] += offered


@kernel
def _expect(
    grid: Grid,
    emissions: Emissions,
    weights: Floats,
    trellis: _Trellis,
    links: Floats,
    null: Floats,
    counts: Floats,
) -> float:
    log_likelihood = 0.0
    for s in range(len(grid.f_offsets) - 1):
        f, e = pair_of(grid, s)
        _prepare(grid, emissions, weights, s, trellis)
        log_likelihood += _forward(trellis, len(f), len(e), False)
        _backward(trellis, len(f), len(e), counts.size > 0)
        if counts.size:
            _count_jumps(trellis, e, counts)
        for j in range(len(f)):
            first, step = cell_of(grid, s, j)
            linked = _ZERO
            for i in range(len(e)):
                links[np.uint64(first + i * step)] = posterior = trellis.arrive[j, REACH + 1 + i]
                linked += posterior
            null[grid.f_offsets[s] + j] = max(_ONE - linked, _ZERO)
    return log_likelihood


@kernel
def _viterbi(grid: Grid, emissions: Emissions, weights: Floats, trellis: _Trellis, a: Ints) -> None:
    for s in range(len(grid.f_offsets) - 1):
        f, e = pair_of(grid, s)
        _prepare(grid, emissions, weights, s, trellis)
        _forward(trellis, len(f), len(e), True)
        p = _best_origin(trellis, len(f), len(e) + 1, len(e))
        for j in range(len(f) - 1, -1, -1):
            if p == 0 or trellis.arrive[j, REACH + p] < trellis.alpha[j + 1, REACH + p]:
                a[grid.f_offsets[s] + j] = NULL
            else:
                a[grid.f_offsets[s] + j] = p - 1
                p = _best_origin(trellis, j, p, len(e))


@inline
def _best_origin(trellis: _Trellis, j: int, target: int, I: int) -> int:
    best, best_score = 0, _ZERO
    for p in range(I + 1):
        column = min(max(target - p, -REACH), REACH) + REACH
        score = trellis.alpha[j, REACH + p] * trellis.jump[column, REACH + p]
        if score > best_score:
            best, best_score = p, score
    return best
