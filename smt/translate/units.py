"""A line as the units that the models see, and the English that rules or the user fix for them."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from smt.formats.moses import unescape
from smt.languages.line import Line, Span, read_line
from smt.languages.marks import Delimiter
from smt.search.constraints import Constraint, Mode, Rendering
from smt.search.records import MAX_SPAN, MAX_WORDS
from smt.text.detokenize import Spacing
from smt.text.tokenize import tokenize
from smt.translate.glossary import Glossary, Match
from smt.translate.models import Models

# Rare words and numbers are scored as a common word of the same kind, whose statistics are better.
_COMMON, _FAMILIAR = 5, 300
_YEAR, _A_YEAR = re.compile("1[5-9][0-9]{2}|20[0-9]{2}"), "1998"
_LONGEST_PHRASE = 6


class Unit(NamedTuple):
    """A token, or a stand-in for the tokens of a span."""

    text: str
    tokens: range


class InlineMark(NamedTuple):
    """A tag, emoji or list mark. The models do not see it, and it is put back by the links."""

    tokens: range
    text: str
    spacing: Spacing
    partner: int | None  # the first token of the mark that it pairs with

    @property
    def opens(self) -> bool:
        return self.partner is not None and self.partner > self.tokens.start

    @property
    def holds_nothing(self) -> bool:
        return self.partner == self.tokens.stop


@dataclass(eq=False)
class Units:
    """The positions in `constraints` count units."""

    line: Line
    units: list[Unit] = field(default_factory=list)
    constraints: list[Constraint] = field(default_factory=list)
    inline_marks: list[InlineMark] = field(default_factory=list)
    verbs: list[Match] = field(default_factory=list)  # terms that analysis makes constraints of


@dataclass(frozen=True, eq=False)
class UnitReader:
    models: Models
    tokenized: bool
    glossary: Glossary

    def units(self, raw: str) -> Units:
        found, words = Units(line := self._line(raw, self.tokenized)), self.models.french
        tokens: list[str] = line.tokens
        if self.tokenized:  # only a model of release 1.0.0 has Moses's escapes in its words
            tokens = [token if token.lower() in words else unescape(token) for token in tokens]
        matches = list(self.glossary.find(line))
        found.verbs = [each for each in matches if each.others is not None]
        terms = {each.tokens.start: each for each in matches if each.others is None}
        in_term = {t for each in matches for t in (*each.tokens, *(each.others or ()))}
        spans = {span.start: span for span in self._spans_outside(line, in_term)}
        marks = {m.start: m for m in line.marks if in_term.isdisjoint(range(m.start, m.end))}
        units, t = found.units, 0
        while t < len(tokens):
            u, span, mark = len(units), spans.get(t), marks.get(t)
            whole = span or mark
            own = terms[t].tokens if t in terms else range(t, whole.end if whole else t + 1)
            shown = [Unit(tokens[k], range(k, k + 1)) for k in own]
            positions = range(u, u + len(own))
            if t in terms:
                found.constraints.append(Constraint("term", positions, terms[t].english, "only"))
            elif span and span.source_stand_in:
                shown = self._add_span(found, span, shown)
            elif span or (mark and not units and mark.role == "kept"):
                text = span.renderings[0] if span else mark.text if mark else ""
                text = " ".join(tokens[t : own.stop]) if self.tokenized else text
                shown, spacing = [], (span or marks[t]).spacing
                _add_inline_mark(found, InlineMark(own, text, spacing, _partner(line, mark, marks)))
            elif mark:
                text = " ".join(tokens[t : mark.end]) if self.tokenized else mark.text
                english, walls = (Rendering((text,)),), (u, positions.stop)
                found.constraints.append(
                    Constraint("mark", positions, english, "only", walls, mark.spacing)
                )
            units += shown
            t = own.stop
        starts = [unit.tokens.start for unit in units]
        found.constraints += [Constraint.wall(bisect_left(starts, t)) for t in line.walls]
        return found

    def _line(self, raw: str, tokenized: bool) -> Line:
        codes = self.models.source.code, self.models.target.code
        return read_line(raw, *codes, self.models.folder.tokenization, tokenized)

    def _spans_outside(self, line: Line, in_term: set[int]) -> Iterator[Span]:
        """What a term leaves of a span is read again."""
        for span in line.spans:
            if in_term.isdisjoint(own := range(span.start, span.end)):
                yield span
                continue
            runs = [list(run) for taken, run in groupby(own, in_term.__contains__) if not taken]
            for run in runs:
                for each in self._line(" ".join(line.tokens[t] for t in run), True).spans:
                    yield each._replace(start=run[0] + each.start, end=run[0] + each.end)

    def _add_span(self, found: Units, span: Span, shown: list[Unit]) -> list[Unit]:
        """The models see its own words if they know them well, and else one word of its kind."""
        models, u, words = self.models, len(found.units), [unit.text.lower() for unit in shown]
        is_known = len(words) <= _LONGEST_PHRASE and all(word in models.french for word in words)
        if span.is_copy and (len(words) > 1 or span.kind not in ("code", "number")):
            is_known = False  # the pieces of an address are no words
        if span.kind == "time" and not all(map(str.isalpha, words)):
            is_known = False  # the stand-in's preposition is better known
        if is_known and span.kind == "number" and span.certain:
            is_known = self._is_common(span.renderings[0], _FAMILIAR)
        is_worded = is_known and all(map(str.isalpha, words))
        if is_worded and not (span.certain and self._adds_up(words)):
            return shown  # the models may word it as they like, and `OptionFilter` keeps its facts
        if span.kind == "number" and _YEAR.fullmatch(span.renderings[0]):
            span = span._replace(source_stand_in=_A_YEAR, target_stand_in=(_A_YEAR,))
        if stands_in := not is_known and (span.certain or len(shown) == 1 or len(shown) > MAX_SPAN):
            shown = [Unit(span.source_stand_in, range(span.start, span.end))]
        mode: Mode = "required" if span.certain or stands_in else "offered"
        english: dict[tuple[str, ...], Rendering] = {}
        for text in span.renderings:
            for rendering in self._renderings(span, text, stands_in):
                if mode == "required" or rendering.is_option:
                    english.setdefault(rendering.words, rendering)
        keeps_order = span.certain and span.kind not in ("entity", "era")
        kind, positions = "number" if keeps_order else "span", range(u, u + len(shown))
        found.constraints.append(
            Constraint(kind, positions, tuple(english.values()), mode, spacing=span.spacing)
        )
        return shown

    def _renderings(self, span: Span, text: str, stands_in: bool) -> list[Rendering]:
        """The text as its own words and as its stand-in. One is an option, and the models'
        options may contain either."""
        words = tokenize(text, self.models.target.code, self.models.folder.tokenization)
        printed = [text] if span.is_copy else text.split(" ")
        if self.tokenized:
            printed = text.split() if span.is_copy else words
        stand_in = Rendering(span.target_stand_in, tuple(printed))
        own = Rendering(tuple(words), tuple(printed))
        if span.kind in ("number", "ordinal") and not span.is_copy and "".join(words).isalpha():
            own = own._replace(printed=None)  # `three` may need a capital
        least = _FAMILIAR if span.kind == "number" else _COMMON
        is_scorable = len(words) <= MAX_WORDS and all(self._is_common(w, least) for w in words)
        if (span.is_copy and stands_in) or not is_scorable:
            return [stand_in, own._replace(is_option=False)]
        return [own, stand_in._replace(is_option=False)] if stands_in else [own]

    def _adds_up(self, words: list[str]) -> bool:
        """Whether several words make one value, as in `soixante et onze`, or none does."""
        facts = (self.models.source.facts(word).allowed for word in words)
        return sum(any(f.isdigit() and len(f) <= 4 for f in each) for each in facts) != 1

    def _is_common(self, word: str, least: int) -> bool:
        return bool(self.models.english_counts[self.models.english.id(word.lower())] >= least)


def _partner(line: Line, mark: Delimiter | None, marks: Mapping[int, Delimiter]) -> int | None:
    start = None if mark is None or mark.partner is None else line.marks[mark.partner].start
    return start if start in marks else None


def _add_inline_mark(found: Units, mark: InlineMark) -> None:
    """A lone one is a wall, as a line break is. So is the place between `</li>` and `<li>`."""
    t = mark.tokens.start
    closes = any(a.tokens.stop == t and not a.opens for a in found.inline_marks[-1:])
    is_seam = mark.opens and closes and not (found.line.spaced[t] or mark.holds_nothing)
    if mark.partner is None or is_seam:
        found.constraints.append(Constraint.wall(len(found.units)))
    if mark.partner is not None:  # the space inside a pair is as it came
        before, after = mark.spacing
        inner = found.line.spaced[mark.tokens.stop if mark.opens else t]
        spacing = Spacing(before, inner) if mark.opens else Spacing(inner, after)
        mark = mark._replace(spacing=spacing)
    found.inline_marks.append(mark)
