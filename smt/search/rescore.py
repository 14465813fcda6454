"""Scores for any path through the options. The scorers' hooks run along it as in a search."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from smt.base.arrays import Array, Doubles, Longs
from smt.base.kernel import inline, pointers_to
from smt.base.records import Rows
from smt.search.constraints import Rule
from smt.search.derivation import Derivation, read_path
from smt.search.groups import clear_features
from smt.search.hooks import Scorers, allows, estimate, extend, place, prepare, set_up
from smt.search.records import Hypothesis, Option, Sentence, cover


class Choice(NamedTuple):
    french: list[int]  # positions
    rivals: list[tuple[Derivation, Doubles]]  # another option alone, and each λ_m h_m that it loses


def positions_of(start: int, covers: int) -> list[int]:
    return [start + k for k in range(covers.bit_length()) if covers >> k & 1]


@dataclass(frozen=True)
class Rescorer:
    """For one sentence. A path is a list of its options' numbers."""

    scorers: Callable[[], Scorers]  # those of the calling thread
    sentence: Sentence
    options: Array
    rules: Sequence[Rule]
    outside: Doubles
    spellings: Sequence[str]
    empty: Array  # holds the empty hypothesis

    def extended(self, known: Array, previous: Any, numbers: Any) -> tuple[Array, Longs, Doubles]:
        """New hypotheses, their states, and the features that each adds: NaN if it is not allowed.

        Each is an option after a `previous` one, which counts from the `known` on into the new.
        """
        scorers, n = self.scorers(), len(numbers)
        hypotheses: Any = np.zeros(len(known) + n, known.dtype)
        hypotheses[: len(known)], new = known, hypotheses[len(known) :]
        new["previous"], new["option"] = previous, numbers
        tried: Any = self.options[new["option"]]  # a copy, as the hooks write to it
        states, h = np.zeros(n, np.int64), np.zeros((n, len(scorers.weights)))
        if self.outside.size:
            h[:, -self.outside.shape[1] :] = self.outside[new["option"]]
        _extend(scorers, self.sentence, tried, hypotheses, states, h)
        return new, states, h

    def read(self, path: list[int]) -> Derivation:
        """Its words and links. `extended` gives its features."""
        steps = np.zeros(len(path), self.empty.dtype)
        steps["option"] = path
        tables = self.options, self.rules, self.spellings, self.scorers().weights, self.outside
        return read_path([*range(len(path))], steps, *tables)

    def choices(self, path: list[int]) -> list[Choice]:
        """What a whole translation would lose with each other option for the same words.

        A changed path is followed only until it has the state of the first, for the reason that
        makes recombination sound.
        """
        coverages, alike = self.options[["start", "covers"]].tolist(), defaultdict(list)
        for o, coverage in enumerate(coverages):
            alike[coverage].append(o)
        trials = [(s, o) for s, own in enumerate(path) for o in alike[coverages[own]] if o != own]
        steps, numbers = np.array(trials, np.int32).reshape(-1, 2).T
        own, own_states, own_h = self.extended(self.empty, range(len(path)), path)
        olds, losses = own[steps - 1], np.zeros((len(trials), own_h.shape[1]))
        olds[steps == 0], live = self.empty, np.arange(len(trials))
        while len(live):
            new, states, h = self.extended(olds, range(len(live)), numbers)
            losses[live] += own_h[steps] - h
            goes_on = (states != own_states[steps]) & (steps + 1 < len(path)) & ~np.isnan(h[:, 0])
            live, olds, steps = live[goes_on], new[goes_on], steps[goes_on] + 1
            numbers = np.take(path, steps)
        choices = [Choice(positions_of(*coverages[o]), []) for o in path]
        for (s, o), loss in zip(trials, losses, strict=True):
            if np.isfinite(loss).all():
                choices[s].rivals.append((self.read([o]), self.scorers().weights * loss))
        return choices


@inline
def _extend(
    given: Scorers,
    sentence: Sentence,
    options: Rows[Option],
    hypotheses: Rows[Hypothesis],
    states: Longs,
    h: Doubles,
) -> None:
    """Fill the last hypotheses, one for each option."""
    scorers = Scorers(pointers_to(given.each), given.used, given.weights)
    for o in range(len(options)):
        option, new = options[o], hypotheses[len(hypotheses) - len(options) + o]
        old = hypotheses[new.previous]
        clear_features(option)
        prepare(scorers, sentence, option, option.features)
        set_up(scorers, sentence, option)
        estimate(scorers, sentence, option)
        size, ahead = int(np.int64(old.gap + option.size)), old.ahead
        while ahead:
            size, ahead = size + (ahead & 1), ahead >> 1
        before, after = cover(old, option, size, len(sentence.french))
        if not allows(scorers, sentence, option, old, before, after):
            h[o, 0] = np.nan
        new.gap, new.ahead, new.end = after.gap, after.ahead, after.end
        place(scorers, sentence, option, old, before, after, new.features)
        states[o] = extend(scorers, sentence, option, old, new, after, new.features)
        for m in range(len(option.features)):
            h[o, m] += option.features[m]
        for m in range(len(new.features)):
            h[o, m] += new.features[m]
