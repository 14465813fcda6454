"""The n-best lists of all rounds so far, merged."""

from collections.abc import Sequence

import numpy as np

from smt.base.arrays import Array, Doubles, Ints, offsets_from, row_of_each
from smt.base.errors import SmtError
from smt.training.mert import bleu

NBest = tuple[Sequence[str], Array]  # translations, best first, and a row of features for each

_ROUNDING = 1e-5  # a relative difference this small may come from the order of a sum


class Pool:
    """Sentence s owns rows `offsets[s]:offsets[s + 1]` of `features` and `statistics`.

    Only differences within a list matter, so features are kept relative to the sentence's first
    hypothesis, where single precision is enough.
    """

    def __init__(self, references: Sequence[str], width: int) -> None:
        self.features = np.zeros((0, width), np.float32)
        self.statistics = np.zeros((0, bleu.TOTALS.stop), np.int32)
        self.offsets = np.zeros(len(references) + 1, np.int64)
        self._references = bleu.tokenize_13a(references)
        self._origins: Doubles | None = None
        self._seen: list[set[tuple[str, bytes]]] = [set() for _ in references]

    def add(self, lists: Sequence[NBest]) -> Array:
        """Merge one round's lists, and return the summed statistics of their first entries."""
        self._check(lists)
        if self._origins is None:
            self._origins = np.array([features[0] for _, features in lists], np.float64)
        texts, rows = [], []
        for (strings, features), origin, seen in zip(lists, self._origins, self._seen, strict=True):
            relative = features - origin
            relative[np.abs(relative) <= _ROUNDING * np.abs(origin)] = 0
            new = _unseen(strings, relative, seen)
            texts += [strings[i] for i in new]
            rows.append(relative[new].astype(np.float32))
        added = offsets_from([len(each) for each in rows])
        sentence = row_of_each(added)
        statistics = bleu.statistics(texts, sentence, self._references)
        places = self.offsets[1:][sentence]
        self.features = np.insert(self.features, places, np.concatenate(rows), axis=0)
        self.statistics = np.insert(self.statistics, places, statistics, axis=0)
        self.offsets += added
        best, each = [strings[0] for strings, _ in lists], np.arange(len(lists), dtype=np.int32)
        return np.asarray(bleu.statistics(best, each, self._references).sum(axis=0))

    def spreads(self) -> Doubles:
        """Each feature's typical standard deviation within a list, where it varies at all."""
        lists = np.split(self.features, self.offsets[1:-1])
        deviations = np.array([(rows - rows[0]).std(axis=0) for rows in lists], np.float64)
        return np.asarray(deviations.sum(axis=0) / np.maximum((deviations > 0).sum(axis=0), 1))

    def _check(self, lists: Sequence[NBest]) -> None:
        if len(lists) != len(self._seen):
            raise SmtError(
                f"there are {len(lists):,} sentences to tune on but {len(self._seen):,} "
                "references; they must match line for line"
            )
        for number, (strings, features) in enumerate(lists, 1):
            shape = len(strings), self.features.shape[1]
            if not len(strings) or np.shape(features) != shape:
                raise ValueError(
                    f"sentence {number} needs one or more translations and features of shape "
                    f"{shape}, got {np.shape(features)}"
                )
            if not np.isfinite(features).all():
                raise ValueError(f"sentence {number} has a feature that is not finite")


def _unseen(strings: Sequence[str], features: Doubles, seen: set[tuple[str, bytes]]) -> Ints:
    """The rows that are new to `seen`, which takes them in. A string may recur with new links."""
    new = []
    rounded = features.astype(np.float32).view(np.uint32) >> 12  # three digits
    for row, key in enumerate(zip(strings, map(np.ndarray.tobytes, rounded), strict=True)):
        if key not in seen:
            seen.add(key)
            new.append(row)
    return np.array(new, np.int32)
