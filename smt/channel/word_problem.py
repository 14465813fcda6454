"""One English word's translations as a problem for the MaxEnt engine, to study on its own."""

from typing import NamedTuple

import numpy as np

from smt.align.links import AlignedCorpus
from smt.base.arrays import at_most
from smt.base.errors import SmtError
from smt.channel.templates import TEMPLATES, split_key
from smt.channel.word_events import WordEvents
from smt.maxent import Events, Model
from smt.maxent.bank_training import Outcomes, events_of
from smt.text.corpus import UNKNOWN


class WordProblem(NamedTuple):
    training: Events
    withheld: Events  # the last tenth
    predicates: list[str]
    outcomes: list[str]

    @classmethod
    def of(cls, aligned: AlignedCorpus, word: str, most: int = 10**9) -> "WordProblem":
        """The paper's templates, with the 20 commonest translations and OTHER as outcomes."""
        corpus, english = WordEvents.of(aligned), aligned.english.vocabulary
        tokens = at_most(most, np.flatnonzero(corpus.words() == english.id(word)).astype(np.int32))
        if not len(tokens):
            raise SmtError(f"no French word is linked to {word!r}; try a commoner lower-case word")
        outcomes = Outcomes.of(corpus.french[tokens], UNKNOWN, limit=21)
        events, keys = events_of(corpus.contexts(tokens), outcomes, min_count=1)
        names = [f"{list(TEMPLATES)[t]}: {english.words[w]}" for w, t in map(split_key, keys[1:])]
        late = np.arange(len(tokens)) >= 0.9 * len(tokens)
        french = aligned.french.vocabulary.decode(outcomes.numbers[:-1])
        return cls(events.take(~late), events.take(late), ["always", *names], [*french, "OTHER"])

    @property
    def template_1(self) -> Model:
        """The features with no condition: predicate 0 is true of every event."""
        n = len(self.outcomes)
        return Model.from_pairs(np.zeros(n, np.int64), np.arange(n), len(self.predicates), n)
