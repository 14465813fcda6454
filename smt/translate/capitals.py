"""The capitals of a translation: the capitalizer's, corrected by what the French shows."""

from collections.abc import Iterator, Sequence
from itertools import starmap

from smt.casing import Capitalizer
from smt.french.unknown import without_accents
from smt.search.derivation import Derivation
from smt.translate.printing import Token, rule_positions
from smt.translate.source import SourceSentence

_NAME_REACH = 4  # words, as in `Conseil national de la recherche`
# An ordinary word has this share of its uses in lower case: in any text, and in everyday text.
_ORDINARY = 0.5, 0.04


def recased(
    capitalizer: Capitalizer, found: Sequence[tuple[SourceSentence, Derivation]]
) -> list[list[str]]:
    """Each derivation's words, cased."""
    return capitalizer.recase_tokens([*starmap(_for_capitalizer, found)], [*starmap(_hints, found)])


def _for_capitalizer(source: SourceSentence, derivation: Derivation) -> list[str]:
    """The words in lower case. A quotation that starts in lower case is shown in brackets, so
    that it is not taken for a new sentence."""
    words = [word.lower() for word in derivation.english]
    starts_lower = {  # by the position of each opening quote
        own.start: j + 1 < len(source.words) and source.spelled[j + 1].islower()
        for j, _, own, rule in derivation.steps
        if rule and rule.rendering.words == ('"',) and rule.constraint.spacing.after is False
    }
    opened = []
    for i in [i for i, word in enumerate(words) if word == '"']:
        if i in starts_lower:
            opened.append(i)
            words[i] = "(" if starts_lower[i] else '"'
        elif opened and starts_lower[opened.pop()]:
            words[i] = ")"  # left alone, it would pass for an opening quote
    for own, (_, rendering) in rule_positions(source, derivation) if source.rules else ():
        if rendering.printed and len(own) == 1 and words[own.start].isalpha():
            words[own.start] = "2"  # a stand-in that is a name would make its neighbours look so
    return words


def _hints(source: SourceSentence, derivation: Derivation) -> list[str | None]:
    """For each English word that is spelled like a French name, that name's own capitals."""
    hints: list[str | None] = [None] * len(derivation.english)
    for j, i in derivation.links:
        if source.is_name[source.origin[j]]:
            for form in (source.spelled[j], without_accents(source.spelled[j])):
                if form.lower() == derivation.english[i].lower():
                    hints[i] = form
    return hints


def lower_as_in_french(
    source: SourceSentence,
    derivation: Derivation,
    words: list[str],
    capitalizer: Capitalizer,
    is_everyday: bool,
) -> None:
    """The capitalizer sees only English, and takes `the tower` or `his bank` for a name.

    An ordinary word loses its capital if the French has none anywhere near it.
    """
    least = _ORDINARY[is_everyday]
    for j, i in derivation.links:
        u = source.origin[j]
        is_named = any(source.is_name[max(u - _NAME_REACH, 0) : u + _NAME_REACH + 1])
        is_inner = i > 0 and words[i - 1][-1].isalpha() and words[i].istitle() and words[i] != "I"
        if is_inner and not is_named and capitalizer.lower_share(words[i].lower()) > least:
            words[i] = words[i].lower()


def with_capitals(
    source: SourceSentence, derivation: Derivation, tokens: list[Token], exact: set[int]
) -> Iterator[Token]:
    """The first word gets a capital, and a heading all. Units and copies stay as they are."""
    is_first = True
    for token in tokens:
        text, i = token.text, token.words.start
        opens = is_first and text.islower() and text.replace("-", "").isalpha()
        is_first = is_first and not any(map(str.isalnum, text + derivation.english[i]))
        is_word = text.replace("-", "").isalpha() and len(text) > 3 and not _is_copy(source, token)
        if (opens or source.line.in_capitals) and (i not in exact or is_word):
            text = text.upper() if source.line.in_capitals else text[0].upper() + text[1:]
        yield token._replace(text=text) if text != token.text else token


def _is_copy(source: SourceSentence, token: Token) -> bool:
    return any(source.tokens[t] == token.text for t in token.french)
