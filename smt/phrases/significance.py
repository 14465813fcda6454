"""Leave out the phrase pairs that chance could explain (Johnson et al. 2007).

Among N tokens, f and e would meet c(f) c(e) / N times by chance. A pair's p-value is the Poisson
tail from c(f,e), the limit of Fisher's exact test. Johnson et al. cut at 1 / N, the p-value of a
pair whose phrases were seen just once. That is too keen for a small corpus, so the cut here is
LENIENCE / N: a pair seen once stays if c(f) c(e) is at most about LENIENCE. Only rare pairs are
tested. Those of common words, such as `de` and `to`, are often insignificant and still of use.
"""

import numpy as np

from smt.align.lexicon import Stems
from smt.align.links import AlignedCorpus
from smt.base.arrays import Bools, row_of_each
from smt.phrases.table import COUNT_OF_CODE, ROOT, PhraseTable

LENIENCE = 300
MOST_TESTED = 2  # c(f,e)


def without_chance_pairs(table: PhraseTable, aligned: AlignedCorpus) -> PhraseTable:
    return table.select(significant_pairs(table, aligned))


def significant_pairs(table: PhraseTable, aligned: AlignedCorpus) -> Bools:
    """Which pairs of the corpus's table to keep."""
    from scipy.special import gammaincinv

    n = len(aligned.french.ids)
    most_by_chance = n * gammaincinv(COUNT_OF_CODE, min(LENIENCE / n, 1))
    most_by_chance[COUNT_OF_CODE > MOST_TESTED] = np.inf
    counts = COUNT_OF_CODE.astype(np.float32)
    by_chance = np.repeat(counts[table.french_count], np.diff(table.first_pair))
    by_chance *= counts[table.english_count]
    keep: Bools = by_chance <= most_by_chance.astype(np.float32)[table.pair_count]
    backed = _backed_by_kin(table, Stems.of(aligned.french.vocabulary, aligned.english.vocabulary))
    keep[: len(backed)] |= backed
    return keep


def _backed_by_kin(table: PhraseTable, stems: Stems) -> Bools:
    """For the pairs of one French word, which come first: whether its stem bears them out.

    No count can tell a rare form of a verb from a word that was linked by mistake. But the first
    is a cognate of its English, or has English that another form has too.
    """
    french = table.word[row_of_each(table.first_pair[: table.first_child[ROOT + 1] + 1])]
    starts = table.first_english[: len(french) + 1]
    linked = table.english[: starts[-1]] * (table.linked[: starts[-1]] > 0)
    rarest = np.maximum.reduceat(linked, starts[:-1])
    f, e = stems.french[french].astype(np.int64), stems.english[rarest]
    _, first, kin = np.unique(f * stems.size + e, return_index=True, return_inverse=True)
    has_other_form = np.bincount(kin, french != french[first][kin]) > 0
    backed: Bools = has_other_form[kin] | (f == e)
    return backed
