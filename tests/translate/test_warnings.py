import numpy as np
import pytest

from smt import Translator
from smt.search.derivation import Derivation
from smt.translate.warnings import losses


@pytest.fixture(scope="module")
def pipeline(toy_model):
    return Translator(toy_model).pipeline


def word_for_word(english):
    """From the English of each word of regular French, between bars."""
    found = Derivation([], [], [], [], np.zeros(0), 0.0)
    for j, words in enumerate(map(str.split, english.split("|"))):
        own = range(len(found.english), len(found.english) + len(words))
        found.english.extend(words)
        found.links.extend((j, i) for i in own)
        found.steps.append((j, j + 1, own, None))
    return found


@pytest.mark.parametrize(
    ("french", "english", "expected"),
    [
        ("Il la verra.", "he|will|see|her|.", []),
        ("Il la verra.", "he||sees|her|.", ['the tense of "verra" may be lost']),
        ("Il la verra.", "he|will|see||.", ['the pronoun "la" may be missing']),
        ("Il le voit.", "he||sees||.", ['the pronoun "le" may be missing']),
        ("Il le sait.", "he||knows||.", []),
        ("Il a vu.", "he||saw|.", []),
        ("Il a vu.", "he||sees|.", ['the tense of "vu" may be lost']),
        ("Il gagnerait.", "he|will|win|.", ['the tense of "gagnerait" may be lost']),
        ("Il viendra et mangera.", "he|will|come|and||eat|.", []),
        ("Il mange du pain.", "he||||bread|.", ['the verb "mange" may be missing']),
        ("Il est grand.", "he||tall|.", ['the verb "est" may be missing']),
    ],
)
def test_a_lost_verb_tense_or_pronoun_is_named(pipeline, french, english, expected):
    (source,) = pipeline.analyze([(1, french)])
    assert len(source.words) == english.count("|") + 1
    verbs = pipeline.synthesizer.inflector.paradigms
    assert list(losses(source, word_for_word(english), verbs)) == expected


def test_an_unknown_name_that_opens_a_sentence_is_no_guess(pipeline):
    [[found]] = pipeline.translate([(1, "Gadomski voit la maison.")])
    assert found.text == "Gadomski sees the house." and not (found.warnings or found.to_check)
