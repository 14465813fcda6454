import pytest

from smt.store import BUNDLED, ModelFolder
from smt.text.corpus import Vocabulary
from smt.text.detection import LanguageDetector, looks_like_source
from smt.text.language import FR_EN, Languages


@pytest.fixture(scope="module")
def detector():
    parts = map(ModelFolder(BUNDLED).part, ("french", "english"))
    return LanguageDetector(FR_EN, *map(Vocabulary.from_part, parts))


@pytest.mark.parametrize(
    "sentence",
    [
        "We put the chair in the car.",
        "The chair is on the car.",
        "I don’t know.",
        "ALL RIGHTS RESERVED",
        "She has worked for Le Monde since she left school, and she likes it there.",
    ],
)
def test_english_sentences_are_found(detector, sentence):
    assert detector.is_in_target(sentence)
    assert detector.detect(sentence).language == "en"


@pytest.mark.parametrize(
    "sentence",
    [
        "",
        "Chair",
        "Car on a faim.",
        "Pain, four, coin",
        "Il a lu The Lord of the Rings.",
        "Voir Gone with the Wind",
        "Cliquez sur « save the file as ».",
        "Wo ist der Bahnhof?",
    ],
)
def test_anything_else_is_left_to_translate(detector, sentence):
    assert not detector.is_in_target(sentence)


def test_a_language_with_no_vocabulary_is_known_by_its_script():
    russian, english = ["Мы поставили стул в машину."] * 3, ["We put it in the car."] * 3
    assert looks_like_source(russian, Languages("ru", "de")) is True
    assert looks_like_source(russian, Languages("en", "ru")) is False
    assert looks_like_source(english, Languages("de", "en")) is False
    assert looks_like_source(english, Languages("de", "es")) is None
