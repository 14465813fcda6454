"""A line as the units that the models see, and the English that rules or the user fix for them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from smt.formats.moses import unescape
from smt.languages.line import Line, Span, read_line
from smt.languages.marks import Mark
from smt.search.fixed import Fixed, Force
from smt.search.records import MAX_SPAN, MAX_WORDS
from smt.system.models import Models
from smt.text.detokenize import Spacing
from smt.text.tokenize import tokenize

Glossary = Mapping[tuple[str, ...], tuple[str, ...]]  # lower-cased French tokens to English tokens
_COMMON = 5  # the language model knows a rarer word less well than a stand-in of its kind
_LONGEST_PHRASE = 6


class Unit(NamedTuple):
    """A token, or a stand-in for the tokens of a span."""

    text: str
    tokens: range


class Aside(NamedTuple):
    """A tag, emoji or list mark. The models do not see it, and it is put back by the links."""

    tokens: range
    text: str
    spacing: Spacing
    partner: int | None  # the first token of the mark that it pairs with

    @property
    def opens(self) -> bool:
        return self.partner is not None and self.partner > self.tokens.start


@dataclass(eq=False)
class Units:
    """Positions in `fixed`, `walls` and `ordered` count units."""

    line: Line
    units: list[Unit] = field(default_factory=list)
    fixed: list[Fixed] = field(default_factory=list)
    asides: list[Aside] = field(default_factory=list)
    walls: set[int] = field(default_factory=set)  # no word moves past one, and no phrase spans it
    ordered: list[range] = field(default_factory=list)  # numbers and placeholders


@dataclass(frozen=True, eq=False)
class UnitReader:
    models: Models
    tokenized: bool
    glossary: Glossary

    def units(self, raw: str) -> Units:
        found, words = Units(line := self._line(raw, self.tokenized)), self.models.french.index
        tokens = line.tokens
        if self.tokenized:  # only a model of release 1.0.0 has Moses's escapes in its words
            tokens = [token if token.lower() in words else unescape(token) for token in tokens]
        terms = {term.start: term for term in self._terms(line)}
        in_term = {t for term in terms.values() for t in term.span}
        spans = {span.start: span for span in self._spans_outside(line, in_term)}
        marks = {m.start: m for m in line.marks if in_term.isdisjoint(range(m.start, m.end))}
        units, t = found.units, 0
        while t < len(tokens):
            u, span, mark = len(units), spans.get(t), marks.get(t)
            whole = terms.get(t) or span or mark
            own = range(t, whole.end if whole else t + 1)
            shown = [Unit(tokens[k], range(k, k + 1)) for k in own]
            if t in terms:
                found.fixed.append(terms[t]._replace(start=u, end=u + len(own)))
            elif span and span.source_stand_in:
                shown = self._add_span(found, span, shown)
            elif span or (mark and not units and mark.role == "kept"):
                text = span.renderings[0] if span else mark.text if mark else ""
                text = " ".join(tokens[t : own.stop]) if self.tokenized else text
                shown, spacing = [], (span or marks[t]).spacing
                _add_aside(found, Aside(own, text, spacing, _partner(line, mark, marks)))
            elif mark:
                text = " ".join(tokens[t : mark.end]) if self.tokenized else mark.text
                found.fixed.append(Fixed(u, u + len(own), (text,), "only", spacing=mark.spacing))
                found.walls |= {u, u + len(own)}
            units += shown
            t = own.stop
        return found

    def _line(self, raw: str, tokenized: bool) -> Line:
        codes = self.models.source.code, self.models.target.code
        return read_line(raw, *codes, self.models.folder.tokenization, tokenized)

    def _terms(self, line: Line) -> Iterator[Fixed]:
        """The glossary's terms, from the left and the longest first. None cuts into a copy."""
        words, start = [token.lower() for token in line.tokens] if self.glossary else [], 0
        inner = {t for s in line.spans if s.is_copy for t in range(s.start + 1, s.end)}
        while start < len(words):
            for end in range(min(start + MAX_SPAN, len(words)), start, -1):
                english = self.glossary.get(tuple(words[start:end]))
                if english and inner.isdisjoint((start, end)):
                    yield Fixed(start, end, english, "only")
                    start = end - 1
                    break
            start += 1

    def _spans_outside(self, line: Line, in_term: set[int]) -> Iterator[Span]:
        """What a term leaves of a span is read again."""
        for span in line.spans:
            if in_term.isdisjoint(own := range(span.start, span.end)):
                yield span
                continue
            for run in (
                list(run) for taken, run in groupby(own, in_term.__contains__) if not taken
            ):
                for each in self._line(" ".join(line.tokens[t] for t in run), True).spans:
                    yield each._replace(start=run[0] + each.start, end=run[0] + each.end)

    def _add_span(self, found: Units, span: Span, shown: list[Unit]) -> list[Unit]:
        """The models see its own words if they know them all, and else one word of its kind."""
        french, u = self.models.french.index, len(found.units)
        is_known = len(shown) <= _LONGEST_PHRASE and all(t.text.lower() in french for t in shown)
        if span.is_copy and (len(shown) > 1 or span.kind not in ("code", "number")):
            is_known = False  # the pieces of an address are no words
        if is_known and not span.certain and all(unit.text.isalpha() for unit in shown):
            return shown
        if stands_in := not is_known and (span.certain or len(shown) == 1 or len(shown) > MAX_SPAN):
            shown = [Unit(span.source_stand_in, range(span.start, span.end))]
        where = u, u + len(shown)
        force: Force = "required" if span.certain or stands_in else "offered"
        seen_as: dict[tuple[str, ...], Fixed] = {}
        for rendering in span.renderings:
            words = tokenize(rendering, self.models.target.code, self.models.folder.tokenization)
            printed = [rendering] if span.is_copy else rendering.split(" ")
            if self.tokenized:
                printed = rendering.split() if span.is_copy else words
            is_plain = not span.is_copy and rendering.islower() and "".join(words).isalpha()
            own = Fixed(*where, tuple(words), force, False, tuple(printed), span.spacing)
            if is_plain and span.kind in ("number", "ordinal"):
                own = own._replace(printed=None)  # `three` may need a capital
            is_common = len(words) <= MAX_WORDS and all(map(self._is_common, words))
            if is_common and (is_known or not span.is_copy):
                seen_as.setdefault(own.english, own)
            else:
                stand_in = own._replace(english=span.target_stand_in, printed=tuple(printed))
                seen_as.setdefault(stand_in.english, stand_in)
                seen_as.setdefault(own.english, own._replace(force="accepted"))
            if stands_in:  # a phrase such as `en 20` gives its English, and the span its own
                accepted = Fixed(*where, span.target_stand_in, "accepted", False, tuple(printed))
                seen_as.setdefault(accepted.english, accepted._replace(spacing=span.spacing))
        found.fixed += [f for f in seen_as.values() if force == "required" or f.force != "accepted"]
        if span.certain and span.kind not in ("entity", "era", "numero"):
            found.ordered.append(range(*where))
        return shown

    def _is_common(self, word: str) -> bool:
        return bool(self.models.english_counts[self.models.english.id(word.lower())] >= _COMMON)


def _partner(line: Line, mark: Mark | None, marks: Mapping[int, Mark]) -> int | None:
    start = None if mark is None or mark.partner is None else line.marks[mark.partner].start
    return start if start in marks else None


def _add_aside(found: Units, aside: Aside) -> None:
    """A lone one is a wall, as a line break is. So is the place between `</li>` and `<li>`."""
    t = aside.tokens.start
    closes = any(a.tokens.stop == t and not a.opens for a in found.asides[-1:])
    if aside.partner is None or (aside.opens and closes and not found.line.spaced[t]):
        found.walls.add(len(found.units))
    if aside.partner is not None:  # the space inside a pair is as it came
        before, after = aside.spacing
        inner = found.line.spaced[aside.tokens.stop if aside.opens else t]
        aside = aside._replace(
            spacing=Spacing(before, inner) if aside.opens else Spacing(inner, after)
        )
    found.asides.append(aside)
