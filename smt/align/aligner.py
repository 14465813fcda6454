"""Train both directions, each model starting the next, and align any text with the result."""

from dataclasses import dataclass, replace
from typing import NamedTuple, get_args

import numpy as np

from smt.align.em import FERTILITY_MODELS, Classes, Direction, Method, Parameters, Text, iterate
from smt.align.grid import Grid, batches
from smt.align.lengths import MAX_LENGTH, usable_pairs, warn_of_long_pairs
from smt.align.lexicon import Stems
from smt.align.links import Links
from smt.align.pairs import Pairs
from smt.align.schedule import sample_of, schedule
from smt.align.symmetrize import (
    THRESHOLD,
    Alignments,
    Symmetrization,
    check_symmetrization,
    collect,
)
from smt.base import parallel, progress
from smt.base.arrays import Ints, Longs
from smt.base.errors import SmtError
from smt.store import Arrays, FilePath, ModelFolder, Part, from_json, nested, write_model
from smt.text.corpus import FIRST_WORD, UNKNOWN, Corpus, Sentences, Vocabulary, as_corpus, union
from smt.text.tokenize import NEWEST
from smt.word_classes.exchange import cluster

BATCH_CELLS = 2_000_000


class Iteration(NamedTuple):
    """A pass of training, and ln p of the pairs that it read, before its update."""

    model: Method
    pairs: int
    forward: float
    reverse: float


@dataclass(frozen=True, eq=False)
class Aligner:
    """A trained model of both directions. It takes words as they come, so lower-case them first."""

    method: Method
    french: Vocabulary
    english: Vocabulary
    parameters: Parameters
    history: tuple[Iteration, ...] = ()  # not saved
    tokenization: int = NEWEST  # that of its training text, for raw text to be cut alike

    @classmethod
    def train(
        cls,
        french: Sentences,
        english: Sentences,
        method: Method = "hmm",
        *,
        agree: bool = True,
        smooth: bool = True,
        iterations: int | None = None,
        classes: Classes | None = None,
        max_length: int = MAX_LENGTH,
    ) -> "Aligner":
        """Train by EM on the pairs that have from 1 to `max_length` tokens on each side.

        `agree` trains the directions together. Without `smooth`, t and the jumps are the papers'
        maximum-likelihood estimates. `iterations` gives each model so many passes over all the
        pairs, in place of a quicker schedule. Models 3 and 4 use the French and English `classes`,
        which are learned if not given.
        """
        french, english = as_corpus(french), as_corpus(english)
        passes = schedule(method, agree, iterations)
        usable = usable_pairs(french, english, max_length)
        if not len(usable):
            raise SmtError(
                f"no pair has from 1 to {max_length} tokens on both sides; "
                "give one sentence a line, or raise --max-length"
            )
        n_f, n_e = len(french.vocabulary), len(english.vocabulary)
        if method in FERTILITY_MODELS:
            classes = classes or (cluster(french), cluster(english))
            if [len(each) for each in classes] != [n_f, n_e] or min(map(np.min, classes)) < 0:
                raise SmtError("each word id needs a class of 0 or more; or leave out `classes`")
            classes = np.array(classes[0], np.int32), np.array(classes[1], np.int32)
        stems = Stems.of(french.vocabulary, english.vocabulary)
        directions = Direction.untrained(n_f, n_e), Direction.untrained(n_e, n_f)
        parameters, history = Parameters.of(Pairs.empty(n_f), *directions, stems, smooth), []
        for step, following in zip(passes, [*passes[1:], passes[-1]], strict=True):
            sample = sample_of(usable, step.share)
            work = batches(french, english, sample, BATCH_CELLS)
            # The pass before Model 3 or 4 gives that model its first fertilities and distortions.
            counted = classes if following.model in FERTILITY_MODELS else None
            parameters, likelihoods = iterate(parameters, step, work, (french, english), counted)
            history.append(Iteration(step.model, len(sample), *likelihoods))
        vocabularies = french.vocabulary, english.vocabulary
        return cls(method, *vocabularies, parameters, tuple(history), french.tokenization or NEWEST)

    def links(
        self,
        french: Sentences,
        english: Sentences,
        how: Symmetrization = "posterior",
        threshold: float = THRESHOLD,
        max_length: int = MAX_LENGTH,
    ) -> Links:
        """The same as `align(...).links(how, threshold)`, and quicker for posterior decoding."""
        check_symmetrization(how, threshold)
        return self._align(french, english, max_length, how != "posterior").links(how, threshold)

    def align(
        self, french: Sentences, english: Sentences, max_length: int = MAX_LENGTH
    ) -> Alignments:
        """Align text in any vocabulary. A pair with an empty or too long side gets no links."""
        return self._align(french, english, max_length, True)

    def translations(self, english: str | None) -> dict[str, float]:
        """t(f|e) of an English word, or of NULL for None: every French word, likeliest first."""
        if english is not None and english not in self.english:
            raise SmtError(f"the aligner never saw {english!r}; give a word of its English text")
        e = None if english is None else self.english.id(english)
        t = self.parameters.lexicon.translations(e)
        order = FIRST_WORD + np.argsort(-t[FIRST_WORD:], kind="stable")
        return dict(zip(self.french.decode(order), t[order].tolist(), strict=True))

    def _align(
        self, french: Sentences, english: Sentences, max_length: int, viterbi: bool
    ) -> Alignments:
        french, english = as_corpus(french), as_corpus(english)
        warn_of_long_pairs(french, english, max_length)
        if empty := np.count_nonzero(np.minimum(french.lengths, english.lengths) == 0):
            progress.say(f"Pairs with an empty side, and so no links: {empty:,}")
        usable = usable_pairs(french, english, max_length)
        parameters = self.parameters
        if french.vocabulary is not self.french or english.vocabulary is not self.english:
            french, f = _extended(french, self.french)
            english, e = _extended(english, self.english)
            stems = Stems.of(french.vocabulary, english.vocabulary)
            parameters = parameters.for_words(f, e, stems)
        work = batches(french, english, usable, BATCH_CELLS)
        runs = parallel.run(_decode, work, parameters, self.method, (french, english), viterbi)
        return Alignments.join(progress.track(runs, "links", len(work)), usable, len(french))

    def save(self, path: FilePath) -> None:
        info = {"settings": {"tokenization": self.tokenization}}
        write_model(path, {"aligner": self.to_arrays()}, info)

    @classmethod
    def load(cls, path: FilePath) -> "Aligner":
        folder = ModelFolder(path)
        return replace(cls.from_part(folder.part("aligner")), tokenization=folder.tokenization)

    def to_arrays(self) -> Arrays:
        lexicon = self.parameters.lexicon
        return {
            "settings": from_json({"method": self.method, "smooth": lexicon.smooth}),
            **nested("french", self.french.to_arrays()),
            **nested("english", self.english.to_arrays()),
            **nested("counts", lexicon.counts.to_arrays()),
            **nested("forward", self.parameters.forward.to_arrays()),
            **nested("reverse", self.parameters.reverse.to_arrays()),
        }

    @classmethod
    def from_part(cls, part: Part) -> "Aligner":
        settings = part.json("settings")
        known = isinstance(settings, dict) and settings.get("method") in get_args(Method)
        part.require(known, "the alignment method is unknown")
        french, english = (Vocabulary.from_part(part.child(side)) for side in ("french", "english"))
        forward = Direction.from_part(part.child("forward"), len(french), len(english))
        reverse = Direction.from_part(part.child("reverse"), len(english), len(french))
        counts = Pairs.from_part(part.child("counts"), len(french), len(english))
        stems, smooth = Stems.of(french, english), bool(settings.get("smooth"))
        parameters = Parameters.of(counts, forward, reverse, stems, smooth)
        return cls(settings["method"], french, english, parameters)


def _extended(text: Corpus, known: Vocabulary) -> tuple[Corpus, Ints]:
    """The text in the known vocabulary with its new words added, and the known id of each id."""
    vocabulary = union(known, text.vocabulary)
    ids = np.arange(len(vocabulary), dtype=np.int32)
    ids[len(known) :] = UNKNOWN
    return text.in_vocabulary(vocabulary), ids


def _decode(
    batch: Longs, parameters: Parameters, method: Method, text: Text, viterbi: bool
) -> Alignments:
    grid = Grid.of(text[0].select(batch), text[1].select(batch))
    _, f_given_e, e_given_f = parameters.lexicon.look_up(grid)
    forward, _, a = parameters.forward.expect(method, grid, f_given_e, viterbi, False)
    reverse, _, b = parameters.reverse.expect(method, grid.reverse(), e_given_f, viterbi, False)
    return collect(grid, a, b, forward.links * reverse.links)
