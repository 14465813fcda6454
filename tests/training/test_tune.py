import numpy as np
import pytest
import sacrebleu
from hypothesis import given, strategies as st

from smt.base.errors import SmtError
from smt.training.mert import bleu, objective
from smt.training.mert.pool import Pool
from smt.training.mert.rounds import tune_weights

PIECES = [*"aab  .,-1'\"$(É\t\u00a0Σ", " the ", " a ", "&amp;", "&quot;", "<skipped>", "3.5"]
lines = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@given(st.lists(st.tuples(lines, lines), min_size=1, max_size=20))
def test_statistics_are_sacrebleus(pairs):
    references = [reference for _, reference in pairs] * 2
    hypotheses = [h for h, _ in pairs] + [f"{r} {h} {r}" for h, r in pairs]
    sentence = np.arange(len(references), dtype=np.int32)
    rows = bleu.statistics(hypotheses, sentence, bleu.tokenize_13a(references))
    for row, hypothesis, reference in zip(rows, hypotheses, references, strict=True):
        theirs = sacrebleu.corpus_bleu([hypothesis], [[reference]], lowercase=True)
        assert row.tolist() == [theirs.sys_len, theirs.ref_len, *theirs.counts, *theirs.totals]
    assert bleu.bleu(rows.sum(axis=0)) == pytest.approx(true_bleu(hypotheses, references))


def true_bleu(hypotheses, references):
    return sacrebleu.corpus_bleu(hypotheses, [references], lowercase=True, force=True).score


class Task:
    """Each slot of a sentence takes the right word, a wrong one, none or two.

    Two features see the right word through noise, one counts words, one is noise, one is constant.
    """

    def __init__(self, seed, sentences=150, scales=(1, 1, 1, 1, 1)):
        random = np.random.default_rng(seed)
        self.references = [" ".join(f"w{i}" for i in range(12))] * sentences
        self.options = [[f"w{i}", "wrong", "", f"w{i} more"] for i in range(12)]
        features = random.normal(size=(sentences, 12, 4, 5))
        features[..., 0] += [1.5, 0, 0, 1]
        features[..., 1] = 2 * features[..., 1] + [1.5, 0, 0, 1]
        features[..., 2] = [1, 1, 0, 2]
        features[..., 4] = 7
        self.features = features * scales

    def decode(self, weights, n=30):
        lists = []
        for slots in self.features:
            paths, scores = np.zeros((1, 0), int), np.zeros(1)
            for slot in slots @ weights:
                scores = (scores[:, None] + slot).ravel()
                best = np.argsort(-scores, kind="stable")[:n]
                paths, scores = np.column_stack([paths[best // 4], best % 4]), scores[best]
            strings = [" ".join(map(list.__getitem__, self.options, p)) for p in paths.tolist()]
            lists.append((strings, slots[np.arange(12), paths].sum(axis=1)))
        return lists

    def bleu(self, weights):
        return true_bleu([strings[0] for strings, _ in self.decode(weights, 1)], self.references)


START = np.array([0.2, 1, -1, 1, 0.5])


@pytest.fixture(scope="module")
def tuned():
    task = Task(0)
    return tune_weights(task.decode, task.references, START, rounds=12)


def test_matches_a_grid_search_on_unseen_sentences(tuned):
    unseen = Task(1, 400)
    # The ideal ratio of the two noisy features is that of their precisions, 4 to 1.
    ideal = max(unseen.bleu(np.array([1, 0.25, w, 0, 0])) for w in np.arange(-1, 0.5, 0.1))
    assert unseen.bleu(START) < ideal / 2
    assert unseen.bleu(tuned.weights) > ideal - 1


def test_returns_the_best_round_with_the_same_norm_and_the_right_length(tuned):
    assert Task(0).bleu(tuned.weights) == pytest.approx(max(tuned.bleu))
    assert np.abs(tuned.weights).sum() == pytest.approx(np.abs(START).sum())
    assert tuned.length_ratios[0] < 0.9
    assert tuned.length_ratios[np.argmax(tuned.bleu)] == pytest.approx(1, abs=0.015)
    assert len(tuned.bleu) < 12


def test_the_scales_of_features_do_not_matter(tuned):
    scales = np.array([1024, 1 / 256, 1, 64, 1])
    task = Task(0, scales=scales)
    scaled = tune_weights(task.decode, task.references, START / scales, rounds=3)
    assert scaled.bleu == pytest.approx(tuned.bleu[:3], abs=0.05)


def test_another_seed_starts_elsewhere_and_ends_nearby(tuned):
    task = Task(0)
    other = tune_weights(task.decode, task.references, START, seed=1)
    assert other.bleu[0] != tuned.bleu[0]
    assert max(other.bleu) == pytest.approx(max(tuned.bleu), abs=0.7)


def test_the_gradient_is_the_slope():
    task = Task(2, 10)
    pool = Pool(task.references, 5)
    pool.add(task.decode(START))
    p, gradient = np.empty(len(pool.features)), np.zeros(5)

    def value(weights):
        return objective.log_bleu(objective._expected(pool, weights, p), 2.0)

    slopes = value(START)[1]
    objective._add_covariances(pool.features, pool.statistics, pool.offsets, p, slopes, gradient)
    rises = [value(START + d)[0] - value(START - d)[0] for d in 1e-5 * np.eye(5)]
    assert gradient == pytest.approx(np.array(rises) / 2e-5, abs=1e-6)


def test_the_pool_keeps_each_hypothesis_once_with_its_sentence():
    pool = Pool(["a b", "c"], 1)
    pool.add([(["a"], np.array([[1.0]])), (["c"], np.array([[5.0]]))])
    pool.add([(["a b", "a"], np.array([[3.0], [1.0]])), (["c"], np.array([[4.0]]))])
    assert pool.offsets.tolist() == [0, 2, 4]
    assert pool.features.ravel().tolist() == [0, 2, 0, -1]
    assert pool.statistics[:, :3].tolist() == [[1, 2, 1], [2, 2, 2], [1, 1, 1], [1, 1, 1]]


@pytest.mark.parametrize("text", ["", "no match", "a b c d"])
def test_lists_without_a_choice_leave_the_weights(text):
    result = tune_weights(lambda _: [([text], np.ones((1, 2)))], ["a b c d"], np.array([1.0, -2]))
    assert result.weights.tolist() == [1, -2]
    assert len(result.bleu) == 1


def test_a_feature_without_weight_can_gain_one():
    def decode(weights):
        strings, features = np.array(["x y z w", "a b c d"]), np.array([[1.0, 0], [1, 1]])
        order = np.argsort(-features @ weights, kind="stable")
        return [(strings[order].tolist(), features[order])]

    assert max(tune_weights(decode, ["a b c d"], np.array([1.0, 0])).bleu) == pytest.approx(100)


@pytest.mark.parametrize(
    ("lists", "references", "initial", "error", "message"),
    [
        ([], ["a"], [1], SmtError, "0 sentences .* 1 references"),
        ([], [" "], [1], SmtError, "no English words"),
        ([(["a"], np.ones((1, 1)))], ["a"], [0], ValueError, "not all zero"),
        ([(["a"], np.ones((1, 2)))], ["a"], [1], ValueError, r"shape \(1, 1\)"),
        ([([], np.ones((0, 1)))], ["a"], [1], ValueError, "one or more"),
        ([(["a"], np.full((1, 1), np.nan))], ["a"], [1], ValueError, "not finite"),
    ],
)
def test_bad_input_is_refused(lists, references, initial, error, message):
    with pytest.raises(error, match=message):
        tune_weights(lambda _: lists, references, initial)
