import random
from functools import reduce

import numpy as np
import pytest
from hypothesis import given, strategies as st

from scripts.bundling.shrinking import prune_french_context
from smt.base import parallel
from smt.base.errors import ModelError
from smt.french import TAGS
from smt.maxent.bank import ABSENT, MAX_OUTCOMES
from smt.phrases.context import FrenchContextModels
from smt.phrases.context_keys import OTHER, extend_key
from smt.phrases.context_training import FrenchEvents
from smt.store import ModelFolder, Part, write_model
from smt.text.corpus import END, START
from tests.linked import linked

TAG_OF = {"avion": "NOUN", "police": "NOUN", "?": "PUNCT", ".": "PUNCT"}


def tags_of(words):
    return np.array([TAGS.index(TAG_OF.get(word, "X")) for word in words], np.uint8)


def tagged(corpus):
    return corpus, tags_of(corpus.french.vocabulary.decode(corpus.french.ids))


def pair(chance):
    """A far noun decides "vol", and the closing mark decides whether "tu" brings "do" along."""
    topic, mark = chance.choice(["avion", "police"]), chance.choice("?.")
    filler = " ".join(chance.choices("abcdef", k=9))
    english = f"do you {'flight' if topic == 'avion' else 'theft'}"
    return f"tu y vol {filler} {topic} {mark}", english, "0-1 2-2" + " 0-0" * (mark == "?")


@pytest.fixture(scope="module")
def corpus():
    chance = random.Random(0)
    return linked([pair(chance) for _ in range(1500)])


@pytest.fixture(scope="module", params=[300, 1400], ids=["lbfgs", "adagrad"])
def models(corpus, request):
    return FrenchContextModels.train(*tagged(corpus.select(slice(request.param))))


def p(models, corpus, french, j, english):
    ids = corpus.french.vocabulary.encode(french.split())
    key = reduce(extend_key, corpus.english.vocabulary.encode(english.split()).tolist(), 0)
    first, keys = models.bank.first_outcome, models.bank.outcome
    y = keys[first[ids[j]] : first[ids[j] + 1]].tolist().index(key)
    return np.exp(models.predict(ids, tags_of(french.split()))[j, y])


def test_far_words_decide_the_translation(corpus, models):
    plane, police = "tu y vol a b c d e f a b c avion ?", "tu y vol a b c d e f a b c police ."
    assert (
        p(models, corpus, plane, 2, "flight") > 0.8 > 0.2 > p(models, corpus, police, 2, "flight")
    )
    assert (
        p(models, corpus, plane, 0, "do you") > 0.8 > 0.2 > p(models, corpus, police, 0, "do you")
    )
    assert p(models, corpus, plane, 1, "") > 0.99


def test_events_are_the_linked_words_in_order():
    corpus, tags = tagged(linked([("a b c", "x y z", "0-2 0-0 2-1"), ("d", "x", "")]))
    events = FrenchEvents.of(corpus, tags, corpus.french_classes)
    x, y, z = corpus.english.vocabulary.encode("xyz").tolist()
    assert events.observed[:3].tolist() == [extend_key(extend_key(0, x), z), 0, extend_key(0, y)]
    assert events.words[3] < 0  # a pair that was not aligned is no evidence that "d" is dropped


@given(*[st.lists(st.integers(0, 200_000), max_size=7)] * 2)
def test_other_tuples_have_other_keys(first, second):
    keys = [reduce(extend_key, words, 0) for words in (first, second)]
    assert (keys[0] == keys[1]) == (first == second)
    assert OTHER not in keys


@given(
    st.lists(st.tuples(st.integers(3, 9), st.sampled_from(TAGS)), min_size=1, max_size=50),
    st.data(),
)
def test_the_keys_against_a_plain_reading(sentence, data):
    j = data.draw(st.integers(0, len(sentence) - 1))
    ids, tags = map(list, zip(*sentence, strict=True))
    around = np.array([4, *ids, 4], np.int32)  # other sentences' words must not be seen
    numbers = np.array([TAGS.index(tag) for tag in ["NOUN", *tags, "VERB"]], np.uint8)
    offsets = np.cumsum([0, 1, len(ids), 1])
    events = FrenchEvents(
        around, numbers, np.arange(10, dtype=np.int32), offsets, None, None, np.zeros((0, 0))
    )
    [row] = events.contexts(np.array([j + 1], np.int32)).tolist()
    keys = [divmod(key, 1 << 24) for key in row if key != ABSENT]
    assert len(set(keys)) == len(keys)
    padded = [START, START, *ids, END, END]
    assert [value for _, value in keys[:4]] == padded[j : j + 2] + padded[j + 3 : j + 5]
    verbs = [w for w, tag in sentence[j + 1 : j + 9] if tag == "VERB"]
    assert keys[14] == (14, [*verbs, END][0])
    nearest_first = sorted(range(len(ids)), key=lambda k: abs(k - j))[1:]
    content = [
        (19 + (abs(k - j) > 4), ids[k])
        for k in nearest_first
        if tags[k] in ("NOUN", "PROPN", "VERB", "ADJ") and abs(k - j) <= 40
    ]
    assert keys[19:] == list(dict.fromkeys(content))[:10]


@given(st.lists(st.tuples(st.integers(0, 15), st.integers(0, len(TAGS) - 1)), max_size=30))
def test_any_sentence_gives_distributions(models, sentence):
    ids, tags = np.array(sentence, int).reshape(-1, 2).T
    log_p = models.predict(ids, tags)
    assert log_p.shape == (len(ids), MAX_OUTCOMES)
    for row, n in zip(log_p, np.diff(models.bank.first_outcome)[ids], strict=True):
        assert np.exp(row[:n]).sum() == pytest.approx(min(n, 1), abs=1e-5)
        assert not row[n:].any()


def test_a_sentence_scores_as_it_does_in_a_corpus(corpus, models):
    found = models.likelihoods(*tagged(corpus.select([1499])))[corpus.french.vocabulary.id("vol")]
    french, english = (
        side.vocabulary.decode(side[1499]) for side in (corpus.french, corpus.english)
    )
    assert np.exp(found.with_context) == pytest.approx(
        p(models, corpus, " ".join(french), 2, english[2])
    )


def test_a_rare_word_does_not_learn_noise():
    chance = random.Random(1)
    lines = (" ".join(chance.choices("abcdefghijkl", k=4)) for _ in range(2000))
    corpus = linked([(f"mot {line}", chance.choice("xyz"), "0-0") for line in lines])
    models = FrenchContextModels.train(*tagged(corpus.select(slice(60))))
    found = models.likelihoods(*tagged(corpus.select(slice(60, None))))
    assert found[corpus.french.vocabulary.id("mot")].bits_gained > -0.15


def test_pruning_keeps_what_decides(corpus, models, tmp_path):
    write_model(tmp_path / "m", {"c": prune_french_context(models, 8).to_arrays()}, packed=True)
    small = FrenchContextModels.from_part(
        ModelFolder(tmp_path / "m").part("c"), len(models.classes)
    )
    assert len(small.bank.weight) == 8 < len(models.bank.weight)
    assert p(small, corpus, "tu y vol a b c d e f a b c avion ?", 2, "flight") > 0.75


def test_bad_arguments_never_reach_a_kernel(corpus, models):
    for ids, tags in ([999], [0]), ([-1], [0]), ([3], [99]), ([3, 3], [0]):
        with pytest.raises(ValueError, match="need"):
            models.predict(np.array(ids), np.array(tags))
    with pytest.raises(ValueError, match="a tag for each"):
        FrenchContextModels.train(corpus, np.zeros(3, np.uint8))
    with pytest.raises(ModelError, match="damaged"):
        FrenchContextModels.from_part(Part(models.to_arrays()), len(models.classes) + 1)


@pytest.mark.parametrize("pairs", [[], [("a", "b", "0-0")], [("a", "", "")] * 50])
def test_a_tiny_corpus_gives_an_empty_bank(pairs):
    models = prune_french_context(FrenchContextModels.train(*tagged(linked(pairs))), 10)
    models = FrenchContextModels.from_part(Part(models.to_arrays()), len(models.classes))
    assert not models.predict(np.array([0]), np.array([0])).any()


def test_the_same_bytes_for_any_number_of_workers(corpus):
    twice, found = tagged(corpus.select(np.arange(3000) % 1500)), []
    for jobs in 1, 2:
        with parallel.workers(jobs):
            arrays = FrenchContextModels.train(*twice).to_arrays()
        found.append([each.tobytes() for each in arrays.values()])
    assert found[0] == found[1]
