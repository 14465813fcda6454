"""English tokens back to running text."""

import re
from collections.abc import Sequence

_NO_SPACE_BEFORE = re.compile(r"(?i)[,;:!?%)\]}/]|\.+|n't|'(?:s|re|ve|ll|d|m)")
_NO_SPACE_AFTER = frozenset("([{$£€#/¿¡")
_CURRENCIES = frozenset("$£€")


def detokenize(tokens: Sequence[str]) -> str:
    pieces: list[str] = []
    is_open = {'"': False, "'": False}
    joins_next = True
    for i, token in enumerate(tokens):
        if token.isalpha() and not joins_next:
            pieces.append(f" {token}")
            continue
        previous = tokens[i - 1] if i else ""
        following = tokens[i + 1] if i + 1 < len(tokens) else ""
        joins = joins_next or bool(_NO_SPACE_BEFORE.fullmatch(token))
        joins_next = token in _NO_SPACE_AFTER
        if token == "'" and not is_open[token] and previous.lower().endswith("s"):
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
        pieces.append(token if joins else f" {token}")
    return "".join(pieces)
