"""All the scorers behind the four steps that the search knows.

`prepare` scores an option alone, before the search, and `estimate` looks closer at the better ones.
`place` adds what is cheap to know about an option after a hypothesis, which ranks the candidates.
`extend` adds the rest, for the few that are taken, and returns the signature on which hypotheses
recombine.
"""

from typing import NamedTuple

import numpy as np

from smt.base.arrays import Array, Bools, Doubles, Floats, Ints, Longs
from smt.base.kernel import inline
from smt.base.lookup import mix
from smt.lm.query import STATE_SIZE, start_state
from smt.lm.trie import Tables
from smt.phrases.context import ContextTables
from smt.phrases.operations import jump_key, operation_id
from smt.phrases.tokens import LinkedTokens
from smt.scorers import (
    content,
    english_context,
    french_context,
    guesses,
    model4,
    negation,
    ngrams,
    order,
)
from smt.search import features as h
from smt.search.records import MAX_SYMBOLS, N_NGRAM_MODELS, NOTHING, Record, Sentence
from smt.text.corpus import END, START


class Scorers(NamedTuple):
    """The models' tables. One that is not `used` is empty, so that one compiled search serves."""

    used: Bools  # by feature
    weights: Doubles
    ngram_models: tuple[Tables, Tables, Tables]
    guesses: guesses.Guesses
    class_symbol: Ints
    operation_keys: Longs
    distortion: model4.Distortion
    english_context: english_context.Context
    french_context: ContextTables
    negates: Bools


class Scratch(NamedTuple):
    """One thread's caches and working space. Their content never changes a result."""

    ngrams: Array
    state: Ints
    tokens: LinkedTokens
    operations: Longs
    placed: Floats
    english_context: english_context.Scratch

    @classmethod
    def new(cls) -> "Scratch":
        return cls(
            ngrams.new_cache(N_NGRAM_MODELS),
            np.zeros(STATE_SIZE, np.int32),
            ngrams.new_tokens(),
            np.zeros(MAX_SYMBOLS, np.int64),
            np.zeros(h.N_EXTENDED, np.float32),
            english_context.Scratch.new(),
        )


def begin(scorers: Scorers, hypothesis: Record) -> None:
    """Give an all-zero hypothesis the states of the start of a sentence."""
    for m, tables in enumerate(scorers.ngram_models):
        if scorers.used[h.LM + m]:
            hypothesis["ngrams"][m] = start_state(tables)
    hypothesis["centre"], hypothesis["head_class"] = -1, len(scorers.distortion.head) - 1
    hypothesis["last_class"] = START
    english_context.begin(hypothesis)


@inline
def prepare(scorers: Scorers, sentence: Sentence, option: Record) -> None:
    """Finish the option's own features and score, and make a rough estimate from unigrams."""
    used, weights = scorers.used, scorers.weights
    option.features[h.WORDS] = option.length
    if used[h.DISTORTION]:
        model4.prepare(scorers.distortion, sentence.french, option)
    if used[h.INTERCHANGE]:
        order.prepare_interchange(sentence, option)
    if used[h.FRENCH_CONTEXT]:
        french_context.prepare(scorers.french_context, sentence, option)
    if used[h.DROPPED_CONTENT]:
        content.prepare(sentence, option)
    option.score = _dot(weights, option.features, h.N_FEATURES)
    option.estimate = option.score
    for i in range(option.length):
        option.estimate += scorers.guesses.anywhere[option.english[i]]


@inline
def estimate(scorers: Scorers, scratch: Scratch, sentence: Sentence, option: Record) -> None:
    """Ready a promising option for the search, and estimate its n-gram scores out of context."""
    used, weights = scorers.used, scorers.weights
    ngrams.spell_words(option, scorers.class_symbol)
    if used[h.OPERATION_LM]:
        keys = scorers.operation_keys
        ngrams.spell_operations(option, sentence.french, keys, scratch.tokens, scratch.operations)
    if used[h.CONTEXT]:
        english_context.prepare(scorers.english_context.tables, sentence.french, option)
    if used[h.NEGATION]:
        negation.prepare(scorers.negates, sentence, option)
    option.estimate = option.score
    if option.length:
        option.estimate += weights[h.DISTORTION] * model4.TYPICAL_HEAD
        option.estimate += guesses.alone(scorers.guesses, option)
    for m in range(N_NGRAM_MODELS):
        if used[h.LM + m]:
            state = scratch.state
            for s in range(STATE_SIZE):
                state[s] = 0
            tables, symbols, n = scorers.ngram_models[m], option.symbols[m], option.n_symbols[m]
            none = np.int64(NOTHING)
            log_p = ngrams.read(tables, scratch.ngrams[m], state, none, symbols, n, none)
            option.estimate += weights[h.LM + m] * log_p


@inline
def allows(scorers: Scorers, sentence: Sentence, old: Record, option: Record) -> bool:
    """NULL may take a word at any time for the same score, so let it wait for the first gap."""
    if option.length or not scorers.used[h.NULL]:
        return True
    return bool(option.start == old.gap and 2 * (old.nulls + 1) <= len(sentence.french))


@inline
def place(
    scorers: Scorers,
    sentence: Sentence,
    old: Record,
    option: Record,
    after: tuple[int, int, int],
    features: Floats,
) -> float:
    """Fill the first N_PLACED features. `after` is the new gap, bits ahead and words covered.

    Return their score, with guesses at what `extend` and later jumps will add, for ranking only.
    """
    used, weights = scorers.used, scorers.weights
    gap, ahead, covered = after
    for m in range(h.N_EXTENDED):
        features[m] = 0
    if used[h.DISTORTION]:
        model4.place(scorers.distortion, sentence.french, old, option, covered, features)
    if used[h.JUMPS]:
        J = len(sentence.french)
        order.place_phrase(old, option, J, covered == J, features)
    if used[h.INTERCHANGE]:
        order.place_interchange(sentence, option, gap, ahead, features)
    if used[h.RIFTS]:
        order.place_rifts(sentence, old, option, features)
    guess = -weights[h.DISTORTION] * model4.TYPICAL_HEAD * (option.length > 0)
    if ahead:
        guess += weights[h.DISTORTION] * model4.TYPICAL_RETURN
        guess -= weights[h.JUMPS] * (option.end - gap)
    must_leave = option.end != gap and covered < len(sentence.french)
    guess += guesses.placed(scorers.guesses, old, option, must_leave + (ahead != 0))
    return float(_dot(weights, features, h.N_PLACED) + guess)


@inline
def extend(
    scorers: Scorers, scratch: Scratch, sentence: Sentence, options: Array, old: Record, new: Record
) -> int:
    """Finish the features, states and score of a placed hypothesis, and return its signature."""
    used, option = scorers.used, options[new.option]
    is_last = new.gap == len(sentence.french)
    signature = covering = mix(mix(0, new.gap), new.ahead)
    for m in range(N_NGRAM_MODELS):
        if used[h.LM + m]:
            first = NOTHING
            if m == ngrams.OPERATION_MODEL:
                if option.entry != old.exit:
                    first = operation_id(scorers.operation_keys, jump_key(option.entry - old.exit))
                new.exit = option.exit
                signature = mix(signature, new.exit)
            state, before = new.ngrams[m], old.ngrams[m]
            for s in range(STATE_SIZE):
                state[s] = before[s]
            tables, symbols, n = scorers.ngram_models[m], option.symbols[m], option.n_symbols[m]
            last = END if is_last else NOTHING
            log_p = ngrams.read(tables, scratch.ngrams[m], state, first, symbols, n, last)
            new.features[h.LM + m] = log_p
            signature = mix(signature, state[0])
    new.likeness = mix(mix(covering, new.end), new.ngrams[ngrams.WORD_MODEL, 0])
    new.last_class = old.last_class
    if option.length:
        new.last_class = option.symbols[ngrams.CLASS_MODEL, option.length - 1]
    if used[h.DISTORTION]:
        model4.extend(old, option, new)
        signature = mix(mix(mix(signature, new.centre), new.head_class), new.nulls)
    if used[h.JUMPS]:
        signature = mix(signature, order.extend_phrase(option, new))
    if used[h.NEGATION]:
        new.features[h.NEGATION] = negation.extend(old, option, new)
        signature = mix(signature, new.negations)
    if used[h.CONTEXT]:
        new.features[h.CONTEXT] = english_context.extend(
            scorers.english_context,
            scratch.english_context,
            sentence.french,
            options,
            old,
            new,
            is_last,
        )
        signature = english_context.sign(new, signature)
    new.score = old.score + option.score + _dot(scorers.weights, new.features, h.N_EXTENDED)
    return 0 if is_last else signature


@inline
def _dot(weights: Doubles, features: Floats, n: int) -> float:
    total = 0.0
    for m in range(n):
        total += weights[m] * features[m]
    return total
