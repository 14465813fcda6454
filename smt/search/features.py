"""The features h_m of the score Σ_m λ_m h_m(E, A, F), and each preset's choice of them."""

from collections.abc import Mapping

import numpy as np

from smt.base.arrays import Doubles

NAMES = (
    # Known once an option is placed after a hypothesis.
    "distortion",
    "null",
    "jumps",
    "monotone_before",
    "swap_before",
    "apart_before",
    "monotone_after",
    "swap_after",
    "apart_after",
    "interchange",
    "rifts",
    # Known once its English words are appended.
    "lm",
    "class_lm",
    "operation_lm",
    "context",
    "negation",
    # Known from the option alone.
    "words",
    "translation",
    "null_translation",
    "fertility",
    "insertion",
    "phrases",
    "phrase_f_e",
    "phrase_e_f",
    "lex_f_e",
    "lex_e_f",
    "seen_once",
    "seen_twice",
    "seen_few",
    "unlinked_french",
    "unlinked_english",
    "french_context",
    "french_word",
    "french_other",
    "copied",
    "dropped_content",
)
N_FEATURES = len(NAMES)
_at = NAMES.index
DISTORTION, NULL, JUMPS = _at("distortion"), _at("null"), _at("jumps")
BEFORE, AFTER = _at("monotone_before"), _at("monotone_after")  # each the first of three
INTERCHANGE, RIFTS = _at("interchange"), _at("rifts")
LM, CLASS_LM, OPERATION_LM = _at("lm"), _at("class_lm"), _at("operation_lm")
CONTEXT, NEGATION, WORDS = _at("context"), _at("negation"), _at("words")
TRANSLATION, NULL_TRANSLATION = _at("translation"), _at("null_translation")
FERTILITY, INSERTION, PHRASES = _at("fertility"), _at("insertion"), _at("phrases")
PHRASE_F_E, SEEN_ONCE = _at("phrase_f_e"), _at("seen_once")  # the first of four, and of three
UNLINKED_FRENCH, UNLINKED_ENGLISH = _at("unlinked_french"), _at("unlinked_english")
FRENCH_CONTEXT, FRENCH_WORD = _at("french_context"), _at("french_word")
FRENCH_OTHER, COPIED, DROPPED_CONTENT = _at("french_other"), _at("copied"), _at("dropped_content")
N_PLACED, N_EXTENDED = LM, WORDS

# Where tuning starts, and what an untuned model uses. `paper` is exactly ln p(E) + ln p(F,A|E).
DEFAULT_WEIGHTS = {
    "paper": {
        "lm": 1.0,
        "translation": 1.0,
        "context": 1.0,
        "fertility": 1.0,
        "insertion": 1.0,
        "distortion": 1.0,
        "null": 1.0,
        "null_translation": 1.0,
        "interchange": 1.0,
        "words": 0.0,
    },
    "best": {
        "lm": 0.25,
        "class_lm": 0.2,
        "operation_lm": 0.1,
        "context": 0.25,
        "french_context": 0.5,
        "french_word": 0.3,
        "french_other": -0.4,
        "phrase_f_e": 0.25,
        "phrase_e_f": 0.15,
        "lex_f_e": 0.2,
        "lex_e_f": 0.1,
        "seen_once": -0.6,
        "seen_twice": -0.15,
        "seen_few": 0.05,
        "unlinked_french": 0.3,
        "unlinked_english": 0.25,
        "dropped_content": -0.7,
        "phrases": 0.55,
        "words": 0.5,
        "copied": -0.8,
        "jumps": 0.12,
        "monotone_before": 0.35,
        "swap_before": 0.2,
        "apart_before": 0.05,
        "monotone_after": 0.05,
        "swap_after": 0.05,
        "apart_after": 0.1,
        "interchange": 0.2,
        "rifts": 0.2,
        "negation": 1.5,
    },
}


def weight_vector(weights: Mapping[str, float]) -> Doubles:
    return np.array([weights.get(name, 0.0) for name in NAMES], np.float64)
