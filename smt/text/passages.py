"""Plain text as passages: sentences to translate, and the way to put their English back."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from smt.text.paragraphs import Paragraph, join_lines
from smt.text.sentences import Units, split_sentences


class Passage(NamedTuple):
    """A line, a paragraph or a table's row."""

    line: int  # where it starts
    sentences: Sequence[str]
    rebuild: Callable[[Iterator[str]], str]  # takes the English of each sentence in turn


def line_passage(number: int, line: str) -> Passage:
    return Passage(number, (line,), lambda english: f"{next(english)}\n")


def running_text(
    blocks: Iterable[list[str]], language: str, units: Units = None
) -> Iterator[list[Passage]]:
    """Yield the paragraphs that each block of lines completes. Each is rebuilt as one line."""
    for block in join_lines(blocks, language):
        yield [_paragraph(each, language, units) for each in block]


def _paragraph(paragraph: Paragraph, language: str, units: Units = None) -> Passage:
    sentences = split_sentences(paragraph.text, language, units)

    def rebuild(english: Iterator[str]) -> str:
        return f"{paragraph.lead}{' '.join(next(english) for _ in sentences)}\n"

    return Passage(paragraph.line, sentences, rebuild)
