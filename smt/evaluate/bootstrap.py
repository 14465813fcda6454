"""Bootstrap resampling (Koehn 2004) of any figure that is a function of summed statistics.

`statistics` has a row for each sentence, and `figure` takes the sum of some rows. For an error
rate, a row is (errors, words) and the figure is `lambda total: 100 * total[0] / total[1]`.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from smt.base.arrays import Doubles

Figure = Callable[[Doubles], float]
SAMPLES = 1000


@dataclass(frozen=True)
class Interval:
    """A figure on the whole test set, and its 95% confidence interval."""

    value: float
    low: float
    high: float

    def shown(self) -> list[str]:
        """The three figures as text."""
        return [f"{each:.2f}" for each in (self.value, self.low, self.high)]


@dataclass(frozen=True)
class Difference(Interval):
    """A system's figure minus a baseline's, and the two-sided p-value of there being none."""

    p_value: float

    def shown(self) -> list[str]:
        """A figure near 0 keeps a digit, which tells its side."""
        figures = self.value, self.low, self.high
        return [format(each, "+.1g" if 0 < abs(each) < 0.005 else "+.2f") for each in figures]


def confidence_interval(
    statistics: ArrayLike, figure: Figure, samples: int = SAMPLES, seed: int = 0
) -> Interval:
    return Interval(*_summary(*resample(statistics, figure, samples, seed)))


def paired_test(
    statistics: ArrayLike,
    baseline: ArrayLike,
    figure: Figure,
    samples: int = SAMPLES,
    seed: int = 0,
) -> Difference:
    """Compare two systems on the same resampled sentences."""
    if np.shape(statistics) != np.shape(baseline):
        raise ValueError(f"need equal shapes, got {np.shape(statistics)} and {np.shape(baseline)}")
    ours, our_samples = resample(statistics, figure, samples, seed)
    theirs, their_samples = resample(baseline, figure, samples, seed)
    return difference_of(ours - theirs, our_samples - their_samples)


def difference_of(observed: float, resampled: Doubles) -> Difference:
    """p is twice the share of resampled differences on the rarer side of 0.

    So it is at most 0.05 just when the interval excludes 0. Ties count on both sides.
    """
    rarer = int(min(np.sum(resampled <= 0), np.sum(resampled >= 0)))
    p_value = min(1.0, 2 * (rarer + 1) / (len(resampled) + 1))
    return Difference(*_summary(observed, resampled), p_value)


def resample(
    statistics: ArrayLike, figure: Figure, samples: int, seed: int
) -> tuple[float, Doubles]:
    """The figure itself, and on each resampled test set. Equal seeds draw equal sets."""
    rows = np.asarray(statistics, np.float64)
    if rows.ndim != 2 or not len(rows) or samples < 1:
        raise ValueError(f"need a row for each sentence and a sample; got {rows.shape}, {samples}")
    random = np.random.default_rng(seed)
    draws = (random.integers(len(rows), size=len(rows)) for _ in range(samples))
    totals = (np.einsum("s,sk->k", np.bincount(d, minlength=len(rows)), rows) for d in draws)
    return float(figure(rows.sum(axis=0))), np.array([figure(total) for total in totals])


def _summary(value: float, resampled: Doubles) -> tuple[float, float, float]:
    # Whole ranks, with no interpolation, so that the ends count draws as the p-value does.
    ordered, rank = np.sort(resampled).tolist(), max(1, (len(resampled) + 1) // 40)
    return value, ordered[rank - 1], ordered[-rank]
