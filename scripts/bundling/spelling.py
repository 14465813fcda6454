"""Learn from word counts how one text spells what another spells otherwise."""

import re
from collections import Counter
from collections.abc import Iterator

# Where British and American spelling part. These only propose: the counts decide.
_ALTERNATIONS = [
    (r"(?<=..[iy])s(?=e|ing|a[tb])", "z"),
    (r"(?<=..[iy])z(?=e|ing|a[tb])", "s"),
    (r"(?<=..)mme(?=s?$)", "m"),
    (r"(?<=...)or(?!ous)|(?<=od)or", "our"),
    (r"(?<=..)our", "or"),
    (r"(?<=..[tb])er(?=s?$)", "re"),
    (r"(?<=..[tb])ered$", "red"),
    (r"(?<=..en)se(?=s?$)", "ce"),
    (r"(?<=...)l(?=ed|ing|er|or|ment|s?$)", "ll"),
    (r"(?<=...)ll(?=ed|ing|er|or|ment|s?$)", "l"),
    (r"(?<=..)og(?=s?$)", "ogue"),
    (r"(?<=[dg])e(?=ment|ing)", ""),
    (r"[ao]e(?=...)", "e"),
    (r"^sc(?=ept)", "sk"),
    (r"^en(?=quir)", "in"),
    (r"(?<=alumin)i|(?<=special)i", ""),
    (r"(?<=[iao][ldn])st$", ""),
    (r"(?<=^t)y(?=re)", "i"),
]
_JARGON = {"const", "daemon", "daemons", "prolog"}  # of computing: not `con`, `demon` or `prologue`
_ODDS = 8  # how many times the odds between two spellings must differ from text to text


def respellings(text: Counter[str], standard: Counter[str]) -> dict[str, str]:
    """The words of a text that the standard text spells another way.

    The text must use the word at least about as often as the variant, and the standard must prefer
    the variant. So `four` stays beside `for`: the odds between them are the same in both.
    """
    found = {}
    for word, n in text.items():
        for other in _variants(word):
            odds, standard_odds = (
                n / (text[other] + 1),
                (standard[word] + 0.1) / (standard[other] + 0.1),
            )
            if odds > 0.2 and standard_odds < min(0.5, odds / _ODDS):
                found[word] = other
    for word in text.keys() - standard.keys() - found.keys():
        # A verb that the standard lacks ends in -ize if its noun ends in -isation or -ization.
        if match := re.fullmatch(r"(.{4,}i)s(e[dsr]?|ers|ing|ations?)", word):
            stem, ending = match.groups()
            if any(f"{stem}{letter}ation" in each for letter in "sz" for each in (text, standard)):
                found[word] = f"{stem}z{ending}"
    return {word: other for word, other in found.items() if word not in _JARGON}


def _variants(word: str) -> Iterator[str]:
    for pattern, new in _ALTERNATIONS:
        if (other := re.sub(pattern, new, word, count=1)) != word:
            yield other


def lost_ligatures(text: Counter[str], standard: Counter[str]) -> dict[str, str]:
    """Words that lost their `œ`, as `vux` has. One that is a word anyway, like `sur`, stays."""
    whole = [word for word in (text + standard) if "oeu" in word or "oei" in word]
    return {
        rest: word
        for word in sorted(whole, key=text.__getitem__)
        if (rest := word.replace("oe", "")) in text and standard[rest] <= standard[word] / 20
    }
