"""Berger's templates for the word models (1996, table 3), as training and the search read them.

The first asks only for the French word, and is each model's bias. The others also ask whether an
English word w stands at one of certain distances from the word that is being translated.

The search is compiled and cannot call Python. So a user's own template looks at one word and its
distance, and is asked beforehand about every word of the vocabulary at every distance.
"""

from typing import NamedTuple, TypeVar

import numpy as np

from smt.base.arrays import Array, Ints
from smt.base.kernel import inline
from smt.maxent.bank import ABSENT
from smt.maxent.own_templates import OWN, Template, key_for
from smt.text.corpus import Vocabulary

WINDOW = 3
# To add a template, append it. Stored models know theirs by position.
TEMPLATES = {
    "next word": (1,),
    "previous word": (-1,),
    "among the previous three": (-1, -2, -3),
    "among the next three": (1, 2, 3),
}
_PAPER = {0: (1,), 1: (-1,), 2: (-1, -2, -3), 3: (1, 2, 3)}
# What a model stores of them. It has the distances too, wherever those are not the paper's.
NAMES = [n if _PAPER.get(t) == d else f"{n} {d}" for t, (n, d) in enumerate(TEMPLATES.items())]
N_KEYS = sum(map(len, TEMPLATES.values()))  # the most that one context can have
_N, _PLACES = len(TEMPLATES), 2 * WINDOW + 1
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
    if n_templates == _N:
        return keys
    return np.where(keys < OWN, keys // n_templates * _N + keys % n_templates, keys)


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


class OwnTemplates(NamedTuple):
    functions: tuple[Template, ...]
    keys: Ints  # a row for each word: each template's key at each distance from −WINDOW
    predicates: dict[int, tuple[str, str]]  # by key: the template's name and its value

    @classmethod
    def of(cls, functions: tuple[Template, ...], english: Vocabulary) -> "OwnTemplates":
        keys = np.full((len(english), _PLACES * len(functions)), ABSENT, np.int32)
        predicates = {}
        for column in range(keys.shape[1]):
            template, distance = functions[column // _PLACES], column % _PLACES - WINDOW
            for w, word in enumerate(english.words if distance else ()):
                keys[w, column] = key = key_for(template, value := template(word, distance))
                predicates[key] = template.__name__, str(value)
        return cls(functions, keys, predicates)


@inline
def add_own_keys(own: Ints, words: Ints, p: int, start: int, stop: int, keys: Array, n: int) -> int:
    """Append to `keys[:n]` those that `words[start:stop]` fire for the word at p, each once."""
    first = n
    for column in range(own.shape[1]):
        q = p + column % _PLACES - WINDOW
        key = own[words[q], column] if start <= q < stop else np.int32(ABSENT)
        is_new = key != ABSENT
        for k in range(first, n):
            is_new &= keys[k] != key
        if is_new:
            keys[n] = key
            n += 1
    return n
