"""What English must say for a tense or an object pronoun of regular French."""

from collections.abc import Sequence

import numpy as np

from smt.base.arrays import Ints

# What a French word needs of its English, and what an English word gives.
FUTURE, CONDITIONAL, HAD, AUXILIARY, LET, PRONOUN = (1 << k for k in range(6))
NEEDS = 63
# A French word's place in a finite verb group. No English "to" belongs between the last two.
TENSE, ASKS, BEFORE_LEMMA, LEMMA = (64 << k for k in range(4))
TO, HELPER = 1024, 2048  # English words that a lemma should not bring along

_PRONOUNS = frozenset(["-moi", "-toi", "-nous", "-vous", "-lui", "-leur", "-la", "-les"])
_WORDS = {
    FUTURE: "will 'll wo shall going gonna",
    CONDITIONAL: "would 'd could should might may",
    HAD: "had 'd",
    AUXILIARY: "do does did have has had 've am is are was were 's 're 'm can ca cannot must "
    "will 'll wo shall would 'd could should might may",
    LET: "let",
    PRONOUN: "i me my you your he him his she her it its we us our they them their that this these "
    "those one ones so 's myself yourself ourselves yourselves",
    TO: "to",
    HELPER: "have has had 've do does did will 'll would 'd am is are was were 'm 's 're",
}
_TENSES = {"‹future": FUTURE, "‹conditional": CONDITIONAL, "‹pluperfect": HAD, "‹let-us": LET}
_REACH = 12  # words


def words_that_meet() -> dict[int, list[str]]:
    return {need: words.split() for need, words in _WORDS.items()}


def needs_of(words: Sequence[str], is_verb: Sequence[bool]) -> Ints:
    """The bits of each lower-case word of regular French."""
    found = [PRONOUN * (word in _PRONOUNS) for word in words]
    for j in [j for j, word in enumerate(words) if word[0] == "‹"]:
        token = words[j]
        own = next((need for start, need in _TENSES.items() if token.startswith(start)), 0)
        found[j] = TENSE | own | (ASKS | AUXILIARY) * ("?" in token)
        ahead = range(j + 1, min(j + _REACH, len(words)))
        # "Going to", "used to" and "want you to" are sound.
        takes_to = token.startswith(("‹future", "‹imperfect")) or "que" in words[max(j - 5, 0) : j]
        if lemma := next((k for k in ahead if is_verb[k]), 0):
            found[lemma] |= LEMMA
            if words[lemma] == "venir" and " ".join(words[lemma + 1 : lemma + 2]) in ("de", "d'"):
                found[min(lemma + 2, len(words) - 1)] |= LEMMA  # "has just left"
            for k in range(j, j if takes_to else lemma):
                found[k] |= BEFORE_LEMMA
    return np.array(found, np.int32)
