"""Translation options from rules and the glossary, and what they rule out among the models'."""

from collections.abc import Sequence
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from smt.base.arrays import Bools, Ints
from smt.base.kernel import inline, kernel
from smt.base.records import Rows
from smt.search.records import MAX_WORDS, Option, append_word, new_option
from smt.text.corpus import Vocabulary

# A fixed phrase as a row of integers.
_START, _END, _FORCE, _INDEX, _LENGTH, _ENGLISH = range(6)
_FORCES = ("offered", "required", "only")
_OFFERED, _REQUIRED, _ONLY = range(3)


class Fixed(NamedTuple):
    """English for the words `start:end`, spelled as it is to be printed.

    If `offered`, it competes with the models' options. If `required`, their options there must
    contain its words. If `only`, they are dropped.
    """

    start: int
    end: int
    english: tuple[str, ...]
    force: Literal["offered", "required", "only"]
    is_copy: bool = False  # word for word

    @property
    def span(self) -> range:
        return range(self.start, self.end)

    def links(self, first: int) -> list[tuple[int, int]]:
        """Its links, if its English begins at position `first`."""
        places = range(first, first + len(self.english))
        return list(
            zip(self.span, places, strict=True) if self.is_copy else product(self.span, places)
        )


def rows_of(phrases: Sequence[Fixed], english: Vocabulary, first_index: int = 0) -> Ints:
    """The scorers see the last MAX_WORDS words of a longer phrase."""
    rows = np.zeros((len(phrases), _ENGLISH + MAX_WORDS), np.int32)
    for k, phrase in enumerate(phrases):
        ids = [english.id(word.lower()) for word in phrase.english[-MAX_WORDS:]]
        head = [phrase.start, phrase.end, _FORCES.index(phrase.force), first_index + k, len(ids)]
        rows[k, : _ENGLISH + len(ids)] = head + ids
    return rows


@kernel
def add_fixed(options: Rows[Option], n: int, rows: Ints, served: Bools) -> int:
    """Drop those of n options that contradict a row, append the rows, and return the new n.

    Mark in `served` each French word that a row covers, or that an option translates on its own.
    """
    kept = 0
    for o in range(n):
        option, agrees = options[o], True
        for r in range(len(rows)):
            agrees = agrees and _agrees(option, rows, r)
        if agrees:
            served[option.start] |= option.size == 1 and option.length > 0
            if kept < o:
                options[kept] = option
            kept += 1
    for r in range(len(rows)):
        start, end = rows[r, _START], rows[r, _END]
        option = new_option(options, kept + r, start, (1 << (end - start)) - 1)
        for i in range(rows[r, _LENGTH]):
            is_last = i == rows[r, _LENGTH] - 1
            append_word(option, rows[r, _ENGLISH + i], option.covers * is_last)
        option.fixed = rows[r, _INDEX]
        for j in range(start, end):
            served[j] = True
    return kept + len(rows)


@inline
def _agrees(option: Option, rows: Ints, r: int) -> bool:
    start, end, force = rows[r, _START], rows[r, _END], rows[r, _FORCE]
    if force == _OFFERED or option.end <= start or end <= option.start:
        return True
    is_gapped = option.size < option.end - option.start
    if force == _ONLY or is_gapped or start < option.start or option.end < end:
        return False
    for k in range(rows[r, _LENGTH]):
        is_found = False
        for i in range(option.length):
            is_found |= option.english[i] == rows[r, _ENGLISH + k]
        if not is_found:
            return False
    return True
