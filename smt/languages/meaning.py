"""Numbers, sums, times and dates as values, which one language reads and the other writes."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Quantity = Literal["number", "ordinal", "percent", "measure", "money"]
Moment = Literal["time", "date", "decade", "era"]
Label = Literal["numero", "phone", "code", "address", "path", "mention", "placeholder"]
Kind = Quantity | Moment | Label | Literal["tag", "entity", "emoji"]

# Patterns for where a number may start and end: not within a code such as C-20 or 1.2.3.
START = r"(?<![\w\p{N}]|\w-|\d[.,:/–+×])"
END = r"(?![\w\p{N}]|[-.,:/–+×]\d|-\w(?!'))"


@dataclass(frozen=True)
class Number:
    """`digits` is as in `-12500.75`, and is multiplied by 10 to the `scale`."""

    digits: str
    is_grouped: bool = False  # in thousands, which a year or a postcode is not
    is_spelled: bool = False
    scale: int = 0
    upto: "Number | None" = None  # the end of a range
    counts: bool = False  # a noun follows, so a small one may be spelled out


@dataclass(frozen=True)
class Ordinal:
    value: int
    is_spelled: bool = False


@dataclass(frozen=True)
class Measure:
    amount: Number
    unit: str  # its international symbol
    is_tight: bool = False  # written with no space


@dataclass(frozen=True)
class Percent:
    amount: Number
    is_spelled: bool = False


@dataclass(frozen=True)
class Money:
    amount: Number
    currency: str  # a sign, an ISO 4217 code, or a family such as "franc"
    is_named: bool = False  # in words


@dataclass(frozen=True)
class Time:
    """A time of day, a duration, or either. Minutes and seconds are None if they were not given."""

    hours: int
    minutes: int | None
    seconds: int | None
    reading: Literal["clock", "duration", "either"]
    is_half_known: bool = True  # whether the text shows a.m. or p.m.


@dataclass(frozen=True)
class Hours:
    """From one time of day to another."""

    first: Time
    last: Time


@dataclass(frozen=True)
class Date:
    days: tuple[int, ...]  # one or two
    month: int
    year: str | None
    is_range: bool = False


@dataclass(frozen=True)
class Decade:
    digits: str
    is_recent: bool  # whether two digits are a decade of the 1900s


@dataclass(frozen=True)
class Era:
    is_before: bool


@dataclass(frozen=True)
class Numbered:
    """The abbreviation before a serial number, as in `n° 5` or `vol. II`."""

    thing: str  # such as "number", "volume" or "pages"
    is_capitalized: bool = False


@dataclass(frozen=True)
class Literally:
    """Text to print in any target language, such as the `I` for `François Ier`."""

    text: str


Meaning = (
    Number | Ordinal | Measure | Percent | Money | Time | Hours | Date | Decade | Era | Numbered
) | Literally


class Found(NamedTuple):
    """A span that a rule found: the characters `start:end`. With no meaning, they are copied."""

    start: int
    end: int
    kind: Kind
    meaning: Meaning | None = None
    certain: bool = True  # or else the models may translate the words in their own way
    warning: str = ""  # for the user, if the meaning is a guess
