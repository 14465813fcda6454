"""Teach the tagger everyday French, of which a treebank has little.

Short, whole sentences are tagged again under what grammar makes certain in them. Those that the
tagger first got wrong become training text (constraint-driven learning, Chang et al. 2007).
"""

import numpy as np

from smt.base.arrays import Bytes
from smt.french.tagger import Tagger
from smt.french.treebank import FINE_TAGS, VERB_TAGS
from smt.text.corpus import Corpus

Tagged = tuple[Corpus, Bytes]

_INDICATIVE, _IMPERATIVE, _INFINITIVE, _PARTICIPLE, _AUX, _PRONOUN = (
    1 << FINE_TAGS.index(tag) for tag in ("VERB", "VERB:Y", "VERB:W", "VERB:K", "AUX", "PRON")
)
_FINITE = _INDICATIVE | _IMPERATIVE | _AUX | 1 << FINE_TAGS.index("VERB:S")
_SUBJECTS = {"je", "j'", "tu", "il", "elle", "on", "ils", "elles"}
_INVERTED = {f"{joint}{word}" for word in _SUBJECTS for joint in ("-", "-t-")}
_CLITICS = {"me", "m'", "te", "t'", "se", "s'", "le", "la", "l'", "les", "lui", "leur", "y"}
_NE = ["ne"], ["n'"]
_ADVERBS = {"pas", "jamais", "déjà", "tout", "rien", "bien"}
_NO_VERBS = {
    "tu",
    "lui",
    "plus",
    "puis",
    "cela",
    "envie",
    "tort",
}  # here, whatever the lexicon says
_AVOIR = {"ai", "as", "avons", "avez", "ont", "avais", "avait"}
_MODALS = {"peux", "peut", "pouvez", "veux", "veut", "voulez", "dois", "doit", "vais", "va", "faut"}
_ARTICLES = {"le", "la", "l'", "les", "un", "une", "des", "du"}
_LONGEST = 10  # tokens
_RIGHT_ALREADY = 60  # one in so many of the other sentences is kept too, for balance


def corrected(tagger: Tagger, speech: Corpus) -> Tagged:
    speech = speech.select((speech.lengths > 3) & (speech.lengths <= _LONGEST)).compact()
    text, allowed = tagger.describe(speech, np.zeros(len(speech), np.bool_))
    first, narrowed = tagger.memm.tag(text, allowed), allowed.copy()
    for s, words in enumerate(speech.sentences()):
        own = slice(*speech.offsets[s : s + 2])
        _narrow([word.lower() for word in words], narrowed[own], first[own], tagger)
    tags = tagger.memm.tag(text, narrowed)
    keep = np.logical_or.reduceat(tags != first, speech.offsets[:-1])
    keep[::_RIGHT_ALREADY] = True
    return speech.select(keep), tags[np.repeat(keep, speech.lengths)].astype(np.uint8)


def _narrow(words: list[str], allowed: np.ndarray, first: np.ndarray, tagger: Tagger) -> None:
    def require(j: int, tags: int) -> None:
        allowed[j] = allowed[j] & tags or allowed[j]

    assert tagger.lexicon
    # The lexicon also makes a verb of `tu` and `plus`, which the dictionary has ruled out.
    verbs = [
        j for j, word in enumerate(words) if allowed[j] & _FINITE and tagger.lexicon.forms(word)
    ]
    asks = words[-1] == "?"
    for j, word in enumerate(words[:-1]):
        if (
            not (allowed[j] & (VERB_TAGS | _AUX) and tagger.lexicon.forms(word))
            or word in _NO_VERBS
        ):
            continue
        start = j
        while start and words[start - 1] in _CLITICS:
            start -= 1
        before = [each for each in words[:start] if each not in _ADVERBS | _INVERTED]
        is_negated, subject = before[-1:] in _NE, [w for w in before if [w] not in _NE]
        if (
            words[j + 1] in _INVERTED
            or (asks and words[j + 1] == "-vous")
            or (len(subject) == 1 and subject[0] in _SUBJECTS)
        ):
            wanted = _INDICATIVE | _AUX
        elif not subject and not asks and (is_negated or (j == 0 and (1 << first[0]) & _FINITE)):
            wanted = _IMPERATIVE
        elif start == j and before and before[-1] in _AVOIR:
            wanted = _PARTICIPLE
        elif before and before[-1] in _MODALS:
            wanted = _INFINITIVE
        else:
            continue
        if allowed[j] & wanted:
            require(j, wanted)
            for k in range(start, j):
                require(k, _PRONOUN)
    # A whole sentence has a finite verb, and that does not follow an article.
    verbs = [j for j in verbs if j == 0 or words[j - 1] not in _ARTICLES | {"de", "d'", "en"}]
    if (
        len(verbs) == 1
        and words[-1] == "."
        and words[0] in _ARTICLES | {words[verbs[0]], "mon", "ma", "ce", "cette"}
    ):
        require(verbs[0], _FINITE if verbs[0] else _IMPERATIVE)
