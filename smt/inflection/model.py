"""p(inflection | English sentence, linked French), after Toutanova, Suzuki and Ruopp (2008).

The search's own choice is evidence too, since its language model saw more than this model does. So
a word changes only if the model finds another form much likelier.
"""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from smt.french.lefff import Word
from smt.inflection.context import Choice, Context, Pair
from smt.inflection.paradigms import N_SLOTS, Paradigms
from smt.maxent.events import Events
from smt.maxent.model import Model
from smt.maxent.templates import Attributes, Predicates
from smt.store import Arrays, Part, nested
from smt.text.morphology import Morphology

Linked = tuple[Sequence[Word], Sequence[str], Sequence[tuple[int, int]]]  # French, English, links

# The odds against the search's form at which it is replaced, chosen on development text. The second
# is for a form that was learned in one phrase with the French words that decide it.
_ODDS = {"noun": (2.0, 20.0), "article": (2.0, 2.0), "subject": (1.5, 10.0)}
_ODDS |= dict.fromkeys(["possessive", "reflexive"], (1.0, 3.0))
_USUAL_ODDS = 2.5, 10.0


class Inflection(NamedTuple):
    """The verdict on one English word."""

    position: int
    was: str
    word: str  # the form to write
    probability: float  # of that form


@dataclass(frozen=True, eq=False)
class Inflector:
    paradigms: Paradigms
    predicates: Predicates
    model: Model

    def inflect(
        self, pairs: Iterable[Linked], phrases: Iterable[Sequence[Container[int]]]
    ) -> list[list[Inflection]]:
        """For each pair, a verdict on every word that has several forms.

        `phrases` has, for each English word, the French positions that it was learned with.
        """
        sentences = [Pair(*pair, self.paradigms) for pair in pairs]
        choices = [list(sentence.choices()) for sentence in sentences]
        matrix = self.predicates.ids(describe([c.context for own in choices for c in own]))
        outcomes = np.zeros(len(matrix), np.int32)
        events = Events.from_matrix(matrix, outcomes, len(self.predicates), N_SLOTS)
        rows = iter(np.exp(self.model.log_probabilities(events)).tolist())
        return [
            [_verdict(c, pair.english[c.position], seen[c.position], next(rows)) for c in own]
            for pair, own, seen in zip(sentences, choices, phrases, strict=True)
        ]

    def to_arrays(self) -> Arrays:
        return {
            **nested("lexicon", self.paradigms.lexicon.to_arrays()),
            **nested("predicates", self.predicates.to_arrays()),
            **nested("model", self.model.to_arrays()),
        }

    @classmethod
    def from_part(cls, part: Part) -> "Inflector":
        predicates = Predicates.from_part(part.child("predicates"), Context._fields)
        model = Model.from_part(part.child("model"))
        fits = (model.n_predicates, model.n_outcomes) == (len(predicates), N_SLOTS)
        part.require(fits, "its weights do not match its predicates")
        return cls(Paradigms(Morphology.from_part(part.child("lexicon"))), predicates, model)


def describe(contexts: Sequence[Context]) -> Attributes:
    """Each context as a token of its own, for templates whose offsets are all 0."""
    text = Attributes(np.arange(len(contexts) + 1))
    for k, name in enumerate(Context._fields):
        values: dict[str | None, int] = {}
        ids = [values.setdefault(context[k], len(values)) for context in contexts]
        text.add(name, np.array(ids, np.int32), list(values))
    return text


def _verdict(choice: Choice, word: str, seen: Container[int], p: Sequence[float]) -> Inflection:
    """Slots that are spelled alike count together, and those that the word lacks not at all."""
    by_form = {word: 0.0}
    for slot, form in enumerate(choice.paradigm.forms):
        if form := word if slot in choice.slots else form:
            by_form[form] = by_form.get(form, 0) + p[slot] * (slot not in choice.barred)
    best = max(by_form, key=by_form.__getitem__)
    is_informed = all(j in seen for j in choice.causes)
    if by_form[best] < _ODDS.get(choice.paradigm.kind, _USUAL_ODDS)[is_informed] * by_form[word]:
        best = word
    return Inflection(choice.position, word, best, by_form[best] / sum(by_form.values()))
