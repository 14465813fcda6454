"""The parts of a translation model, and how each opens. `training/recipes.py` learns them."""

from typing import Any, NamedTuple

import numpy as np

from smt.base.arrays import Longs
from smt.casing import Capitalizer
from smt.channel.lexicon import Lexicon
from smt.channel.model import Channel
from smt.channel.word_models import WordModels
from smt.confidence.model import Confidence
from smt.french import Reorderer, Segmenter, Tagger
from smt.french.analysis import Analysis
from smt.french.class_tags import ClassTags
from smt.french.dictionary import Dictionary
from smt.french.names import Names
from smt.french.order import OrderModel
from smt.inflection.model import Inflector
from smt.lm import LanguageModel
from smt.phrases.class_lm import ClassModel
from smt.phrases.context import FrenchContextModels
from smt.phrases.operations import OperationModel
from smt.phrases.provenance import Provenance
from smt.phrases.register import Register
from smt.phrases.table import PhraseTable
from smt.senses.model import Senses
from smt.store import Arrays, Part
from smt.text.corpus import Vocabulary
from smt.translate.memory.index import StoredPairs


class EnglishWords(NamedTuple):
    vocabulary: Vocabulary
    counts: Longs

    def to_arrays(self) -> Arrays:
        return {**self.vocabulary.to_arrays(), "counts": self.counts}

    @classmethod
    def from_part(cls, part: Part) -> "EnglishWords":
        vocabulary = Vocabulary.from_part(part)
        return cls(vocabulary, part.array("counts", np.int64, len(vocabulary), below=2**62))


class PartSpec(NamedTuple):
    name: str  # its file is NAME.npz
    kind: Any  # its class, which has `to_arrays` and `from_part`
    given: tuple[str, ...] = ()  # what `from_part` takes after the arrays: attributes of `Models`
    switches: tuple[str, ...] = ()  # its names for `--without`. A part with none is required


_BOTH = "n_french", "n_english"
PARTS = [
    PartSpec("french", Vocabulary),
    PartSpec("english", EnglishWords),
    PartSpec("tagger", Tagger),
    PartSpec("class_tags", ClassTags),
    PartSpec("analysis", Analysis, ("functions",), ("analysis",)),
    PartSpec("inflector", Inflector, switches=("synthesis",)),
    PartSpec("capitalizer", Capitalizer, switches=("capitalizer",)),
    PartSpec("lm", LanguageModel, ("english",)),
    PartSpec("channel", Channel, _BOTH),
    PartSpec("segmenter", Segmenter, switches=("segmenter",)),
    PartSpec("reorderer", Reorderer, switches=("reorderer",)),
    PartSpec("order", OrderModel, switches=("reorderer", "order")),
    PartSpec("names", Names, switches=("names",)),
    PartSpec(
        "word_models",
        WordModels,
        ("n_french", "english", "functions"),
        ("context", "english-context"),
    ),
    PartSpec("class_lm", ClassModel, ("n_english",), ("class-lm",)),
    PartSpec("register", Register, switches=("register",)),
    PartSpec("operation_lm", OperationModel, switches=("operations",)),
    PartSpec("lexicon", Lexicon, _BOTH),
    PartSpec("phrases", PhraseTable, _BOTH),
    PartSpec(
        "french_context",
        FrenchContextModels,
        ("n_french", "functions"),
        ("context", "french-context"),
    ),
    PartSpec("senses", Senses, _BOTH, ("senses",)),
    PartSpec("dictionary", Dictionary, switches=("dictionary",)),
    PartSpec("provenance", Provenance, switches=("field",)),
    PartSpec("memory", StoredPairs, switches=("memory",)),
    PartSpec("confidence", Confidence, switches=("confidence",)),
]
PART_OF = {part.kind: part for part in PARTS}
