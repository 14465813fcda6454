"""The translator that users call. `smt/translate/pipeline.py` has its steps."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from itertools import chain
from typing import Any, TypeVar

from smt.base import parallel
from smt.base.errors import SmtError, lines_of, one_string
from smt.explain.explanation import Explanation, WordReport, explanation_of, report_on
from smt.explain.graph import SearchGraph, graph_of
from smt.french.regular import Step
from smt.maxent.own_templates import Template, checked
from smt.store import BUNDLED, FilePath, ModelFolder
from smt.text.detection import LanguageDetector
from smt.text.normalize import normalize
from smt.translate.forcing import force
from smt.translate.memory.index import NO_FILE, Memory
from smt.translate.models import Models
from smt.translate.options import Options
from smt.translate.pipeline import MAX_NBEST, RERANK, NumberedLine, Pipeline, Setup, within
from smt.translate.translation import Translation

_TASK = 12_000  # lines times beam. Larger batches would be no quicker, and would hold more memory

Result = TypeVar("Result")


class Translator:
    """Translates with a trained model, in its `languages`. The bundled one is French to English.

    `preset` is "paper" or "best", and defaults to the best that the model holds. `without` names
    parts to switch off. `beam` trades speed for quality. `glossary` fixes the English of French
    terms. `tuned=False` gives the preset's default weights: 1 for each term of the channel.
    `hard_swap` swaps NOUN de NOUN before the search, as the paper does, instead of leaving the
    choice to the search. `max_segment` is the longest segment; "best" makes no cuts unless it is
    given. `tokenized` input is split on spaces, and its translation is not detokenized.

    `tm` is a TMX file whose matches and phrases are used. `learn` adds to it, or begins it.

    `weights` overrides single weights. `window` is how far the search may reach past the first
    untranslated word. These and `beam` are attributes too, and a change holds from the next call.

    Each of `scorers` is a feature: an object with a `name`, and `score_option(french, english)`,
    which counts in the search, or `score_translation(translation)`, which reranks its best
    `rerank`, or both. `score_translations(translations)` takes a sentence's whole list at once.
    `analysis` and `templates` are the functions of your own that the model was trained with.

    `spelling` is "us", "gb" or "ca". Without it, words are spelled as the model learned them.
    """

    def __init__(
        self,
        model: FilePath | Models | None = None,
        *,
        preset: str | None = None,
        without: Collection[str] = (),
        beam: int | None = None,
        glossary: Mapping[str, str] | None = None,
        tuned: bool = True,
        hard_swap: bool = False,
        max_segment: int | None = None,
        tokenized: bool = False,
        weights: Mapping[str, float] | None = None,
        window: int | None = None,
        scorers: Iterable[Any] = (),
        rerank: int = RERANK,
        tm: FilePath | Memory | None = None,
        analysis: Iterable[Step] = (),
        templates: Iterable[Template] = (),
        spelling: str | None = None,
    ) -> None:
        if not isinstance(model, Models):  # which several translators may share
            folder = ModelFolder(BUNDLED if model is None else model)
            model = Models(folder, [*analysis, *checked(templates)])
        off = without if isinstance(without, str) else sorted(without)
        terms = dict({} if glossary is None else glossary)
        setup = Setup(
            preset, off, terms, tuned, hard_swap, max_segment, tokenized, rerank, spelling
        )
        self._pipeline = pipeline = Pipeline(model, setup, scorers, weights, beam, window, tm)
        self.languages, self.preset = model.languages, pipeline.system.preset
        self.weights = dict(pipeline.weights)
        self.beam, self.window = pipeline.beam, pipeline.window

    @property
    def pipeline(self) -> Pipeline:
        """The steps of translating, with the attributes as they stand now."""
        pipeline, search = self._pipeline, (self.weights, self.beam, self.window)
        if self.preset != pipeline.system.preset:
            raise SmtError(f"a preset cannot be changed; make Translator(preset={self.preset!r})")
        if search != (pipeline.weights, pipeline.beam, pipeline.window):
            self._pipeline = pipeline = pipeline.with_search(*search)
            if list(self.weights) != list(pipeline.weights):
                self.weights = dict(pipeline.weights)
        return pipeline

    @property
    def detector(self) -> LanguageDetector:
        return self._pipeline.detector

    @property
    def memory(self) -> Memory | None:
        """The pairs of an adapted model and of `tm`. `french in memory` is an exact match."""
        return self._pipeline.memory

    def learn(self, french: str, english: str) -> None:
        """Add a pair to the file `tm`, and use it from now on. It is on disk when this returns."""
        if self.memory is None:
            raise SmtError(NO_FILE)
        self.memory.learn(one_string(french), one_string(english))

    @property
    def spelling(self) -> str | None:
        return self._pipeline.setup.spelling

    def with_spelling(self, spelling: str | None) -> "Translator":
        """A translator with another spelling, which shares this one's model and memory."""
        other = copy(self)
        other._pipeline = self.pipeline.with_spelling(spelling)
        return other

    def translate(self, text: str) -> str:
        """Translate a sentence, or several with a line each."""
        return "\n".join(self.translate_lines(one_string(text).split("\n")))

    def translate_lines(self, lines: Iterable[str]) -> Iterator[str]:
        """Yield one English line for each French line, working on all the workers."""
        return _in_batches(_translate_batch, lines, self.pipeline, 1)

    def search(self, lines: Iterable[str], nbest: int = 1) -> Iterator[list[Translation]]:
        """Yield for each line up to `nbest` distinct translations, best first, in detail."""
        within("size of an n-best list", nbest, MAX_NBEST)
        return _in_batches(_search_batch, lines, self.pipeline, nbest)

    def force(self, french: str, english: str) -> Translation | None:
        """The best derivation of that English, or None if the model has no way to say it.

        Any case or spacing will do. It may use all of the phrase table, whatever the beam.
        """
        return force(self.pipeline, one_string(french), one_string(english))

    def options(self, sentence: str) -> Options:
        """What the search chooses from for one sentence. They score a search of your own."""
        return Options(self.pipeline, one_string(sentence))

    def search_graph(self, french: str) -> SearchGraph:
        """Every hypothesis that the search scores for one line, sentence after sentence."""
        pipeline, french = self.pipeline, one_string(french)
        return graph_of(pipeline.decoder, pipeline.analyze(pipeline.split((1, french))))

    def explain(self, translation: Translation) -> Explanation:
        """The phrases used and their rivals, and each word's context features. Print it to read it.

        It has no phrases if the translation came from another model or other settings.
        """
        return explanation_of(self.pipeline, translation)

    def inspect(self, word: str) -> WordReport:
        """An English word's translations, fertility and selected context features."""
        models, word = self._pipeline.models, one_string(word)
        return report_on(models, normalize(word, self.languages.target).strip().lower())


def _in_batches(
    task: Callable[..., list[Result]], lines: Iterable[str], pipeline: Pipeline, nbest: int
) -> Iterator[Result]:
    def rehearse(batch: list[NumberedLine]) -> None:
        typical = sorted(batch, key=lambda line: len(line[1]))[len(batch) // 2]
        with suppress(SmtError):  # a fork will raise it in its turn
            task([typical], pipeline, min(nbest, 2))

    depth = pipeline.depth(nbest)
    size = max(_TASK // max(pipeline.beam, 4 * depth, 50), 1)
    batches = parallel.tapered(enumerate(lines_of(lines), 1), size)
    wave = 4 if size >= 4 else 1  # long lists would pile up
    # The user's own code may keep a state, and a memory may learn, so both stay on threads.
    is_own = pipeline.plugins.scorers or pipeline.models.functions
    forks = not (is_own or (pipeline.memory and pipeline.memory.path))
    return chain.from_iterable(
        parallel.run(task, batches, pipeline, nbest, wave=wave, forks=forks, rehearse=rehearse)
    )


def _translate_batch(lines: list[NumberedLine], pipeline: Pipeline, _: int) -> list[str]:
    return [found[0].text for found in pipeline.translate(lines, rates=False)]


def _search_batch(
    lines: list[NumberedLine], pipeline: Pipeline, nbest: int
) -> list[list[Translation]]:
    return pipeline.translate(lines, nbest)
