"""The options of a run that translates files."""

import hashlib
import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from inspect import signature
from pathlib import Path
from typing import Any, Literal, get_args
from uuid import uuid4

from smt.api.translator import Translator
from smt.base.errors import SmtError, check_choice
from smt.batch.ledger import checksum
from smt.documents.choice import InputFormat, suffix_of
from smt.formats.glossary import read_glossary
from smt.french.regular import Step
from smt.maxent.own_templates import Template
from smt.store import BUNDLED, FilePath, ModelFolder
from smt.text.language import Languages, languages_of
from smt.translate.pipeline import RERANK

Format = Literal["text", "jsonl", "html", "moses", "dot", "tmx", "xliff"]
BILINGUAL = "tmx", "xliff"

_TRANSLATOR_TAKES = signature(Translator).parameters
_PAGES, _XLIFF = (".html", ".htm"), (".xlf", ".xliff")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options of `smt translate`. Those that contradict each other are refused."""

    # How to translate: each goes to `Translator` under its name, but the glossary is a file.
    model: FilePath | None = None
    preset: str | None = None
    without: Collection[str] = ()
    beam: int | None = None
    glossary: FilePath | None = None
    tm: FilePath | None = None
    spelling: str | None = None
    tuned: bool = True
    hard_swap: bool = False
    max_segment: int | None = None
    tokenized: bool = False
    weights: Mapping[str, float] | None = None
    window: int | None = None
    scorers: Sequence[Any] = ()
    rerank: int = RERANK
    analysis: Sequence[Step] = ()
    templates: Sequence[Template] = ()
    # What to read.
    input_format: str | None = None  # an `InputFormat`; by default each file's name decides
    document: bool = False  # running text, not a sentence a line
    column: str | int | None = None  # a table's column, by name or counted from 1
    delimiter: str | None = None
    header: bool = True  # whether the first row of a numbered column may be a header
    encoding: str | None = None
    # What to write.
    format: str | None = None  # a `Format`; by default the output's name decides
    nbest: int | None = None
    explain: bool = False
    review: FilePath | None = None  # a page of French beside English, or XLIFF for a reviewer
    reviewed: FilePath | None = None  # that XLIFF, whose targets are then the translations
    force: bool = False  # replace files that would be left alone as the user's own

    def __post_init__(self) -> None:
        check_choice("input format", self.input_format or "text", get_args(InputFormat))
        if fault := next(self._faults(), None):
            raise SmtError(fault)

    def _faults(self) -> Iterator[str]:
        format, column, delimiter, review = self.format, self.column, self.delimiter, self.review
        is_list = format == "moses" or (format == "text" and self.nbest is not None)
        has_details = self.explain or self.nbest is not None
        if format not in (None, *get_args(Format)):
            yield f"unknown format {format!r}; choose text, jsonl, html, moses, dot, tmx or xliff"
        if column == "" or (isinstance(column, int) and column < 1):
            yield "--column needs a header's name, or a number from 1"
        if column is None and (delimiter is not None or not self.header):
            yield "--delimiter and --no-header describe a table; add --column"
        if delimiter is not None and (len(delimiter) != 1 or delimiter in '" \r\n'):
            yield "--delimiter needs one character other than a quote or a space, or the word tab"
        if isinstance(column, str) and not self.header:
            yield "with --no-header the column has no name; give its number"
        if self.document and self.tokenized:
            yield "--document splits raw text into sentences; drop it or --tokenized"
        if self.hard_swap and "reorderer" in self.without:
            yield "--hard-swap needs the reorderer; drop it or --without reorderer"
        if self.max_segment is not None and "segmenter" in self.without:
            yield "--max-segment needs the segmenter; drop it or --without segmenter"
        if (is_list and self.explain) or (self.nbest is not None and format == "html"):
            yield "only the best translation is explained; drop --nbest, or use --format jsonl"
        if format == "dot" and has_details:
            yield "--format dot draws the whole search; drop --nbest and --explain"
        if is_list and (self.document or column is not None):
            yield "a document or table has room for one translation; add --format jsonl to --nbest"
        if str(self.glossary) == "-":
            yield "the glossary must be a file, not standard input"
        if review is not None and suffix_of(review) not in (*_PAGES, *_XLIFF):
            yield f"--review needs a name that ends in .html or .xlf, not {review}"
        if format in BILINGUAL and has_details:
            yield "TMX and XLIFF have room for one translation; drop --nbest and --explain"
        if self.reviewed is not None and (has_details or format in ("html", "moses", "dot")):
            yield "--reviewed makes no search; drop --nbest, --explain and --format"
        if str(self.reviewed) == "-":
            yield "--reviewed needs a file, not standard input"

    @property
    def model_path(self) -> Path:
        return Path(BUNDLED if self.model is None else self.model)

    @property
    def languages(self) -> Languages:
        """The model's, read from its folder."""
        return languages_of(self.model)

    def for_output(self, output: FilePath | None) -> "Settings":
        """The same, with the format settled."""
        if self.format:
            return self
        suffix = suffix_of(output or "")
        if suffix in _PAGES and not self.explain:
            raise SmtError(f"{output}: a page shows explanations; add --explain, or rename it")
        by_name = {".html": "html", ".htm": "html", ".jsonl": "jsonl", ".tmx": "tmx"}
        by_name |= dict.fromkeys(_XLIFF, "xliff")
        return replace(self, format=by_name.get(suffix, "text"))

    def load(self) -> tuple[Translator, str]:
        """The translator, and a fingerprint that differs whenever its output might."""
        terms = None if self.glossary is None else read_glossary(self.glossary, self.languages)
        values = {**vars(self), "glossary": terms}
        memory = self.tm and checksum(Path(self.tm))  # which refuses a name that was mistyped
        translator = Translator(**{k: v for k, v in values.items() if k in _TRANSLATOR_TAKES})
        model = ModelFolder(self.model_path).fingerprint
        facts = {**values, "model": model, "tm": memory, "without": sorted(self.without)}
        # Nothing tells whether the user's own code is still the same.
        own = uuid4().hex if self.scorers or self.analysis or self.templates else None
        facts |= {"weights": translator.weights, "scorers": own}
        facts["reviewed"] = self.reviewed and checksum(Path(self.reviewed))
        del facts["review"], facts["force"], facts["analysis"], facts["templates"]
        return translator, hashlib.sha256(json.dumps(facts).encode()).hexdigest()
