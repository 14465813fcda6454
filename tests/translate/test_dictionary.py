import pytest

from smt import Translator
from smt.french.dictionary import Dictionary, Entry
from smt.store import ModelFolder, updating


def noun(french, english):
    forms = {(french, "plain"), (f"{french}s", "plural")}
    return Entry("NOUN", forms, (english, f"{english}s", english, english, english))


@pytest.fixture(scope="module")
def model(toy_model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dictionary") / "model"
    entries = [noun("blaireau", "badger"), noun("chat", "tomcat"), noun("maisone", "tool shed")]
    with updating(folder, ModelFolder(toy_model)) as contents:
        contents.parts["dictionary"] = Dictionary.of(entries).to_arrays()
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
