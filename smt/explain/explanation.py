"""Why a translation was chosen, and what the model knows of an English word."""

from dataclasses import dataclass
from difflib import get_close_matches
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from smt.base.errors import SmtError
from smt.channel.model import Channel
from smt.channel.word_models import WordModels
from smt.explain import page
from smt.system.models import Models
from smt.system.translation import Translation
from smt.text.corpus import FIRST_WORD, UNKNOWN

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

    def _repr_html_(self) -> str:
        return page.explanation_cell(self)

    def __str__(self) -> str:
        t = self.translation
        segments = (" ".join(t.french[a:b]) for a, b in pairwise([0, *t.segments]))
        lines = [t.text, f"  French: {' ||| '.join(segments)}"]
        for swap in t.swaps:
            phrase = " ".join(t.french[swap.position : swap.position + 3])
            outcome = "swapped" if swap.made else "kept"
            lines.append(f"  {phrase}: p(interchange) = {swap.probability:.3f}, {outcome}")
        width = max((len(word.english) for word in self.words), default=0)
        for word in self.words:
            context = f"  (context {word.context:+.2f})" if word.context else ""
            french = " ".join(word.french) or "(inserted)"
            lines.append(f"  {word.english:<{width}}  <- {french}{context}")
            lines += [
                f"  {'':<{width}}       {each.weight:+.2f} {each.french} if {each.condition}"
                for each in word.fired
                if each.french in map(str.lower, word.french)
            ]
        linked = {j for j, _ in t.links}
        if dropped := [word for j, word in enumerate(t.french) if j not in linked]:
            lines.append(f"  {'NULL':<{width}}  <- {' '.join(dropped)}")
        if t.unknown:
            lines.append(f"  Unknown: {' '.join(t.unknown)}")
        lines.append(f"  Score {t.score:.3f} = Σ weight × value")
        for name, value in t.features.items():
            if value:
                weight = self.weights[name]
                lines.append(f"    {name:<17}{weight:7.3f} × {value:9.3f} = {weight * value:9.3f}")
        return "\n".join(lines)


def explain(models: Models, weights: dict[str, float], translation: Translation) -> Explanation:
    english = models.english.encode(word.lower() for word in translation.english).tolist()
    words = []
    for i, e in enumerate(english):
        positions = [j for j, linked in translation.links if linked == i]
        french = [translation.french[j] for j in positions]
        context, fired = 0.0, []
        if "context" in weights and french:
            around = english[max(i - 3, 0) : i], english[i + 1 : i + 4]
            for word in french:
                context += models[WordModels].log_ratio(e, models.french.id(word.lower()), *around)
            fired = [_spelled(models, *each) for each in models[WordModels].fired(e, *around)]
        words.append(WordChoice(translation.english[i], french, context, fired))
    return Explanation(translation, weights, words)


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
