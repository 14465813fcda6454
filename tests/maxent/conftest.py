import numpy as np
import pytest

from smt.maxent import Events


@pytest.fixture(scope="session")
def sample():
    """Events drawn from a model in which predicate 0 is a bias and only `informative` matter."""

    def draw(seed, n=300, n_predicates=8, n_outcomes=3, informative=None, counts=False):
        random = np.random.default_rng(seed)
        present = random.random((n, n_predicates)) < 0.3
        present[:, 0] = True
        weights = random.normal(size=(n_predicates, n_outcomes))
        weights[informative or n_predicates :] = 0
        labels = (present @ weights + random.gumbel(size=(n, n_outcomes))).argmax(axis=1)
        matrix = np.where(present, np.arange(n_predicates), -1)
        times = random.integers(1, 4, n) if counts else None
        return Events.from_matrix(matrix, labels, n_predicates, n_outcomes, times)

    return draw


@pytest.fixture(scope="session")
def truth_table():
    """Events as a dense matrix of 0 and 1, for answers that owe nothing to the kernels."""

    def table(events):
        present = np.zeros((events.n_events, events.n_predicates))
        rows = np.repeat(np.arange(events.n_events), np.diff(events.offsets))
        present[rows, events.predicates] = 1
        return present

    return table
