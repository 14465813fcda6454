"""Read French times of day, durations, dates, decades and eras."""

from dataclasses import replace
from typing import Literal

import regex

from smt.languages.french.numbers import NUMBER_WORD, spelled_value
from smt.languages.french.writing import MONTHS
from smt.languages.meaning import END, Date, Decade, Era, Found, Hours, Measure, Number, Time
from smt.text.patterns import lazy_pattern, one_of

Match = regex.Match[str]
_SHORT_MONTHS = "janv. févr. mars avr. mai juin juil. août sept. oct. nov. déc."
_MONTHS = {
    spelling: month
    for names in (MONTHS, _SHORT_MONTHS.split())
    for month, name in enumerate(names, 1)
    for spelling in (name, name.replace("é", "e").replace("û", "u"))
}
_SPELLED = rf"(?i:(?:{NUMBER_WORD})(?:[ -](?:et[ -])?(?:{NUMBER_WORD})){{0,2}})"
_FIVES = r"(?:(?:vingt|trente|quarante|cinquante)(?:[ -]cinq)?|cinq|dix|quinze)(?! fois| jours)"
_TIME = lazy_pattern(
    rf"(?:(?P<hours>\d\d?) ?(?P<unit>[hH]|(?i:heures?))|(?P<hours>{_SPELLED}) (?P<unit>heures?))"
    rf"(?:(?: ?(?P<minutes>[0-5]\d)(?!\d| \d{{3}}|,\d)|(?<=res?) (?P<minutes>{_FIVES}))"
    r"(?: ?(?P<min>min|mn|minutes)\b(?: ?(?P<seconds>[0-5]?\d) ?s\b)?)?"
    r"| (?P<fraction>et demie|et quart|moins le quart))?(?![\w'-]\p{L}|\w)"
    r"(?: (?P<part>du matin|du soir|de l'après-midi))?(?!/)"
)
_FRACTIONS = {"et demie": 30, "et quart": 15, "moins le quart": -15}
# A time past noon shows that the writer keeps the 24-hour clock, as the 0 of `07h30` does.
_MORNING = lazy_pattern(r"matin|\b(?:1[2-9]|2\d) ?h")
_EVENING = lazy_pattern(r"(?:hier|demain|[ie]) soir\b|après-midi")
_DASH = lazy_pattern(r" ?[-–] ?")
_BEFORE_CLOCK = lazy_pattern(
    r"(?i)(?<=(?:\b(?:à|vers|dès|avant|après|environs de|coup de|partir de)|^a"
    r"|\bil (?:est|était|sera)(?: \w+ment| maintenant| déjà| presque)?) )"
)
_BEFORE_DURATION = lazy_pattern(
    r"(?i)(?<=\b(?:dur(?:e|é|ée|ent|era|ait|ant|er)(?: de)?|pendant|en|toutes les|ces|dans"
    r"|depuis|il y a|dans les|(?:limit|rédui|supérieur|inférieur|estim|équival)\w{0,6} à"
    r"|(?:moins|plus|près|bout|délai|semaine|journée|période|vol|trajet|retard|temps) de)"
    r"(?: environ| presque)? )"
)
_AFTER_DURATION = lazy_pattern(
    r"(?i) (?:par |plus t[aô]|d'affilée|auparavant|d'avance|de (?:route|vol|marche|train|travail"
    r"|retard|cours|sommeil|voiture|trajet|plus|moins)\b)"
)
_RANGE_OF_HOURS = lazy_pattern(r"(?i) (?:à|et|jusqu'à) \d\d? ?h")
_BEFORE_RANGE_END = lazy_pattern(r"(?i)(?<=\d ?(?:h|heures)(?: ?\d\d)? et )")
_ROUND_THE_CLOCK = lazy_pattern(
    r"(?:(?P<day>24) ?(?:h|heures)(?: sur | ?/ ?)24|7 ?(?:j|jours)(?: sur | ?/ ?)7)\b"
)
_DAY = r"(?:1er|premier|3[01]|[12]\d|0?[1-9])"
_DATE = lazy_pattern(
    rf"(?i)(?P<day>{_DAY})(?:(?P<joint> au | et |[-–])(?P<day>{_DAY}))?"
    rf" (?P<month>{one_of(_MONTHS)})(?![\w-])(?: (?P<year>[12]\d{{3}}){END})?"
)
_DECADE = lazy_pattern(
    r"(?<=(?i:années) (?:\d*0 (?:et|à|ou) )?)(?:(?:1\d|20)?\d0|(?:vingt|trente|quarante|cinquante"
    rf"|(?:soixante|quatre-vingts?)(?:-dix)?)(?! et un)){END}(?! ans)(?P<century>(?= du ))?"
)
_ERA = lazy_pattern(
    r"(?:(?P<before>av(?:\.|ant)?)|ap(?:r?\.|r|rès)) ?(?:J\.?-?C\b(?:\.(?! *$))?|Jésus-Christ)"
)
_AFTER_YEAR = lazy_pattern(r"(?<=(?:\d|siècles?|ans|millénaire) )")


def read_time(line: str, start: int) -> Found | None:
    if always := _ROUND_THE_CLOCK.match(line, start):
        amount, unit = ("24", "h/d") if always["day"] else ("7", "d/wk")
        return Found(start, always.end(), "measure", Measure(Number(amount), unit))
    if not (match := _TIME.match(line, start)):
        return None
    if _value(match["hours"]) is None or _value(match["minutes"] or "0") not in range(60):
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
    may_last = reading == "duration" or (reading == "either" and time.hours <= 12)
    is_bare = is_word and not (match["minutes"] or match["part"])
    is_spelled = not match["hours"].isdigit()
    if is_bare and (may_last or (is_spelled and (reading == "either" or time.hours <= 12))):
        return None  # `deux heures` is left to the number rule and the models
    kind: Literal["measure", "time"] = "measure" if reading == "duration" else "time"
    return Found(start, match.end(), kind, replace(time, reading=reading))


def _value(text: str | None) -> int | None:
    if text is None:
        return None
    return int(text) if text.isdigit() else spelled_value(text)


def _clock(match: Match) -> Time:
    hours, minutes, seconds = map(_value, match.group("hours", "minutes", "seconds"))
    hours = hours or 0
    if match["part"] and match["part"] != "du matin" and hours < 12:
        hours += 12
    elif hours == 12 and match["part"] == "du soir":
        hours = 0
    if match["fraction"]:
        hours, minutes = divmod((60 * hours or 24 * 60) + _FRACTIONS[match["fraction"]], 60)
    near = match.string[max(match.start() - 40, 0) : match.end() + 40]
    is_morning = match["hours"].startswith("0") or _MORNING.search(near)
    is_half_known = bool(
        match["part"] or not 0 < hours < 12 or (is_morning and not _EVENING.search(near))
    )
    return Time(hours, minutes, seconds, "clock", is_half_known)


def read_date(line: str, start: int) -> Found | None:
    if not (match := _DATE.match(line, start)):
        return None
    days = tuple(int(day) if day.isdigit() else 1 for day in match.captures("day"))
    is_range = (match["joint"] or "").lower() != " et "
    date = Date(days, _MONTHS[match["month"].lower()], match["year"], is_range)
    return Found(start, match.end(), "date", date)


def read_decade(line: str, start: int) -> Found | None:
    if not (match := _DECADE.match(line, start)):
        return None
    digits = match[0] if match[0].isdigit() else str(spelled_value(match[0]))
    is_recent = len(digits) == 2 and digits >= "30" and match["century"] is None
    return Found(*match.span(), "decade", Decade(digits, is_recent))


def read_era(line: str, start: int) -> Found | None:
    match = _ERA.match(line, start) if _AFTER_YEAR.match(line, start) else None
    return Found(*match.span(), "era", Era(bool(match["before"]))) if match else None
