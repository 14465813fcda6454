"""Training from a user's own links, language model and English."""

import pytest

from smt import SmtError, SmtWarning, Translator, train
from smt.lm import LanguageModel
from smt.store import ModelFolder
from smt.system.models import Models
from smt.text.corpus import Corpus
from smt.text.lines import write_lines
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
