import pytest

from smt import SmtError
from smt.align import Aligner
from smt.text import Corpus


def test_t_after_one_iteration_is_that_of_hand_arithmetic():
    french = Corpus.from_tokens([["la", "maison"], ["la"]])
    english = Corpus.from_tokens([["the", "house"], ["the"]])
    aligner = Aligner.train(french, english, "model1", iterations=1, agree=False, smooth=False)
    # "the" and NULL each get 1/3 + 1/2 of "la", and 1/3 of "maison".
    for e in "the", None:
        assert aligner.translations(e) == pytest.approx({"la": 5 / 7, "maison": 2 / 7})
    assert list(aligner.translations("the")) == ["la", "maison"]
    assert aligner.translations("house") == pytest.approx({"la": 0.5, "maison": 0.5})
    with pytest.raises(SmtError, match="never saw 'cat'"):
        aligner.translations("cat")
