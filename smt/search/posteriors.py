"""How much of a finished search agrees with each word of a path (Ueffing and Ney 2007).

The graph's nodes are coverages, and its arcs are all the hypotheses that were scored. Those that
recombined would not do alone: states are so long that most rivals are pruned before they can merge.
A probability of 1 flows back from the full coverage, and at each node it is shared among the arcs
that end there in proportion to exp(scale · score).
"""

import numpy as np

from smt.base.arrays import Doubles, Floats, Longs
from smt.base.kernel import inline, kernel
from smt.base.lookup import FREE, mix, probe
from smt.base.records import Rows
from smt.search.records import NOTHING, Hypothesis, Option

SHARPNESS = 5.0  # the scale times Σ |λ|, so that multiplying all the weights changes nothing
POSTERIOR, SIZE, FEATURES = range(3)  # the columns of `evidence`


@kernel
def option_posteriors(
    hypotheses: Rows[Hypothesis], n_options: int, goal: int, scale: float
) -> Doubles:
    """The probability that a path uses each option."""
    n, rival = goal + 1, goal
    while rival != NOTHING:  # all of the last stack recombine, so this finds its end
        n, rival = max(n, rival + 1), hypotheses[rival].recombined
    size = 2
    while size < 2 * n:
        size *= 2
    # A node goes by the number of its first arc.
    slots, keys, node = np.full(size, FREE, np.int32), np.empty(n, np.int64), np.empty(n, np.int32)
    top, share, total, flow = np.full(n, -np.inf), np.empty(n), np.zeros(n), np.zeros(n)
    for h in range(n):
        keys[h] = mix(mix(0, hypotheses[h].gap), hypotheses[h].ahead)
        slot = probe(slots, keys, keys[h])
        if slots[slot] == FREE:
            slots[slot] = h
        node[h] = slots[slot]
        top[node[h]] = max(top[node[h]], hypotheses[h].score)
    for h in range(n):
        share[h] = np.exp(scale * (hypotheses[h].score - top[node[h]]))
        total[node[h]] += share[h]
    posteriors, flow[node[goal]] = np.zeros(n_options), 1.0
    for h in range(n - 1, 0, -1):
        if share[h] > 0:
            p = flow[node[h]] * share[h] / total[node[h]]
            posteriors[hypotheses[h].option] += p
            flow[node[hypotheses[h].previous]] += p
    return posteriors


@kernel
def evidence(
    options: Rows[Option], posteriors: Doubles, used: Longs, chosen: Longs, lengths: Longs
) -> Floats:
    """A row for each word of the chosen options. A fixed phrase may be longer than its option.

    It holds the probability that the option which covers the word's French has that word too, the
    size of its own option, and that option's features for each French word. `used` lists the
    options with any probability.
    """
    rows, n = np.zeros((lengths.sum(), FEATURES + len(options[0].features)), np.float32), 0
    for step, o in enumerate(chosen):
        option = options[o]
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
    return rows


@inline
def _gives(option: Option, j: int, e: int) -> bool:
    if not (option.start <= j < option.end and (option.covers >> (j - option.start)) & 1):
        return False
    is_found = False
    for i in range(option.length):
        is_found |= option.english[i] == e
    return is_found
