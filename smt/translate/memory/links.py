"""Link the words of one pair, by the model's lexicon and by their spelling.

An HMM runs in each direction (Vogel et al. 1996), and their posteriors are averaged. It needs no
training, so a pair is linked in milliseconds, when it is first wanted.
"""

from collections.abc import Container
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from smt.base.arrays import Array, Doubles
from smt.french.unknown import without_accents
from smt.languages.line import Line
from smt.text.segment import anchors
from smt.translate.memory.index import MAX_WORDS
from smt.translate.models import Models
from smt.translate.source import SourceSentence

CONTENT = "NOUN", "PROPN", "NUM", "ADJ", "VERB", "ADV", "X"  # tags
# How much likelier two words are to be linked than either is to have no link.
_SURE, _RULED, _LIKELY, _BOTH_RARE, _ANY = 1000.0, 300.0, 10.0, 2.0, 0.1
_RARE = 5e-4  # of the English text
_COGNATE = 0.6  # the least similarity of spelling
_DECAY, _FAR = 0.4, 0.02  # of the probability of a jump, for each word and at the least
_SPREAD = 2  # how far a word's other links may be from its best
# One of these that has no link belongs to the verb before it, as in "look for".
_PARTICLES = "about", "at", "back", "down", "for", "into", "off", "on", "out", "up", "with"
_TENSES = "will", "shall", "would"  # a verb that has only these still lacks its English


class LinkedPair(NamedTuple):
    french: SourceSentence
    english: Line
    links: Array  # whether French token j and English token i are linked, shape (J, I)


def linked(models: Models, french: SourceSentence, english: Line) -> LinkedPair:
    J, I = len(french.tokens), len(english.tokens)
    links = np.zeros((J, I), bool)
    if min(J, I) and max(J, I) <= 2 * MAX_WORDS:
        words, counts = [token.lower() for token in english.tokens], models.english_counts
        is_rare = counts[models.english.encode(words)] < _RARE * counts.sum()
        is_rare &= [word[0].isalnum() for word in words]
        odds = _odds(models, french, words, is_rare)
        of_french, of_english = _posteriors(odds), _posteriors(odds.T).T
        both = of_french + of_english
        j_far = np.abs(np.arange(J)[:, None] - both.argmax(axis=0)) > _SPREAD
        i_far = np.abs(np.arange(I) - both.argmax(axis=1)[:, None]) > _SPREAD
        links = (both > 1) & ~j_far & ~i_far
        # A content word that moved far on its own takes its best partner among the unlinked.
        is_left = np.isin(np.arange(J), tagged(french, CONTENT)) & ~links.any(axis=1)
        left = odds * np.outer(is_left, ~links.any(axis=0))
        best = np.maximum.outer(left.max(axis=1), left.max(axis=0))
        links |= (left == best) & (left > _LIKELY)
        _link_by_elimination(links, tagged(french, CONTENT), words, is_rare)
        verbs = tagged(french, ["VERB"])
        may_join = (of_english > 0.5) & ~np.isin(french.tokens, english.tokens)[:, None]  # no copy
        for i in np.flatnonzero(~links.any(axis=0)).tolist():  # join a neighbour, if it is likely
            links[:, i] = links[:, max(i - 1, 0) : i + 2].any(axis=1) & may_join[:, i]
            if i and english.tokens[i] in _PARTICLES:
                links[verbs, i] = links[verbs, i - 1]
    elif J:
        links[np.arange(I) * J // max(I, 1), np.arange(I)] = True
    j_of, i_of = word_marks(french.line), word_marks(english)
    for mark in j_of.keys() & i_of.keys():
        links[j_of[mark], :] = links[:, i_of[mark]] = False
        links[j_of[mark], i_of[mark]] = True
    return LinkedPair(french, english, links)


def _link_by_elimination(
    links: Array, content: list[int], english: list[str], is_rare: Array
) -> None:
    """A content word with no English of its own takes the free words between its neighbours'.

    An approved translation is often free, so the lexicon may never have seen the two together.
    """
    own = links & ~np.isin(english, _TENSES)
    links_of = {-1: [-1], len(links): [len(english)]}
    links_of |= {j: np.flatnonzero(row).tolist() for j, row in enumerate(own) if row.any()}
    for before, after in pairwise(sorted(links_of)):
        left = sorted({j for j in content if before < j < after})
        low, high = sorted([links_of[before][-1], links_of[after][0]])
        free = [i for i in range(low + 1, high) if english[i].isalpha() and not links[:, i].any()]
        is_gap = len(free) == high - low - 1 <= _SPREAD and is_rare[free].any()
        if is_gap and left and left[-1] - left[0] <= (_SPREAD if len(free) == 1 else 0):
            links[left[0] : left[-1] + 1, free] = True  # one word may stand for a compound


def word_marks(line: Line) -> dict[int, int]:
    """The token of each placeholder or the like, by the number of its mark."""
    token_at = {start: t for t, (start, _) in enumerate(line.places)}
    words = (each for each in anchors(line.raw) if each.start < each.end)
    return {each.mark: token_at[each.start] for each in words if each.start in token_at}


def tagged(source: SourceSentence, tags: Container[str]) -> list[int]:
    return source.tokens_of(j for j, word in enumerate(source.readings) if word.tag in tags)


def _odds(models: Models, source: SourceSentence, english: list[str], is_rare: Array) -> Doubles:
    from rapidfuzz import distance, process

    french, lexicon = [token.lower() for token in source.tokens], models.lexicon
    e = models.english.encode(english)
    odds = np.where(np.outer([len(word) > 3 for word in french], is_rare), _BOTH_RARE, _ANY)
    # A token counts as it is written, and as the search sees it: c(f,e) / √(c(f) c(e)).
    seen = ((t, word) for j, word in enumerate(source.words) for t in source.tokens_of([j]))
    for t, word in dict.fromkeys([*enumerate(french), *seen]):
        f = models.french.id(word)
        if len(row := lexicon.english[lexicon.offsets[f] : lexicon.offsets[f + 1]]):
            at = np.minimum(np.searchsorted(row, e), len(row) - 1)
            count = lexicon.counts[lexicon.offsets[f] + at] * (row[at] == e)
            totals = lexicon.french_totals[f, 0] * lexicon.english_totals[e, 0]
            odds[t] += _SURE * count / np.sqrt(totals)
    for constraint, rendering in source.rules:
        said = rendering.text.lower()
        odds[source.tokens_of(constraint.positions)] += [
            _RULED / len(constraint.english) * (word in said.split()) for word in english
        ]
    plain = (list(map(without_accents, side)) for side in (french, english))
    alike = process.cdist(*plain, scorer=distance.Indel.normalized_similarity)
    is_telling = [
        len(word) > 3 or not word.isalpha() or rare
        for word, rare in zip(english, is_rare, strict=True)
    ]
    odds += _SURE * alike**6 * (alike >= _COGNATE) * is_telling
    return odds


def _posteriors(odds: Doubles) -> Doubles:
    """p(row's word is linked to column's), by forward-backward. A word may have no link."""
    places = np.arange(odds.shape[1])
    jumps = _DECAY ** np.abs(places - places[:, None] - 1) + _FAR
    jumps /= jumps.sum(axis=1, keepdims=True)
    forward, backward = np.ones_like(odds), np.ones_like(odds)
    reach = _DECAY**places + _FAR
    for j, row in enumerate(emitted := odds + 1):
        forward[j] = reach * row / (reach @ row)
        reach = forward[j] @ jumps
    for j in range(len(odds) - 1, 0, -1):
        backward[j - 1] = jumps @ (backward[j] * emitted[j]) / (backward[j] @ emitted[j])
    both = forward * backward
    posteriors: Doubles = both / both.sum(axis=1, keepdims=True) * odds / emitted
    return posteriors
