import random

import numpy as np
import pytest
from hypothesis import given, strategies as st

from scripts.bundling.shrinking import prune_word_models
from smt.base import parallel
from smt.base.errors import ModelError, SmtError
from smt.channel.templates import TEMPLATES
from smt.channel.word_events import WordEvents
from smt.channel.word_models import WordModels
from smt.channel.word_problem import WordProblem
from smt.channel.word_selection import withheld_pairs
from smt.maxent import Likelihood
from smt.maxent.bank import ABSENT
from smt.store import ModelFolder, Part, write_model
from smt.text.corpus import UNKNOWN
from tests.linked import linked

# The English after "in", and its usual translation. Only "rise" before it overrides that.
PLACES = {"paris": "à", "france": "en", "rooms": "dans"}


def pair(chance):
    place, before = chance.choice(list(PLACES)), chance.choice(["live", "work", "sleep", "rise"])
    french = "de" if before == "rise" else PLACES[place]
    if chance.random() < 0.1:
        french = chance.choice(["à", "en", "dans", f"rare{chance.random()}"])
    noise = chance.choices("abcdefgh", k=2)
    return f"{french} mot", f"{noise[0]} {before} in {place} {noise[1]}", "0-2"


@pytest.fixture(scope="module")
def corpus():
    chance = random.Random(0)
    return linked([pair(chance) for _ in range(2000)])


@pytest.fixture(scope="module")
def models(corpus):
    return WordModels.train(corpus.select(slice(1500)))


def reopened(arrays, corpus):
    words = len(corpus.french.vocabulary), corpus.english.vocabulary
    return WordModels.from_part(arrays if isinstance(arrays, Part) else Part(arrays), *words)


def test_the_contexts_follow_the_papers_templates():
    corpus = linked([("u", "z", "0-0"), ("", "", ""), ("v w x y", "a b a e c", "0-3 2-0 3-3")])
    events, words = WordEvents.of(corpus), corpus.english.vocabulary.words
    assert [words[e] if e >= 0 else None for e in events.words()] == ["z", "e", None, "a", "e"]
    found = [
        sorted((key % 4, words[key // 4]) for key in row if key != ABSENT)
        for row in events.contexts(np.array([1, 3], np.int32)).tolist()
    ]
    assert found == [
        [(0, "c"), (1, "a"), (2, "a"), (2, "b"), (3, "</s>"), (3, "c")],
        [(0, "b"), (1, "<s>"), (2, "<s>"), (3, "a"), (3, "b"), (3, "e")],
    ]


def outcomes_of(models, e):
    """p_e(f) without context."""
    own = models.bank.outcomes_of(e)
    return dict(zip(models.bank.outcome[own].tolist(), np.exp(models.bank.base[own]), strict=True))


def test_text_in_other_vocabularies_is_refused(models):
    with pytest.raises(ValueError, match="vocabularies of the training corpus"):
        models.likelihoods(linked([("en", "in", "0-0")]))


def test_the_planted_features_are_selected_first(corpus, models):
    english, french = corpus.english.vocabulary, corpus.french.vocabulary
    first = models.features(english.id("in"))[:4]
    found = {english.words[each.w]: french.words[each.f] for each in first}
    assert found == {**PLACES, "rise": "de"}
    assert all(each.weight > 1 and 0.1 < each.gain < 1 for each in first)
    assert [e for e in range(len(english)) if e in models] == [english.id("in")]


def test_a_word_with_no_events_makes_no_problem(corpus):
    with pytest.raises(SmtError, match="no French word is linked to 'In'"):
        WordProblem.of(corpus, "In")


def test_context_nears_the_true_distribution_on_new_text(corpus, models):
    [found] = models.likelihoods(corpus.select(slice(1500, None))).values()
    without, with_context = found.perplexities
    assert without > 4 and with_context < 1.65  # the source's own perplexity is 1.48
    withheld = Likelihood(*models.stopping.sum(axis=0))
    assert withheld.bits_gained == pytest.approx(found.bits_gained, abs=0.3)
    assert withheld.events == withheld_pairs(1500, seed=0).sum()


def test_noise_earns_next_to_nothing():
    chance = random.Random(1)
    english = (" ".join(chance.choices("abcdefghijkl", k=4)) for _ in range(2500))
    corpus = linked([(chance.choice("xyz"), f"in {rest}", "0-0") for rest in english])
    [found] = (
        WordModels.train(corpus.select(slice(500)))
        .likelihoods(corpus.select(slice(500, None)))
        .values()
    )
    assert abs(found.bits_gained) < 0.05


def test_the_plain_and_the_compiled_scores_agree(corpus, models):
    late, e = corpus.select(slice(1900, None)), corpus.english.vocabulary.id("in")
    plain = sum(
        models.log_ratio(e, late.french[s][0], late.english[s][:2], late.english[s][3:])
        for s in range(len(late))
    )
    found = models.likelihoods(late)[e]
    assert plain == pytest.approx(found.with_context - found.without_context, abs=1e-3)


@given(*[st.lists(st.integers(0, 18), max_size=5)] * 2)
def test_any_context_gives_a_distribution(corpus, models, left, right):
    e = corpus.english.vocabulary.id("in")
    outcomes = outcomes_of(models, e)
    assert list(outcomes)[-1] == UNKNOWN
    total = sum(p * np.exp(models.log_ratio(e, f, left, right)) for f, p in outcomes.items())
    assert total == pytest.approx(1)
    before, after = [1, 1, 1, *left][-3:], [*right, 2, 2, 2][:3]
    seen = dict(zip(TEMPLATES, [after[:1], before[-1:], before, after], strict=True))
    assert models.fired(e, left, right) == [
        f for f in models.features(e) if f.w in seen[f.template]
    ]


def test_a_word_without_a_model_is_left_alone(corpus, models):
    e = corpus.english.vocabulary.id("paris")
    assert models.log_ratio(e, 3, [], []) == 0
    assert models.features(e) == models.fired(e, [], []) == []
    assert outcomes_of(models, e) == {}


def test_a_pruned_model_survives_packing(corpus, models, tmp_path):
    e = corpus.english.vocabulary.id("in")
    write_model(tmp_path / "m", {"words": prune_word_models(models, 4).to_arrays()}, packed=True)
    small = reopened(ModelFolder(tmp_path / "m").part("words"), corpus)
    for kept, full in zip(small.features(e), models.features(e)[:4], strict=True):
        assert kept[:3] == full[:3]
        assert kept.weight == pytest.approx(full.weight, abs=2**-5)
    assert [each.dtype for each in small.bank] == [each.dtype for each in models.bank]


@pytest.mark.parametrize("name", ["outcome", "key"])
def test_ids_outside_the_vocabularies_are_refused(corpus, models, name):
    arrays = models.to_arrays()
    with pytest.raises(ModelError, match=name):
        reopened({**arrays, name: arrays[name] + 10_000}, corpus)


@pytest.mark.parametrize(
    "pairs",
    [
        [],
        [("a", "b", "0-0")],
        [("a", "", "")] * 50,
        [(f"a{k}", "b", "0-0") for k in range(50)],
        [("a", "b", "0-0")] * 50,
        [(" ".join(["a"] * 50), "b", " ".join(f"{j}-0" for j in range(50)))],
    ],
)
def test_a_corpus_with_nothing_to_learn(pairs):
    corpus = linked(pairs)
    models = reopened(prune_word_models(WordModels.train(corpus), 10).to_arrays(), corpus)
    assert models.log_ratio(3, 3, [], []) == pytest.approx(0, abs=0.1)


def test_the_same_bytes_for_any_number_of_workers():
    chance = random.Random(2)
    words = (chance.choices("abc", k=8) for _ in range(6000))
    diagonal = " ".join(f"{j}-{j + 1}" for j in range(7))
    corpus = linked([(" ".join(each[:7]), " ".join(each), diagonal) for each in words])
    found = []
    for jobs in 1, 2:
        with parallel.workers(jobs):
            found.append([each.tobytes() for each in WordModels.train(corpus).to_arrays().values()])
    assert found[0] == found[1]


def test_a_tenth_is_withheld_in_blocks():
    withheld = withheld_pairs(10_000, seed=0)
    assert withheld.sum() == 1000
    assert 10 < np.count_nonzero(np.diff(withheld)) <= 40
    assert (withheld != withheld_pairs(10_000, seed=1)).any()
