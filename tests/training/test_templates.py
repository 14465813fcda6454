"""Feature templates in plain Python, and learning one part again."""

import inspect
import pickle
import random
import re

import numpy as np
import pytest

from scripts.bundling.shrinking import Sizes, shrink
from smt import ModelError, SmtError, SmtWarning, Translator, adapt, train, tune_model, workers
from smt.align import Links
from smt.channel import WordModels, templates as built_in
from smt.channel.word_events import WordEvents
from smt.french import segmenter_training
from smt.lm import LanguageModel
from smt.maxent.bank import ABSENT
from smt.maxent.own_templates import OWN, key_for, part_for
from smt.phrases.context import FrenchContextModels
from smt.store import ModelFolder
from smt.text import Corpus
from smt.text.language import FR_EN
from smt.training import reuse
from smt.training.tuning import development_set
from tests.linked import linked
from tests.search.steps import check_against_formulas
from tests.toy import contents

pytestmark = pytest.mark.filterwarnings("ignore:the text is too small")
OFF = ["analysis", "capitalizer", "reorderer", "names", "class-lm", "operations", "confidence"]
SETTINGS = {"languages": "oc-en", "tokenized": True, "without": OFF}


def pairs(n, seed=0):
    """Only the last letter of a word seen once tells flight from theft, and `en` from `dans`."""
    chance, found = random.Random(seed), []
    for _ in range(n):
        stem = "".join(chance.choices("bcdfgklm", k=7))
        noun, preposition = chance.choice([("flight", "en"), ("theft", "dans")])
        word = stem + "ao"[noun == "theft"]
        found.append((f"le chat {preposition} w{word}", f"the cat in w{word}"))
        found.append((f"un vol {word}", f"a {noun} {word}"))
    return [list(side) for side in zip(*found, strict=True)]


def diagonal(lines):
    return Links.from_pairs([(j, j) for j in range(len(line.split()))] for line in lines)


def next_ending(french, tags, j):
    return french[j + 1][-1] if j + 1 < len(french) else None


def ending_ahead(english, distance):
    return distance > 0 and english[-1]


TEXT, OWN_TEMPLATES = pairs(150), [next_ending, ending_ahead]


def trained(folder, **settings):
    train(*TEXT, folder, **{"links": diagonal(TEXT[0]), **SETTINGS, **settings})
    return folder


def differing(one, other):
    one, other = contents(one), contents(other)
    return {name.removesuffix(".npz") for name in one if one[name] != other[name]} - {"model.json"}


def copied(folder, monkeypatch, **settings):
    names, copy = set(), ModelFolder.copy
    with monkeypatch.context() as patch:
        patch.setattr(ModelFolder, "copy", lambda *given: names.add(given[1]) or copy(*given))
        trained(folder, **settings)
    return names


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return trained(tmp_path_factory.mktemp("plain") / "model")


@pytest.fixture(scope="module")
def model(tmp_path_factory, plain):
    with pytest.warns(SmtWarning, match="only the paper search reads templates of the English"):
        folder = tmp_path_factory.mktemp("own") / "model"
        return trained(folder, templates=OWN_TEMPLATES, reuse=[plain])


def opened(model, **settings):
    return Translator(model, tokenized=True, templates=OWN_TEMPLATES, **settings)


def nouns(translator):
    return [translator.translate(f"un vol {word}").split()[1] for word in ("zyxa", "zyxo")]


def test_a_french_template_decides_for_words_never_seen_in_any_process(plain, model):
    assert len(set(nouns(Translator(plain, tokenized=True)))) == 1
    for translator in opened(model), pickle.loads(pickle.dumps(opened(model))):
        assert nouns(translator) == ["flight", "theft"]
    assert differing(model, plain) == {"french_context", "word_models"}


def test_each_value_of_an_english_template_fires_once():
    events = WordEvents.of(linked([("x", "ta in ba ca do", "0-1")]), (ending_ahead,))
    (keys,) = events.contexts(np.zeros(1, np.int32))
    assert sorted(keys[keys >= OWN]) == sorted(key_for(ending_ahead, each) for each in "ao")
    assert [key_for(ending_ahead, each) == ABSENT for each in (None, False, 0, "")] == [1, 1, 0, 0]


def test_an_english_template_is_selected_scored_and_explained(model):
    translator = opened(model, preset="paper")
    models, words = translator.pipeline.models, [line.split()[-1] for line in TEXT[0][::2]]
    rows = [(f"{'en' if w[-1] == 'a' else 'dans'} {w}", f"in {w}", "0-0 1-1") for w in words]
    aligned = linked(rows)
    vocabularies = models.french, models.english
    sides = map(Corpus.in_vocabulary, (aligned.french, aligned.english), vocabularies)
    aligned = type(aligned)(*sides, aligned.a, aligned.links, None, None)
    early, late, e = (
        aligned.select(slice(120)),
        aligned.select(slice(120, None)),
        models.english.id("in"),
    )
    own = WordModels.train(early, templates=[ending_ahead])
    assert (
        own.likelihoods(late)[e].bits_gained
        > 0.7
        > 0.1
        > WordModels.train(early).likelihoods(late)[e].bits_gained
    )

    models._opened[WordModels] = own
    translator = Translator(models, preset="paper", tokenized=True, weights={"context": 1})
    pipeline, lines = translator.pipeline, [f for f, *_ in rows[:4]]
    for source in pipeline.analyze(enumerate([*lines, " ".join(lines)])):
        check_against_formulas(pipeline.decoder, source, pipeline.weights)
    forced = translator.force(*rows[0][:2])
    choice = translator.explain(forced).words[0]
    assert choice.context == pytest.approx(forced.features["context"], abs=1e-4)
    assert choice.context > 0.4
    assert f"ending_ahead: {words[0][-1]}" in [each.condition for each in choice.fired]


def test_each_use_of_the_model_takes_the_templates_or_asks_for_them(model, tmp_path):
    text = [[re.sub("o$", "u", line) for line in side] for side in pairs(12, seed=1)]
    own = {"tokenized": True}
    uses = {
        "tuned": lambda to, t: tune_model(model, *text, output=to, rounds=1, templates=t, **own),
        "adapted": lambda to, t: adapt(*text, to, model=model, templates=t, **own),
        "small": lambda to, t: shrink(model, to, Sizes(*[10_000] * 5, 0), functions=t),
    }
    with workers(1):
        for name, use in uses.items():
            with pytest.raises(ModelError, match=r"give templates=\[\w+\] from Python"):
                use(tmp_path / name, [])
            use(tmp_path / name, OWN_TEMPLATES)
            models = opened(tmp_path / name).pipeline.models
            assert models[WordModels].own.functions == (ending_ahead,)
            assert models[FrenchContextModels].templates == (next_ending,)
    for name in "adapted", "small":
        assert nouns(opened(tmp_path / name, without=["memory"])) == ["flight", "theft"]
    adapted = opened(tmp_path / "adapted").pipeline.models[FrenchContextModels]
    assert key_for(next_ending, "u") in adapted.bank.key


def test_the_command_says_which_template_is_missing(smt, model, plain):
    outcome = smt("translate", "-m", model, stdin="un vol")
    assert outcome.code and "your own template next_ending" in outcome.err
    with pytest.raises(ModelError, match="not trained with the step or template next_ending"):
        opened(plain)


def short(french, j):
    return j


def fraction(french, tags, j):
    return j / len(french)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"templates": [lambda french, tags, j: j]}, "use def"),
        ({"templates": [short]}, r"must take \(french, tags, j\) or \(english, distance\)"),
        ({"templates": [next_ending] * 2}, "two templates are named"),
        ({"templates": [next_ending], "preset": "paper"}, "this model would not have"),
        ({"templates": [fraction]}, "the template fraction gave 0.0"),
        ({"retrain": ["lm"]}, "give --reuse"),
        ({"links": diagonal(TEXT[0][:5])}, "must match one for one"),
        ({"links": diagonal(["a b c d e"] * 300)}, "4-4 lies outside pair 1"),
    ],
)
def test_a_wrong_setting_is_refused(tmp_path, settings, message):
    with pytest.raises(SmtError, match=message):
        trained(tmp_path / "m", **settings)
    assert not (tmp_path / "m").exists()


def test_a_part_is_reused_only_if_all_that_shapes_it_is_the_same(
    plain, model, tmp_path, monkeypatch
):
    def learned(donor=plain, **settings):
        names = copied(tmp_path / "m", monkeypatch, reuse=[donor], **settings)
        return set(ModelFolder(plain).names) - names

    assert learned(retrain=["word_models"]) == {"word_models"}
    assert contents(tmp_path / "m") == contents(plain)
    assert learned(model) == {"word_models", "french_context"}
    assert contents(tmp_path / "m") == contents(plain)
    assert learned(model, templates=[next_ending]) == {"word_models", "french_context"}
    assert learned(order=3, keep_all_phrases=True) == {"lm", "phrases"}
    with pytest.raises(
        SmtError, match=r"unknown part to retrain 'words'; choose from .*word_models"
    ):
        learned(retrain=["words"])

    presets = segmenter_training.PRESETS
    more = (*presets["best"].templates, "word[3] tag[3]")
    monkeypatch.setitem(presets, "best", presets["best"]._replace(templates=more))
    source = inspect.getsource(built_in)
    for new in '"next word": (1,), "two words away": (-2, 2)', '"next word": (1, 2)':
        exec(source.replace('"next word": (1,)', new), edited := {"__name__": "edited"})
        monkeypatch.setattr(reuse, "NAMES", edited["NAMES"])
        assert learned() == {"segmenter", "word_models"}


def test_other_links_change_only_the_parts_that_read_them(plain, tmp_path, monkeypatch):
    links = diagonal(line.partition(" ")[2] for line in TEXT[0])
    with pytest.warns(SmtWarning, match="the links: few links reach"):
        names = copied(tmp_path / "reused", monkeypatch, links=links, reuse=[plain])
        assert contents(tmp_path / "reused") == contents(trained(tmp_path / "new", links=links))
    assert names == {"english", "class_tags", "lm"}
    assert not ModelFolder(tmp_path / "new").info["settings"]["keep_all_pairs"]


def test_a_language_model_may_be_an_object(tmp_path):
    lm = LanguageModel.train(Corpus.from_lines(TEXT[1][::2] * 2 + TEXT[1], None), 2)
    models = Translator(trained(tmp_path / "m", arpa=lm)).pipeline.models
    words = TEXT[1][1].split()
    found = models[LanguageModel].log_probabilities(models.english.encode(words))
    assert found == pytest.approx(lm.log_probabilities(lm.vocabulary.encode(words)))


def test_a_template_may_have_further_arguments_with_defaults_but_none_out_of_place():
    def ending(french, tags, place, size=2): ...
    def swapped(french, j, tags): ...
    def by_keyword(english, *, distance): ...

    assert part_for(ending) == "french_context"
    for template in swapped, by_keyword, max:
        with pytest.raises(SmtError, match="must take"):
            part_for(template)


def test_templates_are_checked_wherever_they_are_given(model, tmp_path):
    dev = TEXT[0][:4], TEXT[1][:4]
    for call in (
        lambda given: Translator(model, templates=given),
        lambda given: tune_model(model, *dev, output=tmp_path / "m", templates=given),
        lambda given: adapt(*dev, tmp_path / "m", model=model, templates=given),
    ):
        with pytest.raises(TypeError, match="give a list of templates"):
            call(next_ending)
        with pytest.raises(SmtError, match="a function with a name, not 'next_ending'"):
            call(["next_ending"])


def test_links_may_be_lists(plain, tmp_path):
    rows = [[*row, (0, None)] for row in diagonal(TEXT[0])]
    assert contents(trained(tmp_path / "m", links=rows)) == contents(plain)


def test_a_development_set_is_two_sides_and_no_list_of_pairs(tmp_path):
    pairs = list(zip(*TEXT, strict=True))[:3]
    for dev in zip(*pairs, strict=True), np.array(pairs).T:
        assert development_set(dev, True, FR_EN) == (TEXT[0][:3], TEXT[1][:3])
    with pytest.raises(TypeError, match="give dev="):
        trained(tmp_path / "m", dev=pairs)
