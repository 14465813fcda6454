"""Give translations their confidence. `smt/training/confidence.py` learns it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from smt.confidence import DOUBTFUL_WORD
from smt.confidence.measures import (
    DICTIONARY,
    EXACT,
    MODELS,
    Decoded,
    Measured,
    Statistics,
    measure,
)
from smt.confidence.model import Confidence, Estimator
from smt.french import TAGS
from smt.lm import LanguageModel
from smt.search.posteriors import FEATURES, POSTERIOR, SIZE
from smt.translate.models import Models
from smt.translate.presets import DEFAULT_BEAM, FEATURES as COMPILED, System
from smt.translate.synthesis import TargetSentence
from smt.translate.translation import Translation

_RULES = dict.fromkeys(["number", "span", "term", "mark"], EXACT)
_RULES |= dict.fromkeys(["dictionary", "gloss"], DICTIONARY)
_EXACT = 0.9  # the least confidence of what an exact rule wrote


@dataclass(frozen=True)
class ConfidenceFeatures:
    known: Statistics
    columns: dict[str, int]  # of a derivation's evidence
    features: dict[str, int]

    @classmethod
    def of(
        cls, models: Models, system: System, features: dict[str, int], beam: int
    ) -> "ConfidenceFeatures":
        """`features` has the place of each that is in use."""
        columns = {name: FEATURES + m for name, m in features.items() if name in COMPILED}
        columns["option_size"] = SIZE
        if 4 * beam >= DEFAULT_BEAM[system.preset]:  # a narrower search sees no rivals
            columns["posterior"] = POSTERIOR
        words = models.english, models.english_counts
        known = Statistics(*words, system.lexicon(models), models[LanguageModel])
        return cls(known, columns, features)

    def rated(self, estimator: Estimator, targets: Sequence[TargetSentence]) -> list[Translation]:
        decoded = [case_of(each) for each in targets if each.derivation.english]
        found = self._estimates(estimator, decoded) if decoded else iter(())
        translations = []
        for target in targets:
            p: list[float] = []
            # Confidence is 1 if there was nothing to translate, and 0 if every word was lost.
            whole, is_low = float(not target.source.words), bool(target.source.words)
            if target.derivation.english:
                p, whole, is_low = next(found)
            each = [min(p[t.words.start : t.words.stop], default=1.0) for t in target.tokens]
            rated = replace(target.translation, confidence=whole, word_confidence=each)
            translations.append(replace(rated, to_check=is_low or target.is_faulty))
        return translations

    def _estimates(
        self, estimator: Estimator, decoded: list[Decoded]
    ) -> Iterator[tuple[list[float], float, bool]]:
        measured = self.measure(decoded)
        right, chrf, passable = estimator.estimate(measured)
        # A reference may write a number otherwise, but it is right. A guess is always in doubt.
        right = np.where(measured.words["exact"], right.clip(min=_EXACT), right)
        right = np.where(measured.words["guess"], right.clip(max=DOUBTFUL_WORD - 0.01), right)
        words, is_low = right.round(4).tolist(), (passable < estimator.threshold).tolist()
        rows = (words[start:stop] for start, stop in pairwise(measured.offsets.tolist()))
        return zip(rows, chrf.round(4).tolist(), is_low, strict=True)

    def measure(self, decoded: Sequence[Decoded]) -> Measured:
        return measure(decoded, self.known, self.columns, self.features)


def case_of(target: TargetSentence) -> Decoded:
    source, derivation = target.source, target.derivation
    unknown = set(source.unknown)
    assert derivation.evidence is not None
    constraints = [each for each in source.constraints if each.fixes_english]
    constraints += [rule.constraint for *_, rule in derivation.steps if rule]
    kinds = {j: _RULES[c.kind] for c in constraints if c.kind in _RULES for j in c.positions}
    p_form = [1.0] * len(derivation.english)
    for each in target.inflections:
        p_form[each.position] = each.probability
    return Decoded(
        source.spelled,
        source.sentence.french,
        [source.units[u][0] in unknown for u in source.origin],
        [source.is_name[u] for u in source.origin],
        [j in target.guessed for j in range(len(source.words))],
        [TAGS.index(word.tag) for word in source.readings],
        [kinds.get(j, MODELS) for j in range(len(source.words))],
        derivation.english,
        derivation.links,
        derivation.evidence,
        p_form,
        derivation.features,
        len(target.translation.warnings),
        target.is_faulty,
    )


def estimator_for(system: System, models: Models) -> Estimator | None:
    """The one learned for the nearest system."""
    learned = models[Confidence].systems if system.has(models.folder, Confidence) else {}
    return learned.get(system.nearest(learned))
