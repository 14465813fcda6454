"""Apply constraints to a sentence's options: drop those that break one, and add the rules'."""

from collections.abc import Sequence

from smt.base.arrays import Array, Bools
from smt.base.kernel import inline
from smt.base.records import Rows, zeros
from smt.search.constraints import Rule
from smt.search.records import MAX_WORDS, Option, Words, append_word, new_option
from smt.text.corpus import Vocabulary

REJECTED = -2  # an option with this as its `fixed` is dropped


class RuleRow:
    """A `Rule` for the kernels. The rows of one constraint are adjacent."""

    start: int
    end: int
    number: int  # in the sentence's list of rules
    is_last: bool  # of its constraint
    is_option: bool
    is_required: bool
    is_exclusive: bool
    is_copy: bool
    length: int
    english: Words


def rows_of(rules: Sequence[Rule], english: Vocabulary, first_number: int = 0) -> Array:
    """The scorers see the last MAX_WORDS words of a longer phrase."""
    rows = zeros(RuleRow, len(rules))
    for k, (constraint, rendering) in enumerate(rules):
        ids = [english.id(word.lower()) for word in rendering.words[-MAX_WORDS:]]
        rows[k] = (
            constraint.start,
            constraint.end,
            first_number + k,
            k + 1 == len(rules) or rules[k + 1].constraint is not constraint,
            rendering.is_option,
            constraint.fixes_english,
            constraint.mode == "only",
            constraint.is_copy,
            len(ids),
            ids + [0] * (MAX_WORDS - len(ids)),
        )
    return rows


@inline
def apply_rules(options: Rows[Option], n: int, rules: Rows[RuleRow], served: Bools) -> int:
    """Drop those of n options that break a rule, append the rules' own, and return the new n.

    Mark in `served` each French word that a required rule covers, or that has an option to itself.
    """
    kept = 0
    for o in range(n):
        option = options[o]
        if option.fixed != REJECTED and _obeys(option, rules):
            served[option.start] |= option.size == 1 and option.length > 0
            if kept < o:
                options[kept] = option
            kept += 1
    for r in range(len(rules)):
        rule = rules[r]
        if rule.is_option:
            option = new_option(options, kept, rule.start, (1 << (rule.end - rule.start)) - 1)
            for i in range(rule.length):
                linked = 1 << i if rule.is_copy else option.covers * (i == rule.length - 1)
                append_word(option, rule.english[i], linked)
            option.fixed, kept = rule.number, kept + 1
            for j in range(rule.start, rule.end):
                served[j] |= rule.is_required or option.size == 1
    return kept


@inline
def _obeys(option: Option, rules: Rows[RuleRow]) -> bool:
    """An option that touches a required span must cover it whole, and contain an English of it."""
    is_met = False
    for r in range(len(rules)):
        rule = rules[r]
        if not rule.is_required or option.end <= rule.start or rule.end <= option.start:
            continue
        has_gap = option.size < option.end - option.start
        if rule.is_exclusive or has_gap or rule.start < option.start or option.end < rule.end:
            return False
        for first in range(option.length - rule.length + 1):
            k = 0
            while k < rule.length and option.english[first + k] == rule.english[k]:
                k += 1
            is_met |= k == rule.length
        if rule.is_last:
            if not is_met:
                return False
            is_met = False
    return True
