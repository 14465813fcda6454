"""Learn the model of sense from aligned text.

An event is a French entry with its linked English. It sees only the counts of the other shards of
the corpus, so the weights learn how far counts can be trusted on new text.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from smt.align.links import AlignedCorpus
from smt.base import spill
from smt.base.arrays import Array, Bytes, Doubles, Longs, offsets_from, row_of_each, take_rows
from smt.channel.domain import Domain
from smt.french.analysis import AnalyzedCorpus
from smt.french.treebank import TAGS
from smt.maxent.events import Events
from smt.maxent.fitting import fit
from smt.maxent.model import Model
from smt.senses.features import N_FEATURES, N_OF_CONTEXT, N_VALUES, Candidates, candidates
from smt.senses.listing import LEAST_LINKS, SenseLists
from smt.senses.model import Senses
from smt.senses.resources import Vectors
from smt.senses.table import (
    CORPUS,
    FUNCTION_WORD,
    MAX_SENSES,
    N_LEVELS,
    SOURCE,
    Matches,
    Text,
    find_entries,
    lemma_hashes,
)
from smt.text.corpus import UNKNOWN

_LEAST_SHARDS = 8
_LARGEST_SHARD = 4_000_000  # tokens
_EVENTS = 150_000
# A sense with n links gives events in proportion to n to this power. New text uses rare senses
# more than the corpus does, and the search has other features that favour the common ones.
_FLATTENING = 0.3
_CHANCE_LINKS = 6  # a word that is no gloss and has so few links is as likely noise as a sense
_SIGMA2 = 0.2
_FIT = 0.1  # the prior mean for a level of the best fit, which a small corpus cannot teach
_IMPOSSIBLE = -30.0  # the weight of an outcome past an entry's last sense


class _Links(NamedTuple):
    """Aligned text, with the French as lemmas."""

    aligned: AlignedCorpus
    analyzed: AnalyzedCorpus
    hashes: Longs  # by reading
    kinds: Bytes
    lists: SenseLists

    def shards(self, keys: Longs) -> Iterator[tuple[Matches, Longs]]:
        """The entries in each shard, each with the code of its English: entry × words + word.

        Of several linked words, that is a gloss if there is one, and else the rarest.
        """
        lemmas, readings = self.lists.lemmas, self.analyzed.readings
        size, glossed = lemmas.shape[1], self.lists.codes_of_glosses(keys)
        tokens = min(len(readings.ids) // _LEAST_SHARDS + 1, _LARGEST_SHARD)
        for pairs, _ in spill.shards(readings.offsets, tokens):
            french, english = readings.select(pairs), self.aligned.english.select(pairs)
            text = Text(self.hashes[french.ids], self.kinds[french.ids], french.offsets)
            matches, links = find_entries(keys, text), self.aligned.links.select(pairs)
            pair = row_of_each(links.offsets)
            n_links = np.bincount(french.offsets[pair] + links.j, minlength=len(french.ids))
            spans = offsets_from(n_links)[np.stack([matches.start, matches.end], axis=1).ravel()]
            link, offsets = take_rows(spans, np.arange(0, len(spans), 2))
            owner = row_of_each(offsets)
            words = english.ids[english.offsets[pair[link]] + links.i[link]]
            words = lemmas[np.minimum(matches.kind[owner], len(lemmas) - 1), words]
            codes, best = matches.entry[owner] * size + words, np.full(len(matches.entry), UNKNOWN)
            is_gloss = glossed[np.searchsorted(glossed, codes)] == codes
            np.maximum.at(best, owner, words + size * is_gloss)
            yield matches, matches.entry * size + best % size


def train_senses(
    aligned: AlignedCorpus, analyzed: AnalyzedCorpus, lists: SenseLists, vectors: Vectors, seed: int
) -> Senses:
    """`lists` holds the lexicon's senses, and is given those of the corpus."""
    words = analyzed.words()
    hashes, kinds = lemma_hashes(words), lists.kinds[[TAGS.index(word.tag) for word in words]]
    links = _Links(aligned, analyzed, hashes, kinds, lists)
    keys = np.union1d((hashes + kinds)[kinds != FUNCTION_WORD], np.fromiter(lists.entries, "i8"))
    counted = [np.unique(codes, return_counts=True) for _, codes in links.shards(keys)]
    codes, counts = np.concatenate(counted, axis=1)
    codes, place = np.unique(codes, return_inverse=True)
    lists.add_links(keys, codes, np.bincount(place, counts).astype(np.int64))
    senses = lists.packed(vectors, len(aligned.french.vocabulary))
    return replace(senses, weights=_fitted(_held_out(senses, links, seed)))


def _held_out(senses: Senses, links: _Links, seed: int) -> Iterator[tuple[Candidates, Array]]:
    """A sample of each shard's events, and the place of each one's sense among its candidates."""
    table, random = senses.table, np.random.default_rng(seed)
    size, entry = senses.lemmas.shape[1], row_of_each(table.offsets)
    own = entry.astype(np.int64) * size + table.english
    order, other = np.argsort(own, kind="stable"), table.offsets[entry]
    wanted = table.counts**_FLATTENING
    wanted /= 1 + (table.traits[SOURCE] == CORPUS) * _CHANCE_LINKS / np.maximum(table.counts, 1)
    rate = _EVENTS * wanted / max(wanted.sum(), 1) / np.maximum(table.counts, 1)
    for matches, codes in links.shards(table.keys):
        sense = order.take(np.searchsorted(own[order], codes), mode="clip")
        sense = np.where(own[sense] == codes, sense, table.offsets[matches.entry])
        sample = np.flatnonzero(random.random(len(sense)) < rate[sense])
        counts = np.maximum(table.counts - np.bincount(sense, minlength=len(own)), 0)
        # Without this shard, some senses would not have been listed.
        is_lost = (table.traits[SOURCE] == CORPUS) & (counts < LEAST_LINKS)
        moved = np.where(is_lost, other, np.arange(len(own)))
        rest = table._replace(counts=np.bincount(moved, counts, len(own)).astype(np.int32))
        yield candidates(rest, senses.vectors, matches, sample), (moved - other)[sense[sample]]


def _fitted(shards: Iterable[tuple[Candidates, Array]]) -> Doubles:
    """The outcomes are places in a list of senses, and a value's weight is tied across them.

    A level of the context also fires those below it, all with one weight, so its score is linear.
    """
    n_values, first_of_context = N_FEATURES * N_VALUES, (N_FEATURES - N_OF_CONTEXT) * N_VALUES
    lengths, predicates, labels = [], [], []
    for found, outcomes in shards:
        values = (found.values.T + N_VALUES * np.arange(N_FEATURES)).ravel()
        runs = np.where(values < first_of_context, 1, values % N_LEVELS + 1)
        starts, fired = offsets_from(runs), np.repeat(values, runs)
        fired -= np.arange(len(fired)) - np.repeat(starts[:-1], runs)
        sizes, first = np.diff(found.offsets), starts[N_FEATURES * found.offsets]
        places = np.arange(len(found.sense)) - np.repeat(found.offsets[:-1], sizes)
        fired = fired * MAX_SENSES + np.repeat(places, np.diff(starts[::N_FEATURES]))
        # One more predicate gives the number of senses.
        predicates.append(np.insert(fired, first[1:], n_values * MAX_SENSES + sizes).astype("i4"))
        lengths.append(np.diff(first) + 1)
        labels.append(outcomes)
    n = n_values * MAX_SENSES
    sizes, past = np.triu_indices(MAX_SENSES)
    shape = n + MAX_SENSES + 1, MAX_SENSES
    start = np.append(np.zeros(n), np.full(len(past), _IMPOSSIBLE))
    start[(n_values - N_VALUES) * MAX_SENSES : n] = _FIT
    model = Model.from_pairs(
        np.append(np.arange(n), n + sizes),
        np.append(np.arange(n) % MAX_SENSES, past),
        *shape,
        start,
    )
    offsets = offsets_from(np.concatenate(lengths))
    events = Events.of(offsets, np.concatenate(predicates), np.concatenate(labels), *shape)
    tied = np.minimum(model.predicates // MAX_SENSES, n_values)
    tied = np.where(tied < first_of_context, tied, tied - tied % N_LEVELS)
    model = fit(events, model, sigma2=_SIGMA2, mean=start, tied=tied, tolerance=1e-5)
    weights = model.weights[:n:MAX_SENSES].reshape(N_FEATURES, -1, N_LEVELS).copy()
    weights[-N_OF_CONTEXT:] = weights[-N_OF_CONTEXT:].cumsum(axis=2)
    return weights.reshape(N_FEATURES, N_VALUES)


def adapt_senses(senses: Senses, domain: Domain) -> Senses:
    """The domain's own text decides the sense of every French word that it has."""
    n_french, n_english = domain.sizes
    settled = np.pad(senses.settled, (0, n_french - len(senses.settled)))
    lemmas = np.tile(np.arange(n_english, dtype=np.int32), (len(senses.lemmas), 1))
    lemmas[:, : senses.lemmas.shape[1]] = senses.lemmas
    is_seen = domain.text.aligned.french.counts() > 0
    return replace(senses, settled=settled | is_seen, lemmas=lemmas)
