"""Translation options from rules and the glossary, and what they rule out among the models'."""

from collections.abc import Sequence
from itertools import product
from typing import Literal, NamedTuple, get_args

import numpy as np

from smt.base.arrays import Bools, Ints
from smt.base.kernel import inline, kernel
from smt.base.records import Rows
from smt.search.records import MAX_WORDS, NOTHING, Option, append_word, new_option
from smt.text.corpus import Vocabulary
from smt.text.detokenize import Spacing

Force = Literal["offered", "required", "accepted", "only"]
REJECTED = -2  # as an option's `fixed`, it has `add_fixed` drop the option
# A fixed phrase as a row of integers.
_START, _END, _FORCE, _INDEX, _LENGTH, _ENGLISH = range(6)
_OFFERED, _REQUIRED, _ACCEPTED, _ONLY = range(4)


class Fixed(NamedTuple):
    """English for the words `start:end`. Several may be given for the same words, in a row.

    If `offered`, it competes with the models' options. If `required`, it does too, and theirs must
    contain it or another that is required or `accepted` there. If `only`, theirs are dropped.
    """

    start: int
    end: int
    english: tuple[str, ...]  # as the scorers see it, but for its case
    force: Force
    is_copy: bool = False  # word for word
    printed: tuple[str, ...] | None = ()  # if it differs. None leaves its case to the capitalizer
    spacing: Spacing = Spacing()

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
        head = [
            phrase.start,
            phrase.end,
            get_args(Force).index(phrase.force),
            first_index + k,
            len(ids),
        ]
        rows[k, : _ENGLISH + len(ids)] = head + ids
    return rows


@kernel
def add_fixed(options: Rows[Option], n: int, rows: Ints, served: Bools) -> int:
    """Drop those of n options that contradict a row, append the rows, and return the new n.

    Mark in `served` each French word that a row covers, or that an option translates on its own.
    """
    kept = 0
    for o in range(n):
        option = options[o]
        if option.fixed != REJECTED and _agrees(option, rows):
            served[option.start] |= option.size == 1 and option.length > 0
            if kept < o:
                options[kept] = option
            kept += 1
    for row in rows:
        if row[_FORCE] != _ACCEPTED:
            option = new_option(options, kept, row[_START], (1 << (row[_END] - row[_START])) - 1)
            for i in range(row[_LENGTH]):
                append_word(option, row[_ENGLISH + i], option.covers * (i == row[_LENGTH] - 1))
            option.fixed, kept = row[_INDEX], kept + 1
            for j in range(row[_START], row[_END]):  # a slice takes seconds to compile
                served[j] |= row[_FORCE] != _OFFERED or option.size == 1
    return kept


@inline
def _agrees(option: Option, rows: Ints) -> bool:
    waiting = met = NOTHING  # the start of the rows that it has yet to meet, and that it last met
    for r in range(len(rows)):
        start, end, force = rows[r, _START], rows[r, _END], rows[r, _FORCE]
        if force == _OFFERED or option.end <= start or end <= option.start or start == met:
            continue
        is_whole = option.size == option.end - option.start and option.start <= start
        if force == _ONLY or not is_whole or option.end < end or NOTHING != waiting != start:
            return False
        waiting = start
        for first in range(option.length - rows[r, _LENGTH] + 1):
            k = 0
            while k < rows[r, _LENGTH] and option.english[first + k] == rows[r, _ENGLISH + k]:
                k += 1
            if k == rows[r, _LENGTH]:
                waiting, met = NOTHING, start
    return waiting == NOTHING
