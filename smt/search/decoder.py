"""From a prepared French sentence to its best derivations."""

import threading

import numpy as np

from smt.base.arrays import Array
from smt.base.errors import ModelError
from smt.scorers import Scratch, begin
from smt.search import features as h
from smt.search.beam import Stacks, search
from smt.search.chart import Chart
from smt.search.derivation import Derivation, read_path
from smt.search.fixed import Fixed
from smt.search.fixed_options import add_fixed, rows_of
from smt.search.models import Models
from smt.search.nbest import best_paths
from smt.search.phrase_options import new_memo, phrase_options
from smt.search.records import HYPOTHESIS, NOTHING, OPTION, Sentence
from smt.search.source import Source
from smt.search.word_options import word_options

WINDOW = 7  # how far past the first untranslated word an option may end
_thread = threading.local()


class Decoder:
    """Search for argmax Σ λ_m h_m over the features that `weights` names. Threads may share one."""

    def __init__(
        self, models: Models, weights: dict[str, float], beam: int, window: int = WINDOW
    ) -> None:
        self.models, self.beam, self.window = models, beam, window
        self.keep = 2 + beam // 9  # options for each span
        self.consider = 2 * self.keep  # of a French phrase's translations, the commonest so many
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
            return [Derivation([], [], [], [], np.zeros(h.N_FEATURES), 0.0)]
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

        tables = hypotheses, options, fixed, self.models.english.words, self.scorers.weights
        return [read_path(path, *tables) for path in best_paths(hypotheses, options, goal, n)]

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
        while (n := self._look_up(source.sentence, space)) + room > len(space.options):
            space.options = np.empty(2 * (n + room), OPTION)
        served, english = np.zeros(len(source.words), np.bool_), self.models.english
        n = add_fixed(space.options, n, rows_of(source.fixed, english), served)
        # A word that nothing translates on its own passes through.
        copies = [source.copy_of(j) for j, is_served in enumerate(served.tolist()) if not is_served]
        if copies:
            n = add_fixed(space.options, n, rows_of(copies, english, len(source.fixed)), served)
        return space.options[:n], source.fixed + copies

    def _look_up(self, sentence: Sentence, space: "_Workspace") -> int:
        if self._channel is None:
            assert self._phrases is not None
            french, limit = sentence.french, self.consider
            return phrase_options(*self._phrases, space.scored, french, limit, space.options)
        cepts, lexicon = self._channel.cepts, self._channel.lexicon
        return word_options(
            cepts, lexicon, self._channel.model4.fertility, sentence.french, space.options
        )


class _Workspace:
    """What one thread reuses from sentence to sentence, for as long as the decoder is the same."""

    def __init__(self, owner: object, beam: int) -> None:
        self.owner = owner
        self.scratch = Scratch.new()
        self.scored = new_memo()
        self.stacks = Stacks.new(0, beam)
        self.options: Array = np.empty(0, OPTION)
