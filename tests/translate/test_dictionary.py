import numpy as np
import pytest

from smt import Translator
from smt.french.dictionary import Dictionary
from smt.french.treebank import TAGS
from smt.store import ModelFolder, updating


def nouns(english):
    """A dictionary of regular nouns, whose French is in order."""
    zeros, tags = np.zeros(len(english), np.int32), np.full(len(english), TAGS.index("NOUN"), "i4")
    french_endings = ["", "s"], np.zeros(2, np.int32), np.arange(2, dtype=np.int32)
    stems = [*english], zeros, tags, [*english.values()], zeros
    return Dictionary(*stems, *french_endings, ["", "s", "", "", ""])


@pytest.fixture(scope="module")
def model(toy_model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dictionary") / "model"
    english = {"blaireau": "badger", "chat": "tomcat", "maisone": "tool shed"}
    with updating(folder, ModelFolder(toy_model)) as contents:
        contents.parts["dictionary"] = nouns(english).to_arrays()
    return folder


@pytest.mark.parametrize("preset", ["paper", "best"])
def test_a_word_that_training_lacked_is_looked_up_and_no_other(model, preset):
    [[found]] = Translator(model, preset=preset).search(["Le chat voit le blaireau."])
    assert found.text == "The cat sees the badger." and found.unknown == []
    assert not found.warnings


def test_it_comes_before_stand_ins_and_can_be_switched_off(model):
    line = "Le chat voit la maisone."
    assert Translator(model).translate(line) == "The cat sees the tool shed."
    assert Translator(model, without=["dictionary"]).translate(line) == "The cat sees the house."


def test_a_name_is_not_looked_up_but_a_heading_is(model):
    lines = ["Le chat voit Blaireau.", "LE CHAT VOIT LE BLAIREAU."]
    english = ["The cat sees Blaireau.", "THE CAT SEES THE BADGER."]
    assert list(Translator(model).translate_lines(lines)) == english
