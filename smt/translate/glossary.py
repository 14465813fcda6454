"""Find a glossary's terms in a line, by lemma and part of speech, and inflect their English.

A noun takes the number of its French. A verb is offered in all its forms, and the search and the
model of inflection choose one, as they do for any verb.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import starmap
from typing import NamedTuple

from smt.base.errors import SmtError
from smt.french.lefff import ADJECTIVE, NAME, NOUN, VERB, Word, agreement, tenses
from smt.french.regular import pronouns
from smt.french.tenses import tenses as with_tenses
from smt.french.verb_groups import REFLEXIVE
from smt.inflection import terms as english
from smt.inflection.paradigms import Paradigms
from smt.languages.line import Line
from smt.search.constraints import Rendering
from smt.search.records import MAX_SPAN
from smt.text.corpus import Corpus
from smt.text.morphology import Form
from smt.translate.memory.index import Memory, Pair
from smt.translate.models import Models

_CATEGORIES = {"NOUN": NOUN, "PROPN": NOUN, "ADJ": ADJECTIVE, "VERB": VERB, "AUX": VERB}
_ELIDED = {"d'": "de", "qu'": "que", "s'": "se"}
_CONTRACTED = {"du": "de", "des": "de", "au": "à", "aux": "à"}
_IN_OBJECT = frozenset(["DET", "NUM", "ADJ", "NOUN", "PROPN", "PRON"])
_GRAMMAR = frozenset(["DET", "PRON", "ADP", "CCONJ", "SCONJ"])
_AUXILIARIES = "être", "pouvoir", "devoir", "falloir"  # analysis leaves these conjugated
_MAX_GAP = 5  # words between a verb and the rest of its term
_MAX_ACRONYM = 4  # letters, in a glossary that is all in capitals


class Match(NamedTuple):
    tokens: range  # the term, or only its verb
    english: tuple[Rendering, ...]  # for a verb, by the slots of a paradigm
    others: tuple[int, ...] | None = None  # the rest of a verb's term, which analysis removes


@dataclass(frozen=True)
class Term:
    french: tuple[str, ...]  # in lower case, without the `se` of a verb
    english: tuple[str, ...]
    forms: Sequence[Form]  # the readings of its first word
    is_reflexive: bool
    capitals: int  # how many of its first letters must be capitals

    @cached_property
    def readings(self) -> list[Form]:
        """Those that suit the English too. `Conseiller` is a noun unless its English is a verb."""
        own = [form for form in self.forms if form.text == form.lemma] or self.forms
        for category, fits in (NOUN, english.is_noun), (VERB, english.is_verb):
            if (found := [form for form in own if form.category == category]) and (
                fits(self.english) and not self.is_reflexive
            ):
                return found
        return [form for form in own if form.category == VERB or not self.is_reflexive]


class Glossary:
    def __init__(
        self,
        entries: Mapping[str, str],
        tokens: Callable[[str, int], list[str]],
        models: Models,
        paradigms: Paradigms | None,
        memory: Memory | None,
    ) -> None:
        """`tokens` reads a text of either side. Without `paradigms`, verbs match as written."""
        self._models, self._paradigms, self._tokens = models, paradigms, tokens
        self._lexicon = getattr(models.tagger, "lexicon", None)
        self._lexicon = self._lexicon if models.target.code == "en" else None
        self._memory, self._term = memory, cache(self._new_term)
        self._own = [self._term(*each) for each in entries.items()]
        self._indexed: tuple[list[Pair], dict[str, list[Term]]] | None = None

    def find(self, line: Line) -> Iterator[Match]:
        """From the left, the longest term first, and of those the one that is spelled the same.

        No term cuts into a copied span, or covers a placeholder.
        """
        if not ((index := self._index()) and line.tokens):
            return
        words = [Word(token, "X", token.lower()) for token in line.tokens]
        if self._lexicon:
            [words] = self._models.tagger.analyze(Corpus.from_tokens([line.tokens]), False)
        inner = {t for s in line.spans if s.is_copy for t in range(s.start + 1, s.end)}
        taken = {s.start for s in line.spans if s.kind == "placeholder"}
        for t, word in enumerate(words):
            text = _plain(word.text)
            keys = dict.fromkeys([text, word.lemma, text.removesuffix("s")])
            terms = [term for key in keys for term in index.get(key, ())]
            terms.sort(key=lambda term: _rank(term, words[t : t + len(term.french)]))
            for term in terms:
                is_plain = any(map(str.islower, word.text[: term.capitals]))
                if term.capitals and (is_plain or (line.in_capitals and word.tag in _GRAMMAR)):
                    continue
                match = self._verb(term, words, t) or self._other(term, words, t)
                own = [*match.tokens, *(match.others or ())] if match else []
                if match and taken.isdisjoint(own) and inner.isdisjoint((t, max(own) + 1)):
                    taken.update(own)
                    yield match
                    break

    def _index(self) -> dict[str, list[Term]]:
        """The terms by their first word and its lemmas. The memory's count too, as it grows."""
        pairs = list(self._memory.terms) if self._memory else []
        if not self._indexed or self._indexed[0] != pairs:
            learned = (t for t in starmap(self._term, pairs) if self._is_content(t))
            terms = {(t.french, t.is_reflexive, t.capitals): t for t in (*learned, *self._own)}
            index: dict[str, list[Term]] = {}
            for term in terms.values():
                for key in {term.french[0], *(form.lemma for form in term.forms)}:
                    index.setdefault(key, []).append(term)
            self._indexed = pairs, index
        return self._indexed[1]

    def _is_content(self, term: Term) -> bool:
        """Whether a memory's unit begins as a term does, and not as `je sais` or `de rien`."""
        kinds = {f.category for f in term.forms if f.category != VERB or tenses(f) == "W"}
        is_open = kinds <= {NOUN, ADJECTIVE, VERB, NAME} and (kinds or not term.forms)
        return bool(self._lexicon and (term.capitals or is_open))

    def _new_term(self, text: str, english_text: str) -> Term:
        tokens, translation = self._tokens(text, 0), tuple(self._tokens(english_text, 1))
        if not (0 < len(tokens) <= MAX_SPAN and translation):
            source, target = self._models.languages.names
            needs = f"1 to {MAX_SPAN} {source} words and some {target}"
            raise SmtError(f"the glossary entry {text!r} needs {needs}")
        french, first = tuple(map(_plain, tokens)), tokens[0]
        is_reflexive = bool(self._paradigms) and french[0] == "se" and len(french) > 1
        is_reflexive = is_reflexive and any(f.code == "W" for f in self._forms(french[1]))
        french = french[is_reflexive:]
        forms, capitals = self._forms(french[0]), 0
        if len(tokens) == 1 and (forms or not self._lexicon):  # it may be an ordinary word too
            if first.isupper() and (len(first) <= _MAX_ACRONYM or not translation[0].isupper()):
                capitals = len(first)
            elif first[0].isupper() and translation == (first,):
                capitals = 1  # a name to be left as it is
        return Term(french, translation, forms, is_reflexive, capitals)

    def _forms(self, word: str) -> list[Form]:
        return self._lexicon.forms(word) if self._lexicon else []

    def _verb(self, term: Term, words: list[Word], t: int) -> Match | None:
        """Any form of an infinitive. Adverbs or an object may stand before the rest of the term."""
        is_form = words[t].tense and words[t].lemma == term.french[0] not in _AUXILIARIES
        if not (self._paradigms and is_form and any(tenses(f) == "W" for f in term.readings)):
            return None
        others = _reflexive_pronoun(words, t) if term.is_reflexive else ()
        rest, size = term.french[1:], len(term.french) - 1
        for start in range(t + 1, t + 2 + _MAX_GAP):
            pairs = zip(words[start : start + size], rest, strict=False)
            found = [w.plain if w.plain == listed else _plain(w.text) for w, listed in pairs]
            has_article = bool(found) and _CONTRACTED.get(found[-1]) == rest[-1]
            if (*found[:-1], *(rest[-1:] if has_article else found[-1:])) == rest:
                break
            takes_object = size > 1 and rest[0] in ("à", "en", "au", "de", "sous", "sur", "hors")
            between = words[start] if start < len(words) else Word(".", "PUNCT")
            is_object = takes_object and between.tag in _IN_OBJECT
            if not (is_object or between.tag == "ADV" or between.text[0] == "-"):
                return None
        else:
            return None
        if term.is_reflexive and not others:
            return None
        own = term.english + ("the",) * has_article
        forms = english.verb_forms(own, self._paradigms, self._count)
        renderings = tuple(Rendering(seen, () if seen == real else real) for seen, real in forms)
        return Match(range(t, t + 1), renderings, (*others, *range(start, start + size)))

    def _other(self, term: Term, words: list[Word], t: int) -> Match | None:
        """A term as it is written, or with its nouns and adjectives in another number or gender."""
        found = words[t : t + len(term.french)]
        if len(found) < len(term.french) or term.is_reflexive or self._is_homonym(term, found):
            return None
        pairs = list(zip(term.french, found, strict=True))
        is_plural = _is_plural(term.readings) or (
            len(found) > 1 and found[1].tag == "ADJ" and _is_plural(self._forms(term.french[1]))
        )
        changed = [(listed, word) for listed, word in pairs if listed != _plain(word.text)]
        if changed and (is_plural or not all(self._is_inflected(*each) for each in changed)):
            return None
        is_noun = term.capitals > 1 or (found[0].tag in ("NOUN", "PROPN") and not is_plural)
        own = term.english
        if self._lexicon and is_noun and _number(words, t, term) == "p":
            own = english.plural(own, self._count)
        return Match(range(t, t + len(found)), (Rendering(own),))

    def _is_homonym(self, term: Term, found: list[Word]) -> bool:
        """Whether the tagger chose another part of speech, of which the lexicon has this word."""
        first, wanted = found[0], {form.category for form in term.readings}
        chosen = _CATEGORIES.get(first.tag, first.tag)
        if chosen in wanted or term.capitals or not wanted <= {NOUN, VERB}:
            return False
        if len(found) > 1 and chosen != VERB:  # the other words confirm it
            return False
        return any(form.category == chosen for form in self._forms(first.text.lower()))

    def _is_inflected(self, listed: str, word: Word) -> bool:
        if not (forms := self._forms(listed)):  # a word that the lexicon lacks has a plain plural
            return bool(self._lexicon) and word.text.lower() == f"{listed}s"
        return any(
            form.category in (NOUN, ADJECTIVE)
            and form.lemma == word.lemma
            and (form.text == form.lemma or agreement(form.code)[2] == word.gender)
            for form in forms
        )

    def _count(self, word: str) -> int:
        return int(self._models.english_counts[self._models.english.id(word.lower())])


def _plain(token: str) -> str:
    return _ELIDED.get(token.lower(), token.lower())


def _rank(term: Term, words: list[Word]) -> tuple[object, ...]:
    differs = term.french != tuple(_plain(word.text) for word in words)
    return -len(term.french) - term.is_reflexive, differs, -term.capitals, term.french


def _is_plural(forms: Sequence[Form]) -> bool:
    return bool(forms) and all(agreement(form.code)[1] == "p" for form in forms)


def _number(words: list[Word], t: int, term: Term) -> str:
    """A noun's own number, or else that of the determiner before it or before its adjective."""
    if words[t].number and not term.capitals:
        return words[t].number
    if words[t].text.lower() == f"{term.french[0]}s":
        return "p"
    for word in reversed(words[max(t - 2, 0) : t]):
        if word.tag == "NUM" or word.text.lower() == "aux":
            return "s" if word.text.lower() in ("0", "1", "un", "une") else "p"
        if word.tag != "ADJ" or word.number:
            return word.number if word.tag in ("DET", "ADP+DET", "ADJ") else ""
    return ""


def _reflexive_pronoun(words: list[Word], t: int) -> tuple[int, ...]:
    """Analysis finds it, and puts it after its verb."""
    regular = pronouns(with_tenses(words))
    verb = max(j for j, word in enumerate(regular) if word.origin == t)
    return tuple(word.origin for word in regular[verb + 1 : verb + 3] if word.text in REFLEXIVE)
