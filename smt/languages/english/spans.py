"""Read English numbers, sums, times and dates, for a pair whose source is English."""

from collections.abc import Iterator
from dataclasses import replace

import regex

from smt.languages import meaning
from smt.languages.english.writing import MONTHS, cardinal
from smt.languages.meaning import END, START, Found, Kind, Meaning, Number
from smt.text.patterns import lazy_pattern

_MONTHS = {name.lower(): month for month, name in enumerate(MONTHS, 1)}
_SPELLED = {cardinal(value): value for value in range(13, 100)}
_SCALES = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_SHORT_SCALES = {"k": 3, "m": 6, "bn": 9, "b": 9}  # only in a sum of money
_UNITS = r"km/h|[kcm]?m[²³]?|[km]?g|m[lL]|[kMG]Wh?|[kMG]Hz|[kMGT]B|°[CF]"
_DIGITS = r"(?>[1-9]\d{0,2}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?)"
_DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?"
_MONTH = rf"(?=\p{{Lu}})(?P<month>(?i:{'|'.join(_MONTHS)}))"
# A date, a time, a decade, an ordinal, an amount with its currency or unit, or a spelled number.
_FORMS = [
    rf"(?:{_MONTH} {_DAY}|{_DAY} (?:of )?{_MONTH})(?:,? (?P<year>[12]\d{{3}}))?",
    # At the end of a line, the stop of `p.m.` is the sentence's.
    r"(?P<hour>1[0-2]|0?[1-9])(?:[:.](?P<minute>[0-5]\d))? ?"
    r"(?P<half>(?i:[ap]))(?i:m|\.m(?:\.(?! *$))?)",
    r"(?P<decade>(?:1\d|20)\d0)'?s",
    r"(?P<ordinal>\d{1,6})(?:st|nd|rd|th)",
    r"(?P<sign>(?<![^\s(\[=\ufffc])[-+±])?(?P<currency>(?:US|C|A|HK)\$|\p{Sc} ?)?"
    rf"(?P<first>{_DIGITS})(?:[-–](?P<last>{_DIGITS}))?"
    rf"(?:[ -](?P<scale>(?i:{'|'.join(_SCALES)}))\b)?"
    rf"(?(currency)(?P<scale>(?i:{'|'.join(_SHORT_SCALES)}))?"
    rf"|(?:(?P<percent> ?%|(?i: per ?cent))| ?(?P<unit>{_UNITS})(?![.']\w))?)",
    rf"(?P<spelled>(?i:{'|'.join(sorted(_SPELLED, key=len, reverse=True))}))"
    r"(?! (?:hundred|thousand|[mb]illion))",
]
_SPAN = lazy_pattern(rf"{START}(?:{'|'.join(_FORMS)}){END}")
_AFTER_LABEL = lazy_pattern(
    r"(?i)(?<=(?:version|article|section|clause|paragraph|§|chapter|figure|table|python|no\.) )"
)
_NOUN = lazy_pattern(
    r" (?!(?:a|an|the|of|in|on|at|to|by|for|from|with|and|or|but|as|than|is|are|was|were"
    r"|ha(?:s|d|ve)|will|would|that|this|these|those|wh\w+|last|next|per|each|every|over|under"
    r"|since|if|it|we|they|he|she|you|i|ago|today|annually|\w{3,}ed)\b)\p{L}"
)


def find(line: str) -> Iterator[Found]:
    for match in _SPAN.finditer(line):
        kind, read = _read(match)
        if isinstance(read, Number):
            read = replace(read, counts=bool(_NOUN.match(line, match.end())))
            is_plain_range = read.upto and not regex.search(r"[.,\p{L}]", match[0])
            if is_plain_range or (not read.scale and _AFTER_LABEL.match(line, match.start())):
                yield Found(*match.span(), kind)  # a score, a span of years, or version 3.10
                continue
        yield Found(*match.span(), kind, read, not match["spelled"])


def _read(match: regex.Match[str]) -> tuple[Kind, Meaning]:
    if match["month"]:
        month = _MONTHS[match["month"].lower()]
        return "date", meaning.Date((int(match["day"]),), month, match["year"])
    if match["hour"]:
        hours = int(match["hour"]) % 12 + 12 * (match["half"] in "pP")
        minutes = int(match["minute"]) if match["minute"] else None
        return "time", meaning.Time(hours, minutes, None, "clock")
    if match["decade"]:
        return "decade", meaning.Decade(match["decade"], False)
    if match["ordinal"]:
        return "ordinal", meaning.Ordinal(int(match["ordinal"]))
    if match["spelled"]:
        return "number", Number(str(_SPELLED[match["spelled"].lower()]), is_spelled=True)
    amount = replace(
        _number((match["sign"] or "") + match["first"]),
        upto=_number(match["last"]) if match["last"] else None,
        scale=(_SCALES | _SHORT_SCALES).get((match["scale"] or "").lower(), 0),
    )
    if match["currency"]:
        return "money", meaning.Money(amount, match["currency"].strip())
    if match["percent"]:
        return "percent", meaning.Percent(amount)
    unit = match["unit"]
    return ("measure", meaning.Measure(amount, unit)) if unit else ("number", amount)


def _number(text: str) -> Number:
    return Number(text.replace(",", ""), is_grouped="," in text)
