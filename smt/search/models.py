"""The parts of a translation model's folder, each opened when it is first wanted."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property, partial
from math import log

import numpy as np

from smt.base import parallel
from smt.base.arrays import Array
from smt.channel.lexicon import Lexicon
from smt.channel.model import Channel
from smt.channel.word_models import WordModels, WordTables
from smt.french import Reorderer, Segmenter, Tagger
from smt.french.unknown import Lookalikes
from smt.lm import LanguageModel
from smt.lm.trie import Tables
from smt.phrases.class_lm import ClassModel
from smt.phrases.context import ContextTables, FrenchContextModels
from smt.phrases.operations import OperationModel
from smt.phrases.table import PhraseTable
from smt.scorers import Scorers
from smt.scorers.english_context import Context
from smt.scorers.guesses import Guesses
from smt.scorers.model4 import Distortion
from smt.scorers.negation import english_negations
from smt.search import features as h
from smt.store import ModelFolder
from smt.text.corpus import Vocabulary

# The part that each feature needs, beyond those that every model of its preset has.
PART_OF_FEATURE = {
    "class_lm": "class_lm",
    "operation_lm": "operation_lm",
    "context": "word_models",
    "french_context": "french_context",
    "french_word": "french_context",
    "french_other": "french_context",
    "interchange": "reorderer",
    "rifts": "segmenter",
}
_LARGE = ("phrases", "french_context", "lm", "operation_lm", "class_lm", "channel", "word_models")


class Models:
    def __init__(self, folder: ModelFolder) -> None:
        self.folder = folder
        self.french = Vocabulary.from_part(folder.part("french"))
        english = folder.part("english")
        self.english = Vocabulary.from_part(english)
        self.english_counts = english.array("counts", np.int64, len(self.english), below=2**62)
        self._sizes = len(self.french), len(self.english)

    @cached_property
    def lm(self) -> LanguageModel:
        return LanguageModel.from_part(self.folder.part("lm"), self.english)

    @cached_property
    def channel(self) -> Channel:
        return Channel.from_part(self.folder.part("channel"), *self._sizes)

    @cached_property
    def word_models(self) -> WordModels:
        return WordModels.from_part(self.folder.part("word_models"), *self._sizes)

    @cached_property
    def phrases(self) -> PhraseTable:
        return PhraseTable.from_part(self.folder.part("phrases"), *self._sizes)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon.from_part(self.folder.part("lexicon"), *self._sizes)

    @cached_property
    def french_context(self) -> FrenchContextModels:
        """Without the gains, which only pruning reads."""
        found = FrenchContextModels.from_part(self.folder.part("french_context"), len(self.french))
        return replace(found, bank=found.bank._replace(gain=np.zeros(0, np.float32)))

    @cached_property
    def class_lm(self) -> ClassModel:
        return ClassModel.from_part(self.folder.part("class_lm"), len(self.english))

    @cached_property
    def operation_lm(self) -> OperationModel:
        return OperationModel.from_part(self.folder.part("operation_lm"))

    @cached_property
    def tagger(self) -> Tagger:
        return Tagger.from_part(self.folder.part("tagger"))

    @cached_property
    def segmenter(self) -> Segmenter:
        return Segmenter.from_part(self.folder.part("segmenter"))

    @cached_property
    def reorderer(self) -> Reorderer:
        return Reorderer.from_part(self.folder.part("reorderer"))

    @cached_property
    def lookalikes(self) -> Lookalikes:
        return Lookalikes(self.french)

    def open_for(self, features: Collection[str]) -> None:
        """Open the large parts side by side, the largest first."""
        wanted = {"lm", "phrases" if "phrases" in features else "channel"}
        wanted |= {PART_OF_FEATURE[name] for name in features if name in PART_OF_FEATURE}
        parallel.run_here(partial(getattr, self, part) for part in _LARGE if part in wanted)

    def scorers(self, weights: dict[str, float]) -> Scorers:
        """The tables for the features that `weights` names."""
        used = np.array([name in weights for name in h.NAMES])
        no_ints, no_longs = np.zeros(0, np.int32), np.zeros(0, np.int64)
        no_floats, no_bytes = np.zeros(0, np.float32), np.zeros(0, np.uint8)
        guessed: list[tuple[Tables, Array, float]] = [
            (self.lm.tables, np.arange(len(self.english)), weights["lm"])
        ]
        class_lm, class_symbol = self.lm, no_ints
        if used[h.CLASS_LM]:
            class_lm, class_symbol = self.class_lm.lm, self.class_lm.symbol
            guessed.append((class_lm.tables, class_symbol, weights["class_lm"]))
        operation_lm, operation_keys = self.lm, no_longs
        if used[h.OPERATION_LM]:
            operation_lm, operation_keys = self.operation_lm.lm, self.operation_lm.keys
        head, rest = no_floats.reshape(0, 0, 0), no_floats.reshape(0, 0)
        distortion = Distortion(head, rest, no_ints, no_ints, 0.0, 0.0)
        if used[h.DISTORTION]:
            channel, tables = self.channel, self.channel.model4
            classes = channel.french_classes, channel.english_classes
            logs = log(1 - tables.p1), log(tables.p1)
            distortion = Distortion(tables.head, tables.rest, *classes, *logs)
        outcomes, rows = (no_longs, no_ints, no_floats, no_floats), (no_longs, no_ints)
        word_tables = WordTables(*outcomes, *rows, no_longs, no_bytes, no_floats)
        if used[h.CONTEXT]:
            word_tables = self.word_models.tables
        french_context = ContextTables(no_longs, no_longs, no_floats)
        if used[h.FRENCH_CONTEXT]:
            french_context = self.french_context.tables
        joins = sum(weights.get(name, 0.0) for name in ("lm", "class_lm", "operation_lm"))
        if used[h.DISTORTION]:
            joins /= 2  # Model 4 has a guess of its own at the cost of a jump
        return Scorers(
            used,
            h.weight_vector(weights),
            (self.lm.tables, class_lm.tables, operation_lm.tables),
            Guesses.of(self.english_counts, guessed, joins),
            class_symbol,
            operation_keys,
            distortion,
            Context.of(word_tables),
            french_context,
            english_negations(self.english),
        )
