"""The context-dependent word models p_e(f|x) of Berger et al. (1996), one for each English word.

The decoder adds ln p_e(f|x) − ln p_e(f) to ln t(f|e), where p_e(f) is the context-free model of
the same events. French words outside e's outcomes so share OTHER's mass in proportion to t(f|e).
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from smt.align.links import AlignedCorpus
from smt.base.arrays import Floats, Ints
from smt.base.errors import ModelError
from smt.channel.templates import NAMES, TEMPLATES, WINDOW, OwnTemplates, key_of, rekeyed, split_key
from smt.maxent import own_templates
from smt.maxent.bank import Bank, Likelihood
from smt.maxent.own_templates import OWN, Template
from smt.store import Arrays, Part, from_json
from smt.text.corpus import END, START, Vocabulary


class Feature(NamedTuple):
    """It fires when the English word `w` fits the template and the French word is `f`."""

    template: str
    w: int | str  # or the value that a template of the user's gives
    f: int  # UNKNOWN for OTHER
    weight: float
    gain: float  # when it was selected, in bits per event


@dataclass(frozen=True, eq=False)
class WordModels:
    """Words are ids in the vocabularies of the training corpus."""

    bank: Bank
    step: Ints  # by feature: its place in the order of selection
    n_events: Ints  # by word: how many its model was fitted to
    stopping: Floats  # by word: the fields of its withheld `Likelihood` where selection stopped
    own: OwnTemplates

    @classmethod
    def train(
        cls,
        aligned: AlignedCorpus,
        seed: int = 0,
        method: str = "lbfgs",
        templates: Iterable[Template] = (),
    ) -> "WordModels":
        """Grow a model for each English word with enough events.

        `seed` picks the withheld text. `method` is the solver, "lbfgs" or "iis". Each of
        `templates` is a function of (english, distance): a word nearby, and its place from −3 to 3.
        """
        from smt.channel.word_events import WordEvents
        from smt.channel.word_selection import grow_all

        functions = own_templates.checked(templates, "word_models")
        own = OwnTemplates.of(functions, aligned.english.vocabulary)
        return cls(*grow_all(WordEvents.of(aligned, functions), seed, method), own)

    def __contains__(self, e: int) -> bool:
        return self.bank.has(e)

    def log_ratio(self, e: int, f: int, left: Sequence[int], right: Sequence[int]) -> float:
        """ln p_e(f|x) − ln p_e(f), or 0 if e has no model. The decoder has a quick copy of this.

        `left` and `right` are the English words beside e, in the order of the sentence. Only the
        nearest three count, and fewer mean that the sentence starts or ends there.
        """
        if e not in self:
            return 0.0
        own = self.bank.outcomes_of(e)
        outcomes = self.bank.outcome[own].tolist()
        scores = self.bank.bias[own].tolist()
        for feature in self.fired(e, left, right):
            scores[outcomes.index(feature.f)] += feature.weight
        y = outcomes.index(f) if f in outcomes else -1
        return float(scores[y] - np.logaddexp.reduce(scores) - float(self.bank.base[own][y]))

    def fired(self, e: int, left: Sequence[int], right: Sequence[int]) -> list[Feature]:
        """e's features, for any French word, whose condition holds in this context."""
        # Padded so that item d is the word at distance d.
        around = [e, *[*right, *[END] * WINDOW][:WINDOW], *[*[START] * WINDOW, *left][-WINDOW:]]
        keys = {key_of(int(around[d]), t) for t, ds in enumerate(TEMPLATES.values()) for d in ds}
        for t in range(0, self.own.keys.shape[1], len(around)):
            keys |= {self.own.keys[around[d], t + WINDOW + d] for d in range(-WINDOW, WINDOW + 1)}
        rows = self.bank.rows_of(e)
        true = np.flatnonzero(np.isin(self.bank.key[rows], list(keys))) + rows.start
        return self._features(e, true.tolist())

    def features(self, e: int) -> list[Feature]:
        """All of e's context features, in the order of their selection."""
        rows = self.bank.rows_of(e)
        return self._features(e, range(rows.start, rows.stop))

    def _features(self, e: int, rows: Sequence[int]) -> list[Feature]:
        bank, found, names = self.bank, [], list(TEMPLATES)
        outcomes = bank.outcome[bank.outcomes_of(e)].tolist()
        for row in rows:
            w, t = split_key(key := int(bank.key[row]))
            name, value = (names[t], w) if key < OWN else self.own.predicates[key]
            for i in range(bank.first_feature[row], bank.first_feature[row + 1]):
                bits = float(bank.gain[i]) / max(int(self.n_events[e]), 1) / math.log(2)
                f = outcomes[bank.feature_outcome[i]]
                feature = Feature(name, value, f, float(bank.weight[i]), bits)
                found.append((self.step[i], feature.template, feature))
        return [feature for *_, feature in sorted(found)]

    def likelihoods(self, aligned: AlignedCorpus) -> dict[int, Likelihood]:
        """Score each modelled word's events in other text with the same vocabularies."""
        from smt.channel.word_events import WordEvents
        from smt.maxent.bank_training import likelihoods

        if len(aligned.english.vocabulary) != len(self.n_events):
            raise ValueError("the text must be in the vocabularies of the training corpus")
        events = WordEvents.of(aligned, self.own.functions)
        return likelihoods(self.bank, events.words(), events.french, events.contexts)

    def to_arrays(self) -> Arrays:
        own = {"step": self.step, "n_events": self.n_events, "stopping": self.stopping}
        names = own_templates.to_arrays(self.own.functions)
        return {**self.bank.to_arrays(), **own, "templates": from_json(NAMES), **names}

    @classmethod
    def from_part(
        cls,
        part: Part,
        n_french: int,
        english: Vocabulary,
        functions: Mapping[str, Template] | None = None,
    ) -> "WordModels":
        bank = Bank.from_part(part, n_english := len(english))
        part.array("outcome", np.int64, below=n_french)
        names = part.json("templates") if "templates" in part else list(TEMPLATES)[:4]
        known = isinstance(names, list) and names and names == NAMES[: len(names)]
        part.require(known, "it was trained with other templates")
        own = OwnTemplates.of(own_templates.from_part(part, functions), english)
        n_keys = len(names) * n_english  # of the built-in templates
        keys = part.array("key", np.int32, below=2 * OWN if own.functions else n_keys)
        if not own.predicates.keys() >= set(keys[keys >= n_keys].tolist()):
            raise ModelError("a template has changed since the model was trained; train it again")
        return cls(
            bank._replace(key=rekeyed(keys, len(names))),
            part.array("step", np.int32, len(bank.weight)),
            part.array("n_events", np.int32, n_english),
            part.array("stopping", np.float32, n_english, 3),
            own,
        )
