"""Translating: tokenize → tag → reorder → segment → options → search → capitalize → detokenize."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from smt.base import parallel
from smt.base.errors import ModelError, SmtError, listed
from smt.casing import Capitalizer
from smt.explain.explanation import Explanation, WordReport, explain, report_on
from smt.french import MAX_SEGMENT, Reorderer
from smt.search.records import MAX_SENTENCE, MAX_SPAN
from smt.store import BUNDLED, FilePath, ModelFolder
from smt.system.models import Models
from smt.system.presets import DEFAULT_BEAM, System
from smt.system.recase import Draft, recase
from smt.system.source import Preparer, Source, french_tokens
from smt.system.translation import Translation, links_of, segments_of, swaps_of
from smt.text.detokenize import detokenize
from smt.text.normalize import normalize
from smt.text.tokenize import Language, tokenize

MAX_BEAM = 20_000
MAX_NBEST = 10_000
_TASK = 3_000  # lines times beam: enough to be worth a task, and little enough to share out


class Translator:
    """French to English with a trained model, by default the bundled one.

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
        self._system = System.choose(folder, preset, without)
        self.preset = self._system.preset
        self.weights = self._system.weights(folder, tuned)
        self.beam = _within("beam", DEFAULT_BEAM[self.preset] if beam is None else beam, MAX_BEAM)
        self._language: Language = None if tokenized else "fr"
        if max_segment is not None:
            _within("longest segment", max_segment, MAX_SENTENCE)
        elif self.preset == "paper":
            max_segment = MAX_SEGMENT
        if "segmenter" in self._system.without:
            max_segment = None
        terms = dict(self._term(*entry) for entry in (glossary or {}).items())
        self._decoder = self._system.decoder(self._models, self.weights, self.beam)
        reorders = self._system.has(folder, Reorderer)
        self._preparer = Preparer(
            self._models, self._decoder, reorders, max_segment, hard_swap, terms
        )
        self._capitalizer = None
        if "capitalizer" not in self._system.without:
            self._capitalizer = self._models[Capitalizer]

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
        return chain.from_iterable(parallel.run(_search_batch, batches, self, nbest, wave=4))

    def explain(self, translation: Translation) -> Explanation:
        """Each English word's French words and fired features. Print it to read it."""
        self._models.folder.check_intact()
        return explain(self._models, self.weights, translation)

    def inspect(self, word: str) -> WordReport:
        """An English word's translations, fertility and selected context features."""
        self._models.folder.check_intact()
        return report_on(self._models, normalize(word).strip().lower())

    def _prepare(self, lines: Iterable[tuple[int, str]]) -> list[Source]:
        """Tokenize, tag, reorder and segment numbered lines."""
        remedy = "split it, or use --document"
        sentences = [french_tokens(*numbered, self._language, remedy) for numbered in lines]
        return self._preparer.prepare(sentences)

    def _finish(self, drafts: list[Draft]) -> list[Translation]:
        """Capitalize and detokenize."""
        english = [draft.derivation.english for draft in drafts]
        if self._capitalizer is not None:
            english = recase(self._capitalizer, drafts)
        columns = [self._decoder.names.index(name) for name in self.weights]
        return [
            Translation(
                self._join(words),
                derivation.score,
                dict(zip(self.weights, derivation.features[columns].tolist(), strict=True)),
                source.tokens,
                words,
                links,
                [source.tokens[t] for t in source.unknown],
                segments_of(source),
                swaps_of(source, links),
            )
            for (source, derivation, links), words in zip(drafts, english, strict=True)
        ]

    def _join(self, words: list[str]) -> str:
        return detokenize(words) if self._language else " ".join(words)

    def _term(self, french: str, english: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        term = tuple(token.lower() for token in tokenize(french, self._language))
        words = tuple(tokenize(english, self._language and "en"))
        if not (0 < len(term) <= MAX_SPAN and words):
            raise SmtError(
                f"the glossary entry {french!r} needs 1 to {MAX_SPAN} French words and some English"
            )
        return term, words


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
    drafts = [
        [Draft(source, d, links_of(source, d)) for d in source.decode(translator._decoder, nbest)]
        for source in translator._prepare(lines)
    ]
    finished = iter(translator._finish(list(chain.from_iterable(drafts))))
    return [_distinct(islice(finished, len(rivals))) for rivals in drafts]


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
