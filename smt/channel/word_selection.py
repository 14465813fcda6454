"""Grow one English word's model p_e(y|x) by feature selection (Berger et al. 1996, section 4.2)."""

from typing import Any, NamedTuple

import numpy as np

from smt.base import spill
from smt.base.arrays import Bools, Floats, Ints, at_most
from smt.base.errors import check_choice
from smt.channel.word_events import WordEvents
from smt.maxent import Model, fit, select
from smt.maxent.bank import Bank, Likelihood
from smt.maxent.bank_training import Outcomes, each_word, events_of, one_word
from smt.maxent.fitting import METHODS
from smt.text.corpus import UNKNOWN

# Chosen by the likelihood of later text, and by time. σ² and gains are for the summed likelihood.
MIN_EVENTS = 40
_MAX_EVENTS = 200_000
_FEW_EVENTS = 3_000  # below this, even a pair that was seen once is a candidate
_SIGMA2 = 1.0
_MIN_GAIN = 0.35  # nats
_PATIENCE = 200
_GROWTH = 7.0
_TOLERANCE = {"lbfgs": 1e-3, "iis": 1e-4}  # IIS takes short steps even far from the optimum
_BLOCKS = 200


class Grown(NamedTuple):
    bank: Bank
    step: Ints  # when each feature was chosen
    n_events: int
    withheld: Likelihood


def grow_all(events: WordEvents, seed: int, method: str) -> tuple[Bank, Ints, Ints, Floats]:
    """The arrays of `WordModels`."""
    check_choice("method", method, METHODS)
    n_words, withheld = len(events.own), withheld_pairs(len(events.french_offsets) - 1, seed)
    grown = each_word(grow, events.words(), MIN_EVENTS, "word models", events, withheld, method)
    n_events, stopping = np.zeros(n_words, np.int32), np.zeros((n_words, 3), np.float32)
    for e, each in grown.items():
        n_events[e], stopping[e] = each.n_events, each.withheld
    return (
        Bank.join(((e, each.bank) for e, each in grown.items()), n_words),
        spill.joined(([each.step] for each in grown.values()), np.int32)[0],
        n_events,
        stopping,
    )


def withheld_pairs(n_pairs: int, seed: int) -> Bools:
    """Mark a tenth of the corpus, in blocks.

    Single sentences would share their topic with the training text and flatter every feature. The
    last tenth alone would miss the other sources of a corpus that joins several.
    """
    chosen = np.random.default_rng(seed).permutation(_BLOCKS) < _BLOCKS // 10
    return chosen[np.arange(n_pairs) * _BLOCKS // max(n_pairs, 1)]


def grow(
    word: int, tokens: Ints, corpus: WordEvents, withheld: Bools, method: str = "lbfgs"
) -> Grown | None:
    """Select features until the withheld likelihood peaks, then fit them to all the events."""
    tokens = at_most(_MAX_EVENTS, tokens)
    outcomes = Outcomes.of(corpus.french[tokens], UNKNOWN)
    n = len(outcomes.base)
    if n == 1:
        return None
    min_count = 1 if len(tokens) < _FEW_EVENTS else 2
    events, keys = events_of(corpus.contexts(tokens), outcomes, min_count)
    is_withheld = withheld[corpus.pairs(tokens)]
    if 2 * is_withheld.sum() > len(tokens):  # a word of one topic, and that topic withheld
        is_withheld = ~is_withheld
    held = events.take(is_withheld)
    biases = outcomes.base - outcomes.base.mean()
    model = Model.from_pairs(np.zeros(n, np.int32), np.arange(n), len(keys), n, biases)
    solver: dict[str, Any] = {"method": method, "sigma2": _SIGMA2, "tolerance": _TOLERANCE[method]}
    selection = select(
        events.take(~is_withheld),
        held,
        start=model,
        min_count=min_count,
        min_gain=_MIN_GAIN,
        growth=_GROWTH,
        patience=_PATIENCE,
        **solver,
    )
    if kept := selection.n_kept:
        # Template 1 is drawn to the relative frequencies, which the decoder divides by.
        model = fit(events, selection.model, mean=np.append(biases, np.zeros(kept)), **solver)
    step = np.lexsort((selection.outcomes[:kept], selection.predicates[:kept])).astype(np.int32)
    curve = selection.withheld * held.n_events if held.n_events else np.zeros(kept + 1)
    return Grown(
        one_word(outcomes, keys, model, selection.gains[step] * len(tokens)),
        step,
        len(tokens),
        Likelihood(held.n_events, float(curve[0]), float(curve[kept])),
    )
