"""A translation memory: the sentences that a model was adapted on, and their English."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from smt.store import Arrays, Part, from_strings
from smt.text.normalize import normalize
from smt.text.segment import MarkedText, anchors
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

        `cut` tokenizes English. A remembered translation has no links.
        """
        text = self.english.get(key_of(french))
        if text is None or (text := _with_word_marks(french, text)) is None:
            return found
        own = replace(_unsearched(text, cut(text), found[0]), from_memory=True)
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


def untranslated(sentence: str, best: Translation) -> Translation:
    """A sentence that is in the target language already, as its own translation."""
    links = [(j, j) for j in range(len(best.french))]
    return replace(_unsearched(sentence, best.french, best), links=links)


def _unsearched(text: str, tokens: list[str], best: Translation) -> Translation:
    """It takes the score and features of the search's best, so that an n-best list stays sorted."""
    own = Translation(
        text, best.score, best.features, best.french, tokens, [], [], best.segments, []
    )
    if best.confidence is None:
        return own
    return replace(own, confidence=1.0, word_confidence=[1.0] * len(tokens))


def _with_word_marks(french: str, english: str) -> str | None:
    """The English with the French's placeholders, or None: other marks need links to be placed."""
    found, rest = [], english
    for each in sorted(anchors(french), key=lambda each: each.start - each.end):  # longest first
        word = french[each.start : each.end]
        if not word or (start := rest.find(word)) < 0:
            return None
        found.append(each._replace(start=start, end=start + len(word)))
        rest = rest.replace(word, "\0" * len(word), 1)
    return MarkedText(english, sorted(found)) if found else english
