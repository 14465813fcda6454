import json

import pytest
from hypothesis import given, strategies as st

from smt.base.errors import ModelError
from smt.formats.conllu import Token
from smt.french import Analyzer, Tagger, read_treebanks
from smt.french.treebank import FINE_TAGS, retokenize
from smt.store import BUNDLED, Part
from smt.text.corpus import Corpus


@pytest.fixture(scope="module")
def tagger():
    return Tagger.load()


def sentence(text):
    """`form/TAG` pairs. A `~` after the tag means no space, and `_` in a form is a space."""
    pairs = (pair.rpartition("/") for pair in text.split())
    return [
        Token(form.replace("_", " "), tuple(tag.rstrip("~").split("+")), "~" not in tag)
        for form, _, tag in pairs
    ]


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("du/ADP+DET lait/NOUN", "du/ADP+DET lait/NOUN"),
        ("auquel/ADP+PRON", "auquel/PRON"),
        ("l’on/PRON dort/VERB", "l'/PRON on/PRON dort/VERB"),
        ("a/AUX~ -t-il/PRON", "a/AUX -t-il/PRON"),
        ("10_000/NUM oeufs/NOUN", "10\u00a0000/NUM oeufs/NOUN"),
        ("Paris/PROPN~ -/PUNCT~ Lyon/PROPN", "Paris-Lyon/PROPN"),
        ("1/2/NUM cœur/NOUN", "1/NUM //PUNCT 2/NUM coeur/NOUN"),
        ("'/PUNCT~ '/PUNCT~ oui/INTJ", "'/PUNCT '/PUNCT oui/INTJ"),
    ],
)
def test_treebank_tags_are_carried_to_our_tokens(theirs, ours):
    assert " ".join(map("/".join, retokenize(sentence(theirs)))) == ours


@given(st.lists(st.tuples(st.text("aŒE1 '`-.\u0301\u00ad…", min_size=1), st.booleans())))
def test_any_forms_can_be_retokenized(forms):
    tagged = retokenize([Token(form, ("X",), space) for form, space in forms])
    assert all(word and tag in ("X", "PUNCT") for word, tag in tagged)


@pytest.mark.parametrize(
    ("line", "tags"),
    [
        ("Il ferme la porte du garage.", "PRON VERB DET NOUN ADP+DET NOUN PUNCT"),
        ("Elle porte le lait à la ferme.", "PRON VERB DET NOUN ADP DET NOUN PUNCT"),
        ("A-t-il vendu 10 000 glorpettes ?", "AUX PRON VERB NUM NOUN PUNCT"),
        ("Tu prends ton parapluie.", "PRON VERB DET NOUN PUNCT"),
        ("", ""),
    ],
)
def test_the_shipped_tagger_reads_context(line, tags):
    [tagged] = Analyzer().tag([line])
    assert [tag for _, tag in tagged] == tags.split()


def test_a_sentence_is_tagged_alike_alone_and_in_a_corpus(tagger):
    lines = ["Le président suit le débat", "", "porte", "Nous avons des avions"]
    alone = [tag for line in lines for tag in tagger.tag(Corpus.from_lines([line], "fr"))]
    assert tagger.tag(Corpus.from_lines(lines, "fr")).tolist() == alone


@pytest.mark.parametrize("before", ["Il voit un", "Il voit un grand", "Il prend tous les"])
def test_a_noun_agrees_with_no_determiner_of_another_line(before):
    [alone] = Analyzer().words(["Fils du roi"])
    first, _, last, _ = Analyzer().words(["Fils du roi", before, "Fils du roi", before])
    assert first == last == alone


def test_accuracy_on_sequoia(tagger, data):
    corpus, tags = read_treebanks([data / "ud-french/fr_sequoia-ud-test.conllu.xz"])
    assert tagger.accuracy(corpus, tags) >= 0.965


def test_the_shipped_model_is_there_once_is_small_and_carries_its_terms():
    assert list(BUNDLED.parent.rglob("tagger.npz")) == [BUNDLED / "tagger.npz"]
    assert (BUNDLED / "tagger.npz").stat().st_size < 1_500_000
    assert "Linguistic Resources" in (BUNDLED / "LICENSE-tagger.txt").read_text("utf-8")


@pytest.mark.parametrize("value", [0, 1 << len(FINE_TAGS)])
def test_a_word_with_no_possible_tag_is_refused(tagger, value):
    arrays = tagger.to_arrays()
    arrays["dictionary.values"][0] = value
    with pytest.raises(ModelError, match="out of range"):
        Tagger.from_part(Part(arrays))


@pytest.mark.parametrize("own_classes", [False, True])
def test_training_from_the_command_line(smt, tmp_path, own_classes):
    # Tags that the shipped tagger would never give show whose model answers.
    rows = [(1, "le", "X"), (2, "chat", "INTJ"), (3, "gris", "SYM")]  # a sure verb could not be SYM
    treebank, text, model = tmp_path / "t.conllu", tmp_path / "text", tmp_path / "model"
    one = "".join(f"{n}\t{word}\t_\t{tag}" + "\t_" * 6 + "\n" for n, word, tag in rows)
    treebank.write_text(f"{one}\n" * 3)
    text.write_text("le chat gris\nle chien gris\n" * 3)
    assert smt("tag", "train", treebank, "-o", model, *["--text", text] * own_classes).code == 0
    assert ("chien" in Tagger.load(model).classes, "maison" in Tagger.load(model).classes) == (
        True,
        not own_classes,
    )
    applied = smt("tag", "apply", "-m", model, stdin="le chat gris\n\n")
    assert applied.out == "le/X chat/INTJ gris/SYM\n\n"
    figures = json.loads(smt("tag", "eval", treebank, "-m", model, "--json").out)
    assert figures == {"accuracy": 100, "tokens": 9, "sentences": 3}


def test_an_empty_treebank_writes_nothing(smt, tmp_path):
    outcome = smt("tag", "train", "-", "-o", tmp_path / "model", stdin="# nothing\n")
    assert outcome.code == 1
    assert "no sentence" in outcome.err
    assert not (tmp_path / "model").exists()
