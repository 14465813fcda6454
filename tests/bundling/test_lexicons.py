import numpy as np
import pytest

from scripts.bundling.lexicons import entries, read_forms, read_glosses
from smt.base.errors import ModelError
from smt.french import TAGS
from smt.french.dictionary import Dictionary
from smt.store import Part

MORPHOLOGY = {"er": "W", "ez": "Y2p", "e": "PS13s", "era": "F3s", "ait": "I3s", "ant": "G"}
LEFFF = [f"voyag{ending}\tv\tvoyager\t{code}" for ending, code in MORPHOLOGY.items()]
LEFFF += ["voyage\tnc\tvoyage\tms", "œil\tnc\tœil\tms", "yeux\tnc\tœil\tmp", "chat\tnc\tchat\tms"]
LEFFF += ["éteignez\tv\téteindre\tP2p", "éteinte\tv\téteindre\tKfs"]
WIKTIONARY = ["voyager\tjourney\tverb", "voyager\ttravel\tverb", "voyage\ttrip\tnoun"]
WIKTIONARY += ["œil\teye\tnoun", "éteindre\tput out\tverb", "chat\tcat\tnoun", "Jean\tJohn\tname"]
WIKTIONARY += ["poireau\tdick\tnoun", "poireau\tleek\tnoun", "gendre\tson of a friend\tnoun"]
WIKTIONARY += ["prémices\tfirst signs\tnoun"]
LEFFF += ["prémices\tnc\tprémices\tfp"]
LINKS = {"voyager": {"travel": 9}, "chat": {"cat": 50}}


@pytest.fixture(scope="module")
def dictionary():
    found = entries(
        read_forms(LEFFF),
        read_glosses(WIKTIONARY),
        lambda word: LINKS.get(word, {}),
        {"dick": 300, "journey": 300, "travel": 20},
        {"traveled": "travelled", "traveling": "travelling"},
    )
    return Dictionary.from_part(Part(Dictionary.of(found).to_arrays()))


@pytest.mark.parametrize(
    ("word", "tag", "english"),
    [
        ("voyagez", None, {"travel"}),
        ("voyagera", None, {"will travel", "travel"}),
        ("voyagait", None, {"travelled"}),
        ("voyager", None, {"travel", "to travel", "travelling"}),
        ("voyage", "VERB", {"travel", "travels"}),
        ("voyage", "NOUN", {"trip"}),
        ("voyage", "ADV", {"trip", "travel", "travels"}),
        ("yeux", None, {"eyes"}),
        ("oeil", None, {"eye"}),
        ("éteinte", None, {"put out"}),
        ("gendres", None, {"sons of a friend"}),
        ("prémices", None, {"first signs"}),
        ("poireaux", None, {"leeks"}),
        ("chat", None, set()),  # the model knows it well
        ("jean", None, set()),
        ("voyag", None, set()),
        ("", None, set()),
    ],
)
def test_a_form_gets_its_lemmas_english_inflected_to_match(dictionary, word, tag, english):
    found = dictionary.translations(word, tag and TAGS.index(tag))
    assert set(map(" ".join, found)) == english


@pytest.mark.parametrize("name", ["english_paradigm", "inflection"])
def test_a_damaged_part_is_refused(dictionary, name):
    arrays = dictionary.to_arrays()
    with pytest.raises(ModelError, match="out of range"):
        Dictionary.from_part(Part(arrays | {name: np.full_like(arrays[name], 999)}))
