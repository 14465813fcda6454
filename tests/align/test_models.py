"""Every model against the enumeration of its alignments, written from the formulas alone."""

import math
from collections import Counter, defaultdict
from itertools import pairwise, product

import numpy as np
import pytest

from smt.align import NULL, Aligner, em, fertility, hmm, ibm
from smt.align.grid import Emissions, Grid
from smt.align.model4 import Counts, count_events, estimate_tables
from smt.align.model4_tables import D, Model4Tables
from smt.store import Part
from smt.text.corpus import START, Corpus

# Some English sides are longer than the HMM's reach, so that the shared far jumps are exercised.
SHAPES = [(3, 2), (1, 1), (2, 17), (4, 3), (3, 9), (1, 5)]
WORDS = 8


def corpus(*lines):
    return Corpus.from_tokens([line.split() for line in lines])


def random_case(seed, shapes=SHAPES, reverse=False):
    """A grid in which e generates f, its emissions, and each pair's (f, e, cells)."""
    rng = np.random.default_rng(seed)
    f, e = (
        Corpus.from_tokens([list(rng.choice(list("abcde"), n)) for n in lengths])
        for lengths in zip(*shapes, strict=True)
    )
    grid = Grid.of(e, f).reverse() if reverse else Grid.of(f, e)
    size = grid.cell_offsets[-1]
    t, null = (rng.uniform(0.01, 1, n).astype(np.float32) ** 3 for n in (size, WORDS))
    pairs = []
    for s, (J, I) in enumerate(shapes):
        cells = np.arange(*grid.cell_offsets[s : s + 2])
        pairs.append((f[s], e[s], cells.reshape(I, J).T if reverse else cells.reshape(J, I)))
    return grid, Emissions(np.arange(size, dtype=np.int32), t, null), pairs, rng


def translation(emissions, f, cells, a):
    return math.prod(
        float(emissions.null[f[j]] if i == NULL else emissions.t[cells[j, i]])
        for j, i in enumerate(a)
    )


def alignments(f, e):
    return product(range(NULL, len(e)), repeat=len(f))


def check_posteriors(found, pairs, joint, best=None):
    """`joint` has p(F,A|E) for each pair and alignment."""
    links, null = np.zeros(len(found.links)), []
    for (f, _, cells), p in zip(pairs, joint, strict=True):
        total = sum(p.values())
        for a, j in product(p, range(len(f))):
            if a[j] != NULL:
                links[cells[j, a[j]]] += p[a] / total
        null += [sum(p[a] for a in p if a[j] == NULL) / total for j in range(len(f))]
    assert found.links == pytest.approx(links, abs=1e-5)
    assert found.null == pytest.approx(null, abs=1e-5)
    assert found.log_likelihood == pytest.approx(sum(np.log(sum(p.values())) for p in joint), 1e-5)
    if best is not None:
        assert best.tolist() == [i for p in joint for i in max(p, key=p.get)]


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("model", [1, 2])
def test_models_1_and_2(model, reverse):
    grid, emissions, pairs, rng = random_case(1, [*SHAPES, (2, 30)], reverse)
    weights = rng.uniform(0.1, 1, ibm.DISTANCES).astype(np.float32) if model == 2 else None

    def distance(j, i, J, I):
        return int(np.clip(i - math.floor((j + 0.5) * I / J), -ibm.REACH, ibm.REACH)) + ibm.REACH

    def prior(j, i, J, I):
        if i == NULL or model == 1:
            return 1 / (I + 1)
        row = weights[[distance(j, k, J, I) for k in range(I)]]
        return I / (I + 1) * float(row[i] / row.sum())

    joint, taken = [], np.zeros(ibm.DISTANCES)
    for f, e, cells in pairs:
        p = {
            a: translation(emissions, f, cells, a)
            * math.prod(prior(j, i, len(f), len(e)) for j, i in enumerate(a))
            for a in alignments(f, e)
        }
        joint.append(p)
        for a, j in product(p, range(len(f))):
            taken[distance(j, a[j], len(f), len(e))] += (a[j] != NULL) * p[a] / sum(p.values())
    found, counts = ibm.expect(grid, emissions, weights)
    check_posteriors(found, pairs, joint, ibm.viterbi(grid, found))
    if model == 2:
        assert counts[0] == pytest.approx(taken, abs=1e-5)


def hmm_path(a, e, weights):
    """p(A|E), and the (word, column) of each jump."""
    p, jumps, here, end = 1.0, [], 0, len(e) + 1
    for i in [*a, len(e)]:
        if i == NULL:
            p *= hmm.P0
            continue
        word = e[here - 1] if here else START
        columns = np.clip(np.arange(1, end + 1) - here, -hmm.REACH, hmm.REACH) + hmm.REACH
        row = weights[word, columns] / np.bincount(columns)[columns]
        p *= (1 - hmm.P0) * row[i] / row.sum()
        jumps.append((word, columns[i]))
        here = i + 1
    return p, jumps


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_forward_backward_and_viterbi(seed, reverse):
    grid, emissions, pairs, rng = random_case(seed, reverse=reverse)
    weights = rng.uniform(0.05, 1, (WORDS, hmm.JUMPS)).astype(np.float32)
    joint, taken = [], np.zeros(weights.shape)
    for f, e, cells in pairs:
        paths = {a: hmm_path(a, e, weights) for a in alignments(f, e)}
        p = {a: paths[a][0] * translation(emissions, f, cells, a) for a in paths}
        joint.append(p)
        total = sum(p.values())
        for a in p:
            for jump in paths[a][1]:
                taken[jump] += p[a] / total
    found, counts = hmm.expect(grid, emissions, weights)
    check_posteriors(found, pairs, joint, hmm.viterbi(grid, emissions, weights))
    assert counts[0] == pytest.approx(taken, abs=1e-4)
    # Each departure offers jumps whose probabilities sum to 1.
    assert (counts[1] * weights).sum(axis=1) == pytest.approx(taken.sum(axis=1), abs=1e-4)


def test_a_long_pair_does_not_underflow():
    grid, emissions, _, _ = random_case(0, [(700, 600)])
    faint = emissions._replace(t=emissions.t * 1e-4, null=emissions.null * 1e-4)
    found, _ = hmm.expect(grid, faint, np.ones((WORDS, hmm.JUMPS), np.float32))
    usual, _ = hmm.expect(grid, emissions, np.ones((WORDS, hmm.JUMPS), np.float32))
    assert found.log_likelihood == pytest.approx(usual.log_likelihood + 700 * np.log(1e-4))
    assert np.abs(found.links - usual.links).max() < 1e-4


def fertility_probability(a, f, e, model, is_model4):
    """p(F,A|E) without its translation terms."""
    J, I, spawned = len(f), len(e), a.count(NULL)
    if 2 * spawned > J:
        return 0.0
    p1 = fertility.P1
    log_p = np.log(math.comb(J - spawned, spawned) * (1 - p1) ** (J - 2 * spawned) * p1**spawned)
    centre, previous = -1, -1
    for i in range(I):
        cept = [j for j in range(J) if a[j] == i]
        log_p += float(model.fertility[e[i], len(cept)])
        if not is_model4:
            log_p += np.log(math.factorial(len(cept)))
            log_p += sum(model.absolute[j - math.floor((i + 0.5) * J / I) + D] for j in cept)
        elif cept:
            log_p += model.head[previous, model.f_classes[f[cept[0]]], cept[0] - centre + D]
            log_p += sum(model.rest[model.f_classes[f[k]], k - j] for j, k in pairwise(cept))
            centre, previous = math.ceil(np.mean(cept)), model.e_classes[e[i]]
    return math.exp(log_p)


def neighbourhood(a, I):
    moves = {(*a[:j], i, *a[j + 1 :]) for j in range(len(a)) for i in range(NULL, I)}
    swaps = {
        tuple(a[k] if n == j else a[j] if n == k else a[n] for n in range(len(a)))
        for j, k in product(range(len(a)), repeat=2)
    }
    return moves | swaps


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("is_model4", [False, True])
def test_the_climb_ends_on_a_peak_and_weighs_its_neighbours(is_model4, reverse):
    grid, emissions, pairs, rng = random_case(2, [*SHAPES, (8, 3), (7, 7)], reverse)
    shapes = (WORDS, 10), (3, 2, 2 * D + 1), (2, D + 1), 2 * D + 1
    tables = (rng.uniform(-3, 0, shape).astype(np.float32) for shape in shapes)
    model = fertility.FertilityModel(*tables, *rng.integers(0, 2, (2, WORDS), np.int32))
    impossible_start = np.full(len(grid.f), NULL, np.int32)
    classes = model.f_classes, model.e_classes
    counts, expected = Counts.zeros(*classes), Counts.zeros(*classes)
    found, peaks = fertility.expect(
        grid, emissions, model, is_model4, impossible_start, np.ones_like(emissions.t), counts
    )
    joint = [
        {
            a: fertility_probability(a, f, e, model, is_model4)
            * translation(emissions, f, cells, a)
            for a in neighbourhood(tuple(peak.tolist()), len(e))
        }
        for (f, e, cells), peak in zip(pairs, np.split(peaks, grid.f_offsets[1:-1]), strict=True)
    ]
    check_posteriors(found, pairs, joint, peaks)
    for (f, e, _), p in zip(pairs, joint, strict=True):
        ends = [np.array([0, n]) for n in (len(f), len(e), len(f) * len(e))]
        alone = Grid(np.int32(f), ends[0], np.int32(e), *ends[1:], False)
        for a, weight in p.items():
            for total, events in zip(
                expected, count_events(alone, np.int32(a), *classes), strict=True
            ):
                total += weight / sum(p.values()) * events
    for ours, theirs in zip(counts, expected, strict=True):
        assert ours == pytest.approx(theirs, abs=0.02)  # negligible neighbours count as the peak


FRENCH = corpus("la maison", "la maison bleue", "la la fleur", "une fleur bleue", "fleur")
ENGLISH = corpus("the house", "the blue house", "the flower", "a blue flower", "a a flower")


def model1_posteriors(t, f, e):
    p = {a: math.prod(t[f[j], e[i] if i != NULL else None] for j, i in enumerate(a))
         for a in alignments(f, e)}  # fmt: skip
    posteriors = Counter()
    for a in p:
        posteriors.update(dict.fromkeys(enumerate(a), p[a] / sum(p.values())))
    return posteriors


@pytest.mark.parametrize("agree", [False, True])
def test_three_passes_of_em_give_the_enumerated_counts(agree):
    sides = FRENCH, ENGLISH
    t = [defaultdict(lambda: 1.0), defaultdict(lambda: 1.0)]
    for number in range(3):
        epsilon = em.DISAGREEMENT if agree and number else 1
        counts = [Counter(), Counter()]
        for s, d in product(range(len(FRENCH)), (0, 1)):
            f, e = sides[d][s], sides[1 - d][s]
            other = model1_posteriors(t[1 - d], e, f)
            for (j, i), p in model1_posteriors(t[d], f, e).items():
                if i == NULL:
                    counts[d][f[j], None] += p
                else:
                    counts[d][f[j], e[i]] += p * (epsilon + (1 - epsilon) * other[i, j])
        t = [{key: c[key] / sum(c[k] for k in c if k[1] == key[1]) for key in c} for c in counts]
    aligner = Aligner.train(FRENCH, ENGLISH, "model1", agree=agree, smooth=False, iterations=3)
    table = aligner.parameters.lexicon.counts
    assert len(table.e) == sum(e is not None for _, e in counts[0])
    for f, e, values in zip(table.f, table.e, table.values, strict=True):
        assert values == pytest.approx([counts[0][f, e], counts[1][e, f]], 1e-4)


def test_a_repeated_word_counts_twice():
    aligner = Aligner.train(corpus("x x y"), corpus("a"), "model1", smooth=False, iterations=1)
    counts = aligner.parameters.lexicon.counts.values[:, 0]
    assert counts / counts.sum() == pytest.approx([2 / 3, 1 / 3])


@pytest.mark.parametrize("method", ["model1", "model2", "hmm"])
@pytest.mark.parametrize("seed", range(4))
def test_one_way_likelihood_never_falls(method, seed):
    rng = np.random.default_rng(seed)
    french, english = (
        Corpus.from_tokens([list(map(str, rng.zipf(1.5, n) % 30)) for n in rng.integers(1, 25, 30)])
        for _ in range(2)
    )
    aligner = Aligner.train(french, english, method, agree=False, smooth=False, iterations=15)
    history = np.array([(i.forward, i.reverse) for i in aligner.history if i.model == method])
    assert (np.diff(history, axis=0) > -1e-3).all()
    assert (history[-1] > history[0] + 1).all()


@pytest.mark.parametrize("smooth", [False, True])
def test_translation_probabilities_sum_to_one(smooth):
    french = corpus("nation nationale 10", "nationales élections", "la nation", "la 10")
    english = corpus("national nation 10", "national elections", "the nation", "ten")
    lexicon = Aligner.train(french, english, smooth=smooth).parameters.lexicon
    every_word = [
        Corpus(np.arange(len(v), dtype=np.int32), np.array([0, len(v)]), v)
        for v in (french.vocabulary, english.vocabulary)
    ]
    _, forward, reverse = lexicon.look_up(Grid.of(*every_word))
    cells = forward.cells.reshape(len(french.vocabulary), -1)
    assert forward.t[cells].sum(axis=0) == pytest.approx(1, abs=1e-5)
    assert reverse.t[cells].sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert [forward.null.sum(), reverse.null.sum()] == pytest.approx([1, 1])


def test_model4_tables_count_by_hand_and_sum_to_one():
    french = corpus("le projet de loi a passé", "hors sujet", "")
    english = corpus("the bill did pass", "unaligned", "alone")
    a = np.array([0, 1, NULL, 1, 3, 3, NULL, NULL], np.int32)
    f_classes, e_classes = (np.arange(len(c.vocabulary), dtype=np.int32) for c in (french, english))
    f, e = french.vocabulary.id, english.vocabulary.id

    counts = count_events(Grid.of(french, english), a, f_classes, e_classes)
    fertilities = {(e("the"), 1), (e("bill"), 2), (e("did"), 0), (e("pass"), 2)}
    assert set(map(tuple, np.argwhere(counts.fertility))) == fertilities
    assert set(map(tuple, np.argwhere(counts.head))) == {
        (len(e_classes), f("le"), D + 1),
        (e("the"), f("projet"), D + 1),
        (e("bill"), f("a"), D + 2),
    }
    assert set(map(tuple, np.argwhere(counts.rest))) == {(f("loi"), 2), (f("passé"), 1)}
    assert counts.spawned.tolist() == [4, 1]

    tables = Model4Tables.from_part(Part(estimate_tables(counts).to_arrays()))
    for table in (tables.fertility, tables.head, tables.rest):
        assert np.abs(np.exp(table).sum(axis=-1) - 1).max() < 1e-5
    assert tables.p1 == pytest.approx(1.1 / 6)
    assert tables.fertility[e("bill"), 2] > tables.fertility[e("alone"), 2]
