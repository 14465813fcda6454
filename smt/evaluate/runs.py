"""Tests of systems that were each tuned several times, after Clark et al. (2011).

A system is an array of statistics, with shape (runs, sentences, statistics).
"""

import numpy as np

from smt.base.arrays import Bools, Doubles
from smt.evaluate.bootstrap import SAMPLES, Figure


def randomization_test(
    ours: Doubles, theirs: Doubles, figure: Figure, samples: int = SAMPLES, seed: int = 0
) -> float:
    """The two-sided p-value of stratified approximate randomization.

    A shuffle deals each sentence's outputs anew among the runs of both systems, and scores each
    system on the sum of its runs. Ties count, so identical systems get p = 1.
    """
    pool = np.concatenate([ours, theirs])
    rows, total = pool.reshape(-1, pool.shape[2]), pool.sum(axis=(0, 1))
    is_ours = np.repeat(np.arange(len(pool))[:, None] < len(ours), pool.shape[1], axis=1)

    def gap(chosen: Bools) -> float:
        own = np.einsum("s,sk->k", chosen.ravel(), rows)
        return round(abs(figure(own) - figure(total - own)), 9)

    random, observed = np.random.default_rng(seed), gap(is_ours)
    as_far = sum(gap(random.permuted(is_ours, axis=0)) >= observed for _ in range(samples))
    return (as_far + 1) / (samples + 1)


def with_runs_resampled(figures: Doubles, random: np.random.Generator) -> Doubles:
    """For each resampled test set, which is a column, the mean of resampled runs, which are rows.

    This is the multi-bootstrap (Sellam et al. 2022). It draws n - 1 of the n runs, since n would
    understate their variance by the factor (n - 1) / n.
    """
    n_runs, samples = figures.shape
    drawn = random.integers(n_runs, size=(max(1, n_runs - 1), samples))
    means: Doubles = np.take_along_axis(figures, drawn, axis=0).mean(axis=0)
    return means
