"""English tokens back to running text."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from smt.base.errors import listed

_NO_SPACE_BEFORE = re.compile(r"(?i)[,;:!?%)\]}/]|\.+|n't|'(?:s|re|ve|ll|d|m)")
_NO_SPACE_AFTER = frozenset("([{$£€#/¿¡")
_CURRENCIES = frozenset("$£€")


class Spacing(NamedTuple):
    """Whether a space stands on each side of a token. None leaves it to the usual rules."""

    before: bool | None = None
    after: bool | None = None


_FREE = Spacing()


def detokenize(tokens: Sequence[str]) -> str:
    return join(listed(tokens, "tokens"), {})


def clings(token: str, spacing: Spacing) -> bool:
    """Whether a token is written against the one before it, as a comma or `n't` is."""
    return bool(_NO_SPACE_BEFORE.fullmatch(token)) if spacing.before is None else not spacing.before


def join(tokens: Sequence[str], spacing: Mapping[int, Spacing]) -> str:
    """Detokenize, obeying the spacing given for some positions. Of two neighbours, False wins."""
    pieces: list[str] = []
    is_open = {'"': False, "'": False}
    joins_next = True
    for i, token in enumerate(tokens):
        wishes = (spacing.get(i - 1, _FREE).after, spacing.get(i, _FREE).before) if spacing else ()
        if token.isalpha() and not joins_next and False not in wishes:
            pieces.append(f" {token}")
            continue
        previous = tokens[i - 1] if i else ""
        following = tokens[i + 1] if i + 1 < len(tokens) else ""
        joins = joins_next or bool(_NO_SPACE_BEFORE.fullmatch(token))
        joins_next = token in _NO_SPACE_AFTER
        if token in is_open and False in spacing.get(i, _FREE):
            joins_next = False  # its side is known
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
        if i and (False in wishes or True in wishes):
            joins = False in wishes
        pieces.append(token if joins else f" {token}")
    return "".join(pieces)
