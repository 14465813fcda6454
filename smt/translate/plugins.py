"""The user's own features, written in plain Python. `docs/research.md` says how."""

import re
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from math import isfinite
from typing import Any

import numpy as np

from smt.base.arrays import Array, Doubles
from smt.base.errors import SmtError
from smt.search.constraints import Rule
from smt.search.rescore import positions_of
from smt.search.scorer import Weights
from smt.translate.option_text import spell
from smt.translate.presets import FEATURES
from smt.translate.source import SourceSentence
from smt.translate.synthesis import TargetSentence

_IN_SEARCH = "score_in_sentence", "score_option"
_AFTER_SEARCH = "score_translation", "score_translations"
_METHODS = *_IN_SEARCH, *_AFTER_SEARCH


class Plugins:
    """The scorers of one translator. They are called one at a time, so they need no locks."""

    def __init__(self, scorers: Iterable[Any], spellings: Sequence[str]) -> None:
        self.scorers = checked(scorers)
        self.names = [name for scorer in self.scorers for name in names_of(scorer)]
        self.rerankers = list(filter(reranks, self.scorers))
        self._spellings, self._lock = spellings, threading.RLock()

    def values(self, source: SourceSentence, options: Array, rules: Sequence[Rule]) -> Doubles:
        """A row for each option, and a column for each feature."""
        values = np.zeros((len(options), len(self.names)))
        local = [s for s in self.scorers if any(hasattr(s, method) for method in _IN_SEARCH)]
        spelled = spell(source, options, rules, self._spellings) if local else ()
        pairs = [(each.french, each.english) for each in spelled]
        for scorer in local if pairs else ():
            if hasattr(scorer, "score_in_sentence"):
                sentence, places = tuple(map(str.lower, source.tokens)), _positions(source, options)
                cases = [(sentence, own, e) for own, (_, e) in zip(places, pairs, strict=True)]
                with self._lock:
                    rows = [_numbers(scorer, scorer.score_in_sentence(*c), c) for c in cases]
            else:
                with self._lock:
                    rows = [_numbers(scorer, scorer.score_option(*p), p) for p in pairs]
            values[:, [*map(self.names.index, names_of(scorer))]] = rows
        return values

    def rerank(self, rivals: list[TargetSentence], weights: Weights) -> list[TargetSentence]:
        """One sentence's translations with the scorers' values added, best first."""
        if not (self.rerankers and rivals[0].source.words):
            return rivals
        found = [each.translation for each in rivals]
        features, scores = [dict(t.features) for t in found], [t.score for t in found]
        for scorer in self.rerankers:
            with self._lock:
                if hasattr(scorer, "score_translations"):
                    given = scorer.score_translations(list(found))
                    values = list(given) if isinstance(given, Iterable) else []
                else:
                    values = list(map(scorer.score_translation, found))
            if len(values) != len(found):
                raise SmtError(
                    f"the scorer {_called(scorer)} gave {len(values)} values for {len(found)} "
                    "translations; score_translations must return one for each"
                )
            for k, translation in enumerate(found):
                own = _numbers(scorer, values[k], translation.text)
                for name, value in zip(names_of(scorer), own, strict=True):
                    features[k][name] += value
                    scores[k] += weights[name] * value
        # The search's sums are in single precision, so its own order must settle near ties.
        ranks = np.minimum.accumulate([t.score for t in found])
        ranks += np.subtract(scores, [t.score for t in found])
        return [
            rivals[k]._replace(translation=replace(found[k], features=features[k], score=scores[k]))
            for k in np.argsort(-ranks, kind="stable").tolist()
        ]


def reranks(scorer: Any) -> bool:
    return any(hasattr(scorer, method) for method in _AFTER_SEARCH)


def names_of(scorer: Any) -> list[Any]:
    """Those of its features: its `name`, or else its several `names`."""
    names = None if hasattr(scorer, "name") else getattr(scorer, "names", None)
    if isinstance(names, list | tuple) and names:
        return list(names)
    return [getattr(scorer, "name", None)]


def checked(scorers: Iterable[Any]) -> list[Any]:
    if hasattr(scorers, "name") or hasattr(scorers, "names") or isinstance(scorers, str):
        raise TypeError("give a list of scorers, as in scorers=[scorer]")
    found, taken = list(scorers), set(FEATURES)
    for scorer in found:
        if isinstance(scorer, type):
            raise SmtError(f"give a scorer, not its class: {scorer.__name__}()")
        for name in names_of(scorer):
            if not (isinstance(name, str) and re.fullmatch(r"[\w.-]+", name)):
                raise SmtError(
                    "a scorer needs a `name` of letters, digits and _ . -, or a list of `names`, "
                    f"but {scorer!r} has {name!r}"
                )
            if name in taken:
                raise SmtError(f"there is already a feature named {name!r}; rename the scorer")
            taken.add(name)
        if not any(hasattr(scorer, method) for method in _METHODS):
            raise SmtError(f"the scorer {name!r} needs one of the methods {', '.join(_METHODS)}")
    return found


def _positions(source: SourceSentence, options: Array) -> list[tuple[int, ...]]:
    """The tokens that each option covers. Analysis may have split, joined or moved them."""
    coverages = options[["start", "covers"]].tolist()
    found = {c: tuple(sorted({*source.tokens_of(positions_of(*c))})) for c in set(coverages)}
    return [found[each] for each in coverages]


def _called(scorer: Any) -> str:
    return ", ".join(map(repr, names_of(scorer)))


def _numbers(scorer: Any, value: Any, subject: object) -> list[float]:
    """A value for each of its features. One that a dictionary leaves out is 0."""
    if hasattr(scorer, "name"):
        return [_number(scorer, value, subject)]
    if isinstance(value, Mapping) and all(name in scorer.names for name in value):
        return [_number(scorer, value.get(name, 0), subject) for name in scorer.names]
    raise SmtError(
        f"the scorer {_called(scorer)} gave {value!r:.80} for {subject!r:.200}; "
        "it must return a dictionary from its names to numbers"
    )


def _number(scorer: Any, value: Any, subject: object) -> float:
    try:
        if isfinite(value) and abs(value) < 1e30:  # tuning works in single precision
            return float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise SmtError(
        f"the scorer {_called(scorer)} gave {value!r:.40} for {subject!r:.200}; "
        "it must return a finite number"
    )
