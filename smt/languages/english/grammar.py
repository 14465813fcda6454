"""What English must say for a tense or an object pronoun of regular French."""

from functools import lru_cache

FUTURE, CONDITIONAL, AUXILIARY, LET, PRONOUN, TENSE = (1 << k for k in range(6))
_PRONOUNS = frozenset(["-moi", "-toi", "-nous", "-vous", "-lui", "-leur", "-la", "-les"])
_WORDS = {
    FUTURE: "will 'll wo shall going gonna",
    CONDITIONAL: "would 'd could should might may",
    AUXILIARY: "do does did have has had 've am is are was were 's 're 'm can ca cannot must",
    LET: "let",
    PRONOUN: "i me my you your he him his she her it its we us our they them their that this these "
    "those one ones so 's myself yourself ourselves yourselves",
}


def words_that_meet() -> dict[int, list[str]]:
    found = {need: words.split() for need, words in _WORDS.items()}
    found[AUXILIARY] += found[FUTURE] + found[CONDITIONAL]
    return found


@lru_cache(1 << 12)
def need_of(word: str) -> int:
    """For a lower-case word of regular French. The bit TENSE only marks a tense."""
    if word[0] != "‹":
        return PRONOUN * (word in _PRONOUNS)
    needs = {"‹future": FUTURE, "‹conditional": CONDITIONAL, "‹let-us": LET}
    asked = (need for start, need in needs.items() if word.startswith(start))
    return TENSE | next(asked, AUXILIARY * ("?" in word))
