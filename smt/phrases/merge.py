"""Add a domain's phrase pairs to a table, and estimate their probabilities in that domain.

The table gets the sums of the counts. Its probability p is then the prior of a MAP estimate, in
which c counts in the domain alone, D is the discount, and f has T translations there:

    p_domain(e|f) = (c(f,e) − D + (τ + D T) p(e|f)) / (c(f) + τ)

p_domain(f|e) is the mirror image. `Provenance` keeps ln(p_domain / p), which tuning then weighs.
"""

from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np

from smt.base.arrays import (
    Array,
    Longs,
    offsets_from,
    places_in,
    rank_in_runs,
    row_of_each,
    take_rows,
)
from smt.base.priors import EVENTS
from smt.channel.domain import Domain
from smt.phrases.extract import extract_phrases
from smt.phrases.provenance import E_F, F_E, N_SCORES, ONLY, SEEN, STEP, Provenance
from smt.phrases.table import (
    COUNT_OF_CODE,
    DISCOUNT,
    MAX_ENGLISH,
    MAX_FRENCH,
    MAX_TRANSLATIONS,
    ORIENTATION_STEP,
    PhraseTable,
    count_codes,
)
from smt.text.corpus import END, Corpus

_TAU = 5
_ORIENTATION_EVENTS = 10  # the most that the background's orientations count for
_COUNTS = COUNT_OF_CODE.astype(np.float32)
# Phrases are compared as polynomials in their words, modulo 2^64.
_POWERS = np.cumprod(np.full(MAX_ENGLISH + 1, 0x9E3779B97F4A7C15, np.uint64))


class _Keys(NamedTuple):
    french: Array  # by node
    english: Array  # by pair
    pair: Array

    @classmethod
    def of(cls, table: PhraseTable) -> "_Keys":
        french, parent = table.word.astype(np.uint64), table.parents()
        for level in starmap(slice, pairwise(table.levels())):
            french[level] += french[parent[level]] * _POWERS[0]
        starts, lengths = table.first_english[:-1], np.diff(table.first_english)
        english = np.zeros(len(starts), np.uint64)
        for i in range(MAX_ENGLISH):
            long = np.flatnonzero(lengths > i)
            english[long] += table.english[starts[long] + i].astype(np.uint64) * _POWERS[i]
        return cls(french, english, french[row_of_each(table.first_pair)] * _POWERS[-1] + english)


class _Given(NamedTuple):
    """What the formula needs of each pair, for one direction."""

    pooled: Array  # the table's p
    prior: Array  # the same, but for what an earlier domain made of it
    total: Array  # in the domain, of the phrase that is given
    variety: Array  # T

    def estimate(self, own: Array, tau: float, at: Array | slice = slice(None)) -> Array:
        mass = (own[at] - DISCOUNT).clip(0) + (tau + DISCOUNT * self.variety[at]) * self.prior[at]
        return np.asarray(mass / (np.maximum(self.total[at], own[at]) + tau))


def adapt_phrases(old: PhraseTable, domain: Domain) -> list[PhraseTable | Provenance]:
    if not len(domain.text.aligned):
        return [old]
    new = extract_phrases(domain.text.aligned, only_significant=True)
    ours, theirs = _Keys.of(old), _Keys.of(new)
    # The new table's nodes and pairs are numbered as in the old one, or else after its last.
    nodes, new_nodes = _numbered(ours.french, theirs.french)
    pairs, new_pairs = _numbered(ours.pair, theirs.pair)
    new_node = nodes[row_of_each(new.first_pair)][new_pairs]
    node: Array = np.append(row_of_each(old.first_pair), new_node)
    phrases, occurrences = _english_phrases(domain.text.aligned.english)
    phrase = places_in(phrases, np.append(ours.english, theirs.english[new_pairs]))

    # The counts in the domain are the `own` ones. The table gets their sums with those before.
    own, own_french = np.zeros(len(node), "f4"), np.zeros(len(old.word) + len(new_nodes), "f4")
    own[pairs], own_french[nodes] = _COUNTS[new.pair_count], _COUNTS[new.french_count]
    own_english = np.append(occurrences, 0).astype(np.float32)[phrase]
    before = np.pad(_COUNTS[old.pair_count], (0, len(new_pairs)))
    english_before = np.zeros(len(phrases) + 1, np.float32)
    english_before[phrase[: len(old.pair_count)]] = _COUNTS[old.english_count]
    english_before = np.append(_COUNTS[old.english_count], english_before[phrase[len(ours.pair) :]])
    count, english = count_codes(before + own), count_codes(english_before + own_english)
    french = count_codes(np.pad(_COUNTS[old.french_count], (0, len(new_nodes))) + own_french)

    scores = np.zeros((len(node), N_SCORES), np.int8)
    if (earlier := domain.earlier(Provenance)) and len(earlier.scores) == len(ours.pair):
        scores[: len(ours.pair)] = earlier.scores
    given = {}
    for k, total, seen, group in (
        (E_F, french[node], own_french[node], node),
        (F_E, english, own_english, phrase + 1),
    ):
        p = (_COUNTS[count] - DISCOUNT) / _COUNTS[np.maximum(count, total)]
        prior = (p * np.exp(scores[:, k] * np.float32(STEP))).clip(max=1)
        given[k] = _Given(p, prior, seen, np.bincount(group, own > 0).astype(np.float32)[group])

    def likelihood(tau: float) -> float:
        """Of the held-out pairs, as choices among the table's translations of their French."""
        p = given[E_F].estimate(own, tau, rivals)
        return float(np.sum(uses * np.log(p / np.bincount(node[rivals], p)[node[rivals]])))

    if len(domain.dev.aligned):
        dev = extract_phrases(domain.dev.aligned)
        at = places_in(_Keys.of(dev).pair, np.append(ours.pair, theirs.pair[new_pairs]))
        rivals = np.flatnonzero(np.bincount(node, at >= 0)[node])
        uses = np.append(_COUNTS[dev.pair_count], 0)[at[rivals]]
    tau = domain.priors.climb("phrases events", _TAU, EVENTS, likelihood)
    for k, each in given.items():
        log_ratio = np.log(each.estimate(own, tau) / each.pooled)
        scores[:, k] = np.round(log_ratio / STEP).clip(-127, 127)
    scores[pairs, SEEN] = scores[len(ours.pair) :, ONLY] = round(1 / STEP)

    orientation = np.append(old.orientation, new.orientation[:, new_pairs], axis=1)
    share = own[pairs] / (own[pairs] + before[pairs].clip(max=_ORIENTATION_EVENTS))
    p_old, p_new = (np.exp(ORIENTATION_STEP * x) for x in (orientation[:, pairs], new.orientation))
    orientation[:, pairs] = np.round(np.log(p_old + share * (p_new - p_old)) / ORIENTATION_STEP)

    # The search takes a phrase's first translations, so the domain's likeliest go to the front.
    number, word, first_child = _trie(old, new, nodes, new_nodes)
    rank = np.zeros(len(node), np.int64)
    touched = np.flatnonzero(own_french[node])
    likeliest = np.argsort(-given[E_F].estimate(own, tau, touched), kind="stable")
    rank[touched[likeliest]] = np.arange(len(touched))
    order = np.argsort(number[node] << 32 | rank, kind="stable")
    order = order[rank_in_runs(node[order]) < MAX_TRANSLATIONS]
    source = np.append(np.arange(len(ours.pair)), len(ours.pair) + new_pairs)[order]
    later = len(old.english) + new.first_english[1:].astype(np.int64)
    words, first_english = take_rows(np.append(old.first_english, later), source)
    table = PhraseTable(
        word,
        first_child,
        offsets_from(np.bincount(number[node[order]], minlength=len(word))).astype(np.int32),
        french[np.argsort(number, kind="stable")],
        first_english.astype(np.int32),
        count[order],
        english[order],
        np.ascontiguousarray(orientation[:, order]),
        np.append(old.english, new.english)[words],
        np.append(old.linked, new.linked)[words],
    )
    return [table, Provenance(scores[order])]


def _numbered(old: Array, new: Array) -> tuple[Longs, Longs]:
    """Each new key's place among the old or after them, and which are after them."""
    at, numbers = places_in(new, old), np.full(len(new), -1)
    numbers[at[at >= 0]] = np.flatnonzero(at >= 0)
    added = np.flatnonzero(numbers < 0)
    numbers[added] = len(old) + np.arange(len(added))
    return numbers, added


def _english_phrases(text: Corpus) -> tuple[Array, Longs]:
    """The keys of a text's n-grams, and how often each occurs."""
    ids = np.pad(np.insert(text.ids, text.offsets[1:], END), (0, MAX_ENGLISH)).astype(np.uint64)
    terms = [ids[i : i - MAX_ENGLISH] * _POWERS[i] for i in range(MAX_ENGLISH)]
    return np.unique(np.cumsum(terms, axis=0), return_counts=True)


def _trie(old: PhraseTable, new: PhraseTable, nodes: Longs, added: Longs) -> tuple[Array, ...]:
    """The breadth-first number of every node, and in that order their words and first children."""
    parent: Array = np.append(old.parents(), nodes[new.parents()[added]])
    word = np.append(old.word, new.word[added])
    depth = np.append(old.depths(), new.depths()[added])
    number, start = np.zeros(len(word), np.int64), 1
    for length in range(1, MAX_FRENCH + 1):
        level = np.flatnonzero(depth == length)
        level = level[np.argsort(number[parent[level]] << 32 | word[level], kind="stable")]
        number[level], start = start + np.arange(len(level)), start + len(level)
    first_child = 1 + offsets_from(np.bincount(number[parent[1:]], minlength=len(word)))
    return number, word[np.argsort(number, kind="stable")], first_child.astype(np.int32)
