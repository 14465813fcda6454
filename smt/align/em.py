"""One pass of EM over both directions, for any of the models.

Trained by agreement (Liang et al. 2006), a direction with the posterior p for a link, to which the
other gives q, counts it as p (ε + (1 − ε) q). The paper has ε = 0; a little more keeps alive the
second word of "ne … pas", which the other direction cannot link. Training apart is ε = 1. NULL,
jumps and fertilities are counted by each direction for itself.
"""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from smt.align import fertility, hmm, ibm
from smt.align.fertility import FertilityModel
from smt.align.grid import Emissions, Expectation, Grid
from smt.align.lexicon import Lexicon, Stems
from smt.align.model4 import Counts, count_events
from smt.align.pairs import Pairs, add_by_pair, add_pairs
from smt.base import parallel, progress
from smt.base.arrays import Array, Doubles, Floats, Ints, Longs
from smt.store import Arrays, Part, nested
from smt.text.corpus import Corpus

Method = Literal["model1", "model2", "hmm", "model3", "model4"]
Text = tuple[Corpus, Corpus]  # French and English
Classes = tuple[Ints, Ints]  # of their words
FERTILITY_MODELS = ("model3", "model4")
DISAGREEMENT = 0.03  # ε
JUMP_PRIOR = 5.0  # in jumps, toward the weights of all words together
POOLED_PRIOR = 100.0  # and those toward the weights that training starts from
LEAST_COUNT = 1e-3  # a word pair with no more than this in a batch is dropped
_LEAST_WEIGHT = 1e-6
_FIRST_JUMPS = 0.6 ** np.abs(np.arange(-hmm.REACH, hmm.REACH + 1) - 1)
_FIRST_JUMPS /= _FIRST_JUMPS.sum()


class Pass(NamedTuple):
    model: Method
    agree: bool
    share: float = 1.0  # of the corpus


@dataclass(frozen=True, eq=False)
class Direction:
    """The parameters of a direction in which e generates f, other than the word pairs' counts."""

    null_counts: Doubles  # by f
    distances: Floats  # Model 2's weights
    jumps: Floats  # the HMM's weights, by e
    fertility: FertilityModel | None

    @classmethod
    def untrained(cls, n_f: int, n_e: int) -> "Direction":
        """Weights that lean to the diagonal and to the next word."""
        distances = 0.8 ** np.abs(np.arange(-ibm.REACH, ibm.REACH + 1))
        by_word = np.tile(_FIRST_JUMPS, (n_e, 1))
        return cls(np.zeros(n_f), distances.astype(np.float32), by_word.astype(np.float32), None)

    def for_words(self, f: Ints, e: Ints) -> "Direction":
        """The same parameters under new ids, given the old id of each."""
        model = self.fertility and self.fertility.for_words(f, e)
        return Direction(self.null_counts[f], self.distances, self.jumps[e], model)

    def expect(
        self, model: Method, grid: Grid, emissions: Emissions, viterbi: bool, count: bool
    ) -> tuple[Expectation, Doubles, Ints | None]:
        """The posteriors, the counts of distances or jumps, and if wanted the best alignment."""
        if model in ("model1", "model2"):
            weights = self.distances if model == "model2" else None
            found, moves = ibm.expect(grid, emissions, weights)
            return found, moves, ibm.viterbi(grid, found) if viterbi else None
        found, moves = hmm.expect(grid, emissions, self.jumps, count)
        if model == "hmm" and not viterbi:
            return found, moves, None
        a = hmm.viterbi(grid, emissions, self.jumps)
        if model in FERTILITY_MODELS and self.fertility:
            is_model4, guide = model == "model4", found.links
            found, a = fertility.expect(grid, emissions, self.fertility, is_model4, a, guide)
        return found, moves, a

    def to_arrays(self) -> Arrays:
        arrays: Arrays = nested("fertility", self.fertility.to_arrays()) if self.fertility else {}
        weights: Arrays = {"distances": self.distances, "jumps": self.jumps}
        return {"null_counts": self.null_counts, **weights, **arrays}

    @classmethod
    def from_part(cls, part: Part, n_f: int, n_e: int) -> "Direction":
        null_counts = part.array("null_counts", np.float64, n_f)
        distances = part.array("distances", np.float32, ibm.DISTANCES)
        jumps = part.array("jumps", np.float32, n_e, hmm.JUMPS)
        positive = null_counts.min() >= 0 and distances.min() > 0 and jumps.min() > 0
        part.require(positive, "a weight is negative")
        inner = part.child("fertility")
        model = FertilityModel.from_part(inner, n_f, n_e) if "fertility" in part else None
        return cls(null_counts, distances, jumps, model)


@dataclass(frozen=True, eq=False)
class Parameters:
    lexicon: Lexicon
    forward: Direction  # French given English
    reverse: Direction

    @classmethod
    def of(
        cls, counts: Pairs, forward: Direction, reverse: Direction, stems: Stems, smooth: bool
    ) -> "Parameters":
        null_counts = forward.null_counts, reverse.null_counts
        return cls(Lexicon(counts, null_counts, stems, smooth), forward, reverse)

    def for_words(self, f: Ints, e: Ints, stems: Stems) -> "Parameters":
        """The same in vocabularies with words added, given the old id of each word."""
        directions = self.forward.for_words(f, e), self.reverse.for_words(e, f)
        counts = self.lexicon.counts.with_rows(len(f))
        return self.of(counts, *directions, stems, self.lexicon.smooth)


def iterate(
    parameters: Parameters, step: Pass, batches: list[Longs], text: Text, classes: Classes | None
) -> tuple[Parameters, tuple[float, float]]:
    """Return better parameters, and each direction's log-likelihood under the given ones.

    With `classes`, fertility and distortion are estimated too.
    """
    n_english, smooth = len(text[1].vocabulary), parameters.lexicon.smooth
    results = parallel.run(_count, batches, parameters, step, text, classes, wave=4)
    tables: list[Pairs] = []
    sums: list[list[Array]] = []
    for table, counts in progress.track(results, step.model, len(batches)):
        tables.append(table)
        # Merging only when the total has been matched twice over keeps the work linear.
        if sum(len(each.e) for each in tables[1:]) > 2 * len(tables[0].e):
            tables = [add_pairs(tables, n_english)]
        # The first batch's counts start the sums.
        sums = [list(map(np.add, *both)) for both in zip(sums, counts, strict=False)] or counts
    likelihoods = float(sums[0][0]), float(sums[1][0])
    if not np.isfinite(likelihoods).all():
        raise FloatingPointError(f"the log-likelihoods of {step.model} are {likelihoods}")
    forward = _maximize(parameters.forward, step.model, sums[0], classes, smooth)
    reverse = _maximize(parameters.reverse, step.model, sums[1], classes and classes[::-1], smooth)
    total, stems = add_pairs(tables, n_english), parameters.lexicon.stems
    return Parameters.of(total, forward, reverse, stems, smooth), likelihoods


def _count(
    batch: Longs, parameters: Parameters, step: Pass, text: Text, classes: Classes | None
) -> tuple[Pairs, list[list[Array]]]:
    """The E-step: the word pairs' counts, and each direction's other counts."""
    grid = Grid.of(text[0].select(batch), text[1].select(batch))
    pairs, forward, reverse = parameters.lexicon.look_up(grid)
    links, counts = [], []
    for direction, view, emissions, sides in (
        (parameters.forward, grid, forward, classes),
        (parameters.reverse, grid.reverse(), reverse, classes and classes[::-1]),
    ):
        found, moves, a = direction.expect(step.model, view, emissions, sides is not None, True)
        null_counts = np.bincount(view.f, found.null, len(emissions.null))
        events = count_events(view, a, *sides) if sides and a is not None else ()
        links.append(found.links)
        counts.append([np.array(found.log_likelihood), null_counts, moves, *events])
    epsilon = np.float32(DISAGREEMENT if step.agree else 1)
    add_by_pair(forward.cells, links[0], links[1], epsilon, pairs.values)
    return pairs.above(LEAST_COUNT if parameters.lexicon.smooth else 0), counts


def _maximize(
    old: Direction, model: Method, counts: list[Array], classes: Classes | None, smooth: bool
) -> Direction:
    _, null_counts, (taken, offered), *events = counts
    new = replace(old, null_counts=null_counts)
    if model == "model2":
        new = replace(new, distances=_weights(taken, offered))
    elif model != "model1":
        prior = POOLED_PRIOR if smooth else 0
        pooled = _weights(taken.sum(axis=0) + prior * _FIRST_JUMPS, offered.sum(axis=0) + prior)
        jumps = np.tile(pooled, (len(taken), 1))
        if smooth:
            jumps[:] = (taken + JUMP_PRIOR * pooled) / (offered + JUMP_PRIOR)
        new = replace(new, jumps=jumps)
    if classes:
        new = replace(new, fertility=FertilityModel.from_counts(Counts(*events), *classes))
    return new


def _weights(taken: Doubles, offered: Doubles) -> Floats:
    weights = taken / np.maximum(offered, _LEAST_WEIGHT) + _LEAST_WEIGHT
    return np.asarray(weights / weights.sum(), np.float32)
