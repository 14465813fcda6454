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
PLURAL_NOUN = lazy_pattern(
    r" (?!(?:[dlcms]es|dans|sous|vers|sans|mais|puis|plus|pas|aux)\b)\p{Ll}+[sx]\b"
)
# Units and currencies, of which one can have a fraction.
_DIVISIBLE = lazy_pattern(
    r" (?:\w*(?:mètre|gramme|litre|seconde|watt|volt|octet|tonne|ampère|joule|calorie)|kilo|hectare"
    r"|degré|point|foi|heure|minute|once|carat|pouce|pied|mill?e|livre|bar|mole|gallon|m"
    r"|[mb]illion|milliard|euro|dollar|franc|dinar|dirham|yen|yuan|rouble|roupie|peso|couronne)s\b"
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


def read_number(line: str, start: int, end: int) -> tuple[Number, str]:
    """The number at these characters, and a warning if the line does not settle how to read it."""
    text, warning = line[start:end], ""
    if ambiguous := _AMBIGUOUS.fullmatch(text):
        decimal, is_sure = _guess_decimal_mark(text, ambiguous[1], line, end)
        if not is_sure:
            reading = "a decimal" if decimal == ambiguous[1] else "thousands"
            warning = f"{text} was read as {reading}; check the number"
    else:
        # The last mark is decimal, unless it is repeated.
        last = max(".,", key=text.rfind)
        decimal = last if text.count(last) == 1 else ""
    digits = text
    for separator in {" ", "'", ".", ","} - {decimal}:
        digits = digits.replace(separator, "")
    return Number(digits.replace(",", "."), is_grouped=digits != text), warning


def _guess_decimal_mark(text: str, mark: str, line: str, end: int) -> tuple[str, bool]:
    """The decimal mark of a number such as `1,235`, and whether the line makes it certain."""
    habit, noun = _decimal_mark_of(line), PLURAL_NOUN.match(line, end)
    if habit and habit != mark:
        return habit, True
    if noun and text.endswith("0") and not _DIVISIBLE.match(line, end):
        return "", mark == "."  # `80,000 habitants` can only be a whole number
    if habit:
        return habit, not (noun and text.endswith("000"))  # writers mix habits: `46,000 roupies`
    if mark == "." and text.endswith("0"):
        return ",", text.endswith("000")  # `1.500` is seldom one and a half
    return mark, False


@lru_cache(maxsize=16)
def _decimal_mark_of(line: str) -> str | None:
    shown = [mark for mark, pattern in _SHOWS_DECIMAL.items() if pattern.search(line)]
    return shown[0] if len(shown) == 1 else None
