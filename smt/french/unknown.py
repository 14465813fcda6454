"""Known source words to stand in for unknown ones."""

import unicodedata
from bisect import bisect_left
from collections.abc import Callable
from functools import cached_property

from smt.text.corpus import FIRST_WORD, Vocabulary
from smt.text.language import language_name

_SHORTEST_STEM = 4
_SHORTEST_NAME = 5  # a shorter name resembles some word by chance
# Endings that agreement adds, and what they replace. These keep a word's tense and part of speech.
_INFLECTIONS = (
    *(("s", ""), ("x", ""), ("aux", "al")),
    *(("ées", "és"), ("ées", "é"), ("ée", "é"), ("és", "ées"), ("é", "ée")),
    *(("aient", "ait"), ("ais", "ait"), ("èrent", "é")),
    *(("ront", "ra"), ("rai", "ra"), ("ras", "ra")),
    ("", "s"),
)
# As words these mean something else, or nothing, so `dé-localiser` would read as `localiser`.
_BOUND_PREFIXES = frozenset(["dé", "dés", "dis", "in", "im", "il", "ir", "mal", "mé", "més"])


def _reverses(parts: list[str]) -> bool:
    return any(part.lower() in _BOUND_PREFIXES for part in parts[:-1])


def without_accents(text: str) -> str:
    # In pieces, since NFD would sort a long run of accents in quadratic time.
    apart = "".join(unicodedata.normalize("NFD", text[k : k + 99]) for k in range(0, len(text), 99))
    return apart.encode("ascii", "ignore").decode()


class Lookalikes:
    """Of several candidates the commonest wins, which is the one with the lowest id."""

    def __init__(self, vocabulary: Vocabulary, language: str = "fr") -> None:
        self.vocabulary, self.language = vocabulary, language

    def stand_ins(self, token: str, is_name: bool) -> list[tuple[str, str]]:
        """Words for an unknown token, each with the spelling in which it would pass through."""
        word = token.lower()
        if word in self.vocabulary or not word[0].isalpha():
            return [(word, token)]
        if (respelled := self.respelled(word)) and (len(word) > _SHORTEST_NAME or not is_name):
            return [(respelled, token)]
        if token != word and (is_name or not token[1:].islower()):
            return [(word, token)]
        parts = token.split("-")
        if 1 < len(parts) <= 4 and all(map(str.isalpha, parts)) and not _reverses(parts):
            pieces = [piece for part in parts for piece in self.stand_ins(part, False)]
            if all(piece in self.vocabulary for piece, _ in pieces):
                return pieces
        # A capital at the start of a sentence may still be a name's.
        return [((token == word and self.inflected(word)) or word, token)]

    def respelled(self, word: str) -> str | None:
        """The same word but for accents and hyphens."""
        if len(word) < 3 or len(without_accents(word)) < len(word):
            return None
        return self._plain.get(without_accents(word).replace("-", ""))

    def inflected(self, word: str) -> str | None:
        """Another form of the same word: by its ending, or else by its Snowball stem."""
        if len(word) <= _SHORTEST_STEM or not word.isalpha():
            return None
        for ending, other in _INFLECTIONS if self.language == "fr" else ():
            form = word.removesuffix(ending) + other
            if word.endswith(ending) and form in self.vocabulary:
                return form
        stem_of = _stemmer(self.language)
        if not stem_of or len(stem := stem_of(word)) < _SHORTEST_STEM:
            return None
        start = bisect_left(self._sorted, stem)
        near = self._sorted[start : bisect_left(self._sorted, f"{stem}\uffff", start)]
        kin = [each for each in near if stem_of(each) == stem]

        def closeness(form: str) -> tuple[int, int]:
            shared = sum(form[:k] == word[:k] for k in range(len(word) + 1))
            return shared, -self.vocabulary.id(form)

        return max(kin, key=closeness, default=None)

    @cached_property
    def _plain(self) -> dict[str, str]:
        words = self.vocabulary.words[: FIRST_WORD - 1 : -1]
        plain = without_accents("\n".join(words)).replace("-", "").split("\n")
        return {key: word for key, word in zip(plain, words, strict=False) if word[:1].isalpha()}

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self.vocabulary.index)


def _stemmer(language: str) -> Callable[[str], str] | None:
    """A new one each time, since it holds the word that it works on."""
    import snowballstemmer

    name = language_name(language).lower()
    return snowballstemmer.stemmer(name).stemWord if name in snowballstemmer.algorithms() else None
