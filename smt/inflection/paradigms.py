"""English words that differ only in inflection, gender or sound."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from smt.text.morphology import Morphology

# A paradigm's slots, which are the model's outcomes.
BASE, WITH_S, PAST, PARTICIPLE, WITH_ING, AM, ARE, WERE = range(N_SLOTS := 8)
VERB, NOUN = "verb", "noun"  # the lexicon's categories. A form's code is the digit of its slot


class Paradigm(NamedTuple):
    kind: str
    forms: tuple[str, ...]  # by slot, and empty where it has none


_CLOSED = {
    "be": "be is was been being am are were",
    "have": "have has had had having",
    "do": "do does did done doing",
    "subject": "he she it",
    "object": "him her it",
    "possessive": "his her its",
    "reflexive": "himself herself itself",
    "article": "a an",
}
CLOSED = {kind: Paradigm(kind, tuple(forms.split())) for kind, forms in _CLOSED.items()}
AUXILIARIES: Mapping[str, str] = {
    **{form: kind for kind in ("be", "have", "do") for form in CLOSED[kind].forms},
    **dict.fromkeys(["will", "would", "'ll", "wo", "shall", "should", "let"], "modal"),
    **dict.fromkeys(["can", "cannot", "ca", "could", "may", "might", "must"], "modal"),
    **{"'m": "be", "'re": "be", "'ve": "have", "'s": "'s", "'d": "'d", "to": "to"},
}


class Paradigms:
    def __init__(self, lexicon: Morphology) -> None:
        self.lexicon = lexicon
        self.find = lru_cache(1 << 16)(self._find)

    def _find(self, word: str, category: str) -> tuple[Paradigm, tuple[int, ...]] | None:
        """A word's paradigm as a verb or a noun, and the slots in which it may stand."""
        if (kind := AUXILIARIES.get(word)) is not None:
            closed = CLOSED.get(kind) if category == VERB and word[0] != "'" else None
            return closed and (closed, slots_of(closed, word))
        found = [form for form in self.lexicon.forms(word) if form.category == category]
        if not found:
            return None
        forms = [""] * N_SLOTS
        for text, code in reversed(self.lexicon.paradigm(found[0])):  # the usual spelling is first
            forms[int(code) % N_SLOTS] = text
        slots = sorted({int(form.code) % N_SLOTS for form in found if form.entry == found[0].entry})
        return Paradigm(category, tuple(forms)), tuple(slots)


def is_ambiguous(lexicon: Morphology, word: str) -> bool:
    """Whether it is a form of two verbs, as `lay` and `saw` are."""
    return len({form.entry for form in lexicon.forms(word) if form.category == VERB}) > 1


@lru_cache(1 << 10)
def slots_of(paradigm: Paradigm, word: str) -> tuple[int, ...]:
    return tuple(slot for slot, form in enumerate(paradigm.forms) if form == word)
