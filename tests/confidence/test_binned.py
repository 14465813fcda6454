import numpy as np
import pytest
from scipy.special import expit

from smt import ModelError
from smt.confidence.binned import BinnedModel
from smt.confidence.model import shares_right
from smt.confidence.training import fit_free, fit_linear
from smt.store import Part


def test_free_bins_learn_each_value_s_share_of_right():
    x = np.repeat([0.0, 1.0, 2.0], 1000)
    right = np.repeat([0.2, 0.9, 0.4], 1000)
    scale = fit_free({"x": x}, right, sigma2=100)
    found = scale.probabilities({"x": np.array([-5, 0, 1, 2])})
    assert found == pytest.approx([0.2, 0.2, 0.9, 0.4], abs=0.002)


def test_tied_bins_recover_a_logistic_curve_and_do_without_a_measure():
    a, b = np.random.default_rng(0).normal(size=(2, 2000))
    truth = expit(0.5 + a - 0.3 * b)
    scale = fit_linear({"a": a, "b": 7 * b + 100, "same": 0 * a}, truth, sigma2=100)
    assert np.abs(scale.probabilities({"a": a, "b": 7 * b + 100}) - truth).max() < 0.05
    assert np.abs(scale.probabilities({"a": a, "new": b, "same": b}) - expit(0.5 + a)).max() < 0.05


def test_a_scale_is_stored_whole_and_checked():
    x = {"x": np.arange(50.0)}
    scale = fit_linear(x, np.arange(50) / 50, sigma2=1)
    arrays = scale.to_arrays()
    assert (BinnedModel.from_part(Part(arrays)).probabilities(x) == scale.probabilities(x)).all()
    with pytest.raises(ModelError, match="edges has shape"):
        BinnedModel.from_part(Part({**arrays, "edges": arrays["edges"][:, :3]}))


def test_a_repeated_word_shares_what_the_reference_has():
    assert shares_right(["The", "the", "cat", "dog"], ["THE", "cat"]).tolist() == [0.5, 0.5, 1, 0]
