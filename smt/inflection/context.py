"""What the model of inflection sees of an English word: its sentence, and the French behind it.

It sees the lemmas of other verbs and not their forms, which the search may have got wrong too.
"""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from smt.french.lefff import Word
from smt.french.subjects import is_coordinated, is_nominal, subject_of
from smt.french.verb_groups import REFLEXIVE, is_finite, is_tense
from smt.inflection.paradigms import (
    AUXILIARIES,
    BASE,
    CLOSED,
    NOUN,
    PARTICIPLE,
    PAST,
    VERB,
    WITH_ING,
    WITH_S,
    Paradigm,
    Paradigms,
    is_ambiguous,
    slots_of,
)

_PRONOUN_KINDS = {"il": "subject", "elle": "subject", "-se": "reflexive"}
_PRONOUN_KINDS |= dict.fromkeys(["-le", "-la", "-l'", "-lui"], "object")
_PRONOUN_KINDS |= dict.fromkeys(["son", "sa", "ses"], "possessive")
_WITHIN_GROUP = frozenset(["not", "n't", "never", "no", "longer", "also", "just", "only", "still"])
_PLURALS = frozenset(["people", "police", "cattle", "sheep", "deer", "aircraft", "personnel"])
_IT = 2  # the slot after "he" and "she"
_REACH = 10  # words
_UNSEEN = -1  # a cause that no phrase holds


class Context(NamedTuple):
    """The attributes that templates name. One that is None fires no template."""

    kind: str
    lemma: str
    before: str  # the English word before, but for adverbs
    before_tag: str  # that of its French
    after: str
    after_tag: str | None = None
    french: str | None = None  # the lemma, or the pronoun
    french_before: str | None = None
    french_after: str | None = None  # a reflexive pronoun, or a tag
    tense: str | None = None
    agreement: str | None = None  # the French person and number, or a subject's gender
    subject: str | None = None  # the English of the subject, or of what a pronoun stands for
    subject_kind: str | None = None
    governor: str = ""  # what governs a verb's form: its auxiliary, or failing that its tense


class Choice(NamedTuple):
    position: int
    paradigm: Paradigm
    slots: tuple[int, ...]  # those in which the present word may stand
    context: Context
    causes: tuple[int, ...] = ()  # the French words that decide its form
    barred: tuple[int, ...] = ()  # slots that grammar rules out, whatever a corpus has taught


def _is_woman(noun: Word) -> bool:
    """A feminine noun whose lemma is its masculine, as `voisine` is."""
    return noun.tag == "NOUN" and noun.gender == "f" and noun.text[-1] == "e" != noun.lemma[-1:]


def _barred(verb: Context, slots: tuple[int, ...]) -> tuple[int, ...]:
    if verb.governor == "be" and verb.french_after in REFLEXIVE and PARTICIPLE in slots:
        return (WITH_ING,)  # `se vend` is a passive
    if verb.governor == "infinitive" and verb.french_before in ("faire", "laisser"):
        return (WITH_S, WITH_ING) if BASE not in slots else (WITH_S, PAST, PARTICIPLE, WITH_ING)
    follows_subject = verb.before == verb.subject and verb.agreement == "3s"
    is_singular = verb.subject_kind in ("singular", "he", "she", "it")
    return (BASE,) if verb.governor == "present" and follows_subject and is_singular else ()


class Pair:
    """A sentence of regular French, its lower-cased English, and their links."""

    def __init__(
        self,
        french: Sequence[Word],
        english: Sequence[str],
        links: Sequence[tuple[int, int]],
        paradigms: Paradigms,
    ) -> None:
        self.french, self.english, self.paradigms = french, english, paradigms
        self.source: list[int | None] = [None] * len(english)  # each word's weightiest link
        self.target: dict[int, int] = {}  # the last English word of each French one
        weight = [(word.tag in ("VERB", "NOUN"), -j) for j, word in enumerate(french)]
        for j, i in sorted(links, key=lambda link: weight[link[0]]):
            self.source[i] = j
            self.target[j] = max(i, self.target.get(j, 0))
        self.tags = ["" if j is None else french[j].tag for j in self.source]

    def choices(self, spared: Container[str] = ()) -> Iterator[Choice]:
        """`spared` may name NOUN and VERB, the open kinds, which take most of the time."""
        found: Choice | None
        for i, (word, j, tag) in enumerate(zip(self.english, self.source, self.tags, strict=True)):
            pronoun = None if j is None else _PRONOUN_KINDS.get(self.french[j].text.lower())
            if j is not None and word in CLOSED["possessive"].forms and self._is_own(j):
                pronoun = "possessive"
            if word in CLOSED["article"].forms and i + 1 < len(self.english):
                found = self._article(i)
            elif pronoun and j is not None and word in CLOSED[pronoun].forms:
                found = self._pronoun(i, j, CLOSED[pronoun])
            elif tag in ("VERB", "AUX") or (word in AUXILIARIES and tag not in ("NOUN", "PROPN")):
                found = None if VERB in spared and word not in AUXILIARIES else self._verb(i)
            else:
                is_wanted = tag == "NOUN" and NOUN not in spared
                found = self._noun(i, j) if is_wanted and j is not None else None
            if found:
                yield found

    def _verb(self, i: int) -> Choice | None:
        found = self.paradigms.find(self.english[i], VERB)
        if not found or is_ambiguous(self.paradigms.lexicon, self.english[i]):
            return None  # to inflect the wrong verb would change the meaning
        french, j = self.french, self._verb_near(i)
        finite = None if j is None else self._tense_of(j)
        tense = "none" if j is None else french[j].tense
        agreement = subject = subject_kind = None
        causes: tuple[int, ...] = () if j is None else (max(j - 1, 0), j)
        if finite is not None:
            verb, head = french[finite], subject_of(french, finite)
            tense = verb.lemma if is_tense(verb) else f"{verb.lemma} {verb.tense}"
            agreement, (subject, subject_kind) = verb.person + verb.number, self._subject(head, i)
            causes = (finite,) if head is None else (finite, head)
            if head is not None and verb.number == "p" and is_coordinated(french, head):
                agreement = subject_kind = "coordinated"
                subject, causes = None, (_UNSEEN,)
            elif agreement == "3p" and subject and self._is_mass(subject, i):
                agreement, causes = "3s", (_UNSEEN,)
            # The tagger often takes `que nous chantions`, a subjunctive, for an imperfect.
            if tense == "imperfect" and agreement in ("1p", "2p"):
                before = (word.lemma for word in french[max(finite - _REACH, 0) : finite])
                tense += " or subjunctive" * any(lemma in ("que", "qu'") for lemma in before)
        following = [] if j is None else french[j + 1 : j + 2]
        context = self._context(i, found[0])._replace(
            french=None if j is None else french[j].lemma,
            french_before=french[j - 1].lemma if j else None,
            french_after=next((w.text if w.text in REFLEXIVE else w.tag for w in following), None),
            tense=tense,
            agreement=agreement,
            governor=self._auxiliary(i) or tense,
            subject=subject,
            subject_kind=subject_kind,
        )
        return Choice(i, *found, context, causes, _barred(context, found[1]))

    def _is_own(self, j: int) -> bool:
        """Whether it is the pronoun or the article of `laver -se les mains`."""
        pair = self.french[max(j - 1, 0) : j + 1], self.french[j : j + 2]
        return any(words[0].text == "-se" and words[-1].tag == "DET" for words in pair)

    def _is_mass(self, word: str, i: int) -> bool:
        """A noun with no plural takes a singular verb, as "luggage" does for `bagages`."""
        found = _PLURALS.isdisjoint(self.english[:i]) and self.paradigms.find(word, NOUN)
        return bool(found and not found[0].forms[WITH_S] and word[-1] != "s")

    def _verb_near(self, i: int) -> int | None:
        """The French verb of an English one. An auxiliary with none takes that of the next word."""
        near = (
            k for k in range(i, min(i + 4, len(self.english))) if self.tags[k] in ("VERB", "AUX")
        )
        return next((self.source[k] for k in near), None)

    def _tense_of(self, j: int) -> int | None:
        """The word that holds a French verb's tense: itself, or the token before its lemma.

        A verb that became an adverb, as `faillir` becomes "almost", passes its tense on.
        """
        for k in range(j, max(j - _REACH, -1), -1):
            word = self.french[k]
            if is_tense(word) or (k == j and is_finite(word)):
                return k
            if k < j and word.tag in ("VERB", "AUX") and self._is_verb(self.target.get(k)):
                break
        return None

    def _is_verb(self, i: int | None) -> bool:
        word = "be" if i is None else self.english[i]  # with no link, there is no telling
        return word in AUXILIARIES or bool(self.paradigms.find(word, VERB))

    def _auxiliary(self, i: int) -> str:
        """The nearest auxiliary before a verb, unless another verb or a new clause comes first."""
        is_next = True
        for k in range(i - 1, max(i - _REACH, -1), -1):
            word, tag = self.english[k], self.tags[k]
            if kind := AUXILIARIES.get(word):
                if is_next or (kind != "to" and self._asks(k)):
                    return kind
                if kind not in ("to", "'s"):
                    break
            elif (
                tag in ("VERB", "SCONJ")
                or not word[0].isalnum()
                or word in ("who", "which", "that")
            ):
                break
            is_next &= word in _WITHIN_GROUP or tag == "ADV"
        return ""

    def _asks(self, k: int) -> bool:
        """Whether the auxiliary at k stands before its subject."""
        j = self._verb_near(k)
        finite = None if j is None else self._tense_of(j)
        if finite is not None and (subject := subject_of(self.french, finite)) is not None:
            return subject > finite
        return self.english[-1] == "?"

    def _subject(self, j: int | None, i: int) -> tuple[str | None, str | None]:
        """The English of a French subject, and what sort of subject that is."""
        if j is None or j not in self.target:
            return None, None
        word = self.english[self.target[j]]
        if found := self.french[j].tag == "NOUN" and self.paradigms.find(word, NOUN):
            number = "plural" if found[1] == (WITH_S,) else "singular"
            return word, number if self.target[j] == i - 1 else f"distant {number}"
        return word, word if self.french[j].tag == "PRON" else "name"

    def _noun(self, i: int, j: int) -> Choice | None:
        found = self.paradigms.find(self.english[i], NOUN)
        if not found or len(found[1]) > 1:
            return None
        french = self.french
        number = french[j].number or (french[j - 1].number if j else "")
        context = self._context(i, found[0])._replace(
            french=french[j].text.lower(),
            french_before=french[j - 1].text.lower() if j else None,
            agreement=number,
        )
        return Choice(i, *found, context, (j,))

    def _pronoun(self, i: int, j: int, paradigm: Paradigm) -> Choice:
        """A possessive or a reflexive looks to its subject, and the others to an earlier noun."""
        french, pronoun = self.french, self.french[j]
        behind = range(j - 1, max(j - 4 * _REACH, -1), -1)
        verb = next((k for k in behind if is_finite(french[k])), None)
        if paradigm.kind in ("possessive", "reflexive"):
            k = None if verb is None else subject_of(french, verb)
        else:
            subject = subject_of(french, verb) if verb and paradigm.kind == "object" else None
            nouns = (k for k in behind if is_nominal(french[k]) and k != subject)
            agreeing = (
                k
                for k in nouns
                if french[k].number != "p" and french[k].person in ("", "3")
                if french[k].gender in ("", pronoun.gender) or pronoun.text in ("-l'", "-lui")
            )
            k = next(agreeing, None)
        if paradigm.kind == "subject":
            verb = next(
                (k for k in range(j + 1, min(j + 5, len(french))) if french[k].tag == "VERB"), None
            )
        context = self._context(i, paradigm)._replace(
            french=pronoun.text.lower(),
            french_before=french[j - 1].lemma if j else None,
            tense=None if verb is None else french[verb].lemma,
            agreement="none" if k is None else f"{french[k].tag} {french[k].gender}",
            subject=None if k is None else french[k].lemma,
            subject_kind=french[k - 1].text.lower() if k else None,
        )
        causes = (j,) if k is None else (j, k)
        slots = slots_of(paradigm, self.english[i])
        barred: tuple[int, ...] = ()
        if k is not None and _IT not in slots:
            if context.agreement == "PROPN ":  # a name of no known gender
                barred = tuple({*range(_IT)} - {*slots})
            elif paradigm.kind == "possessive" and _is_woman(french[k]):
                barred = (_IT,)
        return Choice(i, paradigm, slots, context, causes, barred)

    def _article(self, i: int) -> Choice:
        """Its attributes are the first letters of the next word, for want of its sound."""
        paradigm, after = CLOSED["article"], self.english[i + 1]
        context = Context("article", "a", after[:1], after[:2], after, after[:3])
        return Choice(i, paradigm, slots_of(paradigm, self.english[i]), context)

    def _context(self, i: int, paradigm: Paradigm) -> Context:
        behind = range(i - 1, max(i - _REACH, -1), -1)
        k = next(
            (k for k in behind if self.english[k] not in _WITHIN_GROUP and self.tags[k] != "ADV"),
            None,
        )
        return Context(
            paradigm.kind,
            paradigm.forms[0],
            "" if k is None else self._lemma(k),
            "start" if k is None else self.tags[k],
            self._lemma(i + 1) if i + 1 < len(self.english) else "",
            self.tags[i + 1] if i + 1 < len(self.english) else "end",
        )

    def _lemma(self, i: int) -> str:
        word = self.english[i]
        found = self.tags[i] in ("VERB", "AUX") and self.paradigms.find(word, VERB)
        return AUXILIARIES.get(word) or (found[0].forms[0] if found else word)
