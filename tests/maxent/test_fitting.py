import math

import numpy as np
import pytest
from hypothesis import given, strategies as st
from nltk.classify import MaxentClassifier
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from smt.base.errors import SmtError
from smt.base.parallel import workers
from smt.maxent import Events, Model, fit, objective

EXACT = {"tolerance": 1e-16, "iterations": 20_000}
BATCH = ["iis", "lbfgs"]
ALL = [*BATCH, "adagrad"]
seeds = st.integers(0, 10_000)


def probabilities(model, events):
    return np.exp(model.log_probabilities(events))


@pytest.mark.parametrize("method", BATCH)
@pytest.mark.parametrize(
    ("constraints", "expected", "bits", "weights"),
    [
        (0, [1 / 5] * 5, 2.321928, []),
        (1, [3 / 20, 3 / 20, 7 / 30, 7 / 30, 7 / 30], 2.290765, [math.log(9 / 14)]),
        (2, [0.185857, 0.114143, 0.314143, 0.192929, 0.192929], 2.249352, [-0.524869, 0.487528]),
    ],
)
def test_the_papers_example(method, constraints, expected, bits, weights):
    # dans, en, à, au cours de, pendant: dans + en = 3/10 and dans + à = 1/2.
    events = Events.from_matrix(np.tile([0, 1], (5, 1)), np.arange(5), 2, 5, [2, 1, 3, 2, 2])
    features, outcomes = [0, 0, 1, 1][: 2 * constraints], [0, 1, 0, 2][: 2 * constraints]
    model = Model.from_pairs(features, outcomes, 2, 5)
    model = fit(events, model, method=method, sigma2=math.inf, tied=features, tolerance=1e-16)
    p = probabilities(model, events)[0]
    assert p == pytest.approx(expected, abs=5e-7)
    assert model.weights[::2] == pytest.approx(weights, abs=5e-7)
    assert -(p * np.log2(p)).sum() == pytest.approx(bits, abs=5e-7)
    assert -model.log_likelihood(events) / math.log(2) == pytest.approx(bits, abs=5e-7)


@pytest.mark.parametrize("method", ALL)
@pytest.mark.parametrize("sigma2", [0.05, 2.0])
def test_solvers_agree_with_scikit_learn(sample, truth_table, method, sigma2):
    events = sample(1, counts=True)
    x = truth_table(events)
    peer = LogisticRegression(C=sigma2, fit_intercept=False, tol=1e-10, max_iter=1000)
    peer.fit(x, events.labels, sample_weight=events.counts)
    settings, margin = EXACT, 1e-5
    if method == "adagrad":
        settings, margin = {"tolerance": 0, "iterations": 3000, "rate": 0.5}, 1e-2
    model = fit(events, Model.dense(events), method=method, sigma2=sigma2, **settings)
    assert probabilities(model, events) == pytest.approx(peer.predict_proba(x), abs=margin)
    assert model.weights == pytest.approx(peer.coef_.T.ravel(), abs=10 * margin)


def test_iis_agrees_with_nltk(sample, truth_table):
    events = sample(2, n=60, n_predicates=3)
    events = events._replace(labels=np.arange(60, dtype=np.int32) % 7 % 3)  # no weight is infinite
    contexts = [dict.fromkeys(np.flatnonzero(row).tolist(), True) for row in truth_table(events)]
    data = list(zip(contexts, events.labels.tolist(), strict=True))
    peer = MaxentClassifier.train(data, "iis", trace=0, max_iter=60)
    expected = [[peer.prob_classify(each).prob(y) for y in range(3)] for each in contexts]
    model = fit(events, Model.seen(events), method="iis", sigma2=math.inf, **EXACT)
    assert probabilities(model, events) == pytest.approx(np.array(expected), abs=2e-3)


def test_one_pass_of_iis_has_the_closed_form_when_f_sharp_is_constant():
    events = Events.from_matrix(np.tile([0, 1], (2, 1)), [0, 1], 2, 2, [3, 1])
    model = fit(events, Model.dense(events), method="iis", sigma2=math.inf, iterations=1)
    assert model.weights == pytest.approx([math.log(1.5) / 2, math.log(0.5) / 2] * 2, abs=1e-12)


@given(seeds, st.sampled_from([0.01, 1.0, math.inf]), st.sampled_from([Model.seen, Model.dense]))
def test_iis_never_lowers_the_objective(sample, seed, sigma2, features):
    events, values = sample(seed, n=25, counts=True), [-math.log(3)]

    def watch(model, value):
        penalty = (model.weights**2).sum() / (2 * sigma2 * events.total)
        assert value == pytest.approx(model.log_likelihood(events) - penalty)
        values.append(value)

    fit(events, features(events), method="iis", sigma2=sigma2, iterations=15, watch=watch)
    assert len(values) > 2
    assert np.diff(values).min() > -1e-13


@pytest.mark.parametrize("method", BATCH)
@pytest.mark.parametrize("prior", [False, True])
@pytest.mark.parametrize("share", [0.6, 1.0])
def test_constraints_hold_at_the_optimum(sample, truth_table, method, prior, share):
    events, random = sample(3, counts=True), np.random.default_rng(0)
    model = Model.dense(events).keep(random.random(24) < share)
    mean = random.normal(size=model.n_features)
    sigma2 = random.uniform(0.1, 2, model.n_features) if prior else math.inf
    model = fit(events, model, method=method, sigma2=sigma2, mean=mean, **EXACT)
    weights, x = np.zeros((8, 3)), truth_table(events)
    weights[model.predicates, model.outcomes] = model.weights
    errors = np.eye(3)[events.labels] - softmax(x @ weights, axis=1)
    surplus = ((x.T * events.counts) @ errors)[model.predicates, model.outcomes]
    assert surplus == pytest.approx((model.weights - mean) / sigma2, abs=1e-4)


@pytest.mark.parametrize("method", ALL)
def test_a_narrow_prior_holds_the_model_at_the_background(sample, method):
    old, new = sample(4), sample(5, n_predicates=10)
    background = fit(old, Model.seen(old, 20))
    start = background.union(Model.seen(new))
    before = start.weights.copy()
    assert probabilities(start, new) == pytest.approx(probabilities(background, new))
    held = fit(new, start, method=method, sigma2=1e-9, mean=start.weights)
    free = fit(new, start, method=method, sigma2=1.0, mean=start.weights)
    assert held.weights == pytest.approx(before, abs=1e-6)
    assert free.log_likelihood(new) > background.log_likelihood(new) + 0.1
    assert (start.weights == before).all()


@pytest.mark.parametrize("method", ALL)
@pytest.mark.parametrize("sigma2", [1.0, math.inf])
class TestDegenerateData:
    def solve(self, matrix, labels, n_outcomes, method, sigma2):
        events = Events.from_matrix(matrix, labels, 3, n_outcomes)
        model = fit(events, Model.dense(events, 0), method=method, sigma2=sigma2)
        assert np.isfinite(model.weights).all()
        return probabilities(model, events)

    def test_one_outcome(self, method, sigma2):
        assert (self.solve([[0], [1]], [0, 0], 1, method, sigma2) == 1).all()

    def test_no_predicates(self, method, sigma2):
        assert self.solve([[-1], [-1]], [0, 0], 2, method, sigma2) == pytest.approx(0.5)

    def test_no_events(self, method, sigma2):
        assert self.solve(np.zeros((0, 1)), [], 2, method, sigma2).shape == (0, 2)

    def test_duplicate_features(self, method, sigma2):
        p = self.solve([[0, 1, 1]] * 400, [0, 0, 0, 1] * 100, 2, method, sigma2)
        assert p[0] == pytest.approx([0.75, 0.25], abs=0.05)

    def test_separable(self, method, sigma2):
        p = self.solve([[0], [1]] * 100, [0, 1] * 100, 2, method, sigma2)
        assert p[:2] == pytest.approx(np.eye(2), abs=0.06)


@pytest.mark.parametrize("method", BATCH)
def test_thousands_of_predicates_in_an_event_do_not_overflow(method):
    events = Events.from_matrix(np.arange(2000).reshape(2, 1000), [0, 1], 2000, 30)
    model = fit(events, Model.seen(events), method=method, sigma2=math.inf, iterations=20)
    assert -0.1 < model.log_likelihood(events) <= 0


@given(seeds, st.sampled_from([1e-3, 1.0, 1e8, math.inf]), st.sampled_from([0, 5]))
def test_lbfgs_climbs_as_high_as_scipy_on_nearly_separable_data(sample, seed, sigma2, spread):
    events = sample(seed, n=15, n_predicates=12)
    model = Model.dense(events)
    start = spread * np.random.default_rng(seed).normal(size=model.n_features)
    at = objective.Objective(events, model, sigma2).at
    ours = fit(
        events, model._replace(weights=start), sigma2=sigma2, tolerance=1e-9, iterations=1000
    )
    peer = minimize(
        lambda w: -at(w).value, 0 * start, jac=lambda w: -at(w).gradient, method="L-BFGS-B"
    )
    assert at(ours.weights).value > -peer.fun - 1e-4


def test_the_result_is_the_same_for_any_number_of_workers(sample, monkeypatch):
    events = sample(6)
    whole = fit(events, Model.dense(events)).weights
    monkeypatch.setattr(objective, "_EVENTS_PER_TASK", 37)
    results = []
    for jobs in (1, 3):
        with workers(jobs):
            results.append(fit(events, Model.dense(events)).weights)
    assert results[0].tobytes() == results[1].tobytes()
    assert results[0] == pytest.approx(whole, abs=1e-6)


def test_the_seed_fixes_adagrads_order(sample):
    events = sample(7)
    a, b, c = (fit(events, Model.seen(events), method="adagrad", seed=s).weights for s in (1, 1, 2))
    assert (a == b).all()
    assert (a != c).any()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"method": "gis"}, "choose from lbfgs, iis"),
        ({"sigma2": 0.0}, "above 0"),
        ({"sigma2": math.nan}, "above 0"),
        ({"sigma2": np.ones(2)}, "one value or 24"),
        ({"mean": np.full(24, math.inf)}, "finite"),
        ({"method": "adagrad", "tied": np.arange(24)}, "tied"),
    ],
)
def test_bad_settings_are_named(sample, settings, message):
    events = sample(0)
    with pytest.raises((SmtError, ValueError), match=message):
        fit(events, Model.dense(events), **settings)


@pytest.mark.parametrize("n_outcomes", [2, 8, 9, 32, 33])
def test_the_objective_is_its_formula_at_any_width(sample, truth_table, n_outcomes):
    events = sample(3, n=60, n_outcomes=n_outcomes, counts=True)
    model = Model.seen(events, 3)
    weights = np.random.default_rng(0).normal(size=model.n_features)
    table = np.zeros((events.n_predicates, n_outcomes))
    table[cells := (model.predicates, model.outcomes)] = weights
    present, is_label = truth_table(events), np.eye(n_outcomes, dtype=bool)[events.labels]
    p, weighed = softmax(present @ table, axis=1), present.T * events.counts
    point = objective.Objective(events, model, math.inf).at(weights, curvature=True)
    assert point.value == pytest.approx(events.counts @ np.log(p[is_label]))
    assert point.gradient == pytest.approx((weighed @ (is_label - p))[cells])
    assert point.curvature == pytest.approx((weighed @ (p * (1 - p)))[cells])
