"""Write numbers, measures, sums, times and dates in English. The usual form comes first."""

import re
from dataclasses import replace
from decimal import Decimal

from smt.languages import meaning

_YEAR = "January February March April May June July August September October November December"
MONTHS = _YEAR.split()
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_ONES = _SMALL.split()
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_IRREGULAR = {"one": "first", "two": "second", "three": "third", "five": "fifth"}
_IRREGULAR |= {"eight": "eighth", "nine": "ninth", "twelve": "twelfth"}
_SCALES = {3: "thousand", 6: "million", 9: "billion", 12: "trillion"}
_SIGNS = {"dollar": "$", "euro": "€", "USD": "US$", "CAD": "C$"}
_NAMES = {"€": "euro", "£": "pound"}
_UNIT_WORDS = {"h/d": "hours a day", "d/wk": "days a week"}
_ABBREVIATIONS = {"number": "No.", "numbers": "Nos.", "volume": "vol.", "volumes": "vols."}
_ABBREVIATIONS |= {"page": "p.", "pages": "pp.", "chapter": "ch.", "paragraph": "para."}
_LONGEST = 20  # digits that a Decimal multiplies exactly


def write(given: meaning.Meaning) -> list[str]:
    match given:
        case meaning.Number():
            return _number(given)
        case meaning.Ordinal(value, is_spelled):
            ending = {1: "st", 2: "nd", 3: "rd"}.get(value % 10 * (value % 100 // 10 != 1), "th")
            forms = [f"{value}{ending}", *([ordinal(value)] if 0 < value <= 100 else [])]
            return forms[::-1] if is_spelled else forms
        case meaning.Percent(amount, is_spelled):
            words = _number(amount)[0]
            forms = [f"{_figures(amount)}%", f"{words} per cent", f"{words} percent"]
            return forms[::-1] if is_spelled else forms[:1]
        case meaning.Measure(amount, unit, is_tight):
            space = "" if unit[0] in "°‰" or (is_tight and unit not in _UNIT_WORDS) else " "
            return [_figures(amount) + space + _UNIT_WORDS.get(unit, unit)]
        case meaning.Money():
            return _money(given)
        case meaning.Time(reading=reading):
            clock, duration = _clock(given), _duration(given)
            if reading == "either":
                is_likelier = given.hours > 12 or given.minutes is not None
                return [clock[0], duration] if is_likelier else [duration, clock[0]]
            return clock if reading == "clock" else [duration]
        case meaning.Hours(first, last):
            return [f"{_clock(first)[0]} to {_clock(last)[0]}"]
        case meaning.Date(days, month, year, is_range):
            name = MONTHS[month - 1]
            day = (" to " if is_range else " and ").join(map(str, days))
            if year:
                return [f"{name} {day}, {year}", f"{day} {name} {year}"]
            return [f"{name} {day}", f"{day} {name}"]
        case meaning.Decade(digits, is_recent):
            return [f"19{digits}s", f"{digits}s"] if is_recent else [f"{digits}s"]
        case meaning.Era(is_before):
            return ["BC" if is_before else "AD"]
        case meaning.Numbered(thing, is_capitalized):
            short = _ABBREVIATIONS.get(thing, thing)
            return [short.capitalize() if is_capitalized else short]
        case meaning.Literally(text):
            return [text]


def cardinal(value: int) -> str:
    """Up to 999."""
    if value >= 100:
        hundreds, rest = f"{_ONES[value // 100]} hundred", value % 100
        return f"{hundreds} and {cardinal(rest)}" if rest else hundreds
    if value >= 20:
        return _TENS[value // 10 - 2] + f"-{_ONES[value % 10]}" * bool(value % 10)
    return _ONES[value]


def ordinal(value: int) -> str:
    head, hyphen, last = cardinal(value).rpartition("-")
    return head + hyphen + _IRREGULAR.get(last, re.sub("y$", "ie", last) + "th")


def _figures(number: meaning.Number) -> str:
    digits, scale = number.digits, number.scale
    if number.upto:
        first, last = replace(number, upto=None, scale=0), replace(number.upto, scale=0)
        return f"{_figures(first)}-{_figures(last)}{_scale(scale)}"
    if scale == 3 and digits[0].isdigit() and len(digits) < _LONGEST:
        return f"{(Decimal(digits) * 1000).normalize():,f}"
    whole, point, fraction = digits.partition(".")
    if number.is_grouped:
        sign = whole.rstrip("0123456789")
        backwards = whole[len(sign) :][::-1]
        whole = sign + ",".join(re.findall(r"\d{1,3}", backwards))[::-1]
    return whole + point + fraction + _scale(scale)


def _scale(scale: int) -> str:
    return " ".join(["", *(_SCALES[part] for part in (scale % 12, *[12] * (scale // 12)) if part)])


def _number(number: meaning.Number) -> list[str]:
    figures = _figures(number)
    is_whole = re.fullmatch(r"0|[1-9]\d{0,3}", number.digits) and not number.upto
    value = int(number.digits) if is_whole else None
    if value is not None and number.is_spelled:
        if value in (100, 1000) or (value == 1 and number.scale):
            word = {1: "", 100: " hundred", 1000: " thousand"}[value] + _scale(number.scale)
            return [f"one{word}", f"a{word}", figures]
        if value < 1000:
            words = cardinal(value) + _scale(number.scale)
            return [words, figures] if value < 100 else [figures, words]
    if value and value <= 10 and number.counts and not number.scale:
        return [figures, cardinal(value)]
    return [figures]


def _money(money: meaning.Money) -> list[str]:
    amount, currency = money.amount, money.currency
    figures, is_one = _figures(amount), amount.digits == "1" and not amount.scale
    minus = figures[0] if figures[0] in "-+±" else ""
    is_code = currency.isalpha() and currency.isupper()
    if is_code and not money.is_named:
        return [f"{figures} {currency}", f"{currency} {figures}"]
    if currency == "¢":
        return [f"{figures}¢", f"{figures} cent{'s' * (not is_one)}"]
    sign = _SIGNS.get(currency, "" if currency[-1].isalpha() else currency)
    signed = [minus + sign + figures.removeprefix(minus)] if sign else []
    name = _NAMES.get(currency, currency)
    if is_code:
        from babel.numbers import get_currency_name

        name = get_currency_name(currency, 1 if is_one else 2, "en")
    elif not name[-1].isalpha():
        return signed
    elif not is_one and name not in ("yen", "yuan"):
        name += "s"
    named = [f"{_number(amount)[0]} {name}"]
    if currency == "dollar":
        return signed + named * amount.is_spelled
    return named + signed if money.is_named and currency != "£" else signed + named


def _clock(time: meaning.Time) -> list[str]:
    hour = time.hours % 12 or 12
    minutes = "".join(f":{part:02}" for part in (time.minutes, time.seconds) if part is not None)
    minutes = "" if minutes == ":00" else minutes
    if time.hours > 24:
        return [f"{time.hours}{minutes or ':00'}"]
    if not time.is_half_known:
        return [f"{hour}{minutes}" if minutes else f"{hour} o'clock"]
    usual = f"{hour}{minutes} {'p.m.' if 12 <= time.hours < 24 else 'a.m.'}"
    named = {"12 p.m.": "noon", "12 a.m.": "midnight"}
    return [named[usual], usual] if usual in named else [usual]


def _duration(time: meaning.Time) -> str:
    parts = {"hour": time.hours, "minute": time.minutes or None, "second": time.seconds or None}
    return " ".join(f"{n} {unit}{'s' * (n != 1)}" for unit, n in parts.items() if n is not None)
