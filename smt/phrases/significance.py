"""Leave out the phrase pairs that chance could explain (Johnson et al. 2007).

Among N tokens, f and e would meet c(f) c(e) / N times by chance. A pair's p-value is the Poisson
tail from c(f,e), the limit of Fisher's exact test. Johnson et al. cut at 1 / N, the p-value of a
pair whose phrases were seen just once. That is too keen for a small corpus, so the cut here is
LENIENCE / N: a pair seen once stays if c(f) c(e) is at most about LENIENCE. Only rare pairs are
tested. Those of common words, such as `de` and `to`, are often insignificant and still of use.
A small corpus can spare still less, so there the test is only for a word's English seen once.
"""

from collections.abc import Collection, Iterator

import numpy as np

from smt.align.lexicon import Stems
from smt.align.links import AlignedCorpus
from smt.base.arrays import Bools, Ints, row_of_each
from smt.phrases.table import COUNT_OF_CODE, ROOT, PhraseTable

LENIENCE = 300
LARGE = 10_000_000  # tokens, from which longer phrases and pairs seen twice are tested too


def significant_pairs(tables: Collection[PhraseTable], aligned: AlignedCorpus) -> Iterator[Bools]:
    """Which pairs to keep in each shard of the corpus's table."""
    from scipy.special import gammaincinv

    n = len(aligned.french.ids)
    is_large = n >= LARGE
    most_by_chance = n * gammaincinv(COUNT_OF_CODE, min(LENIENCE / n, 1))
    most_by_chance[(2 if is_large else 1) < COUNT_OF_CODE] = np.inf
    counts = COUNT_OF_CODE.astype(np.float32)
    french, english = zip(*map(_word_pairs, tables), strict=True)
    stems = Stems.of(aligned.french.vocabulary, aligned.english.vocabulary)
    backed = _backed_by_kin(np.concatenate(french), np.concatenate(english), stems)
    for table, words in zip(tables, map(len, french), strict=True):
        by_chance = np.repeat(counts[table.french_count], np.diff(table.first_pair))
        by_chance *= counts[table.english_count]
        keep: Bools = by_chance <= most_by_chance.astype(np.float32)[table.pair_count]
        keep[:words] |= backed[:words]
        keep[words:] |= not is_large
        backed = backed[words:]
        yield keep


def _word_pairs(table: PhraseTable) -> tuple[Ints, Ints]:
    """For the pairs of one French word, which come first: that word, and its rarest English."""
    french = table.word[row_of_each(table.first_pair[: table.first_child[ROOT + 1] + 1])]
    starts = table.first_english[: len(french) + 1]
    linked = table.english[: starts[-1]] * (table.linked[: starts[-1]] > 0)
    return french, np.maximum.reduceat(linked, starts[:-1])


def _backed_by_kin(french: Ints, english: Ints, stems: Stems) -> Bools:
    """Whether its stem bears out each pair of words.

    No count can tell a rare form of a verb from a word that was linked by mistake. But the first
    is a cognate of its English, or has English that another form has too.
    """
    f, e = stems.french[french].astype(np.int64), stems.english[english]
    _, first, kin = np.unique(f * stems.size + e, return_index=True, return_inverse=True)
    has_other_form = np.bincount(kin, french != french[first][kin]) > 0
    backed: Bools = has_other_form[kin] | (f == e)
    return backed
