"""From paths through a finished search to words, links and scores."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smt.base.arrays import Array, Doubles, Floats, Ints
from smt.base.kernel import inline
from smt.base.records import Rows
from smt.search.constraints import Rule
from smt.search.records import MAX_WORDS, NOTHING, Hypothesis, Option
from smt.search.scorer import Links


class Derivation(NamedTuple):
    options: list[int]  # in English order
    english: list[str]
    links: Links
    # For each option: its first French position and the end, its English positions, its rule.
    steps: list[tuple[int, int, range, Rule | None]]
    features: Doubles  # in the order of `Decoder.names`
    score: float
    evidence: Floats | None = None  # for each English word, from `posteriors.py`


def read_path(
    path: list[int],
    hypotheses: Array,
    options: Array,
    rules: Sequence[Rule],
    spellings: Sequence[str],
    weights: Doubles,
    outside: Doubles,
) -> Derivation:
    """`outside` has a row for each option, with the last of the features."""
    rows, features = np.empty((len(path), 5 + 2 * MAX_WORDS), np.int32), np.zeros(len(weights))
    _gather(hypotheses, options, np.array(path, np.int32), rows, features)
    if outside.size:
        features[-outside.shape[1] :] = outside[rows[:, 0]].sum(axis=0)
    found = Derivation([], [], [], [], features, float(np.add.reduce(features * weights)))
    english, links = found.english, found.links
    for o, start, end, number, length, *words in rows.tolist():
        first, rule = len(english), None if number == NOTHING else rules[number]
        if rule:
            english += rule.rendering.words
            links += rule.links(first)
        for i in range(0 if rule else length):
            english.append(spellings[words[i]])
            j, linked = start, words[MAX_WORDS + i]
            while linked:
                if linked & 1:
                    links.append((j, first + i))
                j, linked = j + 1, linked >> 1
        found.options.append(o)
        found.steps.append((start, end, range(first, len(english)), rule))
    return found


@inline
def _gather(
    hypotheses: Rows[Hypothesis], options: Rows[Option], path: Ints, rows: Ints, features: Doubles
) -> None:
    """Sum the path's features, and copy its options to rows that Python reads quickly."""
    for s in range(len(path)):
        hypothesis, row = hypotheses[path[s]], rows[s]
        option, row[0] = options[hypothesis.option], hypothesis.option
        row[1], row[2], row[3], row[4] = option.start, option.end, option.fixed, option.length
        for i in range(MAX_WORDS):
            row[5 + i], row[5 + MAX_WORDS + i] = option.english[i], option.linked[i]
        for m in range(len(option.features)):
            features[m] += option.features[m]
        for m in range(len(hypothesis.features)):
            features[m] += hypothesis.features[m]
