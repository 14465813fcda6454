"""What grammar makes certain of a French sentence's tags. A set of tags is the bits of a number."""

import re

import numpy as np

from smt.base.arrays import Bools, Ints, Longs, row_of_each
from smt.french.treebank import FINE_TAGS, TAGS, VERB_TAGS
from smt.french.verb_groups import INVERTED, word_set
from smt.text.corpus import Corpus

AUX = 1 << TAGS.index("AUX")
_FINITE = sum(1 << FINE_TAGS.index(tag) for tag in ("VERB", "AUX", "VERB:S", "VERB:Y"))
_BEFORE_PRONOUNS = word_set("je tu il on ils ne me te se")
_AVOIR = word_set("ai as a avons avez ont avais avait avaient")
_AFTER_NAME = word_set("ne n' se s' me m' te t' a est était")
_SUBJECTS_IF_FIRST = word_set("elle elles nous vous")
_ARTICLES = word_set("le la l' les leur")
_HYPHENATED = frozenset([*INVERTED, "-moi", "-toi", "-le", "-la", "-les", "-lui", "-leur"])
_BEFORE_NOUN = re.compile(
    r"(?i)(?:grand|petit|fort|haut|seul|vrai|mauvais|joli|léger|légèr|prochain)e?s?|bon(?:ne)?s?"
    r"|(?:premi|derni)(?:er|ère)s?|belles?|nouvelles?|longue?s?|autres?|mêmes?|simples?"
)


def narrowed(corpus: Corpus, allowed: Ints, is_name: Bools) -> Ints:
    """Some things are certain that a small treebank shows too seldom to teach.

    A pronoun hangs by its hyphen from a finite verb. `La` after `je` or `ne` is no article. A name
    of the lexicon is no verb in `Rose Petit` or `Marie ne`. `Dit` after `a` is not finite.
    """

    def among(words: frozenset[str]) -> Bools:
        return np.array([word.lower() in words for word in corpus.vocabulary.words])[corpus.ids]

    opens = np.isin(np.arange(len(allowed)), corpus.offsets)
    leads = among(_BEFORE_PRONOUNS) | (opens & among(_SUBJECTS_IF_FIRST))
    is_title = np.array([word.istitle() for word in corpus.vocabulary.words])[corpus.ids]
    is_participle = allowed & 1 << FINE_TAGS.index("VERB:K") != 0
    for wanted, where in (
        (~_FINITE | AUX, np.roll(among(_AVOIR), 1) & ~opens & is_participle),
        (~(VERB_TAGS | AUX), is_name & np.roll((is_title | among(_AFTER_NAME)) & ~opens, -1)),
        (_FINITE, np.roll(among(_HYPHENATED) & ~opens, -1)),
        (1 << TAGS.index("PRON"), np.roll(leads, 1) & ~opens & among(_ARTICLES)),
    ):
        allowed[where & (allowed & wanted != 0)] &= wanted
    return allowed


def missed_verbs(corpus: Corpus, tags: Ints, allowed: Ints) -> Longs:
    """In each sentence that has a full stop but got no verb, a word that can be one after all.

    It follows a noun, and has an object or an adverb, as in `Mon voisin coupe du bois.`
    """

    def tagged(*names: str) -> Bools:
        return np.isin(tags, [TAGS.index(name) for name in names])

    sentence, words = row_of_each(corpus.offsets), corpus.vocabulary.words
    has_verb = np.bincount(sentence[(1 << tags) & _FINITE != 0], minlength=len(corpus)) > 0
    is_whole = corpus.ids[corpus.offsets[1:][sentence] - 1] == corpus.vocabulary.id(".")
    follows_noun = np.roll(tagged("NOUN", "PROPN", "ADJ"), 1)
    has_place = follows_noun & np.roll(tagged("DET", "ADP+DET", "ADV"), -1)
    can_be = has_place & is_whole & ~has_verb[sentence] & (allowed >> TAGS.index("VERB") & 1 == 1)
    found = [
        j
        for j in np.flatnonzero(can_be).tolist()
        if j > corpus.offsets[sentence[j]] and not _BEFORE_NOUN.fullmatch(words[corpus.ids[j - 1]])
    ]
    return np.array(found, np.int64)[np.unique(sentence[found], return_index=True)[1]]
