"""Forced decoding: the best derivation of a given English (Germann et al. 2001).

The search is the usual one, but with a very wide beam, and only the options that occur in the
English. Texts are compared as runs of letters, runs of digits and single marks. So case, spacing
and the cuts between tokens do not matter, and the search decides none of them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import regex

from smt.base.errors import SmtError
from smt.inflection.model import Inflector
from smt.inflection.paradigms import CLOSED, NOUN, VERB
from smt.scorers.forced import ANYWHERE, NOWHERE
from smt.search.constraints import Constraint, Rendering
from smt.search.decoder import Decoder
from smt.search.derivation import Derivation
from smt.text.normalize import normalize
from smt.translate.joining import joined
from smt.translate.option_text import Words, spell
from smt.translate.pipeline import Pipeline
from smt.translate.source import SourceSentence
from smt.translate.translation import Trail, Translation

FORCED_BEAM = 5_000
MAX_FORCED = 500  # tokens on either side
# The only token that is joined to a word letter to letter is n't.
_ATOM = regex.compile(r"[\p{L}\p{M}]+?(?=[nN]'[tT]\b|[^\p{L}\p{M}]|$)|\d+|\S")
_PUNCTUATION = regex.compile(r"[^\w\s]")  # a sentence may end after any
Match = tuple[int, int, int]  # where in the English it begins, its length, and the option


def force(pipeline: Pipeline, french: str, english: str) -> Translation | None:
    """The best derivation of the English. Each French sentence takes its share of it in turn."""
    sources = pipeline.analyze(pipeline.split((1, french)))
    wide = pipeline.with_search(beam=FORCED_BEAM)
    if (size := max(sum(len(s.words) for s in sources), len(_atoms(english)))) > MAX_FORCED:
        raise SmtError(f"forced decoding takes {MAX_FORCED} tokens a side, not {size:,}; split it")
    stops = [match.end() for match in _PUNCTUATION.finditer(english)]
    # The best translation of the sentences so far, by how much of the English it has used.
    ways: dict[int, list[Translation]] = {0: []}
    for source in sources:
        widest, longer = widened(source, pipeline.decoder), defaultdict(list)
        for start, before in ways.items():
            for end in [len(english)] if source is sources[-1] else stops:
                if end >= start and (own := _forced(pipeline, wide, widest, english[start:end])):
                    longer[end].append([*before, own])
        ways = {
            end: max(own, key=lambda way: sum(t.score for t in way)) for end, own in longer.items()
        }
    return joined(ways[len(english)], french) if ways else None


def _forced(
    pipeline: Pipeline, wide: Pipeline, source: SourceSentence, english: str
) -> Translation | None:
    search = partial(_derivation, wide.decoder, source, english, not pipeline.setup.tokenized)
    synthesizer = pipeline.synthesizer
    if found := search(str):
        (target,) = synthesizer.synthesize([(source, found)], inflect=False)
    elif synthesizer.inflector and (found := search(partial(_lemma, synthesizer.inflector))):
        # The search has those words only in other forms, which synthesis must turn into these.
        (target,) = synthesizer.synthesize([(source, found)])
        if _atoms(target.translation.text) != _atoms(english):
            return None
    else:
        return None
    target = target._replace(translation=_as_given(target.translation, english))
    (target,) = pipeline.plugins.rerank([target], pipeline.weights)
    trail = Trail(pipeline.name, source.line.raw, found.options, is_forced=True)
    return replace(target.translation, _trail=(trail,))


def _lemma(inflector: Inflector, word: str) -> str:
    """The same for the words that synthesis may put in one another's place."""
    if any(word in CLOSED[kind].forms for kind in ("subject", "object", "possessive", "reflexive")):
        return "it"
    found = inflector.paradigms.find(word, VERB) or inflector.paradigms.find(word, NOUN)
    return found[0].forms[0] if found else "a" if word == "an" else word


def widened(source: SourceSentence, free: Decoder) -> SourceSentence:
    """Add the free search's fallbacks and copies, which a wider search might not offer."""
    attempt = source.settled(free)
    rules = free.options(attempt)[1] if source.words else []
    copies = [rule.constraint for rule in rules if rule.constraint.kind == "copy"]
    return replace(attempt, constraints=attempt.constraints + copies)


def _derivation(
    decoder: Decoder, source: SourceSentence, english: str, is_raw: bool, key: Callable[[str], str]
) -> Derivation | None:
    """Two words match if they have the same `key`."""
    target = _atoms(english)
    for mark in source.inline_marks:  # they are put back after the search
        own = _atoms(mark.text)
        at = next((i for i in range(len(target)) if target[i : i + len(own)] == own), None)
        if at is None:
            return None
        target = target[:at] + target[at + len(own) :]
    if not source.words:
        return None if target else decoder.decode(source)[0]

    options, rules = decoder.options(source)
    spelled = [each.english for each in spell(source, options, rules, decoder.parts.english.words)]
    matches = _on_a_path(list(_matches(spelled, tuple(map(key, target)), is_raw, key)), len(target))
    if not matches:
        return None
    used = options[[o for _, _, o in matches]]
    if (used["size"] < used["end"] - used["start"]).any():
        # Future costs know no gaps, and are finite only if each word has an option to itself.
        singles = np.flatnonzero(options["size"] == 1)
        firsts = singles[np.unique(options["start"][singles], return_index=True)[1]]
        matches += [(NOWHERE, 0, o) for o in firsts.tolist()]
    begins, lengths, numbers = np.array(sorted(matches, key=lambda match: match[2])).T
    chosen = options[numbers]
    chosen["Forced"]["begin"], chosen["Forced"]["length"] = begins, lengths
    whole = Constraint("reference", range(len(source.words)), (Rendering(target),), "forced")
    (french, _, columns), constraints = source.sentence, [*source.constraints, whole]
    sentence = decoder.sentence(french, columns, constraints)
    problem = replace(source, constraints=constraints, sentence=sentence)
    for best in decoder.derivations(decoder.search(problem, chosen, rules)):
        return best._replace(options=numbers[best.options].tolist())
    return None


def _as_given(translation: Translation, english: str) -> Translation:
    """With the case and spacing of that English, unless its tags are in other places."""
    tokens = [normalize(token) for token in translation.english]
    if _atoms(" ".join(tokens)) not in (target := _atoms(english), (*target, ".")):
        return translation
    given = iter(_ATOM.findall(normalize(english)))
    tokens = [_ATOM.sub(lambda atom: next(given, atom[0]), token) for token in tokens]
    return replace(translation, text=english.strip(), english=tokens)


def _atoms(text: str) -> Words:
    return tuple(_ATOM.findall(normalize(text).lower()))


def _matches(
    spelled: list[Words], target: Words, is_raw: bool, key: Callable[[str], str]
) -> Iterator[Match]:
    """A final stop after another is not printed, so a match may end one past the English."""
    places, atoms_of = defaultdict(list), {w: [*map(key, _atoms(w))] for w in set().union(*spelled)}
    longer = (*target, ".") if is_raw and target[-1:] == (".",) else target
    for i, atom in enumerate(longer):
        places[atom].append(i)
    for o, words in enumerate(spelled):
        own = tuple(atom for word in words for atom in atoms_of[word])
        if not own:
            yield ANYWHERE, 0, o
            continue
        text = longer if words[-1] == "." else target
        yield from ((i, len(own), o) for i in places[own[0]] if text[i : i + len(own)] == own)


def _on_a_path(matches: list[Match], length: int) -> list[Match]:
    """Those that are in some chain of matches from the English's start to its end."""
    reached, finishing = {0}, {length, length + 1}
    for begin, size, _ in (ordered := sorted(matches)):
        if begin in reached:
            reached.add(begin + size)
    for begin, size, _ in reversed(ordered):
        if begin + size in finishing:
            finishing.add(begin)
    if 0 not in finishing:
        return []
    return [
        m for m in matches if m[0] == ANYWHERE or (m[0] in reached and m[0] + m[1] in finishing)
    ]
