"""How each word is usually written."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from smt.base.arrays import Ints
from smt.casing.tags import CAP, LOC, MXC, PNC, tag_of
from smt.casing.text import CaseText, key_of
from smt.store import Arrays, Part, from_strings
from smt.text.corpus import FIRST_WORD, Vocabulary

# After one column for each tag with case: how often the next word, or the one before, is in lower
# case or has a capital.
NEXT_LOWER, NEXT_CAPITAL, LAST_LOWER, LAST_CAPITAL = range(PNC, PNC + 4)
_COLUMNS = PNC + 4


@dataclass(frozen=True, eq=False)
class CaseTable:
    """`counts` has a row for each word. `mixed_forms` has the commonest of each seen as MXC."""

    vocabulary: Vocabulary
    counts: Ints
    mixed_forms: list[str]

    @classmethod
    def count(cls, text: CaseText) -> "CaseTable":
        forms = text.pieces.vocabulary.words[FIRST_WORD:]
        rarest_first = np.argsort(text.pieces.counts()[FIRST_WORD:], kind="stable").tolist()
        mixed = {
            key_of(forms[i]): forms[i].strip() for i in rarest_first if tag_of(forms[i]) == MXC
        }
        return cls(text.words.vocabulary, count_cases(text, slice(None)), list(mixed.values()))

    @cached_property
    def mixed(self) -> dict[str, str]:
        return {key_of(form): form for form in self.mixed_forms}

    def times_seen(self, word: str) -> int:
        return int(self.counts[self.vocabulary.id(word), :PNC].sum())

    def to_arrays(self) -> Arrays:
        mixed = from_strings(self.mixed_forms)
        return {**self.vocabulary.to_arrays(), "counts": self.counts.T, "mixed": mixed}

    @classmethod
    def from_part(cls, part: Part) -> "CaseTable":
        vocabulary = Vocabulary.from_part(part)
        counts = part.array("counts", np.int32, _COLUMNS, len(vocabulary), below=2**31)
        return cls(vocabulary, np.ascontiguousarray(counts.T), part.strings("mixed"))


def count_cases(text: CaseText, tokens: slice) -> Ints:
    """The table's counts in some of the tokens. A sentence's start is no evidence of CAP."""
    ids, tags, first = text.words.ids[tokens], text.tags[tokens], text.first[tokens]
    size = len(text.words.vocabulary) * _COLUMNS
    free = (tags != PNC) & ~(first & (tags <= CAP))
    capital = tags != LOC
    left, right = free[1:] & ~first[1:], free[:-1] & ~first[1:]
    cells = (
        ids[free] * _COLUMNS + tags[free],
        ids[:-1][left] * _COLUMNS + NEXT_LOWER + capital[1:][left],
        ids[1:][right] * _COLUMNS + LAST_LOWER + capital[:-1][right],
    )
    counts = np.sum([np.bincount(each, minlength=size) for each in cells], axis=0, dtype=np.int32)
    return counts.reshape(-1, _COLUMNS)
