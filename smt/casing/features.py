"""What the MEMM may look at: the paper's predicates, and a richer default."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from smt.base.arrays import Array, Ints
from smt.base.parallel import spans
from smt.casing.table import (
    LAST_CAPITAL,
    LAST_LOWER,
    NEXT_CAPITAL,
    NEXT_LOWER,
    CaseTable,
    count_cases,
)
from smt.casing.tags import AUC, CAP, LOC, MXC, PNC
from smt.casing.text import CaseText
from smt.maxent.templates import Attributes
from smt.text.corpus import FIRST_WORD, START, UNKNOWN, Vocabulary

_FOLDS = 10
_ZEROS = str.maketrans("123456789", "0" * 9)
_VOWELS = str.maketrans("aeiouybcdfghjklmnpqrstvwxz", "v" * 6 + "c" * 20)
_LETTERS, _DIGITS = re.compile(r"[^\W\d]+"), re.compile(r"\d+")


def _prefix(k: int) -> Callable[[str], str | None]:
    return lambda word: word[:k] if len(word) >= k else None


def _suffix(k: int) -> Callable[[str], str | None]:
    return lambda word: word[-k:] if len(word) >= k else None


def _shape(word: str) -> str:
    """The length of a plain word, else a pattern such as `a9` for `q3`."""
    if word.isalpha():
        return str(min(len(word), 7))
    return _DIGITS.sub("9", _LETTERS.sub("a", word))[:6]


def _vowels(word: str) -> str | None:
    """A short word that cannot be pronounced is an acronym."""
    return word.translate(_VOWELS) if len(word) < 6 and word.isalpha() else None


class Preset(NamedTuple):
    """`table_templates` are repeated for the table of each text learned from, whose number is #.

    Words that match `plain` get no capital of their own. Training draws one event for every
    `thinning` words of a large text. The search for σ² starts at `usual_sigma2`.
    """

    functions: dict[str, Callable[[str], str | None]]
    templates: list[str]
    table_templates: list[str]
    plain: re.Pattern[str] | None
    min_count: int
    thinning: int
    usual_sigma2: float

    def templates_of_table(self, number: int) -> list[str]:
        return [template.replace("#", str(number)) for template in self.table_templates]

    def attribute_names(self, n_tables: int) -> list[str]:
        of_tables = [f"{name}{k}" for name in (*_HABITS, "kin") for k in range(n_tables)]
        return [*self.functions, "first", *(of_tables if self.table_templates else ())]


_AFFIXES = {
    **{f"prefix{k}": _prefix(k) for k in (1, 2, 3)},
    **{f"suffix{k}": _suffix(k) for k in (1, 2, 3)},
}
PRESETS = {
    "paper": Preset(
        functions={"word": str, **_AFFIXES},
        templates=["word[0]", "word[-1]", "word[1]", *(f"{name}[0]" for name in _AFFIXES)],
        table_templates=[],
        plain=None,
        min_count=5,
        thinning=1,
        usual_sigma2=3.0,
    ),
    "best": Preset(
        functions={
            "word": lambda word: word.translate(_ZEROS),
            "prefix3": _prefix(3),
            "suffix2": _suffix(2),
            "suffix3": _suffix(3),
            "suffix4": _suffix(4),
            "shape": _shape,
            "vowels": _vowels,
        },
        templates=[
            "first[0]",
            "word[0]",
            "word[-1]",
            "word[1]",
            "word[-1] word[0]",
            "word[0] word[1]",
            "word[-2] word[-1]",
            "word[1] word[2]",
            "prefix3[0]",
            "suffix3[0]",
            "suffix4[0]",
            "shape[-1] shape[1]",
        ],
        table_templates=[
            "usual#[0]",
            "usual#[-1]",
            "usual#[1]",
            "first[0] rough#[0]",
            "first[-1] rough#[-1] rough#[0] rough#[1]",
            "rough#[-2] rough#[-1] rough#[0]",
            "rough#[0] rough#[1] rough#[2]",
            "leads#[-1] rough#[0]",
            "rough#[0] follows#[1]",
            "word[-1] rough#[0]",
            "rough#[0] word[1]",
            "rough#[-1] word[0]",
            "word[0] rough#[1]",
            "seen#[0] suffix2[0]",
            "seen#[0] shape[0]",
            "seen#[0] vowels[0]",
            "seen#[0] kin#[0]",
        ],
        # Written text has no hesitations, so `uh` would pass for an acronym.
        plain=re.compile(r"u+h+m*|u+m+|erm|h+m{2,}|mhm|huh|(?:https?://|www\.).*|.+@.+"),
        min_count=2,
        thinning=5,
        usual_sigma2=0.3,
    ),
}

_HABITS = ("usual", "rough", "seen", "leads", "follows")
_CASELESS = START  # the row that stands for numbers and punctuation
_NAMES = np.array([*map(str, range(200)), None], object)  # the code -1 is None
_ENDINGS = (("s", ""), ("d", ""), ("es", ""), ("ed", ""), ("er", ""), ("ly", ""), ("ing", ""))
_KIN = (*_ENDINGS, ("ing", "e"), ("", "s"), ("", "ed"), ("", "d"), ("", "ing"))


class Features:
    """A preset, and the case table of each text learned from: the background first."""

    def __init__(self, preset: str, tables: Sequence[CaseTable]) -> None:
        self.name, self.preset, self.tables = preset, PRESETS[preset], list(tables)

    def of(self, text: CaseText, training: bool = False) -> Attributes:
        """In `training`, the last table is the text's own."""
        attributes = Attributes.of_words(text.words, self.preset.functions)
        attributes.add("first", text.first, ("no", "yes"))
        for k, habits in enumerate(self._habits):
            table, ids = self.tables[k], text.words.ids
            rows = _rows(text.words.vocabulary, table.vocabulary)
            if training and table is self.tables[-1]:
                # A word's own tag must not show through the table. Each stretch of the text sees
                # the counts of the others, so its names are as new as those of a later text.
                folds = spans(len(text), -(-len(text) // _FOLDS))
                others = (table.counts - count_cases(text, slice(*fold)) for fold in folds)
                codes = np.concatenate([_habits(counts)[:, rows] for counts in others], axis=2)
                shifts = np.arange(len(folds), dtype=np.int32) * rows.shape[1]
                ids = ids + np.repeat(shifts, [stop - start for start, stop in folds])
            else:
                codes = habits[:, rows]
            for name, values in zip(_HABITS, _NAMES[codes[:, 0]].tolist(), strict=True):
                attributes.add(f"{name}{k}", ids, values)
            attributes.add(f"kin{k}", ids, _NAMES[codes[_HABITS.index("rough"), 1]].tolist())
        return attributes

    def allowed(self, text: CaseText) -> Array:
        """The tags that each token may have, as bits."""
        plain, words = self.preset.plain, text.words.vocabulary.words
        is_plain = np.array([bool(plain and plain.fullmatch(word)) for word in words])
        usual = np.where(text.needs_capital, 1 << CAP, 1 << LOC)
        any_case = usual | 1 << CAP | 1 << AUC | 1 << MXC
        return np.where(text.cased, np.where(is_plain[text.words.ids], usual, any_case), 1 << PNC)

    @cached_property
    def _habits(self) -> list[Array]:
        return [_habits(table.counts) for table in self.tables if self.preset.table_templates]


def _rows(words: Vocabulary, table: Vocabulary) -> Ints:
    """The table's row for each word, and for its kin: the same stem with another ending."""
    own, kin = [UNKNOWN] * FIRST_WORD, [UNKNOWN] * FIRST_WORD
    for word in words.words[FIRST_WORD:]:
        own.append(table.id(word) if word.islower() else _CASELESS)
        kin.append(UNKNOWN)
        for old, new in _KIN if len(word) > 4 else ():
            if word.endswith(old) and (row := table.id(word.removesuffix(old) + new)):
                kin[-1] = row
                break
    return np.array([own, kin], np.int32)


def _habits(counts: Ints) -> Array:
    """Each word's counts, graded: (_HABITS, words).

    usual    its commonest tag other than LOC, how often it has a capital, and how often it is seen
    rough    the same in a few grades, for conjunctions
    seen     never, seldom, sometimes or often
    leads    how often the next word has a capital
    follows  how often the word before has one
    """
    n = counts[:, :PNC].sum(axis=1)
    share, top = (n - counts[:, LOC]) / np.maximum(n, 1), counts[:, CAP:PNC].argmax(axis=1)
    grade = np.searchsorted([0, 0.02, 0.1, 0.3, 0.55, 0.75, 0.92, 0.9999], share)
    usual = (top * 9 + grade) * 6 + np.searchsorted([0, 1, 3, 9, 49], n)
    rough = np.where(
        (share > 0.6) & (top > 0), 6, 1 + np.searchsorted([0.02, 0.2, 0.6, 0.9], share)
    )
    habits = np.array(
        [
            usual,
            np.where(n > 0, rough, 0),
            np.searchsorted([0, 3, 20], n),
            _graded(counts[:, NEXT_LOWER], counts[:, NEXT_CAPITAL]),
            _graded(counts[:, LAST_LOWER], counts[:, LAST_CAPITAL]),
        ],
        np.int16,
    )
    habits[:, _CASELESS] = -1, 7, -1, -1, -1
    return habits


def _graded(lower: Array, capital: Array) -> Array:
    n = lower.astype(np.int64) + capital
    grade = np.searchsorted([0.02, 0.08, 0.2, 0.45, 0.75, 0.95], capital / np.maximum(n, 1))
    return np.where(n > 0, 1 + 3 * grade + np.searchsorted([2, 9], n), 0)
