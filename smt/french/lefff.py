"""What the codes of the Lefff lexicon (Sagot 2010) say of a French word."""

from functools import cache
from typing import NamedTuple

from smt.text.morphology import Form

VERB, NOUN, ADJECTIVE, NAME = "v", "nc", "adj", "np"  # categories
# A verb's code is its tenses, then its persons, then gender and number, as in `PS13s`.
TENSES = {
    "P": "present",
    "I": "imperfect",
    "J": "past",
    "F": "future",
    "C": "conditional",
    "S": "subjunctive",
    "T": "past subjunctive",
    "Y": "imperative",
    "W": "infinitive",
    "K": "participle",
    "G": "gerund",
}


class Word(NamedTuple):
    """A French word after analysis. A feature that it lacks, or that is not known, is empty."""

    text: str
    tag: str  # a universal part of speech
    lemma: str = ""
    tense: str = ""  # or mood: a value of TENSES
    person: str = ""  # "1", "2" or "3", or several
    number: str = ""  # "s" or "p"
    gender: str = ""  # "m" or "f"
    plain: str = ""  # an adjective or a participle in the masculine singular
    origin: int = 0  # the position of the token that it came from


@cache
def agreement(code: str) -> tuple[str, str, str]:
    """Person, number and gender. What follows `_` describes a possessive's owner."""
    own = code.partition("_")[0]
    person, number, gender = ("".join(c for c in own if c in kind) for kind in ("123", "sp", "mf"))
    return person, number, gender


def tenses(form: Form) -> str:
    return "".join(c for c in form.code if c in TENSES) if form.category == VERB else ""
