"""From a prepared French sentence to its best derivations."""

import threading
from collections.abc import Callable, Sequence
from copy import deepcopy
from itertools import accumulate
from typing import Any, NamedTuple, Protocol

import numpy as np

from smt.base.arrays import Array, Doubles, Ints
from smt.base.records import blank, dtype_of
from smt.search.beam import Limits, Stacks, search
from smt.search.constraints import Constraint, Rendering, Rule, rules_of, segment_ends
from smt.search.derivation import Derivation, read_path
from smt.search.future_cost import FutureCosts
from smt.search.hooks import Scorers
from smt.search.nbest import best_paths
from smt.search.posteriors import SHARPNESS, evidence, option_posteriors
from smt.search.records import MAX_SPAN, NOTHING, Hypothesis, Option, Sentence
from smt.search.rescore import Rescorer
from smt.search.rule_options import apply_rules, rows_of
from smt.search.scorer import Batch, Parts, Scorer, Weights

_thread = threading.local()


class Problem(Protocol):
    @property
    def sentence(self) -> Sentence: ...
    @property
    def constraints(self) -> list[Constraint]: ...
    @property
    def spelled(self) -> list[str]: ...  # each word as it would be copied


class Outside(Protocol):
    """Features that are computed in Python. They follow the compiled scorers' in every list."""

    names: list[str]

    def values(self, problem: Any, options: Array, rules: Sequence[Rule], /) -> Doubles: ...


class Searched(NamedTuple):
    """A finished search. Its arrays are valid until the same thread searches again."""

    hypotheses: Array
    options: Array
    rules: list[Rule]
    outside: Doubles
    costs: FutureCosts
    goal: int


class Decoder:
    """Search for argmax Σ λ_m h_m over the features that `weights` names. Threads may share one.

    `offer` writes a sentence's options into an array, as the kernels of `options.py` do.
    """

    def __init__(
        self,
        parts: Parts,
        scorers: Sequence[Scorer],
        weights: Weights,
        offer: Callable[[Any, Array], int],
        limits: Limits,
        outside: Outside | None = None,
    ) -> None:
        self.parts, self.offer, self.limits, self.outside = parts, offer, limits, outside
        compiled = [name for scorer in scorers for name in scorer.tables.features]
        self.names = compiled + (outside.names if outside else [])
        self.meanings = {f: s.meanings.get(f, f) for s in scorers for f in s.tables.features}
        self.weights = np.array([weights.get(name, 0.0) for name in self.names], np.float64)
        self._scale = SHARPNESS / (sum(abs(w) for f, w in weights.items() if f in compiled) or 1.0)
        self.used = {s.name: s for s in scorers if s.is_used(weights)}
        self.tables = {s.name: self._load(s, weights) for s in scorers}

        # To stay small, a hypothesis holds features only up to the last scorer that scores it.
        ends = accumulate(len(s.tables.features) for s in scorers)
        late = [n for s, n in zip(scorers, ends, strict=True) if s.scores_hypotheses]
        features = "features", ("f4", (len(compiled),))
        late_features = "features", ("f4", (max([1, *late]),))
        notes = [(s.name, dtype_of(s.note)) for s in scorers if s.note]
        states = [(s.name, dtype_of(s.state)) for s in scorers if s.state]
        self._columns = np.dtype([(s.name, s.column or "?") for s in scorers], align=True)
        self._option = dtype_of(Option, *notes, features)
        self._empty = np.zeros(1, dtype_of(Hypothesis, *states, late_features))
        self._empty["worse"] = NOTHING
        for name in self.used:
            if hasattr(self.tables[name], "begin"):
                self.tables[name].begin(self._empty[name].view(np.recarray))

    def _load(self, scorer: Scorer, weights: Weights) -> Any:
        if scorer.name in self.used and scorer.tables._fields:
            return scorer.tables.load(self.parts, weights)
        return blank(scorer.tables)

    def annotate(self, batch: Batch) -> Array:
        """The scorers' data on each word of a batch of sentences."""
        columns = np.zeros(len(batch.ids), self._columns)
        for name, scorer in self.used.items():
            if hasattr(scorer.tables, "annotate"):
                columns[name] = scorer.tables.annotate(self.parts, batch)
        return columns

    def sentence(self, french: Ints, columns: Array, constraints: list[Constraint]) -> Sentence:
        """One sentence for the kernels, with its constraints written into the arrays."""
        columns = columns.copy()
        for name, scorer in self.used.items():
            if hasattr(scorer.tables, "constrain"):
                scorer.tables.constrain(constraints, columns[name])
        return Sentence(french, segment_ends(constraints, len(french)), columns)

    def decode(self, problem: Problem, n: int = 1, with_evidence: bool = False) -> list[Derivation]:
        """Up to n derivations with distinct words, best first. Empty if the search fails."""
        if not problem.spelled:
            return [Derivation([], [], [], [], np.zeros(len(self.names)), 0.0)]
        return self.derivations(self.search(problem, *self.options(problem)), n, with_evidence)

    def search(self, problem: Problem, options: Array, rules: list[Rule]) -> Searched:
        sentence, J = problem.sentence, len(problem.spelled)
        if (outside := self._outside(problem, options, rules)).size:
            options["outside"] = (outside * self.weights[-outside.shape[1] :]).sum(axis=1)
        space = self._workspace(J)
        hypotheses: Any = space.stacks.hypotheses
        hypotheses[:1].view(np.uint8)[:] = self._empty.view(np.uint8)
        groups, costs = np.full((J, MAX_SPAN + 1), NOTHING, np.int32), FutureCosts.new(J)
        goal = search(space.scorers, sentence, options, groups, costs, space.stacks, self.limits)
        return Searched(hypotheses, options, rules, outside, costs, goal)

    def derivations(
        self, searched: Searched, n: int = 1, with_evidence: bool = False
    ) -> list[Derivation]:
        hypotheses, options, rules, outside, _, goal = searched
        tables = hypotheses, options, rules, self.parts.english.words, self.weights, outside
        paths = [] if goal == NOTHING else best_paths(hypotheses, options, goal, n)
        found = [read_path(path, *tables) for path in paths]
        if not (found and with_evidence):
            return found
        posteriors = option_posteriors(hypotheses, len(options), goal, self._scale)
        steps = (np.array([d.options, [len(step[2]) for step in d.steps]]) for d in found)
        rows = (evidence(options, posteriors, *each) for each in steps)
        return [d._replace(evidence=own) for d, own in zip(found, rows, strict=True)]

    def rescorer(self, problem: Problem, options: Array, rules: list[Rule]) -> Rescorer:
        """Scores any path through a copy of these options."""
        outside, options = self._outside(problem, options, rules), options.copy()
        options["features"] = 0
        tables = problem.sentence, options, rules, outside, self.parts.english.words, self._empty
        return Rescorer(lambda: self._workspace(0).scorers, *tables)

    def options(self, problem: Problem) -> tuple[Array, list[Rule]]:
        """The models' options that obey the constraints, and then the rules' own."""
        rules, spelled = rules_of(problem.constraints), problem.spelled
        space, room = self._workspace(len(spelled)), len(spelled) + len(rules)
        while (n := self.offer(problem, space.options)) + room > len(space.options):
            space.options = np.empty(2 * (n + room), self._option)
        served, english = np.zeros(len(spelled), np.bool_), self.parts.english
        n = apply_rules(space.options, n, rows_of(rules, english), served)
        # A word that has no option to itself is copied.
        copies = rules_of(
            Constraint("copy", (j,), (Rendering((spelled[j],)),))
            for j in np.flatnonzero(~served).tolist()
        )
        if copies:
            n = apply_rules(space.options, n, rows_of(copies, english, len(rules)), served)
        for name in self.used:
            if hasattr(self.tables[name], "load_for"):
                self.tables[name].load_for(self.parts, problem.constraints, space.options[:n])
        return space.options[:n], rules + copies

    def _outside(self, problem: Problem, options: Array, rules: list[Rule]) -> Doubles:
        return self.outside.values(problem, options, rules) if self.outside else np.zeros((0, 0))

    def _workspace(self, J: int) -> "_Workspace":
        space: _Workspace | None = getattr(_thread, "space", None)
        if space is None or space.scorers.weights is not self.weights:
            space = _thread.space = _Workspace(self)
        if len(space.stacks.first_row) < J + 2:
            space.stacks = Stacks.new(J, self.limits.beam, self._empty.dtype)
        return space


class _Workspace:
    """What one thread reuses from sentence to sentence, for as long as the decoder is the same."""

    def __init__(self, decoder: Decoder) -> None:
        each = tuple(
            tables._replace(scratch=deepcopy(tables.scratch))
            if "scratch" in tables._fields
            else tables
            for tables in decoder.tables.values()
        )
        used = np.array([name in decoder.used for name in decoder.tables])
        self.scorers = Scorers(each, used, decoder.weights)
        self.stacks = Stacks.new(0, decoder.limits.beam, decoder._empty.dtype)
        self.options: Array = np.empty(0, decoder._option)
