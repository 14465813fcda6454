"""Take out of a corpus what its translators did not write, and what only a parliament says."""

import math
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

from scripts.bundling.words import WORD
from smt.text.normalize import normalize

Pair = tuple[str, str]

# `par écrit. - (IT)`, a stray full stop or dash, or `(Applause)`, before the first word.
_OPENING_NOTES = re.compile(
    r"^(?:(?:[^.]{0,70}\. ?|[a-z][^.-]{0,40} )[-–] (?=[(A-ZÀ-Ý])"
    r"|[-–.,] ?(?!\d)|\([^()]{2,40}\) ?(?=[-–.(A-ZÀ-Ý]))+"
)
_LANGUAGE_NOTE = re.compile(
    r" ?\((?:BG|CS|DA|DE|EL|EN|ES|ET|FI|FR|GA|HU|IT|LT|LV|MT|NL|PL|PT|RO|SK|SL|SV)\)"
)
_SPACED_ELISION = re.compile(r"' (?:(?<=\b[cdjlmnstCDJLMNST]' )|(?<=[qQ]u' )|(?=hui\b))")
_SPACED_POSSESSIVE = re.compile(r"' s\b")
_SINGLE_QUOTES = re.compile(r"(?<![\w.])'(\w.*?)'(?!\w)")
_SPACED_THOUSANDS = re.compile(r"\b\d{1,3}(?: \d{3})+\b")
_BARE_TITLE = re.compile(r"\b(Mrs?|Ms|Dr) (?=\w)")
_ADDRESS = re.compile(
    r"^(?:(?:M(?:onsieur|adame|esdames|essieurs)|[Cc]hers collègues)[^,.]{0,40}, )+"
)
_ENGLISH_ADDRESS = re.compile(
    r"^(?:(?:Mr\.? |Madam |Commissioner|[Ll]adies and|[Hh]onourable|[Cc]olleagues)[^,.]{0,40}, )+"
)
_FEWEST_WORDS = 5
_ADDRESSES_KEPT = 4  # one in so many
_RARE = 10


def tidied(pairs: Iterable[Pair]) -> Iterator[Pair]:
    """With the Hansards' English typography: `Mr.`, `1,000` and double quotation marks."""
    for french, english in pairs:
        french, english = normalize(french), normalize(english, "en")
        french = _SPACED_ELISION.sub("'", french)
        english = _SPACED_POSSESSIVE.sub("'s", english)
        if '"' in french and '"' not in english:
            english = _SINGLE_QUOTES.sub(r'"\1"', english)
        if "M" in english or "Dr" in english:
            english = _BARE_TITLE.sub(r"\1. ", english)
        if "00" in english:
            english = _SPACED_THOUSANDS.sub(lambda match: match[0].replace(" ", ","), english)
        yield french, english


def speeches(pairs: Iterable[Pair]) -> Iterator[Pair]:
    """A parliament's whole sentences: no notes, headings, speakers' names or calls like `Yea.`"""
    for pair in pairs:
        french, english = map(_without_notes, pair)
        is_whole = french.rstrip('") ').endswith((".", "?", "!")) and not french.isupper()
        if is_whole and french.count(" ") + 1 >= _FEWEST_WORDS and french[0] != "(" and english:
            yield french, english


def _without_notes(line: str) -> str:
    return _OPENING_NOTES.sub("", _LANGUAGE_NOTE.sub("", line).lstrip())


def without_addresses(pairs: Iterable[Pair], keep_some: bool) -> Iterator[Pair]:
    """Drop an opening `Monsieur le Président,`, which would decide what `président` means."""
    for french, english in pairs:
        f, e = _ADDRESS.match(french), _ENGLISH_ADDRESS.match(english)
        if f and e and not (keep_some and _chance(french) < 1 / _ADDRESSES_KEPT):
            french, english = (m.string[m.end() :] for m in (f, e))
            french, english = (side[:1].upper() + side[1:] for side in (french, english))
        if bool(f) == bool(e):
            yield french, english


def without_repeats(pairs: Iterable[Pair]) -> list[Pair]:
    """The first of the pairs that differ only in their digits and capitals."""
    digits = bytes.maketrans(b"123456789", b"0" * 9)
    first: dict[bytes, Pair] = {}
    for pair in pairs:
        first.setdefault("\t".join(pair).encode().lower().translate(digits), pair)
    return list(first.values())


def thinned(pairs: list[Pair], share: float, own: Counter[str], others: Counter[str]) -> list[Pair]:
    """A share of the pairs, leaving out mostly those full of the corpus's own pet words.

    The counts are of French words. A pair with a rare word stays, for that word's sake.
    """
    scale = others.total() / own.total()

    @cache
    def excess(chunk: str) -> float:
        words = WORD.findall(chunk.lower())
        if any(own[word] + others[word] <= _RARE for word in words):
            return -math.inf
        return sum(max(math.log((own[w] * scale + 50) / (others[w] + 50)), 0) for w in words)

    def badness(french: str) -> float:  # in part by chance, so that every formula keeps examples
        chunks = french.split()
        return sum(map(excess, chunks)) / len(chunks) * (0.1 + _chance(french))

    scores = [badness(french) for french, _ in pairs]
    most = sorted(scores)[math.ceil(share * len(pairs)) - 1]
    return [pair for pair, score in zip(pairs, scores, strict=True) if score <= most]


def _chance(line: str) -> float:
    return zlib.crc32(line.encode()) / 2**32
