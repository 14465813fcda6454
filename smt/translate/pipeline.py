"""The steps of translating. `Pipeline.translate` lists them, and is the place to start reading."""

from collections.abc import Iterable, Mapping, Sequence, Sized
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import chain, islice
from operator import index
from typing import Any, TypeVar, get_args

from smt.base.errors import LineError, ModelError, SmtError, check_choice
from smt.base.garbage import uncollected
from smt.casing import Capitalizer
from smt.french import MAX_SEGMENT, Reorderer, Segmenter
from smt.french.analysis import Analysis
from smt.french.names import Names
from smt.inflection.model import Inflector
from smt.languages.line import split_line
from smt.search.decoder import Outside
from smt.search.derivation import Derivation
from smt.search.records import MAX_SENTENCE
from smt.search.scorer import Weights
from smt.senses.model import Senses
from smt.store import BUNDLED, FilePath, ModelFolder
from smt.text.detection import LanguageDetector
from smt.text.language import Spelling
from smt.text.ranks import words_before_analysis
from smt.text.segment import without_word_marks
from smt.text.tokenize import tokenize
from smt.translate.analysis import Analyzer, check_length
from smt.translate.confidence import ConfidenceFeatures, estimator_for
from smt.translate.glossary import Glossary
from smt.translate.joining import joined_lists
from smt.translate.memory.index import Memory, StoredPairs
from smt.translate.memory.phrases import FEATURE, LearnedScorer, learned_in
from smt.translate.memory.recall import Recalled, Recaller
from smt.translate.models import Models
from smt.translate.plugins import Plugins
from smt.translate.presets import DEFAULT_BEAM, MAX_WINDOW, WINDOW, System, overridden
from smt.translate.senses import SenseChooser
from smt.translate.source import SourceSentence, WordReader
from smt.translate.synthesis import Synthesizer, TargetSentence
from smt.translate.translation import Trail, Translation

MAX_BEAM = 20_000
MAX_NBEST = 10_000
RERANK = 100
# Each of these bounds a worker to about a gigabyte.
MAX_STACKED = 3_000_000  # a sentence's words times the beam
MAX_LISTED = 1_000_000  # a line's words times the size of its n-best list
_DEEPER = 3, 12  # times as many derivations, to fill a list that has too few distinct texts

Item = TypeVar("Item")
NumberedLine = tuple[int, str]  # the number is for errors


@dataclass(frozen=True)
class Setup:
    """The arguments of `Translator` that cannot change once it is made."""

    preset: str | None
    without: str | list[str]
    glossary: dict[str, str]
    tuned: bool
    hard_swap: bool
    max_segment: int | None
    tokenized: bool
    rerank: int
    spelling: str | None = None


class Pipeline:
    """A model, set up to translate. Only its memory changes, and threads may share it."""

    def __init__(
        self,
        models: Models,
        setup: Setup,
        scorers: Iterable[Any],
        weights: Mapping[str, float] | None,
        beam: int | None,
        window: int | None,
        tm: FilePath | Memory | None = None,
    ) -> None:
        self.models, self.setup, folder = models, setup, models.folder
        self._path = folder.path.absolute()
        within("size of the list to rerank", setup.rerank, MAX_NBEST)
        self.plugins = Plugins(scorers, models.english.words)
        names = tuple(self.plugins.names)
        system = replace(System.choose(folder, setup.preset, setup.without), scorers=names)
        self.system, stored = system, system.weights(folder, setup.tuned)
        if setup.hard_swap:  # the order model would turn swapped nouns back
            stored = {name: w for name, w in stored.items() if name not in ("order", "lost_de")}
        self._stored = stored | {name: stored.get(name, 1.0) for name in names}
        pairs = models[StoredPairs].pairs if system.has(folder, StoredPairs) else {}
        if not isinstance(tm, Memory) and (tm or pairs):
            tm = Memory(pairs.values(), tm, models.languages)
        self.memory = tm if isinstance(tm, Memory) else None
        if self.memory and self.memory.path:
            if FEATURE in names:
                raise SmtError(f"a memory has a feature named {FEATURE!r}; rename the scorer")
            self._stored[FEATURE] = 4 * stored.get("lm", 0.25)  # it is on the scale of `lm`
        max_segment = self._max_segment()
        beam = DEFAULT_BEAM[system.preset] if beam is None else beam
        self._set_search(weights or {}, beam, WINDOW if window is None else window)

        analysis, inflector = system.part(models, Analysis), system.part(models, Inflector)
        is_cased = system.has(folder, Capitalizer)
        keeps_negations = "negation" not in system.without
        habits = setup.hard_swap, keeps_negations, is_cased, system.look_up(models)
        paradigms = inflector.paradigms if inflector and analysis else None
        terms = Glossary(setup.glossary, self._tokens, models, paradigms, self.memory)
        reader = WordReader(models, setup.tokenized, terms, *habits, inflects=bool(inflector))
        reorders, finds_names = (system.has(folder, kind) for kind in (Reorderer, Names))
        # All are opened now, so that a later change to the folder cannot stop a translation.
        used = {Reorderer: reorders, Names: finds_names, Segmenter: max_segment}
        models.open_together(kind for kind, is_used in used.items() if is_used)
        has_senses = system.has(folder, Senses)
        senses = SenseChooser(models, system.lexicon(models)) if has_senses else None
        steps = analysis, senses, reorders, finds_names, max_segment, "lost_de" in stored
        self.analyzer = Analyzer(models, self.decoder, reader, *steps)
        capitalizer = system.part(models, Capitalizer)
        self.synthesizer = Synthesizer(
            inflector, capitalizer, setup.tokenized, self.columns, models.target, models.follows
        )
        self._set_spelling(setup.spelling)
        self._estimator = estimator_for(system, models)
        written = words_before_analysis(folder) or models.french
        self.detector = LanguageDetector(models.languages, written, models.english)
        self._recaller = self.memory and Recaller(self.memory, self.analyzer)

    @uncollected()
    def translate(
        self, lines: Sequence[NumberedLine], nbest: int = 1, rates: bool = True
    ) -> list[list[Translation]]:
        """Each line's n-best list. Each step takes the whole batch, as the MaxEnt models prefer.

        Analysis, transfer and synthesis are the three stages of Candide (Berger et al. 1994).
        """
        if self.memory:
            self.memory.refresh()
        sentences, depth = [self.split(line) for line in lines], self.depth(nbest)
        sources = self.analyze(chain.from_iterable(sentences))
        self._check_size(lines, regrouped(sources, sentences), nbest)
        recalled, rates = self.recall(sources), rates and bool(self._estimator)
        derivations = [
            [] if each.is_exact and nbest == 1 else self.transfer(each.to_search, depth, rates)
            for each in recalled
        ]
        targets = self.synthesize([each.to_search for each in recalled], derivations)
        targets = [self._topped_up(own, nbest, rates) for own in targets]
        rated = self.rate([rivals[:nbest] for rivals in targets], rates)
        finished = map(self.finish, recalled, targets, rated)
        by_line = zip(regrouped(finished, sentences), lines, strict=True)
        return [joined_lists(lists, nbest, text) for lists, (_, text) in by_line]

    def split(self, line: NumberedLine) -> list[NumberedLine]:
        """A line's sentences, each with the line's number."""
        (number, text), models, tokenized = line, self.models, self.setup.tokenized
        language = None if tokenized else models.source.code
        check_length(number, text, language, "split it, or use --document")
        sentences = split_line(
            text, *models.languages, models.folder.tokenization, tokenized, self.memory
        )
        return [(number, each) for each in sentences]

    def analyze(self, sentences: Iterable[NumberedLine]) -> list[SourceSentence]:
        """Analysis: spans, tokens, tags, names, and the constraints on the search."""
        return self.analyzer.analyze(sentences)

    def recall(self, sources: Sequence[SourceSentence]) -> list[Recalled]:
        """The memory: an exact match needs no search. Near ones and phrases constrain it."""
        return [self._recaller.recall(s) if self._recaller else Recalled(s, s) for s in sources]

    def transfer(
        self, source: SourceSentence, n: int, with_evidence: bool = False
    ) -> list[Derivation]:
        """Transfer: list the translation options, and search for the n best derivations."""
        return source.decode(self.decoder, n, with_evidence)

    def synthesize(
        self, sources: Sequence[SourceSentence], derivations: Sequence[list[Derivation]]
    ) -> list[list[TargetSentence]]:
        """Synthesis: capitals, marks and spacing. The user's scorers then rerank each list."""
        found = [(s, each) for s, own in zip(sources, derivations, strict=True) for each in own]
        lists = regrouped(self.synthesizer.synthesize(found), derivations)
        return [self.plugins.rerank(_distinct(own), self.weights) if own else [] for own in lists]

    def rate(
        self, lists: Sequence[list[TargetSentence]], rates: bool = True
    ) -> list[list[Translation]]:
        """The translations, with their confidence if the model has learned it."""
        targets = list(chain.from_iterable(lists))
        found = [each.translation for each in targets]
        if rates and self._estimator:
            found = self.confidence_features.rated(self._estimator, targets)
        trails = (
            Trail(self.name, t.source.line.raw, t.derivation.options, learned_in(t.source))
            for t in targets
        )
        found = [replace(t, _trail=(trail,)) for t, trail in zip(found, trails, strict=True)]
        return regrouped(found, lists)

    def finish(
        self, recalled: Recalled, targets: list[TargetSentence], found: list[Translation]
    ) -> list[Translation]:
        """A sentence's list, with the memory's English. If it is English already, it stays."""
        raw, tokens = recalled.source.line.raw, recalled.source.tokens
        # What needs no search takes the score of any search's best, so that lists stay sorted.
        score = found[0].score if found else 0.0
        h = found[0].features if found else dict.fromkeys(self.weights, 0.0)
        links = [(j, j) for j in range(len(tokens))]
        same = Translation(raw, score, h, tokens, tokens, links, [], [len(tokens)], [])
        if self._estimator:
            same = replace(same, confidence=1.0, word_confidence=[1.0] * len(tokens))
        if not recalled.is_exact and self.detector.is_in_target(without_word_marks(raw)):
            return [same]
        return recalled.finished(targets, found, same)

    def depth(self, nbest: int) -> int:
        """How many derivations to search for: a reranker needs more than it returns."""
        return max(nbest, self.setup.rerank if self.plugins.rerankers else 1)

    def with_search(
        self, weights: Weights | None = None, beam: int | None = None, window: int | None = None
    ) -> "Pipeline":
        """The same steps with other settings of the search."""
        other = self._copy()
        other._set_search(
            self.weights if weights is None else weights,
            self.beam if beam is None else beam,
            self.window if window is None else window,
        )
        return other

    def with_spelling(self, spelling: str | None) -> "Pipeline":
        if spelling == self.setup.spelling:
            return self
        other = self._copy()
        other._set_spelling(spelling)
        return other

    def __reduce__(self) -> tuple[Any, ...]:
        """It travels to another process as its folder's path and its settings."""
        path = None if self._path == BUNDLED else str(self._path)
        settings = self.setup, self.plugins.scorers, self.weights, self.beam, self.window
        functions = list(self.models.functions.values())
        tm = self.memory and self.memory.path
        return _reopen, (path, self.models.folder.fingerprint, functions, *settings, tm)

    def _topped_up(self, rivals: list[TargetSentence], n: int, rates: bool) -> list[TargetSentence]:
        """Inflection can give derivations the same text, so a short list is searched deeper."""
        for depth in (factor * self.depth(n) for factor in _DEEPER if self.synthesizer.inflector):
            if not 0 < len(rivals) < n or depth * len(rivals[0].source.words) > MAX_LISTED:
                break
            source = rivals[0].source
            (rivals,) = self.synthesize([source], [self.transfer(source, depth, rates)])
        return rivals[: self.depth(n)]

    def _copy(self) -> "Pipeline":
        other = object.__new__(Pipeline)  # copy() would open the model again, by __reduce__
        vars(other).update(vars(self))
        return other

    def _set_spelling(self, spelling: str | None) -> None:
        if spelling is not None:
            check_choice("spelling", spelling, get_args(Spelling))
            if (languages := self.models.languages).target != "en":
                raise SmtError(f"a spelling is for English, and the model is {languages}")
        self.setup = replace(self.setup, spelling=spelling)
        self.synthesizer = replace(self.synthesizer, spelling=spelling)

    def _set_search(self, weights: Mapping[str, float], beam: int, window: int) -> None:
        self.weights = overridden(self._stored, weights)
        self.beam = within("beam", beam, MAX_BEAM)
        self.window = within("window", window, MAX_WINDOW, 0)
        outside: Outside | None = self.plugins if self.plugins.names else None
        if self.memory and self.memory.path:
            outside = LearnedScorer(self.plugins, [*self.plugins.names, FEATURE])
        self.decoder = self.system.decoder(
            self.models, self.weights, self.beam, self.window, outside
        )
        self.columns = {name: self.decoder.names.index(name) for name in self.weights}
        self.confidence_features = ConfidenceFeatures.of(
            self.models, self.system, self.columns, self.beam
        )
        settings = self.models.folder.fingerprint, self.setup, self.weights, self.beam, self.window
        self.name = sha256(ascii(settings).encode()).hexdigest()

    def _max_segment(self) -> int | None:
        longest = self.setup.max_segment
        if longest is not None:
            within("longest segment", longest, MAX_SENTENCE)
        elif self.system.preset == "paper" and self.system.has(self.models.folder, Segmenter):
            longest = MAX_SEGMENT
        return None if "segmenter" in self.system.without else longest

    def _check_size(
        self, lines: Sequence[NumberedLine], sources: list[list[SourceSentence]], nbest: int
    ) -> None:
        depth = self.depth(nbest)
        for (number, _), own in zip(lines, sources, strict=True):
            sizes = [len(each.words) for each in own]
            for size, flag, value, most in (
                (max(sizes), "--beam", self.beam, MAX_STACKED),
                (sum(sizes), "--nbest" if depth == nbest else "a rerank of", depth, MAX_LISTED),
            ):
                if size * value > most:
                    remedy = f"split it, or give {flag} {most // size:,} or less"
                    raise LineError(number, f"{size:,} words need too much memory; {remedy}")

    def _tokens(self, text: str, side: int) -> list[str]:
        language = None if self.setup.tokenized else self.models.languages[side]
        return tokenize(text, language, self.models.folder.tokenization)


def regrouped(items: Iterable[Item], groups: Iterable[Sized]) -> list[list[Item]]:
    """Cut a flat list into lists of the same sizes as `groups`."""
    remaining = iter(items)
    return [list(islice(remaining, len(group))) for group in groups]


def within(name: str, value: int, limit: int, least: int = 1) -> int:
    if not least <= value <= limit:
        raise SmtError(f"the {name} must be from {least} to {limit:,}, not {value:,}")
    return index(value)


def _reopen(path: str | None, fingerprint: str, functions: list[Any], *settings: Any) -> Pipeline:
    with suppress(ModelError):
        if (folder := ModelFolder(path or BUNDLED)).fingerprint == fingerprint:
            return Pipeline(Models(folder, functions), *settings)
    raise ModelError(
        f"a worker does not find the same model at {path or BUNDLED}; "
        "put it on a file system that all share, or copy it to that path on each"
    )


def _distinct(rivals: Iterable[TargetSentence]) -> list[TargetSentence]:
    """The first of each text. Different tokens can make the same text."""
    first: dict[str, TargetSentence] = {}
    for each in rivals:
        first.setdefault(each.translation.text.lower(), each)
    return list(first.values())
