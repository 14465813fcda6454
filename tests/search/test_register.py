"""The language model of everyday English, which only the bundled model has."""

import numpy as np
import pytest

from smt import Translator
from smt.phrases.register import Register
from tests.search.steps import check_against_formulas

CHAT, LAW = "Tu as oublié ton chapeau, Zorglub.", "Le présent règlement vise les États membres."


def test_a_share_is_the_posterior_of_the_kind_and_is_alike_within_a_sentence():
    register = Register(np.float32([0, 0, 0, 1.5, 0.5, -3]), None)
    shares = register.shares(np.int32([3, 4, 5, 3, 99]), np.int64([0, 2, 2, 4, 5]))
    # The log-odds are 1.5 + 0.5 - 2, -3 + 1.5 - 2, and for a word of a later vocabulary -2.
    assert shares == pytest.approx([0.4, 0.4, 0, 0, 0.8 / (1 + np.exp(2))])


@pytest.fixture(scope="module")
def translator():
    return Translator()


def test_only_everyday_french_gets_the_everyday_model(translator):
    [chat], [law] = translator.search([CHAT, LAW])
    assert chat.features["register"] > 0 == law.features["register"]


@pytest.mark.parametrize("line", [CHAT, LAW, "Je les leur donnerai demain, c'est-à-dire lundi."])
def test_the_bundled_models_features_equal_their_formulas(translator, line):
    pipeline = translator.pipeline
    (source,) = pipeline.analyze([(1, line)])
    check_against_formulas(pipeline.decoder, source, pipeline.weights)


@pytest.mark.parametrize(
    ("french", "english"),
    [
        ("Merci", "Thank you"),
        ("La France et les États-Unis ont demandé une réunion.", "States have "),
        ("Le point triple se déplace.", "triple point"),
        ("Ma tante a perdu son chapeau.", "her hat"),
        ("Nous avons vendu la maison.", "sold the house"),
        ("Il a téléphoné à sa banque.", "his bank"),
        ("La poule pond ses œufs.", " lay"),
        ("Il a failli tomber.", "almost fell"),
        ("Nous chantions la chanson.", ("sang", "were singing")),
    ],
)
def test_the_bundled_model_writes_whole_english(translator, french, english):
    text = translator.translate(french)
    assert any(each in text for each in ([english] if isinstance(english, str) else english))
