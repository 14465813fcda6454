"""A sentence's options, scored alone, and ranked in groups that cover the same words."""

import numpy as np

from smt.base.arrays import Doubles, Ints
from smt.base.kernel import inline
from smt.base.records import Rows
from smt.search.future_cost import FutureCosts, combine_spans
from smt.search.hooks import Scorers, estimate, prepare, set_up
from smt.search.records import NOTHING, Option, Scored, Sentence


@inline
def rank_options(
    scorers: Scorers,
    sentence: Sentence,
    options: Rows[Option],
    groups: Ints,
    costs: FutureCosts,
    keep: int,
) -> None:
    """Of each run of options with the same coverage, list the best `keep` as a group.

    `groups[start, size]` is the best option of the first group there.
    """
    waiting = none = int(np.int64(NOTHING))
    for o in range(len(options)):
        option, following = options[o], options[min(o + 1, len(options) - 1)]
        clear_features(option)
        to_come = prepare(scorers, sentence, option, option.features)
        option.score = weigh(scorers.weights, option) + option.outside
        option.estimate = option.score + to_come
        option.next_group, waiting = NOTHING, _insert(options, waiting, o)
        same = following.start == option.start and following.covers == option.covers
        if o + 1 < len(options) and same and (following.length == 0) == (option.length == 0):
            continue
        if option.end <= sentence.segment_end[option.start]:
            options[waiting].next_group = waiting  # this marks it for the loop below
            for k in range(keep):
                if waiting != NOTHING:
                    option, waiting = options[waiting], options[waiting].worse
                    option.worse = waiting if k + 1 < keep else NOTHING
                    set_up(scorers, sentence, option)
        waiting = none
    for o in range(len(options)):
        best, waiting = none, o if options[o].next_group == o else none
        while waiting != NOTHING:
            chosen, waiting = waiting, options[waiting].worse
            to_come = estimate(scorers, sentence, options[chosen])
            options[chosen].estimate = options[chosen].score + to_come
            best = _insert(options, best, chosen)
        if best != NOTHING:
            option = options[best]
            at = option.start, option.size
            option.is_best, option.next_group, groups[at] = True, groups[at], best
            if option.end - option.start == option.size:
                costs.span[at] = max(costs.span[at], option.estimate)
    combine_spans(costs)


@inline
def _insert(options: Rows[Option], best: int, o: int) -> int:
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
def clear_features(scored: Scored) -> None:
    for m in range(len(scored.features)):
        scored.features[m] = 0


@inline
def weigh(weights: Doubles, scored: Scored) -> float:
    """Σ λ_m h_m"""
    total = 0.0
    for m in range(len(scored.features)):
        total += weights[m] * scored.features[m]
    return total
