"""Translating: find spans → tag → reorder → segment → options → search → capitalize → write."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from itertools import chain, islice
from typing import Any

from smt.base import parallel
from smt.base.errors import LineError, ModelError, SmtError, listed
from smt.casing import Capitalizer
from smt.explain.explanation import Explanation, WordReport, report_on, word_choices
from smt.explain.rivals import phrase_choices
from smt.french import MAX_SEGMENT, Reorderer
from smt.french.names import Names
from smt.search.records import MAX_SENTENCE, MAX_SPAN
from smt.store import BUNDLED, FilePath, ModelFolder
from smt.system.confidence import Judge, estimator_for
from smt.system.models import Models
from smt.system.presets import DEFAULT_BEAM, System
from smt.system.reading import Reader
from smt.system.source import Preparer, Source
from smt.system.translation import Trail, Translation
from smt.system.writing import Draft, Writer
from smt.text.normalize import normalize
from smt.text.tokenize import tokenize

MAX_BEAM = 20_000
MAX_NBEST = 10_000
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
    """

    def __init__(
        self,
        model: FilePath | None = None,
        *,
        preset: str | None = None,
        without: Collection[str] = (),
        beam: int | None = None,
        glossary: Mapping[str, str] | None = None,
        tuned: bool = True,
        hard_swap: bool = False,
        max_segment: int | None = None,
        tokenized: bool = False,
    ) -> None:
        folder = ModelFolder(BUNDLED if model is None else model)
        self._models = Models(folder)
        self.languages = self._models.languages
        self._path = folder.path.absolute()
        self._settings: dict[str, Any] = {
            "preset": preset,
            "without": without if isinstance(without, str) else sorted(without),
            "beam": beam,
            "glossary": dict(glossary or {}),
            "tuned": tuned,
            "hard_swap": hard_swap,
            "max_segment": max_segment,
            "tokenized": tokenized,
        }
        self._name = sha256(ascii([folder.fingerprint, self._settings]).encode()).hexdigest()
        self._system = System.choose(folder, preset, without)
        self.preset = self._system.preset
        self.weights = self._system.weights(folder, tuned)
        self.beam = _within("beam", DEFAULT_BEAM[self.preset] if beam is None else beam, MAX_BEAM)
        if max_segment is not None:
            _within("longest segment", max_segment, MAX_SENTENCE)
        elif self.preset == "paper":
            max_segment = MAX_SEGMENT
        if "segmenter" in self._system.without:
            max_segment = None
        terms = dict(self._term(*entry) for entry in (glossary or {}).items())
        self._decoder = self._system.decoder(self._models, self.weights, self.beam)
        is_cased, off = self._system.has(folder, Capitalizer), self._system.without
        habits = hard_swap, "negation" not in off, is_cased, self._system.look_up(self._models)
        reader = Reader(self._models, tokenized, terms, *habits)
        reorders, finds_names = (self._system.has(folder, kind) for kind in (Reorderer, Names))
        self._preparer = Preparer(
            self._models, self._decoder, reader, reorders, finds_names, max_segment
        )
        columns = {name: self._decoder.names.index(name) for name in self.weights}
        self._writer = Writer(self._models[Capitalizer] if is_cased else None, tokenized, columns)
        self._judge = Judge.of(self._models, self._system, columns, self.beam)
        self._estimator = estimator_for(self._system, self._models)

    def __reduce__(self) -> tuple[Any, ...]:
        """It travels to another process as its folder's path and its settings."""
        path = None if self._path == BUNDLED else str(self._path)
        return _reopen, (path, self._models.folder.fingerprint, self._settings)

    def translate(self, text: str) -> str:
        """Translate a sentence, or several with a line each."""
        return "\n".join(self.translate_lines(text.split("\n")))

    def translate_lines(self, lines: Iterable[str]) -> Iterator[str]:
        """Yield one English line for each French line, working on all the workers."""
        return (found[0].text for found in self.search(lines))

    def search(self, lines: Iterable[str], nbest: int = 1) -> Iterator[list[Translation]]:
        """Yield for each line up to `nbest` distinct translations, best first, in detail."""
        _within("size of an n-best list", nbest, MAX_NBEST)
        numbered = enumerate(listed(lines), 1)
        size = max(_TASK // max(self.beam, nbest, 10), 1)
        batches = iter(lambda: list(islice(numbered, size)), [])
        wave = 4 if nbest <= _TASK // 4 else 1  # long lists would pile up
        return chain.from_iterable(parallel.run(_search_batch, batches, self, nbest, wave=wave))

    def explain(self, translation: Translation) -> Explanation:
        """The phrases used and their rivals, and each word's context features. Print it to read it.

        It has no phrases if the translation came from another model or other settings.
        """
        self._models.folder.check_intact()
        trail, phrases = translation._trail, []
        if trail and trail.options and trail.translator == self._name:
            (source,) = self._prepare([(1, trail.line)])
            phrases = list(
                phrase_choices(self._decoder, self._writer, source, trail.options, translation)
            )
        words = word_choices(self._models, self.weights, translation)
        meanings = {name: self._decoder.meanings[name] for name in self.weights}
        return Explanation(translation, self.weights, words, phrases, meanings)

    def inspect(self, word: str) -> WordReport:
        """An English word's translations, fertility and selected context features."""
        self._models.folder.check_intact()
        return report_on(self._models, normalize(word, self.languages.target).strip().lower())

    def _prepare(self, lines: Iterable[tuple[int, str]]) -> list[Source]:
        return self._preparer.prepare(lines)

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
    sources = translator._prepare(lines)
    for (number, _), source in zip(lines, sources, strict=True):
        for flag, value, most in (
            ("beam", translator.beam, MAX_STACKED),
            ("nbest", nbest, MAX_LISTED),
        ):
            if (size := len(source.words)) * value > most:
                remedy = f"split it, or give --{flag} {most // size:,} or less"
                raise LineError(number, f"{size:,} words need too much memory; {remedy}")
    decoder, estimator = translator._decoder, translator._estimator
    drafts = [[Draft(s, d) for d in s.decode(decoder, nbest, bool(estimator))] for s in sources]
    written = translator._writer.write(list(chain.from_iterable(drafts)))
    finished = iter(
        translator._judge.rated(estimator, written)
        if estimator
        else [each.translation for each in written]
    )
    return [
        _distinct(
            replace(next(finished), _trail=Trail(translator._name, line, draft.derivation.options))
            for draft in rivals
        )
        for (_, line), rivals in zip(lines, drafts, strict=True)
    ]


def _distinct(translations: Iterable[Translation]) -> list[Translation]:
    """Different tokens can make the same text."""
    first: dict[str, Translation] = {}
    for translation in translations:
        first.setdefault(translation.text.lower(), translation)
    return list(first.values())


def _within(name: str, value: int, limit: int) -> int:
    if not 1 <= value <= limit:
        raise SmtError(f"the {name} must be from 1 to {limit:,}, not {value:,}")
    return value
