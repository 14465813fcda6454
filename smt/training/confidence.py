"""Learn confidence from translations and their references, and store it in a model."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from smt.base import progress
from smt.base.arrays import Doubles
from smt.confidence.measures import Decoded
from smt.confidence.model import Confidence, Development, Estimator, shares_right
from smt.store import ModelFolder
from smt.store.folder import Contents
from smt.text.tokenize import tokenize
from smt.training.held_out import FEWEST_TO_CHOOSE
from smt.translate.confidence import ConfidenceFeatures, case_of
from smt.translate.presets import System
from smt.translate.synthesis import TargetSentence

FEWEST_TO_REPLACE = 200  # pairs; fewer only set the threshold
Example = tuple[Decoded, Doubles, float]  # with how right each word is, and its chrF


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
            yield case_of(each), right, chrf


def development(features: ConfidenceFeatures, examples: Sequence[Example]) -> Development:
    decoded, right, chrf = zip(*examples, strict=True)
    is_faulty = np.array([each.is_faulty for each in decoded])
    return Development(features.measure(decoded), np.concatenate(right), np.array(chrf), is_faulty)


def learn(model: Contents, system: System, text: Development, pairs: int) -> None:
    """Add an estimator to those of the other systems, in a model that is being updated."""
    file, learned = model.parts.get("confidence"), {}
    if isinstance(file, Path):
        learned = Confidence.from_part(ModelFolder(file.parent).part("confidence")).systems
    if pairs >= FEWEST_TO_REPLACE or not (nearest := system.nearest(learned)):
        estimator = Estimator.train(text)
    elif pairs >= FEWEST_TO_CHOOSE:
        estimator = learned[nearest].with_threshold(text)
    else:
        progress.say(f"Confidence stays as it was: changing it takes {FEWEST_TO_CHOOSE} pairs")
        return
    model.parts["confidence"] = Confidence({**learned, system.name: estimator}).to_arrays()
