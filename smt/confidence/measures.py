"""The features of confidence estimation: real numbers for each word and each sentence."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from smt.base.arrays import Array, Doubles, Floats, Ints, Longs, offsets_from, row_of_each
from smt.base.kernel import kernel
from smt.channel.lexicon import NULL_WORD, Lexicon, translation_probabilities
from smt.confidence.binned import Measures
from smt.french.treebank import TAGS
from smt.lm import LanguageModel
from smt.text.corpus import Vocabulary

# Those that are averaged over a sentence's words, as well as over its letters.
_BY_WORD = "right", "letters", "lm", "lm_gain", "english_count", "same"
MODELS, DICTIONARY, EXACT = range(3)  # what translated a word. A number's rule is exact
_VERB, _NOUN = TAGS.index("VERB"), TAGS.index("NOUN")


class Decoded(NamedTuple):
    """A translation as the search saw it, with words on both sides."""

    french: list[str]
    f: Ints
    is_unknown: list[bool]
    is_name: list[bool]
    is_guess: list[bool]
    tags: list[int]
    by_rule: list[int]  # MODELS, DICTIONARY or EXACT
    english: list[str]
    links: list[tuple[int, int]]
    evidence: Floats  # the search's posteriors and scores, a row for each English word
    p_form: list[float]  # of each English word's inflection
    features: Doubles  # of the whole derivation
    warnings: int
    is_faulty: bool  # its warnings flag it


class Statistics(NamedTuple):
    english: Vocabulary
    english_counts: Longs
    lexicon: Lexicon
    lm: LanguageModel


class Measured(NamedTuple):
    offsets: Longs  # of each sentence's English words
    words: dict[str, Array]
    sentences: dict[str, Array]

    def of_sentences(self, right: Doubles) -> Measures:
        """Their own measures and the means of their words', given p(right) for each word."""
        starts, letters = self.offsets[:-1], self.words["letters"]
        words = {**self.words, "right": right}
        del words["english_word"], words["french_word"], words["tag"]  # ids have no mean
        weighted = np.array([*words.values(), np.ones(len(right))]) * letters
        *sums, total = np.add.reduceat(weighted, starts, axis=1)
        plain = np.add.reduceat(np.array([words[name] for name in _BY_WORD]), starts, axis=1)
        means = zip(_BY_WORD, plain / np.diff(self.offsets), strict=True)
        by_word = {f"{name} by word": mean for name, mean in means}
        return self.sentences | dict(zip(words, sums / total, strict=True)) | by_word


def measure(
    decoded: Sequence[Decoded],
    known: Statistics,
    columns: Mapping[str, int],
    features: Mapping[str, int],
) -> Measured:
    """`columns` names those of the evidence to use, and `features` those of a derivation."""
    J, I = np.array([(len(each.french), len(each.english)) for each in decoded]).T
    french_offsets, offsets = offsets_from(J), offsets_from(I)
    sentence = row_of_each(offsets)
    # NULL is one more French word, after the last sentence's.
    french = [*map(str.lower, chain.from_iterable(each.french for each in decoded)), " "]
    lowered = [list(map(str.lower, each.english)) for each in decoded]
    english = list(chain.from_iterable(lowered))
    f = np.append(np.concatenate([each.f for each in decoded]), np.int32(NULL_WORD))
    e, evidence = known.english.encode(english), np.concatenate([each.evidence for each in decoded])

    owner = row_of_each(offsets_from([len(each.links) for each in decoded]))
    ends = _array(chain.from_iterable(chain.from_iterable(c.links for c in decoded)), np.int64)
    j, i = ends[::2] + french_offsets[owner], ends[1::2] + offsets[owner]
    origin, t = _strongest_links(known.lexicon, f, e, j, i)
    pairs = list(zip(english, map(french.__getitem__, origin.tolist()), strict=True))

    log_p = known.lm._score(e, offsets)
    place = np.arange(len(e)) + sentence  # among those scores, which include each sentence's end
    english_count = np.log1p(known.english_counts[e])
    french_count, reserved, _ = known.lexicon.french_totals[f[origin]].astype(np.float64).T
    is_word = _array(map(str.islower, french), np.bool_)  # it has letters
    is_unknown, is_name, is_guess, tags, by_rule = (
        _array(chain(*(getattr(each, name) for each in decoded), [0]), np.int8)[origin]
        for name in ("is_unknown", "is_name", "is_guess", "tags", "by_rule")
    )
    words = {
        **{name: evidence[:, column] for name, column in columns.items()},
        "english_word": e,  # the commonest have the lowest ids, and so a bin each
        "french_word": f[origin],
        "english_count": english_count,
        "french_count": np.log(french_count),
        "french_backoff": reserved / french_count,  # the share that t(e|f) keeps for the unseen
        "t_f_e": np.log(t[0]),
        "t_e_f": np.log(t[1]),
        "lm": log_p[place],
        "lm_gain": log_p[place] - english_count,  # least where it backs off to the word alone
        "lm_next": log_p[place + 1],
        "links": np.bincount(i, minlength=len(e)),
        "letters": _array(map(len, english)),
        "same": _array(a == b for a, b in pairs),
        "cognate": _array(a[:4] == b[:4] for a, b in pairs),
        "name": is_name,
        "sign": ~is_word[origin],
        "unknown": is_unknown,
        "guess": is_guess,
        "tag": tags,
        "verb": tags == _VERB,
        "noun": tags == _NOUN,
        "dictionary": by_rule == DICTIONARY,
        "exact": by_rule == EXACT,
        "form": _array(chain.from_iterable(each.p_form for each in decoded)),
        "repeats": _array(chain.from_iterable(map(Counter(s).get, s) for s in lowered)),
        "length": np.log(I)[sentence],
    }

    french_letters = _array(map(len, french))[:-1]
    is_unlinked = np.bincount(j, minlength=len(french_letters)) == 0
    jumps = np.diff(origin, prepend=0) * (origin < len(f) - 1)
    jumps[offsets[:-1]] = 0
    size = np.add.reduceat(words["letters"], offsets[:-1])
    french_size = np.add.reduceat(french_letters, french_offsets[:-1])
    totals = np.array([each.features for each in decoded]).T / I
    sentences = {
        **{f"total {name}": totals[m] for name, m in features.items()},
        "size": np.log(size),
        "word_ratio": np.log(I / J),
        "letter_ratio": np.log(size / french_size),
        "unlinked": np.add.reduceat(is_unlinked * 1.0, french_offsets[:-1]) / J,
        "turns": np.bincount(sentence, (jumps < 0) & (np.roll(origin, 1) < len(f) - 1)) / I,
        "warnings": np.array([each.warnings for each in decoded]) / I,
    }
    return Measured(offsets, words, sentences)


def _array(values: Iterable[Any], dtype: type = np.float64) -> Array:
    return np.fromiter(values, dtype)


@kernel
def _strongest_links(
    lexicon: Lexicon, f: Ints, e: Ints, j: Longs, i: Longs
) -> tuple[Longs, Doubles]:
    """For each English word the position of its likeliest French, and t(f|e) and t(e|f) there."""
    origin, t = np.full(len(e), len(f) - 1), np.zeros((2, len(e)))
    for k in range(len(j)):
        f_e, e_f = translation_probabilities(lexicon, f[j[k]], e[i[k]])
        if f_e * e_f > t[0, i[k]] * t[1, i[k]]:
            origin[i[k]], t[0, i[k]], t[1, i[k]] = j[k], f_e, e_f
    for n in range(len(e)):
        if origin[n] == len(f) - 1:
            t[0, n], t[1, n] = translation_probabilities(lexicon, f[-1], e[n])
    return origin, t
