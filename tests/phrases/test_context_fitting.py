import numpy as np
import pytest

from smt.maxent import Events, Model, fit
from smt.phrases.context_fitting import fit_table


@pytest.mark.parametrize(("n", "n_outcomes"), [(300, 3), (800, 17), (5000, 16), (5000, 32)])
def test_a_few_passes_gain_nearly_all_that_the_optimum_does(n, n_outcomes):
    random = np.random.default_rng(0)
    matrix = np.column_stack([np.zeros(n, int), *(random.integers(k, k + 5, n) for k in (1, 6))])
    scores = random.normal(size=(11, n_outcomes))[matrix].sum(axis=1)
    labels = (scores + random.gumbel(size=scores.shape)).argmax(axis=1)
    events = Events.from_matrix(matrix, labels, 11, n_outcomes)
    counts = np.bincount(labels, minlength=n_outcomes) + 0.5
    start, base = Model.dense(events), np.log(counts / counts.sum())
    start.weights[:n_outcomes] = base
    sigma2 = np.where(start.predicates == 0, 10, 0.15)
    optimum = fit(events, start, sigma2=sigma2, mean=start.weights)
    model, gains = fit_table(events, base, 0, 0.0)
    model = model._replace(weights=model.weights.astype(np.float64))
    ours, best = (m.log_likelihood(events) - start.log_likelihood(events) for m in (model, optimum))
    assert ours == pytest.approx(best, rel=0.05)
    assert len(gains) == model.n_features - n_outcomes
