"""Train the tagger on a treebank."""

from collections.abc import Callable

import numpy as np

from smt.base.arrays import Bools, Bytes, Ints
from smt.french.treebank import FINE_TAGS, TAGS, VERB_TAGS
from smt.french.unknown import without_accents
from smt.maxent.memm import Memm
from smt.maxent.memm_training import adapted
from smt.maxent.templates import Attributes
from smt.text.corpus import FIRST_WORD, Corpus
from smt.word_classes.exchange import cluster

TEMPLATES = (
    *("", "word[-2]", "word[-1]", "word[0]", "word[1]", "word[2]", "stem[0]"),
    *("word[-1] word[0]", "word[0] word[1]"),
    *("shape[0]", "shape[-1] shape[0]", "shape[0] shape[1]"),
    *("suffix1[0]", "suffix2[0]", "suffix3[0]", "suffix4[0]", "suffix2[-1]", "suffix2[1]"),
    *("prefix3[0]", "prefix4[0]"),
    *("class[-1]", "class[0]", "class[1]", "class[2]", "class[0] shape[0]"),
    *("kinds[0]", "kinds[-1]", "kinds[1]", "kinds[2]", "kinds[0] shape[0]"),
    *("kinds[-1] kinds[0]", "kinds[0] kinds[1]", "word[0] kinds[1]", "kinds[0] rival[0]"),
    *("verbal[0] rival[0]", "nominal[-1] nominal[0]", "nominal[0] nominal[1] word[0]"),
    *("nominal[-1] verbal[0]", "word[-1] verbal[0]", "verbal[1] rival[1]"),
    *("word[-1] kinds[0]", "kinds[0] word[1]", "kinds[-2] kinds[-1] verbal[0]"),
)
_SIGMA2 = 3.0
_SMALLEST_WEIGHT = 0.05
_CLASS_MIN_COUNT = 3  # a rarer word's class is little better than chance
_DICTIONARY_MIN_COUNT = 25  # a word seen this often has shown all its tags
_UNACCENTED = 4  # one sentence in so many is also learned without its accents


def learn(
    blank: Memm,
    describe: Callable[[Corpus, Bools], tuple[Attributes, Ints]],
    corpus: Corpus,
    tags: Bytes,
) -> tuple[Memm, dict[str, int]]:
    """The MEMM, and the dictionary of tags. `describe` is the untrained tagger's."""
    again = np.arange(len(corpus)) % _UNACCENTED == 0
    plain = ([without_accents(w) or w for w in each] for each in corpus.select(again).sentences())
    both = Corpus.from_tokens([*corpus.sentences(), *plain])
    attributes, allowed = describe(both, np.arange(len(both)) >= len(corpus))
    tags = np.append(tags, tags[np.repeat(again, corpus.lengths)]).astype(np.int32)
    # A treebank that gives no verb forms gets them from the lexicon, where it leaves no doubt.
    for t in range(len(TAGS), len(FINE_TAGS)):
        tags[(tags == TAGS.index("VERB")) & (allowed & VERB_TAGS == 1 << t)] = t

    memm = adapted(blank, attributes, tags, sigma2=_SIGMA2, iterations=60).pruned(_SMALLEST_WEIGHT)
    return memm, _dictionary(corpus, tags[: len(corpus.ids)])


def find_classes(text: Corpus, n_classes: int) -> dict[str, int]:
    text = text.lower()
    classes = cluster(text, n_classes, passes=5)
    common = FIRST_WORD + np.flatnonzero(text.counts()[FIRST_WORD:] >= _CLASS_MIN_COUNT)
    return dict(zip(text.vocabulary.decode(common), classes[common].tolist(), strict=True))


def _dictionary(corpus: Corpus, tags: Bytes) -> dict[str, int]:
    """Holding common words to the tags they were seen with spares most of the search.

    A verb stays free to take any form that the lexicon gives it.
    """
    seen = np.zeros(len(corpus.vocabulary), np.int32)
    np.bitwise_or.at(seen, corpus.ids, 1 << tags.astype(np.int32))
    common = np.flatnonzero(corpus.counts() >= _DICTIONARY_MIN_COUNT)
    masks = seen[common] | np.where(seen[common] & VERB_TAGS, VERB_TAGS, 0)
    return dict(zip(corpus.vocabulary.decode(common), masks.tolist(), strict=True))
