import math

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy.optimize import minimize_scalar

from smt.maxent import Events, Model, approximate_gains, exact_gains, fit, select
from smt.maxent.gain import newton_step

GAINS = ["exact", "approximate", "lazy"]


def bias(events):
    return Model.dense(events, events.total)


@pytest.mark.parametrize(
    ("q", "t", "iterates", "alpha", "gain"),
    [
        (0.1, 0.5, [1.694596, 2.115975], math.log(9), 0.510826),
        (0.9, 0.1, [-2.291412, -3.211386], -math.log(81), 1.757780),
        (0.4, 0.3, [], math.log(9 / 14), 0.021601),  # "dans or en", against the uniform model
    ],
)
def test_the_gain_in_one_context(q, t, iterates, alpha, gain):
    now = 0.0
    for expected in iterates:
        u = q * math.exp(now) / (1 - q + q * math.exp(now))
        now += newton_step(t - u, -u * (1 - u))
        assert now == pytest.approx(expected, abs=5e-7)
    events = Events.from_matrix([[0], [0]], [0, 1], 1, 2, [10 * t, 10 - 10 * t])
    model = Model.from_pairs([0], [1], 1, 2, [math.log((1 - q) / q)])
    found = approximate_gains(events, model, Model.from_pairs([0], [0], 1, 2), math.inf)
    assert np.concatenate(found) == pytest.approx([gain, alpha], abs=5e-7)


@pytest.mark.parametrize(("n", "counts", "sigma2"), [(5000, False, math.inf), (200, True, 0.3)])
def test_the_approximate_gain_equals_a_line_search(sample, n, counts, sigma2):
    events = sample(1, n=n, n_predicates=3, counts=counts)
    model = fit(events, bias(events))
    candidates = Model.from_pairs([1, 2], [0, 2], 3, 3)
    gains, alphas = approximate_gains(events, model, candidates, sigma2)
    for i, feature in enumerate([([1], [0]), ([2], [2])]):

        def loss(alpha, feature=feature):
            larger = model.extended(*feature, [alpha])
            return alpha**2 / (2 * sigma2 * events.total) - larger.log_likelihood(events)

        best = minimize_scalar(loss)
        assert (gains[i], alphas[i]) == pytest.approx((loss(0) - best.fun, best.x), abs=1e-5)


@settings(max_examples=10)
@given(st.integers(0, 10_000), st.sampled_from([0.1, 5.0, math.inf]))
def test_the_approximate_gain_never_exceeds_the_exact_one(sample, seed, sigma2):
    events = sample(seed, n=40, n_predicates=4)
    model = fit(events, bias(events), sigma2=sigma2, tolerance=1e-12)
    candidates = Model.dense(events).keep(~model.has(Model.dense(events)))
    approximate, _ = approximate_gains(events, model, candidates, sigma2)
    exact = exact_gains(events, model, candidates, sigma2)
    assert (approximate > -1e-12).all()
    assert (approximate <= exact + 1e-12).all()
    assert (approximate < exact - 1e-6).any()
    for i, (predicate, outcome) in enumerate(
        zip(candidates.predicates, candidates.outcomes, strict=True)
    ):
        if sigma2 == 0.1:  # against another solver, started elsewhere
            larger = model.extended([predicate], [outcome], [0.0])
            larger = fit(events, larger, method="iis", sigma2=sigma2, tolerance=1e-12)
            penalty = ((larger.weights**2).sum() - (model.weights**2).sum()) / (2 * sigma2 * 40)
            rise = larger.log_likelihood(events) - model.log_likelihood(events) - penalty
            assert exact[i] == pytest.approx(rise, abs=1e-7)


@pytest.mark.parametrize("gain", GAINS)
def test_the_trace_is_that_of_models_fitted_afresh(sample, gain):
    everything = sample(2, n=600, n_predicates=6, counts=True)
    events, withheld = everything.take(np.arange(400)), everything.take(np.arange(400, 600))
    settings = {"sigma2": math.inf, "tolerance": 1e-12}
    found = select(events, withheld, start=bias(events), gain=gain, max_features=4, **settings)
    assert len(found.gains) == 4
    for s in range(5):
        model = bias(events).extended(found.predicates[:s], found.outcomes[:s], np.zeros(s))
        model = fit(events, model, **settings)
        assert found.training[s] == pytest.approx(model.log_likelihood(events), abs=1e-8)
        assert found.withheld[s] == pytest.approx(model.log_likelihood(withheld), abs=1e-5)
        if s < 4 and gain == "approximate":
            gains, _ = approximate_gains(events, model, Model.seen(events), math.inf)
            assert found.gains[s] == pytest.approx(gains.max(), abs=1e-6)
    assert (np.diff(found.training) >= found.gains - 1e-8).all()
    if gain == "exact":
        assert np.diff(found.training) == pytest.approx(found.gains, abs=1e-7)


@pytest.mark.parametrize("growth", [0.0, 1.0, 100.0])
def test_selection_goes_back_to_the_withheld_peak(sample, growth):
    everything = sample(3, n=3000, n_predicates=60, informative=4)
    events, withheld = everything.take(np.arange(1500)), everything.take(np.arange(1500, 3000))
    found = select(events, withheld, start=bias(events), growth=growth, patience=5, sigma2=10)
    assert set(found.predicates[:2]) <= {1, 2, 3}
    assert 2 <= found.n_kept == found.withheld.argmax() < 15
    assert found.model.n_features == 3 + found.n_kept
    assert found.model.log_likelihood(withheld) == pytest.approx(found.withheld.max(), abs=0.02)
    assert (np.diff(found.training) > 0).all()
    if growth == 0:
        assert len(found.gains) == found.n_kept + 5


def test_lazy_gains_choose_the_same_features_when_no_gain_can_grow():
    # Events of different groups share no predicate, and a group's predicates are all the same.
    random = np.random.default_rng(4)
    groups = random.integers(0, 20, 2000)
    labels = random.random(2000) < random.uniform(0.1, 0.4, 20)[groups]
    events = Events.from_matrix(groups[:, None] * 2 + [0, 1], labels, 40, 2)
    settings = {"sigma2": math.inf, "min_gain": 1e-3}
    lazy, full = (select(events, gain=gain, **settings) for gain in ("lazy", "approximate"))
    assert len(lazy.gains) == 20
    assert (lazy.predicates // 2).tolist() == (full.predicates // 2).tolist()
    assert lazy.gains == pytest.approx(full.gains)


def test_min_gain_and_candidates_limit_the_choice(sample):
    events = sample(5, n=1000)
    found = select(events, candidates=Model.from_pairs([1, 2, 3], [0, 0, 0], 20, 3))
    assert sorted(found.predicates) == [1, 2, 3]
    found = select(events, min_gain=5.0)
    assert 0 < len(found.gains) < len(select(events).gains)
    assert found.gains.min() * events.total > 5


@pytest.mark.parametrize("gain", GAINS)
@pytest.mark.parametrize(
    ("matrix", "labels", "n_outcomes", "steps"),
    [
        ([[0], [1]], [0, 0], 1, 0),
        ([[-1], [-1]], [0, 1], 2, 0),
        (np.zeros((0, 1)), [], 2, 0),
        ([[0, 1]] * 4, [0, 0, 0, 1], 2, 1),  # the duplicate adds nothing
        ([[0], [1]], [0, 1], 2, 2),  # separable
    ],
)
def test_degenerate_data(gain, matrix, labels, n_outcomes, steps):
    events = Events.from_matrix(matrix, labels, 2, n_outcomes)
    found = select(events, events, gain=gain, sigma2=math.inf)
    assert found.n_kept == len(found.gains) == steps
    assert np.isfinite([*found.model.weights, *found.gains, *found.training]).all()


@pytest.mark.parametrize("gain", ["exact", "approximate", "lazy"])
def test_iterative_scaling_selects_the_same_features(gain, monkeypatch):
    random = np.random.default_rng(0)
    words = np.c_[np.zeros(300, int), random.integers(1, 4, 300), random.integers(4, 6, 300)]
    labels = np.where(random.random(300) < 0.3, words[:, 2] - 4, words[:, 1] - 1)
    events = Events.from_matrix(words, labels, 6, 3)
    settings = {"gain": gain, "max_features": 3, "tolerance": 1e-11}
    quick = select(events, **settings)
    monkeypatch.setattr("smt.maxent.fitting.lbfgs", None)
    papers = select(events, method="iis", **settings)
    assert papers.predicates.tolist() == quick.predicates.tolist()
    assert papers.model.weights == pytest.approx(quick.model.weights, abs=1e-3)
