"""The step of analysis that parts a verb into a token for its tense, and its lemma."""

from smt.french.lefff import Word
from smt.french.verb_groups import (
    INVERTED,
    NOMINAL,
    REACH,
    SUBJECTS,
    clause_words,
    is_finite,
    is_question,
    is_there_is,
    lowered,
    participle_of,
    text_at,
    with_person,
    word_set,
)

# English has these as auxiliaries with tenses of their own, and all their forms are common.
_WHOLE = {
    "être": word_set("present imperfect subjunctive imperative"),
    "pouvoir": word_set("present imperfect subjunctive conditional"),
    "devoir": word_set("present conditional"),
    "falloir": word_set("present imperfect subjunctive conditional future"),
    "veuillez": word_set("imperative"),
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


def tenses(words: list[Word]) -> list[Word]:
    """A finite verb is a token for its tense, then its lemma. So are `avoir` and a participle."""
    changes: dict[int, list[Word]] = {}
    for j in [j for j, word in enumerate(words) if is_finite(word)]:
        verb = _with_mood(words, j, with_person(words, j))
        whole = _WHOLE.get(verb.text.lower()) or _WHOLE.get(verb.lemma) or ()
        if is_there_is(words, j):
            changes[j] = [verb]
        elif k := participle_of(words, j):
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


def _lemma(verb: Word) -> Word:
    return Word(verb.lemma, "VERB", verb.lemma, "infinitive", origin=verb.origin)


def _token(words: list[Word], j: int, verb: Word, is_compound: bool) -> Word:
    name = _TOKENS[verb.tense][is_compound]
    if name == "imperative" and verb.person == "1":
        name = "let-us"
    elif name == "present" and "depuis" in map(lowered, clause_words(words, j, 1)):
        name = "since"  # English has the perfect here
    elif name == "future" and _is_clause_of_time(words, j):
        name = "future" if is_question(words, j) else "present"  # and the present here
    if name in ("present", "perfect", "since") and (verb.person, verb.number) == ("3", "s"):
        name += "-s"
    return verb._replace(text=f"‹{name}›", tag="AUX", lemma=name.removesuffix("-s"))


def _is_clause_of_time(words: list[Word], j: int) -> bool:
    start = j - len([*clause_words(words, j, -1)])
    start -= text_at(words, start) == "que" and start > 0
    return not word_set("quand lorsque dès aussitôt").isdisjoint(map(lowered, words[start:j]))


def _with_mood(words: list[Word], j: int, verb: Word) -> Word:
    """Settle the moods that the tagger confuses with the indicative, by the verb's subject."""
    after = text_at(words, j + 1)
    if verb.tense == "imperative":
        clause = list(clause_words(words, j, -1))
        pronouns = (
            SUBJECTS[w] for w in map(lowered, clause) if w in ("je", "tu", "il", "elle", "on")
        )
        if subject := next(pronouns, None):
            return verb._replace(tense="present", person=subject[0])
        follows_noun = any(word.tag in NOMINAL for word in clause)
        if follows_noun and verb.text[-1] in "ea" and all(w.tag != "CCONJ" for w in clause):
            return verb._replace(tense="present", person="3")
        if after in INVERTED and is_question(words, j):
            return verb._replace(tense="present")
    # `Inscrivez-vous.` opens a sentence, and asks nothing.
    is_order = after in ("-nous", "-vous") and text_at(words, j - 1) in (".", "!", ":", '"')
    if verb.tense == "present" and is_order and not is_question(words, j):
        is_regular = verb.lemma not in (*_WHOLE, "avoir", "vouloir")  # those have forms for it
        return verb._replace(tense="imperative") if is_regular else verb
    if verb.tense == "subjunctive" and verb.text.endswith(("ions", "iez")):
        before = map(lowered, words[max(j - 4 * REACH, 0) : j])
        return verb if "que" in before else verb._replace(tense="imperfect")
    return verb
