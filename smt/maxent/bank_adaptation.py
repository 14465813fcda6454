"""Adapt a bank by MAP (Chelba and Acero 2004): a Gaussian prior centred on its own weights.

A word's context-free distribution has a Dirichlet prior worth τ events, and moves its biases:

    p(y) = (c(y) + τ p_background(y)) / (c + τ)

A small text has few events for each word, so all the words are fitted as one model, whose
predicates are (word, key) and whose outcomes are the places in a word's list.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from smt.base.arrays import (
    Array,
    Doubles,
    Ints,
    Longs,
    at_most,
    offsets_from,
    places_in,
    rank_in_runs,
    row_of_each,
    take_rows,
)
from smt.base.priors import EVENTS, VARIANCES, Priors
from smt.maxent import Events, Model, fit
from smt.maxent.bank import ABSENT, MAX_OUTCOMES, Bank
from smt.text.corpus import UNKNOWN

_MAX_EVENTS = 500_000  # which bounds the memory
_TAU, _SIGMA2 = 10, 0.03
_FEWEST = 5  # events, for a word that had no model
_FEW_EVENTS = 1_000  # with more, two online passes do what L-BFGS does, far sooner
_RATE = 0.075
_NEVER = -30.0  # the bias of a place beyond a word's outcomes
_LEAST_WEIGHT = 0.01  # of a new feature


class Observed(NamedTuple):
    """Events: each one's word, the number of its outcome, and its row of keys."""

    words: Ints
    outcomes: Array
    contexts: Ints

    @classmethod
    def of(cls, words: Ints, outcomes: Array, contexts: Callable[[Ints], Ints]) -> "Observed":
        """A sample of the tokens with a known word. `contexts` gives the keys of some tokens."""
        tokens = at_most(_MAX_EVENTS, np.flatnonzero(words > UNKNOWN).astype(np.int32))
        return cls(words[tokens], outcomes[tokens], contexts(tokens))


def adapt_bank(
    bank: Bank, size: int, other: int, text: Observed, dev: Observed, priors: Priors, name: str
) -> tuple[Bank, Longs]:
    """A bank of `size` words, and the old number of each of its features, or -1.

    `other` is the number that stands for OTHER.
    """
    more = 0, size + 1 - len(bank.first_row)
    bank = bank._replace(
        first_outcome=np.pad(bank.first_outcome, more, "edge"),
        first_row=np.pad(bank.first_row, more, "edge"),
    )
    had = np.diff(bank.first_outcome) > 0
    is_seen = np.bincount(text.words, minlength=len(had)) >= np.where(had, 1, _FEWEST)
    if not is_seen.any():
        return bank, np.arange(len(bank.weight))
    text, dev = (Observed(*(a[is_seen[each.words]] for a in each)) for each in (text, dev))
    lists = _Lists.of(bank, np.flatnonzero(is_seen), other, text)
    (rows, labels), held = lists.places(text), lists.places(dev)
    counts = np.zeros(lists.prior.shape)
    np.add.at(counts, (rows, labels), 1)

    def base_for(tau: float) -> Doubles:
        mass = counts + np.where(had[lists.words], tau, 1)[:, None] * lists.prior
        return np.asarray(np.log(mass / mass.sum(axis=1, keepdims=True) + np.exp(_NEVER)))

    base = base_for(priors.climb(f"{name} events", _TAU, EVENTS, lambda t: base_for(t)[held].sum()))
    cells, origin = _cells(bank, lists.new_place)
    known = _predicate(row_of_each(bank.first_row), bank.key)
    predicates, events = _events(text, dev, lists, known)
    is_held = np.arange(events.n_events) >= len(rows)
    events, held_events = events.take(~is_held), events.take(is_held)

    # The background's model, and at weight 0 the text's features that it lacks.
    n_words, owner = len(lists.words), places_in(predicates, cells // MAX_OUTCOMES)
    used = np.flatnonzero(owner >= 0)
    old = Model.from_pairs(
        np.append(np.repeat(np.arange(n_words), MAX_OUTCOMES), n_words + owner[used]),
        np.append(np.tile(np.arange(MAX_OUTCOMES), n_words), cells[used] % MAX_OUTCOMES),
        events.n_predicates,
        MAX_OUTCOMES,
        np.append(base + lists.lead, bank.weight[origin[used]]),
    )
    seen, times = Model.seen(events), events.predicate_counts()
    centre = old.union(seen.keep(times[seen.predicates] > 1))

    @cache
    def fitted(sigma2: float) -> Model:
        solve = partial(fit, events, centre, sigma2=sigma2, mean=centre.weights)
        if events.n_events < _FEW_EVENTS:
            return solve(tolerance=1e-3)
        return solve(method="adagrad", iterations=2, rate=_RATE)

    def likelihood(sigma2: float) -> float:
        return fitted(sigma2).log_likelihood(held_events)

    model = fitted(priors.climb(f"{name} variance", _SIGMA2, VARIANCES, likelihood))
    bias, weights = np.split(model.weights, [base.size])
    owners = model.predicates[base.size :]
    own = predicates[owners - n_words] * MAX_OUTCOMES + model.outcomes[base.size :]
    weight, gain, at = bank.weight[origin], bank.gain[origin], places_in(cells[used], own)
    weight[used[at[at >= 0]]] = weights[at >= 0]
    new = (at < 0) & (np.abs(weights) >= _LEAST_WEIGHT)
    features: tuple[Array, ...] = (
        np.append(cells, own[new]),
        np.append(weight, weights[new]),
        np.append(gain, weights[new] ** 2 * times[owners[new]] / 8),  # curvature: 1/4 an event
        np.append(origin, np.full(new.sum(), -1)),
    )
    order = np.argsort(features[0], kind="stable")
    cells, weight, gain, origin = (each[order] for each in features)
    bank = lists.put_into(bank, base, bias.reshape(base.shape))
    return _with_features(bank, cells, weight, gain), origin


class _Lists(NamedTuple):
    """The outcomes of the words that are adapted: a row for each word, with OTHER last."""

    words: Longs
    sizes: Longs
    numbers: Longs
    prior: Doubles  # the background's p(y), and 0 for a new outcome
    lead: Doubles  # of the bias over ln p(y)
    new_place: Longs  # of each outcome of the whole bank; -1 if it has joined OTHER

    @classmethod
    def of(cls, bank: Bank, words: Longs, other: int, text: Observed) -> "_Lists":
        """Outcomes seen twice join a word's own, and the rarest make room for them."""
        old, offsets = take_rows(bank.first_outcome, words)
        known = _key(row_of_each(offsets), bank.outcome[old])
        rows, n = np.searchsorted(words, text.words), len(words)
        row = np.concatenate([row_of_each(offsets), np.arange(n), rows])
        number = np.concatenate([bank.outcome[old], np.full(n, other), text.outcomes])
        keys, first, count = np.unique(_key(row, number), return_index=True, return_counts=True)
        row, number, was = row[first], number[first], places_in(known, keys)
        count -= was >= 0
        is_other = number == other
        prior = np.append(np.exp(bank.base[old], dtype=np.float64), 0)[was]
        prior[is_other & (was < 0)] = 1
        lead = np.append(bank.bias[old] - bank.base[old], 0)[was]
        lead = np.where(was >= 0, lead, np.bincount(row, prior * lead)[row])

        order = np.lexsort((-count - _TAU * prior, ~is_other, row))
        order = order[((prior > 0) | (count > 1))[order]]
        rank = rank_in_runs(row[order])
        kept, dropped = order[rank < MAX_OUTCOMES], order[rank >= MAX_OUTCOMES]
        sizes = np.bincount(row[kept])
        at = row[kept], (rank[rank < MAX_OUTCOMES] - 1) % sizes[row[kept]]
        numbers, tables = np.zeros((n, MAX_OUTCOMES), np.int64), np.zeros((2, n, MAX_OUTCOMES))
        numbers[at], tables[0][at], tables[1][at] = number[kept], prior[kept], lead[kept]
        tables[0][np.arange(n), sizes - 1] += np.bincount(row[dropped], prior[dropped], n)
        new_place = rank_in_runs(row_of_each(bank.first_outcome))
        new_place[old] = -1
        new_place[old[was[kept][was[kept] >= 0]]] = at[1][was[kept] >= 0]
        return cls(words, sizes, numbers, tables[0], tables[1], new_place)

    @property
    def filled(self) -> Array:
        return np.arange(MAX_OUTCOMES) < self.sizes[:, None]

    def places(self, text: Observed) -> tuple[Longs, Longs]:
        """The row of each event's word, and the place of its outcome."""
        rows, (row, place) = np.searchsorted(self.words, text.words), np.nonzero(self.filled)
        found = places_in(_key(row, self.numbers[row, place]), _key(rows, text.outcomes))
        return rows, np.where(found >= 0, place[found], self.sizes[rows] - 1)

    def put_into(self, bank: Bank, base: Doubles, bias: Doubles) -> Bank:
        """The bank with these words' outcomes replaced. Its features are left as they were."""
        word = row_of_each(bank.first_outcome)
        stays = ~np.isin(word, self.words)
        word = np.append(word[stays], np.repeat(self.words, self.sizes))
        order = np.argsort(word, kind="stable")
        outcome, bases, biases = (
            np.append(old[stays], new[self.filled].astype(old.dtype))[order]
            for old, new in ((bank.outcome, self.numbers), (bank.base, base), (bank.bias, bias))
        )
        first = offsets_from(np.bincount(word, minlength=len(bank.first_row) - 1))
        return bank._replace(first_outcome=first, outcome=outcome, base=bases, bias=biases)


def _key(rows: Array, numbers: Array) -> Longs:
    return np.asarray(rows.astype(np.int64) << 43 | numbers.astype(np.int64) & (1 << 43) - 1)


def _predicate(words: Array, keys: Array) -> Longs:
    return np.asarray(words.astype(np.int64) << 31 | keys)


def _cells(bank: Bank, new_place: Longs) -> tuple[Longs, Longs]:
    """For each feature that stays: a key made of its predicate and place, and its old number."""
    word, row = row_of_each(bank.first_row), row_of_each(bank.first_feature)
    place = new_place[bank.first_outcome[word][row] + bank.feature_outcome]
    stays = np.flatnonzero(place >= 0)
    return _predicate(word, bank.key)[row[stays]] * MAX_OUTCOMES + place[stays], stays


def _events(text: Observed, dev: Observed, lists: _Lists, known: Longs) -> tuple[Longs, Events]:
    """Of both texts, with the predicates that are known or that recur in the first.

    The words' biases are the first predicates, and those returned follow.
    """
    both = Observed(*map(np.concatenate, zip(text, dev, strict=True)))
    (rows, labels), is_present = lists.places(both), both.contexts != ABSENT
    keys = _predicate(both.words[:, None], both.contexts)[is_present]
    predicates, numbers = np.unique(keys, return_inverse=True)
    times = np.bincount(numbers[: is_present[: len(text.words)].sum()], minlength=len(predicates))
    kept = (times > 1) | (places_in(known, predicates) >= 0)
    matrix, n_words = np.full(both.contexts.shape, -1, np.int32), len(lists.words)
    matrix[is_present] = np.where(kept, n_words + np.cumsum(kept) - 1, -1)[numbers]
    matrix = np.column_stack([rows.astype(np.int32), matrix])
    return predicates[kept], Events.from_matrix(matrix, labels, n_words + kept.sum(), MAX_OUTCOMES)


def _with_features(bank: Bank, cells: Longs, weight: Array, gain: Array) -> Bank:
    predicates = cells // MAX_OUTCOMES
    starts = np.flatnonzero(np.diff(predicates, prepend=-1))
    rows = np.bincount(predicates[starts] >> 31, minlength=len(bank.first_row) - 1)
    return bank._replace(
        first_row=offsets_from(rows),
        key=(predicates[starts] & (1 << 31) - 1).astype(np.int32),
        first_feature=np.append(starts, len(cells)),
        feature_outcome=(cells % MAX_OUTCOMES).astype(np.uint8),
        weight=weight.astype(np.float32),
        gain=gain.astype(np.float32),
    )
