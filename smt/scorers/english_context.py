"""Berger's word models in the search: Σ over links of ln p_e(f|x) − ln p_e(f).

The context x reaches three words to the right, which do not exist yet when e is appended. So the
last three words stay pending: each is scored with the context known so far, and corrected as more
arrives. The corrections add up to the exact score.

A word's signature is a hash of the word, its French words and the predicates that have fired. It
is 0 for a word with no model or no link. Equal signatures score the same now and later, so they
key both the memo and recombination.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from smt.base.arrays import Bytes, Doubles, Floats, Ints, Ints2, Longs, row_of_each
from smt.base.kernel import inline
from smt.base.lookup import bit_length, find_each, lowest_bit, mix
from smt.base.records import Long, Rows, Single, zeros
from smt.base.softmax import largest, log_sum_exp
from smt.channel.templates import (
    N_KEYS,
    TEMPLATES,
    WINDOW,
    add_own_keys,
    key_of,
    split_key,
    templates_at,
)
from smt.channel.word_models import WordModels
from smt.maxent.bank import MAX_OUTCOMES, Bank
from smt.search.records import MAX_WORDS, NOTHING, Coverage, Option
from smt.search.scorer import Parts, Scorer, Weights
from smt.text.corpus import END, START

_SPREAD, _N_TEMPLATES = 1_000_003, len(TEMPLATES)


class Word:
    signature: Long
    ratio: Single  # its score so far
    start: int  # it is linked to the French at start + k for each bit k of `linked`
    linked: int


class Note:
    signatures: Annotated[Longs, ("i8", MAX_WORDS)]


class State:
    history: Annotated[Ints, ("i4", 2 * WINDOW)]  # the last three of these words are pending
    signatures: Annotated[Longs, ("i8", WINDOW)]
    ratios: Annotated[Floats, ("f4", WINDOW)]
    starts: Annotated[Ints, ("i4", WINDOW)]
    linked: Annotated[Ints, ("i4", WINDOW)]


class Memo:
    signature: Long
    ratio: Single


class Scratch(NamedTuple):
    memo: Rows[Memo]
    # Three settled words, three pending, an option's, and the padding after the last.
    english: Ints
    words: Rows[Word]
    keys: Longs  # of the predicates that may fire for a word
    rows: Longs
    scores: Doubles
    shifted: Floats  # the scores less the largest, whose exponentials are quicker to take


class EnglishContext(NamedTuple):
    bank: Bank
    # A Bloom filter: by a hash of (e, w), a bit for each template (modulo 8) that may have a
    # feature. A false positive only tells apart two signatures that score the same.
    bloom: Bytes
    own: Ints2  # the keys of the user's templates
    scratch: Scratch

    @classmethod
    def load(cls, parts: Parts, _: Weights) -> "EnglishContext":
        bank, size = parts[WordModels].bank, 3 * WINDOW + MAX_WORDS
        bloom = np.zeros(1 << (4 * len(bank.key)).bit_length(), np.uint8)
        w, template = split_key(bank.key)
        cells = (row_of_each(bank.first_row).astype(np.int64) * _SPREAD + w) & (len(bloom) - 1)
        for t in range(len(TEMPLATES)):
            bloom[cells[template == t]] |= 1 << t % 8
        words, own = (np.zeros(size, np.int32), zeros(Word, size)), parts[WordModels].own.keys
        keys = np.zeros((2, N_KEYS + own.shape[1]), np.int64)
        scores = np.zeros(MAX_OUTCOMES), np.zeros(MAX_OUTCOMES, np.float32)
        scratch = Scratch(zeros(Memo, 1 << 18), *words, keys[0], keys[1], *scores)
        return cls(bank, bloom, own, scratch)

    def begin(self, new: State) -> None:
        new.history[:] = START

    @inline
    def estimate(self, french: Ints, option: Option, note: Note) -> None:
        for i in range(option.length):
            e, linked, signature = option.english[i], option.linked[i], 0
            if linked and self.bank.first_row[e] < self.bank.first_row[e + 1]:
                signature = mix(0, e)
                for k in range(bit_length(linked)):
                    if (linked >> k) & 1:
                        signature = mix(signature, french[option.start + k])
            note.signatures[i] = signature

    @inline
    def extend(
        self,
        french: Ints,
        option: Option,
        note: Note,
        old: State,
        new: State,
        after: Coverage,
        h: Floats,
    ) -> int:
        english, words, known = self.scratch.english, self.scratch.words, 2 * WINDOW
        for p in range(known):
            english[p] = old.history[p]
        for k in range(WINDOW):
            _set(words[WINDOW + k], old.signatures[k], old.ratios[k], old.starts[k], old.linked[k])
        for i in range(option.length):
            english[known + i] = option.english[i]
            _set(
                words[known + i], note.signatures[i], np.float32(0), option.start, option.linked[i]
            )
        n = known + option.length
        stop = n + WINDOW if after.is_complete else n
        for p in range(n, stop):
            english[p] = END

        change = 0.0
        for p in range(WINDOW, n):
            word, signature = words[p], words[p].signature
            if signature == 0:
                continue
            for q in range(p - WINDOW if p >= known else known, min(p + WINDOW + 1, stop)):
                fired = _may_fire(self.bloom, english, p, q)
                if fired:
                    signature = mix(signature, english[q] << 32 | fired)
            if self.own.shape[1]:
                signature = _with_own(self, signature, p, known if p < known else 0, stop)
            if signature != word.signature or p >= known:
                memo = self.scratch.memo[signature & (len(self.scratch.memo) - 1)]
                if memo.signature != signature:
                    memo.signature, memo.ratio = signature, _log_ratio(self, french, p, stop)
                change += float(np.float64(memo.ratio) - word.ratio)
                word.signature, word.ratio = signature, memo.ratio
        h[0] = change

        # The future depends on the last three words and their signatures, and on nothing before.
        summary = 0
        for k in range(known):
            new.history[k] = english[n - known + k]
        for k in range(WINDOW):
            word = words[n - WINDOW + k]
            new.signatures[k], new.ratios[k] = word.signature, word.ratio
            new.starts[k], new.linked[k] = word.start, word.linked
            summary = mix(mix(summary, english[n - WINDOW + k]), word.signature)
        return summary


@inline
def _set(word: Word, signature: int, ratio: Any, start: int, linked: int) -> None:
    word.signature, word.ratio, word.start, word.linked = signature, ratio, start, linked


@inline
def _may_fire(bloom: Bytes, english: Ints, p: int, q: int) -> int:
    known = bloom[(np.int64(english[p]) * _SPREAD + english[q]) & (len(bloom) - 1)]
    return int(known * 0x01010101 & templates_at(english, p, q)) if known else 0


@inline
def _with_own(scorer: EnglishContext, signature: int, p: int, start: int, stop: int) -> int:
    """Extend a signature by the user's predicates that the words from `start` to `stop` fire."""
    bloom, english, keys = scorer.bloom, scorer.scratch.english, scorer.scratch.keys
    for k in range(add_own_keys(scorer.own, english, p, start, stop, keys, 0)):
        if bloom[(np.int64(english[p]) * _SPREAD + keys[k] // _N_TEMPLATES) & (len(bloom) - 1)]:
            signature = mix(signature, keys[k])
    return signature


@inline
def _log_ratio(scorer: EnglishContext, french: Ints, p: int, stop: int) -> float:
    """The score of the word at p, given the words before `stop`."""
    bank, (_, english, words, keys, rows, scores, shifted) = scorer.bank, scorer.scratch
    e, n = english[p], int(np.int64(0))
    for q in range(p - WINDOW, min(p + WINDOW + 1, stop)):
        fired = _may_fire(scorer.bloom, english, p, q)
        while fired:
            keys[n] = key_of(english[q], lowest_bit(fired))
            fired, n = fired & (fired - 1), n + 1
    n = add_own_keys(scorer.own, english, p, 0, stop, keys, n)
    find_each(bank.key, bank.first_row[e], bank.first_row[e + 1], keys, n, rows)
    first, size = bank.first_outcome[e], bank.first_outcome[e + 1] - bank.first_outcome[e]
    for y in range(size):
        scores[y] = bank.bias[first + y]
    for r in range(n):
        if rows[r] != NOTHING:
            for k in range(bank.first_feature[rows[r]], bank.first_feature[rows[r] + 1]):
                scores[bank.feature_outcome[k]] += bank.weight[k]
    top = largest(scores, 0, size)
    for y in range(size):
        shifted[y] = scores[y] - top
    log_z, ratio = log_sum_exp(shifted, 0, size), 0.0
    for k in range(bit_length(words[p].linked)):
        if (words[p].linked >> k) & 1:
            y, f = 0, french[words[p].start + k]
            while y < size - 1 and bank.outcome[first + y] != f:  # the last is OTHER
                y += 1
            ratio += scores[y] - top - log_z - bank.base[first + y]
    return ratio


SCORER = Scorer(
    EnglishContext,
    paper={"context": 1.0},
    needs=[WordModels],
    note=Note,
    state=State,
    meanings={"context": "English context"},
)
