"""A translation memory: the sentences that a model was adapted on, and their English."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from smt.store import Arrays, Part, from_strings
from smt.text.normalize import normalize
from smt.translate.translation import Translation


def key_of(french: str) -> str:
    """Sentences are the same if they differ only in their kinds of space, quote and accent."""
    return " ".join(normalize(french).split())


class Memory(NamedTuple):
    english: dict[str, str]  # by the key of its French

    def with_pairs(self, pairs: Iterable[tuple[str, str]]) -> "Memory":
        """The latest translation of a sentence wins."""
        new = {key_of(f): e.strip().replace("\n", " ").replace("\r", " ") for f, e in pairs}
        return Memory(self.english | new)

    def recall(
        self, french: str, found: list[Translation], cut: Callable[[str], list[str]]
    ) -> list[Translation]:
        """The search's translations, after the memory's if it has one.

        That has no links. It keeps the score and features of the search's best, so a list of
        translations is still in order.
        """
        if (text := self.english.get(key_of(french))) is None:
            return found
        best, english = found[0], cut(text)
        own = Translation(
            text,
            best.score,
            best.features,
            best.french,
            english,
            [],
            [],
            best.segments,
            [],
            from_memory=True,
        )
        if best.confidence is not None:
            own = replace(own, confidence=1.0, word_confidence=[1.0] * len(english))
        return [own, *(each for each in found if each.text.lower() != text.lower())]

    def to_arrays(self) -> Arrays:
        return {
            "french": from_strings(self.english),
            "english": from_strings(self.english.values()),
        }

    @classmethod
    def from_part(cls, part: Part) -> "Memory":
        french, english = part.strings("french"), part.strings("english")
        part.require(len(french) == len(english), "the memory's two sides differ in length")
        return cls(dict(zip(french, english, strict=True)))
