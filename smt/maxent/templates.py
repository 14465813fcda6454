"""Feature templates: from the attributes of tokens to predicate ids, with no Python per token.

A template such as `"tag[-1] word[0]"` conjoins attributes at offsets from a position, and each
combination of their values is one predicate. The empty template always fires. Beyond the
sentence, every attribute has a boundary value.
"""

import math
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from itertools import chain, repeat

import numpy as np

from smt.base.arrays import Array, Bools, Ints, Longs, offsets_from
from smt.base.errors import SmtError
from smt.maxent.matching import ABSENT, Encoded, Terms, hash_predicates, keys_at, match
from smt.store import Arrays, Part, from_strings, nested
from smt.text.corpus import FIRST_WORD, UNKNOWN, Corpus, Vocabulary

__all__ = ["ABSENT", "Attributes", "Encoded", "Predicates"]

_TERM = re.compile(r"(\w+)\[([+-]?[0-9]{1,3})\]")


class Attributes:
    """What templates can see of a text. Sentence s is tokens `offsets[s]:offsets[s + 1]`."""

    def __init__(self, offsets: Array) -> None:
        self.offsets: Longs = np.ascontiguousarray(offsets, np.int64)
        self.columns: dict[str, tuple[Array, Sequence[str | None]]] = {}

    @classmethod
    def of_words(
        cls, corpus: Corpus, functions: Mapping[str, Callable[[str], str | None]]
    ) -> "Attributes":
        """Attributes that depend on the word alone. Each function runs once a word type."""
        text, words = cls(corpus.offsets), corpus.vocabulary.words[FIRST_WORD:]
        for name, function in functions.items():
            text.add(name, corpus.ids, [*repeat(None, FIRST_WORD), *map(function, words)])
        return text

    def __len__(self) -> int:
        return int(self.offsets[-1])

    def add(self, name: str, ids: Array, values: Sequence[str | None]) -> None:
        """Give token i the value `values[ids[i]]`. No template fires on a value of None."""
        if ids.shape != (len(self),):
            raise ValueError(f"{name} needs one id for each of {len(self)} tokens, not {ids.shape}")
        self.columns[name] = ids, values


class Predicates:
    """The predicates of some templates, numbered by template and then by key."""

    def __init__(
        self,
        templates: Sequence[str],
        values: Mapping[str, Vocabulary] | None = None,
        keys: Sequence[Longs] | None = None,
    ) -> None:
        self.templates = list(templates)
        self._parsed = [_parse(template) for template in templates]
        terms = [term for template in self._parsed for term in template]
        self._values = {name: (values or {}).get(name) or Vocabulary([]) for name, _ in terms}
        for t, template in enumerate(templates):
            if math.prod(self._radices(t)) >= 2**63:
                raise SmtError(f"the template {template!r} has too many values; drop a term")
        self._terms = Terms(
            offsets_from([len(template) for template in self._parsed]),
            np.array([list(self._values).index(name) for name, _ in terms], np.int64),
            np.array([offset for _, offset in terms], np.int64),
            np.array([len(self._values[name]) for name, _ in terms], np.int64),
        )
        self.starts = offsets_from(list(map(len, keys)) if keys else [0] * len(templates))
        self._keys = np.concatenate([np.zeros(0, np.int64), *(keys or [])])

    @classmethod
    def collect(
        cls,
        templates: Sequence[str],
        text: Attributes,
        min_count: int = 1,
        positions: Array | None = None,
    ) -> "Predicates":
        """The predicates that fire at `min_count` or more of the positions (all by default)."""
        return cls(templates).extended(text, min_count, positions)[0]

    def __len__(self) -> int:
        return len(self._keys)

    def extended(
        self, text: Attributes, min_count: int = 1, positions: Array | None = None
    ) -> tuple["Predicates", Longs]:
        """The union with a new text's predicates, and the id there of each of ours."""
        values = {}
        for name, known in self._values.items():
            both = dict.fromkeys([*known.words[FIRST_WORD:], *_column(text, name)[1]])
            values[name] = Vocabulary(value for value in both if value is not None)
        wider = Predicates(self.templates, values)
        encoded, positions = wider.encode(text), _checked(positions, len(text))
        keys, places = [], []
        for t in range(len(self.templates)):
            fired = keys_at(encoded, positions, wider._terms, t)
            seen, counts = np.unique(fired, return_counts=True)
            old = wider._join(t, self._digits(t))
            new = np.setdiff1d(seen[(counts >= min_count) & (seen != ABSENT)], old, True)
            keys.append(np.sort(np.concatenate([old, new])))
            places.append(sum(map(len, keys[:-1])) + np.searchsorted(keys[-1], old))
        union = Predicates(self.templates, values, keys)
        return union.subset(np.ones(len(union), np.bool_)), np.concatenate(places)

    def with_templates(self, more: Sequence[str]) -> "Predicates":
        """The same predicates under the same ids, and more templates that have none yet."""
        keys = self._by_template(self._keys) + [self._keys[:0]] * len(more)
        return Predicates([*self.templates, *more], self._values, keys)

    def subset(self, keep: Bools) -> "Predicates":
        """Some of the predicates, in the same order, without the values that none of them uses."""
        used = {name: np.arange(len(each)) < FIRST_WORD for name, each in self._values.items()}
        digits = [self._digits(t, rows) for t, rows in enumerate(self._by_template(keep))]
        terms = list(zip(chain(*self._parsed), chain(*digits), strict=True))
        for (name, _), row in terms:
            used[name][row] = True
        values = {
            name: Vocabulary(self._values[name].decode(np.flatnonzero(mask)[FIRST_WORD:]))
            for name, mask in used.items()
        }
        for (name, _), row in terms:
            row[:] = np.cumsum(used[name])[row] - 1
        narrower = Predicates(self.templates, values)
        keys = [narrower._join(t, rows) for t, rows in enumerate(digits)]
        return Predicates(self.templates, values, keys)

    def encode(self, text: Attributes) -> Encoded:
        """Look the text's values up once, for many calls of `ids`."""
        distinct: dict[int, tuple[int, Array, int]] = {}  # word attributes share one array of ids
        rows, bases = [], []
        codes: list[int] = []
        for name, known in self._values.items():
            ids, values = _column(text, name)
            if id(ids) not in distinct:
                highest = int(ids.max(initial=-1)) if ids.min(initial=0) >= 0 else len(values)
                distinct[id(ids)] = len(distinct), ids, highest
            row, _, highest = distinct[id(ids)]
            if highest >= len(values):
                raise ValueError(f"the ids of {name} must lie in range({len(values)})")
            rows.append(row)
            bases.append(len(codes))
            codes += [UNKNOWN if value is None else known.id(value) for value in values]
        stacked = np.array([ids for _, ids, _ in distinct.values()], np.int32, ndmin=2)
        layout = np.array([rows, bases], np.int64)
        return Encoded(text.offsets, stacked, layout[0], layout[1], np.array(codes, np.int32))

    def ids(self, text: Attributes | Encoded, positions: Array | None = None) -> Ints:
        """The predicate of each template at each position, or ABSENT: (positions, templates)."""
        encoded = self.encode(text) if isinstance(text, Attributes) else text
        positions = _checked(positions, int(encoded.offsets[-1]))
        found = np.empty((len(positions), len(self.templates)), np.int32)
        match(encoded, positions, self._terms, *self._table, found)
        return found

    def name(self, predicate: int) -> str:
        """A predicate in words, such as `tag[-1]=DET word[0]=taux`."""
        t = int(np.searchsorted(self.starts, predicate, "right")) - 1
        digits = self._digits(t, np.array([predicate - self.starts[t]]))[:, 0]
        return " ".join(
            f"{name}[{offset}]={self._values[name].words[digit]}"
            for (name, offset), digit in zip(self._parsed[t], digits, strict=True)
        )

    def to_arrays(self) -> Arrays:
        arrays: Arrays = {"templates": from_strings(self.templates), "starts": self.starts}
        for name, values in self._values.items():
            arrays |= nested(f"values.{name}", values.to_arrays())
        return {**arrays, "keys": self._keys}

    @classmethod
    def from_part(cls, part: Part, attributes: Collection[str] | None = None) -> "Predicates":
        """`attributes` names those that the caller will supply; a model may ask for no other."""
        templates, keys = part.strings("templates"), part.array("keys", np.int64)
        part.require(templates, "it has no templates")
        starts = part.offsets("starts", len(templates), len(keys))
        rows = np.split(keys, starts[1:-1])
        try:
            names = {name for template in templates for name, _ in _parse(template)}
            values = {name: Vocabulary.from_part(part.child(f"values.{name}")) for name in names}
            predicates = cls(templates, values, rows)
        except (SmtError, ValueError):
            part.require(False, "its templates are not valid")
        part.require(attributes is None or names <= set(attributes), "an attribute is unknown")
        for t, row in enumerate(rows):
            bounded = np.concatenate([[-1], row, [math.prod(predicates._radices(t))]])
            part.require((bounded[1:] > bounded[:-1]).all(), "keys is out of order")
        return predicates

    @cached_property
    def _table(self) -> tuple[Ints, Longs]:
        """The slots of a hash table of predicate ids, at most half full, and its keys."""
        slots = np.full(2 << len(self).bit_length(), ABSENT, np.int32)
        hashes = np.empty(len(self._keys), np.int64)
        hash_predicates(self.starts, self._keys, slots, hashes)
        return slots, hashes

    def _by_template(self, array: Array) -> list[Array]:
        return np.split(array, self.starts[1:-1])

    def _radices(self, t: int) -> list[int]:
        return [len(self._values[name]) for name, _ in self._parsed[t]]

    def _digits(self, t: int, which: Array | slice = slice(None)) -> Longs:
        """The value of each term in some predicates of template t: (terms, predicates)."""
        keys = self._keys[self.starts[t] : self.starts[t + 1]][which]
        digits = np.empty((len(self._parsed[t]), len(keys)), np.int64)
        for term, radix in reversed(list(enumerate(self._radices(t)))):
            keys, digits[term] = np.divmod(keys, radix)
        return digits

    def _join(self, t: int, digits: Longs) -> Longs:
        keys = np.zeros(digits.shape[1], np.int64)
        for radix, row in zip(self._radices(t), digits, strict=True):
            keys = keys * radix + row
        return keys


def _parse(template: str) -> list[tuple[str, int]]:
    terms = [_TERM.fullmatch(term) for term in template.split()]
    if not all(terms):
        raise ValueError(f"a template looks like 'word[-1] word[0]', not {template!r}")
    return [(term[1], int(term[2])) for term in terms if term]


def _column(text: Attributes, name: str) -> tuple[Array, Sequence[str | None]]:
    if name not in text.columns:
        raise ValueError(f"a template needs {name!r}, but the text has only {list(text.columns)}")
    return text.columns[name]


def _checked(positions: Array | None, n_tokens: int) -> Longs:
    if positions is None:
        return np.arange(n_tokens, dtype=np.int64)
    if len(positions) and not 0 <= positions.min() <= positions.max() < n_tokens:
        raise ValueError(f"positions must lie in range({n_tokens})")
    return np.ascontiguousarray(positions, np.int64)
