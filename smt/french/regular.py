"""Regular French: Candide's analysis (Brown et al. 1992), as steps that each rewrite a sentence.

`Ils ne la répareront pas` becomes `Ils ‹future› pas réparer -la`. The models then learn a verb from
all its forms and a tense from all its verbs, and find the words nearly in English order.
"""

from collections.abc import Callable, Iterator

from smt.french.lefff import Word

Step = Callable[[list[Word]], list[Word]]


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_VERBS = _set("VERB AUX")
_NOT_FINITE = frozenset(["", "infinitive", "participle", "gerund"])
# English has these as auxiliaries with tenses of their own, and all their forms are common.
_WHOLE = {
    "être": _set("present imperfect subjunctive imperative"),
    "pouvoir": _set("present imperfect subjunctive conditional"),
    "devoir": _set("present conditional"),
    "falloir": _set("present imperfect subjunctive conditional future"),
    "veuillez": _set("imperative"),
}
# A simple tense's token, and that of the compound tense whose auxiliary is in it.
_TOKENS = {
    "present": ("present", "perfect"),
    "subjunctive": ("present", "perfect"),
    "imperfect": ("imperfect", "pluperfect"),
    "past": ("past", "pluperfect"),
    "past subjunctive": ("past", "pluperfect"),
    "future": ("future", "future-perfect"),
    "conditional": ("conditional", "conditional-perfect"),
    "imperative": ("imperative", "imperative"),
}
_WITH_ETRE = _set(
    "aller arriver décéder demeurer descendre devenir entrer intervenir monter mourir naître "
    "partir parvenir redevenir rentrer repartir rester retourner revenir sortir survenir "
    "tomber venir apparaître passer"
)
_ELIDED = {f"{word[:-1]}'": word for word in _set("je ne que de ce jusque lorsque puisque quoique")}
_AFTER_TU = _set("as es avais étais auras aurais")
_SUBJECTS = {"je": "1s", "tu": "2s", "nous": "1p", "vous": "2p"}
_SUBJECTS |= dict.fromkeys(["il", "elle", "on", "ce"], "3s") | dict.fromkeys(["ils", "elles"], "3p")
_INVERTED = {f"{joint}{word}": word for word in _SUBJECTS for joint in ("-", "-t-")}
# An object pronoun as it stands after an imperative, with its place in the English order.
_OBJECTS = {
    **dict.fromkeys(["se", "s'"], ("-se", 0)),
    **{word: (f"-{word}", 1) for word in ("le", "la", "l'", "les")},
    **dict.fromkeys(["me", "m'"], ("-moi", 2)),
    **dict.fromkeys(["te", "t'"], ("-toi", 2)),
    **{word: (f"-{word}", 2) for word in ("nous", "vous", "lui", "leur")},
    **{word: (f"-{word}", 3) for word in ("y", "en")},
}
_REFLEXIVES = {"-moi": ("1s", "-me"), "-toi": ("2s", "-te")}
_REFLEXIVES |= {"-nous": ("1p", "-nous-mêmes"), "-vous": ("2p", "-vous-mêmes")}
REFLEXIVE = frozenset(["-se", *(token for _, token in _REFLEXIVES.values())])
_NEGATORS = _set("pas point jamais guère plus")
_NEGATIVE = _set("ne Ne NE pas")
_WITHIN_COMPOUND = _set("rien tout tous toutes beaucoup ,")
_IN_ADVERB = _set("ADV ADP ADP+DET CCONJ")
_ASKS = _set("pourquoi comment quand où que quoi qui combien")
_INVERTING = _set("que dont où comment combien quand")
_ASKS_WHICH = _set("quel quelle quels quelles combien")
_IN_NOUN_PHRASE = _set("DET NOUN PROPN ADJ NUM ADP ADP+DET CCONJ X")
_NOMINAL = _set("NOUN PROPN X")
_REACH = 12  # words; it keeps the time linear


def is_tense(word: Word) -> bool:
    return word.tag == "AUX" and word.text[0] == "‹"


def is_finite(word: Word) -> bool:
    return word.tense not in _NOT_FINITE


def elisions(words: list[Word]) -> list[Word]:
    """`j'` is `je`, since the word after it may be about to move. In `t'as`, `t'` is `tu`."""
    words = list(words)
    for j in [j for j, word in enumerate(words) if word.text[-1] == "'" and word.tag != "X"]:
        word, full = words[j], _ELIDED.get(_lower(words[j]))
        if _lower(word) == "t'" and _text(words, j + 1) in _AFTER_TU and words[j + 1].tense:
            near = [*map(_lower, _clause(words, j, -1)), _text(words, j + 2).lstrip("-")]
            full = "tu" if _set("je tu qui ne").isdisjoint(near) else None
        if full:
            words[j] = word._replace(text=word.text[0] + full[1:])
    return words


def tenses(words: list[Word]) -> list[Word]:
    """A finite verb is a token for its tense, then its lemma. So are `avoir` and a participle."""
    changes: dict[int, list[Word]] = {}
    for j in [j for j, word in enumerate(words) if word.tense not in _NOT_FINITE]:
        verb = _with_mood(words, j, _with_person(words, j))
        whole = _WHOLE.get(verb.text.lower()) or _WHOLE.get(verb.lemma) or ()
        if _is_there_is(words, j):
            changes[j] = [verb]
        elif k := _participle_of(words, j):
            changes[j] = [_token(words, j, verb, is_compound=True)]
            changes[k] = [words[k] if words[k].lemma == "être" else _lemma(words[k])]
            if words[k - 1].text in ("rien", "tout"):  # objects, which follow the verb in English
                changes[k - 1], changes[k] = changes[k], [words[k - 1]]
        elif verb.tense in whole:
            changes[j] = [verb]
        else:
            changes[j] = [_token(words, j, verb, is_compound=False), _lemma(verb)]
    words = list(words)
    for j in sorted(changes, reverse=True):
        words[j : j + 1] = changes[j]
    return words


def _is_there_is(words: list[Word], j: int) -> bool:
    """`Il y a` is one common word to the models, in all its tenses."""
    before = _text(words, j - 1 - (_text(words, j - 1) == "en"))
    if words[j].lemma != "avoir" or before != "y":
        return False
    return not (k := _participle_of(words, j)) or words[k].lemma == "avoir"


def _lemma(verb: Word) -> Word:
    return Word(verb.lemma, "VERB", verb.lemma, "infinitive", origin=verb.origin)


def _token(words: list[Word], j: int, verb: Word, is_compound: bool) -> Word:
    name = _TOKENS[verb.tense][is_compound]
    if name == "imperative" and verb.person == "1":
        name = "let-us"
    elif name == "present" and "depuis" in map(_lower, _clause(words, j, 1)):
        name = "since"  # English has the perfect here
    elif name == "future" and _set("quand lorsque dès") & {*map(_lower, _clause(words, j, -1))}:
        name = "future" if _is_question(words, j) else "present"  # and the present here
    if name in ("present", "perfect", "since") and (verb.person, verb.number) == ("3", "s"):
        name += "-s"
    return verb._replace(text=f"‹{name}›", tag="AUX", lemma=name.removesuffix("-s"))


def _with_person(words: list[Word], j: int) -> Word:
    """Of a form's persons, the one of its subject pronoun. Failing that, the last."""
    verb = words[j]
    if len(verb.person) < 2:
        return verb
    near = [_INVERTED.get(_text(words, j + 1), ""), *map(_lower, _clause(words, j, -1))]
    persons = (_SUBJECTS[word][0] for word in near if word in ("je", "tu", "il", "elle", "on"))
    return verb._replace(person=next((p for p in persons if p in verb.person), verb.person[-1]))


def _with_mood(words: list[Word], j: int, verb: Word) -> Word:
    """Settle the moods that the tagger confuses with the indicative, by the verb's subject."""
    after = _text(words, j + 1)
    if verb.tense == "imperative":
        clause = list(_clause(words, j, -1))
        pronouns = (
            _SUBJECTS[w] for w in map(_lower, clause) if w in ("je", "tu", "il", "elle", "on")
        )
        if subject := next(pronouns, None):
            return verb._replace(tense="present", person=subject[0])
        follows_noun = any(word.tag in _NOMINAL for word in clause)
        if follows_noun and verb.text[-1] in "ea" and all(w.tag != "CCONJ" for w in clause):
            return verb._replace(tense="present", person="3")
        if after in _INVERTED and _is_question(words, j):
            return verb._replace(tense="present")
    # `Inscrivez-vous.` opens a sentence, and asks nothing.
    is_order = after in ("-nous", "-vous") and _text(words, j - 1) in (".", "!", ":", '"')
    if verb.tense == "present" and is_order and not _is_question(words, j):
        return (
            verb
            if verb.lemma in (*_WHOLE, "avoir", "vouloir")
            else verb._replace(tense="imperative")
        )
    if verb.tense == "subjunctive" and verb.text.endswith(("ions", "iez")):
        before = map(_lower, words[max(j - 4 * _REACH, 0) : j])
        return verb if "que" in before else verb._replace(tense="imperfect")
    return verb


def _participle_of(words: list[Word], j: int) -> int:
    """Where the participle of an auxiliary is, or 0. A passive is no compound tense."""
    if words[j].lemma not in ("avoir", "être"):
        return 0
    is_aside = False  # within commas, as in `a, hier, signé`
    for k in range(j + 1, min(j + _REACH, len(words))):
        word, text = words[k], _lower(words[k])
        if word.tense == "participle" and not is_aside:
            is_active = word.lemma in _WITH_ETRE or _is_reflexive(words, j)
            return k if words[j].lemma == "avoir" or is_active else 0
        is_aside ^= text == ","
        # An adverb may be several words, as `d'ailleurs` is, but no noun phrase comes between.
        is_adverb = word.tag in _IN_ADVERB or (
            word.tag == "NOUN" and words[k - 1].tag in _IN_ADVERB and words[j].tag == "AUX"
        )
        if word.tense or not (
            is_aside or is_adverb or text in _INVERTED or text in _WITHIN_COMPOUND
        ):
            break
    return 0


def _is_reflexive(words: list[Word], j: int) -> bool:
    verb = _with_person(words, j)
    tokens = (_as_object(words[k], verb)[0] for k in _clitics(words, j, verb))
    return not REFLEXIVE.isdisjoint(tokens)


def _clitics(words: list[Word], j: int, verb: Word) -> range:
    """The object pronouns before the verb at j. The first `nous` of `nous nous levons` is none."""
    start = j
    while start and _lower(words[start - 1]) in _OBJECTS and words[start - 1].tag == "PRON":
        start -= 1
    first, after = _text(words, start), [_text(words, j + 1), _text(words, j + 2)]
    is_subject = _SUBJECTS.get(first) == verb.person + verb.number and is_finite(verb)
    is_subject &= _text(words, start - 1) != "ne" and _INVERTED.keys().isdisjoint(after)
    # After a preposition it is that word's object, as in `l'un de nous viendra`.
    is_governed = first in ("nous", "vous", "lui") and start and words[start - 1].tag == "ADP"
    is_stressed = first == "lui" and _text(words, start - 1) in (".", ",", "et", "mais")
    return range(start + bool(is_subject or ((is_governed or is_stressed) and is_finite(verb))), j)


def _as_object(pronoun: Word, verb: Word) -> tuple[str, int]:
    token, place = _OBJECTS[_lower(pronoun)]
    person, reflexive = _REFLEXIVES.get(token, ("", ""))
    return (reflexive, 0) if person == verb.person + verb.number != "" else (token, place)


def pronouns(words: list[Word]) -> list[Word]:
    """Object pronouns follow their verb: `le lui donner` is `donner -le -lui`."""
    words, subject = list(words), None
    for j, verb in enumerate(words):
        if not verb.tense:
            continue
        subject = verb if is_finite(verb) else subject  # an infinitive shares it
        if verb.tense == "imperative" and (k := _lemma_of(words, j) + 1) < len(words):
            person, reflexive = _REFLEXIVES.get(words[k].text, ("", ""))
            if person == verb.person + verb.number:  # `lève-toi`
                words[k] = words[k]._replace(text=reflexive)
        if not j or words[j - 1].tag != "PRON" or verb.tense == "participle":
            continue
        own = _clitics(words, j, verb)
        if not own or _is_there_is(words, j):
            continue
        moved = sorted(
            ((_as_object(words[k], subject or verb), words[k]) for k in own),
            key=lambda each: each[0][1],
        )
        end = _lemma_of(words, j) + 1
        end += end < len(words) and _inverts(words[end], verb)
        words[own.start : end] = [*words[j:end], *(w._replace(text=t) for (t, _), w in moved)]
    return words


def _lemma_of(words: list[Word], j: int) -> int:
    """Where the verb of the tense token at j is. Any other verb is its own."""
    ahead = range(j + 1, min(j + 2 * _REACH, len(words))) if is_tense(words[j]) else ()
    return next((k for k in ahead if words[k].tense in ("infinitive", "participle")), j)


def negation(words: list[Word]) -> list[Word]:
    """`ne … pas` is `pas`, before the lemma. Any other `ne` follows the tense."""
    if _NEGATIVE.isdisjoint([word.text for word in words]):
        return words
    words, ne = list(words), None
    for j, word in enumerate(words):
        if _lower(word) == "ne" and word.tag != "X":
            ne = j
            if _text(words, j + 1) in _NEGATORS:  # before an infinitive
                words[j], words[j + 1], ne = _DROPPED, _joined(words[j + 1]), None
        elif word.tag in _VERBS and (is_finite(word) or ne is not None):
            start = j + 1 + (_lemma_of(words, j) == j + 1)
            if (end := _end_of_negation(words, start, ne is not None)) > start:
                objects = [w for w in words[start:end] if w.tag == "PRON" and not _inverts(w, word)]
                before = [_joined(w) for w in words[start:end] if w not in objects]
                words[j + 1 : end] = [*before, *words[j + 1 : start], *objects]
                if ne is not None:
                    words[ne] = _DROPPED
            elif ne is not None and is_tense(word):
                words[ne : j + 1] = [*words[ne + 1 : j + 1], words[ne]]
            ne = None
    return [word for word in words if word is not _DROPPED]


def _end_of_negation(words: list[Word], start: int, has_ne: bool) -> int:
    """Past any negative adverbs among the pronouns and adverbs from `start` on."""
    end = start
    for k in range(start, min(start + _REACH, len(words))):
        text, is_adverb = _lower(words[k]), words[k].tag == "ADV"
        if text == "plus" and end > start and _text(words, k - 1) != "jamais":
            break  # it compares, as in `pas plus grand`
        if is_adverb and text in _NEGATORS and (has_ne or text == "pas"):
            end = k + 1
        elif text == "ne" or (not is_adverb and (text[0] != "-" or end > start)):
            break
    return end


def _inverts(pronoun: Word, verb: Word) -> bool:
    """Whether a pronoun after a verb is its subject."""
    own = _SUBJECTS.get(_INVERTED.get(_lower(pronoun), ""), "??")
    is_same = own[0] in verb.person and own[1] == verb.number
    return is_same and pronoun.tag != "X" and verb.tense != "imperative"


_DROPPED = Word("-", "X")


def _joined(word: Word) -> Word:
    """Without its `ne`, `plus` would mean more."""
    return word._replace(text="ne…plus") if _lower(word) == "plus" else word


def questions(words: list[Word]) -> list[Word]:
    """A question is its tense, then its subject, as in English. Other inversions are undone.

    `Le train part-il ?` and `Est-ce que le train part ?` are both `‹present-s?› le train partir ?`.
    """
    if _INVERTED.keys().isdisjoint([word.text for word in words]):
        return words
    words = list(words)
    for j, verb in enumerate(words):
        near = range(j + 1, min(max(_lemma_of(words, j), j) + 2, j + 4, len(words)))
        k = next((k for k in near if is_finite(verb) and _inverts(words[k], verb)), 0)
        if not k or _is_there_is(words, j):
            continue
        subject = _INVERTED[_lower(words[k])]
        asks = _is_question(words, j)
        if subject == "ce":
            if asks and (main := _verb_after_est_ce_que(words, j)):
                words[j : main + 1] = [*[_DROPPED] * 3, _asking(words[main]), *words[j + 3 : main]]
            continue
        start = _noun_subject(words, j) if verb.person == "3" and subject != "on" else j
        pronoun = words[k]._replace(text=subject) if start == j else _DROPPED
        rest = [*words[start:j], pronoun]
        if asks:
            words[start : k + 1] = [_asking(verb), *rest, *words[j + 1 : k]]
        else:
            words[start : k + 1] = [*rest, verb, *words[j + 1 : k]]
    return [word for word in words if word is not _DROPPED]


def _verb_after_est_ce_que(words: list[Word], j: int) -> int:
    """Where the verb is that `est-ce que` at j asks about, or 0 if a clause comes between."""
    if [_text(words, k) for k in range(j, j + 3)] == ["est", "-ce", "que"]:
        for k in range(j + 3, min(j + 2 * _REACH, len(words))):
            if is_finite(words[k]) or _lower(words[k]) in ("qui", "que", "dont", "où"):
                return k * is_finite(words[k])
    return 0


def _asking(verb: Word) -> Word:
    return verb._replace(text=verb.text.replace("›", "?›"))


def _noun_subject(words: list[Word], j: int) -> int:
    """Where the subject before an inverted verb begins, or j if the pronoun is the only one."""
    start = j
    while start > max(j - _REACH, 0) and (
        (before := words[start - 1]).tag in _IN_NOUN_PHRASE
        or before.tense == "participle"
        or (before.tag == "PRON" and _lower(before) not in _ASKS and before.text[0] != "-")
    ):
        start -= 1
    while start < j and words[start].tag == "CCONJ":
        start += 1
    asks_which = not _ASKS_WHICH.isdisjoint([_text(words, start - 1), _text(words, start)])
    if asks_which or words[start].tag in ("ADP", "ADP+DET"):
        # What is asked about comes first, as in `quel livre ta soeur lit-elle`.
        seconds = (
            k
            for k in range(start + 1, j)
            if words[k].tag in ("DET", "PROPN") and words[k - 1].tag in ("NOUN", "ADJ")
        )
        return next(seconds, j)
    return start if any(w.tag in _NOMINAL or w.tag == "PRON" for w in words[start:j]) else j


def subjects(words: list[Word]) -> list[Word]:
    """A subject comes before its verb: `ce que dit le maire`, `Que dit le maire ?`."""
    for j in [j for j, word in enumerate(words) if word.text[0] == "‹" and word.person == "3"]:
        if "?" in words[j].text or _text(words, j - 1) not in _INVERTING:
            continue
        start = _lemma_of(words, j) + 1
        while start < len(words) and words[start].text[0] == "-":
            start += 1
        end = _end_of_noun_phrase(words, start)
        if any(w.tag in _NOMINAL and w.number in ("", words[j].number) for w in words[start:end]):
            verb, subject, rest = words[j], words[start:end], words[j + 1 : start]
            asks = j == 1 and _is_question(words, j)
            moved = [_asking(verb), *subject] if asks else [*subject, verb]
            words = [*words[:j], *moved, *rest, *words[end:]]
    return words


def _end_of_noun_phrase(words: list[Word], start: int) -> int:
    """Of one that begins at `start` with a determiner or a name, and goes on by `de`."""
    end, awaits_noun = start, True
    if start == len(words) or words[start].tag not in ("DET", "PROPN", "NOUN"):
        return start
    for k in range(start, min(start + _REACH, len(words))):
        tag = words[k].tag
        if tag in (_NOMINAL if awaits_noun else ("ADJ", "PROPN")):
            end, awaits_noun = k + 1, False
        elif _lower(words[k]) in ("de", "du", "des") or (
            awaits_noun and tag in ("DET", "ADJ", "NUM")
        ):
            awaits_noun = True
        else:
            break
    return end


def adjectives(words: list[Word]) -> list[Word]:
    """Adjectives and participles lose their agreement, which English does not show."""
    return [
        w._replace(text=w.plain) if w.plain and w.plain != w.text and w.text.islower() else w
        for w in words
    ]


def _is_question(words: list[Word], j: int) -> bool:
    ends = (word.text for word in words[j : j + 8 * _REACH] if word.text in (".", "?", "!"))
    return next(ends, "") == "?"


def _clause(words: list[Word], j: int, step: int) -> Iterator[Word]:
    """The words on one side of j, as far as a comma, another verb or a word that opens a clause."""
    for k in range(j + step, max(min(j + step * _REACH, len(words)), -1), step):
        if is_finite(words[k]) or words[k].tag == "PUNCT":
            break
        yield words[k]
        if words[k].tag == "SCONJ" or _lower(words[k]) in ("qui", "que", "dont"):
            break


def _lower(word: Word) -> str:
    return word.text.lower()


def _text(words: list[Word], j: int) -> str:
    return words[j].text.lower() if 0 <= j < len(words) else "."


STEPS: dict[str, Step] = {
    step.__name__: step
    for step in (elisions, tenses, pronouns, negation, questions, subjects, adjectives)
}
