"""Cluster a text's words, and give each class a tag."""

import numpy as np

from smt.french.class_tags import NUMBER, PUNCTUATION, ClassTags
from smt.french.treebank import TAGS
from smt.text.corpus import FIRST_WORD, Corpus
from smt.word_classes.exchange import cluster

_CONTENT = [TAGS.index(tag) for tag in ("NOUN", "VERB", "ADJ", "PROPN")]
_FUNCTION = sorted(set(range(len(TAGS))) - {*_CONTENT, PUNCTUATION, NUMBER})
_FUNCTION_WORDS = 100


def train_class_tags(text: Corpus) -> ClassTags:
    text = text.lower()
    classes = cluster(text, len(_FUNCTION) + 1) - 1  # no word has the boundary's class
    classes[classes < 0] = 0
    common = slice(FIRST_WORD, FIRST_WORD + _FUNCTION_WORDS)
    sizes = np.bincount(classes[common.stop :], text.counts()[common.stop :], len(_FUNCTION))
    rank = np.argsort(np.argsort(-sizes, kind="stable"), kind="stable")
    tags = np.array(_CONTENT, np.uint8)[np.minimum(rank, len(_CONTENT) - 1)[classes]]
    tags[common] = np.array(_FUNCTION, np.uint8)[classes[common]]
    return ClassTags(text.vocabulary, tags)
