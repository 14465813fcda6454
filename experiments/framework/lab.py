"""What a script is given: the data, the size of the run, and the steps that scripts share."""

import json
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np

from experiments.framework import cache
from experiments.framework.checksums import checksum, digest, shared_code, unpacked_checksum
from smt import train
from smt.align import AlignedCorpus, align_corpus
from smt.corpora import demo_text, locate
from smt.french import Tagger
from smt.text import Corpus, read_lines

Scale = Literal["full", "quick", "tiny"]
Value = TypeVar("Value")

PUBLISHED = Path(__file__).resolve().parent.parent / "published.toml"
_PAIRS = None, 30_000, 1_500  # of the Hansards, by scale
# As in `smt train`, so that a part which a script trains learns from the same events.
_LINKS: dict[str, Any] = {"how": "posterior", "threshold": 0.1}
_NOT_IN_THE_PAPERS = ["analysis", "order", "senses"]  # synthesis goes with the first


@dataclass
class Lab:
    """One script's view of a run. It notes what the script reads, for the result's record."""

    data: Path | None
    cache: Path
    scale: Scale = "full"
    seed: int = 0
    given_models: Sequence[Path] = ()
    trained: list[Path] = field(default_factory=list)  # models of this run, shared by its scripts
    inputs: dict[str, str] = field(default_factory=dict)  # checksums, by name within `data`
    sources: list[str] = field(default_factory=list)

    @property
    def quick(self) -> bool:
        return self.scale != "full"

    def size(self, full: Value, quick: Value, tiny: Value) -> Value:
        """A setting for each scale of run."""
        return {"full": full, "quick": quick, "tiny": tiny}[self.scale]

    def path(self, name: str) -> Path:
        """A data file such as `hansards/train.fr`, compressed or not."""
        file = locate(self.data, name)
        # Of the content, since two compressors seldom give the same bytes.
        self.inputs[name.removesuffix(".xz")] = (
            self.cached(f"checksum of {file.name}", file, lambda: unpacked_checksum(file))
            if file.suffix == ".xz"
            else checksum(file)
        )
        return file

    def lines(self, name: str, limit: int | None = None) -> list[str]:
        """A data file's lines, or the first `limit` of them."""
        return list(islice(read_lines(self.path(name)), limit))

    def demo(self) -> list[tuple[str, str]]:
        """The (French, English) sentences written for the project, which results may quote."""
        return demo_text()

    def published(self, key: str) -> dict[str, Any]:
        """A table of `published.toml`, such as `berger.reordering`. The result will cite it."""
        table = tomllib.loads(PUBLISHED.read_text("utf-8"))
        for name in key.split("."):
            table = table[name]
        if table["source"] not in self.sources:
            self.sources.append(table["source"])
        return table

    def cached(self, name: str, settings: Any, build: Callable[[], Any], kind: Any = None) -> Any:
        """`build()`, computed once for these settings, this seed and this code.

        `settings` holds all the data that `build` uses: numbers, text, paths, arrays, corpora and
        models, which count by their content. The value is plain data, an array, a corpus, links, or
        a model of class `kind`, which has `save` and `load`. It always comes back from disk, so a
        first run sees what a later one does.
        """
        folder = self.cached_folder(name, [settings, build], lambda at: cache.store(build(), at))
        return cache.load(folder, kind)

    def cached_folder(self, name: str, settings: Any, write: Callable[[Path], object]) -> Path:
        """The folder that `write(folder)` makes, such as a model's, kept in the same way."""
        return cache.entry(
            self.cache, name, digest(settings, self.seed, write, shared_code()), write
        )

    def hansards(self) -> tuple[Corpus, Corpus]:
        """The French and English training text, tokenized and cased. A short run has a slice."""
        return self._tokenized("fr"), self._tokenized("en")

    def raw_hansards(self) -> tuple[list[str], list[str]]:
        """The same pairs as lines, which `train` cuts as `smt train` would."""
        french, english = (
            self.lines(f"hansards/train.{s}", self.size(*_PAIRS)) for s in ("fr", "en")
        )
        return french, english

    def aligned(self) -> AlignedCorpus:
        """The same pairs in lower case, with their links and word classes."""
        french, english = self.hansards()
        aligned: AlignedCorpus = self.cached(
            "aligned Hansards",
            [french, english],
            lambda: align_corpus(french.lower(), english.lower(), **_LINKS),
        )
        return aligned

    def tags(self) -> np.ndarray:
        """The bundled tagger's tag for each French token of those pairs."""
        french, tagger = self._tokenized("fr"), Tagger.load()
        tags: np.ndarray = self.cached(
            "tagged Hansards", [french, tagger], lambda: tagger.tag(french)
        )
        return tags

    def model(self, preset: str | None = None, channel: str = "em") -> Path:
        """The folder of a translation model trained on those pairs, and tuned.

        The default is a `best` model. "paper" is one trained with that preset and `channel`, and
        with only the papers' own parts. It copies what it can from the others.
        """
        given = self.given()
        wanted = (
            {"preset": "paper", "channel": channel} if preset == "paper" else {"preset": "best"}
        )
        without = _NOT_IN_THE_PAPERS if preset == "paper" else []
        for model in given:
            record = _record(model)
            is_plain = record["parts"].keys().isdisjoint(without)
            if is_plain and wanted.items() <= record.get("settings", {}).items():
                return model
        if given and preset is None:
            return given[0]
        text, limit = self.raw_hansards(), self.size(None, 150, 12)
        dev = self.lines("hansards/dev.fr", limit), self.lines("hansards/dev.en", limit)
        # Regular French changes the links, and so nearly every part.
        models, is_regular = [*given, *self.trained], not without
        others = [m for m in models if ("analysis" in _record(m)["parts"]) == is_regular]
        model = self.cached_folder(
            "translation model",
            [text, dev, wanted, without],
            lambda folder: train(
                *text, folder, dev=dev, seed=self.seed, reuse=others, without=without, **wanted
            ),
        )
        self.trained.append(model)
        return model

    def given(self) -> Sequence[Path]:
        """The models of `--model`, which the record will name."""
        for number, model in enumerate(self.given_models, 1):
            self.inputs["MODEL" if number == 1 else f"MODEL{number}"] = checksum(model)
        return self.given_models

    def _tokenized(self, language: Literal["fr", "en"]) -> Corpus:
        file, pairs = self.path(f"hansards/train.{language}"), self.size(*_PAIRS)
        corpus: Corpus = self.cached(
            f"tokenized Hansards {language}",
            [file, pairs],
            lambda: Corpus.from_lines(islice(read_lines(file), pairs), language),
        )
        return corpus


def _record(model: Path) -> Any:
    return json.loads((model / "model.json").read_bytes())
