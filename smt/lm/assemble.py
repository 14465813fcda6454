"""Turn lists of n-grams in any order into the levels of a model."""

from typing import NamedTuple

import numpy as np

from smt.base.arrays import Floats, Ints, Longs, offsets_from
from smt.base.kernel import kernel
from smt.base.lookup import find
from smt.lm.ngrams import Level


class Entries(NamedTuple):
    """The n-grams of one order, each a row of unigram numbers."""

    ngrams: Ints
    log_p: Floats
    backoff: Floats

    def extended(self, ngrams: Ints, log_p: float) -> "Entries":
        return Entries(
            np.concatenate([self.ngrams, ngrams]),
            np.pad(self.log_p, (0, len(ngrams)), constant_values=log_p),
            np.pad(self.backoff, (0, len(ngrams))),
        )


class RepeatedNgram(Exception):
    """Its arguments are the words."""


def assemble(sections: list[Entries]) -> list[Level]:
    """The unigrams must be complete.

    Other toolkits' pruning may drop an n-gram's prefix or suffix. It is put back with the
    probability that backing off gives it, which changes no score.
    """
    sections = sections.copy()
    levels: list[Level] = []
    tries: list[tuple[Longs, Ints]] = []  # each level's offsets by prefix, and its last words
    while (k := len(levels)) < len(sections):
        ngrams, log_p, backoff = sections[k]
        prefix = suffix = np.zeros(len(ngrams), np.int32)
        words = ngrams[:, k].copy()
        if k:
            prefix = ngrams[:, 0].copy()
            for column in range(1, k):
                _descend(*tries[column], prefix, ngrams[:, column].copy())
            suffix = np.append(levels[-1].suffix, np.int32(-1))[prefix]  # -1 stays -1
            _descend(*tries[-1], suffix, words)
            if (suffix < 0).any():
                missing = ngrams[prefix < 0, :-1], ngrams[(suffix < 0) & (prefix >= 0), 1:]
                stand_ins = np.unique(np.concatenate(missing), axis=0)
                sections[k - 1] = sections[k - 1].extended(stand_ins, np.nan)
                del levels[-1], tries[-1]
                continue
            log_p = np.where(
                np.isnan(log_p), levels[-1].backoff[prefix] + levels[-1].log_p[suffix], log_p
            )
        keys = prefix.astype(np.int64) << 32 | words
        order = np.argsort(keys)
        if (repeated := np.flatnonzero(np.diff(keys[order]) == 0)).size:
            raise RepeatedNgram(*ngrams[order[repeated[0]]])
        contexts = len(levels[-1].prefix) if k else 1
        levels.append(Level(prefix[order], suffix[order], log_p[order], backoff[order]))
        tries.append((offsets_from(np.bincount(prefix, minlength=contexts)), words[order]))
    return levels


@kernel
def _descend(offsets: Longs, last_words: Ints, ngrams: Ints, words: Ints) -> None:
    """Replace each n-gram by its extension with a word, or by -1 if there is none."""
    for i in range(len(ngrams)):
        if ngrams[i] >= 0:
            ngrams[i] = find(last_words, offsets[ngrams[i]], offsets[ngrams[i] + 1], words[i])
