"""The class language model: ln p of the sequence of the English words' classes."""

from typing import Annotated, NamedTuple

from smt.base.arrays import Floats, Ints
from smt.base.kernel import inline
from smt.lm.query import start_state
from smt.lm.trie import Tables
from smt.phrases.class_lm import ClassModel
from smt.scorers.lm import State
from smt.scorers.ngrams import Cache, read, read_alone, will_read
from smt.search.records import MAX_WORDS, NOTHING, Coverage, Option
from smt.search.scorer import Parts, Scorer, Weights


class Note:
    classes: Annotated[Ints, ("i4", MAX_WORDS)]


class ClassNgrams(NamedTuple):
    model: Tables
    symbol: Ints
    weight: float
    scratch: Cache

    @classmethod
    def load(cls, parts: Parts, weights: Weights) -> "ClassNgrams":
        model = parts[ClassModel]
        return cls(model.lm.tables, model.symbol, weights["class_lm"], Cache.new())

    def begin(self, new: State) -> None:
        new.history[:] = start_state(self.model)

    @inline
    def set_up(self, option: Option, note: Note) -> None:
        for i in range(option.length):
            note.classes[i] = self.symbol[option.english[i]]
        classes = note.classes[: option.length]
        will_read(self.model, self.scratch, self.scratch.empty, NOTHING, classes)

    @inline
    def estimate(self, option: Option, note: Note) -> float:
        return self.weight * read_alone(self.model, self.scratch, note.classes[: option.length])

    @inline
    def foresee(self, option: Option, note: Note, old: State) -> None:
        will_read(self.model, self.scratch, old.history, NOTHING, note.classes[: option.length])

    @inline
    def extend(
        self, option: Option, note: Note, old: State, new: State, after: Coverage, h: Floats
    ) -> int:
        classes, ends = note.classes[: option.length], after.is_complete
        h[0] += read(self.model, self.scratch, old.history, new.history, NOTHING, classes, ends)
        return int(new.history[0])


SCORER = Scorer(
    ClassNgrams,
    best={"class_lm": 0.2},
    needs=[ClassModel],
    note=Note,
    state=State,
    meanings={"class_lm": "English grammar"},
)
