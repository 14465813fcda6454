from itertools import islice

import numpy as np
import pytest

from smt.align import (
    NULL,
    AlignedCorpus,
    Aligner,
    Gold,
    Links,
    align_corpus,
    aligner,
    corpus_from_links,
    read_gold,
    schedule,
)
from smt.base import parallel
from smt.base.errors import ModelError, SmtError, SmtWarning
from smt.store import Part
from smt.text.corpus import Corpus
from smt.text.lines import read_lines

METHODS = ["model1", "model2", "hmm", "model3", "model4"]


def corpus(*lines):
    return Corpus.from_tokens([line.split() for line in lines])


@pytest.fixture(scope="module")
def toy():
    """A language of nouns, some with an adjective that French puts second, and its true links."""
    rng = np.random.default_rng(0)
    french, english, links = [], [], []
    for _ in range(300):
        f, e, row = [], [], []
        for noun in rng.choice(40, rng.integers(1, 6), replace=False):
            n, adjective = len(f), rng.integers(30)
            if adjective < 10:
                f += [f"n{noun}", f"a{adjective}"]
                e += [f"j{adjective}", f"s{noun}"]
                row += [(n, n + 1), (n + 1, n)]
            else:
                f, e, row = [*f, f"n{noun}"], [*e, f"s{noun}"], [*row, (n, n)]
        french.append(f)
        english.append(e)
        links.append(row)
    truth = Links.from_pairs(links)
    return Corpus.from_tokens(french), Corpus.from_tokens(english), Gold(truth, truth)


def as_bytes(arrays):
    return {name: array.tobytes() for name, array in arrays.items()}


@pytest.mark.parametrize("method", METHODS)
def test_each_method_learns_the_toy_language_and_survives_saving(toy, method, tmp_path):
    french, english, gold = toy
    trained = Aligner.train(french, english, method)
    found = trained.align(french, english)
    for how in ("posterior", "forward", "reverse"):
        assert gold.score(found.links(how)).aer < 3
    trained.save(tmp_path / "model")
    again = Aligner.load(tmp_path / "model").align(french, english)
    assert as_bytes(again.candidates.to_arrays()) == as_bytes(found.candidates.to_arrays())
    for marks in ("forward", "reverse", "posterior"):
        assert getattr(again, marks).tolist() == getattr(found, marks).tolist()
    assert as_bytes(trained.links(french, english).to_arrays()) == as_bytes(
        found.links().to_arrays()
    )


@pytest.mark.parametrize("method", ["hmm", "model4"])
def test_the_same_bytes_for_any_number_of_jobs(toy, method, monkeypatch):
    monkeypatch.setattr(aligner, "BATCH_CELLS", 700)
    monkeypatch.setattr(schedule, "LEAST_SAMPLE", 50)
    results = []
    for jobs in (1, 3):
        with parallel.workers(jobs):
            trained = Aligner.train(*toy[:2], method)
            aligned = align_corpus(*toy[:2], trained)
        results.append((as_bytes(trained.to_arrays()), as_bytes(aligned.to_arrays())))
    assert results[0] == results[1]
    assert toy[2].score(aligned.links).aer < 3


def test_batches_add_up_to_the_whole(toy, monkeypatch):
    whole = Aligner.train(*toy[:2], smooth=False, iterations=2).history
    monkeypatch.setattr(aligner, "BATCH_CELLS", 300)
    cut = Aligner.train(*toy[:2], smooth=False, iterations=2).history
    assert [each.forward for each in cut] == pytest.approx([each.forward for each in whole], 1e-5)


@pytest.mark.parametrize("method", ["hmm", "model4"])
def test_new_words_align_by_place_and_by_spelling(toy, method):
    trained = Aligner.train(*toy[:2], method)
    french = corpus("n1 inconnu n2", "n3 québec 1867")
    english = corpus("s1 stranger s2", "s3 1867 quebec")
    links = trained.links(french, english)
    assert links[0] == [(0, 0), (1, 1), (2, 2)]
    assert links[1] == [(0, 0), (1, 2), (2, 1)]


def test_empty_and_long_pairs_keep_their_place_without_links():
    french, english = corpus("a b", "", "a b a b", "b", "a"), corpus("a b", "a", "a b", "b", "")
    with pytest.warns(SmtWarning, match="over 3 tokens.*line 3"):
        aligned = align_corpus(french, english, max_length=3)
    assert [aligned.links[s] for s in range(5)] == [[(0, 0), (1, 1)], [], [], [(0, 0)], []]
    assert aligned.a.tolist() == [0, 1, *[NULL] * 4, 0, NULL]
    assert align_corpus(french, english, max_length=4).links[2]


@pytest.mark.parametrize(
    ("french", "english", "settings", "message"),
    [
        (["a", "b"], ["a"], {}, "2 French sentences but 1"),
        (["a", ""], ["", "a"], {}, "no pair has"),
        ([], [], {}, "no pair has"),
        (["a"], ["a"], {"method": "model5"}, "choose from model1"),
        (["a"], ["a"], {"iterations": 0}, "1 or more"),
        (["a"], ["a"], {"max_length": 10**6}, "from 1 to 5000"),
        (["a"], ["a"], {"method": "model4", "classes": (np.zeros(1, int),) * 2}, "needs a class"),
    ],
)
def test_refusals(french, english, settings, message):
    with pytest.raises(SmtError, match=message):
        Aligner.train(corpus(*french), corpus(*english), **settings)


def test_classes_may_be_lists():
    text, classes = [["a", "b"], ["a"]], [0, 0, 0, 1, 2]
    model = Aligner.train(text, text, "model4", iterations=1, classes=(classes, classes))
    assert model.links(text, text)[0] == [(0, 0), (1, 1)]


def test_a_damaged_model_is_refused(toy):
    arrays = Aligner.train(*toy[:2], "model4").to_arrays()
    for name, array in arrays.items():
        if name.endswith("words"):
            continue
        damaged = [array[..., :-1]]
        if array.dtype.kind != "u":
            damaged.append(np.full_like(array, np.nan if array.dtype.kind == "f" else 10**6))
        for wrong in damaged:
            with pytest.raises(ModelError):
                Aligner.from_part(Part(arrays | {name: wrong}))


def test_a_users_links_give_each_french_word_its_rarest_english_word():
    french, english = corpus("au marché hier", "à le"), corpus("the to market", "the")
    links = Links.from_pairs([[(0, 0), (0, 1), (1, 2)], [(1, 0)]])
    aligned = corpus_from_links(french, english, links)
    assert aligned.a.tolist() == [1, 2, NULL, NULL, 0]
    with pytest.raises(SmtError, match="1-1 lies outside pair 2"):
        corpus_from_links(french, english, Links.from_pairs([[], [(1, 1)]]))
    assert AlignedCorpus.from_part(Part(aligned.to_arrays())).links[0] == links[0]
    with pytest.raises(ModelError, match="outside its pair"):
        AlignedCorpus.from_part(Part(aligned.to_arrays() | {"a": np.ones(5, np.int32)}))


def test_aer_on_a_slice_of_the_hansards(data):
    sides = []
    for language in ("fr", "en"):
        lines = islice(read_lines(data / "hansards" / f"train.{language}.xz"), 10_000)
        gold_lines = read_lines(data / "naacl2003" / f"test.{language[0]}")
        training = Corpus.from_lines(lines, language).sentences()
        sides.append(Corpus.from_tokens([*training, *map(str.split, gold_lines)]).lower())
    gold = read_gold(data / "naacl2003" / "test.wa.nonullalign")
    links = Aligner.train(*sides).links(*(side.select(gold.locate(*sides)) for side in sides))
    assert gold.score(links).aer < 8.4  # Liang et al.'s joint HMM with as many pairs
