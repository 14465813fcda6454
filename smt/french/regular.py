"""Regular French: Candide's analysis (Brown et al. 1992), as steps that each rewrite a sentence.

`Ils ne la répareront pas` becomes `Ils ‹future› pas réparer -la`. The models then learn a verb from
all its forms and a tense from all its verbs, and find the words nearly in English order.
"""

from collections.abc import Callable

from smt.french.lefff import Word
from smt.french.tenses import tenses
from smt.french.verb_groups import (
    INVERTED,
    NOMINAL,
    REACH,
    REFLEXIVES,
    as_object,
    clause_words,
    clitics,
    inverts,
    is_finite,
    is_question,
    is_tense,
    is_there_is,
    lemma_of,
    lowered,
    text_at,
    word_set,
)

Step = Callable[[list[Word]], list[Word]]
_VERBS = word_set("VERB AUX")
_ELIDED = {
    f"{word[:-1]}'": word for word in word_set("je ne que de ce jusque lorsque puisque quoique")
}
_AFTER_TU = word_set("as es avais étais auras aurais")
_NEGATORS = word_set("pas point jamais guère plus")
_NEGATIVE = word_set("ne Ne NE pas")
_ASKS = word_set("pourquoi comment quand où que quoi qui combien")
_INVERTING = word_set("que dont où comment combien quand")
_ASKS_WHICH = word_set("quel quelle quels quelles combien")
_IN_NOUN_PHRASE = word_set("DET NOUN PROPN ADJ NUM ADP ADP+DET CCONJ X")
_DROPPED = Word("-", "X")


def elisions(words: list[Word]) -> list[Word]:
    """`j'` is `je`, since the word after it may be about to move. In `t'as`, `t'` is `tu`."""
    words = list(words)
    for j in [j for j, word in enumerate(words) if word.text[-1] == "'" and word.tag != "X"]:
        word, full = words[j], _ELIDED.get(lowered(words[j]))
        if lowered(word) == "t'" and text_at(words, j + 1) in _AFTER_TU and words[j + 1].tense:
            near = [*map(lowered, clause_words(words, j, -1)), text_at(words, j + 2).lstrip("-")]
            full = "tu" if word_set("je tu qui ne").isdisjoint(near) else None
        if full:
            words[j] = word._replace(text=word.text[0] + full[1:])
    return words


def pronouns(words: list[Word]) -> list[Word]:
    """Object pronouns follow their verb: `le lui donner` is `donner -le -lui`."""
    words, subject = list(words), None
    for j, verb in enumerate(words):
        if not verb.tense:
            continue
        subject = verb if is_finite(verb) else subject  # an infinitive shares it
        if verb.tense == "imperative" and (k := lemma_of(words, j) + 1) < len(words):
            person, reflexive = REFLEXIVES.get(words[k].text, ("", ""))
            if person == verb.person + verb.number:  # `lève-toi`
                words[k] = words[k]._replace(text=reflexive)
        if not j or words[j - 1].tag != "PRON" or verb.tense == "participle":
            continue
        own = clitics(words, j, verb)
        if not own or is_there_is(words, j):
            continue
        moved = sorted(
            ((as_object(words[k], subject or verb), words[k]) for k in own),
            key=lambda each: each[0][1],
        )
        end = lemma_of(words, j) + 1
        end += end < len(words) and inverts(words[end], verb)
        words[own.start : end] = [*words[j:end], *(w._replace(text=t) for (t, _), w in moved)]
    return words


def negation(words: list[Word]) -> list[Word]:
    """`ne … pas` is `pas`, before the lemma. Any other `ne` follows the tense."""
    if _NEGATIVE.isdisjoint([word.text for word in words]):
        return words
    words, ne = list(words), None
    for j, word in enumerate(words):
        if lowered(word) == "ne" and word.tag != "X":
            ne = j
            if text_at(words, j + 1) in _NEGATORS:  # before an infinitive
                words[j], words[j + 1], ne = _DROPPED, _joined(words[j + 1]), None
        elif word.tag in _VERBS and (is_finite(word) or ne is not None):
            start = j + 1 + (lemma_of(words, j) == j + 1)
            if (end := _end_of_negation(words, start, ne is not None)) > start:
                objects = [w for w in words[start:end] if w.tag == "PRON" and not inverts(w, word)]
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
    for k in range(start, min(start + REACH, len(words))):
        text, is_adverb = lowered(words[k]), words[k].tag == "ADV"
        if text == "plus" and end > start and text_at(words, k - 1) != "jamais":
            break  # it compares, as in `pas plus grand`
        if is_adverb and text in _NEGATORS and (has_ne or text == "pas"):
            end = k + 1
        elif text == "ne" or (not is_adverb and (text[0] != "-" or end > start)):
            break
    return end


def _joined(word: Word) -> Word:
    """Without its `ne`, `plus` would mean more."""
    return word._replace(text="ne…plus") if lowered(word) == "plus" else word


def questions(words: list[Word]) -> list[Word]:
    """A question is its tense, then its subject, as in English. Other inversions are undone.

    `Le train part-il ?` and `Est-ce que le train part ?` are both `‹present-s?› le train partir ?`.
    """
    if INVERTED.keys().isdisjoint([word.text for word in words]):
        return words
    words = list(words)
    for j, verb in enumerate(words):
        near = range(j + 1, min(max(lemma_of(words, j), j) + 2, j + 4, len(words)))
        k = next((k for k in near if is_finite(verb) and inverts(words[k], verb)), 0)
        if not k or is_there_is(words, j):
            continue
        subject = INVERTED[lowered(words[k])]
        asks = is_question(words, j)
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
    if [text_at(words, k) for k in range(j, j + 3)] == ["est", "-ce", "que"]:
        for k in range(j + 3, min(j + 2 * REACH, len(words))):
            if is_finite(words[k]) or lowered(words[k]) in ("qui", "que", "dont", "où"):
                return k * is_finite(words[k])
    return 0


def _asking(verb: Word) -> Word:
    return verb._replace(text=verb.text.replace("›", "?›"))


def _noun_subject(words: list[Word], j: int) -> int:
    """Where the subject before an inverted verb begins, or j if the pronoun is the only one."""
    start = j
    while start > max(j - REACH, 0) and (
        (before := words[start - 1]).tag in _IN_NOUN_PHRASE
        or before.tense == "participle"
        or (before.tag == "PRON" and lowered(before) not in _ASKS and before.text[0] != "-")
    ):
        start -= 1
    while start < j and words[start].tag == "CCONJ":
        start += 1
    asks_which = not _ASKS_WHICH.isdisjoint([text_at(words, start - 1), text_at(words, start)])
    if asks_which or words[start].tag in ("ADP", "ADP+DET"):
        # What is asked about comes first, as in `quel livre ta soeur lit-elle`.
        seconds = (
            k
            for k in range(start + 1, j)
            if words[k].tag in ("DET", "PROPN") and words[k - 1].tag in ("NOUN", "ADJ")
        )
        return next(seconds, j)
    return start if any(w.tag in NOMINAL or w.tag == "PRON" for w in words[start:j]) else j


def subjects(words: list[Word]) -> list[Word]:
    """A subject comes before its verb: `ce que dit le maire`, `Que dit le maire ?`."""
    for j in [j for j, word in enumerate(words) if word.text[0] == "‹" and word.person == "3"]:
        if "?" in words[j].text or text_at(words, j - 1) not in _INVERTING:
            continue
        start = lemma_of(words, j) + 1
        while start < len(words) and words[start].text[0] == "-":
            start += 1
        end = _end_of_noun_phrase(words, start)
        if any(w.tag in NOMINAL and w.number in ("", words[j].number) for w in words[start:end]):
            verb, subject, rest = words[j], words[start:end], words[j + 1 : start]
            asks = j == 1 and is_question(words, j)
            moved = [_asking(verb), *subject] if asks else [*subject, verb]
            words = [*words[:j], *moved, *rest, *words[end:]]
    return words


def _end_of_noun_phrase(words: list[Word], start: int) -> int:
    """Of one that begins at `start` with a determiner or a name, and goes on by `de`."""
    end, awaits_noun = start, True
    if start == len(words) or words[start].tag not in ("DET", "PROPN", "NOUN"):
        return start
    for k in range(start, min(start + REACH, len(words))):
        tag = words[k].tag
        if tag in (NOMINAL if awaits_noun else ("ADJ", "PROPN")):
            end, awaits_noun = k + 1, False
        elif lowered(words[k]) in ("de", "du", "des") or (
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


STEPS: dict[str, Step] = {
    step.__name__: step
    for step in (elisions, tenses, pronouns, negation, questions, subjects, adjectives)
}
