"""How much of a finished search agrees with each word of a path (Ueffing and Ney 2007).

The graph's nodes are coverages, and its arcs are all the hypotheses that were scored. The lattice
of recombined hypotheses would be too thin: most rivals are pruned before they can merge.
A probability of 1 flows back from the full coverage, and at each node it is shared among the arcs
that end there in proportion to exp(scale · score).
"""

from math import exp
from typing import Any

import numpy as np

from smt.base.arrays import Array, Doubles, Floats, Ints, Longs
from smt.base.kernel import inline
from smt.base.lookup import FREE, mix, probe
from smt.base.records import Rows, zeros
from smt.search.records import NOTHING, Option

SHARPNESS = 5.0  # the scale times Σ |λ|, so that multiplying all the weights changes nothing
POSTERIOR, SIZE, FEATURES = range(3)  # the columns of `evidence`


class Arc:
    node: int  # the first arc with the same coverage, which holds the node's three values
    share: float
    top: float  # the best score of the node's arcs
    total: float  # of their shares
    flow: float


def option_posteriors(hypotheses: Array, n_options: int, goal: int, scale: float) -> Doubles:
    """The probability that a path uses each option."""
    n, rival, recombined = goal + 1, goal, hypotheses["recombined"]
    while rival != NOTHING:  # all of the last stack recombine, so this finds its end
        n, rival = max(n, rival + 1), recombined.item(rival)
    slots, posteriors = np.full(2 << n.bit_length(), FREE, np.int32), np.zeros(n_options)
    arcs = zeros(Arc, n)
    _flow_back(hypotheses, goal, scale, arcs, slots, np.empty(n, np.int64), posteriors)
    return posteriors


@inline
def _flow_back(
    hypotheses: Any,
    goal: int,
    scale: float,
    arcs: Any,
    slots: Ints,
    keys: Longs,
    posteriors: Doubles,
) -> None:
    for h in range(len(arcs)):
        keys[h] = mix(mix(0, hypotheses[h].gap), hypotheses[h].ahead)
        slot = probe(slots, keys, keys[h])
        score = hypotheses[h].score
        if slots[slot] == FREE:
            slots[slot], arcs[h].top = h, score
        arcs[h].node = slots[slot]
        arcs[slots[slot]].top = max(arcs[slots[slot]].top, score)
    for h in range(len(arcs)):
        node = arcs[arcs[h].node]
        arcs[h].share = exp(scale * (hypotheses[h].score - node.top))
        node.total += arcs[h].share
    arcs[arcs[goal].node].flow = 1.0
    for h in range(len(arcs) - 1, 0, -1):
        if arcs[h].share > 0:
            node = arcs[arcs[h].node]
            p = node.flow * arcs[h].share / node.total
            posteriors[hypotheses[h].option] += p
            arcs[arcs[hypotheses[h].previous].node].flow += p


def evidence(options: Any, posteriors: Doubles, chosen: Longs, lengths: Longs) -> Floats:
    """A row for each word of the chosen options. A rule's `lengths` may exceed its option's.

    It holds the probability that the option which covers the word's French has that word too, the
    size of its own option, and that option's features for each French word.
    """
    rows = np.zeros((lengths.sum(), FEATURES + options["features"].shape[1]), np.float32)
    _fill(rows, options, posteriors, np.flatnonzero(posteriors), chosen, lengths)
    return rows


@inline
def _fill(
    rows: Floats,
    options: Rows[Option],
    posteriors: Doubles,
    used: Longs,
    chosen: Longs,
    lengths: Longs,
) -> None:
    n = 0
    for step in range(len(chosen)):
        o, option = chosen[step], options[chosen[step]]
        for k in range(lengths[step]):
            i, j = max(k - lengths[step] + option.length, 0), option.start
            while option.linked[i] and not (option.linked[i] >> (j - option.start)) & 1:
                j += 1
            for rival in used:
                if rival == o or _gives(options[rival], j, option.english[i]):
                    rows[n, POSTERIOR] += posteriors[rival]
            rows[n, SIZE] = option.size
            for m in range(len(option.features)):
                rows[n, FEATURES + m] = option.features[m] / option.size
            n += 1


@inline
def _gives(option: Option, j: int, e: int) -> bool:
    if not (option.start <= j < option.end and (option.covers >> (j - option.start)) & 1):
        return False
    is_found = False
    for i in range(option.length):
        is_found |= option.english[i] == e
    return is_found
