"""The events of the French-context models, and each French word's model."""

from typing import NamedTuple

import numpy as np

from smt.align.grid import Grid
from smt.align.links import AlignedCorpus
from smt.base import spill
from smt.base.arrays import Array, Bytes, Ints, Longs, at_most
from smt.base.kernel import kernel
from smt.maxent.bank import Bank
from smt.maxent.bank_training import Outcomes, each_word, events_of, one_word
from smt.maxent.own_templates import Template
from smt.phrases.context_fitting import fit_table
from smt.phrases.context_keys import OTHER, corpus_keys, extend_key, own_keys

# Chosen by the likelihood of later text, and by time.
MIN_EVENTS = 30
_MAX_EVENTS = 300_000
_EVENTS_PER_COUNT = 40_000  # the count cut-off rises with the events, which bounds the memory


class FrenchEvents(NamedTuple):
    """One event for each French token of a pair that has links."""

    ids: Ints
    tags: Bytes
    classes: Ints
    offsets: Longs
    words: Ints  # the ids, or -1 in a pair without links, which says nothing of its words
    observed: Longs  # the key of the English words linked to each token
    own: Ints  # by token: the keys of the user's templates

    @classmethod
    def of(
        cls,
        aligned: AlignedCorpus,
        tags: Bytes,
        classes: Ints,
        templates: tuple[Template, ...] = (),
    ) -> "FrenchEvents":
        french, english, links = aligned.french, aligned.english, aligned.links
        has_links = np.repeat(np.diff(links.offsets) > 0, french.lengths)
        words = spill.by_piece(
            lambda at: np.where(has_links[at], french.ids[at], -1), len(has_links), np.int32
        )
        observed = spill.zeros(len(words), np.int64)
        _link_keys(Grid.of(french, english), links.offsets, links.j, links.i, observed)
        own = own_keys(templates, french.vocabulary.words, french.ids, tags, french.offsets)
        return cls(french.ids, tags, classes, french.offsets, words, observed, own)

    def contexts(self, tokens: Ints) -> Ints:
        sentences = np.searchsorted(self.offsets, tokens, "right") - 1
        keys = corpus_keys(self.ids, self.tags, self.classes, self.offsets, sentences, tokens)
        return np.hstack([keys, self.own[tokens]]) if self.own.shape[1] else keys


@kernel
def _link_keys(grid: Grid, offsets: Longs, j: Array, i: Array, keys: Longs) -> None:
    for s in range(len(offsets) - 1):
        for link in range(offsets[s], offsets[s + 1]):
            token = grid.f_offsets[s] + j[link]
            keys[token] = extend_key(keys[token], grid.e[grid.e_offsets[s] + i[link]])


def learn_all(events: FrenchEvents, seed: int, least_gain: float) -> Bank:
    models = each_word(learn, events.words, MIN_EVENTS, "French context", events, seed, least_gain)
    return Bank.join(models.items(), len(events.classes))


def learn(word: int, tokens: Ints, corpus: FrenchEvents, seed: int, least: float) -> Bank | None:
    tokens = at_most(_MAX_EVENTS, tokens)
    outcomes = Outcomes.of(corpus.observed[tokens], OTHER)
    if len(outcomes.base) == 1:
        return None
    min_count = 2 + len(tokens) // _EVENTS_PER_COUNT
    events, keys = events_of(corpus.contexts(tokens), outcomes, min_count)
    return one_word(outcomes, keys, *fit_table(events, outcomes.base, seed, least))
