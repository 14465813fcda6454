"""Text as the capitalizer sees it.

The translator's tokenizer normalizes characters and looks at case, and recasing may do neither.
So text is cut here into pieces that add up to the line: `anti-U.S. ` is `anti`, `-` and `U.S. `.
Raw text and the translator's tokens give the same pieces, and one model serves both.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from smt.base.arrays import Array, Bools, Longs
from smt.casing.tags import AUC, LOC, PNC, tag_of
from smt.text.corpus import FIRST_WORD, Corpus, Vocabulary, expanded
from smt.text.normalize import normalize
from smt.text.tokenize import ABBREVIATIONS

_INSIDE = r"[\w\u0300-\u036f\u00ad\u200b\u200c\u2060]"  # accents and invisible marks too
_LETTER = r"[^\W\d_][\u0300-\u036f]*"
_APOSTROPHE = "['’ʼ]"
_CLITIC = rf"(?:n{_APOSTROPHE}t|{_APOSTROPHE}(?:s|re|ve|ll|d|m))\b"
_PIECES = (
    r"(?:https?://|www\.)[^\s\"<>]*[^\s\"<>.,;:!?')\]]",
    r"\w[\w.+-]{0,63}@[\w-]+(?:\.[\w-]+)+",
    rf"{_LETTER}(?:\.{_LETTER})+\b\.?",  # U.S.
    rf"(?:{'|'.join(ABBREVIATIONS['en'].split())}|(?!i\.){_LETTER})\.(?!\.)",  # Mr., initials
    rf"\d+(?:[.,:]\d+)+{_INSIDE}*",
    _CLITIC,
    rf"\w(?:(?!{_CLITIC})(?:{_INSIDE}|(?:&|{_APOSTROPHE})(?={_LETTER})))*",
    r"\.{2,}|-{2,}|``|''|\S",
)
# The first alternative is only a short cut for the commonest case.
_PIECE = re.compile(rf"(?i)(?:[a-z]+(?= )|{'|'.join(_PIECES)})\s*")
_DASHES = frozenset(["-", "–", "—", "―", "---"])
_OPENING_QUOTE = "``"

# What a piece is, for finding sentences.
_OTHER, _WORD, _PERIOD, _MARK, _QUOTE, _BRACKET, _COLON = range(7)
_KINDS = {".": _PERIOD, "?": _MARK, "!": _MARK, '"': _QUOTE, ")": _BRACKET, ":": _COLON}


@dataclass(frozen=True, eq=False)
class CaseText:
    """`pieces` are as written, with the spaces after them, and grouped by line.

    `words` are the same tokens in lower case and one spelling, and grouped by sentence. `first`
    marks each sentence's first word, past any opening punctuation.
    """

    pieces: Corpus
    words: Corpus
    first: Bools

    @classmethod
    def from_lines(cls, lines: Iterable[str]) -> "CaseText":
        return cls._from_pieces(Corpus.from_tokens(map(pieces_of, lines)))

    @classmethod
    def from_corpus(cls, corpus: Corpus) -> "CaseText":
        """The same as from each sentence's tokens joined by spaces, but cutting each type once."""
        tokens = corpus.vocabulary.words[FIRST_WORD:]
        cut = Corpus.from_tokens([[]] * FIRST_WORD + [pieces_of(f"{t} ") for t in tokens])
        return cls._from_pieces(expanded(corpus, cut))

    @classmethod
    def _from_pieces(cls, pieces: Corpus) -> "CaseText":
        spellings = pieces.vocabulary.words[FIRST_WORD:]
        keys = [key_of(piece) for piece in spellings]
        vocabulary = Vocabulary(dict.fromkeys([*keys, _OPENING_QUOTE]))
        ids = vocabulary.encode(keys)[pieces.ids - FIRST_WORD]
        kinds = _each(pieces, [_KINDS.get(key, key[:1].isalnum()) for key in keys])
        spaced = _each(pieces, [piece[-1].isspace() for piece in spellings]) > 0
        ids[_opening_quotes(kinds, spaced, pieces.offsets)] = vocabulary.id(_OPENING_QUOTE)
        offsets = _sentence_offsets(kinds, spaced, pieces.offsets)
        words = np.append(np.flatnonzero(kinds == _WORD), len(ids))
        first = np.zeros(len(ids) + 1, np.bool_)
        first[words[np.searchsorted(words, offsets)]] = True
        return cls(pieces, Corpus(ids, offsets, vocabulary), first[:-1])

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def tags(self) -> Array:
        """The tag of each piece as it is written."""
        return _each(self.pieces, list(map(tag_of, self.pieces.vocabulary.words[FIRST_WORD:])))

    @cached_property
    def cased(self) -> Bools:
        """Which words have a letter with case. The others can only be PNC."""
        keys = self.words.vocabulary.words[FIRST_WORD:]
        return _each(self.words, [key.islower() for key in keys]) > 0

    @property
    def needs_capital(self) -> Bools:
        """Each sentence's first word, unless a mark other than a quote precedes it, as in `(a)`."""
        may_lead = np.zeros(len(self) + 1, np.bool_)
        may_lead[self.words.offsets] = True
        may_lead[1:] |= self.words.ids == self.words.vocabulary.id(_OPENING_QUOTE)
        return self.first & may_lead[:-1]

    def select(self, lines: Array | slice) -> "CaseText":
        return self._from_pieces(self.pieces.select(lines).compact())

    def headings(self) -> Bools:
        """The lines in capitals or title case, which say nothing of a word's usual form."""
        keys = self.words.vocabulary.words[FIRST_WORD:]
        size = _each(self.words, [min(len(key), 4) for key in keys])
        closing = _each(self.words, [_KINDS.get(key, _OTHER) for key in keys]) > 0
        offsets, tags = self.pieces.offsets, self.tags

        def count(mask: Array) -> Array:
            return np.diff(np.searchsorted(np.flatnonzero(mask), offsets))

        unfinished = ~np.append(False, closing)[offsets[1:]]
        shouted, long = count(tags == AUC), (size > 3) & (tags != PNC)
        capitals = (count(tags == LOC) == 0) & (shouted >= np.where(unfinished, 1, 2))
        title = unfinished & (count(long & (tags == LOC)) == 0) & (count(long & ~self.first) > 0)
        headings: Bools = capitals | title
        return headings


def pieces_of(line: str) -> list[str]:
    """Each piece takes the spaces after it. Those at the start of the line belong to none."""
    return _PIECE.findall(line.lstrip())


def key_of(piece: str) -> str:
    """The one spelling under which a piece is counted, whatever its case."""
    key = normalize(piece.strip().lower()).replace("``", '"').replace("''", '"')
    if key in _DASHES and piece != "-":  # a hyphen has no space after it
        return "--"
    # With or without their stop, `Mr.` and `U.S.` are the same words. `A.` is not `a`.
    return key.removesuffix(".") if len(key) > 2 and key[0].isalpha() else key


def _each(corpus: Corpus, of_type: list[int] | list[bool]) -> Array:
    """Spread small numbers from the word types to the tokens."""
    spread: Array = np.array([0] * FIRST_WORD + of_type, np.int8)[corpus.ids]
    return spread


def _opening_quotes(kinds: Array, spaced: Bools, lines: Longs) -> Longs:
    """A quote opens if it clings to what follows. Between two spaces, every other one does."""
    quotes = np.flatnonzero(kinds == _QUOTE)
    if not len(quotes):
        return quotes
    line = np.searchsorted(lines, quotes, "right") - 1
    rank = np.arange(len(quotes)) - np.searchsorted(quotes, lines[line])
    loose = spaced[quotes] & (spaced[quotes - 1] | (quotes == lines[line]))
    clings = ~spaced[quotes] & (np.append(kinds, _OTHER)[quotes + 1] == _WORD)
    opens: Bools = np.where(loose, rank % 2 == 0, clings) & (quotes + 1 < lines[line + 1])
    return quotes[opens]


def _sentence_offsets(kinds: Array, spaced: Bools, lines: Longs) -> Longs:
    """A sentence ends with its line, or at a space after `.`, `?`, `!`, `."` or `.)`."""
    ends = (kinds == _PERIOD) | (kinds == _MARK)
    closes = (kinds == _QUOTE) | (kinds == _BRACKET)
    ends[:-1] &= ~((kinds[:-1] == _MARK) & closes[1:])  # "Why?" he asked
    closes[lines[lines < len(closes)]] = False  # what opens a line closes nothing in the last
    ends[1:] |= closes[1:] & (kinds[:-1] == _PERIOD) & ~spaced[:-1]
    cuts = np.append(True, ends & spaced)
    cuts[lines] = True
    return np.flatnonzero(cuts)
