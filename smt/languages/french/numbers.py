"""Read French numbers and ordinals, with their scale words, currencies and units."""

from dataclasses import replace
from functools import cache

import regex
from text_to_num import alpha2digit, text2num  # type: ignore[import-untyped]

from smt.languages.french.separators import PLURAL_NOUN, UNSIGNED, read_number
from smt.languages.meaning import END, Found, Literally, Measure, Money, Number, Ordinal, Percent
from smt.text.patterns import lazy_pattern, one_of

_SAME_CURRENCIES = "dollar euro franc yen yuan rouble peso forint zloty dinar dirham"
CURRENCIES = {name: f"{name} {name}s" for name in _SAME_CURRENCIES.split()}
CURRENCIES["rupee"] = "roupie roupies"
_QUALIFIED = {
    **dict.fromkeys(["dollars us", "dollars américains", "dollar us", "dollar américain"], "USD"),
    **{"livres sterling": "£", "livre sterling": "£", "francs cfa": "CFA franc"},
    **dict.fromkeys(["fcfa", "f cfa"], "CFA franc"),
}
_DOLLARS = {"US": "US$", "É.-U.": "US$", "CA": "C$", "CAN": "C$", "AU": "A$", "HK": "HK$"}
_SCALES = {"mille": 3, "million": 6, "milliard": 9, "billion": 12}
_SHORT_SCALES = {"k": 3, "K": 3, "M": 6, "Mio": 6, "G": 9, "Md": 9, "Mds": 9, "Mrd": 9, "Mrds": 9}
_SHORT_SCALES |= {"md": 9, "mds": 9, "Mia": 9}
_SAME_UNITS = (
    "km m cm mm µm μm nm kg g mg µg μg t l L hl dl cl ml mL dL ha s ms min W kW MW GW Wh kWh "
    "MWh GWh TWh V kV mV mA mAh Hz kHz MHz GHz dB Pa hPa kPa MPa kJ kcal mol mmol ppm "
    "px dpi °C °F ° ‰"
)
_UNITS = {unit: unit for unit in _SAME_UNITS.split()} | {
    **{f"{prefix}o": f"{prefix}B" for prefix in ("k", "K", "M", "G", "T", "Ki", "Mi", "Gi")},
    **{"mn": "min", "ch": "hp", "tr/min": "rpm", "ppp": "dpi", "UI": "IU", "Km": "km", "Kg": "kg"},
    **{"° C": "°C", "° F": "°F", "ºC": "°C", "Mbit": "Mbit", "Gbit": "Gbit"},
}
_PER = {"h": "h", "j": "day", "jour": "day", "an": "year"} | _UNITS
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50}
NUMBER_WORD = (
    "zéro|une?|deux|trois|quatre|cinq|six|sept|huit|neuf|dix|onze|douze|treize|quatorze|quinze"
    "|seize|vingts?|trente|quarante|cinquante|soixante|septante|huitante|nonante|cents?|mille"
)
ORDINAL_WORD = (
    "(?:un|deux|trois|quatr|cinqu|six|sept|huit|neuv|dix|onz|douz|treiz|quatorz|quinz|seiz|vingt"
    "|trent|quarant|cinquant|soixant|cent)ième"
)
# Number words that have another sense too, such as `neuf` and `huit jours`.
_AMBIGUOUS = lazy_pattern(r"(?i)une?|deux|neuf|cents?|mille|\w+ cents|(?:huit|quinze)(?= jours)")
_DIGITS = lazy_pattern(rf"(?P<first>[-+±]?{UNSIGNED})(?:[-–](?P<last>{UNSIGNED}))?")
_WORDS = lazy_pattern(
    rf"(?i)(?:{NUMBER_WORD})\b(?:[ -](?:et[ -](?=une?\b|onze))?"
    rf"(?:{NUMBER_WORD}|millions?|milliards?)\b){{0,20}}"
)
_SCALE = lazy_pattern(r"(?i) (mille|million|milliard|billion)(?:(?<!mille)s)?\b(?!-)")
_HALF = lazy_pattern(r" et demie?\b")
_REST = lazy_pattern(
    r" (?=\d{3}|\d+ mill)([1-9]\d{0,2}(?: \d{3}){0,3})(?: (mille|million)s?)?(?![\w%]| %|[.,]\d)"
)
_POINT = lazy_pattern(rf" virgule ((?:zéro ){{0,5}})({_WORDS.pattern.removeprefix('(?i)')})")
_HUNDREDTHS = lazy_pattern(
    r"(?:(?<=[€$£])| (?=\d\d(?:$|[.,;!?)]| (?:le|la|par|pour)\b)))(\d\d)(?!\w|[.,]\d)"
)
_HEIGHT = lazy_pattern(r"([12]) ?m ?(\d\d)(?!\w|[.,]\d)")
_OF = lazy_pattern(r" (?:de |d')(?!(?:entre|ces?|cette|ses|[nv]os|leurs?|mes|la|l|eux|elles)\b)")
_PERCENT = lazy_pattern(
    r"(?i) ?%| p\. ?(?:100|cent)\b| pour 100\b(?! ?[\d,]\d| \p{L}+s\b)"
    r"| (?P<spelled>pour[ -]?cents?)\b(?! (?:mille|\d))"
)
_SIGN = lazy_pattern(
    rf" ?(?:(?P<scale>{one_of(_SHORT_SCALES)}) ?|de |d')?(?:(?P<sign>\p{{Sc}})"
    rf"(?:(?<=\$) ?(?P<country>{one_of(_DOLLARS)})(?!\w))?(?!\d{3}|\d\b)|(?P<code>[A-Z]{{3}})\b)"
)
_NO_CENTS = lazy_pattern(r"[.,][-–—]{1,2}")  # 50.– francs
_SIGN_FIRST = lazy_pattern(r"((?:US)?\p{Sc}) ?")
_NAME = lazy_pattern(r" (?:de |d')?(\p{L}+)((?: [\p{L}-]+){0,2})")
_UNIT = lazy_pattern(
    rf"(?P<space> ?)(?P<unit>{one_of(_UNITS)})(?P<power>[²³]|(?<=m)[23])?"
    rf"(?:/(?P<per>{one_of(_PER)})(?P<per_power>[²³23])?)?(?![\w\p{{N}}']|-\w|\.\w)"
)
_ENDS = lazy_pattern(rf"{END}|(?<=\d)(?=\p{{Ll}}{{3,}}\b)")  # `22ans` lacks its space
_ORDINAL = lazy_pattern(
    rf"(\d{{1,6}})(?:ers?|res?|ères?|i?[èe]mes?|[eè]s?|ʳ?ᵉʳ?|nde?|E(?= \p{{Lu}}{{3}})){END}"
)
_SPELLED_ORDINAL = lazy_pattern(
    rf"(?i)(?:(?:{NUMBER_WORD}|et)[ -](?<!une? )){{0,5}}{ORDINAL_WORD}(?![\w-])"
)
_ROMAN_NUMERAL = lazy_pattern(
    r"(?P<numeral>(?=[IVX]|LX)(?:XL|L?X{0,3})(?:IX|IV|V?I{0,3})|[ivx]+(?=(?:e|ème) siècle))"
    r"(?P<ending>e|è|ème|er|re|ère)?(?![\w']|[-.]\w)"
)
_AFTER_NAME = lazy_pattern(r"(?<=\b\p{Lu}\p{Ll}{2,} )")
_MID_SENTENCE = lazy_pattern(r"(?<=[\p{L},][ '])\p{Lu}\p{Ll}")
_AFTER_LABEL = lazy_pattern(
    r"(?i)(?<=(?:version|article|section|paragraphe|§|chapitre|code|numéro|n°) )"
)


def read_digits(line: str, start: int) -> Found | None:
    sign = _SIGN_FIRST.match(line, start)
    match = _DIGITS.match(line, sign.end() if sign else start)
    if not match:
        return None
    (amount, warning), end = read_number(line, *match.span("first")), match.end()
    if match["last"]:
        last, last_warning = read_number(line, *match.span("last"))
        amount, warning = replace(amount, upto=last), warning or last_warning
    if scale := _SCALE.match(line, end):
        amount, end = replace(amount, scale=_SCALES[scale[1].lower()]), scale.end()
        amount, end = _with_rest(line, end, amount)
    if sign:
        found = Found(start, end, "money", Money(amount, sign[1]), warning=warning)
        return found if _ENDS.match(line, end) else None
    if not (quantity := _quantity(line, start, end, amount)):
        return None
    if quantity.kind == "number" and not amount.scale and _AFTER_LABEL.match(line, start):
        return quantity._replace(meaning=None)  # version 3.100, code 123 456
    return quantity._replace(warning=warning)


def _with_rest(line: str, end: int, amount: Number) -> tuple[Number, int]:
    """Add what follows a scale word, as in `2 millions et demi` or `1 million 200 000`."""
    if not amount.digits.isdigit() or len(amount.digits) > 3 or amount.upto:
        return amount, end
    if half := _HALF.match(line, end):
        return replace(amount, digits=f"{amount.digits}.5"), half.end()
    value, room, start = int(amount.digits) * 10**amount.scale, 10**amount.scale, end
    while rest := _REST.match(line, end):
        size = 10 ** _SCALES.get(rest[2], 0)
        if (part := int(rest[1].replace(" ", "")) * size) >= room:
            break
        value, room, end = value + part, size, rest.end()
    return (Number(str(value), is_grouped=True), end) if end > start else (amount, end)


def read_words(line: str, start: int) -> Found | None:
    if not (match := _WORDS.match(line, start)) or _MID_SENTENCE.match(line, start):
        return None
    if match[0] in ("un", "une", "cents") or line.endswith("pour cent", 0, match.end()):
        return None
    text = match[0].lower()
    while (value := spelled_value(text)) is None:  # in `trois quatre`, only the first
        if not (text := text.rpartition(" ")[0]):
            return None
    end, scale = start + len(text), _SCALES.get(text.rpartition(" ")[2].rstrip("s"), 0)
    scale *= scale > _SCALES["mille"]
    amount = Number(str(value // 10**scale), value > 2100 or value % 1000 == 0, True, scale)
    if scale:
        amount, end = _with_rest(line, end, amount)
    elif (point := _POINT.match(line, end)) and (after := spelled_value(point[2])) is not None:
        zeros = "0" * point[1].count("zéro")
        amount, end = Number(f"{value}.{zeros}{after}"), point.end()
    if text in ("un", "une") or not (found := _quantity(line, start, end, amount)):
        return None
    doubt = _AMBIGUOUS.match(line, start)
    is_doubtful = doubt is not None and doubt.end() == end and found.kind == "number"
    return found._replace(certain=not is_doubtful)


def spelled_value(words: str) -> int | None:
    try:
        return int(text2num(words, "fr"))
    except ValueError:
        return None


def _quantity(line: str, start: int, end: int, amount: Number) -> Found | None:
    """An amount, with the sign, currency or unit after it."""
    if match := _PERCENT.match(line, end):
        return Found(start, match.end(), "percent", Percent(amount, bool(match["spelled"])))
    if priced := _money(line, end, amount):
        end, money = priced
        if (cents := _HUNDREDTHS.match(line, end)) and amount.digits.isdigit() and not amount.scale:
            amount = replace(amount, digits=f"{amount.digits}.{cents[1]}")
            end, money = cents.end(), replace(money, amount=amount)
        return Found(start, end, "money", money)
    if (height := _HEIGHT.match(line, start)) and height.start(2) > end:
        metres = Number(f"{height[1]}.{height[2]}")
        return Found(start, height.end(), "measure", Measure(metres, "m"))
    if not amount.is_spelled and (match := _UNIT.match(line, end)):
        unit = _UNITS[match["unit"]] + (match["power"] or "")
        if match["per"]:
            unit += f"/{_PER[match['per']]}{match['per_power'] or ''}"
        return Found(start, match.end(), "measure", Measure(amount, unit, not match["space"]))
    if not _ENDS.match(line, end):
        return None
    if amount.scale and (match := _OF.match(line, end)):
        end = match.start() + len(match[0].rstrip())
    if amount.upto and not amount.scale and not regex.search(r"[ ,']", line[start:end]):
        return None  # a score or a span of years, to be copied
    return Found(start, end, "number", replace(amount, counts=bool(PLURAL_NOUN.match(line, end))))


def _money(line: str, end: int, amount: Number) -> tuple[int, Money] | None:
    if not amount.scale and _OF.match(line, end):
        return None
    if no_cents := _NO_CENTS.match(line, end):
        end = no_cents.end()
    if (match := _SIGN.match(line, end)) and (match["sign"] or match["code"] in _currency_codes()):
        scale = amount.scale + _SHORT_SCALES.get(match["scale"], 0)
        currency = _DOLLARS.get(match["country"]) or match["sign"] or match["code"]
        return match.end(), Money(replace(amount, scale=scale), currency)
    if match := _NAME.match(line, end):
        words = (match[1] + match[2]).split(" ")
        for size in range(len(words), 0, -1):
            name = " ".join(words[:size])
            if currency := _currency_names().get(name.lower(), ""):
                return match.start(1) + len(name), Money(amount, currency, is_named=True)
    return None


@cache
def _currency_codes() -> frozenset[str]:
    """The currency codes in use, less those that are also words."""
    from babel import Locale
    from babel.numbers import get_territory_currencies

    lands = map(str, Locale("fr").territories)
    codes = {code for land in lands for code in get_territory_currencies(land)}
    return frozenset(codes) - {"ALL", "TOP", "SOS", "CUP", "PHP", "GEL"}


@cache
def _currency_names() -> dict[str, str]:
    from babel import Locale
    from babel.numbers import get_currency_name

    names = {
        get_currency_name(code, n, "fr").lower(): code
        for code in sorted(Locale("fr").currencies)
        for n in (1, 2)
    }
    families = {word: family for family, words in CURRENCIES.items() for word in words.split()}
    return {name: code for name, code in names.items() if " " in name} | families | _QUALIFIED


def read_ordinal(line: str, start: int) -> Found | None:
    if match := _ORDINAL.match(line, start):
        return Found(*match.span(), "ordinal", Ordinal(int(match[1])))
    if (match := _SPELLED_ORDINAL.match(line, start)) and (value := ordinal_value(match[0])):
        # `deuxième` is often "another" or "two".
        return Found(*match.span(), "ordinal", Ordinal(value, True), value > 10)
    return None


def ordinal_value(words: str) -> int | None:
    match = regex.fullmatch(r"(\d+)\p{L}+", alpha2digit(words.lower(), "fr", 0))
    return int(match[1]) if match else None


def read_roman(line: str, start: int) -> Found | None:
    if not (match := _ROMAN_NUMERAL.match(line, start)) or not match["numeral"]:
        return None
    numeral, ending = match["numeral"].upper(), match["ending"]
    if not ending and len(numeral) == 1 and line.startswith(".", match.end()):
        return None  # an initial
    if not ending:
        return Found(*match.span(), "code", None, len(numeral) > 1)
    if (numeral == "I") != (ending in ("er", "re", "ère")):
        return None  # Ver, Ie
    if numeral == "I" and _AFTER_NAME.match(line, start):
        return Found(*match.span(), "code", Literally("I"))  # François Ier
    values = [_ROMAN[letter] for letter in numeral]
    value = sum(-v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=True))
    return Found(*match.span(), "ordinal", Ordinal(value), match[0] != "Ire")
