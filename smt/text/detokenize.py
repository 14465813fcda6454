"""Tokens back to running text."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from smt.base.errors import listed, one_string
from smt.text.patterns import lazy_pattern

_NO_SPACE_BEFORE = lazy_pattern(r"(?i)[,;:!?%)\]}/،؛؟।۔።。、，！？]|\.+|n't|'(?:s|re|ve|ll|d|m)")
_NO_SPACE_AFTER = frozenset("([{$£€#/¿¡")
_CURRENCIES = frozenset("$£€")
_ELIDED = lazy_pattern(r"(?i)(?:[cdjlmnsty]|\w*qu)'")
_CLITIC = lazy_pattern(r"-[^\W\d_][\w-]*")
_NO_BREAK = "\u00a0"


class Spacing(NamedTuple):
    """Whether a space stands on each side of a token. None leaves it to the usual rules."""

    before: bool | None = None
    after: bool | None = None


_FREE = Spacing()


def detokenize(tokens: Sequence[str], language: str = "en") -> str:
    """French gets its guillemets and no-break spaces. Any other language is spaced as English."""
    return join(list(map(one_string, listed(tokens, "tokens"))), {}, language)


def clings(token: str, spacing: Spacing) -> bool:
    """Whether a token is written against the one before it, as a comma or `n't` is."""
    return bool(_NO_SPACE_BEFORE.fullmatch(token)) if spacing.before is None else not spacing.before


def join(tokens: Sequence[str], spacing: Mapping[int, Spacing], language: str = "en") -> str:
    """Detokenize, with spacing given for some positions. If neighbours differ, no space wins."""
    pieces: list[str] = []
    is_open = {'"': False, "'": False}
    joins_next = True
    for i, token in enumerate(tokens):
        given = (spacing.get(i - 1, _FREE).after, spacing.get(i, _FREE).before) if spacing else ()
        if token.isalpha() and not joins_next and False not in given:
            pieces.append(f" {token}")
            continue
        previous = tokens[i - 1] if i else ""
        following = tokens[i + 1] if i + 1 < len(tokens) else ""
        joins = joins_next or bool(_NO_SPACE_BEFORE.fullmatch(token))
        joins_next, closes = token in _NO_SPACE_AFTER, None
        if token in is_open and False in spacing.get(i, _FREE):
            joins_next = False  # the given spacing tells whether it opens or closes
            closes = None if spacing[i] == (False, False) else spacing[i].before is False
        elif token == "'" and not is_open[token] and previous.lower().endswith("s"):
            joins = True  # the members' votes
        elif token in is_open:
            # A quotation that began in an earlier sentence closes at the end of this one.
            ends_line = i > 0 and not any(map(str.isalnum, "".join(tokens[i + 1 : i + 3])))
            closes = is_open[token] or (ends_line and i + 3 >= len(tokens))
            is_open[token] = joins_next = not closes
            joins = joins or closes
        elif token in _CURRENCIES:
            joins_next = following[:1].isdigit()
        elif token == "." and previous.endswith(".") and not following:
            continue  # an abbreviation's stop also ends the sentence
        if i and (False in given or True in given):
            joins = False in given
        if language == "fr":
            is_tight = spacing.get(i, _FREE).after is False
            pieces.append(_in_french(previous, token, joins, closes, is_tight))
            joins_next = bool(_ELIDED.fullmatch(token)) or (
                joins_next and not _follows_a_sum(previous, token)
            )
        else:
            pieces.append(token if joins else f" {token}")
    return "".join(pieces)


def _in_french(previous: str, token: str, joins: bool, closes: bool | None, is_tight: bool) -> str:
    """A token with the space before it. `closes` is None unless it is a quotation mark."""
    if token == '"' and closes is not None:
        return f"{_NO_BREAK}»" if closes else " " * (not joins) + f"«{_NO_BREAK}"
    needs_space = token in (";", ":", "?", "!") and not is_tight and previous not in "?!:(["
    if needs_space or _follows_a_sum(previous, token):
        return _NO_BREAK + token
    return token if joins or _CLITIC.fullmatch(token) else f" {token}"


def _follows_a_sum(previous: str, token: str) -> bool:
    return previous[-1:].isdigit() and (token == "%" or token in _CURRENCIES)
