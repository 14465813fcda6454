"""The round trip: XLIFF for a reviewer, and translations from the file that comes back."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PureWindowsPath

from smt.api.translator import Translator
from smt.base.errors import InputError, LineError, SmtError, warn_about
from smt.explain.review import Review
from smt.formats import xliff
from smt.formats.xliff import Code, Unit
from smt.store import FilePath
from smt.text.language import Languages, spelling_of
from smt.text.lines import read_text
from smt.text.segment import Anchor, MarkedText, Reviewed, anchors, without_word_marks
from smt.text.tokenize import tokenize
from smt.translate.translation import Translation


def xliff_unit(number: int, place: str, source: str, found: Translation) -> str:
    notes = [place]
    if found.confidence is not None:
        notes.append(f"Confidence: {found.confidence:.2f}" + ", to check" * found.to_check)
    notes += [f"Warning: {each}" for each in found.warnings]
    match = None
    if found.match and found.match_pair:
        match = found.match, *found.match_pair
        notes.append(f"Match: {found.match:.0%}")
    origin = "exact-match" if found.from_memory else "mt-suggestion"
    return xliff.unit(number, source, found.text, notes, origin, match)


class XliffReview(Review):
    """The same sentences as XLIFF, in the order of their files."""

    _number = 0

    def begin(self, name: str, tags: Languages) -> None:
        self._store(xliff.END_OF_FILE + xliff.start_of_file(name, *tags))

    def add(self, place: str, source: str, translation: Translation) -> None:
        if translation.french:
            self._number += 1
            self._store(xliff_unit(self._number, place, source, translation))

    def page(self) -> Iterator[str]:
        rows = (text for (text,) in self.rows.execute("SELECT html FROM rows ORDER BY rowid"))
        first = next(rows, "").removeprefix(xliff.END_OF_FILE)
        yield xliff.HEAD + first
        yield from rows
        yield xliff.END_OF_FILE * bool(first) + xliff.FOOT

    def _store(self, text: str) -> None:
        self.rows.execute("INSERT INTO rows (html) VALUES (?)", [text])


def is_untouched(path: FilePath) -> bool:
    """Whether a file is our XLIFF with no person's work, so that a new one may replace it."""
    with suppress(SmtError):
        units = xliff.read_units(path, read_text(path))
        return all(each.is_ours and not each.is_reviewed for each in units)
    return not Path(path).stat().st_size


class ReviewedTargets:
    """Stands in for a translator of one input. A repeated sentence takes its units in turn."""

    def __init__(self, path: FilePath, name: str, translator: Translator) -> None:
        self._path, self._used = path, Counter[str]()
        files, base = _files(Path(path), Path(path).stat().st_mtime_ns), PureWindowsPath(name).name
        named = [each for each in files if PureWindowsPath(each).name == base]
        self._units: dict[str, list[Unit]] = defaultdict(list)
        tag = None
        for unit in (
            u for each in ([name] if name in files else named or files) for u in files[each]
        ):
            text = "".join(each for each in unit.source.pieces if isinstance(each, str))
            self._units[xliff.letters(text)].append(unit)
            tag = unit.file.get("target-language") or unit.file.get("trgLang")
        self.translator = translator.with_spelling(translator.spelling or spelling_of(tag))
        self.detector = translator.detector

    def __contains__(self, french: object) -> bool:
        """Whether a text is one unit, as several sentences are that matched a memory's."""
        return bool(self._units.get(xliff.letters(str(french))))

    def search(self, lines: Iterable[str], nbest: int = 1) -> Iterator[list[Translation]]:
        for number, line in enumerate(lines, 1):
            key = xliff.letters(without_word_marks(line))
            units = [u for u in self._units[key] if len(_codes(u)) == len(anchors(line))]
            if not units:
                [found] = self.translator.search([line])
                if found[0].french:
                    remedy = "give the input and the options that it was written with"
                    problem = f'{self._path} does not belong to this text, as it lacks "{line:.60}"'
                    raise LineError(number, f"{problem}; {remedy}")
                yield found
                continue
            unit = units[min(self._used[key := f"{key} {len(anchors(line))}"], len(units) - 1)]
            self._used[key] += 1
            if unit.target.text:
                text = self._target(unit, line)
                french = tokenize(line, None)
                yield [Translation(text, 0.0, {}, french, text.split(), [], [], [], [])]
            else:
                warn_about(self._path, "the target is empty, so it is translated again", unit.line)
                yield from self.translator.search([line])

    def _target(self, unit: Unit, line: str) -> str:
        """Formatting that the reviewer dropped goes to the end. A placeholder must be there."""
        waiting, text, found = dict(zip(_codes(unit), anchors(line), strict=True)), "", []

        def add(anchor: Anchor, is_misplaced: bool = False) -> str:
            word, start = line[anchor.start : anchor.end], len(text)
            found.append(
                anchor._replace(start=start, end=start + len(word), is_misplaced=is_misplaced)
            )
            return text + word

        for piece in unit.target.pieces:
            if isinstance(piece, str):
                piece = re.sub(r"\s*[\n\r]\s*", " ", piece)
                text += piece if text else piece.lstrip()
            elif piece in waiting:
                text = add(waiting.pop(piece))
            else:
                problem = f"the target repeats code {piece.id:.20}, or its source lacks it"
                raise InputError(self._path, f"{problem}; remove it", unit.line)
        text = text[: max([len(text.rstrip()), *(each.end for each in found)])]
        for code, anchor in waiting.items():
            if word := line[anchor.start : anchor.end]:
                problem = f"the target has lost the placeholder {word:.40} (code {code.id:.20})"
                raise InputError(self._path, f"{problem}; copy it from the source", unit.line)
            add(anchor, is_misplaced=True)
        return (Reviewed if unit.is_reviewed else MarkedText)(text, found)


def _codes(unit: Unit) -> list[Code]:
    return [each for each in unit.source.pieces if isinstance(each, Code)]


@lru_cache(1)  # each file of a folder asks for it
def _files(path: Path, changed: int) -> dict[str, list[Unit]]:
    files: dict[str, list[Unit]] = {}
    for unit in xliff.read_units(path, read_text(path)):
        files.setdefault(unit.file.get("original", ""), []).append(unit)
    return files
