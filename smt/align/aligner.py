"""Train both directions, each model starting the next, and align any text with the result."""

from dataclasses import dataclass
from typing import NamedTuple, get_args

import numpy as np

from smt import parallel, progress
from smt.align.em import FERTILITY_MODELS, Direction, Method, Parameters, Pass, iterate
from smt.align.grid import Grid, batches
from smt.align.lexicon import Lexicon, Stems
from smt.align.links import Links
from smt.align.pairs import Pairs
from smt.align.symmetrize import (
    THRESHOLD,
    Alignments,
    Symmetrization,
    check_symmetrization,
    collect,
)
from smt.arrays import Ints, Longs
from smt.classes import cluster
from smt.errors import SmtError, warn
from smt.store import Arrays, FilePath, ModelFolder, Part, from_json, nested, write_model
from smt.text.corpus import FIRST_WORD, UNKNOWN, Corpus, Vocabulary

MAX_LENGTH = 200  # tokens a side, by default
GREATEST_MAX_LENGTH = 5000
BATCH_CELLS = 2_000_000
LEAST_SAMPLE = 8_000  # pairs

_CHAINS: dict[Method, tuple[Method, ...]] = {
    "model1": ("model1",),
    "model2": ("model1", "model2"),
    "hmm": ("model1", "hmm"),
    "model3": ("model1", "hmm", "model3"),
    "model4": ("model1", "hmm", "model3", "model4"),
}
# The early passes need only learn the common words, so they read a share of the corpus.
_TO_HMM: list[tuple[Method, float]] = [
    ("model1", 0.1),
    ("model1", 0.1),
    ("model1", 0.1),
    ("model1", 0.1),
    ("hmm", 0.1),
    ("hmm", 0.1),
    ("hmm", 0.3),
    ("hmm", 1),
]
_QUICK: dict[Method, list[tuple[Method, float]]] = {
    "hmm": _TO_HMM,
    "model3": [*_TO_HMM, ("model3", 1), ("model3", 1)],
    "model4": [*_TO_HMM, ("model4", 1), ("model4", 1)],
}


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

    @classmethod
    def train(
        cls,
        french: Corpus,
        english: Corpus,
        method: Method = "hmm",
        *,
        agree: bool = True,
        smooth: bool = True,
        iterations: int | None = None,
        classes: tuple[Ints, Ints] | None = None,
        max_length: int = MAX_LENGTH,
    ) -> "Aligner":
        """Train by EM on the pairs that have from 1 to `max_length` tokens on each side.

        `agree` trains the directions together. Without `smooth`, t and the jumps are the papers'
        maximum-likelihood estimates. `iterations` gives each model so many passes over all the
        pairs, in place of a quicker schedule. Models 3 and 4 use the French and English `classes`,
        which are learned if not given.
        """
        passes = _schedule(method, agree, iterations)
        usable = _usable(french, english, max_length)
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
            classes = classes[0].astype(np.int32), classes[1].astype(np.int32)
        stems = Stems.of(french.vocabulary, english.vocabulary)
        lexicon = Lexicon(Pairs.empty(n_f), (np.zeros(n_f), np.zeros(n_e)), stems, smooth)
        directions = Direction.untrained(n_f, n_e), Direction.untrained(n_e, n_f)
        parameters, history = Parameters(lexicon, *directions), []
        for step, following in zip(passes, [*passes[1:], passes[-1]], strict=True):
            sample = _sample(usable, step.share)
            parameters, likelihoods = iterate(
                parameters,
                step,
                batches(french, english, sample, BATCH_CELLS),
                (french, english),
                classes if following.model in FERTILITY_MODELS else None,
            )
            history.append(Iteration(step.model, len(sample), *likelihoods))
        return cls(method, french.vocabulary, english.vocabulary, parameters, tuple(history))

    def links(
        self,
        french: Corpus,
        english: Corpus,
        how: Symmetrization = "posterior",
        threshold: float = THRESHOLD,
        max_length: int = MAX_LENGTH,
    ) -> Links:
        """The same as `align(...).links(how, threshold)`, and quicker for posterior decoding."""
        check_symmetrization(how, threshold)
        _report_unaligned(french, english, max_length)
        return self._align(french, english, max_length, how != "posterior").links(how, threshold)

    def align(
        self, french: Corpus, english: Corpus, max_length: int = MAX_LENGTH, *, _quiet: bool = False
    ) -> Alignments:
        """Align text in any vocabulary. A pair with an empty or too long side gets no links."""
        if not _quiet:
            _report_unaligned(french, english, max_length)
        return self._align(french, english, max_length, True)

    def _align(self, french: Corpus, english: Corpus, max_length: int, viterbi: bool) -> Alignments:
        usable = _usable(french, english, max_length)
        parameters = self.parameters
        if french.vocabulary is not self.french or english.vocabulary is not self.english:
            french, f = _extended(french, self.french)
            english, e = _extended(english, self.english)
            forward, reverse = (
                parameters.forward.for_words(f, e),
                parameters.reverse.for_words(e, f),
            )
            lexicon = Lexicon(
                parameters.lexicon.counts.with_rows(len(f)),
                (forward.null_counts, reverse.null_counts),
                Stems.of(french.vocabulary, english.vocabulary),
                parameters.lexicon.smooth,
            )
            parameters = Parameters(lexicon, forward, reverse)
        work = batches(french, english, usable, BATCH_CELLS)
        runs = parallel.run(_decode, work, parameters, self.method, (french, english), viterbi)
        return Alignments.join(list(progress.track(runs, "links", len(work))), usable, len(french))

    def save(self, path: FilePath) -> None:
        write_model(path, {"aligner": self.to_arrays()})

    @classmethod
    def load(cls, path: FilePath) -> "Aligner":
        return cls.from_part(ModelFolder(path).part("aligner"))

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
        lexicon = Lexicon(
            Pairs.from_part(part.child("counts"), len(french), len(english)),
            (forward.null_counts, reverse.null_counts),
            Stems.of(french, english),
            bool(settings.get("smooth")),
        )
        return cls(settings["method"], french, english, Parameters(lexicon, forward, reverse))


def _schedule(method: Method, agree: bool, iterations: int | None) -> list[Pass]:
    if method not in _CHAINS:
        raise SmtError(f"unknown method {method!r}; choose from {', '.join(_CHAINS)}")
    if iterations is not None and iterations < 1:
        raise SmtError(f"the number of iterations must be 1 or more, not {iterations}")
    if iterations is None and method in _QUICK:
        plan = _QUICK[method]
    else:
        plan = [(model, 1.0) for model in _CHAINS[method] for _ in range(iterations or 5)]
    # At first there is nothing to agree on. Later, agreement would starve fertilities above 1.
    return [
        Pass(model, agree and number > 0 and model not in FERTILITY_MODELS, share)
        for number, (model, share) in enumerate(plan)
    ]


def _usable(french: Corpus, english: Corpus, max_length: int) -> Longs:
    if len(french) != len(english):
        raise SmtError(
            f"there are {len(french):,} French sentences but {len(english):,} English ones; "
            "they must match one for one"
        )
    if not 1 <= max_length <= GREATEST_MAX_LENGTH:
        raise SmtError(f"--max-length must be from 1 to {GREATEST_MAX_LENGTH}, not {max_length}")
    J, I = french.lengths, english.lengths
    return np.flatnonzero((np.minimum(J, I) > 0) & (np.maximum(J, I) <= max_length))


def _report_unaligned(french: Corpus, english: Corpus, max_length: int) -> None:
    warn_of_long_pairs(french, english, max_length)
    if empty := np.count_nonzero(np.minimum(french.lengths, english.lengths) == 0):
        progress.say(f"Pairs with an empty side, and so no links: {empty:,}")


def warn_of_long_pairs(french: Corpus, english: Corpus, max_length: int) -> None:
    _usable(french, english, max_length)  # which checks the arguments
    if len(long := np.flatnonzero(np.maximum(french.lengths, english.lengths) > max_length)):
        warn(
            f"pairs with over {max_length} tokens on a side get no links ({len(long):,} in all, "
            f"the first at line {long[0] + 1:,}); split them, or raise --max-length"
        )


def _sample(pairs: Longs, share: float) -> Longs:
    """A share of the pairs, evenly spread."""
    size = min(max(int(share * len(pairs)), LEAST_SAMPLE), len(pairs))
    return pairs[np.arange(size) * len(pairs) // size]


def _extended(text: Corpus, known: Vocabulary) -> tuple[Corpus, Ints]:
    """The text in the known vocabulary with its new words added, and the known id of each id."""
    new = [word for word in text.vocabulary.words[FIRST_WORD:] if word not in known]
    vocabulary = Vocabulary([*known.words[FIRST_WORD:], *new])
    ids = np.arange(len(vocabulary), dtype=np.int32)
    ids[len(known) :] = UNKNOWN
    return text.in_vocabulary(vocabulary), ids


def _decode(
    batch: Longs, parameters: Parameters, method: Method, text: tuple[Corpus, Corpus], viterbi: bool
) -> Alignments:
    grid = Grid.of(text[0].select(batch), text[1].select(batch))
    _, f_given_e, e_given_f = parameters.lexicon.look_up(grid)
    forward, _, a = parameters.forward.expect(method, grid, f_given_e, viterbi, False)
    reverse, _, b = parameters.reverse.expect(method, grid.reverse(), e_given_f, viterbi, False)
    return collect(grid, a, b, forward.links * reverse.links)
