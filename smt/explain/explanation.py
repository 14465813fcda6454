"""Why a translation was chosen, and what the model knows of an English word."""

from difflib import get_close_matches

import numpy as np

from smt.base.errors import SmtError
from smt.channel.model import Channel
from smt.channel.word_models import WordModels
from smt.explain import page, wording
from smt.explain.records import Choices, ContextFeature, WordChoice, WordFacts
from smt.explain.rivals import phrase_choices
from smt.text.corpus import FIRST_WORD, UNKNOWN
from smt.translate.models import Models
from smt.translate.pipeline import Pipeline
from smt.translate.translation import Translation

_TRANSLATIONS = 20


class Explanation(Choices):
    def _repr_html_(self) -> str:
        return page.explanation_cell(self)

    def __str__(self) -> str:
        return wording.printed(self)


def explanation_of(pipeline: Pipeline, translation: Translation) -> Explanation:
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


class WordReport(WordFacts):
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
