import math

import numpy as np
import pytest

from smt.casing import Capitalizer, training
from smt.casing.features import PRESETS
from smt.casing.text import Text
from smt.casing.training import VARIANCES, event_counts, search_variance


def test_a_small_text_keeps_every_event_with_case():
    counts = event_counts(Text.from_lines(["We sold 15, he said."]), PRESETS["best"], 0)
    assert counts.tolist() == [1, 1, 0, 0, 1, 1, 0]


def test_the_sample_keeps_exceptions_and_is_unbiased(monkeypatch):
    monkeypatch.setattr(training, "_ALL_EVENTS", 0)
    text = Text.from_lines(["We saw the bank."] * 1000 + ["We saw the Bank."] * 20)
    samples = np.array([event_counts(text, PRESETS["best"], seed) for seed in range(50)])
    assert (samples > 0).sum(axis=1).mean() == pytest.approx(1020 * 4 / 5, rel=0.02)
    assert (samples[:, 5003::5] == 1).all()
    by_place = samples.reshape(50, -1, 5).mean(axis=(0, 1))
    assert by_place == pytest.approx([1, 1, 1, 1, 0], abs=0.04)


@pytest.mark.parametrize("best", VARIANCES)
def test_the_line_search_finds_the_bottom_of_a_valley(best):
    assert search_variance(0.3, lambda s, _: s, lambda s: abs(math.log(s / best))) == best


def test_without_development_text_the_end_is_withheld_and_then_learned(news, monkeypatch):
    tuned_on = []
    tuned = Capitalizer._tuned

    def spy(self, text, dev, *settings):
        tuned_on.append((len(text.pieces), len(dev.pieces)))
        return tuned(self, text, dev, *settings)

    monkeypatch.setattr(Capitalizer, "_tuned", spy)
    last = ["We told LeBrun of the plan."] * 10
    model = Capitalizer.train(news * 10 + last)
    ((fitted, withheld),) = tuned_on
    assert (fitted + withheld, round(fitted / withheld)) in ((510, 8), (510, 9))
    assert model.apply(last) == last
