"""Minimum error rate training, with the smoothed error count of Och (2003).

The BLEU of each list's best hypothesis is a staircase in the weights λ, and its highest step is
largely luck. So each hypothesis e counts with the probability

    p(e) ∝ exp(γ Σ_m λ_m h_m(e))

and we maximize the BLEU of the expected statistics, which is smooth, by L-BFGS. No chance is
involved. A penalty on the distance from the present weights keeps each step within the region
that the lists describe. Another, a Gaussian prior centred on the initial weights, stops a drift in
directions to which the lists are blind but the search's pruning is not.
"""

import math

import numpy as np

from smt.base.arrays import Doubles, Floats, Ints, Longs
from smt.base.kernel import kernel
from smt.base.softmax import softmax
from smt.training.mert.bleu import LENGTH, MATCHES, ORDER, REFERENCE_LENGTH, TOTALS
from smt.training.mert.pool import Pool

_CHOICES = 4.0  # γ is set so that p spreads over about this many hypotheses of a list
# In ln BLEU, twice the cost of a distance as great as the weights themselves:
_CAUTION = 0.1  # from the present weights
_PRIOR = 0.05  # from the initial ones
_LENGTH_DOUBT = 0.003  # rounds the corner of the brevity penalty
_NEGLIGIBLE = -12.0  # ln of a relative probability
_EVALUATIONS = 60


def improve(pool: Pool, weights: Doubles, initial: Doubles, length: float) -> tuple[Doubles, float]:
    """Better weights, on any scale, and roughly the angle by which they turned.

    `length` is that of the decoder's output under `weights`. Distances and angles measure each
    feature in units of its spread, so that their scales do not matter.
    """
    from scipy.optimize import minimize

    spreads = pool.spreads()
    if not spreads.any():
        return weights, 0.0
    start = weights * _sharpness(pool, weights, spreads)
    radius = max(math.hypot(*start * spreads), 1.0)
    unit = np.divide(radius, spreads, out=np.zeros_like(spreads), where=spreads > 0)
    home = _direction(initial * spreads) - _direction(start * spreads)
    p = np.empty(len(pool.features))
    # The best hypotheses are not quite as long as the expected ones, and it is they that count.
    surplus = length - _expected(pool, start, p)[LENGTH]

    def loss(step: Doubles) -> tuple[float, Doubles]:
        value, slopes = log_bleu(_expected(pool, start + step * unit, p), surplus)
        gradient = np.zeros(len(step))
        _add_covariances(pool.features, pool.statistics, pool.offsets, p, slopes, gradient)
        penalty = np.sum(_CAUTION * step**2 + _PRIOR * (step - home) ** 2) / 2
        return penalty - value, _CAUTION * step + _PRIOR * (step - home) - gradient * unit

    options = {"maxfun": _EVALUATIONS, "maxcor": 30, "ftol": 1e-6}
    step = minimize(loss, np.zeros(len(start)), jac=True, method="L-BFGS-B", options=options).x
    better = start + step * unit
    return better, math.dist(_direction(start * spreads), _direction(better * spreads))


def log_bleu(total: Doubles, surplus: float) -> tuple[float, Doubles]:
    """ln BLEU = ¼ Σ_n ln(matches_n / totals_n) − max(0, r/c − 1), softened, and its gradient."""
    matches, totals = total[MATCHES] + 0.1, total[TOTALS] + 0.1
    c, r = max(total[LENGTH] + surplus, 1), total[REFERENCE_LENGTH]
    shortfall = (r / c - 1) / _LENGTH_DOUBT
    penalty = np.logaddexp(0, shortfall)
    slopes = np.zeros(len(total))
    slopes[MATCHES], slopes[TOTALS] = 1 / (ORDER * matches), -1 / (ORDER * totals)
    slopes[LENGTH] = np.exp(shortfall - penalty) * r / c**2
    return float(np.log(matches / totals).mean() - _LENGTH_DOUBT * penalty), slopes


def _sharpness(pool: Pool, weights: Doubles, spreads: Doubles) -> float:
    """γ, by bisection. Ties and short lists may put _CHOICES out of reach, so it is bounded."""
    scores, p = np.empty(len(pool.features)), np.empty(len(pool.features))
    _score(pool.features, weights, scores)
    sizes = np.diff(pool.offsets)
    wanted = np.log(np.minimum(_CHOICES, np.sqrt(sizes))).sum()
    scale = math.hypot(*weights * spreads) or 1.0
    low, high = 1 / scale, 256 / scale
    for _ in range(8):
        gamma = math.sqrt(low * high)
        np.multiply(scores, gamma, out=p)
        _softmax(p, pool.offsets)
        likely = p[p > 0]
        low, high = (gamma, high) if -np.sum(likely * np.log(likely)) > wanted else (low, gamma)
    return math.sqrt(low * high)


def _direction(vector: Doubles) -> Doubles:
    return vector / (math.hypot(*vector) or 1.0)


def _expected(pool: Pool, weights: Doubles, p: Doubles) -> Doubles:
    """The expected statistics of the corpus. Leaves each hypothesis's probability in `p`."""
    _score(pool.features, weights, p)
    _softmax(p, pool.offsets)
    total = np.zeros(pool.statistics.shape[1])
    _add_rows(pool.statistics, p, total)
    return total


@kernel
def _score(features: Floats, weights: Doubles, scores: Doubles) -> None:
    for row in range(len(features)):
        score = 0.0
        for m in range(len(weights)):
            score += weights[m] * features[row, m]
        scores[row] = score


@kernel
def _softmax(p: Doubles, offsets: Longs) -> None:
    """Turn each list's scores into probabilities. Most become 0, and cost nothing after that."""
    for s in range(len(offsets) - 1):
        softmax(p, offsets[s], offsets[s + 1], _NEGLIGIBLE)


@kernel
def _add_rows(statistics: Ints, p: Doubles, total: Doubles) -> None:
    for row in range(len(p)):
        if p[row] > 0:
            for k in range(len(total)):
                total[k] += p[row] * statistics[row, k]


@kernel
def _add_covariances(
    features: Floats,
    statistics: Ints,
    offsets: Longs,
    p: Doubles,
    slopes: Doubles,
    gradient: Doubles,
) -> None:
    """∂ ln BLEU / ∂λ_m = Σ_s Cov_p(gain, h_m), where gain = slopes · statistics."""
    gain = np.zeros(len(p))
    for s in range(len(offsets) - 1):
        mean = 0.0
        for row in range(offsets[s], offsets[s + 1]):
            if p[row] > 0:
                for k in range(len(slopes)):
                    gain[row] += slopes[k] * statistics[row, k]
                mean += p[row] * gain[row]
        for row in range(offsets[s], offsets[s + 1]):
            if p[row] > 0:
                share = p[row] * (gain[row] - mean)
                for m in range(len(gradient)):
                    gradient[m] += share * features[row, m]
