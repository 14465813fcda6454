"""The rules of English."""

from smt.languages.english.negation import negations
from smt.languages.english.spans import find
from smt.languages.english.writing import cardinal, ordinal, write
from smt.languages.meaning import Kind
from smt.languages.record import Facts, Polarity, Rules, fact_table
from smt.text.patterns import lazy_pattern

_POLAR_WORDS = {
    Polarity.NOT: "not n't no never nothing nobody no-one none cannot neither nor nowhere without "
    "unable hardly scarcely barely non nope",
    Polarity.ANY_MORE: "longer anymore further again",
    Polarity.PREFIX: "not n't non never",
    Polarity.MORE: "more",
    Polarity.BEFORE_MORE: "no any nothing anything",
    Polarity.ONLY: "only just but merely solely simply alone exclusively mere purely sole barely",
    Polarity.IMPLIED: "fail fails failed failing failure lack lacks lacked lacking refuse refuses "
    "refused refusing refusal deny denies denied absent absence little few rarely seldom avoid "
    "avoiding prevent ignore ignored ignoring neglect neglected wrong free zero unless instead "
    "rather regardless yet missing excluding devoid prohibited forbidden against stop stopped "
    "cease ceased",
}
_POLARITY = {
    word: Polarity(sum(each for each, known in _POLAR_WORDS.items() if word in known.split()))
    for words in _POLAR_WORDS.values()
    for word in words.split()
}
_NONE = Polarity.NONE
_NEGATIVE_PREFIXES = "no", "un", "dis", "in", "im", "il", "ir"
_NEGATIVE_SUFFIXES = "less", "lessly", "lessness", "-free", "n't"
# Words that an affix negates, such as `unsafe` and `homeless`, but not `under` or `inform`.
_NEGATIVE_FORM = lazy_pattern(
    r"non-?\w{3,}.*|no-.+|.+-free|\w{3,}less(?:ly|ness)?"
    r"|un(?!der(?!e[dm]|iv)|i(?:t|on|v|f|q|l|s)|til|cle|animo)[\w-]{3,}"
    r"|dis(?:a[bdfgllp]|b[ae]l|co(?:mf|n[nt])|hon|in|l[io]|o[br]|pl(?:ea)"
    r"|qual|re[gs]|s[ai][tm]|tru)\w+"
    r"|(?:i[nm]|il(?=l)|ir(?=r))(?!ter[cnp]|nov|form|fluen|vest|dust|divid|dic"
    r"|ten[dst]|stan|stit|tell|portan|plem|cid|ven|ci[dt]|clu|her|iti|ves|migra|prov|gred|habit|tern|ferr)"
    r"\w{2,}(?:[ai]bl[ey]|bility|[ae]nt(?:ly)?|ate(?:ly)?|al(?:ly)?|ive"
    r"|ect(?:ly)?|ete|lid|lar|ure|ite)"
)
_OFFICES = (  # titles that follow `Mr.` and are no names
    "speaker chair chairman chairwoman chairperson president minister secretary commissioner "
    "ambassador mayor justice governor premier prime deputy acting vice-president"
)
_NOT_NEGATIVE = frozenset(["nevertheless", "nonetheless", "immediate", "immediately"])


def _polarity(word: str) -> Polarity:
    # This runs on the whole vocabulary, so a quick test of affixes comes before the pattern.
    has_affix = word.startswith(_NEGATIVE_PREFIXES) or word.endswith(_NEGATIVE_SUFFIXES)
    if not has_affix or word in _POLARITY:
        return _POLARITY.get(word, _NONE)
    if word.endswith("n't"):
        return Polarity.NOT
    is_negative = word not in _NOT_NEGATIVE and _NEGATIVE_FORM.fullmatch(word)
    return Polarity.IMPLIED if is_negative else _NONE


def _with_plural(*words: str) -> str:
    return " ".join(f"{word} {word}s" for word in words)


_CURRENCIES = "dollar euro franc yen yuan rupee peso forint zloty dinar dirham"
_FACTS = fact_table(
    stated={
        **{str(n): cardinal(n) + f" {ordinal(n)}" * (n > 2) for n in range(2, 100)},
        **{currency: _with_plural(currency) for currency in _CURRENCIES.split()},
        "rouble": _with_plural("rouble", "ruble"),
        "pound": "pounds",
        "100": _with_plural("hundred"),
        "1000": _with_plural("thousand"),
        "1000000": _with_plural("million"),
        "1000000000": _with_plural("billion"),
        "1000000000000": _with_plural("trillion"),
        "percent": "percent",
        "clock": "a.m. p.m. o'clock",
        "km": "km " + _with_plural("kilometre", "kilometer"),
        "m": "metre metres",
        "cm": "cm " + _with_plural("centimetre", "centimeter"),
        "mm": _with_plural("millimetre", "millimeter"),
        "kg": "kg " + _with_plural("kilo", "kilogram"),
        "g": _with_plural("gram"),
        "mg": "mg " + _with_plural("milligram"),
        "l": _with_plural("litre", "liter"),
        "ml": "ml " + _with_plural("millilitre", "milliliter"),
        "ha": _with_plural("hectare"),
        "tonne": _with_plural("tonne"),
        "mile": "miles",
    },
    allowed={
        "0": "zero nil no nothing",
        "1": "one a an first once single",
        "2": "second both twice couple double pair either another twofold secondly",
        "3": "thirds triple thirdly threefold",
        "4": "quarter quarters",
        "8": "week",
        "10": "decade decades tens",
        "12": "dozen dozens noon midnight",
        "15": "fortnight",
        "100": "century cent hundredth",
        "percent": "cent percentage",
        "cent": "cent cents penny",
        "euro": "eurozone",
        "pound": "pound sterling lb lbs",
        "mile": "mile",
        "m": "m meter meters",
        "mm": "mm",
        "g": "g",
        "l": "l",
        "ha": "ha",
        "tonne": "ton tons",
    },
)


def _word_facts(word: str) -> Facts:
    if word in _FACTS or "-" not in word:
        return _FACTS.get(word, Facts())
    parts = [_FACTS.get(part, Facts()) for part in word.split("-")]  # three-year
    return Facts(*(frozenset().union(*side) for side in zip(*parts, strict=True)))


_STAND_INS: dict[Kind, tuple[str, str]] = {
    **dict.fromkeys(["number", "phone"], ("20", "20")),
    **dict.fromkeys(["code", "path"], ("b", "b")),
    **dict.fromkeys(["mention", "placeholder"], ("paul", "paul")),
    "percent": ("%", "20 %"),
    "ordinal": ("third", "third"),
    "measure": ("kilometres", "20 kilometres"),
    "money": ("$", "$ 20 million"),
    "time": ("noon", "2 p.m."),
    "date": ("monday", "april 1"),
    "decade": ("1980s", "1980s"),
    "era": ("ad", "ad"),
    "numero": ("2", "no ."),
    "address": ("canada", "canada"),
    "entity": ("and", "and"),
}

RULES = Rules(
    "en",
    find=find,
    negations=negations,
    offices=frozenset(_OFFICES.split()),
    titles=frozenset(["mr.", "mrs.", "ms.", "dr.", "mr", "mrs", "ms", "dr"]),
    write=write,
    polarity=_polarity,
    negators={
        "plain": "not",
        "no longer": "no longer",
        "only": "only",
        "privative": "without",
        "prefix": "not",
        "answer": "no",
    },
    word_facts=_word_facts,
    stand_ins=_STAND_INS,
)
