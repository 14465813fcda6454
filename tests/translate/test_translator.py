import json
import unicodedata

import pytest

from smt import SmtError, Translator, workers
from smt.french.unknown import Lookalikes
from smt.text.corpus import Vocabulary
from tests.toy import toy_pairs


@pytest.fixture(scope="module", params=["paper", "best"])
def translator(request, toy_model):
    return Translator(toy_model, preset=request.param)


def test_it_reorders_inserts_and_capitalizes(translator):
    french = "Marie ne voit pas la voiture rouge en France, mais le chat aime le taux d'intérêt."
    english = "Marie does not see the red car in France, but the cat likes the interest rate."
    assert translator.translate(french) == english


def test_typography_changes_nothing(translator):
    plain = "Le député aime le taux d'intérêt à Paris."
    typed = unicodedata.normalize("NFD", plain.replace("'", "’").replace(" à ", "\u00a0à  "))
    assert translator.translate(typed) == translator.translate(plain)


def test_one_line_out_for_each_line_in(translator):
    assert (
        translator.translate("\nLe chat voit la maison.\n \t\n") == "\nThe cat sees the house.\n\n"
    )


def test_unknown_words_pass_through_with_their_case(translator):
    ((found,),) = translator.search(["Le chat voit McZorg à Paris, mais xyzzy aime UNIVAC."])
    assert found.unknown == ["McZorg", "xyzzy", "UNIVAC"]
    assert set(found.unknown) <= set(found.english)


def test_reserved_text_is_ordinary(translator):
    assert sorted(translator.translate("<s> ||| & </s> NULL").split()) == sorted(
        ["<s>", "|||", "&", "</s>", "NULL"]
    )


def test_numbers_and_money_take_their_english_form(translator):
    assert translator.translate("Marie refuse 12 500,75 $.").endswith(" $12,500.75.")
    assert translator.translate("Marie voit 3,5 livres.") == "Marie sees 3.5 books."


def test_unknown_forms_borrow_from_known_ones(translator):
    assert translator.translate("Le depute voit la maisons.") == "The member sees the house."
    lookalikes = Lookalikes(Vocabulary(["justifier", "justice", "réélection", "portefeuille"]))
    assert lookalikes.inflected("justifiassent") == "justifier"
    assert lookalikes.respelled("ré-election") == "réélection"
    assert lookalikes.inflected("portail") is None


def test_a_glossary_fixes_its_terms(toy_model, translator):
    glossary = {"Taux d’intérêt": "APR", "chat": "tomCat"}
    fixed = Translator(toy_model, preset=translator.preset, glossary=glossary, max_segment=3)
    assert fixed.translate("Le chat voit le taux d'intérêt.") == "The tomCat sees the APR."


@pytest.mark.parametrize("hard_swap", [False, True])
def test_links_refer_to_the_french_as_it_came(toy_model, hard_swap):
    translator = Translator(toy_model, preset="paper", hard_swap=hard_swap)
    ((found,),) = translator.search(["Le chat voit le bureau de poste."])
    pairs = {(found.french[j], found.english[i]) for j, i in found.links}
    assert {("bureau", "office"), ("poste", "post"), ("chat", "cat")} <= pairs
    ((position, p, made),) = found.swaps
    assert (found.french[position], p > 0.5, made) == ("bureau", True, True)


def test_the_explanation_adds_up(translator):
    ((found,),) = translator.search(["Le ministre voit la maison en France."])
    explanation = translator.explain(found)
    if translator.preset == "paper":
        assert sum(w.context for w in explanation.words) == pytest.approx(
            found.features["context"], abs=1e-3
        )
    else:
        assert "context" not in found.features
    assert sum(translator.weights[k] * v for k, v in found.features.items()) == pytest.approx(
        found.score
    )
    (word,) = (each for each in explanation.words if each.english == "in")
    assert word.french == ["en"]
    assert any(each.word == "france" for each in word.fired)


def test_the_same_translations_for_any_number_of_workers(translator):
    lines = toy_pairs(70, seed=5)[0]
    with workers(1):
        alone = list(translator.search(lines, 3))
    with workers(3):
        assert list(translator.search(lines, 3)) == alone


def test_a_very_long_sentence_loses_nothing(translator):
    line = " ".join(["le chat voit la maison ,"] * 170)
    assert translator.translate(line).lower().count("the cat sees the house") == 170
    with pytest.raises(SmtError, match="line 2: it has over 5,000 words"):
        list(translator.translate_lines(["", "mot " * 5001]))


def test_without_the_capitalizer_the_output_is_lower_case(toy_model):
    assert (
        Translator(toy_model, without=["capitalizer"]).translate("Marie voit Paris")
        == "marie sees paris"
    )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"preset": "fast"}, "unknown preset"),
        ({"without": ["lm"]}, "cannot do without"),
        ({"beam": 0}, "beam must be"),
        ({"glossary": {"chat": " "}}, "glossary entry"),
    ],
)
def test_wrong_settings_are_refused(toy_model, settings, message):
    with pytest.raises(SmtError, match=message):
        Translator(toy_model, **settings)


def test_nbest_output_is_in_moses_format(smt, toy_model):
    out = smt("translate", "-m", toy_model, "--nbest", 3, stdin="Marie refuse le pays.\n\n").out
    rows = [line.split(" ||| ") for line in out.splitlines()]
    assert [row[0] for row in rows] == ["0", "0", "0", "1"]
    weights, fields = Translator(toy_model).weights, rows[0][2].split()
    total = sum(weights[k[:-1]] * float(v) for k, v in zip(fields[::2], fields[1::2], strict=True))
    assert total == pytest.approx(float(rows[0][3]), abs=1e-3)


def test_explain_and_inspect_print_features(smt, toy_model):
    french = "Le chat voit le taux d'intérêt en France.\n"
    out = smt("translate", "-m", toy_model, "--preset", "paper", "--explain", stdin=french).out
    assert "p(interchange)" in out and ": france" in out and "fertility" in out
    report = json.loads(smt("inspect", "in", "-m", toy_model, "--json").out)
    assert set(list(report["translations"])[:3]) == {"à", "en", "dans"}
    assert sum(report["fertility"]) == pytest.approx(1, abs=1e-4)
    assert report["features"][0]["gain"] > 0
    assert "dans" in smt("inspect", "In", "-m", toy_model).out
    assert "try house" in smt("inspect", "hause", "-m", toy_model).err
