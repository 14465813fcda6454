"""The order of noun phrases: its pairs, its model, and its scores in the search."""

import re

import numpy as np
import pytest
from hypothesis import given, strategies as st

from smt import Translator
from smt.align.links import NULL
from smt.base.priors import Priors
from smt.channel.domain import Domain, Sample
from smt.french import TAGS
from smt.french.order import REACH, OrderModel, describe_pairs, find_pairs
from smt.french.order_training import adapt_order, train_order
from smt.scorers.order import Order
from smt.store import ModelFolder, write_model
from smt.text.corpus import Corpus
from tests.french.test_segment_and_reorder import aligned
from tests.search.formulas import Path, Step, pair_scores
from tests.search.steps import check_against_formulas

LETTERS = {"N": "NOUN", "A": "ADJ", "R": "ADV", "P": "ADP", "D": "DET", ",": "PUNCT"}
LETTERS |= {"U": "ADP+DET"}
PAIRS = [
    (["le", "chat", "noir"], [0, 2, 1]),
    (["le", "pays", "d'", "origine"], [0, 1, 2, 3]),
    (["le", "bureau", "de", "poste", "noir"], [0, 3, NULL, 2, 1]),
]


def numbered(tags):
    return np.uint8([TAGS.index(tag) for tag in tags])


def inverted(model, words, tags):
    french, tags = Corpus.from_tokens([words.split()]), numbered(tags.split())
    left, right = find_pairs(tags, french.offsets)
    p = model.probabilities(french, tags, left, right)
    return {(j, k) for j, k in zip(left[p > 0.5], right[p > 0.5], strict=True)}


@pytest.fixture(scope="module")
def model():
    return train_order(*aligned(PAIRS * 200))


@given(st.lists(st.text(list(LETTERS), max_size=10), max_size=3))
def test_the_pairs_are_those_that_a_pattern_finds(sentences):
    offsets = np.cumsum([0, *map(len, sentences)])
    expected = {
        (start + j, start + k)
        for start, text in zip(offsets, sentences, strict=False)
        for j in range(len(text))
        for k in range(j + 1, min(j + REACH + 1, len(text)))
        if re.fullmatch("[NA][NARPDU]*[NAR]", text[j : k + 1])
    }
    found = find_pairs(numbered(LETTERS[c] for c in "".join(sentences)), offsets)
    assert sorted(zip(*found, strict=True)) == sorted(expected)


def test_a_path_is_tags_but_for_de(model):
    french = Corpus.from_tokens([["taux", "d'", "intérêt", "à", "vie"]])
    tags = numbered(["NOUN", "ADP", "NOUN", "ADP", "NOUN"])
    text, at = describe_pairs(model.words, french, tags, *find_pairs(tags, french.offsets))
    ids, paths = text.columns["path"]
    expected = ["NOUN de NOUN", "NOUN ADP NOUN", "NOUN de NOUN ADP NOUN"]
    assert [paths[p] for p in ids[at]] == expected


def test_it_orders_known_and_unknown_words_after_it_is_stored(model, tmp_path):
    write_model(tmp_path / "model", {"order": model.to_arrays()}, {})
    model = OrderModel.from_part(ModelFolder(tmp_path / "model").part("order"))
    assert inverted(model, "le pays d' origine", "DET NOUN ADP NOUN") == set()
    chain = inverted(model, "le bureau de poste noir", "DET NOUN ADP NOUN ADJ")
    assert chain == {(1, 3), (1, 4), (3, 4)}
    assert inverted(model, "le gneiss alpin", "DET NOUN ADJ") == {(1, 2)}
    assert inverted(model, "", "") == set()


def test_adapting_learns_the_order_of_a_field_and_keeps_the_rest(model):
    corpus, tags = aligned([(["le", "pays", "d'", "origine"], [0, 2, NULL, 1])] * 300)
    text = Sample(corpus, corpus.french, tags, [], [])
    adapted = adapt_order(model, Domain(text, text.emptied(), Priors(can_choose=False), None))
    assert inverted(adapted, "le pays d' origine", "DET NOUN ADP NOUN") == {(1, 3)}
    assert inverted(adapted, "le chat noir", "DET NOUN ADJ") == {(1, 2)}


def test_pairs_are_scored_by_steps_and_within_a_step_by_links():
    column = np.zeros((3, 3, 2))
    column[0, 1], column[0, 2], column[1, 1] = (1, 2), (10, 20), (100, 200)
    steps = [Step((2,), (7,), [(2, 0)], False), Step((0, 1), (8, 9), [(0, 0), (1, 1)], False)]
    assert pair_scores(Path.of(np.zeros(3), steps), column) == 1 + 20 + 200
    steps[1] = Step((0, 1), (8,), [(0, 0), (1, 0)], False)
    assert pair_scores(Path.of(np.zeros(3), steps), column) == 20 + 200


@pytest.mark.parametrize("preset", ["paper", "best"])
def test_an_unknown_adjective_goes_before_its_noun(toy_model, preset):
    """The toy text has two adjectives and hardly reorders, so the model needs a large weight."""
    line = "Le chat voit la maison volcanique."
    for weight, expected in (0.0, "house volcanique"), (30.0, "volcanique house"):
        translator = Translator(toy_model, preset=preset, weights={"order": weight})
        assert expected in translator.translate(line)


def test_an_explanation_lists_the_likely_inversions(toy_model):
    translator = Translator(toy_model)
    [[translation]] = translator.search(["Le chat voit la maison bleue."], 1)
    explanation = translator.explain(translation)
    [(left, right, p)] = explanation.inversions
    assert (left, right) == ("maison", "bleu") and 0.5 < p < 1
    assert f"Likelier order: bleu before maison, p = {p:.3f}" in str(explanation)


def test_de_vanishes_between_unknown_nouns_only_if_they_swap(toy_model):
    translator = Translator(toy_model)
    line = "Le chat voit le gradient de température."
    (source,) = translator.pipeline.analyze([(1, line)])
    source.sentence.columns["Order"][source.words.index("gradient"), 2] = -20, 0  # a sure swap
    for lost_de in -5.0, 5.0:  # a reward, so that the search shows what the penalty forbids
        weights = translator.weights | {"lost_de": lost_de}
        decoder = translator.pipeline.system.decoder(translator.pipeline.models, weights, 50)
        best = check_against_formulas(decoder, source, weights)[0]
        assert best.features[decoder.names.index("lost_de")] == (lost_de > 0)
        assert lost_de > 0 or best.english[-3:] == ["température", "gradient", "."]


@pytest.mark.parametrize(
    "settings", [{"without": ["order"]}, {"without": ["reorderer"]}, {"hard_swap": True}]
)
def test_it_can_be_left_out(toy_model, settings):
    assert Translator(toy_model, **settings).weights.keys().isdisjoint(Order.features)
