"""Write numbers, measures, sums, times and dates in French. The usual form comes first."""

import re
from dataclasses import replace
from decimal import Decimal

from smt.languages import meaning
from smt.text.tokenize import THOUSANDS as NO_BREAK

_YEAR = "janvier février mars avril mai juin juillet août septembre octobre novembre décembre"
MONTHS = _YEAR.split()
_SMALL = (
    "zéro un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize"
)
_ONES = _SMALL.split()
_TENS = {10: "dix", 20: "vingt", 30: "trente", 40: "quarante", 50: "cinquante", 60: "soixante"}
_TENS |= {80: "quatre-vingt"}
_SCALES = {6: "million", 9: "milliard", 12: "billion"}
_SIGNS = {"US$": "$ US", "C$": "$ CA", "A$": "$ AU", "HK$": "$ HK"}
_NAMES = {"$": "de dollars", "€": "d'euros", "£": "de livres", "¥": "de yens"}
_NAMES |= {"US$": "de dollars américains", "C$": "de dollars canadiens"}
_LONGEST = 20  # digits that a Decimal multiplies exactly


def write(given: meaning.Meaning) -> list[str]:
    """Empty for meanings that only the French reader produces, such as durations."""
    match given:
        case meaning.Number():
            return _number(given)
        case meaning.Ordinal(1):
            return ["1er", "1re", "premier", "première"]
        case meaning.Ordinal(value):
            return [f"{value}e", *([_ordinal(value)] if 1 < value < 100 else [])]
        case meaning.Percent(amount):
            # Canada's Parliament writes the second, and a model of its debates may choose it.
            return [f"{_figures(amount)}{NO_BREAK}%", f"{_figures(amount)} p. 100"]
        case meaning.Measure(amount, unit):
            return [_figures(amount) + NO_BREAK + re.sub("(?<=[kMGT])B", "o", unit)]
        case meaning.Money(amount, currency):
            sign = _SIGNS.get(currency, currency).replace(" ", NO_BREAK)
            if amount.scale in _SCALES:
                return [f"{_figures(amount)} {_NAMES.get(currency, f'de {sign}')}"]
            return [_figures(amount) + NO_BREAK + sign]
        case meaning.Time(hours, minutes, None, "clock"):
            if minutes:
                return [f"{hours}{NO_BREAK}h{NO_BREAK}{minutes:02}"]
            if hours in (0, 12):
                return ["midi" if hours else "minuit"]
            return [f"{hours}{NO_BREAK}h", f"{hours} heure{'s' * (hours > 1)}"]
        case meaning.Date((day,), month, year):
            name = MONTHS[month - 1]
            return [f"{day}{'er' * (day == 1)} {name} {year or ''}".strip()]
        case meaning.Decade(digits):
            return [f"années {digits}", *[f"années {digits[2:]}"] * digits.startswith("19")]
    return []


def cardinal(value: int) -> str:
    """Up to 99."""
    if value < len(_ONES):
        return _ONES[value]
    tens = max(each for each in _TENS if each <= value)
    if not (rest := value - tens):
        return _TENS[tens] + "s" * (tens == 80)
    return _TENS[tens] + (" et " if rest in (1, 11) and tens < 80 else "-") + cardinal(rest)


def _ordinal(value: int) -> str:
    stem = re.sub("e$|(?<=vingt)s$", "", cardinal(value))
    return re.sub("f$", "v", re.sub("q$", "qu", stem)) + "ième"


def _figures(number: meaning.Number) -> str:
    digits, scale = number.digits, number.scale
    if number.upto:
        first = replace(number, upto=None, scale=0 if scale in _SCALES else scale)
        return f"{_figures(first)}-{_figures(replace(number.upto, scale=scale))}"
    if scale == 3 and len(digits) < _LONGEST:
        sign = digits[0] * (not digits[0].isdigit())
        thousands = (Decimal(digits.removeprefix(sign)) * 1000).normalize()
        return _figures(meaning.Number(f"{sign}{thousands:f}", is_grouped=True))
    whole, _, fraction = digits.partition(".")
    size = whole.lstrip("+-±")
    if number.is_grouped:
        whole = whole.removesuffix(size) + NO_BREAK.join(re.findall(r"\d{1,3}", size[::-1]))[::-1]
    figures = f"{whole},{fraction}".rstrip(",")
    if scale in _SCALES:  # a plural starts at 2
        return f"{figures} {_SCALES[scale]}{'s' * (size not in ('0', '1'))}"
    return figures + " mille" * (scale == 3)


def _number(number: meaning.Number) -> list[str]:
    figures = _figures(number)
    if number.scale in _SCALES:
        return [figures + " de" * number.counts]
    if re.fullmatch(r"[2-9]|[1-9]\d", figures):
        if number.is_spelled:
            return [cardinal(int(figures)), figures]
        if number.counts and int(figures) <= 10:
            return [figures, cardinal(int(figures))]
    return [figures]
