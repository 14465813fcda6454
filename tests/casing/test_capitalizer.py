import unicodedata

import numpy as np
import pytest
from hypothesis import given, strategies as st

from smt.base import parallel
from smt.base.errors import ModelError, SmtError, SmtWarning
from smt.casing import Capitalizer, UnigramCapitalizer
from smt.casing.features import Features
from smt.casing.table import CaseTable
from smt.casing.text import CaseText
from smt.maxent.memm_training import extended
from smt.store import ModelFolder, Part, from_json, write_model
from smt.text.corpus import Corpus
from smt.text.lines import read_lines

BOTH_WHITES = "They said that the White House has a white car in New York."


@pytest.mark.parametrize(
    ("preset", "method"), [("best", "lbfgs"), ("paper", "lbfgs"), ("paper", "iis")]
)
def test_context_settles_what_the_baseline_cannot(news, unigram, preset, method):
    model = Capitalizer.train(news, preset=preset, method=method, sigma2=10)
    assert model.apply([BOTH_WHITES.lower(), BOTH_WHITES.upper()]) == [BOTH_WHITES] * 2
    assert unigram.apply([BOTH_WHITES.lower()]) != [BOTH_WHITES]


def test_the_baseline_takes_the_usual_form_and_a_first_capital(unigram):
    assert unigram.apply(['"zorglub told mcdonald of the nato plan', "iphone of zorglub"]) == [
        '"Zorglub told McDonald of the NATO plan',
        "iPhone of zorglub",
    ]


def test_the_paper_preset_has_the_eleven_predicates_and_the_cut_off():
    lines = ["Primetime continues"] * 5 + ["Rare"] * 4
    memm = Capitalizer.train(lines, preset="paper").memm
    text = Features("paper", []).of(CaseText.from_lines(["primetime continues", "rare"]))
    first, _, rare = memm.predicates.ids(text)
    values = [memm.predicates.name(p).partition("=")[2] for p in first]
    assert values == ["primetime", "<s>", "continues", "p", "pr", "pri", "e", "me", "ime"]
    assert memm.order == 2
    assert rare[0] < 0


def test_the_features_of_a_training_word_do_not_show_its_own_tag():
    text = CaseText.from_lines(["We saw Zorglub"] + ["We saw it"] * 20)
    features = Features("best", [CaseTable.count(text)])

    def usual(attributes):
        ids, values = attributes.columns["usual0"]
        return values[ids[2]]

    unknown = usual(features.of(CaseText.from_lines(["we saw nobody"])))
    assert usual(features.of(text, training=True)) == unknown != usual(features.of(text))


fragments = st.sampled_from(["mcdonald", "NATO", "u.s.", " ", "\t", ". ", '"', "ß", "İ", "ǅ", "ς"])


@given(st.lists(st.lists(fragments | st.text(max_size=3)).map("".join), max_size=4))
def test_nothing_changes_but_case(model, unigram, lines):
    for recased in model.apply(lines), unigram.apply(lines):
        for line, result in zip(lines, recased, strict=True):
            assert all(b in (a, a.swapcase()) for a, b in zip(line, result, strict=True))
            assert result.casefold() == line.casefold()


def test_lines_do_not_affect_each_other(model, news):
    lines = [*news[:10], '" an open quote', "", "...", 'it ends "']
    assert model.apply(lines) == [model.apply([line])[0] for line in lines]


def test_other_spellings_of_a_word_are_the_same_word():
    model = Capitalizer.train(["We met O'Néil in Québec today."] * 20)
    typed = unicodedata.normalize("NFD", "We\u00a0met O’Néil in Qué\u00adbec  today.")
    assert model.apply([typed.lower()]) == [typed]


def test_hesitations_and_addresses_get_no_capitals():
    model = Capitalizer.train([f"We met {a}{b} today." for a in "BCD" for b in "FGHJKLM"])
    lines = ["We met ZK today.", "We met uh today.", "Um", "We met www.example.org today."]
    assert model.apply(lines) == lines


def test_headings_and_sentence_starts_teach_no_forms(news):
    lines = news + ["THE NEW PLAN", "The New Plan", "Perhaps he would go."] * 30
    for kind in Capitalizer, UnigramCapitalizer:
        assert kind.train(lines).apply(["we hope that perhaps the plan is better."]) == [
            "We hope that perhaps the plan is better."
        ]


def test_ten_tokenized_sentences_are_enough(news):
    model = Capitalizer.train(Corpus.from_lines(news[:10], "en"))
    tokens = ["They", "told", "us", "that", "the", "plan", "would", "help", "NATO", "."]
    assert model.recase_tokens([[t.lower() for t in tokens], []]) == [tokens, []]


def test_a_hint_gives_its_case_unless_the_word_is_well_known(model, unigram, monkeypatch):
    monkeypatch.setattr("smt.casing.recaser._WELL_KNOWN", 10)
    tokens = ["von", "lebrun", "told", "the", "sncf", "of", "jean-marc", "'s", "plan", "quebec"]
    hints = ["von", "LeBrun", None, None, "SNCF", None, "Jean-Marc", None, "PLAN", "Québec"]
    for each in model, unigram:
        (recased,) = each.recase_tokens([tokens], [hints])
        assert " ".join(recased) == "Von LeBrun told the SNCF of Jean-Marc 's plan Quebec"


def test_adaptation_learns_the_new_style_and_keeps_the_rest(model, speeches):
    line = "We hope that the Nation told eBay and NATO and Mr. MCDonald in New York."
    assert model.apply([line]) != [line]
    assert model.adapted(speeches, sigma2=3).apply([line]) == [line]


@pytest.mark.parametrize("preset", ["best", "paper"])
def test_with_a_vanishing_variance_the_adapted_model_is_the_background(news, speeches, preset):
    text = CaseText.from_lines(speeches + news)

    def log_probabilities(model):
        union, events = extended(model.memm, model.features.of(text), text.tags)
        return union.model.log_probabilities(events)

    background = Capitalizer.train(news, preset=preset)
    twice = background.adapted(speeches, sigma2=1e-9).adapted(news[:3], sigma2=1e-9)
    assert twice.memm.model.n_features > background.memm.model.n_features
    assert log_probabilities(twice) == pytest.approx(log_probabilities(background), abs=1e-5)
    moved = log_probabilities(background.adapted(speeches, sigma2=1))
    assert np.abs(moved - log_probabilities(background)).max() > 1


def test_the_development_text_decides_the_variance(model, news, speeches):
    eager = model.adapted(speeches[:4], speeches)
    with pytest.warns(SmtWarning, match="smallest value tried"):
        wary = model.adapted(speeches[:4], news)
    assert eager.sigma2 > wary.sigma2
    assert eager.evaluate(speeches).tag_error.percent < wary.evaluate(speeches).tag_error.percent
    assert eager.evaluate(news).tag_error.percent > wary.evaluate(news).tag_error.percent


def test_a_saved_model_is_the_same_model_for_any_workers(model, speeches, tmp_path):
    for jobs in 1, 2:
        with parallel.workers(jobs):
            adapted = model.adapted(speeches)
        adapted.save(tmp_path / str(jobs))
    one, two = (ModelFolder(tmp_path / name).file("capitalizer").read_bytes() for name in "12")
    assert one == two
    loaded = Capitalizer.load(tmp_path / "1")
    assert loaded.apply(speeches) == adapted.apply(speeches) != model.apply(speeches)


def test_saving_keeps_the_other_parts_of_a_model(model, tmp_path):
    write_model(tmp_path, {"lm": {"x": np.arange(3)}, "capitalizer": {}}, {"weights": [1]})
    model.save(tmp_path)
    folder = ModelFolder(tmp_path)
    assert folder.part("lm").array("x", np.int64).tolist() == [0, 1, 2]
    assert folder.info == {"weights": [1]}
    assert Capitalizer.load(tmp_path).sigma2 == model.sigma2


def test_a_pruned_model_is_smaller_and_can_still_be_adapted(model, news, speeches):
    pruned = Capitalizer.from_part(Part(model.pruned().to_arrays()))
    assert pruned.memm.model.n_features < 0.8 * model.memm.model.n_features
    assert pruned.apply(news) == model.apply(news)
    assert pruned.adapted(speeches).apply(speeches) == speeches


def test_damage_is_refused(model):
    arrays = model.to_arrays()
    changes = [{name: array[..., :-1]} for name, array in arrays.items() if array.dtype != np.uint8]
    for change in [*changes, {"preset": from_json("paper")}, {"preset": from_json([])}]:
        with pytest.raises(ModelError):
            Capitalizer.from_part(Part(arrays | change))


def test_text_that_cannot_teach(news):
    with pytest.raises(SmtError, match="no words"):
        Capitalizer.train(["", "12 ."])
    with pytest.warns(SmtWarning, match="no capitals"):
        assert Capitalizer.train(["all in lower case"]).apply(["in case"]) == ["In case"]
    with pytest.warns(SmtWarning, match="heading"):
        Capitalizer.train(["ALL IN CAPITALS"])
    with pytest.raises(TypeError, match="lines"):
        Capitalizer.train("news.txt")
    for setting in {"preset": "rich"}, {"method": "gis"}, {"sigma2": 0}, {"sigma2": np.nan}:
        with pytest.raises(SmtError, match=next(iter(setting))):
            Capitalizer.train(news, **setting)


def test_on_real_text_adapting_beats_either_text_alone(data):
    def lines(name):
        return list(read_lines(data / "casing" / f"{name}.txt"))

    news, speeches, dev = lines("reuters.dev"), lines("sotu.train")[:400], lines("sotu.dev")
    background = Capitalizer.train(news, sigma2=0.3)
    adapted, *others = (
        model.evaluate(dev).word_error.percent
        for model in (background.adapted(speeches), background, Capitalizer.train(speeches))
    )
    assert adapted < min(others)
