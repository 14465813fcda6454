"""The delimiters typed in a line: brackets, quotes, tags and emphasis, and how they pair."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Literal, NamedTuple

from smt.languages.record import has_rules
from smt.text.detokenize import Spacing

Role = Literal["open", "close", "unpaired", "kept"]

_OPENS, _CLOSES = Spacing(None, False), Spacing(False, None)
_BRACKETS = {")": "(", "]": "[", "}": "{", "）": "（", "」": "「", "』": "『", "》": "《"}
_OPENING_BRACKETS = frozenset(_BRACKETS.values())
_KEPT = frozenset([*":/\\|–—―-•→←=+&×÷<>*~©®™§", "--", "---", "||"])
_TAG = re.compile(r"[<\[](/?)([\w:.-]+)")
_VOID = frozenset(["br", "hr", "img", "input", "wbr", "meta", "link"])
_EMPHASIS = re.compile(r"\*{1,3}|_{1,3}|~~")
LIST_MARK = re.compile(
    r" *(?:(#{1,6}|>+|[-*+] \[[ xX]\]|[-*+–—―•◦▪‣·]|--|\d{1,2}(?:\.\d{1,2})*[.)°]"
    r"|[a-z]\.|[IVX]{1,4}\.|\(?(?:[a-zA-Z](?:\.\d+)?|[ivx]{1,5}|\d{1,2}(?:\.\d+)?)\))(?= +\S)"
    r"|([-–—•])(?=[^\W\d]))"
)
EMPHASIS = re.compile(
    r"(?<![\w*~])(?:\*{1,3}|_{1,3}|~~)(?=[^\s*_~])|(?<=[^\s*_~])(?:\*{1,3}|_{1,3}|~~)(?![\w*~])"
)
_SINGLE = _KEPT | _OPENING_BRACKETS | {*_BRACKETS, '"', "'"}


@cache
def single_marks(source: str) -> frozenset[str]:
    """The marks that are copied. In a language with no rules, a dash may be a verb (Russian)."""
    return _SINGLE if has_rules(source) else _SINGLE - {*"-–—"}


class Delimiter(NamedTuple):
    """The tokens `start:end`, to be printed as `text`."""

    start: int
    end: int
    text: str
    role: Role
    partner: int | None  # its place among the line's marks
    spacing: Spacing


class Candidate(NamedTuple):
    """A delimiter before it is paired."""

    start: int
    end: int
    text: str
    written: str  # its first character in the raw line, where a quotation mark shows its side
    before: str  # the characters around it; a space at the ends of the line
    after: str
    is_list_mark: bool = False


def pair_marks(candidates: Iterable[Candidate]) -> list[Delimiter]:
    """A mark closes the nearest open one of its family. Any opened since then stay unpaired."""
    marks: list[Delimiter] = []
    stack: list[tuple[str, int]] = []
    waiting: Counter[str] = Counter()
    for each in candidates:
        family, opens = _side(each, waiting)
        if family is None:
            marks.append(Delimiter(*each[:3], "kept", None, _kept_spacing(each)))
            continue
        role: Role = "unpaired"
        partner = None
        if opens:
            stack.append((family, len(marks)))
            waiting[family] += 1
        while not opens and partner is None and waiting[family]:
            other, place = stack.pop()
            waiting[other] -= 1
            if other == family:
                role, partner = "close", place
                marks[place] = marks[place]._replace(role="open", partner=len(marks))
        marks.append(Delimiter(*each[:3], role, partner, _spacing(each, opens)))
    return _without_apostrophes(marks)


def _side(mark: Candidate, waiting: Counter[str]) -> tuple[str | None, bool]:
    """The family that a mark pairs within, if any, and whether it opens."""
    text = mark.text
    if mark.is_list_mark:
        return None, False
    if text in _OPENING_BRACKETS or text == "![":
        return text[-1], True
    if text[0] in _BRACKETS:
        return _BRACKETS[text[0]], False
    if tag := _TAG.match(text):
        is_alone = text.endswith("/>") or tag[2].lower() in _VOID
        return None if is_alone else f"<{tag[2].lower()}", not tag[1]
    if text in "\"'":
        return _side_of_quote(mark, waiting)
    if _EMPHASIS.fullmatch(text) and not (mark.before + mark.after).isspace():
        if waiting[text] and mark.before != " ":
            return text, False
        if not mark.before.isalnum() and not mark.after.isspace():
            return text, True
    return None, False


def _side_of_quote(mark: Candidate, waiting: Counter[str]) -> tuple[str, bool]:
    """Guillemets show their side. For the others it is told by the spaces and by what is open."""
    text, hugs_next = mark.text, mark.before in " (['" and mark.after.isalnum()
    if mark.written in "«‹":
        return ("»", False) if waiting["»"] else ("«", True)
    if mark.written in "»›":
        if hugs_next and not waiting["«"]:
            return "»", True  # »as in German«
        return "«" if waiting["«"] or not waiting[text] else text, False
    if mark.written == "„" or (hugs_next and (mark.written == "“" or text == "'")):
        return text, True
    if waiting[text] or mark.written == "”":
        return text, False
    opens = mark.after.isalnum() or (mark.before in " (['" and mark.after not in ".,;)\n")
    return "«" if text == '"' and waiting["«"] and not opens else text, opens


def _spacing(mark: Candidate, opens: bool) -> Spacing:
    """A mark hugs what it holds. Inside a word, as in x<sup>2</sup>, it hugs both neighbours."""
    if opens:
        is_inside = mark.before.isalnum() and mark.text != '"' and mark.after not in ",;"
        return Spacing(False, False) if is_inside else _OPENS
    is_apart = mark.before == " " or (mark.before == "'" and mark.text[0] in "<*_")  # <b>l'</b>eau
    return Spacing(False, False) if mark.after.isalnum() and not is_apart else _CLOSES


def _kept_spacing(mark: Candidate) -> Spacing:
    if mark.text == ":":
        return Spacing(False, mark.after not in ":/=")
    return Spacing(mark.before == " ", mark.after == " ")


def _without_apostrophes(marks: Sequence[Delimiter]) -> list[Delimiter]:
    kept = [i for i, mark in enumerate(marks) if mark.text != "'" or mark.partner is not None]
    place: dict[int | None, int] = {old: new for new, old in enumerate(kept)}
    return [marks[i]._replace(partner=place.get(marks[i].partner)) for i in kept]
