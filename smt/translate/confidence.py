"""Give translations their confidence, and learn it from translations with references."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from smt.base import progress
from smt.base.arrays import Doubles
from smt.confidence.measures import Case, Knowledge, Measured, measure
from smt.confidence.model import Confidence, Estimator, shares_right
from smt.lm import LanguageModel
from smt.search.posteriors import FEATURES, POSTERIOR, SIZE
from smt.store import ModelFolder
from smt.store.folder import Contents
from smt.text.tokenize import tokenize
from smt.translate.models import Models
from smt.translate.presets import DEFAULT_BEAM, System
from smt.translate.synthesis import TargetSentence
from smt.translate.translation import Translation

FEWEST_TO_REPLACE = 200  # pairs
Example = tuple[Case, Doubles, float]  # with how right each word is, and its chrF

# Features of the option that produced a word, which help to predict whether the word is right.
_OF_OPTION = ["french_word", "french_context", "phrase_e_f", "phrase_f_e", "lex_e_f", "lex_f_e"]
_OF_OPTION += ["seen_once", "unlinked_french", "translation", "fertility", "insertion"]


@dataclass(frozen=True)
class ConfidenceFeatures:
    known: Knowledge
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
        return cls(Knowledge(*words, system.lexicon(models), models[LanguageModel]), columns)

    def rated(self, estimator: Estimator, targets: Sequence[TargetSentence]) -> list[Translation]:
        cases = [_case(each) for each in targets if each.derivation.english]
        found = iter(self._estimates(estimator, cases) if cases else ())
        translations = []
        for source, derivation, tokens, translation in targets:
            # Confidence is 1 if there was nothing to translate, and 0 if every word was lost.
            p, whole = next(found) if derivation.english else ([], float(not source.words))
            each = [min(p[t.words.start : t.words.stop], default=1.0) for t in tokens]
            translations.append(replace(translation, confidence=whole, word_confidence=each))
        return translations

    def _estimates(
        self, estimator: Estimator, cases: list[Case]
    ) -> list[tuple[list[float], float]]:
        measured = self._measure(cases)
        words, sentences = (p.round(4).tolist() for p in estimator.estimate(measured))
        rows = (words[start:stop] for start, stop in pairwise(measured.offsets.tolist()))
        return list(zip(rows, sentences, strict=True))

    def learn(self, examples: Sequence[Example]) -> Estimator:
        cases, right, chrf = zip(*examples, strict=True)
        return Estimator.train(self._measure(cases), np.concatenate(right), np.array(chrf))

    def _measure(self, cases: Sequence[Case]) -> Measured:
        return measure(cases, self.known, self.columns)


def _case(target: TargetSentence) -> Case:
    source, derivation = target.source, target.derivation
    unknown = set(source.unknown)
    assert derivation.evidence is not None
    return Case(
        source.spelled,
        source.sentence.french,
        [source.units[u][0] in unknown for u in source.origin],
        [source.is_name[u] for u in source.origin],
        derivation.english,
        derivation.links,
        derivation.evidence,
        len(target.translation.warnings),
    )


def examples(
    sentences: Sequence[TargetSentence], reference: str, language: str | None, tokenization: int
) -> Iterator[Example]:
    """From the sentences of one line. A word printed as several tokens is as right as the worst."""
    from sacrebleu.metrics import CHRF

    # A span such as a date is one token of ours, so it is tokenized again as the reference is.
    pieces = [
        [t] if t.isalpha() else tokenize(t, language, tokenization)
        for each in sentences
        for t in each.translation.english
    ]
    ours = [piece for each in pieces for piece in each]
    shares = iter(shares_right(ours, tokenize(reference, language, tokenization)))
    by_token = (min([next(shares) for _ in own], default=1.0) for own in pieces)
    text = " ".join(each.translation.text for each in sentences)
    chrf = min(CHRF().sentence_score(text, [reference]).score / 100, 1.0)
    for each in sentences:
        right = np.ones(len(each.derivation.english))
        for token in each.tokens:
            words = slice(token.words.start, token.words.stop)
            right[words] = right[words].clip(max=next(by_token))
        if each.derivation.english:
            yield _case(each), right, chrf


def estimator_for(system: System, models: Models) -> Estimator | None:
    """The one learned for the nearest system."""
    learned = models[Confidence].systems if system.has(models.folder, Confidence) else {}
    return learned.get(system.nearest(learned))


def store(model: Contents, system: System, estimator: Estimator, pairs: int) -> None:
    """Add it to those of the other systems, in a model that is being updated."""
    file, learned = model.parts.get("confidence"), {}
    if isinstance(file, Path):
        learned = Confidence.from_part(ModelFolder(file.parent).part("confidence")).systems
    if pairs < FEWEST_TO_REPLACE and system.nearest(learned):
        progress.say(f"Confidence stays as it was: replacing it takes {FEWEST_TO_REPLACE} pairs")
    else:
        model.parts["confidence"] = Confidence({**learned, system.name: estimator}).to_arrays()
