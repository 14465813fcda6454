"""Give translations their confidence. `smt/training/confidence.py` learns it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from smt.confidence import DOUBTFUL_SENTENCE
from smt.confidence.measures import Decoded, Measured, Statistics, measure
from smt.confidence.model import Confidence, Estimator
from smt.lm import LanguageModel
from smt.search.posteriors import FEATURES, POSTERIOR, SIZE
from smt.translate.models import Models
from smt.translate.presets import DEFAULT_BEAM, System
from smt.translate.synthesis import TargetSentence
from smt.translate.translation import Translation

# Features of the option that produced a word, which help to predict whether the word is right.
_OF_OPTION = ["french_word", "french_context", "phrase_e_f", "phrase_f_e", "lex_e_f", "lex_f_e"]
_OF_OPTION += ["seen_once", "unlinked_french", "translation", "fertility", "insertion"]


@dataclass(frozen=True)
class ConfidenceFeatures:
    known: Statistics
    columns: dict[str, int]  # of a derivation's evidence

    @classmethod
    def of(
        cls, models: Models, system: System, features: dict[str, int], beam: int
    ) -> "ConfidenceFeatures":
        """`features` has the place of each that is in use."""
        columns = {name: FEATURES + features[name] for name in _OF_OPTION if name in features}
        columns["option_size"] = SIZE
        if 4 * beam >= DEFAULT_BEAM[system.preset]:  # a narrower search sees no rivals
            columns["posterior"] = POSTERIOR
        words = models.english, models.english_counts
        return cls(Statistics(*words, system.lexicon(models), models[LanguageModel]), columns)

    def rated(self, estimator: Estimator, targets: Sequence[TargetSentence]) -> list[Translation]:
        decoded = [case_of(each) for each in targets if each.derivation.english]
        found = iter(self._estimates(estimator, decoded) if decoded else ())
        translations = []
        for source, derivation, tokens, translation, *_ in targets:
            # Confidence is 1 if there was nothing to translate, and 0 if every word was lost.
            p, whole = next(found) if derivation.english else ([], float(not source.words))
            each = [min(p[t.words.start : t.words.stop], default=1.0) for t in tokens]
            to_check = translation.to_check or whole < DOUBTFUL_SENTENCE
            translations.append(
                replace(translation, confidence=whole, word_confidence=each, to_check=to_check)
            )
        return translations

    def _estimates(
        self, estimator: Estimator, decoded: list[Decoded]
    ) -> list[tuple[list[float], float]]:
        measured = self.measure(decoded)
        words, sentences = (p.round(4).tolist() for p in estimator.estimate(measured))
        rows = (words[start:stop] for start, stop in pairwise(measured.offsets.tolist()))
        return list(zip(rows, sentences, strict=True))

    def measure(self, decoded: Sequence[Decoded]) -> Measured:
        return measure(decoded, self.known, self.columns)


def case_of(target: TargetSentence) -> Decoded:
    source, derivation = target.source, target.derivation
    unknown = set(source.unknown)
    assert derivation.evidence is not None
    return Decoded(
        source.spelled,
        source.sentence.french,
        [source.units[u][0] in unknown for u in source.origin],
        [source.is_name[u] for u in source.origin],
        derivation.english,
        derivation.links,
        derivation.evidence,
        len(target.translation.warnings),
    )


def estimator_for(system: System, models: Models) -> Estimator | None:
    """The one learned for the nearest system."""
    learned = models[Confidence].systems if system.has(models.folder, Confidence) else {}
    return learned.get(system.nearest(learned))
