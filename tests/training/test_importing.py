"""Training from a user's own links, language model and English."""

import re
import warnings
from pathlib import Path

import pytest

from smt import SmtError, SmtWarning, Translator, tokenize, train, tune_model
from smt.french import Analyzer
from smt.lm import LanguageModel
from smt.store import ModelFolder
from smt.text.corpus import Corpus
from smt.text.lines import write_lines
from smt.translate.models import Models
from tests.toy import toy_pairs

pytestmark = pytest.mark.filterwarnings("ignore:the text is too small")


def test_the_users_links_decide_what_translates_what(smt, tmp_path):
    # Nothing in this text tells whether chat is cat or dog.
    write_lines(tmp_path / "pairs", ["seul |||", *["chat chien ||| cat dog"] * 5])
    for links, expected in (("0-0 1-1", "cat\n"), ("0-1 1-0", "dog\n")):
        write_lines(tmp_path / "links", ["", *[links] * 5])
        files = "--pairs", tmp_path / "pairs", "--links", tmp_path / "links"
        assert smt("train", *files, "-o", tmp_path / "m").code == 0
        assert smt("translate", "-m", tmp_path / "m", stdin="chat").out.lower() == expected


@pytest.mark.parametrize(
    ("links", "message"),
    [(["0-0"], "has 1 lines"), (["0-0", "0-1"], "line 2: the link 0-1"), (["", ""], "links no")],
)
def test_wrong_links_are_refused_before_any_work(tmp_path, links, message):
    write_lines(tmp_path / "links", links)
    with pytest.raises(SmtError, match=message):
        train(["a", "b"], ["c", "d"], tmp_path / "m", links=tmp_path / "links")
    assert [each.name for each in tmp_path.iterdir()] == ["links"]


def test_links_for_other_tokens_give_a_warning(tmp_path):
    write_lines(tmp_path / "links", ["0-0"] * 30)
    with pytest.warns(SmtWarning, match="made for other tokens"):
        train(["l'eau."] * 30, ["Water."] * 30, tmp_path / "m", links=tmp_path / "links")


def test_a_long_pair_is_reported_at_the_users_line(tmp_path):
    with pytest.warns(SmtWarning) as caught:
        train(["", "Oui", "a b c"], ["", "Yes", "d"], tmp_path / "m", max_length=2)
    (message,) = (str(each.message) for each in caught if "--max-length" in str(each.message))
    assert "at line 3" in message


def test_extra_english_teaches_new_names_and_choices(tmp_path):
    french, english = toy_pairs(300)
    for verb in ("refuses", "rejects"):
        extra = [f"The cat {verb} the house in Zanzibar.", ""] * 200
        train(french, english, tmp_path / verb, extra_english=iter(extra))
        for preset in ("paper", "best"):
            translator = Translator(tmp_path / verb, preset=preset)
            assert translator.translate("Le chat refuse la maison à Zanzibar.") == extra[0]
    lm = Models(ModelFolder(tmp_path / verb))[LanguageModel]
    known, unknown = (lm.vocabulary.encode(["in", name]) for name in ("zanzibar", "quito"))
    assert lm.log_probabilities(known)[1] > lm.log_probabilities(unknown)[1] + 2


def test_the_users_language_model_keeps_its_scores_and_words(tmp_path):
    french, english = toy_pairs(200)
    text = Corpus.from_lines([*toy_pairs(300, seed=5)[1], "Marie sees Quito."], "en")
    own = LanguageModel.train(text.lower(), 3)
    own.write_arpa(tmp_path / "own.arpa.gz")
    train(french, english, tmp_path / "m", arpa=tmp_path / "own.arpa.gz")
    found = Models(ModelFolder(tmp_path / "m"))[LanguageModel].perplexity(text.lower())
    assert found.unknown == 0
    assert found.perplexity == pytest.approx(own.perplexity(text.lower()).perplexity, rel=1e-4)
    assert Translator(tmp_path / "m").translate("Marie voit Quito.") == "Marie sees Quito."

    LanguageModel.train(Corpus.from_lines(french, "fr"), 2).write_arpa(tmp_path / "fr.arpa")
    with pytest.warns(SmtWarning) as caught:
        train(french, english, tmp_path / "m", arpa=tmp_path / "fr.arpa", preset="paper")
    assert all(any(hint in str(w.message) for w in caught) for hint in ("capitals", "lacks"))


FRENCH, ENGLISH = ["Oui, c'est-à-dire l'eau."] * 5, ["Yes, that's water."] * 5


@pytest.mark.parametrize(
    ("cut", "options", "expected"),
    [(None, {}, 2), (None, {"tokenization": 1}, 1), (1, {}, 1), (2, {}, 2)],
)
def test_a_model_records_its_tokenization_and_is_read_with_it(tmp_path, cut, options, expected):
    french = Corpus.from_lines(FRENCH, "fr", cut) if cut else FRENCH
    train(french, ENGLISH, tmp_path / "m", preset="paper", without=["analysis"], **options)
    assert ModelFolder(tmp_path / "m").tokenization == expected
    words = [word for word, _ in next(Analyzer(tmp_path / "m").tag(FRENCH))]
    assert ("c'est-à-dire" in words) == (expected == 2)
    assert all(word.lower() in Models(ModelFolder(tmp_path / "m")).french for word in words)


def test_two_tokenizations_are_never_mixed(tmp_path):
    with pytest.raises(SmtError, match="do not agree"):
        train(Corpus.from_lines(FRENCH, "fr"), ENGLISH, tmp_path / "m", tokenization=1)


@pytest.mark.parametrize(("option", "expected"), [([], 2), (["--tokenization", 1], 1)])
def test_our_own_links_and_arpa_fit_training(smt, tmp_path, monkeypatch, option, expected):
    monkeypatch.chdir(tmp_path)
    write_lines("fr", FRENCH)
    write_lines("en", ENGLISH)
    text = "--fr", "fr", "--en", "en", *option
    smt("align", *text, "--method", "model2", "-o", "links")
    smt("lm", "train", "en", *option, "-o", "arpa")
    assert smt("train", *text, "--links", "links", "--arpa", "arpa", "-o", "m").code == 0
    assert ModelFolder("m").tokenization == expected
    last = len(tokenize(FRENCH[0], "fr", expected)) - 1
    assert max(map(int, re.findall(r"(\d+)-", Path("links").read_text()))) == last


def test_moses_escapes_are_undone_in_lists_and_in_an_arpa_file(tmp_path):
    french, english = ["l&apos; eau"] * 5, ["it &apos;s water"] * 5
    LanguageModel.train(Corpus.from_lines(english, None), 2).write_arpa(tmp_path / "arpa")
    with pytest.warns(SmtWarning, match="escapes"):
        train(french, english, tmp_path / "m", arpa=tmp_path / "arpa", tokenized=True)
    models = Models(ModelFolder(tmp_path / "m"))
    assert "l'" in models.french and sorted(models.english.index) == ["'s", "it", "water"]


@pytest.mark.filterwarnings("ignore:.*escapes")
def test_a_model_whose_words_are_escaped_is_tuned_on_escaped_text(tmp_path):
    french = ["l&apos; eau de l&apos; île est là"] * 5
    english = ["the &apos;s of the &apos;s is here"] * 5
    train(*(Corpus.from_lines(each, None) for each in (french, english)), tmp_path / "m")
    assert tune_model(tmp_path / "m", french, english, rounds=1, tokenized=True).bleu > 99


@pytest.mark.parametrize("tokenization", [1, 2])
def test_a_saved_aligner_and_language_model_keep_their_tokenization(
    smt, tmp_path, monkeypatch, tokenization
):
    monkeypatch.chdir(tmp_path)
    write_lines("fr", FRENCH)
    write_lines("en", ENGLISH)
    text = "align", "--fr", "fr", "--en", "en"
    trained = smt(*text, "--method", "model2", "--tokenization", tokenization, "--save", "aligner")
    assert smt(*text, "-m", "aligner").out == trained.out != ""

    write_lines("en", ["The anti-U.S. vote."] * 3)
    corpus = Corpus.from_lines(["The anti-U.S. vote."] * 3, "en", tokenization).lower()
    with warnings.catch_warnings(action="ignore"):  # too little text for Kneser-Ney's discounts
        LanguageModel.train(corpus, 2).pruned(100).save("lm")
    assert "0 unknown" in smt("lm", "score", "lm", "en").out
