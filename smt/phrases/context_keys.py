"""What the French-context models see of a sentence: a row of keys for each French word.

A key has its template in the high bits and its value in the low 24, so a word's sorted keys lie
close together and pack small.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from smt.base import spill
from smt.base.arrays import Array, Bytes, Ints, Longs
from smt.base.kernel import inline, kernel, prefetch
from smt.french.treebank import TAGS
from smt.maxent.bank import ABSENT
from smt.maxent.own_templates import Template, key_for
from smt.text.corpus import END, START

_SINGLE_TEMPLATES = 19
_CONTENT_WORDS = 10  # the nearest so many, from anywhere in the sentence
WIDTH = _SINGLE_TEMPLATES + _CONTENT_WORDS
_REACH = 8  # of the search for the nearest word with some tag
_NEAR = 4  # content words up to here have a template of their own
_FARTHEST = 40
_PAIRED_WORDS = 3840  # in a pair a word has 12 bits, so a rarer one is known by its class
_NO_TAG = 31


def _set_of(*tags: str) -> int:
    return sum(1 << TAGS.index(tag) for tag in tags)


_VERBS, _NOUNS, _PRONOUNS = _set_of("VERB"), _set_of("NOUN", "PROPN"), _set_of("PRON")
_CONTENT = _VERBS | _NOUNS | _set_of("ADJ")
_PUNCTUATION = _set_of("PUNCT")


def own_keys(
    templates: Sequence[Template], words: Sequence[str], ids: Array, tags: Bytes, offsets: Longs
) -> Ints:
    """The keys of the user's templates, a row for each token. Token j is `words[ids[j]]`."""
    if not templates:
        return np.zeros((len(ids), 0), np.int32)

    def sentence(start: int, stop: int) -> list[Ints]:
        french = tuple(words[w] for w in ids[start:stop].tolist())
        named = tuple(TAGS[t] for t in tags[start:stop].tolist())
        keys = [key_for(t, t(french, named, j)) for j in range(len(french)) for t in templates]
        return [np.array(keys, np.int32)]

    (keys,) = spill.joined((sentence(*each) for each in pairwise(offsets.tolist())), np.int32)
    return keys.reshape(len(ids), len(templates))


@kernel
def corpus_keys(
    ids: Ints, tags: Bytes, classes: Ints, offsets: Longs, sentences: Longs, tokens: Ints
) -> Ints:
    """The keys of some tokens of a corpus, given the sentence that each is in."""
    keys = np.empty((len(tokens), WIDTH), np.int32)
    for x in range(len(tokens)):
        later = min(x + 4, len(tokens) - 1)
        prefetch(offsets, sentences[later])
        for shift in (-16, 0, 16):
            prefetch(ids, tokens[later] + shift)
            prefetch(tags, tokens[later] + shift)
        start, stop = offsets[sentences[x]], offsets[sentences[x] + 1]
        word_keys(ids[start:stop], tags[start:stop], classes, tokens[x] - start, keys[x])
    return keys


@inline
def word_keys(ids: Ints, tags: Bytes, classes: Ints, j: int, keys: Ints) -> None:
    """Write the WIDTH keys of word j of a sentence."""
    left2, left, right, right2 = (
        _word(ids, j - 2),
        _word(ids, j - 1),
        _word(ids, j + 1),
        _word(ids, j + 2),
    )
    keys[0], keys[1], keys[2], keys[3] = left2, left, right, right2
    keys[4] = _pair(left2, left, classes)
    keys[5] = _pair(left, right, classes)
    keys[6] = _pair(right, right2, classes)
    keys[7], keys[8] = classes[left], classes[right]
    keys[9], keys[10], keys[11] = _tag(tags, j - 1), _tag(tags, j), _tag(tags, j + 1)
    keys[12] = _tag(tags, j + 1) << 5 | _tag(tags, j + 2)
    keys[13], keys[14] = _nearest(ids, tags, j, -1, _VERBS), _nearest(ids, tags, j, 1, _VERBS)
    keys[15], keys[16] = _nearest(ids, tags, j, -1, _NOUNS), _nearest(ids, tags, j, 1, _NOUNS)
    keys[17] = _nearest(ids, tags, j, -1, _PRONOUNS)
    # The closing mark tells a question from a statement, and both from a heading.
    keys[18] = ids[-1] if _PUNCTUATION >> _tag(tags, len(ids) - 1) & 1 else END
    for template in range(_SINGLE_TEMPLATES):
        keys[template] = _key(template, keys[template])
    _content_words(ids, tags, j, keys)


@inline
def _key(template: int, value: int) -> int:
    return template << 24 | value & 0xFFFFFF


@inline
def _word(ids: Ints, j: int) -> int:
    return START if j < 0 else END if j >= len(ids) else int(ids[j])


@inline
def _tag(tags: Bytes, j: int) -> int:
    return int(np.int64(tags[j])) if 0 <= j < len(tags) else _NO_TAG


@inline
def _pair(first: int, second: int, classes: Ints) -> int:
    if first >= _PAIRED_WORDS:
        first = _PAIRED_WORDS + (classes[first] & 255)
    if second >= _PAIRED_WORDS:
        second = _PAIRED_WORDS + (classes[second] & 255)
    return first << 12 | second


@inline
def _nearest(ids: Ints, tags: Bytes, j: int, direction: int, wanted: int) -> int:
    """The nearest word on one side whose tag is in the set, or END."""
    for distance in range(1, _REACH + 1):
        if wanted >> _tag(tags, j + direction * distance) & 1:
            return int(ids[j + direction * distance])
    return END


@inline
def _content_words(ids: Ints, tags: Bytes, j: int, keys: Ints) -> None:
    """Fill the rest of the keys with distinct nouns, verbs and adjectives, nearest first."""
    for k in range(_SINGLE_TEMPLATES, WIDTH):
        keys[k] = ABSENT
    for distance in range(1, min(max(j, len(ids) - 1 - j), _FARTHEST) + 1):
        for place in (j - distance, j + distance):
            if _CONTENT >> _tag(tags, place) & 1:
                key = _key(_SINGLE_TEMPLATES + (distance > _NEAR), ids[place])
                for k in range(_SINGLE_TEMPLATES, WIDTH):
                    if keys[k] == ABSENT or keys[k] == key:
                        keys[k] = key
                        break
                if keys[WIDTH - 1] != ABSENT:
                    return


OTHER = -1  # no tuple of words has this key


@inline
def extend_key(key: int, e: int) -> int:
    """The key of a tuple of English words with `e` appended. The empty tuple has key 0.

    The 42 bits never overflow the product, and short tuples get small keys, which pack well.
    """
    return (np.int64(key) * 1_048_583 + e + 1) & (1 << 42) - 1  # type: ignore[return-value]
