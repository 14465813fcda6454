"""The language model: ln p(E)."""

from typing import NamedTuple

from smt.base.arrays import Floats
from smt.base.kernel import inline
from smt.lm import LanguageModel
from smt.lm.query import History, start_state
from smt.lm.trie import Tables
from smt.scorers.ngrams import Cache, read, read_alone, will_read
from smt.search.records import NOTHING, Coverage, Option
from smt.search.scorer import Parts, Scorer, Weights


class State:
    history: History


class Ngrams(NamedTuple):
    model: Tables
    weight: float
    scratch: Cache

    @classmethod
    def load(cls, parts: Parts, weights: Weights) -> "Ngrams":
        return cls(parts[LanguageModel].tables, weights["lm"], Cache.new())

    def begin(self, new: State) -> None:
        new.history[:] = start_state(self.model)

    @inline
    def set_up(self, option: Option) -> None:
        words = option.english[: option.length]
        will_read(self.model, self.scratch, self.scratch.empty, NOTHING, words)

    @inline
    def estimate(self, option: Option) -> float:
        return self.weight * read_alone(self.model, self.scratch, option.english[: option.length])

    @inline
    def foresee(self, option: Option, old: State) -> None:
        will_read(self.model, self.scratch, old.history, NOTHING, option.english[: option.length])

    @inline
    def extend(self, option: Option, old: State, new: State, after: Coverage, h: Floats) -> int:
        words, ends = option.english[: option.length], after.is_complete
        h[0] += read(self.model, self.scratch, old.history, new.history, NOTHING, words, ends)
        return int(new.history[0])

    @inline
    def pruning_key(self, new: State) -> int:
        return int(new.history[0])


SCORER = Scorer(
    Ngrams,
    paper={"lm": 1.0},
    best={"lm": 0.25},
    needs=[LanguageModel],
    state=State,
    meanings={"lm": "fluent English"},
)
