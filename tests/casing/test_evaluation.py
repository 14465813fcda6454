import numpy as np
import pytest
from scipy import stats

from smt.casing import ErrorRate, UnigramCapitalizer


def test_errors_by_hand():
    baseline = UnigramCapitalizer.train(["We met McCoy at the bank."])
    # It writes "We met McCoy, 12 anti-nato banks." and "The bank".
    result = baseline.evaluate(["We met MCCoy, 12 Anti-NATO banks.", "", "The Bank"])
    assert result.word_error.errors.tolist() == [2, 0, 1]
    assert result.word_error.percent == pytest.approx(100 * 3 / 7)
    assert result.tag_error.percent == pytest.approx(100 * 3 / 12)
    assert result.confusion.tolist() == [
        [2, 0, 0, 0, 0],
        [2, 2, 0, 0, 0],
        [1, 0, 0, 0, 0],
        [0, 0, 0, 1, 0],
        [0, 0, 0, 0, 4],
    ]
    assert result.to_json()["confusion"]["CAP"]["LOC"] == 2


def test_evaluating_sees_no_more_than_recasing_the_lower_case(model, speeches):
    recased = model.apply(line.lower() for line in speeches)
    pairs = zip(" ".join(speeches).split(), " ".join(recased).split(), strict=True)
    assert model.evaluate(speeches).word_error.errors.sum() == sum(a != b for a, b in pairs) > 0


def test_the_margin_agrees_with_the_bootstrap():
    rng = np.random.default_rng(0)
    chances = rng.integers(1, 40, 500)
    errors = rng.binomial(chances, rng.beta(1, 10, 500))
    low, high = stats.bootstrap(
        (errors, chances),
        lambda e, n, axis: 100 * e.sum(axis) / n.sum(axis),
        paired=True,
        method="percentile",
        n_resamples=2000,
        random_state=rng,
    ).confidence_interval
    rate = ErrorRate(errors, chances)
    assert rate.margin == pytest.approx((high - low) / 2, rel=0.06)
    assert ((rate - rate).percent, (rate - rate).margin) == (0, 0)
