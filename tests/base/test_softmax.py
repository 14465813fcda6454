import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy import special

from smt.base.softmax import log_sum_exp, softmax


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.floats(-2000, 2000), min_size=1, max_size=9))
def test_part_of_an_array_agrees_with_scipy(values):
    scores, stop = np.array([1e9, *values, 1e9]), len(values) + 1
    log_z = pytest.approx(special.logsumexp(values))
    assert log_sum_exp(scores, 1, stop) == log_z
    assert softmax(scores, 1, stop, -np.inf) == log_z
    assert scores == pytest.approx([1e9, *special.softmax(values), 1e9])


def test_a_score_below_the_floor_counts_for_nothing():
    scores = np.array([5.0, 1.0, 5.0])
    assert softmax(scores, 0, 3, -3.0) == pytest.approx(5 + np.log(2))
    assert scores.tolist() == [0.5, 0, 0.5]
