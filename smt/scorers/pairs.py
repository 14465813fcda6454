"""What the scorers share that score pairs of French words by their order in the English.

Their column holds `[j, d, inverted]`: the score if words j and j + d keep their order or swap.
Words of two options come in the order of those options, and words of one in that of their links.
"""

from smt.base.arrays import Floats
from smt.base.kernel import inline
from smt.search.records import Coverage, Option


@inline
def pairs_within(column: Floats, option: Option) -> float:
    total, seen, span = 0.0, 0, option.end - option.start
    for i in range(option.length):
        now = option.linked[i] & ~seen
        for k in range(span):
            if (now >> k) & 1:
                for other in range(span):
                    if (seen >> other) & 1 and abs(k - other) < column.shape[1]:
                        left = option.start + min(k, other)
                        total += column[left, abs(k - other), int(other > k)]
        seen |= now
    return total


@inline
def pairs_decided(column: Floats, option: Option, after: Coverage) -> float:
    """The pairs of a word of the option and one that still waits."""
    total = 0.0
    for j in range(option.start, option.end):
        if (option.covers >> (j - option.start)) & 1:
            for d in range(1, column.shape[1]):
                if is_waiting(j + d, after):
                    total += column[j, d, 0]
                if is_waiting(j - d, after):
                    total += column[j - d, d, 1]
    return total


@inline
def is_waiting(j: int, coverage: Coverage) -> bool:
    return j >= coverage.gap and not (coverage.ahead >> (j - coverage.gap)) & 1
