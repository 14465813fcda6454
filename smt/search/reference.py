"""A stack decoder in plain Python, to read first. The tests hold the compiled search to it.

It is the textbook's (Koehn 2010, chapter 6), and knows three scores: each option's own, a language
model, and the distance jumped. `beam.py` adds cube pruning, any number of scorers, and speed.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from math import inf
from typing import NamedTuple

Words = tuple[str, ...]
Coverage = frozenset[int]  # positions in the French


class Option(NamedTuple):
    french: Coverage
    english: Words
    score: float  # all that does not depend on the options around it


class Hypothesis(NamedTuple):
    score: float
    coverage: Coverage
    end: int  # where the last option's French ended
    english: Words


@dataclass
class ReferenceDecoder:
    language_model: Callable[[Words, str], float]  # the weighted ln p(word | history)
    order: int
    jump: float  # the cost of each French word jumped over
    beam: int = 100
    window: int = 7

    def decode(self, J: int, options: Sequence[Option]) -> Hypothesis:
        """The best translation of J French words. Its English is between <s> and </s>."""
        future_cost = self.future_costs(J, options)
        # Stack n holds the hypotheses that cover n words, so that like competes with like.
        stacks: list[dict[object, Hypothesis]] = [{} for _ in range(J + 1)]
        stacks[0][None] = Hypothesis(0.0, frozenset(), 0, ("<s>",))
        for stack in stacks[:-1]:
            # Pruning. Without the future cost, those that took the easy words first would win.
            ranked = sorted(stack.values(), key=lambda h: -h.score - future_cost(h.coverage))
            for old in ranked[: self.beam]:
                for new in self.extensions(old, options, J):
                    # Recombination. No later score can tell two with the same state apart.
                    state = new.coverage, new.end, self.history(new.english)
                    rival = stacks[len(new.coverage)].get(state)
                    if rival is None or new.score > rival.score:
                        stacks[len(new.coverage)][state] = new
        return max(stacks[J].values(), key=lambda h: h.score)

    def extensions(
        self, old: Hypothesis, options: Sequence[Option], J: int
    ) -> Iterator[Hypothesis]:
        gap = min(set(range(J)) - old.coverage)
        for option in options:
            start, end = min(option.french), max(option.french) + 1
            if old.coverage.isdisjoint(option.french) and (
                start == gap or end <= gap + self.window
            ):
                coverage = old.coverage | option.french
                words = (*option.english, "</s>") if len(coverage) == J else option.english
                score = option.score + self.read(old.english, words)
                score -= self.jump * abs(start - old.end)
                yield Hypothesis(old.score + score, coverage, end, old.english + words)

    def future_costs(self, J: int, options: Sequence[Option]) -> Callable[[Coverage], float]:
        """For a coverage: the best score of the words that it leaves, if order did not matter."""
        alone: dict[Coverage, float] = {}
        for french, english, score in options:
            alone[french] = max(alone.get(french, -inf), score + self.read((), english))

        @cache
        def of_span(start: int, end: int) -> float:
            cuts = [of_span(start, cut) + of_span(cut, end) for cut in range(start + 1, end)]
            return max([alone.get(frozenset(range(start, end)), -inf), *cuts])

        def of_coverage(coverage: Coverage) -> float:
            runs = [list(run) for done, run in groupby(range(J), coverage.__contains__) if not done]
            return sum(of_span(run[0], run[-1] + 1) for run in runs)

        return of_coverage

    def read(self, before: Words, words: Words) -> float:
        histories = (self.history(before + words[:i]) for i in range(len(words)))
        return sum(map(self.language_model, histories, words))

    def history(self, words: Words) -> Words:
        return words[max(len(words) - self.order + 1, 0) :]
