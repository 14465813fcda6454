"""From a prepared French sentence to its best derivations."""

import threading
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from smt.arrays import Array, Doubles, offsets_from
from smt.decode import features as h
from smt.decode.chart import Chart
from smt.decode.fixed import Fixed
from smt.decode.fixed_options import add_fixed, rows_of
from smt.decode.models import Models
from smt.decode.nbest import best_paths
from smt.decode.phrase_options import phrase_options
from smt.decode.records import HYPOTHESIS, NOTHING, OPTION, Sentence
from smt.decode.scorers import Scratch, begin
from smt.decode.search import Stacks, search
from smt.decode.source import Source
from smt.decode.word_options import word_options
from smt.errors import ModelError

WINDOW = 7  # how far past the first untranslated word an option may end
_thread = threading.local()


class Step(NamedTuple):
    """One option of a derivation."""

    french: tuple[int, ...]
    english: tuple[str, ...]
    links: tuple[tuple[int, int], ...]  # (French position, index into `english`)
    fixed: Fixed | None  # unless the models supplied the English


@dataclass(frozen=True, eq=False)
class Derivation:
    steps: list[Step]
    features: Doubles  # in the order of `features.NAMES`
    score: float

    @property
    def english(self) -> list[str]:
        return [word for step in self.steps for word in step.english]


class Decoder:
    """Search for argmax Σ λ_m h_m over the features that `weights` names. Threads may share one."""

    def __init__(
        self, models: Models, weights: dict[str, float], beam: int, window: int = WINDOW
    ) -> None:
        self.models, self.beam, self.window = models, beam, window
        self.keep = 4 + beam // 10  # options for each span
        self.consider = 2 * beam  # of a French phrase's translations, the commonest so many
        self.scorers = models.scorers(weights)
        self._empty = np.zeros(1, HYPOTHESIS)
        self._empty["worse"] = NOTHING
        begin(self.scorers, self._empty[0])
        self._phrases = (models.phrases, models.lexicon) if "phrases" in weights else None
        self._channel = None if self._phrases else models.channel

    def decode(self, source: Source, n: int = 1) -> list[Derivation]:
        """Up to n derivations with distinct words, best first."""
        J = len(source.words)
        if J == 0:
            return [Derivation([], np.zeros(h.N_FEATURES), 0.0)]
        space = self._workspace(J)
        options, fixed = self._options(source, space)
        hypotheses = space.stacks.hypotheses
        hypotheses[:1].view(np.uint8)[:] = self._empty.view(np.uint8)
        goal = search(
            self.scorers,
            space.scratch,
            source.sentence,
            options,
            Chart.new(J),
            space.stacks,
            self.beam,
            self.keep,
            self.window,
        )
        if goal == NOTHING:
            raise ModelError(f"{self.models.folder.path} gives no finite score; train it again")

        paths = best_paths(hypotheses, options, goal, n)
        visited = np.concatenate(paths)
        chosen = hypotheses["option"][visited]
        features = options["features"][chosen].astype(np.float64)
        features[:, : h.N_EXTENDED] += hypotheses["features"][visited]
        starts = offsets_from([len(path) for path in paths])
        totals = np.add.reduceat(features, starts[:-1])
        scores = (totals * self.scorers.weights).sum(axis=1).tolist()
        steps = self._steps(options, np.unique(chosen), fixed)
        return [
            Derivation([steps[o] for o in chosen[start:stop].tolist()], total, score)
            for start, stop, total, score in zip(starts, starts[1:], totals, scores, strict=False)
        ]

    def _workspace(self, J: int) -> "_Workspace":
        space: _Workspace | None = getattr(_thread, "space", None)
        if space is None or space.owner is not self.scorers.used:
            space = _thread.space = _Workspace(self.scorers.used, self.beam)
        if len(space.stacks.first_row) < J + 2:
            space.stacks = Stacks.new(J, self.beam)
        return space

    def _options(self, source: Source, space: "_Workspace") -> tuple[Array, list[Fixed]]:
        """The models' options, less those that contradict a fixed phrase, and then the fixed."""
        room = len(source.words) + len(source.fixed)
        while (n := self._look_up(source.sentence, space.options)) + room > len(space.options):
            space.options = np.empty(2 * (n + room), OPTION)
        served, english = np.zeros(len(source.words), np.bool_), self.models.english
        n = add_fixed(space.options, n, rows_of(source.fixed, english), served)
        # A word that nothing translates on its own passes through.
        copies = [source.copy_of(j) for j, is_served in enumerate(served.tolist()) if not is_served]
        if copies:
            n = add_fixed(space.options, n, rows_of(copies, english, len(source.fixed)), served)
        return space.options[:n], source.fixed + copies

    def _look_up(self, sentence: Sentence, options: Array) -> int:
        if self._channel is None:
            assert self._phrases is not None
            return phrase_options(*self._phrases, sentence.french, self.consider, options)
        cepts, lexicon = self._channel.cepts, self._channel.lexicon
        return word_options(
            cepts, lexicon, self._channel.model4.fertility, sentence.french, options
        )

    def _steps(self, options: Array, chosen: Array, fixed: list[Fixed]) -> dict[int, Step]:
        fields = ("start", "end", "covers", "length", "english", "linked", "spelling")
        columns = (options[field][chosen].tolist() for field in fields)
        spelling_of, steps = self.models.english.words, {}
        for o, start, end, covers, length, english, linked, spelling in zip(
            chosen.tolist(), *columns, strict=True
        ):
            french = tuple(j for j in range(start, end) if covers >> (j - start) & 1)
            if spelling == NOTHING:
                words = tuple(spelling_of[e] for e in english[:length])
                links = [
                    (j, i) for j in french for i in range(length) if linked[i] >> (j - start) & 1
                ]
                steps[o] = Step(french, words, tuple(links), None)
            else:
                words = fixed[spelling].english
                links = [(j, i) for j in french for i in range(len(words))]
                if fixed[spelling].is_copy:
                    links = [(j, i) for i, j in enumerate(french)]
                steps[o] = Step(french, words, tuple(links), fixed[spelling])
        return steps


class _Workspace:
    """What one thread reuses from sentence to sentence, for as long as the decoder is the same."""

    def __init__(self, owner: object, beam: int) -> None:
        self.owner = owner
        self.scratch = Scratch.new()
        self.stacks = Stacks.new(0, beam)
        self.options: Array = np.empty(0, OPTION)
