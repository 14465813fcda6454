"""Read a French verb group: its person, its participle, its object pronouns and its clause."""

from collections.abc import Iterator

from smt.french.lefff import Word


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_NOT_FINITE = frozenset(["", "infinitive", "participle", "gerund"])
_WITH_ETRE = word_set(
    "aller arriver décéder demeurer descendre devenir entrer intervenir monter mourir naître "
    "partir parvenir redevenir rentrer repartir rester retourner revenir sortir survenir "
    "tomber venir apparaître passer"
)
SUBJECTS = {"je": "1s", "tu": "2s", "nous": "1p", "vous": "2p"}
SUBJECTS |= dict.fromkeys(["il", "elle", "on", "ce"], "3s") | dict.fromkeys(["ils", "elles"], "3p")
INVERTED = {f"{joint}{word}": word for word in SUBJECTS for joint in ("-", "-t-")}
# An object pronoun as it stands after an imperative, with its place in the English order.
_OBJECTS = {
    **dict.fromkeys(["se", "s'"], ("-se", 0)),
    **{word: (f"-{word}", 1) for word in ("le", "la", "l'", "les")},
    **dict.fromkeys(["me", "m'"], ("-moi", 2)),
    **dict.fromkeys(["te", "t'"], ("-toi", 2)),
    **{word: (f"-{word}", 2) for word in ("nous", "vous", "lui", "leur")},
    **{word: (f"-{word}", 3) for word in ("y", "en")},
}
REFLEXIVES = {"-moi": ("1s", "-me"), "-toi": ("2s", "-te")}
REFLEXIVES |= {"-nous": ("1p", "-nous-mêmes"), "-vous": ("2p", "-vous-mêmes")}
REFLEXIVE = frozenset(["-se", *(token for _, token in REFLEXIVES.values())])
_WITHIN_COMPOUND = word_set("rien tout tous toutes beaucoup ,")
_IN_ADVERB = word_set("ADV ADP ADP+DET CCONJ")
NOMINAL = word_set("NOUN PROPN X")
REACH = 12  # words; it keeps the time linear


def is_tense(word: Word) -> bool:
    return word.tag == "AUX" and word.text[0] == "‹"


def is_finite(word: Word) -> bool:
    return word.tense not in _NOT_FINITE


def is_there_is(words: list[Word], j: int) -> bool:
    """`Il y a` is one common word to the models, in all its tenses."""
    before = text_at(words, j - 1 - (text_at(words, j - 1) == "en"))
    if words[j].lemma != "avoir" or before != "y":
        return False
    return not (k := participle_of(words, j)) or words[k].lemma == "avoir"


def with_person(words: list[Word], j: int) -> Word:
    """Of a form's persons, the one of its subject pronoun. Failing that, the last."""
    verb = words[j]
    if len(verb.person) < 2:
        return verb
    near = [INVERTED.get(text_at(words, j + 1), ""), *map(lowered, clause_words(words, j, -1))]
    persons = (SUBJECTS[word][0] for word in near if word in ("je", "tu", "il", "elle", "on"))
    return verb._replace(person=next((p for p in persons if p in verb.person), verb.person[-1]))


def participle_of(words: list[Word], j: int) -> int:
    """Where the participle of an auxiliary is, or 0. A passive is no compound tense."""
    if words[j].lemma not in ("avoir", "être"):
        return 0
    is_aside = False  # within commas, as in `a, hier, signé`
    for k in range(j + 1, min(j + REACH, len(words))):
        word, text = words[k], lowered(words[k])
        if word.tense == "participle" and not is_aside:
            is_active = word.lemma in _WITH_ETRE or _is_reflexive(words, j)
            return k if words[j].lemma == "avoir" or is_active else 0
        is_aside ^= text == ","
        # An adverb may be several words, as `d'ailleurs` is, but no noun phrase comes between.
        is_adverb = word.tag in _IN_ADVERB or (
            word.tag == "NOUN" and words[k - 1].tag in _IN_ADVERB and words[j].tag == "AUX"
        )
        if word.tense or not (
            is_aside or is_adverb or text in INVERTED or text in _WITHIN_COMPOUND
        ):
            break
    return 0


def _is_reflexive(words: list[Word], j: int) -> bool:
    verb = with_person(words, j)
    tokens = (as_object(words[k], verb)[0] for k in clitics(words, j, verb))
    return not REFLEXIVE.isdisjoint(tokens)


def clitics(words: list[Word], j: int, verb: Word) -> range:
    """The object pronouns before the verb at j. The first `nous` of `nous nous levons` is none."""
    start = j
    while start and lowered(words[start - 1]) in _OBJECTS and words[start - 1].tag == "PRON":
        start -= 1
    first, after = text_at(words, start), [text_at(words, j + 1), text_at(words, j + 2)]
    is_subject = SUBJECTS.get(first) == verb.person + verb.number and is_finite(verb)
    is_subject &= text_at(words, start - 1) != "ne" and INVERTED.keys().isdisjoint(after)
    # After a preposition it is that word's object, as in `l'un de nous viendra`.
    is_governed = first in ("nous", "vous", "lui") and start and words[start - 1].tag == "ADP"
    is_stressed = first == "lui" and text_at(words, start - 1) in (".", ",", "et", "mais")
    return range(start + bool(is_subject or ((is_governed or is_stressed) and is_finite(verb))), j)


def as_object(pronoun: Word, verb: Word) -> tuple[str, int]:
    token, place = _OBJECTS[lowered(pronoun)]
    person, reflexive = REFLEXIVES.get(token, ("", ""))
    return (reflexive, 0) if person == verb.person + verb.number != "" else (token, place)


def lemma_of(words: list[Word], j: int) -> int:
    """Where the verb of the tense token at j is. Any other verb is its own."""
    ahead = range(j + 1, min(j + 2 * REACH, len(words))) if is_tense(words[j]) else ()
    return next((k for k in ahead if words[k].tense in ("infinitive", "participle")), j)


def inverts(pronoun: Word, verb: Word) -> bool:
    """Whether a pronoun after a verb is its subject."""
    own = SUBJECTS.get(INVERTED.get(lowered(pronoun), ""), "??")
    is_same = own[0] in verb.person and own[1] == verb.number
    return is_same and pronoun.tag != "X" and verb.tense != "imperative"


def is_question(words: list[Word], j: int) -> bool:
    ends = (word.text for word in words[j : j + 8 * REACH] if word.text in (".", "?", "!"))
    return next(ends, "") == "?"


def clause_words(words: list[Word], j: int, step: int) -> Iterator[Word]:
    """The words on one side of j, as far as a comma, another verb or a word that opens a clause."""
    for k in range(j + step, max(min(j + step * REACH, len(words)), -1), step):
        if is_finite(words[k]) or words[k].tag == "PUNCT":
            break
        yield words[k]
        if words[k].tag == "SCONJ" or lowered(words[k]) in ("qui", "que", "dont"):
            break


def lowered(word: Word) -> str:
    return word.text.lower()


def text_at(words: list[Word], j: int) -> str:
    return words[j].text.lower() if 0 <= j < len(words) else "."
