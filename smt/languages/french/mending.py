"""Make French words fit their neighbours: `le ami` is `l' ami`, and `de le` is `du`.

The language model gets most of these right, but not beside a name, a number or a rare word.
"""

from collections.abc import Container, Sequence

from smt.languages.record import Follows
from smt.text.patterns import lazy_pattern

_ELIDED = {
    **{f"{letter}e": f"{letter}'" for letter in ("d", "j", "l", "m", "n", "s", "t", "qu")},
    **{f"{start}que": f"{start}qu'" for start in ("jus", "lors", "puis", "quoi")},
}
_FULL = {short: full for full, short in _ELIDED.items()} | {"c'": "ce", "cet": "ce"}
_BEFORE_A_VOWEL = _ELIDED | {"la": "l'", "ma": "mon", "ta": "ton", "sa": "son"}
_CONTRACTED = {
    **{"de le": "du", "de les": "des", "à le": "au", "à les": "aux"},
    **{"de lequel": "duquel", "de lesquels": "desquels", "de lesquelles": "desquelles"},
    **{"à lequel": "auquel", "à lesquels": "auxquels", "à lesquelles": "auxquelles"},
    **{"de de": "de", "de d'": "d'", "de du": "du", "de des": "de"},
}
_VOWEL = lazy_pattern(
    r"(?!(?:et|ou|oui|onz\w+)$)(?:[aeiouàâéèêëîïôöùûœæ][\w'.-]|[aày]$|yeux$|h(?:"
    r"abi|alei|alluc|ameç|armon|ebdo|ect|erb|eure|exa|ier$|ilar|ipp[oi]|irond|is[pt]|iver|om[moié]"
    r"|onn[êe]|onor|or[ailmort]|os[pt]|uil|uissi|uître|um[abeio]|y|ôp|ôt"
    r"|é(?:b[er]|gém|lic|m|p|r[éi][dst](?!s)|roï|sit|tér)))"
)
# Words whose h may be mute or not, as in Hélène and Hugo. The models' choice is kept before them.
_UNSURE = lazy_pattern(r"(?!h(?:a[imnrsu]|éros|o[cnu]|uit))h\w")
_AFTER_CE = lazy_pattern(r"(?P<elides>est|était|étaient|eût)|à|a|au|aux|en|avec|après|avant|y")
_INFINITIVE = lazy_pattern(r"\w+(?:er|ir|re)")
_FEMININE = lazy_pattern(r"\w+(?:ion|té|[^gm]e)")
_SUBJECT = lazy_pattern(r"(?:-t)?(-(?:il|elle|on))")


def mend(words: Sequence[str], frozen: Container[int], follows: Follows) -> list[str]:
    """Each word as it should be written, or empty if it has joined the one before.

    The `frozen` ones are copies, and stay as they are.
    """
    mended = list(words)
    lowered = [*map(str.lower, words), "", ""]
    for i in reversed(range(len(words))):
        if i in frozen:
            continue
        word = old = lowered[i]
        after, then = [*(w for w in lowered[i + 1 : i + 5] if w), "", ""][:2]
        if word in _FULL and not _may_elide(then if after == '"' else after):
            word = _FULL[word]
            word = "la" if old == "l'" and _is_feminine(after, follows) else word
        whole = _CONTRACTED.get(f"{word} {after}")
        is_name = i + 1 in frozen or "".join(words[i + 1 : i + 2]).istitle()
        if whole and not is_name and not _is_pronoun(after, then, follows):
            word, after = whole, then
            mended[i + 1] = lowered[i + 1] = ""
        if _VOWEL.match(after) and "A" not in words[i + 1 : i + 2]:  # de A à Z
            word = _before_a_vowel(word, after)
        if word.startswith("-") and word[1:2].isalpha():
            word = _hyphenated(word, lowered[i - 1] if i else "")
        if word != old:
            lowered[i], mended[i] = word, _in_case_of(words, i, word)
    return mended


def _may_elide(word: str) -> bool:
    return bool(_VOWEL.match(word) or _UNSURE.match(word))


def _before_a_vowel(word: str, after: str) -> str:
    if word == "si":
        return "s'" if after in ("il", "ils") else word
    if word == "ce":
        known = _AFTER_CE.fullmatch(after)
        return "cet" if not known else "c'" if known["elides"] else word
    return _BEFORE_A_VOWEL.get(word, word)


def _is_feminine(noun: str, follows: Follows) -> bool:
    log_odds = follows("la", noun) - follows("le", noun) if noun.isalpha() else -1
    return log_odds > 0 if log_odds else bool(_FEMININE.fullmatch(noun))


def _is_pronoun(word: str, after: str, follows: Follows) -> bool:
    """As in `de le faire`, but not `de le ministre`."""
    if word not in ("le", "les"):
        return False
    if _INFINITIVE.fullmatch(after):
        if log_odds := follows("pour", after) - follows("du", after):
            return log_odds > 0
        return word == "les" or not after.endswith(("ier", "oire", "taire", "naire"))
    return after in ("lui", "leur", "y", "en")


def _hyphenated(clitic: str, before: str) -> str:
    """`a-t-il` but `est-il`, and no hyphen with no word to hang from."""
    if not before[-1:].isalnum():
        return clitic.rpartition("-")[2]
    subject = _SUBJECT.fullmatch(clitic)
    return "-t" * before.endswith(("a", "e", "c")) + subject[1] if subject else clitic


def _in_case_of(words: Sequence[str], i: int, new: str) -> str:
    if not any(map(str.islower, "".join(words[i : i + 3]))) and words[i].isupper():
        return new.upper()
    return new.capitalize() if words[i][0].isupper() else new
