"""Read French numbers, measures, sums, times and dates."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import Literal

import regex
from babel import Locale
from babel.dates import get_month_names
from babel.numbers import get_currency_name, get_territory_currencies
from text_to_num import alpha2digit, text2num  # type: ignore[import-untyped]

from smt.languages.meaning import (
    Date,
    Decade,
    Era,
    Found,
    Hours,
    Literally,
    Measure,
    Money,
    Number,
    Numbered,
    Ordinal,
    Percent,
    Time,
)

Match = regex.Match[str]

CURRENCIES = {
    "dollar": "dollar dollars",
    "euro": "euro euros",
    "franc": "franc francs",
    "yen": "yen yens",
    "yuan": "yuan yuans",
    "rouble": "rouble roubles",
    "rupee": "roupie roupies",
    "peso": "peso pesos",
    "forint": "forint forints",
    "zloty": "zloty zlotys",
    "dinar": "dinar dinars",
    "dirham": "dirham dirhams",
}
_QUALIFIED = {
    **dict.fromkeys(["dollars us", "dollars américains", "dollar us", "dollar américain"], "USD"),
    **{"livres sterling": "£", "livre sterling": "£", "francs cfa": "CFA franc"},
}
_DOLLARS = {"US": "US$", "É.-U.": "US$", "CA": "C$", "CAN": "C$", "AU": "A$", "HK": "HK$"}
_SCALES = {"mille": 3, "million": 6, "milliard": 9, "billion": 12}
_SHORT_SCALES = {"k": 3, "K": 3, "M": 6, "Mio": 6, "G": 9, "Md": 9, "Mds": 9, "Mrd": 9, "Mrds": 9}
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
_MONTHS = {
    spelling: month
    for width in ("wide", "abbreviated")
    for month, name in get_month_names(width, locale="fr").items()
    for spelling in (name, name.replace("é", "e").replace("û", "u"))
}
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50}

_SMALL = (
    "zéro|une?|deux|trois|quatre|cinq|six|sept|huit|neuf|dix|onze|douze|treize|quatorze|quinze|seize"
    "|vingts?|trente|quarante|cinquante|soixante|septante|huitante|nonante|cents?|mille"
)
_ORDINAL_WORD = (
    "(?:un|deux|trois|quatr|cinqu|six|sept|huit|neuv|dix|onz|douz|treiz|quatorz|quinz|seiz|vingt"
    "|trent|quarant|cinquant|soixant|cent)ième"
)
_AMBIGUOUS = regex.compile(r"(?i)une?|deux|neuf|cents?|mille|\w+ cents|(?:huit|quinze)(?= jours)")
_END = r"(?![\w\p{N}]|[-.,:/–+×]\d|-\w(?!'))"
_UNSIGNED = (
    r"(?>[1-9]\d{0,2}(?: \d{3})+(?!\d)(?:,\d+)?|[1-9]\d{0,2}(?:\.\d{3})+(?!\d)(?:,\d+)?"
    r"|[1-9]\d{0,2}(?:,\d{3}){2,}(?!\d)|\d+(?:[,.]\d+)?)"
)


def _one_of(words: Iterable[str]) -> str:
    return "|".join(map(regex.escape, sorted(words, key=len, reverse=True)))


_START = regex.compile(
    r"(?<![\w\p{N}]|\w-|\d[.,:/–+×])(?:(?P<digit>\d|(?<![^\s(\[=\ufffc])[-+±]\d|(?:US)?\p{Sc} ?\d)"
    rf"|(?P<word>(?i:{_SMALL}|{_ORDINAL_WORD}|premier)\b)"
    r"|(?P<other>[IVXLivx]+(?:e|è|ème|er|re|ère)?\b|[nN](?:°|º|o(?= \d))"
    r"|(?:av|ap)[a-zè]*\.? ?J))"
)
_DIGITS = regex.compile(rf"(?P<first>[-+±]?{_UNSIGNED})(?:[-–](?P<last>{_UNSIGNED}))?")
_WORDS = regex.compile(
    rf"(?i)(?:{_SMALL})\b(?:[ -](?:et[ -](?=une?\b|onze))?"
    rf"(?:{_SMALL}|millions?|milliards?)\b){{0,20}}"
)
_SCALE = regex.compile(r"(?i) (mille|million|milliard|billion)(?:(?<!mille)s)?\b(?!-)")
_OF = regex.compile(r" (?:de |d')(?!(?:entre|ces?|cette|ses|[nv]os|leurs?|mes|la|l|eux|elles)\b)")
_PERCENT = regex.compile(
    r"(?i) ?%| p\. ?(?:100|cent)\b| pour 100\b(?! ?[\d,]\d| \p{L}+s\b)"
    r"| (?P<spelled>pour[ -]?cents?)\b(?! (?:mille|\d))"
)
_SIGN = regex.compile(
    rf" ?(?:(?P<scale>{_one_of(_SHORT_SCALES)}) ?|de |d')?(?:(?P<sign>\p{{Sc}})"
    rf"(?:(?<=\$) ?(?P<country>{_one_of(_DOLLARS)})(?!\w))?(?!\d)|(?P<code>[A-Z]{{3}})\b)"
)
_SIGN_FIRST = regex.compile(r"((?:US)?\p{Sc}) ?")
_NAME = regex.compile(r" (?:de |d')?(\p{L}+)((?: [\p{L}-]+){0,2})")
_UNIT = regex.compile(
    rf"(?P<space> ?)(?P<unit>{_one_of(_UNITS)})(?P<power>[²³]|(?<=m)[23])?"
    rf"(?:/(?P<per>{_one_of(_PER)})(?P<per_power>[²³23])?)?(?![\w\p{{N}}']|-\w|\.\w)"
)
_ENDS = regex.compile(rf"{_END}|(?<=\d)(?=\p{{Ll}}{{3,}}\b)")  # `22ans` lacks its space
_CITATION = regex.compile(
    r"\d++(?:\.\d++)?(?:\([\d.]{1,5}\)(?:[a-z]\))?|(?<=alinéas? [\d.]+)[a-z]\))"
    r"(?:\([a-zA-Z]{1,4}\))*|(?<=[\[{])\d+(?:,\d+)+(?=[\]}])"
)
_PLURAL_NOUN = regex.compile(
    r" (?!(?:[dlcms]es|dans|sous|vers|sans|mais|puis|plus|pas|aux)\b)\p{Ll}+[sx]\b"
)
_ORDINAL = regex.compile(rf"(\d{{1,6}})(?:ers?|res?|ères?|i?[èe]mes?|[eè]s?|ᵉʳ?|nde?){_END}")
_SPELLED_ORDINAL = regex.compile(
    rf"(?i)(?:(?:{_SMALL}|et)[ -](?<!une? )){{0,5}}{_ORDINAL_WORD}(?![\w-])"
)
_ROMAN_NUMERAL = regex.compile(
    r"(?P<numeral>(?=[IVX]|LX)(?:XL|L?X{0,3})(?:IX|IV|V?I{0,3})|[ivx]+(?=(?:e|ème) siècle))"
    r"(?P<ending>e|è|ème|er|re|ère)?(?![\w']|[-.]\w)"
)
_HOUR = (
    r"(?P<hours>\d\d?) ?(?P<unit>[hH]|(?i:heures?))(?: ?(?P<minutes>[0-5]\d)(?!\d| \d{3}|,\d)"
    r"(?: ?(?P<min>min|mn|minutes)\b(?: ?(?P<seconds>[0-5]?\d) ?s\b)?)?)?(?![\w'])"
)
_TIME = regex.compile(
    rf"{_HOUR}(?P<half> et demie)?(?: (?P<part>du matin|du soir|de l'après-midi))?(?!/)"
)
_MORNING = regex.compile(r"matin|\b(?:1[2-9]|2\d) ?h")
_EVENING = regex.compile(r"(?:ce|hier|demain|[ie]) soir\b|après-midi")
_DASH = regex.compile(r" ?[-–] ?")
_BEFORE_CLOCK = regex.compile(
    r"(?i)(?<=(?:\b(?:à|vers|dès|avant|après|environs de|coup de|partir de)|^a"
    r"|\bil (?:est|était|sera)(?: \w+ment| maintenant| déjà| presque)?) )"
)
_BEFORE_DURATION = regex.compile(
    r"(?i)(?<=\b(?:dur(?:e|é|ée|ent|era|ait|ant|er)(?: de)?|pendant|en|toutes les|ces|dans"
    r"|depuis|il y a|dans les"
    r"|(?:moins|plus|près|bout|délai|semaine|journée|période|vol|trajet|retard) de)"
    r"(?: environ| presque)? )"
)
_AFTER_DURATION = regex.compile(
    r"(?i) (?:par |plus t[aô]|d'affilée|auparavant|d'avance|de (?:route|vol|marche|train|travail"
    r"|retard|cours|sommeil|voiture|trajet|plus|moins)\b)"
)
_RANGE_OF_HOURS = regex.compile(r"(?i) (?:à|et|jusqu'à) \d\d? ?h")
_BEFORE_RANGE_END = regex.compile(r"(?i)(?<=\d ?(?:h|heures)(?: ?\d\d)? et )")
_ALWAYS = regex.compile(
    r"(?:(?P<day>24) ?(?:h|heures)(?: sur | ?/ ?)24|7 ?(?:j|jours)(?: sur | ?/ ?)7)\b"
)
_DAY = r"(?:1er|premier|3[01]|[12]\d|0?[1-9])"
_DATE = regex.compile(
    rf"(?i)(?P<day>{_DAY})(?:(?P<joint> au | et |[-–])(?P<day>{_DAY}))?"
    rf" (?P<month>{_one_of(_MONTHS)})(?![\w-])(?: (?P<year>[12]\d{{3}}){_END})?"
)
_DECADE = regex.compile(
    r"(?<=(?i:années) (?:\d*0 (?:et|à|ou) )?)(?:(?:1\d|20)?\d0|(?:vingt|trente|quarante|cinquante"
    rf"|(?:soixante|quatre-vingts?)(?:-dix)?)(?! et un)){_END}(?! ans)(?P<century>(?= du ))?"
)
_ERA = regex.compile(
    r"(?:(?P<before>av(?:\.|ant)?)|ap(?:r?\.|r|rès)) ?(?:J\.?-?C\b(?:\.(?! *$))?|Jésus-Christ)"
)
_AFTER_YEAR = regex.compile(r"(?<=(?:\d|siècles?|ans|millénaire) )")
_NUMERO = regex.compile(r"[nN](?:[°º]s?(?= ?[\dA-Z])|o(?= \d))")
_AFTER_NAME = regex.compile(r"(?<=\b\p{Lu}\p{Ll}{2,} )")
_MID_SENTENCE = regex.compile(r"(?<=[\p{L},][ '])\p{Lu}\p{Ll}")
_AFTER_LABEL = regex.compile(r"(?i)(?<=(?:version|article|section|paragraphe|§|chapitre|windows) )")


def find(line: str) -> Iterator[Found]:
    position = 0
    while start := _START.search(line, position):
        position = start.end()
        for read in _READERS[str(start.lastgroup)]:
            if found := read(line, start.start()):
                yield found
                position = found.end
                break


def _number(text: str) -> Number:
    """A point groups thousands, unless it cannot. `3,000` is English, as `3` would do in French."""
    if regex.fullmatch(r"\W?[1-9]\d{0,2}(?:,000|(?:,\d{3}){2,}|(?:\.\d{3}){2,}|\.\d\d0)", text):
        text = text.replace(",", " ").replace(".", " ")
    elif "," in text:
        text = text.replace(".", " ")
    return Number(text.replace(" ", "").replace(",", "."), is_grouped=" " in text)


def _in_digits(line: str, start: int) -> Found | None:
    sign = _SIGN_FIRST.match(line, start)
    match = _DIGITS.match(line, sign.end() if sign else start)
    if not match or _AFTER_LABEL.match(line, start):
        return None
    amount, end = _number(match["first"]), match.end()
    if match["last"]:
        amount = replace(amount, upto=_number(match["last"]))
    if scale := _SCALE.match(line, end):
        amount, end = replace(amount, scale=_SCALES[scale[1].lower()]), scale.end()
    if sign:
        is_whole = _ENDS.match(line, end)
        return Found(start, end, "money", Money(amount, sign[1])) if is_whole else None
    return _quantity(line, start, end, amount)


def _in_words(line: str, start: int) -> Found | None:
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
    if money := _money(line, end, amount):
        return Found(start, money[0], "money", money[1])
    if not amount.is_spelled and (match := _UNIT.match(line, end)):
        unit = _UNITS[match["unit"]] + (match["power"] or "")
        if match["per"]:
            unit += f"/{_PER[match['per']]}{match['per_power'] or ''}"
        return Found(start, match.end(), "measure", Measure(amount, unit, not match["space"]))
    if not _ENDS.match(line, end):
        return None
    if amount.scale and (match := _OF.match(line, end)):
        end = match.start() + len(match[0].rstrip())
    if amount.upto and not amount.scale and not regex.search(r"[ ,]", line[start:end]):
        return None  # a score or a span of years, to be copied
    return Found(start, end, "number", replace(amount, counts=bool(_PLURAL_NOUN.match(line, end))))


def _money(line: str, end: int, amount: Number) -> tuple[int, Money] | None:
    if not amount.scale and _OF.match(line, end):
        return None
    if (match := _SIGN.match(line, end)) and (match["sign"] or match["code"] in _codes()):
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
def _codes() -> frozenset[str]:
    """Those in use, less the ones that are also words."""
    lands = map(str, Locale("fr").territories)
    codes = {code for land in lands for code in get_territory_currencies(land)}
    return frozenset(codes) - {"ALL", "TOP", "SOS", "CUP", "PHP", "GEL"}


@cache
def _currency_names() -> dict[str, str]:
    names = {
        get_currency_name(code, n, "fr").lower(): code
        for code in sorted(Locale("fr").currencies)
        for n in (1, 2)
    }
    families = {word: family for family, words in CURRENCIES.items() for word in words.split()}
    return {name: code for name, code in names.items() if " " in name} | families | _QUALIFIED


def _time(line: str, start: int) -> Found | None:
    if always := _ALWAYS.match(line, start):
        amount, unit = ("24", "h/d") if always["day"] else ("7", "d/wk")
        return Found(start, always.end(), "measure", Measure(Number(amount), unit))
    if not (match := _TIME.match(line, start)):
        return None
    dash = _DASH.match(line, match.end())
    if dash and (last := _TIME.match(line, dash.end())):
        return Found(start, last.end(), "time", Hours(_clock(match), _clock(last)))
    time, is_word = _clock(match), len(match["unit"]) > 1
    reading: Literal["clock", "duration", "either"] = "either"
    if match["part"]:
        reading = "clock"
    elif time.hours > 24 or match["min"] or _AFTER_DURATION.match(line, match.end()):
        reading = "duration"
    elif _BEFORE_DURATION.match(line, start):
        reading = "either" if line.endswith("depuis ", 0, start) else "duration"
    elif time.hours == 24 and time.minutes is None:
        reading = "duration"
    elif _RANGE_OF_HOURS.match(line, match.end()) or _BEFORE_RANGE_END.match(line, start):
        reading = "clock"
    elif _BEFORE_CLOCK.match(line, start):
        is_after = is_word and line.endswith(("après ", "Après "), 0, start)
        reading = "either" if is_after else "clock"
    elif time.minutes is not None:
        reading = "clock"
    may_last = reading == "duration" or (reading == "either" and time.hours <= 12)
    if is_word and time.minutes is None and may_last:
        return None  # a number, and a word that the models know
    kind: Literal["measure", "time"] = "measure" if reading == "duration" else "time"
    return Found(start, match.end(), kind, replace(time, reading=reading))


def _clock(match: Match) -> Time:
    hours = int(match["hours"])
    minutes, seconds = (int(n) if n else None for n in match.group("minutes", "seconds"))
    if match["part"] and match["part"] != "du matin" and hours < 12:
        hours += 12
    near = match.string[max(match.start() - 40, 0) : match.end() + 40]
    is_morning = len(match["unit"]) == 1 or _MORNING.search(near)
    is_half_known = bool(
        match["part"] or not 0 < hours < 12 or (is_morning and not _EVENING.search(near))
    )
    return Time(hours, 30 if match["half"] else minutes, seconds, "clock", is_half_known)


def _date(line: str, start: int) -> Found | None:
    if not (match := _DATE.match(line, start)):
        return None
    days = tuple(int(day) if day.isdigit() else 1 for day in match.captures("day"))
    is_range = (match["joint"] or "").lower() != " et "
    date = Date(days, _MONTHS[match["month"].lower()], match["year"], is_range)
    return Found(start, match.end(), "date", date)


def _decade(line: str, start: int) -> Found | None:
    if not (match := _DECADE.match(line, start)):
        return None
    digits = match[0] if match[0].isdigit() else str(spelled_value(match[0]))
    is_recent = len(digits) == 2 and digits >= "30" and match["century"] is None
    return Found(*match.span(), "decade", Decade(digits, is_recent))


def _citation(line: str, start: int) -> Found | None:
    """A provision such as 21(1)a), or references such as [1,2]."""
    match = _CITATION.match(line, start)
    return Found(*match.span(), "code") if match else None


def _ordinal(line: str, start: int) -> Found | None:
    if match := _ORDINAL.match(line, start):
        return Found(*match.span(), "ordinal", Ordinal(int(match[1])))
    if (match := _SPELLED_ORDINAL.match(line, start)) and (value := ordinal_value(match[0])):
        # `deuxième` is often "another" or "two".
        return Found(*match.span(), "ordinal", Ordinal(value, True), value > 10)
    return None


def ordinal_value(words: str) -> int | None:
    match = regex.fullmatch(r"(\d+)\p{L}+", alpha2digit(words.lower(), "fr", 0))
    return int(match[1]) if match else None


def _roman(line: str, start: int) -> Found | None:
    if not (match := _ROMAN_NUMERAL.match(line, start)) or not match["numeral"]:
        return None
    numeral, ending = match["numeral"].upper(), match["ending"]
    if not ending:
        return Found(*match.span(), "code", None, len(numeral) > 1)
    if (numeral == "I") != (ending in ("er", "re", "ère")):
        return None  # Ver, Ie
    if numeral == "I" and _AFTER_NAME.match(line, start):
        return Found(*match.span(), "code", Literally("I"))  # François Ier
    values = [_ROMAN[letter] for letter in numeral]
    value = sum(-v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=True))
    return Found(*match.span(), "ordinal", Ordinal(value), match[0] != "Ire")


def _sign(line: str, start: int) -> Found | None:
    if (match := _ERA.match(line, start)) and _AFTER_YEAR.match(line, start):
        return Found(*match.span(), "era", Era(bool(match["before"])))
    if match := _NUMERO.match(line, start):
        return Found(*match.span(), "numero", Numbered(match[0].endswith("s")))
    return None


_READERS = {
    "digit": (_citation, _date, _time, _decade, _ordinal, _in_digits),
    "word": (_date, _decade, _ordinal, _in_words),
    "other": (_sign, _roman),
}
