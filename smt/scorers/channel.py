"""Model 4's terms that an option decides alone: t(f|e) and n(φ|e). A copied word has neither."""

from math import log
from typing import NamedTuple

from smt.base.arrays import Floats, Floats2, Ints
from smt.base.kernel import inline
from smt.channel.lexicon import NULL_WORD, Lexicon, translation_probabilities
from smt.channel.model import Channel
from smt.search.records import NOTHING, Option
from smt.search.scorer import Parts, Scorer, Weights

TRANSLATION, NULL_TRANSLATION, FERTILITY, INSERTION = range(4)


class WordTranslation(NamedTuple):
    lexicon: Lexicon
    fertility: Floats2

    @classmethod
    def load(cls, parts: Parts, _: Weights) -> "WordTranslation":
        return cls(parts[Channel].lexicon, parts[Channel].model4.fertility)

    @inline
    def prepare(self, french: Ints, option: Option, h: Floats) -> None:
        if option.fixed != NOTHING:
            return
        e = option.english[option.length - 1] if option.length else NULL_WORD
        for i in range(option.length - 1):
            h[INSERTION] += self.fertility[option.english[i], 0]
        if option.length:
            h[FERTILITY] = self.fertility[e, option.size]
        for k in range(option.end - option.start):
            if (option.covers >> k) & 1:
                t, _ = translation_probabilities(self.lexicon, french[option.start + k], e)
                h[TRANSLATION if option.length else NULL_TRANSLATION] += log(t)


_WEIGHTS = dict.fromkeys(["translation", "null_translation", "fertility", "insertion"], 1.0)
_MEANINGS = {
    "translation": "word translation",
    "null_translation": "word translation",
    "fertility": "French words per word",
    "insertion": "inserted words",
}
SCORER = Scorer(WordTranslation, paper=_WEIGHTS, needs=[Channel], meanings=_MEANINGS)
