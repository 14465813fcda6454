"""Tokenizers for French, English and any other language.

A line is cut at spaces into chunks, and each chunk is tokenized without regard to its neighbours.
So a corpus tokenizes each distinct chunk once. Case is kept, and no character is escaped or lost.

A model knows only the tokens that it was trained on, so a released tokenization never changes.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import Literal

import regex

from smt.base.errors import SmtError, one_string
from smt.text.normalize import INVISIBLE, NEWEST as NEWEST, normalize, with_origin

# None is text that is already tokenized: split on spaces and tabs, and change nothing.
Language = Literal["fr", "en"] | str | None
Place = tuple[int, int]  # characters start:end

THOUSANDS = "\u00a0"  # holds the groups of `10 000` together in one token

ABBREVIATIONS = {
    "fr": "mme mmes mlle mgr dr pr st ste etc cf env av apr bd chap éd tél hon inc",
    "en": "mr mrs ms messrs dr prof st ste hon rt sen gov gen lt col sgt capt rev jr sr etc vs inc "
    "ltd co corp bros dept mt ave jan feb aug sept oct nov dec",
}

_ABBREVIATIONS_SINCE_2 = {
    "fr": "mlles boul fig pp janv févr avr juil juill oct nov déc ltée",
    "en": "fig pp approx blvd",
}

_LETTER = r"[^\W\d_]"
_WORD = r"[\w\u0300-\u036f]+"
_GROUPED_NUMBER = re.compile(r"\d(?<![\w,.]\d)\d{0,2}(?: \d{3})+(?!\d)")
_ELISION = re.compile(r"(?i)(?:[cdjlmnst]|(?:jus|lors|puis|quoi)?qu)'")
_ELISION_2 = re.compile(r"(?i)(?!c'est-[àa]-dire\b)(?:[cdjlmnsty]|(?:jus|lors|puis|quoi)?qu)'")
_FRENCH_CLITIC = re.compile(
    r"(?i)(?<=\w)(?:-t)?-(?:je|tu|ils?|elles?|on|nous|vous|ce|moi|toi|lui|leur|les?|la|y|en|là|ci)$"
)
_FRENCH_COMPOUND = re.compile(
    r"(?i)rendez-vous|(?:cel(?:ui|les?)|ceux|par|de)-(?:ci|là)|chez-\w+|garde-à-vous"
)
_ENGLISH_CLITIC = re.compile(r"(?i)(?<=\w)(?:n't|'(?:s|re|ve|ll|d|m))$")


def _pattern_1(language: str) -> re.Pattern[str]:
    abbreviations = "|".join(ABBREVIATIONS[language].split())
    alternatives = [
        r"(?i:https?://|ftp://|www\.)[^\s\"<>]*[^\s\"<>.,;:!?')\]]",
        r"\w[\w.+-]{0,63}@[\w-]+(?:\.[\w-]+)+",
        r"\w[\w-]{0,63}(?:\.[\w-]{1,63}){0,4}\.(?i:com|org|net|gov|edu|ca|fr)\b",
        rf"(?:{_LETTER}\.(?:-(?={_LETTER}\.))?){{2,}}",  # U.S., J.-C.
        rf"(?:(?i:{abbreviations})|MM|[A-HJ-Z]|p)\.(?!\.)",  # Mr., and initials other than I
        rf"\d+(?:[.,:{THOUSANDS}]\d+)+(?:{_WORD})?(?:-{_WORD})*",
        rf"{_WORD}(?:(?:-|&|'(?={_LETTER})){_WORD})*",
        r"\.{2,}|-{2,}|\|+|</?(?:s|unk)>|\S",
    ]
    return re.compile("|".join(f"(?:{each})" for each in alternatives))


def _pattern_2(language: str) -> regex.Pattern[str]:
    known = f"{ABBREVIATIONS.get(language, '')} {_ABBREVIATIONS_SINCE_2.get(language, '')}"
    abbreviations = "|".join([*known.split(), "etc"])
    dotted = (
        r"(?:\p{L}\.(?:-(?=\p{L}\.))?){2,}+(?:\p{L}\b(?!'))?|\p{L}\.\p{L}\b(?!')|Ph\.D\.|p\.ex\."
    )
    part = rf"(?:{dotted}|[\w\p{{N}}]+)"  # U.S., J.-C., e.g or a plain word
    joint = rf"[-&]|['·](?=\p{{L}})(?<!\.')|(?<=\d)[.,:{THOUSANDS}](?=\d)"
    alternatives = [
        r"(?i:https?://|ftp://|www\.)[^\s\"<>]*[^\s\"<>.,;:!?')\]]",
        r"\w[\w.+-]{0,63}@[\w-]+(?:\.[\w-]+)+",
        r"\w[\w-]{0,63}(?:\.[\w-]{1,63}){0,4}\.(?i:com|org|net|gov|edu|ca|fr|eu|uk|ch|io)\b",
        r"(?i:c\.?-[àa]-d\b\.?|n°s?(?!\p{L}))",
        rf"(?!{dotted})(?:(?i:{abbreviations})|MM|(?!I)\p{{Lu}}|p)\.(?!\.)",
        rf"{part}(?:(?:{joint}){part})*",
        r"(?<=\p{L}[.)])'s\b" if language == "en" else "(?!)",  # the U.S.'s
        r"\.{2,}|-{2,}|\|+|</?(?:s|unk)>|\p{RI}{2}|(?=\S)\X",
    ]
    return regex.compile("|".join(f"(?:{each})" for each in alternatives))


@cache
def _pattern(language: str, tokenization: int) -> re.Pattern[str] | regex.Pattern[str]:
    is_first = tokenization == 1 and language in ABBREVIATIONS  # tokenization 1 had only fr and en
    return _pattern_1(language) if is_first else _pattern_2(language)


class Tokens(list[str]):
    """A list of plain strings, which knows where in its `line` each stood."""

    line: str  # as it came
    _rules: tuple[Language, int]

    @classmethod
    def placed(cls, tokens: Iterable[str], line: str, offsets: list[Place]) -> "Tokens":
        found = cls(tokens)
        found.line, found.offsets = line, offsets
        return found

    @cached_property
    def offsets(self) -> list[Place]:
        """Each token's start and end: `line[start:end]` is the token before it was normalized."""
        line, (language, tokenization) = self.line, self._rules
        tokens = tokenize(line, language, tokenization)  # this list may have been changed since
        if language is None:
            return list(places_in(line, tokens))
        text, origin = with_origin(line, language, tokenization)
        return offsets_of(places_in(text, tokens), line, text, origin)


def tokenize(line: str, language: Language, tokenization: int = NEWEST) -> Tokens:
    """Normalize a line and cut it into tokens. Tokenization 1 is that of release 1.0.0."""
    cut = chunks(one_string(line), language, tokenization)
    tokens = Tokens([token for each in cut for token in split_chunk(each, language, tokenization)])
    tokens.line, tokens._rules = line, (language, tokenization)
    return tokens


def offsets_of(places: Iterable[Place], raw: str, text: str, origin: Sequence[int]) -> list[Place]:
    """From places in a normalized text to the raw one. `U.S.` and `..` share the `…` of `U.S…`."""
    if isinstance(origin, range):  # no character has moved
        return list(places)
    offsets = []
    for a, b in places:
        own = raw[origin[a] : origin[bisect_right(origin, origin[b - 1])]]
        offsets.append((origin[a], origin[a] + len(own.rstrip(INVISIBLE.replace(text[b - 1], "")))))
    return offsets


def places_in(text: str, tokens: Iterable[str]) -> Iterator[Place]:
    """Where the tokens of a normalized text are."""
    end = 0
    for token in tokens:
        start = end
        while text[start] in " \t":
            start += 1
        end = start + len(token)
        if '"' in token:  # `` and '' are one mark
            end += token.count('"') - text.count('"', start, end)
        yield start, end


def chunks(line: str, language: Language, tokenization: int) -> list[str]:
    """The normalized line, cut at spaces. Some chunks may be empty."""
    if not 1 <= tokenization <= NEWEST:
        raise SmtError(f"there is no tokenization {tokenization}; choose from 1 to {NEWEST}")
    if language is None:
        return line.replace("\t", " ").split(" ")
    line = normalize(line, language, tokenization).replace("``", '"').replace("''", '"')
    if language == "fr":
        line = _GROUPED_NUMBER.sub(lambda match: match[0].replace(" ", THOUSANDS), line)
    return line.split(" ")


@lru_cache(maxsize=1 << 15)
def split_chunk(chunk: str, language: Language, tokenization: int) -> tuple[str, ...]:
    if language is None or chunk.isalpha():
        return (chunk,) if chunk else ()
    pattern = _pattern(language, tokenization)
    elision = _ELISION if tokenization == 1 else _ELISION_2
    tokens: list[str] = []
    position = 0
    while position < len(chunk):
        if language == "fr" and (elided := elision.match(chunk, position)):
            tokens.append(elided[0])
            position = elided.end()
        elif match := pattern.match(chunk, position):
            tokens += _split_clitics(match[0], language)
            position = match.end()
        else:
            position += 1
    return tuple(tokens)


def _split_clitics(word: str, language: str) -> list[str]:
    """`donne-le-moi` is `donne -le -moi`, and `didn't` is `did n't`."""
    if len(word) > 60 or "." in word or language not in ABBREVIATIONS:
        return [word]
    clitic = _FRENCH_CLITIC if language == "fr" else _ENGLISH_CLITIC
    if (match := clitic.search(word)) and not _FRENCH_COMPOUND.fullmatch(word):
        return [*_split_clitics(word[: match.start()], language), match[0]]
    return [word]
