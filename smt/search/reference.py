"""A stack decoder in plain Python, to read first. The tests hold the compiled search to it.

It is the textbook's (Koehn 2010, chapter 6). `beam.py` adds cube pruning, and speed.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from math import inf
from typing import NamedTuple, Protocol

from smt.base.errors import SmtError

Coverage = frozenset[int]  # positions in the French


class Option(NamedTuple):
    """English for some French words, in lower case and not yet inflected."""

    number: int
    positions: tuple[int, ...]  # in the sentence's `french`. They may have a gap, as "ne … pas" has
    french: tuple[str, ...]
    english: tuple[str, ...]
    links: tuple[tuple[int, int], ...]  # one of its positions, and an index into its English
    estimate: float  # of what it will add to a score, whatever stands around it


class Extension(NamedTuple):
    """A hypothesis: a translation of some of the French."""

    derivation: tuple[Option, ...]  # in English order
    coverage: Coverage
    score: float
    state: Hashable  # all else that later scores depend on, such as the last English words


class Space(Protocol):
    """What there is to search for one sentence, as `Translator.options` gives it."""

    french: list[str]

    def __iter__(self) -> Iterator[Option]: ...
    def extensions(self, derivation: Sequence[Option]) -> list[Extension]: ...


@dataclass
class ReferenceDecoder:
    beam: int = 20  # the hypotheses of each stack that are extended

    def decode(self, options: Space) -> Extension:
        """The best whole translation that it finds."""
        future_cost = self.future_costs(options)
        # Stack n holds the hypotheses that cover n words, so that like competes with like.
        stacks: list[dict[object, Extension]] = [{} for _ in range(len(options.french) + 1)]
        stacks[0][None] = Extension((), frozenset(), 0.0, None)
        for stack in stacks[:-1]:
            # Pruning. Without the future cost, those that took the easy words first would win.
            ranked = sorted(stack.values(), key=lambda h: -h.score - future_cost(h.coverage))
            for old in ranked[: max(self.beam, 0)]:
                for new in options.extensions(old.derivation):
                    # Recombination. No later score can tell two with the same state apart.
                    rival = stacks[len(new.coverage)].get((new.coverage, new.state))
                    if rival is None or new.score > rival.score:
                        stacks[len(new.coverage)][new.coverage, new.state] = new
        if not stacks[-1]:
            raise SmtError(f"a beam of {self.beam} keeps no way to finish the sentence; widen it")
        return max(stacks[-1].values(), key=lambda h: h.score)

    def future_costs(self, options: Space) -> Callable[[Coverage], float]:
        """For a coverage: the best score of the words that it leaves, if order did not matter."""
        alone: dict[tuple[int, ...], float] = {}
        for option in options:
            alone[option.positions] = max(alone.get(option.positions, -inf), option.estimate)

        @cache
        def of_span(start: int, end: int) -> float:
            cuts = [of_span(start, cut) + of_span(cut, end) for cut in range(start + 1, end)]
            return max([alone.get(tuple(range(start, end)), -inf), *cuts])

        @cache
        def of_coverage(coverage: Coverage) -> float:
            positions = groupby(range(len(options.french)), coverage.__contains__)
            runs = [list(run) for is_done, run in positions if not is_done]
            return sum(of_span(run[0], run[-1] + 1) for run in runs)

        return of_coverage
