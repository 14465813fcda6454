"""Warnings of what is probably wrong in a translation. Lesser doubts are left to confidence."""

from collections.abc import Iterator

from smt.french.unknown import without_accents
from smt.french.verb_groups import is_finite, is_tense
from smt.inflection.paradigms import AUXILIARIES, PARTICIPLE, PAST, VERB, WERE, Paradigms
from smt.languages.english.grammar import (
    CONDITIONAL,
    FUTURE,
    PRONOUN,
    TENSE,
    needs_of,
    words_that_meet,
)
from smt.search.derivation import Derivation
from smt.translate.source import SourceSentence

_MEETS = {need: frozenset(words) for need, words in words_that_meet().items()}
_MEETS[PRONOUN] |= {"please"}  # s'il te plaît
_PAST_TENSES = "perfect", "past", "imperfect", "pluperfect"
_PAST_MODALS = _MEETS[CONDITIONAL] | {"let"}
_WITH_NEUTER = "être", "faire", "pouvoir", "savoir", "dire"  # English drops their `le`
_PAST = {PAST, PARTICIPLE, WERE}
_NEAR = 3  # English words on each side
_SHARED = 15  # words before, since one auxiliary serves several verbs: "will come and eat"


def guesses(source: SourceSentence, derivation: Derivation) -> Iterator[tuple[int, str]]:
    """Each word but a name that was left in French or read as another word, with its position."""
    unknown = set(source.unknown)
    for start, end, _, rule in derivation.steps:
        kind = rule.constraint.kind if rule else ""
        for j in range(start, end) if unknown or kind == "copy" else ():
            u, word, token = source.origin[j], source.readings[j], _token(source, j)
            is_name = source.is_name[u] or (word.tag == "PROPN" and word.text.istitle())
            if is_name or is_tense(word) or not any(map(str.isalpha, word.text)):
                continue
            if source.units[u][0] not in unknown:
                if kind == "copy":
                    yield j, f'"{token}" has no translation on its own, and was copied'
            elif kind in ("name", "copy"):
                yield j, f'"{token}" is unknown, and was copied'
            elif kind not in ("dictionary", "gloss"):
                own = range(max(j - 3, 0), min(j + 4, len(source.words)))  # a compound's parts
                read = " ".join(source.words[k] for k in own if source.origin[k] == u)
                if _stem(read) not in map(_stem, (word.text, word.plain, word.lemma)):
                    yield j, f'"{token}" is unknown, and was read as "{read}"'


def by_rule(source: SourceSentence, derivation: Derivation) -> Iterator[str]:
    """Numbers that could be read in two ways, and negations that the models could not place."""
    yield from (span.warning for span in source.line.spans if span.warning)
    for start, _, _, rule in derivation.steps:
        if rule and rule.constraint.kind == "negator":
            yield f'the negation "{_token(source, start)}" was put in by rule, perhaps out of place'


def losses(source: SourceSentence, derivation: Derivation, verbs: Paradigms) -> Iterator[str]:
    """The finite verbs, tenses and object pronouns of regular French that the English lacks."""
    english, words = [word.lower() for word in derivation.english], source.readings
    french = [word.text.lower() for word in words]  # `source.words` may hold stand-ins
    linked: list[list[int]] = [[] for _ in english]
    for j, i in derivation.links:
        linked[i].append(j)
    own = {j: step[2] for step in derivation.steps for j in range(step[0], step[1])}

    def near(j: int, before: int = _NEAR) -> range:
        return range(max(own[j].start - before, 0), min(own[j].stop + _NEAR, len(english)))

    def slots(i: int) -> tuple[int, ...]:
        return found[1] if (found := verbs.find(english[i], VERB)) else ()

    def has_verb(j: int) -> bool:
        """It has a link, or there is a verb in its phrase, or one nearby that has no French."""
        free = (i for i in near(j) if i in own[j] or not linked[i])
        return any(j in linked[i] for i in own[j]) or any(
            slots(i) or english[i] in AUXILIARIES for i in free
        )

    def has_tense(j: int, k: int, need: int) -> bool:
        around = [*near(j, _SHARED if need else _NEAR), *near(k)]
        # `que vous alliez` is more often a present subjunctive than an imperfect.
        is_present = _token(source, j).endswith(("iez", "ions")) and "que" in french
        if need or is_present or words[j].lemma not in _PAST_TENSES:
            return not need or any(english[i] in _MEETS[need] for i in around)
        return any(_PAST & {*slots(i)} or english[i] in _PAST_MODALS for i in around)

    is_verb = [word.tense in ("infinitive", "participle") for word in words]
    for j, need in enumerate(needs_of(french, is_verb).tolist()):
        if need & PRONOUN or (french[j] == "-le" and words[j - 1].lemma not in _WITH_NEUTER):
            # The object of `on` may be the subject of a passive.
            free = (i for i in near(j) if j in linked[i] or not linked[i] or "on" in french)
            if _MEETS[PRONOUN].isdisjoint(english[i] for i in free):
                yield f'the pronoun "{_token(source, j)}" may be missing'
        elif is_finite(words[j]) and french[j] != "soit":  # quoi que ce soit
            k = next((k for k in range(j, len(words)) if is_verb[k]), j) if need & TENSE else j
            if not (has_verb(k) or (k > j and words[k].lemma in ("être", "avoir") and has_verb(j))):
                yield f'the verb "{_token(source, k)}" may be missing'
            elif need & TENSE and not has_tense(j, k, need & (FUTURE | CONDITIONAL)):
                yield f'the tense of "{_token(source, k)}" may be lost'


def _token(source: SourceSentence, j: int) -> str:
    """Word j as it was written."""
    return source.tokens[source.tokens_of([j])[0]]


def _stem(word: str) -> str:
    """Without accents, hyphens and agreement, which are safe to guess."""
    return without_accents(word.lower()).replace("-", "").rstrip("esx")
