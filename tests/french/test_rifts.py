from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given, strategies as st

from smt.align.links import NULL
from smt.base.arrays import offsets_from
from smt.base.errors import SmtError
from smt.french import find_rifts
from smt.french.rifts import best_cuts


def rifts_of(*sentences):
    a = np.array([i for sentence in sentences for i in sentence], np.int32)
    return find_rifts(a, offsets_from([len(sentence) for sentence in sentences])).tolist()


def is_rift(a, j):
    before, after = ([i for i in side if i != NULL] for side in (a[:j], a[j + 1 :]))
    return a[j] != NULL and all(i <= a[j] for i in before) and all(i > a[j] for i in after)


def test_the_dog_ate_my_homework():
    assert rifts_of([0, 1, 2, 2, 3, 4]) == [True, True, False, True, True, True]


def test_a_rift_is_stricter_than_no_crossing_link():
    assert rifts_of([1, 0, 2]) == [False, False, True]


def test_a_null_word_goes_with_the_next():
    assert rifts_of([0, NULL, 1]) == [True, False, True]


@given(st.lists(st.lists(st.integers(NULL, 5), max_size=7), max_size=5))
def test_rifts_are_those_of_the_definition(sentences):
    assert rifts_of(*sentences) == [is_rift(a, j) for a in sentences for j in range(len(a))]


def test_offsets_must_fit_the_alignment():
    with pytest.raises(ValueError, match="offsets"):
        find_rifts(np.zeros(2, np.int32), np.array([0, 5]))


@given(st.lists(st.floats(-5, 1, width=32), min_size=1, max_size=9), st.integers(1, 10))
def test_the_dynamic_programme_finds_the_best_of_all_segmentations(scores, limit):
    J = len(scores)
    legal = {
        (*cuts, J): sum(scores[j - 1] for j in cuts)
        for n in range(J)
        for cuts in combinations(range(1, J), n)
        if all(end - start <= limit for start, end in pairwise([0, *cuts, J]))
    }
    found = tuple(best_cuts(np.float32(scores), limit).tolist())
    assert legal[found] == pytest.approx(max(legal.values()))


def test_the_limit_holds_where_no_cut_is_possible():
    ends = best_cuts(np.full(1000, -np.inf, np.float32), 10)
    assert ends[-1] == 1000
    assert set(np.diff(ends, prepend=0)) <= set(range(1, 11))


def test_an_empty_sentence_has_no_segment():
    assert best_cuts(np.zeros(0, np.float32)).tolist() == []


def test_the_limit_must_be_positive():
    with pytest.raises(SmtError, match="1 word or more"):
        best_cuts(np.zeros(3, np.float32), 0)
