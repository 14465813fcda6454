"""How each part of a translation model is learned and adapted."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from smt.align.links import AlignedCorpus
from smt.base.arrays import Bytes
from smt.casing import Capitalizer
from smt.casing.adaptation import adapt_capitalizer
from smt.channel.adaptation import adapt_channel, adapt_lexicon, adapt_word_models
from smt.channel.domain import Domain
from smt.channel.lexicon import Lexicon
from smt.channel.lexicon_training import linked_lexicon
from smt.channel.model import Channel
from smt.channel.word_models import WordModels
from smt.french import Reorderer, Segmenter, Tagger
from smt.french.analysis import Analysis, AnalyzedCorpus
from smt.french.class_tags import ClassTags
from smt.french.names import Names
from smt.french.names_training import adapt_names, train_names
from smt.french.order import OrderModel
from smt.french.order_training import adapt_order, train_order
from smt.french.reorderer_training import adapt_reorderer
from smt.inflection.model import Inflector, Linked
from smt.inflection.paradigms import Paradigms
from smt.inflection.training import MAX_PAIRS, english_morphology, train_inflector
from smt.lm import LanguageModel
from smt.lm.adaptation import grown, interpolated
from smt.phrases.class_lm import ClassModel
from smt.phrases.class_lm_training import adapt_class_lm, train_class_lm
from smt.phrases.context import FrenchContextModels
from smt.phrases.context_adaptation import adapt_french_context
from smt.phrases.extract import extract_phrases
from smt.phrases.merge import adapt_phrases
from smt.phrases.operations import OperationModel
from smt.phrases.operations_training import adapt_operations, train_operations
from smt.phrases.table import PhraseTable
from smt.senses.listing import SenseLists, heads
from smt.senses.model import Senses
from smt.senses.resources import Glosses, Vectors
from smt.senses.table import kinds_of_tags
from smt.senses.training import adapt_senses, train_senses
from smt.text.corpus import Corpus, Vocabulary
from smt.text.morphology import Morphology
from smt.training.settings import Settings
from smt.translate.parts import PART_OF, EnglishWords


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
    analysis: Analysis
    analyzed: AnalyzedCorpus  # the lemmas and features of the same tokens
    english: Corpus  # with any that has no French
    cased_english: Corpus
    settings: Settings
    glosses: Glosses | None = None
    vectors: Vectors | None = None

    def linked(self, most: int) -> Iterator[Linked]:
        """A random sample of the pairs, for the models that read them one by one in Python."""
        aligned = self.aligned
        pairs = np.random.default_rng(self.settings.seed).permutation(len(aligned))[:most]
        for s, french in zip(pairs.tolist(), self.analyzed.sentences(pairs), strict=True):
            yield french, aligned.english.vocabulary.decode(aligned.english[s]), aligned.links[s]

    @property
    def rare(self) -> Rare:
        return _LEFT_OUT if len(self.aligned.french.ids) >= LARGE else Rare()


class Recipe(NamedTuple):
    """A part of `translate/parts.py` with no recipe is only ever taken over as it is."""

    kind: Any  # the part's class
    title: str  # in reports of progress
    learn: Callable[[Data], Any]
    # It gives the part for a domain, or a list of parts. A part with none is taken over as it is,
    # so it must not go by word ids.
    adapt: Callable[[Any, Domain], Any] | None = None
    in_paper: bool = True  # else only a "best" model has it
    choices: tuple[str, ...] = ()  # which of `CHOICES` change it
    reads_links: bool = True  # then those of `ALIGNMENT` change it too
    is_parallel: bool = False  # learning it fills the workers; the others run side by side

    @property
    def name(self) -> str:
        return PART_OF[self.kind].name


def english_forms(data: Data) -> Morphology:
    """Of the words of the text and of the glosses."""
    counts = dict(zip(data.english.vocabulary.words, data.english.counts().tolist(), strict=True))
    if data.settings.languages.target != "en":
        return Morphology.of([])
    return english_morphology(counts, heads(data.glosses.rows) if data.glosses else ())


def _learn_inflector(data: Data) -> Inflector:
    return train_inflector(data.linked(MAX_PAIRS), english_forms(data), data.settings.seed)


def _learn_senses(data: Data) -> Senses:
    settings, lexicon = data.settings, data.glosses.rows if data.glosses else []
    headwords = list(dict.fromkeys(each.source for each in lexicon))
    language = None if settings.tokenized else settings.languages.source
    text = Corpus.from_lines(headwords, language, settings.tokenization)
    long = np.flatnonzero(text.lengths > 1)
    analyzed = data.analysis.apply(data.tagger, text.select(long).compact())
    words = zip(long, analyzed.sentences(np.arange(len(long))), strict=True)
    kinds = kinds_of_tags(isinstance(data.tagger, Tagger))
    paradigms = Paradigms(english_forms(data))
    lists = SenseLists(data.english.vocabulary, data.english.counts(), paradigms, kinds)
    lists.add_glosses(lexicon, {headwords[k]: own for k, own in words})
    vectors = data.vectors or Vectors({}, np.zeros((0, 2), np.float32))
    return train_senses(data.aligned, data.analyzed, lists, vectors, settings.seed)


def _learn_phrases(data: Data) -> PhraseTable:
    if data.settings.keep_all_phrases:
        return extract_phrases(data.aligned)
    return extract_phrases(data.aligned, sparing=data.rare.long_pairs, only_significant=True)


def _adapt_lm(lm: LanguageModel, domain: Domain) -> LanguageModel:
    lm = grown(lm, domain.text.aligned.english.vocabulary)
    return interpolated(lm, domain.text.english, domain.dev.english, domain.priors, "lm shares")


def _adapt_english(words: EnglishWords, domain: Domain) -> EnglishWords:
    counts = np.pad(words.counts, (0, domain.sizes[1] - len(words.counts)))
    counts = sum((text.counts() for text in domain.text.english), counts)
    return EnglishWords(domain.text.aligned.english.vocabulary, counts)


# The settings and inputs that change only some parts. Any other counts as changing them all.
CHOICES = "preset", "channel", "method", "order", "keep_all_phrases"
ALIGNMENT = "links", "keep_all_pairs", "max_length"
RECIPES = [
    Recipe(
        Vocabulary,
        "French words",
        lambda d: d.aligned.french.vocabulary,
        lambda _, domain: domain.text.aligned.french.vocabulary,
    ),
    Recipe(
        EnglishWords,
        "English words",
        lambda d: EnglishWords(d.english.vocabulary, d.english.counts()),
        _adapt_english,
        reads_links=False,
    ),
    Recipe(Tagger, "Tagger", lambda d: d.tagger, reads_links=False),
    Recipe(ClassTags, "Classes for tags", lambda d: d.tagger, reads_links=False),
    Recipe(Analysis, "Steps of analysis", lambda d: d.analysis, reads_links=False),
    Recipe(Inflector, "Inflection model", _learn_inflector),
    Recipe(
        Capitalizer,
        "Capitalizer",
        lambda d: Capitalizer.train(
            d.cased_english,
            preset=d.settings.preset,
            method=d.settings.method or "lbfgs",
            seed=d.settings.seed,
        ),
        adapt_capitalizer,
        choices=("preset", "method"),
        reads_links=False,
    ),
    Recipe(
        LanguageModel,
        "Language model",
        lambda d: LanguageModel.train(d.english, d.settings.order),
        _adapt_lm,
        choices=("order",),
        reads_links=False,
    ),
    Recipe(
        Channel,
        "Channel model",
        lambda d: Channel.train(d.aligned, d.settings.channel),
        adapt_channel,
        choices=("channel",),
        is_parallel=True,
    ),
    Recipe(
        Segmenter,
        "Segmenter",
        lambda d: Segmenter.train(
            d.aligned, d.tags, d.settings.seed, d.settings.preset, method=d.settings.method
        ),
        choices=("preset", "method"),
    ),
    Recipe(
        Reorderer,
        "Reorderer",
        lambda d: Reorderer.train(
            d.aligned, d.tags, d.settings.seed, d.settings.preset, method=d.settings.method
        ),
        adapt_reorderer,
        choices=("preset", "method"),
    ),
    Recipe(
        OrderModel,
        "Order of noun phrases",
        lambda d: train_order(d.aligned, d.tags, d.settings.seed),
        adapt_order,
    ),
    Recipe(
        Names,
        "Names",
        lambda d: train_names(d.aligned, d.cased_french, d.tags, d.settings.seed),
        adapt_names,
    ),
    Recipe(
        WordModels,
        "Word models",
        lambda d: WordModels.train(
            d.aligned,
            d.settings.seed,
            d.settings.method or "lbfgs",
            d.settings.templates_of("word_models"),
        ),
        adapt_word_models,
        choices=("method",),
        is_parallel=True,
    ),
    Recipe(
        ClassModel,
        "Class language model",
        lambda d: train_class_lm(d.english, prune=d.rare.class_ngrams),
        adapt_class_lm,
        in_paper=False,
    ),
    Recipe(
        OperationModel,
        "Operation sequence model",
        lambda d: train_operations(d.aligned, prune=d.rare.operation_ngrams),
        adapt_operations,
        in_paper=False,
    ),
    Recipe(
        Lexicon,
        "Lexical weights",
        lambda d: linked_lexicon(d.aligned),
        adapt_lexicon,
        in_paper=False,
    ),
    Recipe(
        PhraseTable,
        "Phrase table",
        _learn_phrases,
        adapt_phrases,
        in_paper=False,
        choices=("keep_all_phrases",),
        is_parallel=True,
    ),
    Recipe(
        FrenchContextModels,
        "French context models",
        lambda d: FrenchContextModels.train(
            d.aligned,
            d.tags,
            d.settings.seed,
            d.rare.least_context_gain,
            d.settings.templates_of("french_context"),
        ),
        adapt_french_context,
        in_paper=False,
        is_parallel=True,
    ),
    Recipe(Senses, "Model of sense", _learn_senses, adapt_senses, is_parallel=True),
]
