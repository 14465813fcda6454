"""A sentence's options, ranked and indexed, and the future costs that follow from them."""

from typing import Any, NamedTuple

import numpy as np

from smt.base.arrays import Array, Doubles, Ints
from smt.base.kernel import inline
from smt.scorers import Scorers, Scratch, estimate, prepare
from smt.search.records import MAX_SPAN, NOTHING, Record, Sentence


class Chart(NamedTuple):
    groups: Ints  # [start, size]: the best option of the first group there
    span_cost: Doubles  # [start, length]: the best estimate for exactly these words
    rest_cost: Doubles  # [start]: and for all the words from there on

    @classmethod
    def new(cls, J: int) -> "Chart":
        shape = (J + 1, MAX_SPAN + 1)
        return cls(np.full(shape, NOTHING, np.int32), np.full(shape, -np.inf), np.zeros(J + 1))


@inline
def fill(
    chart: Chart, scorers: Scorers, scratch: Scratch, sentence: Sentence, options: Array, keep: int
) -> None:
    """Score the options. Of each run with the same coverage, list the best `keep` as a group."""
    rough = np.int64(NOTHING)
    for o in range(len(options)):
        option, following = options[o], options[min(o + 1, len(options) - 1)]
        prepare(scorers, sentence, option)
        rough = _insert(options, rough, o)
        same = following.start == option.start and following.covers == option.covers
        if o + 1 < len(options) and same and (following.length == 0) == (option.length == 0):
            continue
        best = np.int64(NOTHING)
        for _ in range(keep if option.end <= sentence.segment_end[option.start] else 0):
            if rough != NOTHING:
                chosen, rough = rough, np.int64(options[rough].worse)
                estimate(scorers, scratch, sentence, options[chosen])
                best = _insert(options, best, chosen)
        if best != NOTHING:
            _add_group(chart, options[best], best)
        rough = np.int64(NOTHING)
    _add_up_costs(chart, len(sentence.french))


@inline
def _insert(options: Array, best: Any, o: Any) -> Any:
    """Put an option in its place in the list that starts at `best`, and return the new start."""
    option = options[o]
    option.is_best = False
    if best == NOTHING or option.estimate > options[best].estimate:
        option.worse = best
        return o
    better = options[best]
    while better.worse != NOTHING and options[better.worse].estimate >= option.estimate:
        better = options[better.worse]
    option.worse, better.worse = better.worse, o
    return best


@inline
def _add_group(chart: Chart, option: Record, best: Any) -> None:
    option.is_best = True
    option.next_group = chart.groups[option.start, option.size]
    chart.groups[option.start, option.size] = best
    if option.end - option.start == option.size:
        cost = chart.span_cost[option.start, option.size]
        chart.span_cost[option.start, option.size] = max(cost, option.estimate)


@inline
def _add_up_costs(chart: Chart, J: int) -> None:
    cost = chart.span_cost
    for start in range(J - 1, -1, -1):
        chart.rest_cost[start] = -np.inf
        for length in range(1, min(MAX_SPAN, J - start) + 1):
            for first in range(1, length):
                split = cost[start, first] + cost[start + first, length - first]
                cost[start, length] = max(cost[start, length], split)
            whole = cost[start, length] + chart.rest_cost[start + length]
            chart.rest_cost[start] = max(chart.rest_cost[start], whole)


@inline
def future_cost(chart: Chart, gap: int, ahead: int) -> float:
    """The estimated score of the words that this coverage leaves."""
    cost = 0.0
    while ahead:
        length = 0
        while not (ahead >> length) & 1:
            length += 1
        cost += chart.span_cost[gap, length]
        while (ahead >> length) & 1:
            length += 1
        gap, ahead = gap + length, ahead >> length
    return float(cost + chart.rest_cost[gap])
