"""Put a sentence's units through the model's steps of analysis, and move its constraints along."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from smt.french.analysis import Analysis
from smt.french.constructions import constructions
from smt.french.lefff import Word
from smt.french.verb_groups import is_tense
from smt.inflection.paradigms import BASE, PARTICIPLE, PAST
from smt.languages.record import Negation
from smt.search.constraints import Constraint, Rendering
from smt.translate.glossary import Match
from smt.translate.units import Unit, Units

# A tense's English, which synthesis makes agree. "Do" stands only before "not" or a subject.
_AUXILIARIES = dict.fromkeys(["present", "imperative"], "do") | {"since": "have"}
_AUXILIARIES |= dict.fromkeys(["perfect", "past", "imperfect"], "did") | {"pluperfect": "had"}
_AUXILIARIES |= {"future": "will", "future-perfect": "will have", "let-us": "let us"}
_AUXILIARIES |= {"conditional": "would", "conditional-perfect": "would have"}
_THIRD_PERSON = {"do": "does", "have": "has"}
_NOW = "present", "imperative"
_PARTICLES = "away", "back", "down", "off", "out", "up"  # which follow a pronoun: "back it up"
_OBJECTS = {"-le": "it him", "-la": "it her", "-l'": "it him her", "-les": "them"}


class Tagged(NamedTuple):
    """A sentence's units, with the analysis of each. The negations count units too."""

    found: Units
    words: list[Word]
    negations: list[Negation]


def made_regular(sentence: Tagged, analysis: Analysis) -> Tagged:
    """Words that a constraint covers are shown to the steps as foreign, and so stay."""
    found, words, negations = sentence
    fixed = {u for each in found.constraints for u in each.positions if words[u].tag != "PUNCT"}
    words = [w._replace(text=found.units[w.origin].text) if w.origin in fixed else w for w in words]
    shown = [Word(w.text, "X", origin=w.origin) if w.origin in fixed else w for w in words]
    regular = [words[w.origin] if w.origin in fixed else w for w in analysis.regular(shown)]
    # The verb of a glossary's term stands for all of the term.
    others = {t for verb in found.verbs for t in verb.others or ()}
    regular = [w for w in regular if found.units[w.origin].tokens.start not in others]

    origins = [word.origin for word in regular]
    at, passed, constraints = {u: j for j, u in enumerate(origins)}, sorted(origins), []
    for each in found.constraints:
        start = at.get(each.start, 0) if each.positions else 0
        positions = range(start, start + len(each.positions))
        if origins[start : positions.stop] != list(each.positions):
            return sentence  # a user's step broke up a number or a term, which matters more
        walls = tuple(bisect_left(passed, wall) for wall in each.walls)
        constraints.append(replace(each, positions=positions, walls=walls))
    moved = [
        each._replace(carrier=at.get(each.carrier, kept[0]), positions=tuple(kept))
        for each in negations
        if (kept := sorted(at[u] for u in each.positions if u in at))
    ]
    units = [Unit(word.text, found.units[word.origin].tokens) for word in regular]
    constraints += _verb_terms(found.verbs, regular, units)
    return Tagged(replace(found, units=units, constraints=constraints), regular, moved)


def _verb_terms(verbs: list[Match], words: list[Word], units: list[Unit]) -> Iterator[Constraint]:
    """A term's verb gets the plain English of its tense, since no phrase has seen them together.

    Its unit grows to the words of the term that follow it.
    """
    last = {unit.tokens.start: j for j, unit in enumerate(units)}  # a lemma follows its tense
    tenses = {each.start: each for each in tense_rules(words, "en")} if verbs else {}
    for tokens, english, rest in verbs:
        if (j := last.get(tokens.start)) is None:
            continue
        k = next((k for k in reversed(range(j)) if words[k].tense), -1)
        if k in tenses and english[BASE].words[0] != "be":  # which takes no "do"
            yield replace(tenses[k], mode="only")
            for n in (n for n in range(k, j) if words[n].text.lower() in ("pas", "point")):
                yield Constraint("tense", range(n, n + 1), (Rendering(("not",), None),), "only")
            if auxiliaries := tenses[k].english[0].words:
                english = (english[PARTICIPLE if auxiliaries[-1].startswith("ha") else BASE],)
            else:
                english = english[:PAST] if words[k].lemma in _NOW else (english[PAST],)
        (*verb, particle), after = english[0].words, words[j + 1].text if words[j + 1 :] else ""
        if verb and particle in _PARTICLES and after in _OBJECTS:
            own = (Rendering((pronoun, particle), None) for pronoun in _OBJECTS[after].split())
            yield Constraint("tense", range(j + 1, j + 2), tuple(own), "only")
            english = tuple(Rendering(e.words[:-1], e.printed and e.printed[:-1]) for e in english)
        yield Constraint("term", range(j, j + 1), tuple(dict.fromkeys(english)), "only")
        end = next(t for t in count(tokens.stop) if t not in (rest or ()))
        units[j] = units[j]._replace(tokens=range(tokens.start, end))


def tense_rules(words: Sequence[Word], target: str) -> Iterator[Constraint]:
    """Plain English for each tense, to compete with the models' options.

    Phrases can voice a tense or swallow it, but only beside words that they were seen with.
    """
    for j, word in enumerate(words):
        if is_tense(word) and word.lemma in _AUXILIARIES:
            is_negated = any(each.text.lower() in ("pas", "point") for each in words[j + 1 : j + 3])
            english = _AUXILIARIES[word.lemma]
            if english in ("do", "did") and not (is_negated or "?" in word.text):
                english = ""
            english = _THIRD_PERSON.get(english, english) if "-s" in word.text else english
            rendering = Rendering(tuple(english.split() if target == "en" else ()), printed=None)
            yield Constraint("tense", (j,), (rendering,))


def with_constructions(words: Sequence[Word], given: list[Constraint]) -> list[Constraint]:
    """Each takes the place of what was offered for its word. Synthesis may inflect a verb's."""
    ruled = {j for each in given if each.fixes_english for j in each.positions}
    for j, english in constructions(words):
        if j not in ruled:
            own = tuple(Rendering(tuple(each.split()), printed=None) for each in english)
            kind = "tense" if words[j].tense else "construction"
            given = [c for c in given if c.mode != "offered" or [*c.positions] != [j]]
            given.append(Constraint(kind, (j,), own, "required" if english[0] else "only"))
    return given
