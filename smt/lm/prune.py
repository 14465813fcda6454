"""Prune a model by relative entropy, and refit what is left.

Stolcke's (1998) pruning goes wrong twice on Kneser-Ney models, whose lower orders describe only
what the higher ones leave over: it takes the frequency of a history from those lower orders, and
it leaves them unchanged when they inherit the pruned n-grams' work. So here frequencies are those
of the text that the whole model would generate, and after each round of pruning the probabilities
are refitted to give every remaining n-gram that same frequency (Roark et al. 2013).

    M(hw)   the share of positions where the n-gram hw ends
    H(h)    the share of positions that h precedes
    R(h)    the weight with which queries reach h:  H(h) − Σ_x H(xh) + Σ_x R(xh) α(xh)
    A(hw)   the same for queries of w:              R(h) − Σ_x R(xh) α(xh), over listed xhw
    C(hw)   the share that hw itself predicts:      A(hw) p(w|h) = M(hw) − Σ_x M(xhw)
"""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from smt.base.arrays import Array, Bools, Doubles, Ints
from smt.base.progress import track
from smt.lm.ngrams import LOG_ZERO, Level, renumbering
from smt.text.corpus import END, START

_SHRINK = 1.5  # each round divides the number of n-grams by at most this
_SWEEPS = 2  # of refitting after each round
_STEPS = 8  # of the Markov chain towards its steady state
_TINY = 1e-12
_ZERO = math.exp(LOG_ZERO)


@dataclass
class _Order:
    """The n-grams hw of one order, and their contexts h."""

    prefix: Ints
    suffix: Ints
    p: Doubles
    M: Doubles
    rest: Doubles  # by context: the probability of all words that are not listed
    H: Doubles  # by context

    def by_context(self, values: Array) -> Doubles:
        return _sum(self.prefix, values, len(self.H))

    def by_suffix(self, values: Array, below: "_Order") -> Doubles:
        return _sum(self.suffix, values, len(below.p))

    def rest_below(self, below: "_Order") -> Doubles:
        """What the words not listed after h get from h'."""
        return np.maximum(1 - self.by_context(below.p[self.suffix]), _TINY)

    def normalize(self) -> None:
        Z = self.by_context(self.p) + self.rest
        self.p = np.maximum(self.p / Z[self.prefix], _ZERO)
        self.rest = np.maximum(self.rest / Z, _ZERO)


def prune(levels: list[Level], max_ngrams: int) -> list[Level]:
    """The `max_ngrams` most useful n-grams. All unigrams stay."""
    orders = _with_frequencies(levels)
    unigrams = len(levels[0].prefix)
    size, target = sum(len(each.p) for each in orders[1:]), max_ngrams - unigrams
    rounds = max(math.ceil(math.log(size / max(target, 1), _SHRINK)), 1)
    sizes = np.geomspace(size, max(target, 1), rounds + 1)[1:-1].astype(int).tolist()
    for size in track([*sizes, target], "Pruning the language model", rounds):
        _keep(orders, _most_useful(orders, size))
        for _ in range(_SWEEPS):
            _refit(orders)
    alphas = [*_alphas(orders)[1:], np.ones(len(orders[-1].p))]
    return [
        Level(each.prefix, each.suffix, *np.log([each.p, alpha]).astype(np.float32))
        for each, alpha in zip(orders, alphas, strict=True)
    ]


def _with_frequencies(levels: list[Level]) -> list[_Order]:
    """Find M and H by running the model as a Markov chain, in which START follows END."""
    orders: list[_Order] = []
    for n, level in enumerate(levels):
        p = np.exp(level.log_p, dtype=np.float64)
        H = orders[-1].M if n else np.ones(1)  # a first guess, by the chain rule
        order = _Order(level.prefix, level.suffix, p, H[level.prefix] * p, np.zeros(1), H)
        if n:
            order.rest = np.exp(levels[n - 1].backoff, dtype=np.float64)
            order.rest *= order.rest_below(orders[-1])
        order.normalize()
        orders.append(order)
    goes_on = [np.arange(len(orders[0].p)) != END]
    for order in orders[1:-1]:
        goes_on.append(goes_on[-1][order.suffix])
    alphas = _alphas(orders)
    for _ in track(range(_STEPS), "Weighing n-grams", _STEPS):
        for below, order, mask in zip(orders, orders[1:], goes_on, strict=False):
            order.H = below.M * mask
        orders[1].H[START] = orders[0].M[END]
        passed = None
        for n in reversed(range(len(orders))):
            R, A = _reach(orders, n, passed)
            orders[n].M = A * orders[n].p + _M_above(orders, n)
            passed = R * alphas[n]
    return orders


def _reach(orders: list[_Order], n: int, passed: Doubles | None) -> tuple[Doubles, Doubles]:
    """R and A for `orders[n]`, given the R α that the contexts above pass down."""
    order = orders[n]
    if passed is None:
        return order.H, order.H[order.prefix]
    above = orders[n + 1]
    R = np.maximum(order.H + _sum(order.suffix, passed - above.H, len(order.H)), 0)
    return R, np.maximum(R[order.prefix] - above.by_suffix(passed[above.prefix], order), 0)


def _refit(orders: list[_Order]) -> None:
    """One sweep of p = C / A, from the top. An n-gram that no query reaches keeps its p."""
    passed = None
    for n in reversed(range(len(orders))):
        order = orders[n]
        R, A = _reach(orders, n, passed)
        C, C_rest = _shares(orders, n)
        order.p = (C + _TINY * order.p) / (A + _TINY)
        order.rest = (C_rest + _TINY * order.rest) / (R + _TINY)
        order.normalize()
        if n:
            passed = R * order.rest / order.rest_below(orders[n - 1])


def _shares(orders: list[_Order], n: int) -> tuple[Doubles, Doubles]:
    """C(hw), and the share of positions where h precedes a word that is not listed."""
    order = orders[n]
    C = np.maximum(order.M - _M_above(orders, n), 0)
    return C, np.maximum(order.H - order.by_context(order.M), 0) * (n > 0)


def _most_useful(orders: list[_Order], size: int) -> list[Bools]:
    """Mark at most `size` n-grams above the unigrams, by what the model loses without each.

    loss(hw) = C(hw) ln(p(w|h) / (α' p(w|h'))) + C(h, not listed) ln(α / α')

    where α' is the back-off weight of h once hw is gone.
    """
    losses: list[Doubles] = []
    for n in range(len(orders) - 1, 0, -1):
        order, h = orders[n], orders[n].prefix
        C, C_rest = _shares(orders, n)
        p_below, rest_below = orders[n - 1].p[order.suffix], order.rest_below(orders[n - 1])
        alpha = (order.rest[h] + order.p) / (rest_below[h] + p_below)
        loss = C * np.log(order.p / (alpha * p_below))
        loss += C_rest[h] * np.log((order.rest / rest_below)[h] / alpha)
        if losses:  # an n-gram stays as long as one that it helps to spell
            np.maximum.at(loss, orders[n + 1].prefix, losses[0])
            np.maximum.at(loss, orders[n + 1].suffix, losses[0])
        losses.insert(0, loss)
    everything = np.concatenate(losses)
    dropped = len(everything) - size
    bar = np.partition(everything, dropped - 1)[dropped - 1] if dropped > 0 else -np.inf
    # Ties go to the lower orders, so prefixes and suffixes are never the ones left out.
    kept = everything > bar
    kept[np.flatnonzero(everything == bar)[: size - np.count_nonzero(kept)]] = True
    return np.split(kept, np.cumsum([len(loss) for loss in losses])[:-1])


def _keep(orders: list[_Order], kept: list[Bools]) -> None:
    below = np.ones(len(orders[0].p), np.bool_)
    for n, mask in enumerate(kept, 1):
        order, number = orders[n], renumbering(below)
        rest = order.rest + order.by_context(order.p * ~mask)
        prefix, suffix = number[order.prefix[mask]], number[order.suffix[mask]]
        orders[n] = _Order(
            prefix, suffix, order.p[mask], order.M[mask], rest[below], order.H[below]
        )
        below = mask


def _alphas(orders: list[_Order]) -> list[Doubles]:
    """α by context, for each order."""
    return [np.zeros(1), *(b.rest / b.rest_below(a) for a, b in pairwise(orders))]


def _M_above(orders: list[_Order], n: int) -> Doubles | float:
    return orders[n + 1].by_suffix(orders[n + 1].M, orders[n]) if n + 1 < len(orders) else 0.0


def _sum(groups: Ints, values: Array, size: int) -> Doubles:
    total = np.zeros(size)
    np.add.at(total, groups, values)
    return total
