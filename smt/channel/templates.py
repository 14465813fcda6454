"""Berger's templates for the word models (1996, table 3), as training and the search read them.

The first asks only for the French word, and is each model's bias. The others also ask whether an
English word w stands at one of certain distances from the word that is being translated.
"""

from typing import TypeVar

import numpy as np

from smt.base.arrays import Ints
from smt.base.kernel import inline

WINDOW = 3
# To add a template, append it. Stored models know theirs by position.
TEMPLATES = {
    "next word": (1,),
    "previous word": (-1,),
    "among the previous three": (-1, -2, -3),
    "among the next three": (1, 2, 3),
}
N_KEYS = sum(map(len, TEMPLATES.values()))  # the most that one context can have
_N = len(TEMPLATES)
# For each distance from −WINDOW, a bit for each template that looks there.
_LOOKING = np.array(
    [
        sum((distance in places) << t for t, places in enumerate(TEMPLATES.values()))
        for distance in range(-WINDOW, WINDOW + 1)
    ]
)
Number = TypeVar("Number", int, Ints)


@inline
def key_of(w: int, template: int) -> int:
    """The number of the predicate "w fits the template"."""
    return _N * w + template


def split_key(key: Number) -> tuple[Number, Number]:
    return key // _N, key % _N


def rekeyed(keys: Ints, n_templates: int) -> Ints:
    """The keys of a model that was trained with only the first so many templates."""
    return keys if n_templates == _N else keys // n_templates * _N + keys % n_templates


@inline
def templates_at(words: Ints, p: int, q: int) -> int:
    """A bit for each template that the word at q fires for the word at p.

    Features are binary, so of equal words only one fires: the nearest on the left, else the right.
    """
    fired = _LOOKING[q - p + WINDOW]
    for r in range(q + 1 if q < p else p - WINDOW, p if q < p else q):
        if words[r] == words[q]:
            fired &= ~_LOOKING[r - p + WINDOW]
    return int(fired)
