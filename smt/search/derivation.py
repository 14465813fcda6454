"""From paths through a finished search to words, links and scores."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smt.base.arrays import Array, Doubles, Ints
from smt.base.kernel import kernel
from smt.base.records import Rows
from smt.search.fixed import Fixed
from smt.search.records import MAX_WORDS, NOTHING, Hypothesis, Option
from smt.search.scorer import Links


class Derivation(NamedTuple):
    options: list[int]  # in English order
    english: list[str]
    links: Links
    fixed: list[int]  # the English positions that come from rules, and not from the models
    features: Doubles  # in the order of `Decoder.names`
    score: float


def read_path(
    path: list[int],
    hypotheses: Array,
    options: Array,
    fixed: Sequence[Fixed],
    spellings: Sequence[str],
    weights: Doubles,
) -> Derivation:
    visited, features = np.array(path, np.int32), np.zeros(len(weights))
    words = np.empty((len(path) * MAX_WORDS, 3), np.int32)
    n = _gather(hypotheses, options, visited, words, features)
    english: list[str] = []
    links: Links = []
    ruled: list[int] = []
    for e, j, linked in words[:n].tolist():
        i = len(english)
        if e >= 0:
            english.append(spellings[e])
            while linked:
                if linked & 1:
                    links.append((j, i))
                j, linked = j + 1, linked >> 1
        else:
            phrase = fixed[~e]
            english += phrase.english
            ruled += range(i, len(english))
            links += phrase.links(i)
    score = float(np.add.reduce(features * weights))
    return Derivation(visited.tolist(), english, links, ruled, features, score)


@kernel
def _gather(
    hypotheses: Rows[Hypothesis], options: Rows[Option], path: Ints, words: Ints, features: Doubles
) -> int:
    """Sum the path's features, list its words, and replace each hypothesis by its option.

    A word is its id, its option's start and its links from there. Fixed phrase k is one word, ~k.
    """
    n = 0
    for s in range(len(path)):
        hypothesis = hypotheses[path[s]]
        option, path[s] = options[hypothesis.option], hypothesis.option
        for m in range(len(features)):
            features[m] += np.float64(option.features[m]) + hypothesis.features[m]
        is_fixed = option.fixed != NOTHING
        for i in range(1 if is_fixed else option.length):
            words[n, 0] = ~option.fixed if is_fixed else option.english[i]
            words[n, 1], words[n, 2] = option.start, option.linked[i]
            n += 1
    return n
