"""Decode, merge the n-best lists, find better weights, and repeat."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from smt.base.arrays import Doubles
from smt.base.errors import SmtError
from smt.base.progress import say
from smt.training.mert.bleu import LENGTH, REFERENCE_LENGTH, bleu
from smt.training.mert.objective import improve
from smt.training.mert.pool import NBest, Pool

_SETTLED_ANGLE = 0.02  # radians
_OVERSHOOT = 0.008  # lengths this far off, on opposite sides, call for the weights in between
_BEST_RATIO = 0.996  # of lengths: where the softened brevity penalty has its optimum
_SETTLED_BLEU = 0.1  # over three rounds


@dataclass(frozen=True, eq=False)
class Tuning:
    """The best weights decoded, and each round's BLEU and length relative to the references."""

    weights: Doubles
    bleu: list[float]
    length_ratios: list[float]


def tune_weights(
    decode: Callable[[Doubles], Iterable[NBest]],
    references: Sequence[str],
    initial: Doubles,
    seed: int = 0,
    rounds: int = 8,
) -> Tuning:
    """Find the weights that maximize lower-cased BLEU, decoding at most `rounds` times.

    `decode(weights)` gives for each sentence its detokenized translations, best first, and an
    array with a row of features for each. All weights tried have the L1 norm of `initial`, so a
    beam threshold keeps its meaning. The search has no chance in it, so a `seed` other than 0
    starts it elsewhere: each initial weight moves by up to half.
    """
    weights = np.array(initial, np.float64)
    norm = np.abs(weights).sum()
    if weights.ndim != 1 or not 0 < norm < np.inf:
        raise ValueError(f"need a vector of finite weights, not all zero; got {initial}")
    if rounds < 1:
        raise SmtError(f"the number of rounds must be 1 or more, not {rounds}")
    if not any(line.strip() for line in references):
        raise SmtError("the development set has no English words; give some text to tune on")
    if seed:
        weights *= np.random.default_rng(seed).uniform(0.5, 1.5, len(weights))
    pool = Pool(references, len(weights))
    tried, scores, ratios = [], [], []
    for number in range(1, rounds + 1):
        weights = weights * (norm / np.abs(weights).sum())
        total = pool.add(list(decode(weights.copy())))
        tried.append(weights)
        scores.append(bleu(total))
        ratios.append(float(total[LENGTH] / max(total[REFERENCE_LENGTH], 1)))
        say(f"Tuning, round {number}: BLEU {scores[-1]:.2f}, length ratio {ratios[-1]:.3f}")
        if number == rounds or (number > 3 and np.ptp(scores[-3:]) < _SETTLED_BLEU):
            break
        if number > 1 and min(ratios[-2:]) < 1 - _OVERSHOOT < 1 + _OVERSHOOT < max(ratios[-2:]):
            # The search answers a change of weights more strongly than its lists foretell.
            share = (1 - ratios[-2]) / (ratios[-1] - ratios[-2])
            one, other = (w / (math.hypot(*w * pool.spreads()) or 1.0) for w in tried[-2:])
            weights = one + share * (other - one)
            continue
        # For the same reason, ask for only half of the correction that the length needs.
        length = (total[LENGTH] + _BEST_RATIO * total[REFERENCE_LENGTH]) / 2
        weights, angle = improve(pool, weights, tried[0], length)
        if angle < _SETTLED_ANGLE and scores[-1] > max(scores) - _SETTLED_BLEU:
            break
    return Tuning(tried[int(np.argmax(scores))], scores, ratios)
