"""The two learners, on an invented corpus whose rules are known."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from sklearn.linear_model import LogisticRegression

from smt.align.links import NULL, AlignedCorpus, Links
from smt.base.errors import ModelError, SmtError
from smt.french import TAGS, Analyzer, Reorderer, Segmenter, find_interchanges
from smt.french.decision_training import (
    BIAS,
    DecisionSettings,
    Examples,
    train_decision,
)
from smt.french.reorderer import swapped_order
from smt.maxent.templates import Attributes
from smt.store import Part, write_model
from smt.text.corpus import UNKNOWN, Corpus

NOUNS = ("taux", "bureau", "pays", "conflit", "intérêt", "poste", "origine", "chat")
TAG_OF = dict.fromkeys(NOUNS, "NOUN") | {"le": "DET", "de": "ADP", "d'": "ADP", "noir": "ADJ"}
# Each block of French, and the English position of its words within the block.
BLOCKS = {
    "le taux d' intérêt": [0, 2, NULL, 1],
    "le bureau de poste": [0, 2, NULL, 1],
    "le pays d' origine": [0, 1, 2, 3],
    "le conflit d' intérêt": [0, 1, 2, 3],
    "le chat noir": [0, 2, 1],
    "voit": [0],
}


def tags_of(words):
    return np.uint8([TAGS.index(TAG_OF.get(word, "VERB")) for word in words])


def aligned(pairs):
    """A corpus and its tags, from (French words, English position of each) pairs."""
    french = Corpus.from_tokens(words for words, _ in pairs)
    english = Corpus.from_tokens(["word"] * (max(a, default=0) + 1) for _, a in pairs)
    corpus = AlignedCorpus(
        french,
        english,
        np.int32([i for _, a in pairs for i in a]),
        Links.from_pairs([(j, i) for j, i in enumerate(a) if i != NULL] for _, a in pairs),
        np.arange(len(french.vocabulary), dtype=np.int32) % 3,
        np.zeros(len(english.vocabulary), np.int32),
    )
    return corpus, tags_of(french.vocabulary.decode(french.ids))


@pytest.fixture(scope="module")
def corpus():
    pairs = []
    for blocks in np.random.default_rng(0).choice(list(BLOCKS), (400, 4)).tolist():
        a = []
        for block in blocks:
            start = max(a, default=-1) + 1
            a += [NULL if i == NULL else start + i for i in BLOCKS[block]]
        pairs.append((" ".join(blocks).split(), a))
    return aligned(pairs)


@pytest.fixture(scope="module", params=["paper", "best"])
def segmenter(request, corpus):
    return Segmenter.train(*corpus, preset=request.param)


@pytest.fixture(scope="module", params=["paper", "best"])
def reorderer(request, corpus):
    return Reorderer.train(*corpus, preset=request.param)


@pytest.fixture(scope="module")
def model(corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("french") / "model"
    parts = {"segmenter": Segmenter.train(*corpus), "reorderer": Reorderer.train(*corpus)}
    write_model(folder, {name: part.to_arrays() for name, part in parts.items()}, packed=True)
    return folder


def encoded(corpus, text):
    return corpus[0].french.vocabulary.encode(text.split()), tags_of(text.split())


def test_a_selected_decision_is_logistic_regression_on_its_features():
    random = np.random.default_rng(0)
    values = random.integers(0, 4, 2000).astype(np.int32)
    answers = random.random(2000) < np.array([0.1, 0.4, 0.4, 0.9])[values]
    text = Attributes(np.array([0, 2000]))
    text.add("v", values, list("abcd"))
    settings = DecisionSettings(
        (BIAS, "v[0]"), 2000, min_count=1, sigma2=2.0, max_features=2, select=True
    )
    decision = train_decision(settings, Examples(text, np.arange(2000), answers), seed=0)
    assert set(decision.growth.features) == {"v[0]=a", "v[0]=d"}
    features = np.column_stack([values >= 0, values == 0, values == 3])
    oracle = LogisticRegression(C=2.0, fit_intercept=False).fit(features, answers)
    p = np.exp(decision.log_probabilities(text))
    assert p == pytest.approx(oracle.predict_proba(features)[:, 1], abs=0.005)


def test_the_segmenter_learns_where_the_rifts_are(corpus, segmenter):
    sentence = encoded(corpus, "le chat noir voit le taux d' intérêt voit")
    p = np.exp(segmenter.rift_log_probabilities(*sentence))
    assert (p > 0.5).tolist() == [1, 0, 0, 1, 1, 0, 0, 0, 1]
    assert segmenter.cuts(*sentence, max_length=5).tolist() in ([4, 9], [5, 9])
    assert segmenter.cuts(*sentence, max_length=8, bonus=0.7).tolist() == [1, 4, 5, 9]
    assert segmenter.cuts(*sentence, bonus=0.7).tolist() == [9]


def test_selection_stops_where_the_withheld_likelihood_peaks():
    random = np.random.default_rng(0)
    words = random.integers(0, 150, (300, 6)).astype(str).tolist()
    noise = aligned([(each, random.permutation(6).tolist()) for each in words])
    growth = Segmenter.train(*noise, preset="paper").decision.growth
    assert growth.n_kept == growth.withheld.argmax() < len(growth.features)
    assert growth.training[-1] > growth.training[growth.n_kept]


def test_pairs_without_links_teach_the_segmenter_nothing():
    linked = [(["le", "chat", "voit"], [0, 1, 2])] * 50
    plain = Segmenter.train(*aligned(linked))
    mixed = Segmenter.train(*aligned(linked + [(["le", "chat", "voit"], [NULL] * 3)] * 50))
    assert mixed.decision.weights.tolist() == plain.decision.weights.tolist()


@given(st.lists(st.sampled_from([UNKNOWN, 3, 4, 5, 9, 10**6]), max_size=60), st.integers(1, 12))
def test_segments_cover_the_sentence_within_the_limit(segmenter, ids, limit):
    ends = segmenter.cuts(np.int32(ids), np.zeros(len(ids), np.uint8), limit)
    lengths = np.diff(ends, prepend=0)
    assert lengths.sum() == len(ids)
    assert ((lengths >= 1) & (lengths <= limit)).all()


def test_events_need_two_nouns_with_english_words_of_their_own():
    phrase = ["bureau", "de", "poste"]
    pairs = [
        (phrase, [1, NULL, 0]),
        (phrase, [0, 1, 2]),
        (phrase, [0, 0, 0]),
        (phrase, [NULL, 0, 1]),
        (["chat", "de"], [0, 1]),  # a phrase does not run into the next sentence
        ([], []),
        (["taux", "d'", "intérêt", "de", "poste", "de", "voit"], [1, NULL, 0, 2, 3, 4, 5]),
    ]
    left, interchanged = find_interchanges(*aligned(pairs))
    assert left.tolist() == [0, 3, 14, 16]
    assert interchanged.tolist() == [True, False, True, False]


def test_the_reorderer_learns_which_nouns_swap(reorderer):
    words = ["voit", "taux", "d'", "intérêt", "le", "conflit", "d'", "intérêt"]
    found = reorderer.candidates(words, tags_of(words))
    assert [(left, p > 0.5) for left, p in found] == [(1, True), (5, False)]
    assert reorderer.candidates([], tags_of([])) == []
    p = reorderer.probabilities([words], tags_of(words), np.array([1, 5]))
    assert p.tolist() == [p for _, p in found]


def test_suffixes_and_classes_reach_nouns_never_seen():
    phrases = [(f"{c}{k}age", f"{k}{c}", [1, NULL, 0]) for c in "abc" for k in range(30)]
    phrases += [(f"{c}{k}tion", f"{c}{k}", [0, 1, 2]) for c in "abc" for k in range(30)]
    corpus, _ = aligned([([left, "de", right], a) for left, right, a in phrases])
    tags = tags_of(["chat", "de", "chat"])
    best = Reorderer.train(corpus, np.tile(tags, len(phrases)))
    [(_, age)], [(_, tion)] = (best.candidates([w, "de", "z"], tags) for w in ("z1age", "ration"))
    assert age > 0.5 > tion


@pytest.mark.parametrize(
    ("candidates", "order"),
    [
        ([], [0, 1, 2, 3, 4, 5, 6]),
        ([(1, 0.5)], [0, 1, 2, 3, 4, 5, 6]),
        ([(1, 0.9), (3, 0.2)], [0, 3, 1, 4, 5, 6]),
        ([(1, 0.2), (3, 0.9)], [0, 1, 2, 5, 3, 6]),
        ([(1, 0.9), (3, 0.9)], [0, 5, 3, 1, 6]),
        ([(0, 0.9), (4, 0.9)], [2, 0, 3, 6, 4]),
    ],
)
def test_the_hard_swap(candidates, order):
    assert swapped_order(7, candidates) == order


@pytest.mark.parametrize("preset", ["paper", "best"])
@pytest.mark.parametrize(
    "pairs", [[], [([], [])], [(["voit"], [0])], [(["chat", "de", "chat"], [0, 1, 2])]]
)
def test_a_corpus_with_next_to_no_events_gives_harmless_models(pairs, preset):
    segmenter, reorderer = (
        kind.from_part(Part(kind.train(*aligned(pairs), preset=preset).to_arrays()))
        for kind in (Segmenter, Reorderer)
    )
    words = ["bureau", "de", "poste"] * 7
    assert len(segmenter.cuts(np.zeros(21, np.int32), tags_of(words))) == 3
    assert swapped_order(21, reorderer.candidates(words, tags_of(words))) == list(range(21))


def test_a_stored_model_answers_as_a_fresh_one(corpus, model):
    text, stored = "le bureau de poste voit le chat noir", Analyzer(model)
    sentence = encoded(corpus, text)
    fresh = Segmenter.train(*corpus).rift_log_probabilities(*sentence)
    assert stored.segmenter.rift_log_probabilities(*sentence).tolist() == fresh.tolist()
    fresh = Reorderer.train(*corpus).candidates(text.split(), sentence[1])
    assert stored.reorderer.candidates(text.split(), sentence[1]) == fresh


@pytest.mark.parametrize("name", ["weights", "common.classes", "predicates.keys"])
def test_a_damaged_part_is_refused(segmenter, name):
    arrays = segmenter.to_arrays()
    with pytest.raises(ModelError, match="damaged"):
        Segmenter.from_part(Part({**arrays, name: arrays[name][:-1]}))


@pytest.mark.parametrize("kind", [Segmenter, Reorderer])
def test_wrong_arguments_are_named(corpus, kind):
    with pytest.raises(SmtError, match="choose from paper, best"):
        kind.train(*corpus, preset="fast")
    with pytest.raises(ValueError, match="one tag for each"):
        kind.train(corpus[0], corpus[1][1:])


def test_smt_segment_loses_and_moves_no_word(smt, model):
    text = "Le Chat noir voit le taux d’intérêt et le bureau de poste.\n\nOui.\n"
    lines = smt("segment", "-m", model, "--max-length", 4, stdin=text).out.split("\n")
    segments = [segment.split() for segment in lines[0].split(" ||| ")]
    assert max(map(len, segments)) <= 4
    assert lines[0].replace(" |||", "") == (
        "Le Chat noir voit le taux d' intérêt et le bureau de poste ."
    )
    assert lines[1:] == ["", "Oui .", ""]


def test_smt_reorder_swaps_and_explains(smt, model):
    text = "Le Bureau de poste ferme.\n\nLe pays d'origine\n"
    assert smt("reorder", "-m", model, stdin=text).out == (
        "Le poste Bureau ferme .\n\nLe pays d' origine\n"
    )
    first, _, last = smt("reorder", "-m", model, "--explain", stdin=text).out.splitlines()
    assert first.startswith("Le poste Bureau ferme .\tBureau de poste: p(interchange) = 0.9")
    assert last.startswith("Le pays d' origine\tpays d' origine: p(interchange) = 0.0")


@pytest.mark.parametrize("command", ["segment", "reorder"])
def test_the_commands_refuse_a_wrong_model_and_keep_their_input(smt, model, tmp_path, command):
    text = tmp_path / "text"
    text.write_text("Oui.\n")
    assert "is also an input" in smt(command, text, "-m", model, "-o", text).err
    write_model(tmp_path / "other", {})
    outcome = smt(command, text, "-m", tmp_path / "other", "-o", tmp_path / "out")
    assert outcome.code == 1
    assert f"has no {command}er" in outcome.err
    assert not (tmp_path / "out").exists()
