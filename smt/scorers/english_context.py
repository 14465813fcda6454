"""Berger's word models in the search: Σ over links of ln p_e(f|x) − ln p_e(f).

The context x reaches three words to the right, which do not exist yet when e is appended. So the
last three words stay pending: each is scored with the context known so far, and corrected as more
arrives. The corrections add up to the exact score.

A word's *situation* is a hash of the word, its French words and the predicates that have fired. It
is 0 for a word with no model or no link. Equal situations score the same now and later, so they
key both the memo and recombination.
"""

from math import exp, log
from typing import NamedTuple

import numpy as np

from smt.base.arrays import Array, Bytes, Doubles, Floats, Ints, Longs, row_of_each
from smt.base.kernel import inline
from smt.base.lookup import bit_length, find_each, lowest_bit, mix
from smt.channel.word_models import MAX_OUTCOMES, WordTables
from smt.search.records import MAX_WORDS, NOTHING, Record
from smt.text.corpus import END, START

_NEXT, _PREVIOUS, _LEFT, _RIGHT = range(4)
_REACH = 3
_MEMO = np.dtype([("situation", "i8"), ("ratio", "f8")])
_MEMO_SIZE = 1 << 18
_SPREAD = 1_000_003


class Context(NamedTuple):
    tables: WordTables
    # By a hash of (e, w), a bit for each template that may have a feature. A false alarm only
    # tells apart two situations that score the same.
    templates: Bytes

    @classmethod
    def of(cls, tables: WordTables) -> "Context":
        templates = np.zeros(1 << (4 * len(tables.key)).bit_length(), np.uint8)
        cells = row_of_each(tables.first_row).astype(np.int64) * _SPREAD + (tables.key >> 2)
        for template in range(4):
            templates[cells[tables.key & 3 == template] & (len(templates) - 1)] |= 1 << template
        return cls(tables, templates)


class Scratch(NamedTuple):
    memo: Array
    scores: Doubles
    keys: Longs  # of the predicates that may fire for a word
    rows: Longs
    # Three settled words, three pending, an option's, and the padding after the last.
    words: Ints
    slots: Ints  # option · MAX_WORDS + the word's place in it
    situations: Longs
    ratios: Floats

    @classmethod
    def new(cls) -> "Scratch":
        size = 3 * _REACH + MAX_WORDS
        columns: list[Array] = [np.zeros(size, kind) for kind in ("i4", "i4", "i8", "f4")]
        keys, rows = np.zeros((2, 4 * _REACH), np.int64)
        return cls(np.zeros(_MEMO_SIZE, _MEMO), np.zeros(MAX_OUTCOMES), keys, rows, *columns)


def begin(hypothesis: Record) -> None:
    hypothesis["history"] = START


@inline
def prepare(tables: WordTables, french: Ints, option: Record) -> None:
    for i in range(option.length):
        e, linked = option.english[i], option.linked[i]
        situation = 0
        if linked and tables.first_row[e] < tables.first_row[e + 1]:
            situation = mix(0, e)
            for k in range(bit_length(linked)):
                if (linked >> k) & 1:
                    situation = mix(situation, french[option.start + k])
        option.situation[i] = situation


@inline
def extend(
    context: Context,
    scratch: Scratch,
    french: Ints,
    options: Array,
    old: Record,
    new: Record,
    is_last: bool,
) -> float:
    """Append the words of `new.option`, and return the change in score."""
    words, slots, situations, ratios = (
        scratch.words,
        scratch.slots,
        scratch.situations,
        scratch.ratios,
    )
    option = options[new.option]
    known = 2 * _REACH
    for p in range(known):
        words[p] = old.history[p]
    for k in range(_REACH):
        p = _REACH + k
        slots[p], situations[p], ratios[p] = old.slots[k], old.situations[k], old.ratios[k]
    n = known + option.length
    for i in range(option.length):
        p = known + i
        words[p], slots[p] = option.english[i], new.option * MAX_WORDS + i
        situations[p], ratios[p] = option.situation[i], 0
    stop = n + _REACH if is_last else n
    for p in range(n, stop):
        words[p] = END

    change = 0.0
    for p in range(_REACH, n):
        if situations[p] == 0:
            continue
        situation = situations[p]
        for q in range(p - _REACH if p >= known else known, min(p + _REACH + 1, stop)):
            fired = _may_fire(context.templates, words, p, q)
            situation = mix(situation, words[q] << 4 | fired) if fired else situation
        if situation != situations[p] or p >= known:
            memo = scratch.memo[situation & (_MEMO_SIZE - 1)]
            if memo.situation != situation:
                owner, i = options[slots[p] // MAX_WORDS], slots[p] % MAX_WORDS
                _add_weights(context, scratch, p, stop)
                generated = french[owner.start :]
                ratio = _ratio(context.tables, words[p], generated, owner.linked[i], scratch.scores)
                memo.situation, memo.ratio = situation, np.float32(ratio)
            change += memo.ratio - ratios[p]
            situations[p], ratios[p] = situation, memo.ratio

    for k in range(known):
        new.history[k] = words[n - known + k]
    for k in range(_REACH):
        p = n - _REACH + k
        new.slots[k], new.situations[k], new.ratios[k] = slots[p], situations[p], ratios[p]
    return change


@inline
def sign(hypothesis: Record, signature: int) -> int:
    """The future depends on the last three words and their situations, and on nothing before."""
    for k in range(_REACH):
        signature = mix(mix(signature, hypothesis.history[_REACH + k]), hypothesis.situations[k])
    return signature


@inline
def _may_fire(templates: Bytes, words: Ints, p: int, q: int) -> int:
    known = templates[(np.int64(words[p]) * _SPREAD + words[q]) & (len(templates) - 1)]
    return int(known & _templates_at(words, p, q)) if known else 0


@inline
def _templates_at(words: Ints, p: int, q: int) -> int:
    """The templates that the word at q fires for the word at p. A repeat fires none."""
    if q == p:
        return 0
    step = 1 if q > p else -1
    if q == p + step:
        return (1 << _NEXT | 1 << _RIGHT) if q > p else (1 << _PREVIOUS | 1 << _LEFT)
    if words[q] == words[p + step] or (q == p + _REACH * step and words[q] == words[q - step]):
        return 0
    return 1 << (_RIGHT if q > p else _LEFT)


@inline
def _add_weights(context: Context, scratch: Scratch, p: int, stop: int) -> None:
    """scores[y] = Σ λ over the features that fire for the word at p."""
    tables, words, scores, rows = context.tables, scratch.words, scratch.scores, scratch.rows
    e, n = words[p], int(np.int64(0))
    for q in range(p - _REACH, min(p + _REACH + 1, stop)):
        fired = _may_fire(context.templates, words, p, q)
        while fired:
            scratch.keys[n] = 4 * words[q] + lowest_bit(fired)
            fired, n = fired & (fired - 1), n + 1
    find_each(tables.key, tables.first_row[e], tables.first_row[e + 1], scratch.keys, n, rows)
    first = tables.first_outcome[e]
    for y in range(tables.first_outcome[e + 1] - first):
        scores[y] = tables.bias[first + y]
    for r in range(n):
        if rows[r] != NOTHING:
            for k in range(tables.first_feature[rows[r]], tables.first_feature[rows[r] + 1]):
                scores[tables.feature_outcome[k]] += tables.weight[k]


@inline
def _ratio(tables: WordTables, e: int, french: Ints, linked: int, scores: Doubles) -> float:
    first = tables.first_outcome[e]
    n = tables.first_outcome[e + 1] - first
    top = scores[0]
    for y in range(n):
        top = max(top, scores[y])
    total = 0.0
    for y in range(n):
        total += exp(np.float32(scores[y] - top))
    ratio = 0.0
    for k in range(bit_length(linked)):
        if (linked >> k) & 1:
            y = 0
            while y < n - 1 and tables.outcome[first + y] != french[k]:  # the last is OTHER
                y += 1
            ratio += scores[y] - top - log(total) - tables.base[first + y]
    return ratio
