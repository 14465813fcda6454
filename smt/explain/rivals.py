"""The options that a translation used, and by how much each beat the others for its French."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from smt.search.derivation import Derivation
from smt.search.rescore import Choice
from smt.translate.forcing import FORCED_BEAM, widened
from smt.translate.pipeline import Pipeline
from smt.translate.senses import deciding_word
from smt.translate.source import SourceSentence
from smt.translate.translation import Trail, Translation

_RIVALS = 5
_NOISE = 1e-4  # of sums in single precision


class Rival(NamedTuple):
    """Other English for a phrase. Whatever is positive favours the chosen English."""

    english: list[str]  # before the capitalizer
    margin: float  # the translation's score, less its score with this in the phrase's place
    features: dict[str, float]  # the margin by feature: weight × difference in value
    reasons: dict[str, float]  # the same in plain words, the greatest first


class PhraseChoice(NamedTuple):
    french: list[str]
    english: list[str]
    french_positions: list[int]
    english_positions: list[int]
    rivals: list[Rival]  # the nearest first


class Replay(NamedTuple):
    """One sentence of a translation, found again by its trail."""

    trail: Trail
    source: SourceSentence
    derivation: Derivation
    choices: list[Choice]


def replay(pipeline: Pipeline, trail: Trail) -> Replay:
    (source,), decoder = pipeline.analyze([(1, trail.sentence)]), pipeline.decoder
    source = replace(source, constraints=[*source.constraints, *trail.learned])
    if trail.is_forced:
        source, decoder = widened(source, decoder), pipeline.with_search(beam=FORCED_BEAM).decoder
    source = source.settled(decoder)  # the attempt whose options the path refers to
    rescorer = decoder.rescorer(source, *decoder.options(source))
    return Replay(trail, source, rescorer.read(trail.options), rescorer.choices(trail.options))


def phrase_choices(pipeline: Pipeline, found: Replay, t: Translation) -> Iterator[PhraseChoice]:
    """Those of one sentence of a translation, in English order."""
    (trail, source, derivation, choices), decoder = found, pipeline.decoder
    synthesizer, starting = replace(pipeline.synthesizer, capitalizer=None), defaultdict(list)
    for constraint in source.constraints:
        if constraint.english:
            starting[constraint.start].append(constraint)

    # A span is one word of the search, but may be several tokens; and a tag is in no step.
    step_of = {i: s for s, (_, _, own, _) in enumerate(derivation.steps) for i in own}
    places: list[list[int]] = [[] for _ in choices]
    for i, token in enumerate(synthesizer.tokens(source, derivation, derivation.english)[0]):
        if token.words:
            places[step_of[token.words.start]].append(trail.english_start + i)

    for s, (choice, own) in enumerate(zip(choices, places, strict=True)):
        js = sorted({trail.french_start + j for j in source.tokens_of(choice.french)})
        french, english = [t.french[j] for j in js], [t.english[i] for i in own]
        bare = replace(
            source, inline_marks=[], constraints=[c for j in choice.french for c in starting[j]]
        )
        seen, rivals = {" ".join(english).lower()}, list[Rival]()
        for other, terms in sorted(choice.rivals, key=lambda rival: rival[1].sum()):
            words = [token.text for token in synthesizer.tokens(bare, other, other.english)[0]]
            if (key := " ".join(words).lower()) not in seen:
                seen.add(key)
                named = zip(decoder.names, terms.tolist(), strict=True)
                features = {name: term for name, term in named if abs(term) > _NOISE}
                meanings = decoder.meanings
                if term := features.get("sense_context"):
                    favoured = (derivation, s) if term > 0 else (other, 0)
                    if clue := deciding_word(pipeline.models, source, *favoured):
                        meanings = meanings | {"sense_context": f'fits "{clue}"'}
                reasons = in_plain_words(features, meanings)
                rivals.append(Rival(words, float(terms.sum()), features, reasons))
            if len(rivals) == _RIVALS:
                break
        yield PhraseChoice(french, english, js, own, rivals)


def in_plain_words(terms: Mapping[str, float], meanings: Mapping[str, str]) -> dict[str, float]:
    """Features with the same meaning are added together."""
    sums: dict[str, float] = defaultdict(float)
    for name, term in terms.items():
        sums[meanings.get(name, name)] += term
    return dict(sorted(sums.items(), key=lambda item: -item[1]))
