"""Floors on real text, a little under what was measured, which a worse system would break."""

from itertools import islice

import pytest

from smt import Translator, train
from smt.evaluate import score
from smt.text import read_lines


@pytest.fixture(scope="module")
def dev(data):
    return [list(read_lines(data / f"hansards/dev.{side}"))[::4] for side in ("fr", "en")]


@pytest.fixture(scope="module")
def small_model(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("hansards") / "model"
    text = (islice(read_lines(data / f"hansards/train.{side}.xz"), 10_000) for side in ("fr", "en"))
    train(*map(list, text), folder)
    return folder


@pytest.mark.parametrize(("preset", "floor"), [("paper", 19.2), ("best", 24.0)])
def test_bleu_from_ten_thousand_pairs(small_model, dev, preset, floor):
    lines = list(Translator(small_model, preset=preset).translate_lines(dev[0]))
    assert score(lines, dev[1], metrics=["bleu"], lowercase=True)["bleu"].value > floor


@pytest.mark.parametrize(("preset", "most"), [("paper", 35), ("best", 21)])
def test_the_default_beam_mostly_finds_what_a_far_wider_one_does(dev, preset, most):
    usual, french = Translator(preset=preset), dev[0][:100]
    wide = Translator(preset=preset, beam=8 * usual.beam)
    both = zip(usual.search(french), wide.search(french), strict=True)
    assert sum(found.score < better.score - 1e-3 for [found], [better] in both) <= most
