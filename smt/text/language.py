"""A pair of languages: its codes, its names and its scripts."""

import re
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from smt.base.errors import ModelError, SmtError
from smt.store import BUNDLED, FilePath, ModelFolder
from smt.text.normalize import composed

SAMPLE = 1_000  # lines that are read to tell a file's language or layout
# French and English are spelled out here, which spares most runs the loading of babel.
_SPELLINGS = {"fr": "French fr fra fre français francais", "en": "English en eng anglais"}
_NAMED = re.compile(r"(\w+?)(?:-[a-z0-9]{1,8}|_[a-z0-9]{2,4})*")  # BCP 47, or a locale's region
_CODES = re.compile(r"([a-z]{2,3})-([a-z]{2,3})")
_UNSPACED = frozenset(["Jpan", "Hans", "Hant", "Thai", "Laoo", "Khmr", "Mymr", "Tibt"])

Spelling = Literal["us", "gb", "ca"]
_REGIONS: dict[str, Spelling] = {"us": "us", "ca": "ca"}
_REGIONS |= dict.fromkeys(["gb", "uk", "ie", "au", "nz", "za", "in"], "gb")


class Languages(NamedTuple):
    """ISO 639 codes. The rest of the code calls any source French, and any target English."""

    source: str
    target: str

    @classmethod
    def of(cls, given: str | tuple[str, str]) -> "Languages":
        """From `de-en`, `DEU-eng` or `("de", "en")`."""
        text = "-".join(map(str, given)) if isinstance(given, tuple | list) else str(given)
        if not (match := _CODES.fullmatch(text.strip().lower())):
            raise SmtError(
                f"{text[:40]!r} is not a pair of languages; give two codes of 2 or 3 letters, "
                "source first, such as de-en"
            )
        return cls(*(code if len(code) == 2 else _shortest(code) for code in match.groups()))

    def __str__(self) -> str:
        return f"{self.source}-{self.target}"

    @property
    def names(self) -> tuple[str, str]:
        return language_name(self.source), language_name(self.target)


FR_EN = Languages("fr", "en")


def languages_of(model: FilePath | ModelFolder | None) -> Languages:
    """A model's pair. One that records none is French-English. None is the bundled model."""
    folder = model if isinstance(model, ModelFolder) else ModelFolder(model or BUNDLED)
    settings = folder.info.get("settings")
    try:
        return Languages.of(settings.get("languages", FR_EN) if type(settings) is dict else FR_EN)
    except SmtError as error:
        raise ModelError(f"{folder.path}: in model.json, {error}") from None


def language_code(tag: str | None) -> str:
    """`fr` for `fr-CA`, `fr_FR.UTF-8` or `fr@euro`. It is empty if there is no tag."""
    return re.split("[-_@.]", (tag or "").lower())[0]


def spelling_of(tag: str | None) -> Spelling | None:
    """The spelling that a tag such as `en-GB` or `en_US.UTF-8` asks for, if it asks for one."""
    language, *rest = re.split("[-_@.]", (tag or "").lower())
    regions = (_REGIONS[each] for each in rest if language == "en" and each in _REGIONS)
    return next(regions, None)


def spelled_tag(code: str, spelling: str | None) -> str:
    return f"{code}-{spelling.upper()}" if spelling else code


def language_name(code: str) -> str:
    """In English, or else the code itself."""
    return _SPELLINGS[code].split()[0] if code in _SPELLINGS else _name_in("en", code)


def is_unspaced(code: str) -> bool:
    """Whether the language is written with no spaces between its words."""
    return script_of(code) in _UNSPACED


@lru_cache(maxsize=64)
def language_named(name: str, languages: Languages = FR_EN) -> str | None:
    """Which of the two codes a name means, such as `FR-ca`, `fr-x-legal`, `eng` or `Français`."""
    name = composed(name.strip()).lower()
    base = match[1] if (match := _NAMED.fullmatch(name)) else name
    return next((code for code in languages if base in _spellings(code, languages)), None)


@cache
def _spellings(code: str, languages: Languages) -> frozenset[str]:
    """Its codes, and its names in English, French and either language of the pair."""
    names = {code, *_SPELLINGS.get(code, "").split()}
    if not _SPELLINGS.keys() >= set(languages):
        names |= {_name_in(each, code) for each in (*_SPELLINGS, *languages)}
        names |= {alias for alias, short in _table("language_aliases").items() if short == code}
    return frozenset(map(str.lower, names))


def _shortest(code: str) -> str:
    short = _table("language_aliases").get(code, code)
    return short if len(short) == 2 else code


def script_of(code: str) -> str:
    """The ISO 15924 code of the language's usual script."""
    likely = "" if code in _SPELLINGS else _table("likely_subtags").get(code, "")
    return likely.split("_")[1] if likely else "Latn"


def _name_in(language: str, code: str) -> str:
    from babel import Locale, localedata

    return str(Locale(language).languages.get(code, code)) if localedata.exists(language) else code


def _table(name: str) -> dict[str, str]:
    from babel.core import get_global

    return get_global(name)  # type: ignore[arg-type, return-value]
