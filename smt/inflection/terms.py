"""The forms of a glossary's English term, from LemmInflect, which has rules for unknown words."""

from collections.abc import Callable

from smt.inflection.paradigms import VERB, Paradigms

Words = tuple[str, ...]
Count = Callable[[str], int]  # how often the model saw an English word

VERB_TAGS = "VB", "VBZ", "VBD", "VBN", "VBG"  # Penn's, by slot
_AFTER_HEAD = frozenset(["of", "for", "in", "on", "to", "at", "by", "with", "under", "per", "("])
_STAND_INS = "show", "take", "give", "see"  # common verbs whose five forms differ
_FAMILIAR = 20
_UNCOUNTABLE = 30  # the singular of such a noun is so many times commoner than its plural


def is_noun(term: Words) -> bool:
    lemmas = _lemmas(term[_head(term)])
    return term[0] != "to" and ("NOUN" in lemmas or not lemmas)


def is_verb(term: Words) -> bool:
    return term[0] == "to" or "VERB" in _lemmas(term[0])


def plural(term: Words, count: Count) -> Words:
    """`Bill of lading` gives `bills of lading`. `Software` and `specifications` stay."""
    k = _head(term)
    word, lemmas = term[k], _lemmas(term[k])
    forms = (f"{word}s", word) if word.isupper() else _inflections(word, "NOUN").get("NNS", [word])
    is_plural = word not in lemmas.get("NOUN", [word]) if lemmas else word.endswith("s")
    n_plurals = count(forms[0]) + word.isupper()
    is_uncountable = word in forms and n_plurals * _UNCOUNTABLE < count(word)
    if is_plural or is_uncountable or not word[-1].isalpha():
        return term
    return (*term[:k], forms[0], *term[k + 1 :])


def verb_forms(term: Words, paradigms: Paradigms, count: Count) -> list[tuple[Words, Words]]:
    """By slot, as the models see it and as it is printed. A common verb stands in for a rare."""
    term = term[term[0] == "to" and len(term) > 1 :]
    k = int(len(term) > 1 and term[0].endswith("ly") and not is_verb(term))  # `fully automate`
    verb, found = term[k], _inflections(term[k], "VERB")
    found.setdefault("VBN", found.get("VBD", (verb,)))
    seen = printed = tuple(found.get(tag, (verb,))[0] for tag in VERB_TAGS)
    for word in (verb,) * (count(verb) >= _FAMILIAR) + _STAND_INS:
        if (known := paradigms.find(word, VERB)) and known[0].forms[0] == word:
            seen = known[0].forms
            printed = seen if word == verb else printed
            break
    pairs = [(a or b or verb, b or verb) for a, b in zip(seen, printed, strict=False)]
    before, after = term[:k], term[k + 1 :]
    return [((*before, a, *after), (*before, b, *after)) for a, b in pairs]


def _head(term: Words) -> int:
    """A noun phrase's head is its last word before any preposition."""
    return next((k for k, word in enumerate(term[1:]) if word in _AFTER_HEAD), len(term) - 1)


def _lemmas(word: str) -> dict[str, Words]:
    from lemminflect import getAllLemmas

    return dict(getAllLemmas(word))


def _inflections(word: str, tag: str) -> dict[str, Words]:
    """Of a hyphenated word, the last part is inflected."""
    from lemminflect import getAllInflections, getAllInflectionsOOV

    stem, hyphen, last = word.rpartition("-")
    found = getAllInflections(last, tag) or getAllInflectionsOOV(last, tag)
    return {name: tuple(stem + hyphen + form for form in forms) for name, forms in found.items()}
