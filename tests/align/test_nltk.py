"""NLTK as an oracle for Models 1 to 3 and the AER, and the conversions to and from its classes."""

import math
from collections import defaultdict

import numpy as np
import pytest
from nltk.translate import (
    AlignedSent,
    Alignment,
    IBMModel,
    IBMModel1,
    IBMModel2,
    IBMModel3,
    PhraseTable,
    alignment_error_rate,
)
from nltk.translate.ibm_model import AlignmentInfo

import smt
from smt.align import NULL, Aligner, Gold, Links, fertility, ibm
from smt.align.grid import Emissions, Grid
from smt.align.model4_tables import MAX_FERTILITY, D
from smt.nltk import from_aligned_sents, from_phrase_table, to_aligned_sents, to_phrase_table
from smt.text import Corpus


def random_pairs(rng, size):
    """No word is repeated in a sentence, since NLTK would count it once."""
    return [
        AlignedSent(*(rng.permutation(list(side))[: rng.integers(2, 6)].tolist() for side in sides))
        for sides in [("abcdef", "UVWXYZ")] * size
    ]


def one_pair(seed):
    """A pair with a random t, as NLTK holds it and as our E-steps take it."""
    rng = np.random.default_rng(seed)
    [pair] = random_pairs(rng, 1)
    french, english, _ = from_aligned_sents([pair])
    t = rng.uniform(0.01, 1, (len(pair.words), len(pair.mots))).astype(np.float32)
    null = rng.uniform(0.01, 1, len(french.vocabulary)).astype(np.float32)
    table = {
        f: dict(zip([None, *pair.mots], [float(null[id_]), *row], strict=True))
        for f, id_, row in zip(pair.words, french.ids, t.tolist(), strict=True)
    }
    emissions = Emissions(np.arange(t.size, dtype=np.int32), t.ravel(), null)
    return rng, pair, table, Grid.of(french, english), emissions


@pytest.mark.parametrize("iterations", [1, 4])
def test_model_1_learns_the_same(iterations):
    pairs = random_pairs(np.random.default_rng(0), 30)
    peer, (french, english, links) = IBMModel1(pairs, iterations), from_aligned_sents(pairs)
    ours = Aligner.train(
        french, english, "model1", agree=False, smooth=False, iterations=iterations
    )
    for e in [None, *"UVWXYZ"]:
        expected = {f: peer.translation_table[f][e] for f in "abcdef"}
        assert ours.translations(e) == pytest.approx(expected, abs=1e-5)
    assert list(ours.links(french, english, "forward")) == list(links)


@pytest.mark.parametrize("seed", range(5))
def test_model_2_has_the_same_posteriors_and_links(seed):
    """Our a(i|j,I,J) has fewer parameters than NLTK's, so NLTK is given its values."""
    rng, pair, t, grid, emissions = one_pair(seed)
    J, I = len(pair.words), len(pair.mots)
    weights, a = rng.uniform(0.1, 1, ibm.DISTANCES).astype(np.float32), defaultdict(dict)
    for j in range(J):
        row = weights[np.arange(I) - math.floor((j + 0.5) * I / J) + ibm.REACH]
        for i, share in enumerate([1, *(I * row / row.sum())]):
            a[i][j + 1] = {I: {J: float(share) / (I + 1)}}
    peer = IBMModel2([pair], 0, {"translation_table": t, "alignment_table": a})
    e, f = [None, *pair.mots], [None, *pair.words]
    p = np.array(
        [[peer.prob_alignment_point(i, j + 1, e, f) for i in range(I + 1)] for j in range(J)]
    )
    found, _ = ibm.expect(grid, emissions, weights)
    posteriors = np.c_[found.null, found.links.reshape(J, I)]
    assert posteriors == pytest.approx(p / p.sum(axis=1, keepdims=True), abs=1e-5)
    assert found.log_likelihood == pytest.approx(np.log(p.sum(axis=1)).sum(), abs=1e-4)
    best = enumerate(ibm.viterbi(grid, found).tolist())
    assert Links.from_pairs([best])[0] == Links.from_pairs([pair.alignment])[0]


@pytest.mark.parametrize("seed", range(5))
def test_model_3_has_the_same_peak_and_mass_around_it(seed, monkeypatch):
    monkeypatch.setattr(IBMModel, "MIN_PROB", 0.0)
    rng, pair, t, grid, emissions = one_pair(seed)
    J, I, classes = len(pair.words), len(pair.mots), np.zeros(9, np.int32)
    shapes = (9, MAX_FERTILITY + 1), (1, 1, 2 * D + 1), (1, D + 1), 2 * D + 1
    tables = (np.log(rng.uniform(0.1, 1, shape)).astype(np.float32) for shape in shapes)
    model = fertility.FertilityModel(*tables, classes, classes)
    n = [dict(zip(pair.mots, row, strict=True)) for row in np.exp(model.fertility[grid.e].T, None)]
    d = defaultdict(dict)
    for j in range(J):
        row = [model.absolute[j - math.floor((i + 0.5) * J / I) + D] for i in range(I)]
        d[j + 1] = [{I: {J: math.exp(each)}} for each in [0, *row]]  # NULL pays no distortion
    names = "translation_table", "alignment_table", "fertility_table", "p1", "distortion_table"
    peer = IBMModel3([pair], 0, dict(zip(names, (t, None, n, fertility.P1, d), strict=True)))

    start, guide = np.zeros(J, np.int32), np.ones(J * I, np.float32)
    found, a = fertility.expect(grid, emissions, model, False, start, guide)
    cepts = [(np.flatnonzero(a == i) + 1).tolist() for i in range(NULL, I)]
    peak = AlignmentInfo((0, *(a + 1).tolist()), [None, *pair.mots], [None, *pair.words], cepts)
    assert peer.hillclimb(peak) == peak
    mass = peer.prob_of_alignments(peer.neighboring(peak))
    assert found.log_likelihood == pytest.approx(math.log(mass), abs=1e-4)


def test_the_aer_of_a_corpus_is_nltks():
    rng = np.random.default_rng(0)
    found, sure, more = (
        [Alignment(map(tuple, rng.integers(0, 4, (5, 2)).tolist())) for _ in range(9)]
        for _ in range(3)
    )
    A, S, P = ({(s, *link) for s, row in enumerate(x) for link in row} for x in (found, sure, more))
    aer = Gold.from_pairs(sure, more).score(found).aer
    assert aer == pytest.approx(100 * alignment_error_rate(S, A, S | P))


@pytest.mark.parametrize("link", [(1, None), (1, NULL), (None, 1), (NULL, 1)])
def test_a_link_to_nothing_is_no_link(link):
    assert Gold.from_pairs([[(0, 0)]]).score([[(0, 0), link]]).aer == 0
    assert Gold.from_pairs([[(0, 0), link]]).score([[(0, 0)]]).aer == 0


@pytest.mark.parametrize(
    "rows", [[[(0, -2)]], [[(0, 1 << 15)]], [[(0, 0.5)]], [(0, 1)], ["0-1"], [["0-1"]]]
)
def test_what_is_no_position_is_refused(rows):
    with pytest.raises((TypeError, smt.SmtError), match=r"positions must|list of \(j, i\)"):
        Links.from_pairs(rows)


def test_aligned_sents_come_back():
    links = Alignment([(0, 0), (1, None), (2, 1)])
    pairs = [AlignedSent(["il", "ne", "dort"], ["he", "sleeps"], links), AlignedSent([], ["no"])]
    back = to_aligned_sents(*from_aligned_sents(iter(pairs)))
    assert [(s.words, s.mots) for s in back] == [(s.words, s.mots) for s in pairs]
    assert [s.alignment for s in back] == [{(0, 0), (2, 1)}, set()]
    with pytest.raises(smt.SmtError, match="outside pair 1"):
        to_aligned_sents([["a"]], [["b"]], [[(0, 1)]])


def test_the_phrase_table_is_the_exported_one(toy_model, tmp_path):
    smt.export(toy_model, "phrases", tmp_path / "table")
    rows = [line.split(" ||| ") for line in (tmp_path / "table").read_text("utf-8").splitlines()]
    expected = {(f, e): float(p.split()[2]) for f, e, p, *_ in rows if "&" not in f + e}
    table = to_phrase_table(Corpus.from_lines([f"zzz {f}" for f, _ in expected], None), toy_model)
    found = {
        (" ".join(f), " ".join(e)): math.exp(log_p)
        for f in table.src_phrases
        for e, log_p in table.translations_for(f)
    }
    assert len(found) > 50
    assert found == pytest.approx(expected, rel=1e-5)


def test_a_phrase_table_becomes_a_glossary(toy_model):
    table = PhraseTable()
    table.add(("le", "chat"), ("a", "cat"), -2.0)
    table.add(("le", "chat"), ("our", "tomcat"), -1.0)
    translator = smt.Translator(toy_model, glossary=from_phrase_table(table))
    assert "our tomcat" in translator.translate("le chat dort").lower()
