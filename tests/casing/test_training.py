import math

import numpy as np
import pytest

from smt.casing import Capitalizer, ErrorRate, training
from smt.casing.features import PRESETS
from smt.casing.text import CaseText
from smt.casing.training import (
    VARIANCES,
    Problem,
    event_counts,
    one_paired_standard_error,
    one_standard_error,
    search_variance,
)


def test_a_small_text_keeps_every_event_with_case():
    counts = event_counts(CaseText.from_lines(["We sold 15, he said."]), PRESETS["best"], 0)
    assert counts.tolist() == [1, 1, 0, 0, 1, 1, 0]


def test_the_sample_keeps_exceptions_and_is_unbiased(monkeypatch):
    monkeypatch.setattr(training, "_ALL_EVENTS", 0)
    text = CaseText.from_lines(["We saw the bank."] * 1000 + ["We saw the Bank."] * 20)
    samples = np.array([event_counts(text, PRESETS["best"], seed) for seed in range(50)])
    assert (samples > 0).sum(axis=1).mean() == pytest.approx(1020 * 4 / 5, rel=0.02)
    assert (samples[:, 5003::5] == 1).all()
    by_place = samples.reshape(50, -1, 5).mean(axis=(0, 1))
    assert by_place == pytest.approx([1, 1, 1, 1, 0], abs=0.04)


def searched(errors_at, allowance):
    """The choice on 10,000 lines of one token, where n errors have a standard error of about √n."""

    def errors(sigma2):
        return ErrorRate(1 * (np.arange(10_000) < errors_at(sigma2)), np.ones(10_000, int))

    return search_variance(0.3, lambda sigma2, _: sigma2, errors, allowance)


@pytest.mark.parametrize("allowance", [None, one_standard_error])
@pytest.mark.parametrize("best", VARIANCES)
def test_the_search_finds_the_bottom_of_a_steep_valley_and_warns_at_an_edge(
    best, allowance, recwarn
):
    assert searched(lambda s: 100 + 50 * abs(math.log(s / best)), allowance) == best
    assert len(recwarn) == (best in (0.001, 100))


def test_the_smallest_variance_within_one_standard_error_is_chosen(recwarn):
    errors = {0.3: 130, 1: 111, 3: 109, 10: 104, 30: 101, 100: 100}
    assert searched(errors.get, one_standard_error) == 3
    # Four more errors on the same lines have a paired standard error of only 2.
    assert searched((errors | {10: 105, 100: 101}).get, one_paired_standard_error) == 30
    assert not recwarn
    assert searched(errors.get, None) == 100
    assert "largest value tried" in str(recwarn.pop().message)


def test_without_development_text_the_end_is_withheld_and_then_learned(news, monkeypatch):
    fitted_to = []

    def spy(features, memm, text, *settings):
        fitted_to.append(len(text.pieces))
        return Problem(features, memm, text, *settings)

    monkeypatch.setattr("smt.casing.training.Problem", spy)
    last = ["We told LeBrun of the plan."] * 10
    model = Capitalizer.train(news * 10 + last)
    first, then = fitted_to
    assert (then, round(first / (then - first))) in ((510, 8), (510, 9))
    assert model.apply(last) == last
