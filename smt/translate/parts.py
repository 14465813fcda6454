"""The parts of a translation model, in the one table that all the pipelines read."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from smt.align.links import AlignedCorpus
from smt.base.arrays import Bytes, Longs
from smt.casing import Capitalizer
from smt.casing.adaptation import adapt_capitalizer
from smt.channel.adaptation import adapt_channel, adapt_lexicon, adapt_word_models
from smt.channel.domain import Domain
from smt.channel.lexicon import Lexicon
from smt.channel.model import Channel, Estimate
from smt.channel.word_models import WordModels
from smt.confidence.model import Confidence
from smt.french import Reorderer, Segmenter, Tagger
from smt.french.class_tags import ClassTags
from smt.french.decision import Preset
from smt.french.dictionary import Dictionary
from smt.french.names import Names
from smt.lm import LanguageModel
from smt.lm.adaptation import grown, interpolated
from smt.phrases.class_lm import ClassModel
from smt.phrases.context import FrenchContextModels
from smt.phrases.extract import extract_phrases
from smt.phrases.merge import adapt_phrases
from smt.phrases.operations import OperationModel
from smt.phrases.provenance import Provenance
from smt.phrases.prune import prune_phrases
from smt.phrases.table import PhraseTable
from smt.store import Arrays, Part
from smt.text.corpus import Corpus, Vocabulary
from smt.translate.memory import Memory


class Rare(NamedTuple):
    """What a model does without. By default it is nothing."""

    class_ngrams: tuple[int, ...] = ()  # as `LanguageModel.train` prunes
    operation_ngrams: tuple[int, ...] = ()
    long_pairs: bool = False  # most of those seen once
    least_context_gain: float = 0.0  # nats


LARGE = 10_000_000  # French tokens: with so many, rare events are most of a model and of little use
_LEFT_OUT = Rare((0, 0, 0, 1), (0, 0, 1), True, 0.03)  # chosen by development BLEU


class Data(NamedTuple):
    """All that the parts learn from."""

    aligned: AlignedCorpus
    cased_french: Corpus
    tagger: Tagger | ClassTags
    tags: Bytes  # of the French tokens
    english: Corpus  # with any that has no French
    cased_english: Corpus
    order: int
    seed: int
    keep_all_phrases: bool
    preset: Preset
    channel: Estimate
    method: str | None  # the MaxEnt solver, or None for each part's own

    @property
    def rare(self) -> Rare:
        return _LEFT_OUT if len(self.aligned.french.ids) >= LARGE else Rare()


class Sizes(NamedTuple):
    """How much of each part a shrunk model keeps."""

    ngrams: int
    class_ngrams: int
    phrase_pairs: int
    word_features: int
    french_context_weights: int
    least_case_weight: float


class EnglishWords(NamedTuple):
    vocabulary: Vocabulary
    counts: Longs

    def adapted(self, field: Domain) -> "EnglishWords":
        counts = np.pad(self.counts, (0, field.sizes[1] - len(self.counts)))
        counts = sum((text.counts() for text in field.text.english), counts)
        return EnglishWords(field.text.aligned.english.vocabulary, counts)

    def to_arrays(self) -> Arrays:
        return {**self.vocabulary.to_arrays(), "counts": self.counts}

    @classmethod
    def from_part(cls, part: Part) -> "EnglishWords":
        vocabulary = Vocabulary.from_part(part)
        return cls(vocabulary, part.array("counts", np.int64, len(vocabulary), below=2**62))


@dataclass(frozen=True)
class Recipe:
    name: str  # its file is NAME.npz
    kind: Any  # its class, which has `to_arrays` and `from_part`
    title: str  # in reports of progress
    learn: Callable[[Data], Any] | None  # None if it does not come from the training text
    given: tuple[str, ...] = ()  # what `from_part` takes after the arrays: attributes of `Models`
    shrink: Callable[[Any, Sizes], Any] = lambda part, _: part  # it may give None, for no part
    # It gives the part for a field, or a list of parts. A part with none is taken over as it is,
    # so it must not go by word ids.
    adapt: Callable[[Any, Domain], Any] | None = None
    lighten: Callable[[Any], Any] = lambda part: part  # drops what translating does not need
    switches: tuple[str, ...] = ()  # its names for `--without`. A part with none is required
    in_paper: bool = True  # else only a "best" model has it
    choices: tuple[str, ...] = ()  # which of `CHOICES` change it
    is_parallel: bool = False  # learning it fills the workers; the others run side by side


def _learn_phrases(data: Data) -> PhraseTable:
    if data.keep_all_phrases:
        return extract_phrases(data.aligned)
    return extract_phrases(data.aligned, sparing=data.rare.long_pairs, only_significant=True)


def _adapt_lm(lm: LanguageModel, field: Domain) -> LanguageModel:
    lm = grown(lm, field.text.aligned.english.vocabulary)
    return interpolated(lm, field.text.english, field.dev.english, field.priors, "lm shares")


CHOICES = "preset", "channel", "method"  # settings that change only some parts
_BOTH = "n_french", "n_english"
PARTS = [
    Recipe(
        "french",
        Vocabulary,
        "French words",
        lambda d: d.aligned.french.vocabulary,
        adapt=lambda _, field: field.text.aligned.french.vocabulary,
    ),
    Recipe(
        "english",
        EnglishWords,
        "English words",
        lambda d: EnglishWords(d.english.vocabulary, d.english.counts()),
        adapt=EnglishWords.adapted,
    ),
    Recipe("tagger", Tagger, "Tagger", lambda d: d.tagger),
    Recipe("class_tags", ClassTags, "Classes for tags", lambda d: d.tagger),
    Recipe(
        "capitalizer",
        Capitalizer,
        "Capitalizer",
        lambda d: Capitalizer.train(
            d.cased_english, preset=d.preset, method=d.method or "lbfgs", seed=d.seed
        ),
        choices=("preset", "method"),
        shrink=lambda part, sizes: part.pruned(sizes.least_case_weight),
        adapt=adapt_capitalizer,
        switches=("capitalizer",),
    ),
    Recipe(
        "lm",
        LanguageModel,
        "Language model",
        lambda d: LanguageModel.train(d.english, d.order),
        given=("english",),
        shrink=lambda part, sizes: part.pruned(sizes.ngrams).quantized(),
        adapt=_adapt_lm,
    ),
    Recipe(
        "channel",
        Channel,
        "Channel model",
        lambda d: Channel.train(d.aligned, d.channel),
        choices=("channel",),
        is_parallel=True,
        given=_BOTH,
        shrink=lambda part, _: part.pruned(),
        adapt=adapt_channel,
    ),
    Recipe(
        "segmenter",
        Segmenter,
        "Segmenter",
        lambda d: Segmenter.train(d.aligned, d.tags, d.seed, d.preset, method=d.method),
        choices=("preset", "method"),
        switches=("segmenter",),
    ),
    Recipe(
        "reorderer",
        Reorderer,
        "Reorderer",
        lambda d: Reorderer.train(d.aligned, d.tags, d.seed, d.preset, method=d.method),
        choices=("preset", "method"),
        adapt=Reorderer.adapted,
        switches=("reorderer",),
    ),
    Recipe(
        "names",
        Names,
        "Names",
        lambda d: Names.train(d.aligned, d.cased_french, d.tags, d.seed),
        adapt=Names.adapted,
        switches=("names",),
    ),
    Recipe(
        "word_models",
        WordModels,
        "Word models",
        lambda d: WordModels.train(d.aligned, d.seed, d.method or "lbfgs"),
        choices=("method",),
        given=_BOTH,
        shrink=lambda part, sizes: part.pruned(sizes.word_features),
        adapt=adapt_word_models,
        switches=("context", "english-context"),
        is_parallel=True,
    ),
    Recipe(
        "class_lm",
        ClassModel,
        "Class language model",
        lambda d: ClassModel.train(d.english, prune=d.rare.class_ngrams),
        given=("n_english",),
        shrink=lambda part, sizes: replace(part, lm=part.lm.pruned(sizes.class_ngrams).quantized()),
        adapt=ClassModel.adapted,
        switches=("class-lm",),
        in_paper=False,
    ),
    Recipe(
        "operation_lm",
        OperationModel,
        "Operation sequence model",
        lambda d: OperationModel.train(d.aligned, prune=d.rare.operation_ngrams),
        shrink=lambda *_: None,  # it gains the least for its size
        adapt=OperationModel.adapted,
        switches=("operations",),
        in_paper=False,
    ),
    Recipe(
        "lexicon",
        Lexicon,
        "Lexical weights",
        lambda d: Lexicon.from_links(d.aligned),
        given=_BOTH,
        shrink=lambda part, _: part.pruned(0.01, 3),
        adapt=adapt_lexicon,
        in_paper=False,
    ),
    Recipe(
        "phrases",
        PhraseTable,
        "Phrase table",
        _learn_phrases,
        given=_BOTH,
        shrink=lambda part, sizes: prune_phrases(part, sizes.phrase_pairs),
        adapt=adapt_phrases,
        in_paper=False,
        is_parallel=True,
    ),
    Recipe(
        "french_context",
        FrenchContextModels,
        "French context models",
        lambda d: FrenchContextModels.train(d.aligned, d.tags, d.seed, d.rare.least_context_gain),
        given=("n_french",),
        shrink=lambda part, sizes: part.pruned(sizes.french_context_weights),
        adapt=FrenchContextModels.adapted,
        lighten=lambda part: replace(part, bank=part.bank._replace(gain=part.bank.gain[:0].copy())),
        switches=("context", "french-context"),
        in_paper=False,
        is_parallel=True,
    ),
    Recipe("dictionary", Dictionary, "Dictionary", None, switches=("dictionary",)),
    Recipe(
        "provenance",
        Provenance,
        "What a field says of the phrases",
        None,
        shrink=lambda *_: None,  # it goes by the numbers of the pairs
        switches=("field",),
        in_paper=False,
    ),
    Recipe("memory", Memory, "Translation memory", None, switches=("memory",)),
    Recipe(
        "confidence",
        Confidence,
        "Confidence",
        None,
        shrink=lambda *_: None,  # tuning the small model learns it again
        switches=("confidence",),
    ),
]
PART_OF = {recipe.kind: recipe for recipe in PARTS}
