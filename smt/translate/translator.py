"""Translating: find spans → tag → reorder → segment → options → search → capitalize → write."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from hashlib import sha256
from itertools import chain, islice
from operator import index
from typing import Any

from smt.base import parallel
from smt.base.errors import LineError, ModelError, SmtError, listed
from smt.casing import Capitalizer
from smt.explain.explanation import Explanation, WordReport, report_on, word_choices
from smt.explain.graph import SearchGraph, graph_of
from smt.explain.rivals import phrase_choices
from smt.french import MAX_SEGMENT, Reorderer
from smt.french.names import Names
from smt.search.decoder import Decoder
from smt.search.records import MAX_SENTENCE, MAX_SPAN
from smt.search.scorer import Weights
from smt.store import BUNDLED, FilePath, ModelFolder
from smt.text.normalize import normalize
from smt.text.tokenize import tokenize
from smt.translate import forcing
from smt.translate.confidence import ConfidenceFeatures, estimator_for
from smt.translate.memory import Memory
from smt.translate.models import Models
from smt.translate.plugins import Plugins
from smt.translate.presets import DEFAULT_BEAM, MAX_WINDOW, WINDOW, System, overridden
from smt.translate.reading import Reader
from smt.translate.source import Preparer, Source
from smt.translate.translation import Trail, Translation
from smt.translate.writing import Draft, Writer, Written

MAX_BEAM = 20_000
MAX_NBEST = 10_000
RERANK = 100
# Each of these bounds a worker to about a gigabyte.
MAX_STACKED = 3_000_000  # a sentence's words times the beam
MAX_LISTED = 1_000_000  # and times the size of its n-best list
_TASK = 3_000  # lines times beam: enough to be worth a task, and little enough to share out


class Translator:
    """Translates with a trained model, in its `languages`. The bundled one is French to English.

    `preset` is "paper" or "best", and defaults to the best that the model holds. `without` names
    parts to switch off. `beam` trades speed for quality. `glossary` fixes the English of French
    terms. `tuned=False` gives the preset's default weights, which for "paper" are all 1.
    `hard_swap` swaps NOUN de NOUN before the search, as the paper does, instead of leaving the
    choice to the search. `max_segment` is the longest segment; "best" makes no cuts unless it is
    given. `tokenized` input is split on spaces, and its translation is not detokenized.

    `weights` overrides single weights. `window` is how far the search may reach past the first
    untranslated word. These and `beam` are attributes too, and a change holds from the next call.

    Each of `scorers` is a feature: an object with a `name`, and `score_option(french, english)`,
    which counts in the search, or `score_translation(translation)`, which reranks its best
    `rerank`, or both. `score_translations(translations)` takes a sentence's whole list at once.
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
    ) -> None:
        if not isinstance(model, Models):  # which several translators may share
            model = Models(ModelFolder(BUNDLED if model is None else model))
        self._models, folder = model, model.folder
        self.languages = self._models.languages
        self._path = folder.path.absolute()
        self._settings: dict[str, Any] = {
            "preset": preset,
            "without": without if isinstance(without, str) else sorted(without),
            "glossary": dict(glossary or {}),
            "tuned": tuned,
            "hard_swap": hard_swap,
            "max_segment": max_segment,
            "tokenized": tokenized,
            "rerank": _within("size of the list to rerank", rerank, MAX_NBEST),
        }
        self._plugins = Plugins(scorers, self._models.english.words)
        names = tuple(self._plugins.names)
        self._system = replace(System.choose(folder, preset, without), scorers=names)
        self.preset = self._system.preset
        stored = self._system.weights(folder, tuned)
        self._stored = stored | {name: stored.get(name, 1.0) for name in names}
        self.weights = overridden(self._stored, {} if weights is None else weights)
        self.beam = DEFAULT_BEAM[self.preset] if beam is None else beam
        self.window = WINDOW if window is None else window
        if max_segment is not None:
            _within("longest segment", max_segment, MAX_SENTENCE)
        elif self.preset == "paper":
            max_segment = MAX_SEGMENT
        if "segmenter" in self._system.without:
            max_segment = None
        terms = dict(self._term(*entry) for entry in (glossary or {}).items())
        self._apply()
        is_cased, off = self._system.has(folder, Capitalizer), self._system.without
        habits = hard_swap, "negation" not in off, is_cased, self._system.look_up(self._models)
        reader = Reader(self._models, tokenized, terms, *habits)
        reorders, finds_names = (self._system.has(folder, kind) for kind in (Reorderer, Names))
        self._preparer = Preparer(
            self._models, self._decoder, reader, reorders, finds_names, max_segment
        )
        capitalizer = self._models[Capitalizer] if is_cased else None
        self._writer = Writer(
            capitalizer, tokenized, self._columns, self._models.target, self._models.follows
        )
        self._estimator = estimator_for(self._system, self._models)
        self._memory = self._models[Memory] if self._system.has(folder, Memory) else None

    def __reduce__(self) -> tuple[Any, ...]:
        """It travels to another process as its folder's path and its settings."""
        path = None if self._path == BUNDLED else str(self._path)
        settings = self._now()._settings | {"scorers": self._plugins.scorers}
        return _reopen, (path, self._models.folder.fingerprint, settings)

    def translate(self, text: str) -> str:
        """Translate a sentence, or several with a line each."""
        return "\n".join(self.translate_lines(text.split("\n")))

    def translate_lines(self, lines: Iterable[str]) -> Iterator[str]:
        """Yield one English line for each French line, working on all the workers."""
        return (found[0].text for found in self.search(lines))

    def search(self, lines: Iterable[str], nbest: int = 1) -> Iterator[list[Translation]]:
        """Yield for each line up to `nbest` distinct translations, best first, in detail."""
        _within("size of an n-best list", nbest, MAX_NBEST)
        numbered, now, depth = enumerate(listed(lines), 1), self._now(), self._depth(nbest)
        size = max(_TASK // max(self.beam, depth, 10), 1)
        batches = iter(lambda: list(islice(numbered, size)), [])
        wave = 4 if depth <= _TASK // 4 else 1  # long lists would pile up
        return chain.from_iterable(parallel.run(_search_batch, batches, now, nbest, wave=wave))

    def force(self, french: str, english: str) -> Translation | None:
        """The best derivation of that English, or None if the model has no way to say it.

        Any case or spacing will do. It may use all of the phrase table, whatever the beam.
        """
        now = self._now()
        now._models.folder.check_intact()
        (source,) = now._prepare([(1, french)])
        wide, is_raw = forcing.widened(source, now._decoder), not now._settings["tokenized"]
        if (found := forcing.force(now._wide_decoder(), wide, english, is_raw)) is None:
            return None
        (written,) = now._writer.write([Draft(source, found)])
        written = written._replace(translation=forcing.as_given(written.translation, english))
        (written,) = now._plugins.rerank([written], now.weights)
        return replace(written.translation, _trail=Trail(now._name, french, found.options, True))

    def search_graph(self, french: str) -> SearchGraph:
        """Every hypothesis that the search scores for one sentence."""
        now = self._now()
        now._models.folder.check_intact()
        return graph_of(now._decoder, *now._prepare([(1, french)]))

    def explain(self, translation: Translation) -> Explanation:
        """The phrases used and their rivals, and each word's context features. Print it to read it.

        It has no phrases if the translation came from another model or other settings.
        """
        self._models.folder.check_intact()
        trail, phrases, now = translation._trail, [], self._now()
        if trail and trail.options and trail.translator == now._name:
            (source,), decoder = now._prepare([(1, trail.line)]), now._decoder
            if trail.is_forced:
                source, decoder = forcing.widened(source, decoder), now._wide_decoder()
            phrases = list(phrase_choices(decoder, now._writer, source, trail.options, translation))
        words = word_choices(self._models, self.weights, translation)
        meanings = {name: self._decoder.meanings.get(name, name) for name in self.weights}
        return Explanation(translation, now.weights, words, phrases, meanings)

    def inspect(self, word: str) -> WordReport:
        """An English word's translations, fertility and selected context features."""
        self._models.folder.check_intact()
        return report_on(self._models, normalize(word, self.languages.target).strip().lower())

    def _now(self) -> "Translator":
        """A twin that follows the attributes as they stand, and that later changes leave alone."""
        if self.preset != self._system.preset:
            raise SmtError(f"a preset cannot be changed; make Translator(preset={self.preset!r})")
        if any(getattr(self, key) != self._settings[key] for key in ("weights", "beam", "window")):
            self._apply()
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), weights=dict(self.weights))
        return twin

    def _apply(self) -> None:
        """Make all that depends on the weights, the beam and the window."""
        weights = overridden(self._stored, self.weights)
        beam = _within("beam", self.beam, MAX_BEAM)
        window = _within("window", self.window, MAX_WINDOW, 0)
        if list(weights) != list(self.weights):
            self.weights = dict(weights)
        self._decoder, self._wide = self._decoder_for(weights, beam), list[Decoder]()
        self._columns = {name: self._decoder.names.index(name) for name in weights}
        self._judge = ConfidenceFeatures.of(self._models, self._system, self._columns, beam)
        settings = self._settings | {"weights": weights, "beam": beam, "window": window}
        self._name = sha256(ascii([self._models.folder.fingerprint, settings]).encode()).hexdigest()
        self._settings = settings

    def _decoder_for(self, weights: Weights, beam: int) -> Decoder:
        outside = self._plugins if self._plugins.names else None
        return self._system.decoder(self._models, weights, beam, int(self.window), outside)

    def _wide_decoder(self) -> Decoder:
        if not self._wide:  # a list, so that twins share it
            self._wide.append(self._decoder_for(self.weights, forcing.FORCED_BEAM))
        return self._wide[0]

    def _depth(self, nbest: int) -> int:
        return max(nbest, self._settings["rerank"] if self._plugins.rerankers else 1)

    def _ranked(self, drafts: list[list[Draft]], weights: Weights) -> list[list[Written]]:
        """Each sentence's distinct translations, best first."""
        written = iter(self._writer.write(list(chain.from_iterable(drafts))))
        return [self._plugins.rerank(_distinct(islice(written, len(d))), weights) for d in drafts]

    def _prepare(self, lines: Iterable[tuple[int, str]]) -> list[Source]:
        return self._preparer.prepare(lines)

    def _english_tokens(self, text: str) -> list[str]:
        language = None if self._settings["tokenized"] else self._models.target.code
        return tokenize(text, language, self._models.folder.tokenization)

    def _term(self, french: str, english: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        models, is_raw = self._models, not self._settings["tokenized"]
        term, words = (
            tuple(tokenize(text, rules.code if is_raw else None, models.folder.tokenization))
            for text, rules in ((french, models.source), (english, models.target))
        )
        if not (0 < len(term) <= MAX_SPAN and words):
            source, target = self.languages.names
            needs = f"1 to {MAX_SPAN} {source} words and some {target}"
            raise SmtError(f"the glossary entry {french!r} needs {needs}")
        return tuple(map(str.lower, term)), words


def _reopen(path: str | None, fingerprint: str, settings: dict[str, Any]) -> Translator:
    with suppress(ModelError):
        if ModelFolder(path or BUNDLED).fingerprint == fingerprint:
            return Translator(path, **settings)
    raise ModelError(
        f"a worker does not find the same model at {path or BUNDLED}; "
        "put it on a file system that all share, or copy it to that path on each"
    )


def _search_batch(
    lines: list[tuple[int, str]], translator: Translator, nbest: int
) -> list[list[Translation]]:
    translator._models.folder.check_intact()
    sources, depth = translator._prepare(lines), translator._depth(nbest)
    for (number, _), source in zip(lines, sources, strict=True):
        for flag, value, most in (
            ("--beam", translator.beam, MAX_STACKED),
            ("--nbest" if depth == nbest else "a rerank of", depth, MAX_LISTED),
        ):
            if (size := len(source.words)) * value > most:
                remedy = f"split it, or give {flag} {most // size:,} or less"
                raise LineError(number, f"{size:,} words need too much memory; {remedy}")
    decoder, estimator = translator._decoder, translator._estimator
    drafts = [[Draft(s, d) for d in s.decode(decoder, depth, bool(estimator))] for s in sources]
    lists = [rivals[:nbest] for rivals in translator._ranked(drafts, translator.weights)]
    written = list(chain.from_iterable(lists))
    finished = iter(
        translator._judge.rated(estimator, written)
        if estimator
        else [each.translation for each in written]
    )
    found = [
        [
            replace(next(finished), _trail=Trail(translator._name, line, draft.derivation.options))
            for draft, _, _ in rivals
        ]
        for (_, line), rivals in zip(lines, lists, strict=True)
    ]
    if translator._memory is None:
        return found
    recall = partial(translator._memory.recall, cut=translator._english_tokens)
    return [recall(line, each)[:nbest] for (_, line), each in zip(lines, found, strict=True)]


def _distinct(rivals: Iterable[Written]) -> list[Written]:
    """Different tokens can make the same text."""
    first: dict[str, Written] = {}
    for each in rivals:
        first.setdefault(each.translation.text.lower(), each)
    return list(first.values())


def _within(name: str, value: int, limit: int, least: int = 1) -> int:
    if not least <= value <= limit:
        raise SmtError(f"the {name} must be from {least} to {limit:,}, not {value:,}")
    return index(value)
