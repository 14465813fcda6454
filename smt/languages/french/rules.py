"""The rules of French."""

from collections.abc import Iterator

from smt.languages.french import numbers, spans
from smt.languages.french.mending import mend
from smt.languages.french.negation import negations
from smt.languages.french.writing import write
from smt.languages.meaning import Kind
from smt.languages.record import Facts, Polarity, Rules, fact_table
from smt.text.patterns import lazy_pattern

_FEMININE = "e|[nltsfv]e|ère|euse|t?rice|ice|ive|ienne|enne|elle|esse"
_INCLUSIVE = lazy_pattern(
    rf"(?i)(?<=\p{{L}}{{2}})(?:[·•⋅‧∙](?:{_FEMININE}|ale)(?:[·•⋅‧∙.]?s)?"
    rf"|\((?:{_FEMININE}|x)?s?\)(?<!\(\))(?:\(s\)|s)?"
    rf"|([.-])(?:{_FEMININE})\1s|(?<=[éiutdl])[.-]e|(?<=[éiut])-es(?<!qui-es)|(?<=é|ant|ent)\.es)"
    r"(?![\w'-]|\.\w)"
)
_MAY_BE_INCLUSIVE = lazy_pattern(r"[·•⋅‧∙]|\w[(]|(?i:[.-](?:e|es|s)\b)")
_NEGATIVE_PREFIX = lazy_pattern(
    r"(?:non-|dés(?=[aeéiouh])|dé(?!montr)|mal|mé|in|im(?=[bmp])|il(?=l)|ir(?=r))-?(\w{4,})"
)
_TITLES = "m. mm. mme mme. mlle mlle. dr dr. me pr monsieur madame mademoiselle docteur"

_FACTS = fact_table(
    stated={
        **numbers.CURRENCIES,
        "franc": "",
        "1000000": "million millions",
        "1000000000": "milliard milliards",
        "1000000000000": "billion billions",
        "km": "km kilomètre kilomètres",
        "m": "mètre mètres",
        "cm": "cm centimètre centimètres",
        "mm": "millimètre millimètres",
        "kg": "kg kilo kilos kilogramme kilogrammes",
        "g": "gramme grammes",
        "mg": "mg milligramme milligrammes",
        "l": "litre litres",
        "ml": "ml millilitre millilitres",
        "ha": "hectare hectares",
        "tonne": "tonne tonnes",
    },
    allowed={
        "0": "nul nulle aucun aucune rien néant",
        "1": "un une premier première premiers premières seul seule unique",
        "2": "second seconde seconds secondes deuxième double doubler couple paire quinzaine",
        "3": "tiers tierce triple trimestre trio troisièmement",
        "4": "quart quarts quatrièmement",
        "5": "quinquennal quinquennat cinquièmement",
        "6": "semestre",
        "9": "neuf",
        "10": "dizaine dizaines décennie décennies",
        "12": "douzaine douzaines dizaine dizaines midi minuit",
        "15": "quinzaine",
        "20": "vingtaine",
        "30": "trentaine demi-heure demie",
        "40": "quarantaine",
        "50": "cinquantaine moitié",
        "60": "soixantaine",
        "100": "cent cents centaine centaines centenaire siècle",
        "1000": "mille millier milliers millénaire",
        "percent": "cent p. pourcent pourcentage",
        "cent": "cent cents sou sous centime centimes",
        "dollar": "piastre piastres huard",
        "pound": "livre livres sterling",
        "franc": "franc francs",
        "mile": "mille milles mile miles",
        "clock": "h heure heures matin soir après-midi midi minuit",
        "m": "m",
        "mm": "mm",
    },
)


def _word_facts(word: str) -> Facts:
    if word in _FACTS:
        return _FACTS[word]
    values = set()
    whole = numbers.spelled_value(word)
    for part in word.split("-") if whole is None else [word]:
        is_ordinal = part.endswith(("ième", "ièmes"))
        read = numbers.ordinal_value if is_ordinal else numbers.spelled_value
        if (value := read(part)) is not None:
            values.add(str(value))
    if word.endswith(("ième", "ièmes")) and (whole := numbers.ordinal_value(word)):
        values = {str(whole)}
    return Facts(frozenset(values if whole is not None else ()), frozenset(values))


def _inclusive_endings(line: str) -> Iterator[tuple[int, int, str]]:
    """`Étudiant·e·s` reads as `étudiants`, and `local(e)s` as `locaux`."""
    for match in _INCLUSIVE.finditer(line) if _MAY_BE_INCLUSIVE.search(line) else ():
        start, ending = match.start(), ""
        stem = line[start - 2 : start].lower()
        if match[0].lower().rstrip(")").endswith(("s", "x")) and stem[-1] not in "sxz":
            ending = {"al": "aux", "au": "aux", "eu": "eux"}.get(stem, f"{stem}s")
        ending = ending or stem
        cased = ending.upper() if line[start - 1].isupper() else line[start - 2] + ending[1:]
        yield start - 2, match.end(), cased


def _opposite(word: str) -> str | None:
    match = _NEGATIVE_PREFIX.fullmatch(word)
    return match[1] if match else None


_NOT = "pas jamais rien personne aucun aucune nul nulle nullement aucunement guère ni non sans"
_POLARITY = {
    **dict.fromkeys(_NOT.split(), Polarity.NOT),
    **dict.fromkeys(["ne", "n'"], Polarity.BEFORE_MORE),
    "plus": Polarity.ANY_MORE,
}
_STAND_INS: dict[Kind, tuple[str, str]] = {
    **dict.fromkeys(["number", "phone"], ("20", "20")),
    **dict.fromkeys(["code", "path"], ("b", "b")),
    **dict.fromkeys(["mention", "placeholder"], ("paul", "paul")),
    "percent": ("%", "20 %"),
    "ordinal": ("troisième", "troisième"),
    "measure": ("kilomètres", "20 kilomètres"),
    "money": ("$", "20 millions de dollars"),
    "time": ("midi", "14 heures"),
    "date": ("lundi", "1er avril"),
    "decade": ("80", "années 80"),
    "era": ("environ", "environ"),
    "numero": ("no", "no"),
    "address": ("internet", "internet"),
    "entity": ("et", "et"),
}

RULES = Rules(
    "fr",
    find=spans.find,
    respellings=_inclusive_endings,
    negations=negations,
    opposite=_opposite,
    comparatives=frozenset(["plus", "moins", "davantage"]),
    titles=frozenset(_TITLES.split()),
    write=write,
    polarity=lambda word: _POLARITY.get(word, Polarity.NONE),
    negators={"plain": "pas", "no longer": "plus", "privative": "sans"},
    negation_needs={"no longer": (Polarity.NOT | Polarity.BEFORE_MORE, Polarity.ANY_MORE)},
    negation_reach=2,  # `do not know` is `ne sais pas`
    mend=mend,
    stand_ins=_STAND_INS,
    word_facts=_word_facts,
)
