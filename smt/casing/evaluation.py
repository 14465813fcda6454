"""How far recased text is from the original."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from smt.base.arrays import Array, Longs, row_of_each
from smt.casing.tags import TAGS
from smt.casing.text import CaseText


@dataclass(frozen=True, eq=False)
class ErrorRate:
    """The errors in each line, out of so many chances. Subtract two for a paired comparison."""

    errors: Longs
    chances: Longs

    @classmethod
    def of_tags(cls, text: CaseText, tags: Array) -> "ErrorRate":
        line_of_error = row_of_each(text.pieces.offsets)[tags != text.tags]
        return cls(np.bincount(line_of_error, minlength=len(text.pieces)), text.pieces.lengths)

    @property
    def percent(self) -> float:
        return 100 * int(self.errors.sum()) / max(int(self.chances.sum()), 1)

    @property
    def margin(self) -> float:
        """Half the 95% confidence interval, in points."""
        return 1.96 * self.standard_error

    @property
    def standard_error(self) -> float:
        """In points, taking lines as the independent draws."""
        n = int(np.count_nonzero(self.chances))
        residuals = 100 * self.errors - self.percent * self.chances
        variance = float((residuals**2).sum()) * n / max(n - 1, 1)
        return math.sqrt(variance) / max(int(self.chances.sum()), 1)

    def __sub__(self, other: "ErrorRate") -> "ErrorRate":
        if not np.array_equal(self.chances, other.chances):
            raise ValueError("only error rates on the same text can be compared")
        return ErrorRate(self.errors - other.errors, self.chances)


@dataclass(frozen=True, eq=False)
class Evaluation:
    """`tag_error` is over all tokens, punctuation included, as in the paper.

    `word_error` is over the whitespace-separated words that have a letter, and counts a word as
    wrong unless every letter is right. `confusion[true, chosen]` counts tokens by their tags.
    """

    tag_error: ErrorRate
    word_error: ErrorRate
    confusion: Longs

    @classmethod
    def of(cls, text: CaseText, tags: Array, lines: list[str], recased: list[str]) -> "Evaluation":
        errors = [
            sum(map(str.__ne__, line.split(), other.split()))
            for line, other in zip(lines, recased, strict=True)
        ]
        words = [sum(any(map(str.isalpha, word)) for word in line.split()) for line in lines]
        cells = np.bincount(text.tags * len(TAGS) + tags, minlength=len(TAGS) ** 2)
        return cls(
            ErrorRate.of_tags(text, tags),
            ErrorRate(np.array(errors, np.int64), np.array(words, np.int64)),
            cells.reshape(len(TAGS), -1),
        )

    def to_json(self) -> dict[str, Any]:
        """The figures, with error rates and their margins in percent."""
        rows = [dict(zip(TAGS, row, strict=True)) for row in self.confusion.tolist()]
        return {
            "tokens": int(self.tag_error.chances.sum()),
            "tag_error": self.tag_error.percent,
            "tag_error_margin": self.tag_error.margin,
            "words": int(self.word_error.chances.sum()),
            "word_case_error": self.word_error.percent,
            "word_case_error_margin": self.word_error.margin,
            "confusion": dict(zip(TAGS, rows, strict=True)),
        }
