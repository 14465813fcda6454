"""The exact best tag sequence of a MEMM.

A state is the history that the next tag sees: `(second last tag % depth) * (K + 1) + last tag`,
where K, the number of tags, stands for the boundary, and `depth` is 1 at order 1 and K + 1 at
order 2. The word predicates of a token are the same for every history, so

    p(t | words, state) ∝ exp(word score of t) · transitions[state, t]

and a token costs one exponential a tag, however many states are alive.
"""

import math

import numpy as np

from smt.base.arrays import Doubles, Ints, Longs
from smt.base.kernel import inline, kernel, prefetch
from smt.maxent.model import Model, add_scores, features_of

FLOOR = -300.0  # of scores relative to the best: the product of two factors never underflows


@kernel
def best_tags(
    model: Model, transitions: Doubles, predicates: Ints, allowed: Longs, offsets: Longs
) -> Ints:
    """Tag sentences. `predicates` has a row for each token with more than one allowed tag."""
    n_states, n_tags = transitions.shape
    tags, came_from = np.empty(len(allowed), np.int32), np.empty((0, n_states), np.int16)
    # Row i & 1 lists the states alive before token i, and their best paths' relative probability.
    alive, path = np.empty((2, n_states), np.int32), np.empty((2, n_states))
    place = np.full(n_states, -1, np.int32)  # of a state in the row being filled, or -1
    choices, factors = np.empty(n_tags, np.int32), np.empty(n_tags)
    depth, row = n_states // (n_tags + 1), 0
    for s in range(len(offsets) - 1):
        start, length = offsets[s], offsets[s + 1] - offsets[s]
        if length > len(came_from):
            came_from = np.empty((length, n_states), np.int16)
        alive[0, 0], path[0, 0], n_alive, best = n_states - 1, 1.0, 1, 0
        for i in range(length):
            n_choices = 0
            for tag in range(n_tags):
                if allowed[start + i] >> tag & 1:
                    choices[n_choices], factors[tag] = tag, 1.0
                    n_choices += 1
            if n_choices > 1:
                _word_factors(model, predicates, row, choices, n_choices, factors)
                row += 1
            now, then, n_next, scale = i & 1, ~i & 1, 0, 1 / path[i & 1, best]
            for a in range(n_alive):
                state, z = alive[now, a], 0.0
                for c in range(n_choices):
                    z += factors[choices[c]] * transitions[state, choices[c]]
                share, stem = path[now, a] * scale / z, state % (n_tags + 1) % depth * (n_tags + 1)
                for c in range(n_choices):
                    tag = choices[c]
                    p, following = share * (factors[tag] * transitions[state, tag]), stem + tag
                    if place[following] < 0:
                        place[following], alive[then, n_next] = n_next, following
                        n_next += 1
                    elif not p > path[then, place[following]]:
                        continue
                    path[then, place[following]], came_from[i, following] = p, state
            n_alive, best = n_next, 0
            for a in range(n_alive):
                place[alive[then, a]] = -1
                if path[then, a] > path[then, best]:
                    best = a
        state = alive[length & 1, best]
        for i in range(length - 1, -1, -1):
            tags[start + i], state = state % (n_tags + 1), came_from[i, state]
    return tags


@inline
def _word_factors(
    model: Model, predicates: Ints, row: int, choices: Ints, n_choices: int, factors: Doubles
) -> None:
    for tag in range(len(factors)):
        factors[tag] = 0.0
    for t in range(predicates.shape[1]):
        prefetch(model.offsets, predicates[min(row + 2, len(predicates) - 1), t])
        first, _ = features_of(model, predicates[min(row + 1, len(predicates) - 1), t])
        prefetch(model.outcomes, first)
        prefetch(model.weights, first)
    for t in range(predicates.shape[1]):
        add_scores(model, predicates[row, t], factors)
    top = -math.inf
    for c in range(n_choices):
        top = max(top, factors[choices[c]])
    for c in range(n_choices):
        factors[choices[c]] = math.exp(max(factors[choices[c]] - top, FLOOR))
