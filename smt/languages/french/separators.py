"""Read the commas, points, spaces and apostrophes in a number's digits.

French has a decimal comma, and groups thousands by a space, a point or, in Switzerland, an
apostrophe. Some writers follow the English habit, so `1,235` and `1.235` can each mean two things.
"""

from functools import lru_cache

from smt.languages.meaning import Number
from smt.text.patterns import lazy_pattern

UNSIGNED = (
    r"(?>[1-9]\d{0,2}(?:(?: \d{3})+(?!\d)(?:,\d+)?|(?:'\d{3})+(?!\d)(?:[.,]\d+)?"
    r"|(?:\.\d{3})+(?!\d)(?:,\d+)?|(?:,\d{3})+\.\d+|(?:,\d{3}){2,}(?!\d))|\d+(?:[,.]\d+)?)"
)
_AMBIGUOUS = lazy_pattern(r"\W?[1-9]\d{0,2}([.,])\d{3}")
# Numbers that show which mark is the writer's decimal one. A bare `3.11` may be a version.
_SHOWS_DECIMAL = {
    ",": lazy_pattern(
        r"(?<![\d.,])(?:\d+,(?:\d\d?|\d{4,})|(?:0|\d{4,}),\d+"
        r"|[1-9]\d{0,2}(?:(?:[ '.]\d{3})+,\d+|(?:[ ']\d{3})+|(?:\.\d{3}){2,}))(?![.,]?\d)"
    ),
    ".": lazy_pattern(
        r"\d,\d{3}(?:,\d{3}(?!\d)|\.\d)|(?<!\d ?)\p{Sc}\d+(?:,\d{3}|\.\d\d)(?!\d)"
        r"|(?<![\d.,])\d+\.\d\d? ?(?:%|\p{Sc}|(?:[kcm]?[mgl]|t|tonnes?|euros?|dollars?|francs?"
        r"|millions?|milliards?)(?![\w']))"
    ),
}


def read_number(text: str, line: str) -> tuple[Number, str]:
    """A number of the line, and a warning if nothing in the line settles how to read it."""
    warning = ""
    if ambiguous := _AMBIGUOUS.fullmatch(text):
        mark, decimal = ambiguous[1], _decimal_mark_of(line)
        if decimal is None:
            decimal = "," if text.endswith("0") else mark  # `1.500` is seldom one and a half
            reading = "a decimal" if mark == decimal else "thousands"
            warning = f"{text} was read as {reading}; check the number"
    else:
        # The last mark is decimal, unless it is repeated.
        last = max(".,", key=text.rfind)
        decimal = last if text.count(last) == 1 else ""
    digits = text
    for separator in {" ", "'", ".", ","} - {decimal}:
        digits = digits.replace(separator, "")
    return Number(digits.replace(",", "."), is_grouped=digits != text), warning


@lru_cache(maxsize=16)
def _decimal_mark_of(line: str) -> str | None:
    shown = [mark for mark, pattern in _SHOWS_DECIMAL.items() if pattern.search(line)]
    return shown[0] if len(shown) == 1 else None
