import math
from collections import Counter
from itertools import pairwise, product

import pytest
from hypothesis import given, strategies as st

from smt.base.errors import SmtError
from smt.text.corpus import END, FIRST_WORD, START, UNKNOWN, Corpus
from smt.word_classes.exchange import cluster


def information(corpus, classes):
    """N times the mutual information of adjacent classes."""
    sentences = ([0, *classes[corpus[s]], 0] for s in range(len(corpus)) if len(corpus[s]))
    bigrams = Counter(bigram for sentence in sentences for bigram in pairwise(sentence))
    left, N = Counter(c for c, _ in bigrams.elements()), bigrams.total()
    return sum(n * math.log(n * N / (left[c] * left[d])) for (c, d), n in bigrams.items())


def test_parts_of_speech_are_found():
    kinds = [["the", "a"], ["cat", "dog", "hen"], ["eats", "runs", "sits", "naps"]]
    corpus = Corpus.from_tokens(list(product(*kinds)))
    classes = cluster(corpus, 5)
    found = [set(classes[corpus.vocabulary.encode(words)]) for words in kinds]
    assert [len(each) for each in found] == [2, 1, 1]  # the spare class parts the articles
    assert set.union(*found) == {1, 2, 3, 4}
    assert classes[START] == classes[END] == 0
    assert {classes[UNKNOWN]} == found[2]


@given(st.lists(st.text("abcdefg", max_size=8), max_size=8), st.integers(2, 9))
def test_no_single_move_raises_the_mutual_information(lines, n_classes):
    corpus = Corpus.from_tokens([list(line) for line in lines])
    classes = cluster(corpus, n_classes, passes=100)
    assert 0 <= classes.min() <= classes.max() < n_classes
    reached = information(corpus, classes)
    for word, other in product(range(FIRST_WORD, len(classes)), range(1, n_classes)):
        moved = classes.copy()
        moved[word] = other
        assert information(corpus, moved) <= reached + 1e-5


def test_too_few_classes():
    with pytest.raises(SmtError, match="from 2 to"):
        cluster(Corpus.from_tokens([["a"]]), 1)
