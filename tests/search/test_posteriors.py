from math import log

import numpy as np
import pytest

from smt.base.records import dtype_of
from smt.search.posteriors import evidence, option_posteriors
from smt.search.records import NOTHING, Hypothesis, Option


def test_posteriors_are_the_shares_of_the_paths():
    # Two French words: options 0 or 1 and then 2, or option 3 for both.
    options = np.zeros(4, dtype_of(Option, ("features", ("f4", (1,)))))
    rows = [(0, 1, [5]), (0, 1, [6]), (1, 1, [7]), (0, 2, [5, 8])]
    for option, (start, size, words) in zip(options, rows, strict=True):
        option["start"], option["end"], option["size"] = start, start + size, size
        option["covers"], option["length"], option["features"] = 2**size - 1, len(words), 3
        option["english"][:size], option["linked"][:size] = words, [1, 2][:size]
    hypotheses = np.zeros(6, dtype_of(Hypothesis))
    hypotheses["previous"], hypotheses["option"] = [0, 0, 0, 1, 2, 0], [0, 0, 1, 2, 2, 3]
    hypotheses["gap"] = [0, 1, 1, 2, 2, 2]
    hypotheses["score"] = [2 * log(mass) for mass in (1, 6, 2, 6, 2, 2)]
    hypotheses["recombined"] = [NOTHING, NOTHING, NOTHING, 5, NOTHING, 4]

    p = option_posteriors(hypotheses, 4, 3, 0.5)
    assert p == pytest.approx([0.6, 0.2, 0.8, 0.2])
    found = evidence(options, p, np.array([0, 2]), np.array([1, 1]))
    assert found == pytest.approx(np.array([[0.8, 1, 3], [0.8, 1, 3]]))
    found = evidence(options, p, np.array([3]), np.array([2]))
    assert found == pytest.approx(np.array([[0.8, 2, 1.5], [0.2, 2, 1.5]]))
