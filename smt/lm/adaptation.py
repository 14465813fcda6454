"""Mix a language model with models of new texts, in the shares that suit held-out text."""

from collections.abc import Sequence

import numpy as np

from smt.base.arrays import Doubles, Ints, padded
from smt.base.priors import Priors
from smt.lm.mixture import mixture
from smt.lm.model import LanguageModel
from smt.lm.training import train_tables
from smt.text.corpus import END, UNKNOWN, Corpus, Vocabulary

_EQUAL_SHARE = 100_000  # tokens: by default a text this long counts as much as the background
_LEAST_SHARE = 0.01
_EM_PASSES = 20


def train_quietly(corpus: Corpus, order: int, prune: Sequence[int] = ()) -> LanguageModel:
    """For a small text or a small vocabulary, where fallback discounts are to be expected."""
    return LanguageModel(train_tables(corpus, order, prune, quiet=True), corpus.vocabulary)


def renumbered(lm: LanguageModel, old_ids: Ints, vocabulary: Vocabulary) -> LanguageModel:
    """The same model in a vocabulary that has all of its words, given the old id of each."""
    return LanguageModel(lm.tables._replace(unigram=lm.tables.unigram[old_ids]), vocabulary)


def grown(lm: LanguageModel, vocabulary: Vocabulary) -> LanguageModel:
    """The same model with new words after its own."""
    ids = padded(np.arange(len(lm.vocabulary), dtype=np.int32), len(vocabulary))
    return renumbered(lm, ids, vocabulary)


def interpolated(
    lm: LanguageModel, texts: Sequence[Corpus], dev: Sequence[Corpus], priors: Priors, name: str
) -> LanguageModel:
    """All the texts have the model's vocabulary."""
    if not texts:
        return lm
    models = [lm, *(train_quietly(text, lm.order) for text in texts)]
    sizes = np.sqrt([1, *(min(len(text.ids) / _EQUAL_SHARE, 1) for text in texts)])
    usual = (sizes / sizes.sum()).round(4).clip(_LEAST_SHARE)
    shares = priors.settle(name, usual.tolist(), lambda: _shares(models, dev[0], usual))
    mixed = mixture(models, shares)
    # The mixture shares UNKNOWN's probability among unseen words. A copied word pays as before.
    for new, old in ((mixed.tables.costs, lm.tables.costs), (mixed.tables.keys, lm.tables.keys)):
        new[1 + UNKNOWN] = old[1 + UNKNOWN]
    return mixed


def _shares(models: Sequence[LanguageModel], dev: Corpus, shares: Doubles) -> list[float]:
    """By EM, on the words that any model knows."""
    ids = np.insert(dev.ids, dev.offsets[1:], END)
    p = np.exp(
        [np.concatenate([m.log_probabilities(dev[s]) for s in range(len(dev))]) for m in models]
    )
    known = np.array([m.tables.unigram[ids] != UNKNOWN for m in models])
    p = (p * known)[:, known.any(axis=0)]
    for _ in range(_EM_PASSES):
        joint = shares[:, None] * p
        shares = (joint / joint.sum(axis=0)).mean(axis=1).clip(_LEAST_SHARE)
    return list(shares.round(4).tolist())
