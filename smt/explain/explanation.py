"""Why a translation was chosen, and what the model knows of an English word."""

from collections.abc import Mapping
from difflib import get_close_matches

import numpy as np

from smt.base.errors import SmtError
from smt.channel.model import Channel
from smt.channel.word_models import WordModels
from smt.explain import page, wording
from smt.explain.records import Choices, ContextFeature, WordChoice, WordFacts
from smt.explain.rivals import Replay, phrase_choices, replay
from smt.text.corpus import FIRST_WORD, UNKNOWN
from smt.translate.models import Models
from smt.translate.pipeline import Pipeline
from smt.translate.translation import Translation

_TRANSLATIONS = 20
Searched = tuple[str, list[str]]  # an English word before synthesis, and its French after analysis


class Explanation(Choices):
    def _repr_html_(self) -> str:
        return page.explanation_cell(self)

    def __str__(self) -> str:
        return wording.printed(self)


def explanation_of(pipeline: Pipeline, translation: Translation) -> Explanation:
    trails = [
        each for each in translation._trail if each.options and each.pipeline == pipeline.name
    ]
    replays = [replay(pipeline, each) for each in trails]
    phrases = [phrase for each in replays for phrase in phrase_choices(pipeline, each, translation)]
    targets = pipeline.synthesizer.synthesize([(each.source, each.derivation) for each in replays])
    tokens = [
        (i, token, found, target)
        for found, target in zip(replays, targets, strict=True)
        for i, token in enumerate(target.tokens, found.trail.english_start)
        if len(token.words) == 1
    ]
    searched = {i: _as_searched(found, token.words[0]) for i, token, found, _ in tokens}
    inflections = [
        each._replace(position=i)
        for i, token, _, target in tokens
        for each in target.inflections
        # A forced translation may have kept the search's form.
        if each.position in token.words and each.was != each.word == translation.english[i].lower()
    ]
    regular = [word for each in replays if pipeline.analyzer.analysis for word in _regular(each)]
    weights = dict(pipeline.weights)
    words = _word_choices(pipeline, translation, searched)
    meanings = {name: pipeline.decoder.meanings.get(name, name) for name in weights}
    stages = regular, inflections, [pair for each in replays for pair in _inversions(each)]
    return Explanation(translation, weights, words, phrases, meanings, *stages)


def _inversions(found: Replay) -> list[tuple[str, str, float]]:
    """The pairs that cost something in French order, which is minus the log-odds of inverting."""
    words, kept = found.source.words, found.source.sentence.columns["Order"][:, :, 0]
    pairs = np.argwhere(kept < 0).tolist()
    return [(words[j], words[j + d], float(1 / (1 + np.exp(kept[j, d])))) for j, d in pairs]


def _as_searched(found: Replay, i: int) -> Searched:
    french = [found.source.words[j] for j, linked in found.derivation.links if linked == i]
    return found.derivation.english[i].lower(), french


def _regular(found: Replay) -> list[str]:
    """The regular French, with a span's own tokens in place of its stand-in."""
    source = found.source
    spans = {j for each, rendering in source.rules if rendering.printed for j in each.positions}
    units = {
        u: [source.tokens[t] for t in source.units[u]] if j in spans else [source.readings[j].text]
        for j, u in enumerate(source.origin)
    }
    return [word for _, words in sorted(units.items()) for word in words]


def _word_choices(
    pipeline: Pipeline, translation: Translation, searched: Mapping[int, Searched]
) -> list[WordChoice]:
    """What the word models say of each word. Only the `paper` search counts it in the score."""
    models, t = pipeline.models, translation
    has_word_models = pipeline.system.has(models.folder, WordModels)
    french = [[t.french[j] for j, k in t.links if k == i] for i in range(len(t.english))]
    known = [
        searched.get(i) or (word.lower(), [each.lower() for each in french[i]])
        for i, word in enumerate(t.english)
    ]
    english, words = models.english.encode(word for word, _ in known).tolist(), []
    for i, (e, (_, regular)) in enumerate(zip(english, known, strict=True)):
        context, fired = 0.0, []
        if has_word_models and regular:
            around = english[max(i - 3, 0) : i], english[i + 1 : i + 4]
            for word in regular:
                context += models[WordModels].log_ratio(e, models.french.id(word), *around)
            fired = [_spelled(models, *each) for each in models[WordModels].fired(e, *around)]
        words.append(WordChoice(t.english[i], french[i], context, fired))
        words[-1].regular = regular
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
    models: Models, template: str, w: int | str, f: int, weight: float, gain: float
) -> ContextFeature:
    french = "OTHER" if f == UNKNOWN else models.french.words[f]
    word = w if isinstance(w, str) else models.english.words[w]
    return ContextFeature(french, template, word, weight, gain)
