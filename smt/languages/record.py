"""What a language's rules must provide. The defaults serve a language that has none."""

import re
import unicodedata
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntFlag
from functools import cache
from importlib import import_module
from typing import Literal, NamedTuple

from smt.languages.meaning import Found, Kind, Meaning

_FOLDERS = {"fr": "french", "en": "english"}
_DIGITS = re.compile(r"\d+(?:[.,\xa0]\d+)*")
_GROUP_MARK = re.compile(r"[.,\xa0](?=\d{3}(?!\d))")
_SIGNS = {"$": "dollar", "€": "euro", "£": "pound", "¥": "yen", "¢": "cent", "%": "percent"}


class Facts(NamedTuple):
    """Values ("3", "0.5"), currencies ("dollar") and units ("km"), named alike in all languages.

    A translation keeps the facts if what each side states, the other allows.
    """

    stated: frozenset[str] = frozenset()
    allowed: frozenset[str] = frozenset()  # includes the stated


class Polarity(IntFlag):
    """The kinds of negation that a word of the target language can express."""

    NONE = 0
    NOT = 1  # not, never, nobody
    ANY_MORE = 2  # longer, anymore
    ONLY = 4  # only, merely
    IMPLIED = 8  # by its form or sense: unsafe, homeless, fail
    PREFIX = 16  # not, non
    MORE = 32  # more, which counts as ANY_MORE after a BEFORE_MORE word
    BEFORE_MORE = 64  # no, any


NegationKind = Literal["plain", "no longer", "only", "privative", "prefix", "answer", "expletive"]


class Negation(NamedTuple):
    """A negation in the source sentence. Its kind says what polarity its translation must have.

    `plain` needs NOT, and `no longer` needs ANY_MORE too. `privative` needs NOT or IMPLIED, a
    `prefix` needs PREFIX or IMPLIED, and an `answer` needs "no". An `expletive` only looks like a
    negation, and is not translated.
    """

    carrier: int  # the position of its main word: `pas`, or `ne` if that is alone
    positions: tuple[int, ...]  # all its words, in order
    kind: NegationKind


Follows = Callable[[str, str], float]  # ln p(second word | first), or 0 if the second is unknown


@dataclass(frozen=True, eq=False)
class Rules:
    """One language's rules. Words are passed in lower case, and lines normalized."""

    code: str
    # As a source:
    find: Callable[[str], Iterable[Found]] | None = None  # a line's numbers, times and dates
    # Characters start:end, and the standard spelling that the models should see there.
    respellings: Callable[[str], Iterable[tuple[int, int, str]]] = lambda line: ()
    negations: Callable[[Sequence[str], Sequence[str]], list[Negation]] = lambda words, tags: []
    opposite: Callable[[str], str | None] = lambda word: None  # the word without a negative prefix
    comparatives: frozenset[str] = frozenset()  # words that a translation may not drop
    titles: frozenset[str] = frozenset()  # a capitalized word after one is a name
    offices: frozenset[str] = frozenset()  # unless it is one of these, as in `Mr. Speaker`
    # As a target:
    negators: Mapping[NegationKind, str] = field(default_factory=dict)  # if the models have none
    write: Callable[[Meaning], Sequence[str]] | None = None  # the best rendering first
    polarity: Callable[[str], Polarity] = lambda word: Polarity.NONE
    # For kinds that differ from English: polarities of which one is needed, and of which all are.
    negation_needs: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    # If not 0, the negative word may translate the word before a negation, or this many after it.
    negation_reach: int = 0
    # Fits the finished words to their neighbours, by elision and contraction.
    mend: Callable[[Sequence[str], Container[int], Follows], list[str]] | None = None
    # As either:
    word_facts: Callable[[str], Facts] | None = None
    # Common words that the models see for each kind of span: one as a source, and some as a target.
    stand_ins: Mapping[Kind, tuple[str, str]] = field(default_factory=dict)

    def facts(self, word: str, other: "Rules | None" = None) -> Facts:
        """The facts in a word, less those that the `other` language's rules could not confirm."""
        written = frozenset[str]() if word.isalpha() else _written_facts(word)
        found = self.word_facts(word) if self.word_facts else Facts()
        allowed = written | found.allowed
        if self.word_facts and (other is None or other.word_facts):
            return Facts(written | found.stated, allowed) if written else found
        # Without rules, a spelled number or a sign's name goes unnoticed: check long numbers only.
        return Facts(frozenset(f for f in written if f[0].isdigit() and len(f) > 2), allowed)


def has_rules(code: str) -> bool:
    return code in _FOLDERS


@cache
def rules_for(code: str) -> Rules:
    if not has_rules(code):
        return Rules(code)
    rules: Rules = import_module(f"smt.languages.{_FOLDERS[code]}.rules").RULES
    return rules


def fact_table(stated: Mapping[str, str], allowed: Mapping[str, str]) -> dict[str, Facts]:
    """Invert two tables of fact → words into one of word → facts."""
    table: dict[str, Facts] = {}
    for is_stated, words_by_fact in ((True, stated), (False, allowed)):
        for fact, words in words_by_fact.items():
            for word in words.split():
                old = table.get(word, Facts())
                table[word] = Facts(
                    old.stated | ({fact} if is_stated else set()), old.allowed | {fact}
                )
    return table


def _written_facts(word: str) -> frozenset[str]:
    facts = {_SIGNS.get(c, c) for c in word if c in "%?" or unicodedata.category(c) == "Sc"}
    for number in _DIGITS.findall(word):
        number = "".join(str(unicodedata.decimal(c, c)) for c in number)  # of any script
        whole, _, fraction = _GROUP_MARK.sub("", number).replace(",", ".").partition(".")
        facts.add(f"{whole.lstrip('0') or 0}.{fraction.rstrip('0')}".rstrip("."))
    return frozenset(facts)
