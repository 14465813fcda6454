"""Find the numbers, times, dates and references of a French line."""

from collections.abc import Iterator

from smt.languages.french import numbers
from smt.languages.french.separators import PLURAL_NOUN
from smt.languages.french.times import read_date, read_decade, read_era, read_time
from smt.languages.meaning import START, Found, Numbered
from smt.text.patterns import lazy_pattern, one_of

# The parts of a book or a law. Several of these abbreviations are also words: vol, par.
_PARTS = {
    **{"vol": "volume", "vols": "volumes", "t": "volume", "liv": "book", "sect": "section"},
    **{"chap": "chapter", "ch": "chapter", "par": "paragraph", "al": "paragraph"},
    **{"p": "page", "pp": "pages", "tab": "table", "tabl": "table", "ann": "annex"},
}
_START = lazy_pattern(
    START + r"(?:(?P<digit>\d|(?<![^\s(\[=\ufffc])[-+±]\d|(?:US)?\p{Sc} ?\d)"
    r"|(?P<word>(?i:(?!une? (?!heure|milli))"  # the article starts no span
    rf"(?:{numbers.NUMBER_WORD}|{numbers.ORDINAL_WORD}|premier))\b)"
    r"|(?P<other>[IVXLivx]+(?:e|è|ème|er|re|ère)?\b|[nN](?:°|º|o(?= \d))"
    r"|(?:av|ap)[a-zè]*\.? ?J)"
    rf"|(?P<part>(?i:{one_of(_PARTS)})\.))"
)
_CITATION = lazy_pattern(
    r"\d++(?:\.\d++)?(?:\([\d.]{1,5}\)(?:[a-z]\))?|(?<=alinéas? [\d.]+)[a-z]\))"
    r"(?:\([a-zA-Z]{1,4}\))*|(?<=[\[{])\d+(?:,\d+)+(?=[\]}])"
)
_NUMERO = lazy_pattern(r"[nN](?:[°º]s?(?= ?[\dA-Z])|o(?= \d))")
_PART = lazy_pattern(
    r"(?<!et (?=al))(?P<part>\p{L}+)\.(?= ?(?P<number>\d+|(?:[IVXLC]{2,8}|[ivx]{2,8})\b"
    r"|(?<!\b\p{Lu}\. ?)(?:I|[A-Z]\d+|[A-Z](?! (?!de|du|et)\w))(?![\w'-])))"
)


def find(line: str) -> Iterator[Found]:
    position = 0
    while start := _START.search(line, position):
        position = start.end()
        for read in _READERS[str(start.lastgroup)]:
            if found := read(line, start.start()):
                yield found
                position = found.end
                break


def _citation(line: str, start: int) -> Found | None:
    """A provision such as 21(1)a), or references such as [1,2]."""
    match = _CITATION.match(line, start)
    return Found(*match.span(), "code") if match else None


def _numero(line: str, start: int) -> Found | None:
    if match := _NUMERO.match(line, start):
        return Found(*match.span(), "numero", Numbered("numbers" if "s" in match[0] else "number"))
    return None


def _part(line: str, start: int) -> Found | None:
    """`vol. II` or `p. 12`, but not the end of a sentence in `son vol. 200 passagers…`."""
    match = _PART.match(line, start)
    if not match or PLURAL_NOUN.match(line, match.end("number")):
        return None
    thing = _PARTS.get(match["part"].lower())
    return Found(*match.span(), "numero", Numbered(thing, match[0][0].isupper())) if thing else None


_OF_ANY_NUMBER = read_date, read_time, read_decade, numbers.read_ordinal  # in digits or in words
_READERS = {
    "digit": (_citation, *_OF_ANY_NUMBER, numbers.read_digits),
    "word": (*_OF_ANY_NUMBER, numbers.read_words),
    "other": (read_era, _numero, numbers.read_roman),
    "part": (_part,),
}
