"""The dictionary's entries: Lefff's forms, and of Wiktionary's glosses the likeliest."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from functools import cache

from lemminflect import getInflection

from scripts.bundling.words import replace_words
from smt.channel.lexicon import Lexicon
from smt.french.dictionary import N_FORMS, Dictionary, Entry
from smt.french.unknown import without_accents
from smt.text.normalize import normalize
from smt.translate.models import Models
from smt.translate.source import FEW_LINKS

Lemma = tuple[str, str]  # its spelling and its tag
Forms = set[tuple[str, str]]

_LEFFF_TAGS = {"nc": "NOUN", "v": "VERB", "adj": "ADJ", "adv": "ADV"}
_WIKTIONARY_TAGS = {"noun": "NOUN", "verb": "VERB", "adj": "ADJ", "adv": "ADV", "interj": "INTJ"}
_TENSES = {"F": "future", "C": "conditional", "W": "infinitive", "Y": "plain"}
_TENSES |= {"K": "past participle", "G": "present participle", **dict.fromkeys("IJT", "past")}
_HEADWORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_GLOSS = re.compile(r"[A-Za-z]+(?:[- ][A-Za-z]+)*")
_PLURAL = re.compile(r"[^aiosu]s$")
_VULGAR = {"arse", "arsehole", "ass", "asshole", "bastard", "bitch", "bollocks", "boob", "cock"}
_VULGAR |= {"crap", "cunt", "dick", "dyke", "fag", "faggot", "fuck", "fucking", "nigger", "piss"}
_VULGAR |= {"prick", "pussy", "queer", "shit", "slut", "tit", "twat", "wank", "whore"}
# A gloss with one of these has a gap to fill, or would bring a negation of its own.
_UNFIT = {"someone", "somebody", "something", "oneself", "sb", "sth", "no", "not", "never"}


def dictionary(
    lefff: Iterable[str], wiktionary: Iterable[str], spelling: Mapping[str, str], model: Models
) -> Dictionary:
    """From the lines of the two lexicons, for the words that a model lacks or has hardly seen."""
    lexicon = model[Lexicon]

    def links(word: str) -> dict[str, float]:
        if word not in model.french:
            return {}
        own = slice(*lexicon.offsets[model.french.id(word) :][:2])
        english = model.english.decode(lexicon.english[own])
        return dict(zip(english, lexicon.counts[own].tolist(), strict=True))

    counts = dict(zip(model.english.words, model.english_counts.tolist(), strict=True))
    glosses = read_glosses(wiktionary)
    return Dictionary.of(entries(read_forms(lefff), glosses, links, counts, spelling))


def read_forms(lefff: Iterable[str]) -> dict[Lemma, Forms]:
    forms = defaultdict(set)
    for line in lefff:
        form, category, lemma, morphology = line.split("\t")
        if tag := _LEFFF_TAGS.get(category):
            names = _inflections(tag, morphology)
            forms[normalize(lemma), tag].update((normalize(form).lower(), name) for name in names)
    return forms


@cache
def _inflections(tag: str, morphology: str) -> list[str]:
    """Lefff writes a verb's tenses, then its persons, then its number, as in `PS13s`."""
    if tag != "VERB":
        return ["plural" if tag == "NOUN" and morphology.endswith("p") else "plain"]
    present = ["third person"] * (is_third := "3" in morphology and morphology.endswith("s"))
    present += ["plain"] * (not is_third or "1" in morphology)
    tenses = filter(str.isupper, morphology)
    return [name for t in tenses for name in ([_TENSES[t]] if t in _TENSES else present)]


def read_glosses(wiktionary: Iterable[str]) -> dict[Lemma, list[str]]:
    glosses = defaultdict(list)
    for row in (line.split("\t") for line in wiktionary):
        french, english, tag = normalize(row[0]), row[1], _WIKTIONARY_TAGS.get(row[-1])
        is_plain = _GLOSS.fullmatch(english) and _UNFIT.isdisjoint(english.split())
        if tag and french.islower() and _HEADWORD.fullmatch(french) and is_plain:
            glosses[french, tag].append(english)
    return glosses


def entries(
    forms: Mapping[Lemma, Forms],
    glosses: Mapping[Lemma, list[str]],
    links: Callable[[str], Mapping[str, float]],
    english_counts: Mapping[str, int],
    spelling: Mapping[str, str],
) -> Iterator[Entry]:
    """One entry for each lemma that has a form with few `links`, a model's counts of its English.

    Glosses come in no useful order, and include slang. The best is the one that the lemma's other
    forms were linked to. Failing that, it is a cognate, or a known word that glosses few lemmas.
    """
    n_lemmas = Counter(gloss for own in glosses.values() for gloss in own)

    def merit(french: str, english: tuple[str, ...], linked: Counter[str]) -> float:
        gloss, words = english[0], english[0].lower().split()
        seen = min(map(sum, ([linked[w] for w in set(c)] for c in _columns(english))))
        likeness = SequenceMatcher(None, without_accents(french), gloss.lower()).ratio()
        count = min(english_counts.get(word, 0) for word in words)
        return (
            3 * math.log1p(seen)
            + 3 * max(likeness - 0.5, 0)
            + 0.4 * math.log1p(min(count, 300))
            - 0.7 * math.log(n_lemmas[gloss] or 1)
            - 3.0 * len(words)
            - 10 * (not _VULGAR.isdisjoint(words))
        )

    for (french, tag), own in glosses.items():
        own_forms = forms.get((french, tag)) or _regular_forms(french, tag)
        found = [links(form) for form in sorted({form for form, _ in own_forms})]
        if min(sum(each.values()) for each in found) <= FEW_LINKS:
            linked = sum(map(Counter, found), Counter[str]())
            candidates = [
                tuple(replace_words(_inflected(gloss, tag, english_counts), spelling))
                for gloss in own
            ]
            yield Entry(tag, own_forms, max(candidates, key=lambda e: merit(french, e, linked)))


def _columns(english: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """For each word of a gloss, its spellings in all the forms."""
    return zip(*(form.lower().split() for form in english), strict=False)


def _regular_forms(french: str, tag: str) -> Forms:
    """For a lemma that Lefff lacks."""
    forms = {(french, "infinitive" if tag == "VERB" else "plain")}
    if tag == "NOUN" and french[-1] not in "sxz":
        forms.add((french + ("x" if french.endswith("eau") else "s"), "plural"))
    if tag == "ADJ":
        endings = ["s"] if french.endswith("e") else ["s", "e", "es"]
        forms.update((french + ending, "plain") for ending in endings)
    return forms


def _inflected(gloss: str, tag: str, counts: Mapping[str, int]) -> tuple[str, ...]:
    """A verb inflects its first word, and a noun its last before any `of`."""
    words = gloss.split()
    if tag not in ("NOUN", "VERB"):
        return (gloss,) * N_FORMS
    head = 0 if tag == "VERB" else max([*words, "of"].index("of") - 1, 0)
    before, hyphen, word = words[head].rpartition("-")

    def form(penn_tag: str) -> str:
        new = max(_spellings(word, penn_tag), key=lambda each: counts.get(each, 0))
        return " ".join([*words[:head], before + hyphen + new, *words[head + 1 :]])

    if tag == "NOUN":
        return gloss, form("NNS"), gloss, gloss, gloss
    return gloss, *map(form, ("VBZ", "VBD", "VBN", "VBG"))


@cache
def _spellings(word: str, penn_tag: str) -> tuple[str, ...]:
    """LemmInflect offers `fruit` as a plural beside `fruits`, and would make `signses`."""
    if penn_tag == "NNS" and _PLURAL.search(word):
        return (word,)
    first, *others = getInflection(word, penn_tag) or [word]
    return first, *(each for each in others if each[-2:] == first[-2:])
