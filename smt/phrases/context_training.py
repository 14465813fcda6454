"""The events of the French-context models, and the fitting of one French word's model."""

from functools import partial
from typing import NamedTuple

import numpy as np

from smt.align.links import AlignedCorpus
from smt.base import spill
from smt.base.arrays import Array, Bytes, Doubles, Ints, Longs, at_most
from smt.base.kernel import kernel
from smt.maxent import Events, Model, fit
from smt.maxent.bank import Bank
from smt.maxent.bank_training import Outcomes, each_word, events_of, one_word
from smt.phrases.context_keys import OTHER, corpus_keys, extend_key

# Chosen by the likelihood of later text, and by time. σ² and gains are for the summed likelihood.
MIN_EVENTS = 30
_MIN_GAIN = 0.005  # nats
_MAX_EVENTS = 300_000
_FEW_EVENTS = 1_000  # below this, a few online passes fall short of L-BFGS
_EVENTS_PER_COUNT = 40_000  # the count cut-off rises with the events, which bounds the memory
_SIGMA2 = 0.15
_BIAS_SIGMA2 = 10.0
_RATE = 0.075
_TOLERANCE = 1e-3


class FrenchEvents(NamedTuple):
    """One event for each French token of a pair that has links."""

    ids: Ints
    tags: Bytes
    classes: Ints
    offsets: Longs
    words: Ints  # the ids, or -1 in a pair without links, which says nothing of its words
    observed: Longs  # the key of the English words linked to each token

    @classmethod
    def of(cls, aligned: AlignedCorpus, tags: Bytes, classes: Ints) -> "FrenchEvents":
        french, english, links = aligned.french, aligned.english, aligned.links
        has_links = np.repeat(np.diff(links.offsets) > 0, french.lengths)
        words = spill.by_piece(
            lambda at: np.where(has_links[at], french.ids[at], -1), len(has_links), np.int32
        )
        observed = spill.zeros(len(words), np.int64)
        _link_keys(
            french.offsets, english.offsets, english.ids, links.offsets, links.j, links.i, observed
        )
        return cls(french.ids, tags, classes, french.offsets, words, observed)

    def contexts(self, tokens: Ints) -> Ints:
        sentences = np.searchsorted(self.offsets, tokens, "right") - 1
        return corpus_keys(self.ids, self.tags, self.classes, self.offsets, sentences, tokens)


@kernel
def _link_keys(
    french_offsets: Longs,
    english_offsets: Longs,
    english: Ints,
    offsets: Longs,
    j: Array,
    i: Array,
    keys: Longs,
) -> None:
    for s in range(len(offsets) - 1):
        for link in range(offsets[s], offsets[s + 1]):
            token = french_offsets[s] + j[link]
            keys[token] = extend_key(keys[token], english[english_offsets[s] + i[link]])


def learn_all(events: FrenchEvents, seed: int, least_gain: float) -> Bank:
    models = each_word(learn, events.words, MIN_EVENTS, "French context", events, seed)
    banks = ((f, bank.keep(bank.gain >= least_gain)) for f, bank in models.items())
    return Bank.join(banks, len(events.classes))


def learn(word: int, tokens: Ints, corpus: FrenchEvents, seed: int) -> Bank | None:
    """Fit every pair of a predicate and an outcome, drop those worth little, and fit the rest.

    Pairs that were never seen are included: that a context rules an outcome out is evidence too.
    """
    tokens = at_most(_MAX_EVENTS, tokens)
    outcomes = Outcomes.of(corpus.observed[tokens], OTHER)
    n = len(outcomes.base)
    if n == 1:
        return None
    min_count = 2 + len(tokens) // _EVENTS_PER_COUNT
    events, keys = events_of(corpus.contexts(tokens), outcomes, min_count)
    model = Model.dense(events)
    model.weights[:n] = outcomes.base
    model = _fit(events, model, outcomes.base, 1, seed)
    worthwhile = _gains(events, model) > _MIN_GAIN
    worthwhile[:n] = True
    model = _fit(events, model.keep(worthwhile), outcomes.base, 2, seed + 1)
    return one_word(outcomes, keys, model, _gains(events, model)[n:])


def _fit(events: Events, model: Model, base: Doubles, passes: int, seed: int) -> Model:
    """The prior draws the bias to the relative frequencies, and the other weights to 0."""
    mean, sigma2 = (
        np.zeros(model.n_features),
        np.full(model.n_features, _SIGMA2),
    )
    mean[: len(base)], sigma2[: len(base)] = base, _BIAS_SIGMA2
    solve = partial(fit, events, model, sigma2=sigma2, mean=mean)
    if events.n_events < _FEW_EVENTS:
        return solve(iterations=5 * passes, tolerance=_TOLERANCE)
    return solve(method="adagrad", iterations=passes, rate=_RATE, seed=seed)


def _gains(events: Events, model: Model) -> Doubles:
    """What the log-likelihood would lose without each feature: about λ²/2 times its curvature.

    A feature seen c times in its predicate's n events has a curvature of about c (1 − c/n). One
    never seen is expected |λ|/σ² times, since at the optimum that balances the prior.
    """
    labels = np.repeat(events.labels, np.diff(events.offsets))
    cells = events.n_predicates * events.n_outcomes
    counts = np.bincount(events.predicates * events.n_outcomes + labels, minlength=cells)
    counts = counts.reshape(-1, events.n_outcomes)
    predicates = model.predicates
    c, n = counts[predicates, model.outcomes], counts.sum(axis=1)[predicates]
    curvature = c * (1 - c / (n + 1)) + np.abs(model.weights) / _SIGMA2
    return np.asarray(model.weights**2 / 2 * curvature, np.float64)
