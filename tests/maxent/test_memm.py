from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given, strategies as st

from smt.base import parallel
from smt.base.errors import ModelError
from smt.maxent import memm as memm_module, memm_training
from smt.maxent.memm import Memm
from smt.maxent.memm_training import extended
from smt.maxent.templates import Attributes
from smt.store import Part
from smt.text.corpus import Corpus

TEMPLATES = ["", "word[0]", "word[1]"]


def train(text, tags, n_tags, templates, order=2, sigma2=1.0):
    return memm_training.adapted(Memm.blank(n_tags, templates, order), text, tags, sigma2=sigma2)


def attributes(sentences):
    return Attributes.of_words(Corpus.from_tokens(sentences), {"word": str})


def random_text(rng, n_sentences, words="abcd"):
    sentences = [rng.choice(list(words), rng.integers(0, 7)).tolist() for _ in range(n_sentences)]
    return attributes(sentences), rng.integers(0, 3, sum(map(len, sentences)))


def random_memm(rng, order, spread=2.0):
    memm, _ = extended(Memm.blank(3, TEMPLATES, order), *random_text(rng, 30))
    weights = rng.normal(0, spread, memm.model.n_features)
    return replace(memm, model=memm.model._replace(weights=weights))


def log_probabilities(memm, text, tags):
    """Through the training events, which share no code with the Viterbi search."""
    union, events = extended(memm, text, np.asarray(tags))
    return union.model.log_probabilities(events)


@given(st.integers(0, 10**6), st.sampled_from([1, 2]), st.booleans())
def test_viterbi_equals_enumeration(seed, order, masked):
    rng = np.random.default_rng(seed)
    memm = random_memm(rng, order)
    words = rng.choice(list("abcde"), rng.integers(1, 6)).tolist()
    masks = rng.integers(1, 8, len(words)) if masked else np.full(len(words), 7)
    may = (masks[:, None] >> np.arange(3) & 1).astype(bool)
    paths = np.array(list(product(*map(np.flatnonzero, may))))
    scores = log_probabilities(memm, attributes([words] * len(paths)), paths.ravel())
    scores = np.where(may, scores.reshape(*paths.shape, 3), -np.inf)
    scores -= np.logaddexp.reduce(scores, axis=2, keepdims=True)
    totals = np.take_along_axis(scores, paths[..., None], 2).sum(axis=(1, 2))
    found = memm.tag(attributes([words]), masks if masked else None)
    assert totals[paths.tolist().index(found.tolist())] == pytest.approx(totals.max())


def test_only_order_two_learns_a_pattern_of_period_three():
    text, tags = attributes([["a"] * 9] * 5), np.tile([0, 0, 1], 15)
    assert (train(text, tags, 2, [""], order=2).tag(text) == tags).all()
    assert (train(text, tags, 2, [""], order=1).tag(text) != tags).any()


def test_tags_do_not_depend_on_chunks_or_workers(monkeypatch):
    rng = np.random.default_rng(0)
    memm, (text, _) = random_memm(rng, 2), random_text(rng, 60)
    whole = memm.tag(text)
    monkeypatch.setattr(memm_module, "_CHUNK", 4)
    with parallel.workers(2):
        assert (memm.tag(text) == whole).all()
    assert len(memm.tag(attributes([]))) == len(memm.tag(attributes([[], []]))) == 0


def test_a_long_sentence_does_not_underflow():
    tags = np.tile([0, 0, 1], 20_000)
    memm = train(attributes([["a"] * 9]), tags[:9], 2, [""])
    assert (memm.tag(attributes([["a"] * len(tags)])) == tags).all()


def test_huge_weights_still_give_allowed_tags():
    rng = np.random.default_rng(1)
    memm, (text, _) = random_memm(rng, 2, spread=1e300), random_text(rng, 20)
    masks = rng.integers(1, 8, len(text))
    assert (masks >> memm.tag(text, masks) & 1).all()


@pytest.mark.parametrize("method", ["lbfgs", "iis"])
def test_adaptation_tends_to_the_background_as_the_variance_vanishes(method):
    rng = np.random.default_rng(2)
    background, (text, tags) = random_memm(rng, 2), random_text(rng, 30, "cdxy")
    before = log_probabilities(background, text, tags)
    gaps = [
        np.abs(log_probabilities(adapted, text, tags) - before).max()
        for adapted in (
            memm_training.adapted(background, text, tags, sigma2=s, method=method)
            for s in (1, 1e-3, 1e-8)
        )
    ]
    assert gaps[0] > 1 > gaps[1] > 1e-5 > gaps[2]


def test_a_token_of_count_zero_is_only_context():
    text, tags = attributes([["a", "b"]]), np.array([1, 0])
    memm, events = extended(Memm.blank(2, ["word[0]"], 1), text, tags, counts=np.array([0, 3.0]))
    assert [memm.predicates.name(p) for p in range(len(memm.predicates))] == ["word[0]=b"]
    assert (events.predicates.tolist(), events.total) == ([0, 1 + 1], 3)


def test_pruning_is_zeroing_the_small_weights_and_survives_storing():
    rng = np.random.default_rng(3)
    memm, (text, tags) = random_memm(rng, 2), random_text(rng, 20)
    weights = np.where(np.abs(memm.model.weights) < 2.5, 0, memm.model.weights)
    zeroed = replace(memm, model=memm.model._replace(weights=weights))
    pruned = Memm.from_part(Part(memm.pruned(2.5).to_arrays()), 3, ["word"])
    assert len(pruned.predicates) < len(memm.predicates)
    expected = log_probabilities(zeroed, text, tags)
    assert log_probabilities(pruned, text, tags) == pytest.approx(expected, abs=0.16)


def test_a_model_that_does_not_fit_its_owner_is_refused():
    arrays = random_memm(np.random.default_rng(4), 1).to_arrays()
    for change, n_tags, names in [
        ({}, 4, ["word"]),
        ({}, 3, ["suffix"]),
        ({"order": np.array([2], np.int32)}, 3, ["word"]),
    ]:
        with pytest.raises(ModelError):
            Memm.from_part(Part(arrays | change), n_tags, names)
