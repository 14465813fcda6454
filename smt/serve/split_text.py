"""The text of a request, split into sentences, and its n-best translations as a whole."""

import re
from collections.abc import Iterator, Sequence
from heapq import nsmallest
from typing import NamedTuple

from smt.text.paragraphs import join_lines
from smt.text.sentences import Units, split_sentences
from smt.translate.translation import Translation

# A word broken at the margin, or a long line whose sentence runs on in lower case.
_WRAPPED = re.compile(r"(?m)(?:[^\W\d_][-‐\u00ad]|^.{40,}(?<![.?!:\s]))\s?\n *[a-zà-ÿ]")


def unwrapped(text: str, language: str, is_prose: bool) -> str:
    """Join the hard-wrapped lines of each paragraph, as `--document` does.

    A program may send separate strings a line each, so unless the text is known to be prose, a
    paragraph is joined only if it was plainly wrapped.
    """
    lines, joined = text.split("\n"), []
    paragraphs = [each for block in join_lines([lines], language) for each in block]
    ends = [each.line - 1 for each in paragraphs[1:]] + [len(lines)]
    for paragraph, end in zip(paragraphs, ends, strict=True):
        own = "\n".join(lines[paragraph.line - 1 : end])
        is_wrapped = "\n" in own and (is_prose or _WRAPPED.search(own))
        joined.append(paragraph.lead + paragraph.text if is_wrapped else own)
    return "\n".join(joined)


class SplitText(NamedTuple):
    sentences: list[str]
    gaps: list[str]  # what stands before each sentence, and after the last

    @classmethod
    def split(cls, text: str, language: str, units: Units = None) -> "SplitText":
        """No sentence runs over a line's end, as in LibreTranslate."""
        lines = text.split("\n")
        sentences = [each for line in lines for each in split_sentences(line, language, units)]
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
