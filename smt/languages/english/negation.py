"""Find the negations of an English sentence."""

from collections.abc import Sequence

from smt.languages.record import Negation, NegationKind

_KINDS: dict[str, NegationKind] = {
    **dict.fromkeys(["not", "n't", "cannot", "never", "no", "neither", "nor"], "plain"),
    **dict.fromkeys(["nothing", "nobody", "none", "nowhere"], "plain"),
    "without": "privative",
}
# Two words that negate nothing, or that other languages say with no negative word.
_IDIOMS = {
    *("or not", "not until", "no matter", "no doubt", "no sooner", "no wonder", "nothing but"),
    *("none the", "without doubt", "without fail", "without delay", "without saying"),
}
_REACH = 8  # words from `not` to `anymore`


def negations(words: Sequence[str], tags: Sequence[str] = ()) -> list[Negation]:
    found = []
    for j, word in enumerate(words):
        if word not in _KINDS:
            continue
        before, after, next_but_one = (
            words[k] if 0 <= k < len(words) else "" for k in (j - 1, j + 1, j + 2)
        )
        is_number = (word, after) == ("no", ".") and next_but_one[:1].isdigit()
        if is_number or not _IDIOMS.isdisjoint([f"{before} {word}", f"{word} {after}"]):
            continue
        positions, kind = (j, *[j + 1] * ((word, after) == ("no", "longer"))), _KINDS[word]
        if word in ("not", "n't"):
            ahead = range(j + 1, min(j + _REACH, len(words)))
            end = next((k for k in ahead if words[k] in _KINDS or words[k] in ",;"), ahead.stop)
            positions += tuple(k for k in range(j + 1, end) if words[k] == "anymore")
        kind = "no longer" if len(positions) > 1 else kind
        found.append(Negation(j, positions, kind))
    return found
