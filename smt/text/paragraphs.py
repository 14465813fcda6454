"""Join hard-wrapped lines into paragraphs, keeping the line breaks that the author meant."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from smt.text.normalize import normalize
from smt.text.patterns import lazy_pattern
from smt.text.ranks import UNKNOWN_RANK, bundled_vocabulary, rank

MAX_PARAGRAPH = 100_000  # characters; past this it is cut at a line's end, to bound the memory
_MARGINS = 50, 132  # text is wrapped between these widths
_FULL = 0.75  # of the width; in proportional type, full lines differ in length

_MARKER = lazy_pattern(
    r"\s*+(?:(?:[-–—•*·▪◦]|#{1,6}|\d{1,2}(?:\.\d+)*[.)]|\(?[a-z]\)|\(\d+\))\s+)?"
)
_STOPPED = lazy_pattern(r"[.?!…:;][\s\"»”')\]]*$")
_UNFINISHED = lazy_pattern(
    r"(?:[,'(«-]|\b(?:l[ae]s?|une?|d[eu]|des|à|aux?|en|et|ou|par|pour|sur|dans|avec|que?|qui"
    r"|MM?\.|Mme|Dr))$"
)
_ADDRESS = lazy_pattern(
    r"(?i:(?:\d+\w{0,3},? +(?:bis |ter )?)?(?:rue|avenue|av|boulevard|boul|bd|chemin|ch|place|route"
    r"|allée|impasse|quai|rang|bureau|app|bât|c\.? ?p|b\.? ?p|case postale|tél|courriel)\b)"
    r"|(?:[A-Z]{1,2}-)?\d{4,5} +[A-ZÀ-Ý]|.*\b[A-Z]\d[A-Z] ?\d[A-Z]\d$|\S+@\S+$|www\.\S+$"
)
_LETTERS = lazy_pattern(r"[^\W\d_]+")
_BEFORE_HYPHEN = lazy_pattern(r"([^\W\d_]+)[-‐\u00ad]$")
_LONGEST_WORD = 40  # characters
_COMMON_RANK = 20_000


class Paragraph(NamedTuple):
    line: int  # where it starts
    lead: str  # its indent, and its bullet or number
    text: str  # empty for a blank line


def join_lines(blocks: Iterable[list[str]], language: str = "fr") -> Iterator[list[Paragraph]]:
    """Yield the paragraphs that each block of lines completes. Every blank line is one too."""
    held: list[str] = []
    number = size = width = 0
    for block in blocks:
        done = []
        for line in block:
            number += 1
            is_blank = not any(map(str.isalnum, line)) and not _closes(held, line)
            if held and (is_blank or size > MAX_PARAGRAPH or _is_break(held, line, width)):
                done += _paragraphs(number - len(held), held, language)
                held, size, width = [], 0, 0
            if is_blank:
                done.append(Paragraph(number, line.rstrip(), ""))
            else:
                held.append(line.rstrip())
                size, width = size + len(line), max(width, len(line))
        if done:
            yield done
    if held:
        yield _paragraphs(number + 1 - len(held), held, language)


def _closes(held: list[str], line: str) -> bool:
    """Whether a line is only closing punctuation. French spaces it, so it can wrap alone."""
    return bool(held and re.fullmatch(r"\s*+[»”?!:;)][\s»”?!.)]*", line))


def _is_break(held: list[str], line: str, width: int) -> bool:
    """Whether a new paragraph starts at this line, though no blank line says so."""
    last, first_word = held[-1], line.split()[0]
    ending = last[-20:].replace("’", "'")
    width = min(max(width, len(line)), _MARGINS[1])
    is_short = width >= _MARGINS[0] and len(last) + 1 + len(first_word) < _FULL * width
    is_open = bool(_UNFINISHED.search(ending))
    is_stopped = bool(_STOPPED.search(ending)) and not is_open
    opening = held[0][: _MARGINS[1]]
    if opening.lstrip().startswith("#"):
        return True
    if _lead(line).strip():
        is_bullet = first_word in "•*·▪◦" or first_word[0] == "#"
        return is_bullet or is_stopped or is_short or bool(_lead(opening).strip())
    if is_short and ending.endswith(",") and not first_word[0].islower():
        return True  # Madame,
    if is_open or first_word[0].islower() or first_word[0] in "»”?!:;)":
        return False
    is_indented = len(_lead(line)) > len(_lead(last))
    is_label = _MARGINS[0] <= width and len(line) < width / 2 and not _STOPPED.search(line[-20:])
    return is_short or (is_stopped and (is_indented or is_label or len(last) > _MARGINS[1]))


def _paragraphs(number: int, lines: list[str], language: str) -> list[Paragraph]:
    if _are_labels([line.strip() for line in lines]):
        return [_joined(n, [line], language) for n, line in enumerate(lines, number)]
    return [_joined(number, lines, language)]


def _are_labels(lines: list[str]) -> bool:
    """Whether short lines are an address or a signature, rather than a narrow column of prose."""
    if len(lines) == 1 or any(len(line) >= _MARGINS[0] for line in lines):
        return False
    known = [bool(_ADDRESS.match(line)) for line in lines]
    if any(line[0].islower() and not is_known for line, is_known in zip(lines, known, strict=True)):
        return False
    if any(_UNFINISHED.search(line.rstrip(",").replace("’", "'")) for line in lines):
        return False
    is_placed = any(k and not line[0].islower() for line, k in zip(lines, known, strict=True))
    return is_placed or not _STOPPED.search(lines[-1])


def _lead(line: str) -> str:
    return next(_MARKER.finditer(line))[0]


def _joined(number: int, lines: list[str], language: str) -> Paragraph:
    lead = _lead(lines[0])
    pieces = [lines[0][len(lead) :], *(line.lstrip() for line in lines[1:])]
    text = "".join(_line_end(line, after, language) for line, after in pairwise([*pieces, ""]))
    return Paragraph(number, lead, text.rstrip())


def _line_end(line: str, after: str, language: str) -> str:
    """The line with what joins it to the next: a space, its own hyphen, or nothing."""
    head = _BEFORE_HYPHEN.search(line[-_LONGEST_WORD:])
    if not head:
        return f"{line} "
    tail = _LETTERS.match(after[:_LONGEST_WORD])
    return line[:-1] if tail and _is_one_word(head[1], tail[0], language) else line


def _is_one_word(head: str, tail: str, language: str) -> bool:
    """Whether the margin made the hyphen, as in `gouver-nement` but not `peut-être`."""
    if min(len(head), len(tail)) < 2 or (tail[0].isupper() and not (head + tail).isupper()):
        return False
    if (vocabulary := bundled_vocabulary(language)) is None:
        return True
    head, tail = (normalize(part, language).lower() for part in (head, tail))
    joined, hyphenated = rank(vocabulary, head + tail), rank(vocabulary, f"{head}-{tail}")
    if max(rank(vocabulary, head), rank(vocabulary, tail)) < UNKNOWN_RANK:
        # Two words, as in `avez-vous`, unless together they are a common one, as in `mais-on`.
        return joined < min(hyphenated, _COMMON_RANK)
    return joined <= hyphenated
