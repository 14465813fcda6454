"""What a whole translation would score with one option in place of another.

The scorers' hooks run along the changed path as they do in the search. They can stop as soon as the
state is the same as on the original path, for the reason that makes recombination sound.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from smt.base.arrays import Array, Doubles, Ints, Longs
from smt.base.kernel import inline, pointers_to
from smt.base.records import Rows
from smt.search.derivation import Derivation
from smt.search.groups import clear_features
from smt.search.hooks import Scorers, allows, estimate, extend, place, prepare
from smt.search.records import Hypothesis, Option, Sentence, cover


class Choice(NamedTuple):
    french: list[int]  # positions
    rivals: list[tuple[Derivation, Doubles]]  # another option alone, and each λ_m h_m that it loses


def weigh_rivals(
    scorers: Scorers,
    sentence: Sentence,
    options: Array,
    outside: Doubles,
    path: list[int],
    empty: Array,
    read: Callable[[list[int]], Derivation],
) -> list[Choice]:
    """`path` numbers a derivation's options, and `empty` holds the empty hypothesis."""
    coverages, alike = options[["start", "covers"]].tolist(), defaultdict(list)
    for o, coverage in enumerate(coverages):
        alike[coverage].append(o)
    choices, trials = [], list(enumerate(path))
    for s, chosen in enumerate(path):
        start, covers = coverages[chosen]
        french = [start + k for k in range(covers.bit_length()) if covers >> k & 1]
        choices.append(Choice(french, []))
        trials += [(s, o) for o in alike[start, covers] if o != chosen]

    n, (steps, numbers) = len(path), np.array(trials, np.int32).T.copy()
    tried: Any = options[numbers]
    hypotheses: Any = np.zeros(n + 3, empty.dtype)
    hypotheses[:1], losses = empty, np.zeros((len(trials), len(scorers.weights)))
    states, sizes = np.zeros(n, np.int64), np.cumsum(tried["size"][:n], dtype=np.int64)
    _rescore(scorers, sentence, tried, steps, hypotheses, states, sizes, losses)
    if outside.size:
        losses[:, -outside.shape[1] :] = outside[numbers[steps]] - outside[numbers]
    for (s, o), loss in zip(trials[n:], losses[n:], strict=True):
        if np.isfinite(loss).all():
            choices[s].rivals.append((read([o]), scorers.weights * loss))
    return choices


@inline
def _rescore(
    given: Scorers,
    sentence: Sentence,
    options: Rows[Option],
    steps: Ints,
    hypotheses: Rows[Hypothesis],
    states: Longs,
    sizes: Longs,
    losses: Doubles,
) -> None:
    """The first n options are a path, whose step s brings its coverage to `sizes[s]` words.

    Each later option o covers the same words as step `steps[o]`. `losses[o]` gets the path's
    features less those with o in that place, or NaN if the search does not allow that.
    `hypotheses` has the empty one, room for the path's n, and two more as scratch space.
    """
    scorers = Scorers(pointers_to(given.each), given.used, given.weights)
    n, J = len(sizes), len(sentence.french)
    for o in range(len(options)):
        clear_features(options[o])
        prepare(scorers, sentence, options[o], options[o].features)
        estimate(scorers, sentence, options[o])
    for o in range(len(options)):
        old = hypotheses[steps[o]]
        for s in range(steps[o], n):
            option = options[o if s == steps[o] else s]
            new = hypotheses[s + 1 if o < n else n + 1 + s % 2]
            before, after = cover(old, option, sizes[s], J)
            if o >= n and not allows(scorers, sentence, option, old, before, after):
                losses[o, 0] = np.nan
                break
            new.gap, new.ahead, new.end = after.gap, after.ahead, after.end
            clear_features(new)
            place(scorers, sentence, option, old, before, after, new.features)
            state = extend(scorers, sentence, option, old, new, after, new.features)
            for m in range(len(option.features)):
                losses[o, m] += np.float64(options[s].features[m]) - option.features[m]
            for m in range(len(new.features)):
                losses[o, m] += np.float64(hypotheses[s + 1].features[m]) - new.features[m]
            if o < n:
                states[s] = state
            if state == states[s]:
                break
            old = new
