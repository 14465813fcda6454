"""Parallel text: source and target, from two files line for line, or from one file of pairs."""

import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice, tee, zip_longest
from typing import NamedTuple

import numpy as np

from smt.base import parallel, spill
from smt.base.arrays import Array
from smt.base.errors import InputError, SmtError, lines_of, name_of, warn
from smt.formats import moses
from smt.formats.pairs import Columns, read_pairs, side_options
from smt.store import FilePath
from smt.text.corpus import Corpus
from smt.text.detection import looks_like_source
from smt.text.language import FR_EN, SAMPLE, Languages
from smt.text.lines import read_lines
from smt.text.paths import check_inputs
from smt.text.tokenize import NEWEST

_STRETCH = 200  # pairs that are judged together
_FEWEST = 30
_ODD_SHARE = 0.25  # of a stretch: real translations have about 0.03, and shifted ones 0.45
_TOLERATED = 0.05  # of the stretches, since every large corpus has a few bad ones


def read_bitext(
    french: FilePath,
    english: FilePath | None = None,
    tokenized: bool = False,
    encoding: str | None = None,
    columns: Columns | None = None,
    tokenization: int = NEWEST,
    languages: str | tuple[str, str] = FR_EN,
) -> tuple[Corpus, Corpus]:
    """Read and tokenize parallel text, keeping its case and its empty lines.

    Without `english`, the one file holds both sides, as `read_pairs` takes them. Sides that look
    swapped or out of step give a warning, and so do Moses's escapes, which are undone. With other
    `languages`, such as "de-en", `french` is the source and `english` the target.
    """
    text = Bitext(french, english, encoding, columns, tokenized, Languages.of(languages))
    return text.corpora(tokenization)


def read_line_pairs(
    french: FilePath,
    english: FilePath | None = None,
    encoding: str | None = None,
    columns: Columns | None = None,
    tokenized: bool = False,
    languages: str | tuple[str, str] = FR_EN,
) -> tuple[list[str], list[str]]:
    """A short parallel text such as a development set, as it is but for Moses's escapes."""
    return Bitext(french, english, encoding, columns, tokenized, Languages.of(languages)).lines()


class Bitext(NamedTuple):
    """Where a parallel text is, and how to read it. With no `english`, one file has both sides."""

    french: FilePath
    english: FilePath | None
    encoding: str | None
    columns: Columns | None
    tokenized: bool
    languages: Languages

    @property
    def paths(self) -> list[FilePath]:
        return [path for path in (self.french, self.english) if path is not None]

    @property
    def name(self) -> str:
        return " and ".join(map(name_of, self.paths))

    def corpora(self, tokenization: int) -> tuple[Corpus, Corpus]:
        with self._sides() as sides:

            def read(side: int) -> Corpus:
                language = None if self.tokenized else self.languages[side]
                return Corpus.from_lines(sides[side], language, tokenization)

            # One file is read once for both sides, and a cluster shares out each side's lines.
            in_turn = self.english is None or parallel.on_cluster()
            texts = map(read, (0, 1)) if in_turn else parallel.run(read, (0, 1), forks=True)
            f, e = (replace(text, ids=spill.kept(text.ids)) for text in texts)
        end = self._check(f, e) + 1
        return replace(f, offsets=f.offsets[:end]), replace(e, offsets=e.offsets[:end])

    def lines(self) -> tuple[list[str], list[str]]:
        with self._sides() as sides:
            f, e = map(list, sides)
        size = self._check(*map(Corpus.from_lines, (f, e), self.languages))
        return f[:size], e[:size]

    def streams(self) -> list[Iterator[str]]:
        """The lines of the two sides, to be read side by side. The text may be of any size."""
        pairs = self._pairs()
        head = list(islice(pairs, SAMPLE))
        self._check_languages((f for f, _ in head), (e for _, e in head))
        left, right = tee(chain(head, pairs))
        return self._unescaped((f for f, _ in left), (e for _, e in right))

    @contextmanager
    def _sides(self) -> Iterator[list[Iterator[str]]]:
        """The French lines, and the English lines to read after them."""
        if self.english is not None:
            check_inputs(*self.paths)
            yield self._unescaped(*(read_lines(path, self.encoding) for path in self.paths))
            return
        pairs = self._pairs()
        head = list(islice(pairs, moses.SAMPLE))
        # A pipe can be read only once, and the English may not fit in memory as text.
        with tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n") as spool:

            def french_lines() -> Iterator[str]:
                for f, e in pairs:
                    spool.write(f"{e}\n")
                    yield f
                spool.seek(0)

            english_lines = chain((e for _, e in head), (line[:-1] for line in spool))
            yield self._unescaped(chain((f for f, _ in head), french_lines()), english_lines)

    def _check(self, f: Corpus, e: Corpus) -> int:
        """Refuse or warn, and return the number of pairs. One side may end in spare empty lines."""
        french, english, J, I = self.french, self.english, f.lengths, e.lengths
        size = len(f) if english is None else common_length({french: J, english: I})
        J, I = J[:size], I[:size]
        if not np.minimum(J, I).any():
            other = f"both here and in {name_of(english)}" if english else "on both sides"
            raise InputError(french, f"no line has words {other}; give some text")
        self._check_languages(*(map(" ".join, side.sentences()) for side in (f, e)))
        if self.languages != FR_EN:  # Japanese has half as many tokens again as its English
            I = I * (J.sum() / I.sum())
        if (pair := _out_of_step(J, I)) is not None:
            warn(
                f"{self.name}: the sides look misaligned, as their lengths stop matching near pair "
                f"{pair + 1:,}; look there for a missing, split or extra line"
            )
        return size

    def _pairs(self) -> Iterator[tuple[str, str]]:
        if self.english is None:
            return read_pairs(self.french, self.encoding, self.columns, self.languages)
        f, e = (read_lines(path, self.encoding) for path in self.paths)
        return in_step(f, e, *self.paths)

    def _unescaped(self, *sides: Iterable[str]) -> list[Iterator[str]]:
        return moses.unescaped(self.name, *sides, tokenized=self.tokenized)

    def _check_languages(self, *sides: Iterable[str]) -> None:
        (source, target), options = self.languages.names, side_options(self.languages)
        first, second = (looks_like_source(side, self.languages) for side in sides)
        if first is False and second is True:
            remedy = f"exchange {options}" if self.english else f"give --columns, {source} first"
            warn(f"{self.name}: the {source} and the {target} look swapped; {remedy}")
        elif first is False or second is True:
            side, language = (source, target) if first is False else (target, source)
            warn(f"{self.name}: the {side} side looks like {language}; check the files")


def in_step(
    first: Iterable[str], second: Iterable[str], *names: FilePath
) -> Iterator[tuple[str, str]]:
    """Yield the lines in pairs. Texts of unequal length are refused at the end, by their names."""
    has_words = bytearray(), bytearray()
    for pair in zip_longest(lines_of(first), lines_of(second)):
        for line, seen in zip(pair, has_words, strict=True):
            if line is not None:
                seen.append(bool(line.strip()))
        if None not in pair:
            yield pair
    common_length(dict(zip(names, has_words, strict=True)))


def common_length(texts: Mapping[FilePath, Sequence[object] | Array]) -> int:
    """The number of lines in the shortest file. The others may only have blank (false) extras."""
    shortest = min(texts, key=lambda path: len(texts[path]))
    size = len(texts[shortest])
    for path, lines in texts.items():
        if any(lines[size:]):
            first, second = (each for each in texts if each in (path, shortest))
            raise SmtError(
                f"{name_of(first)} has {len(texts[first]):,} lines but {name_of(second)} has "
                f"{len(texts[second]):,}; the files must match line for line"
            )
    return size


def _out_of_step(J: Array, I: Array) -> int | None:
    """About where the longest run of pairs with unlikely lengths begins, if there are many."""
    pairs = np.flatnonzero(np.maximum(J, I))
    if len(pairs) < _FEWEST:
        return None
    is_odd = (np.maximum(J, I) > 1.5 * np.minimum(J, I) + 3)[pairs]
    stretches = np.array_split(is_odd, max(len(pairs) // _STRETCH, 1))
    if np.mean([each.mean() > _ODD_SHARE for each in stretches]) <= _TOLERATED:
        return None
    # The run is the stretch with the greatest sum of (is_odd - share): a maximum subarray.
    walk = np.concatenate([[0], np.cumsum(is_odd - _ODD_SHARE)])
    end = np.argmax(walk - np.minimum.accumulate(walk))
    return int(pairs[np.argmin(walk[: end + 1])])
