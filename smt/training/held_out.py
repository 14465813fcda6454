"""Hold out some of a domain's pairs as a development set for adaptation."""

from collections import Counter
from collections.abc import Container, Sequence

import numpy as np

from smt.text.corpus import Corpus
from smt.text.normalize import key_of

Pair = tuple[str, str]

FEWEST_TO_CHOOSE = 100  # sentences: on fewer, the choice of priors and weights would be noise
MOST = 400
_FEWEST = 10  # pairs, below which BLEU is not worth reporting
_SHARE = 5  # one pair in so many is held out
_RUNS = 8  # of consecutive pairs: scattered ones would share their topic with the training text
_WORDS = range(4, 81)  # the lengths that count as sentences, unlike the entries of a term list


def spread(size: int, total: int) -> list[int]:
    """Choose `size` of `range(total)`, in a few evenly spaced runs. The last run is at the end."""
    runs = np.array_split(np.arange(size), _RUNS)
    return [i + (total - size) * k // _RUNS for k, run in enumerate(runs, 1) for i in run.tolist()]


def hold_out(pairs: Sequence[Pair], known: Container[str]) -> tuple[list[Pair], list[Pair]]:
    """Pairs to learn from, and others whose French is neither among those nor `known`."""
    keys = [key_of(french) for french, _ in pairs]
    times = Counter(keys)
    free = [
        n
        for n, (key, pair) in enumerate(zip(keys, pairs, strict=True))
        if times[key] == 1 and key not in known and max(len(x.split()) for x in pair) in _WORDS
    ]
    size = min(len(pairs) // _SHARE, len(free), MOST)
    held = {free[k] for k in spread(size, len(free))} if size >= _FEWEST else set()
    return [pair for n, pair in enumerate(pairs) if n not in held], [pairs[n] for n in sorted(held)]


def hold_out_english(text: Corpus) -> tuple[Corpus, Corpus | None]:
    if (size := min(len(text) // _SHARE, MOST)) < FEWEST_TO_CHOOSE:
        return text, None
    is_held = np.isin(np.arange(len(text)), spread(size, len(text)))
    return text.select(~is_held), text.select(is_held)
