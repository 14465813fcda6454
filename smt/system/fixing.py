"""English that comes from a rule or from the user: terms, numbers, names and quotation marks."""

from collections.abc import Iterator, Mapping, Sequence

from smt.search.fixed import Fixed
from smt.search.records import MAX_SPAN, MAX_WORDS
from smt.text.numbers import english_money, english_number

Glossary = Mapping[tuple[str, ...], tuple[str, ...]]  # lower-cased French tokens to English tokens
_CLOCK = frozenset(["h", "heure", "heures"])  # 14 h is 2 p.m.
TITLES = frozenset(["m.", "mm.", "mme", "mme.", "mlle", "mlle.", "dr", "dr."])


def find_terms(words: Sequence[str], glossary: Glossary) -> Iterator[Fixed]:
    """The glossary's terms, from the left and the longest first."""
    start = 0
    while glossary and start < len(words):
        for end in range(min(start + MAX_SPAN, len(words)), start, -1):
            if english := glossary.get(tuple(words[start:end])):
                yield Fixed(start, end, english, "only")
                start = end - 1
                break
        start += 1


def find_numbers(words: Sequence[str]) -> Iterator[Fixed]:
    """A misaligned sentence can teach one number as another, so rules have the last word."""
    for j, word in enumerate(words):
        if not word[0].isdigit():
            continue
        if money := english_money(words, j):
            yield Fixed(j, money[0], tuple(money[1]), "required")
        if number := english_number(word):
            is_small = sum(map(str.isdigit, word)) <= 2 and "," not in word  # may be spelled out
            is_free = is_small or not _CLOCK.isdisjoint(words[j + 1 : j + 2])
            yield Fixed(j, j + 1, (number,), "offered" if is_free else "required")


def find_names(spelled: Sequence[str], is_copied: Sequence[bool]) -> Iterator[Fixed]:
    """Runs of names move as one: the language model knows nothing that could hold them together."""
    start = 0
    for end in range(1, len(spelled) + 1):
        goes_on = end < len(spelled) and is_copied[end] and end - start < MAX_WORDS
        if not (is_copied[start] and goes_on):
            if is_copied[start]:
                yield Fixed(start, end, tuple(spelled[start:end]), "required", True)
            start = end


def find_quotes(words: Sequence[str]) -> Iterator[Fixed]:
    return (Fixed(j, j + 1, (word,), "only") for j, word in enumerate(words) if word == '"')


def without_overlaps(phrases: Sequence[Fixed]) -> list[Fixed]:
    """Of two that share a word, the earlier in the list stays."""
    kept: list[Fixed] = []
    taken: set[int] = set()
    for phrase in phrases:
        if taken.isdisjoint(phrase.span):
            kept.append(phrase)
            taken.update(phrase.span)
    return kept
