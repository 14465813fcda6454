"""One back-off model from several (Bayesian interpolation: Allauzen and Riley 2011).

    p(w|h) = Σ_m λ_m(h) p_m(w|h),    λ_m(h) ∝ λ_m p_m(h)^τ

So a model has more weight the better it knows the history. The result lists every n-gram that any
model lists, with that probability, and its back-off weights make each history sum to 1.
"""

from collections.abc import Sequence

import numpy as np

from smt.base.arrays import Floats, Ints
from smt.lm import trie
from smt.lm.model import LanguageModel
from smt.lm.ngrams import LOG_ZERO, Level
from smt.text.corpus import START, UNKNOWN

TAU = 0.5  # 0 is linear interpolation
_TINY = 1e-7


class _Member:
    """One model's scores for the mixture's n-grams of the current order."""

    def __init__(self, model: LanguageModel, weight: float) -> None:
        self.levels, unigram = trie.unpack(model.tables), model.tables.unigram
        # The words that it has not seen share the probability of UNKNOWN.
        is_unseen = unigram == UNKNOWN
        self.log_p: Floats = self.levels[0].log_p[unigram]
        self.log_p[is_unseen] -= np.log(is_unseen.sum())
        self.backoff: Floats = np.where(is_unseen, 0, self.levels[0].backoff[unigram])
        self.place: Ints = np.zeros(len(self.levels[0].prefix), np.int32)  # of its own n-grams
        self.place[unigram[~is_unseen]] = np.flatnonzero(~is_unseen)
        # ln λ_m p_m(h)^τ
        self.log_weight: Floats = np.full(len(unigram), np.log(weight), np.float32)


def mixture(
    models: Sequence[LanguageModel], weights: Sequence[float], tau: float = TAU
) -> LanguageModel:
    """The models must have one order and one vocabulary."""
    vocabulary, order = models[0].vocabulary, models[0].order
    if any(m.order != order or m.vocabulary.words != vocabulary.words for m in models):
        raise ValueError("the models of a mixture must have the same order and vocabulary")
    members = [_Member(*each) for each in zip(models, weights, strict=True)]
    empty = np.zeros(len(vocabulary), np.int32)
    levels = [_mixed(members, empty, empty)]
    levels[0].log_p[START] = LOG_ZERO
    for member in members:
        member.log_p[START] = 0  # a sentence is sure to start
    for n in range(1, order):
        keys = [
            m.place[m.levels[n].prefix].astype(np.int64) << 32 | m.place[m.levels[n].suffix]
            for m in members
        ]
        union = np.sort(np.concatenate(keys), kind="stable")
        union = union[np.diff(union, prepend=-1) > 0]
        prefix, suffix = (union >> 32).astype(np.int32), union.astype(np.int32)
        for m, own in zip(members, keys, strict=True):
            m.log_weight = (m.log_weight + np.float32(tau) * m.log_p)[prefix]
            m.place = np.searchsorted(union, own).astype(np.int32)
            m.log_p = m.backoff[prefix] + m.log_p[suffix]
            m.backoff = np.zeros(len(union), np.float32)
            m.log_p[m.place], m.backoff[m.place] = m.levels[n].log_p, m.levels[n].backoff
        levels.append(_mixed(members, prefix, suffix))
        _set_backoffs(*levels[-2:])
    unigram = np.arange(len(vocabulary), dtype=np.int32)
    return LanguageModel(trie.pack(levels, unigram), vocabulary)


def _mixed(members: list[_Member], prefix: Ints, suffix: Ints) -> Level:
    most = np.max([m.log_weight for m in members], axis=0)
    p, total = np.zeros((2, len(prefix)))
    for m in members:
        total += (weight := np.exp(m.log_weight - most))
        p += weight * np.exp(m.log_p, dtype=np.float64)
    log_p = np.log(p / total).astype(np.float32)
    return Level(prefix, suffix, log_p, np.zeros(len(prefix), np.float32))


def _set_backoffs(contexts: Level, ngrams: Level) -> None:
    """α(h) = (1 − Σ p(w|h)) / (1 − Σ p(w|h')), over the words listed after h."""
    left, left_below = (
        np.maximum(1 - np.bincount(ngrams.prefix, np.exp(log_p), len(contexts.prefix)), _TINY)
        for log_p in (ngrams.log_p, contexts.log_p[ngrams.suffix])
    )
    contexts.backoff[:] = np.log(left / left_below)
