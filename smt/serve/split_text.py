"""The text of a request, split into sentences, and its n-best translations as a whole."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from smt.text.paragraphs import join_lines
from smt.text.sentences import Units, split_sentences
from smt.translate.joining import best_combinations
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
        for ranks in best_combinations([[each.score for each in own] for own in found], n):
            english = [own[rank].text for own, rank in zip(found, ranks, strict=True)]
            yield "".join(gap + text for gap, text in zip(self.gaps, [*english, ""], strict=True))
