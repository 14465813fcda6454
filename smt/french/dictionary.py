"""English for the words that a model's text lacked: form → lemma → English, inflected to match.

Only models of release 1.1.0 have one; `smt/senses` has taken its place.
On both sides a word is a stem and a paradigm of endings, so each lemma is stored once.
"""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

import numpy as np

from smt.base.arrays import Ints
from smt.french.treebank import TAGS
from smt.store import Arrays, Part, from_strings

BASE, WITH_S, PAST, PARTICIPLE, WITH_ING = range(N_FORMS := 5)  # of an English word
# What a French form may be, and the ways to say that: words to put first, and the English form.
INFLECTIONS = {
    "plain": [("", BASE)],
    "plural": [("", WITH_S)],
    "third person": [("", WITH_S)],
    "past": [("", PAST)],
    "future": [("will", BASE), ("", BASE)],  # `will` may come from elsewhere, as in `will not`
    "conditional": [("would", BASE), ("", BASE)],
    "infinitive": [("", BASE), ("to", BASE), ("", WITH_ING)],
    "past participle": [("", PARTICIPLE), ("", PAST)],
    "present participle": [("", WITH_ING)],
}
_NAMES = list(INFLECTIONS)
_LONGEST_STEM = 50


class Dictionary(NamedTuple):
    # By entry, sorted by stem.
    stems: list[str]
    paradigm: Ints
    tag: Ints
    english_stems: list[str]
    english_paradigm: Ints
    # By ending of a French paradigm, sorted.
    endings: list[str]
    ending_paradigm: Ints
    inflection: Ints
    # N_FORMS for each English paradigm.
    english_endings: list[str]

    def translations(self, word: str, tag: int | None = None) -> list[tuple[str, ...]]:
        """The English of a lower-case form: as the part of speech `TAGS[tag]`, if it can be one."""
        found = []
        for cut in range(min(len(word), _LONGEST_STEM) + 1):
            for entry in _equal(self.stems, word[:cut]):
                for k in _equal(self.endings, word[cut:]):
                    if self.ending_paradigm[k] == self.paradigm[entry]:
                        found.append((entry, _NAMES[self.inflection[k]]))
        found = [each for each in found if self.tag[each[0]] == tag] or found
        english = (
            (*before.split(), *self._english(entry, form).split())
            for entry, name in found
            for before, form in INFLECTIONS[name]
        )
        return list(dict.fromkeys(filter(None, english)))

    def _english(self, entry: int, form: int) -> str:
        paradigm = int(self.english_paradigm[entry])
        return self.english_stems[entry] + self.english_endings[N_FORMS * paradigm + form]

    def to_arrays(self) -> Arrays:
        return {k: from_strings(v) if isinstance(v, list) else v for k, v in self._asdict().items()}

    @classmethod
    def from_part(cls, part: Part) -> "Dictionary":
        names = "stems", "english_stems", "endings", "english_endings"
        stems, english_stems, endings, english_endings = map(part.strings, names)
        n, n_paradigms = len(stems), len(english_endings) // N_FORMS
        part.require(len(english_stems) == n, "the dictionary's two sides differ in length")
        return cls(
            stems,
            part.array("paradigm", np.int32, n),
            part.array("tag", np.int32, n, below=len(TAGS)),
            english_stems,
            part.array("english_paradigm", np.int32, n, below=n_paradigms),
            endings,
            part.array("ending_paradigm", np.int32, len(endings)),
            part.array("inflection", np.int32, len(endings), below=len(_NAMES)),
            english_endings,
        )


def _equal(strings: list[str], wanted: str) -> range:
    return range(bisect_left(strings, wanted), bisect_right(strings, wanted))
