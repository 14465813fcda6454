"""Fit one French word's model: every pair of a predicate and an outcome, by AdaGrad.

The steps are those of `maxent/adagrad.py`. Here the model is a full table in single precision, so
one step moves all the outcomes of a predicate at once.
"""

import math

import numpy as np

from smt.base.arrays import Doubles, Floats, Longs
from smt.base.kernel import inline, kernel, prefetch
from smt.base.lanes import FLOATS, aligned_zeros, load, root, store, total
from smt.maxent import Events, Model
from smt.maxent.adagrad import FIRST_SQUARES, coming

# Chosen by the likelihood of later text, and by time. σ² and gains are for the summed likelihood.
_MIN_GAIN = 0.005  # nats
_SIGMA2 = 0.15
_BIAS_SIGMA2 = 10.0
# The rate of each pass, before features are dropped and after.
_RATES = [0.075], [0.075, 0.075]
_FEW_EVENTS = 1_000  # fewer need more passes to come as near to the optimum
_RATES_FOR_FEW = [0.3, 0.2, 0.1, 0.05], [0.3, 0.2, 0.15, 0.1, 0.05, 0.025]


def fit_table(events: Events, base: Doubles, seed: int, least_gain: float) -> tuple[Model, Doubles]:
    """Fit all the pairs, drop those worth little, and fit the rest. Also give each one's gain.

    Pairs that were never seen are included: that a context rules an outcome out is evidence too.
    The prior draws the bias, predicate 0, to `base`, and the other weights to 0.
    """
    n = events.n_outcomes
    width = -(-n // FLOATS) * FLOATS
    counts = _counts(events, width)
    seen = counts.sum(axis=1)
    pulls = 1 / (seen * _SIGMA2)
    pulls[0] *= _SIGMA2 / _BIAS_SIGMA2
    # Each predicate has a row of λ − μ, and a row of Σ g² so far.
    table = aligned_zeros(events.n_predicates * 2 * width, np.float32).reshape(-1, 2, width)
    gains = np.full_like(counts, math.inf)
    for stage, rates in enumerate(_RATES_FOR_FEW if events.n_events < _FEW_EVENTS else _RATES):
        _restart(table, gains)
        random = np.random.default_rng(seed + stage)
        for rate in rates:
            _pass(table, pulls, base, events, random.permutation(events.n_events), rate)
        _gains(table, counts, seen, gains)
    gains[0] = math.inf
    table[0, 0, :n] += base
    predicates, outcomes = np.nonzero((gains[:, :n] > 0) & (gains[:, :n] >= least_gain))
    offsets = np.searchsorted(predicates, np.arange(events.n_predicates + 1))
    model = Model(offsets, outcomes.astype(np.int32), table[predicates, 0, outcomes], n)
    return model, gains[predicates[n:], outcomes[n:]].astype(np.float64)


@kernel
def _counts(events: Events, width: int) -> Floats:
    counts = np.zeros((events.n_predicates, width), np.float32)
    for x in range(len(events.labels)):
        for k in range(events.offsets[x], events.offsets[x + 1]):
            counts[events.predicates[k], events.labels[x]] += 1
    return counts


@kernel
def _restart(table: Floats, gains: Floats) -> None:
    """A feature is dropped by an infinite Σ g², which holds its weight at 0."""
    for p in range(len(table)):
        for y in range(table.shape[2]):
            is_kept = (gains[p, y] > _MIN_GAIN) | (p == 0)
            table[p, 0, y] *= is_kept
            table[p, 1, y] = FIRST_SQUARES if is_kept else math.inf


@kernel
def _pass(
    table: Floats, pulls: Floats, base: Doubles, events: Events, order: Longs, rate: float
) -> None:
    width, offsets, predicates = table.shape[2], events.offsets, events.predicates
    prior, p = np.zeros(width, np.float32), np.zeros(width, np.float32)
    is_label = np.zeros(2 * width, np.float32)
    prior[: len(base)], is_label[width] = np.exp(base), 1.0
    for turn, x in enumerate(order):
        start, stop = coming(events, order, turn, 1)
        for y in range(0, 2 * width, FLOATS):
            for k in range(start, stop):
                prefetch(table, 2 * width * predicates[k] + y)
        z = 0.0
        for y in range(0, width, FLOATS):
            scores = load(table, y)
            for k in range(offsets[x] + 1, offsets[x + 1]):
                scores = scores + load(table, 2 * width * predicates[k] + y)
            store(p, y, load(prior, y) * _exp(scores))
            z += total(load(p, y))
        for y in range(0, width, FLOATS):
            error = load(is_label, width - events.labels[x] + y) - load(p, y) / z
            for k in range(offsets[x], offsets[x + 1]):
                at, pull = 2 * width * predicates[k] + y, pulls[np.uint32(predicates[k])]
                weights = load(table, at)
                g = error - pull * weights
                squares = load(table, at + width) + g * g
                store(table, at + width, squares)
                store(table, at, weights + rate * g / (root(squares) + rate * pull))


@inline
def _exp(scores: Floats) -> Floats:
    """(e^(s/32))^32, by four terms of the series. The prior keeps s within about ±10."""
    t = scores * (1 / 32)
    power: Floats = 1 + t * (1 + t * (1 / 2 + t * (1 / 6 + t * (1 / 24))))
    for _ in range(5):
        power = power * power
    return power


@kernel
def _gains(table: Floats, counts: Floats, seen: Floats, gains: Floats) -> None:
    """What the log-likelihood would lose without each feature: about λ²/2 times its curvature.

    A feature seen c times in its predicate's n events has a curvature of about c (1 − c/n). One
    never seen is expected |λ|/σ² times, since at the optimum that balances the prior.
    """
    width = table.shape[2]
    for p in range(len(table)):
        for y in range(0, width, FLOATS):
            c, weights = load(counts, width * p + y), load(table, 2 * width * p + y)
            squared = weights * weights
            curvature = c * (1 - c / (seen[p] + 1)) + root(squared) / _SIGMA2
            store(gains, width * p + y, squared / 2 * curvature)
