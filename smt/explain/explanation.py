"""Why a translation was chosen, and what the model knows of an English word."""

from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np

from smt.base.errors import SmtError
from smt.channel.model import Channel
from smt.channel.word_models import WordModels
from smt.explain import page, wording
from smt.explain.rivals import PhraseChoice, phrase_choices
from smt.text.corpus import FIRST_WORD, UNKNOWN
from smt.translate.models import Models
from smt.translate.pipeline import Pipeline
from smt.translate.translation import Translation

_TRANSLATIONS = 20


class ContextFeature(NamedTuple):
    """It fires when `french` is the translation and the English `word` fits the `template`."""

    french: str
    template: str
    word: str
    weight: float
    gain: float  # when it was selected, in bits per event

    @property
    def condition(self) -> str:
        return f"{self.template}: {self.word}"


class WordChoice(NamedTuple):
    english: str
    french: list[str]
    context: float  # Σ ln p_e(f|x) − ln p_e(f) over its French words
    fired: list[ContextFeature]  # those for other French words count too, through Z(x)


@dataclass(frozen=True)
class Explanation:
    translation: Translation
    weights: dict[str, float]
    words: list[WordChoice]
    phrases: list[PhraseChoice] = field(default_factory=list)
    meanings: dict[str, str] = field(default_factory=dict)  # each feature in plain words

    def _repr_html_(self) -> str:
        return page.explanation_cell(self)

    def __str__(self) -> str:
        return wording.printed(self)


def explanation_of(pipeline: Pipeline, translation: Translation) -> Explanation:
    pipeline.models.folder.check_intact()
    trails = [
        each for each in translation._trail if each.options and each.pipeline == pipeline.name
    ]
    phrases = [phrase for each in trails for phrase in phrase_choices(pipeline, each, translation)]
    weights = dict(pipeline.weights)
    words = _word_choices(pipeline, translation)
    meanings = {name: pipeline.decoder.meanings.get(name, name) for name in weights}
    return Explanation(translation, weights, words, phrases, meanings)


def _word_choices(pipeline: Pipeline, translation: Translation) -> list[WordChoice]:
    """What the word models say of each word. Only the `paper` search counts it in the score."""
    models = pipeline.models
    has_word_models = pipeline.system.has(models.folder, WordModels)
    english = models.english.encode(word.lower() for word in translation.english).tolist()
    words = []
    for i, e in enumerate(english):
        positions = [j for j, linked in translation.links if linked == i]
        french = [translation.french[j] for j in positions]
        context, fired = 0.0, []
        if has_word_models and french:
            around = english[max(i - 3, 0) : i], english[i + 1 : i + 4]
            for word in french:
                context += models[WordModels].log_ratio(e, models.french.id(word.lower()), *around)
            fired = [_spelled(models, *each) for each in models[WordModels].fired(e, *around)]
        words.append(WordChoice(translation.english[i], french, context, fired))
    return words


@dataclass(frozen=True)
class WordReport:
    word: str
    translations: dict[str, float]  # the leading t(f|e)
    fertility: list[float]  # n(φ|e) from φ = 0
    features: list[ContextFeature]  # in the order of selection

    def _repr_html_(self) -> str:
        return page.report_cell(self)


def report_on(models: Models, word: str) -> WordReport:
    if word not in models.english:
        near = get_close_matches(word, models.english.words[FIRST_WORD:20_000], 3)
        hint = f"try {' or '.join(near)}" if near else "try a commoner one"
        raise SmtError(f"the model does not know the English word {word!r}; {hint}")
    e, lexicon = models.english.id(word), models[Channel].lexicon
    t = lexicon.translations(e)
    n_linked = int(np.count_nonzero(lexicon.english == e))
    leading = np.argsort(-t, kind="stable")[: min(n_linked, _TRANSLATIONS)]
    n = np.exp(models[Channel].model4.fertility[e].astype(np.float64))
    return WordReport(
        word,
        dict(zip(models.french.decode(leading), t[leading].tolist(), strict=True)),
        (n / n.sum()).tolist(),  # a shrunk model's logarithms are rounded
        [_spelled(models, *each) for each in models[WordModels].features(e)],
    )


def _spelled(
    models: Models, template: str, w: int, f: int, weight: float, gain: float
) -> ContextFeature:
    french = "OTHER" if f == UNKNOWN else models.french.words[f]
    return ContextFeature(french, template, models.english.words[w], weight, gain)
