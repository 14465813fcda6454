"""French numbers and sums of money in their English form."""

import re
from collections.abc import Sequence

from smt.text.tokenize import THOUSANDS

_NUMBER = re.compile(rf"[0-9]+(?:{THOUSANDS}[0-9]{{3}})*(?:,[0-9]+)?")
_DOTTED = re.compile(r"[1-9][0-9]{0,2}(?:(?:\.[0-9]{3}){2,}(?:,[0-9]+)?|\.[0-9]{3},[0-9]+)")
_ENGLISH = re.compile(r"[1-9][0-9]{0,2},000|[1-9][0-9]{0,2}(?:,[0-9]{3}){2,}")  # left unconverted
_ORDINAL = re.compile(r"([0-9]+)(?:er|re|ère|e|ème|eme|ième)")
_SIGNS = {"$": "$", "€": "€", "£": "£", "dollar": "$", "dollars": "$"}
_SCALES = {"million": "million", "milliard": "billion", "billion": "trillion"}


def english_number(token: str) -> str | None:
    """`12 500,75` is `12,500.75` and `21e` is `21st`. None if the token is not a French number."""
    if _ENGLISH.fullmatch(token):
        return token
    if _DOTTED.fullmatch(token):
        token = token.replace(".", THOUSANDS)
    if _NUMBER.fullmatch(token):
        return token.replace(",", ".").replace(THOUSANDS, ",")
    if ordinal := _ORDINAL.fullmatch(token):
        digits = ordinal[1]
        suffix = {"1": "st", "2": "nd", "3": "rd"}.get(digits[-1], "th")
        return digits + ("th" if digits[-2:-1] == "1" else suffix)
    return None


def english_money(words: Sequence[str], start: int) -> tuple[int, list[str]] | None:
    """The end and tokens of a sum that begins at `start`: `3 millions de $` is `$ 3 million`."""
    if not (number := english_number(words[start])) or not number[-1].isdigit():
        return None
    end, english = start + 1, [number]
    if end < len(words) and (scale := _SCALES.get(words[end].removesuffix("s"))):
        english.append(scale)
        end += 2 if words[end + 1 : end + 2] in (["de"], ["d'"]) else 1
    if end < len(words) and words[end] in _SIGNS:
        return end + 1, [_SIGNS[words[end]], *english]
    return None
