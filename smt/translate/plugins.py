"""The user's own features, written in plain Python. `docs/research.md` says how."""

import re
import threading
from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import isfinite
from typing import Any

import numpy as np

from smt.base.arrays import Array, Doubles
from smt.base.errors import SmtError
from smt.search.constraints import Rule
from smt.search.scorer import Weights
from smt.translate.option_text import spell
from smt.translate.presets import FEATURES
from smt.translate.source import SourceSentence
from smt.translate.synthesis import TargetSentence

_METHODS = "score_option", "score_translation", "score_translations"


class Plugins:
    """The scorers of one translator. They are called one at a time, so they need no locks."""

    def __init__(self, scorers: Iterable[Any], spellings: Sequence[str]) -> None:
        self.scorers = checked(scorers)
        self.names = [scorer.name for scorer in self.scorers]
        self.rerankers = list(filter(reranks, self.scorers))
        self._spellings, self._lock = spellings, threading.RLock()

    def values(self, source: SourceSentence, options: Array, rules: Sequence[Rule]) -> Doubles:
        """A row for each option, and a column for each scorer."""
        values = np.zeros((len(options), len(self.scorers)))
        if local := [(k, s) for k, s in enumerate(self.scorers) if hasattr(s, "score_option")]:
            pairs = list(spell(source, options, rules, self._spellings))
            with self._lock:
                for k, scorer in local:
                    values[:, k] = [_number(scorer, scorer.score_option(*p), (*p,)) for p in pairs]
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
                    f"the scorer {scorer.name!r} gave {len(values)} values for {len(found)} "
                    "translations; score_translations must return one for each"
                )
            for k, translation in enumerate(found):
                value = _number(scorer, values[k], translation.text)
                features[k][scorer.name] += value
                scores[k] += weights[scorer.name] * value
        # The search's sums are in single precision, so its own order must settle near ties.
        ranks = np.minimum.accumulate([t.score for t in found])
        ranks += np.subtract(scores, [t.score for t in found])
        return [
            rivals[k]._replace(translation=replace(found[k], features=features[k], score=scores[k]))
            for k in np.argsort(-ranks, kind="stable").tolist()
        ]


def reranks(scorer: Any) -> bool:
    return any(hasattr(scorer, method) for method in _METHODS[1:])


def checked(scorers: Iterable[Any]) -> list[Any]:
    if hasattr(scorers, "name") or isinstance(scorers, str):
        raise TypeError("give a list of scorers, as in scorers=[scorer]")
    found, taken = list(scorers), set(FEATURES)
    for scorer in found:
        if isinstance(scorer, type):
            raise SmtError(f"give a scorer, not its class: {scorer.__name__}()")
        name = getattr(scorer, "name", None)
        if not (isinstance(name, str) and re.fullmatch(r"[\w.-]+", name)):
            raise SmtError(
                f"a scorer needs a `name` of letters, digits and _ . -, but {scorer!r} has {name!r}"
            )
        if name in taken:
            raise SmtError(f"there is already a feature named {name!r}; rename the scorer")
        if not any(hasattr(scorer, method) for method in _METHODS):
            raise SmtError(f"the scorer {name!r} needs one of the methods {', '.join(_METHODS)}")
        taken.add(name)
    return found


def _number(scorer: Any, value: Any, subject: object) -> float:
    try:
        if isfinite(value) and abs(value) < 1e30:  # tuning works in single precision
            return float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise SmtError(
        f"the scorer {scorer.name!r} gave {value!r:.40} for {subject!r:.200}; "
        "it must return a finite number"
    )
