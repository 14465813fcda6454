"""A text as its sentences and the space between them, and its best few translations."""

from collections.abc import Iterator, Sequence
from heapq import nsmallest
from typing import NamedTuple

from smt.text.sentences import split_sentences
from smt.translate.translation import Translation


class Text(NamedTuple):
    sentences: list[str]
    gaps: list[str]  # what stands before each sentence, and after the last

    @classmethod
    def split(cls, text: str, language: str) -> "Text":
        """No sentence runs over a line's end, as in LibreTranslate."""
        sentences = [each for line in text.split("\n") for each in split_sentences(line, language)]
        gaps, done = [], 0
        for sentence in sentences:
            start = text.index(sentence, done)
            gaps.append(text[done:start])
            done = start + len(sentence)
        return cls(sentences, [*gaps, text[done:]])

    def versions(self, found: Sequence[Sequence[Translation]], n: int) -> Iterator[str]:
        """The `n` best ways to take one translation of each sentence, by the sum of the scores."""
        ways: list[tuple[float, tuple[tuple[int, int], ...]]] = [(0.0, ())]
        for s, (best, *others) in enumerate(found):
            changed = [
                (loss + max(best.score - other.score, 0), (*changes, (s, k)))
                for loss, changes in ways
                for k, other in enumerate(others, 1)
            ]
            ways = nsmallest(n, ways + changed)
        for _, changes in ways:
            chosen = dict(changes)
            english = [each[chosen.get(s, 0)].text for s, each in enumerate(found)]
            yield "".join(gap + text for gap, text in zip(self.gaps, [*english, ""], strict=True))
