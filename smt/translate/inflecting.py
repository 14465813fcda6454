"""Put derivations through the model of inflection, which may not change what a rule has fixed."""

from collections.abc import Sequence
from itertools import starmap

from smt.inflection.model import Inflection, Inflector, Linked
from smt.search.derivation import Derivation
from smt.translate.printing import rule_positions
from smt.translate.source import SourceSentence

_INFLECTED = "tense", "gloss", "dictionary", "learned", "negator"  # kinds of constraint


def verdicts_on(
    inflector: Inflector, found: Sequence[tuple[SourceSentence, Derivation]]
) -> list[list[Inflection]]:
    verdicts = inflector.inflect(starmap(_linked, found), starmap(_phrases, found))
    return [_free(*each, own) for each, own in zip(found, verdicts, strict=True)]


def inflected(derivation: Derivation, inflections: list[Inflection]) -> Derivation:
    english = list(derivation.english)
    for each in inflections:
        if each.word != each.was:
            english[each.position] = each.word
    return derivation._replace(english=english)


def _linked(source: SourceSentence, derivation: Derivation) -> Linked:
    return source.readings, [word.lower() for word in derivation.english], derivation.links


def _phrases(source: SourceSentence, derivation: Derivation) -> list[set[int]]:
    """For each English word, the French of its phrase pair. A rule or a stand-in saw none."""
    same = {j for j, w in enumerate(source.readings) if w.text.lower() == source.words[j]}
    steps = (
        (set() if rule else same & {*range(a, b)}, own) for a, b, own, rule in derivation.steps
    )
    return [french for french, own in steps for _ in own]


def _free(
    source: SourceSentence, derivation: Derivation, found: list[Inflection]
) -> list[Inflection]:
    """Names, numbers and copies keep their form. A user's term may take another of its own."""
    allowed = {
        i: {each.words[k] for each in rule.constraint.english}
        if rule.constraint.kind == "term"
        else ()
        for own, rule in rule_positions(source, derivation)
        if rule.constraint.kind not in _INFLECTED
        for k, i in enumerate(own)
    }
    return [each for each in found if each.word in allowed.get(each.position, [each.word])]
