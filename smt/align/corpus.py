"""The step of training that turns parallel text into an aligned corpus."""

from collections.abc import Sequence

import numpy as np

from smt.align.aligner import Aligner
from smt.align.em import Method
from smt.align.lengths import MAX_LENGTH
from smt.align.links import NULL, AlignedCorpus, Links, Rows
from smt.align.symmetrize import THRESHOLD, Alignments, Symmetrization, check_symmetrization
from smt.base import parallel, progress, spill
from smt.base.arrays import Ints, row_of_each
from smt.text.corpus import Corpus, Sentences, as_corpus
from smt.word_classes.exchange import cluster

N_CLASSES = 50


def align_corpus(
    french: Sentences,
    english: Sentences,
    method: Method | Aligner = "hmm",
    how: Symmetrization = "grow-diag-final-and",
    threshold: float = THRESHOLD,
    max_length: int = MAX_LENGTH,
) -> AlignedCorpus:
    """Cluster and align lower-cased text, by training a method on it or with a trained aligner."""
    check_symmetrization(how, threshold)
    french, english = as_corpus(french), as_corpus(english)
    classes = _classes(french, english)
    with progress.step("Word alignment"):
        if not isinstance(method, Aligner):
            method = Aligner.train(french, english, method, classes=classes, max_length=max_length)
        alignments = method.align(french, english, max_length)
        return corpus_of(french, english, alignments, classes, how, threshold)


def corpus_of(
    french: Corpus,
    english: Corpus,
    alignments: Alignments,
    classes: Sequence[Ints],
    how: Symmetrization,
    threshold: float,
) -> AlignedCorpus:
    a = _one_each(alignments.links("forward"), french, english)
    return AlignedCorpus(french, english, a, alignments.links(how, threshold), *classes)


def corpus_from_links(french: Sentences, english: Sentences, links: Links | Rows) -> AlignedCorpus:
    """Cluster lower-cased text that has links from another aligner.

    In `a`, a French word with several links keeps the one to the rarest English word, which is
    likely to carry the meaning.
    """
    french, english, links = as_corpus(french), as_corpus(english), Links.from_pairs(links)
    links.check(french, english)
    a = _one_each(links, french, english)
    return AlignedCorpus(french, english, a, links, *_classes(french, english))


def _classes(french: Corpus, english: Corpus) -> tuple[Ints, Ints]:
    with progress.step("Word classes"):
        french_classes, english_classes = parallel.run(cluster, (french, english), N_CLASSES)
    return french_classes, english_classes


def _one_each(links: Links, french: Corpus, english: Corpus) -> Ints:
    a, counts = spill.zeros(len(french.ids), np.int32), english.counts()
    a.fill(NULL)
    for pairs, at in spill.shards(links.offsets):
        pair = pairs.start + row_of_each(links.offsets[pairs.start : pairs.stop + 1])
        token, i = french.offsets[pair] + links.j[at], links.i[at]
        if (token[1:] == token[:-1]).any():
            order = np.lexsort((counts[english.ids[english.offsets[pair] + i]], token))
            token, firsts = np.unique(token[order], return_index=True)
            i = i[order[firsts]]
        a[token] = i
    return a
