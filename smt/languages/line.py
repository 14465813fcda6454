"""One pass over a raw line: its tokens, the spans that rules translate or copy, and its marks."""

import html
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import regex

from smt.languages.marks import EMPHASIS, LIST_MARK, Candidate, Delimiter, pair_marks, single_marks
from smt.languages.meaning import Found, Kind
from smt.languages.record import Rules, rules_for
from smt.languages.verbatim import TAKEN, find_codes, find_verbatim, stands_for_a_number
from smt.text.detokenize import Spacing
from smt.text.normalize import normalize, with_origin
from smt.text.patterns import lazy_pattern
from smt.text.segment import anchors
from smt.text.sentences import Units, sentence_spans
from smt.text.tokenize import NEWEST, THOUSANDS, Place, Tokens, offsets_of, places_in, tokenize

_UNSEEN = ("tag", "emoji")  # spans that the models do not see
_WALLS = ("line", "half")
_LETTER_ENTITY = lazy_pattern(r"(?<=\p{L})&#?\w{2,8};|&#?\w{2,8};(?=\p{L})")
_WORD = lazy_pattern(r"\p{L}{2,}")
_STRAIGHT_QUOTES = str.maketrans("«»“”„", '"""""')


class Span(NamedTuple):
    """The tokens `start:end`, which go through the search as one unit."""

    start: int
    end: int
    kind: Kind
    renderings: tuple[str, ...]  # as they are to be printed; all are right, the first most usual
    source_stand_in: str  # a common word of its kind; empty if the models should not see it
    target_stand_in: tuple[str, ...]
    certain: bool  # or else only offered, beside the models' own options
    is_copy: bool
    spacing: Spacing
    warning: str  # for the user, if its meaning is a guess


class Line(NamedTuple):
    """No two spans overlap. A mark is outside all spans, or is a span of the kind `tag`."""

    raw: str
    tokens: Tokens  # an inclusive form is its plain word
    spaced: list[bool]  # whether a space stood before each
    places: list[Place]  # as `tokens.offsets`, with any invisible marks after, and no overlaps
    spans: list[Span]
    marks: list[Delimiter]
    in_capitals: bool
    walls: list[int]  # the tokens that follow a line break or the like, which no word moves past


def read_line(
    raw: str,
    source: str = "fr",
    target: str = "en",
    tokenization: int = NEWEST,
    tokenized: bool = False,
) -> Line:
    """The tokens are those of `tokenize()`, cut again at the spans' edges, unless `tokenized`."""
    reader, writer = rules_for(source), rules_for(target)
    text, origin = with_origin(raw, source, tokenization)
    # Each word mark of a segment is masked as one character, so that no rule reads its text.
    words = {each.start: each for each in anchors(raw) if each.start < each.end}
    masks = [(bisect_left(origin, a), bisect_left(origin, b), TAKEN) for a, b, *_ in words.values()]
    text, origin = _respelled(text, origin, masks)
    if not tokenized:
        text, origin = _respelled(text, origin, _letter_entities(text, source))
        text, origin = _respelled(text, origin, _outside_copies(text, reader))
    found, listed = _find(text, reader, writer)
    masked = [bisect_left(origin, start) for start in words]
    found += [Found(at, at + 1, "placeholder") for at in masked]
    found.sort(key=lambda each: each.start)
    if tokenized:
        tokens: list[str] = tokenize(raw, None)
        offsets = list(places_in(raw, tokens))
        places = [(bisect_left(origin, a), bisect_left(origin, b)) for a, b in offsets]
    else:
        tokens, places = _cut(text, [*listed, *(each[:2] for each in found)], source, tokenization)
        offsets = offsets_of(places, raw, text, origin)
    first = {start: j for j, (start, _) in enumerate(places)}
    last = {end: j + 1 for j, (_, end) in enumerate(places)}
    padded = f" {text}\n"

    def candidate(start: int, end: int, copied: str, is_list_mark: bool = False) -> Candidate:
        around = raw[origin[start]], padded[start], padded[end + 1]
        return Candidate(first[start], last[end], copied, *around, is_list_mark)

    spans = []
    marks = [candidate(a, b, text[a:b], True) for a, b in listed if a in first and b in last]
    for each in found:
        start, end = each.start, each.end
        if start in first and end in last:
            copied = raw[origin[start] : origin[end]].rstrip("\u200b\u200e\u200f\ufeff")
            spacing = _spacing(each, padded[start], padded[end + 1])
            is_count = each.kind == "placeholder" and stands_for_a_number(copied)
            if word := words.get(origin[start]):
                tokens[first[start]] = copied = raw[word.start : word.end]
                is_count = word.kind == "number" or stands_for_a_number(copied)
            own = range(first[start], last[end])
            spans.append(_span(each, own, copied, is_count, spacing, reader, writer))
            if each.kind == "tag":
                marks.append(candidate(start, end, copied))
    taken = {j for span in spans for j in range(span.start, span.end)}
    taken.update(j for mark in marks for j in range(mark.start, mark.end))
    marks += [
        candidate(*places[j], mark)
        for j, token in enumerate(tokens)
        if (mark := token.translate(_STRAIGHT_QUOTES) if tokenized else token)
        in single_marks(source)
        and j not in taken
    ]
    paired = pair_marks(sorted(marks))
    spacings = {mark.start: mark.spacing for mark in paired}
    prose = " ".join(token for j, token in enumerate(tokens) if j not in taken)
    starts = [origin[start] for start, _ in places]
    return Line(
        raw,
        Tokens.placed(tokens, raw, offsets),
        [start > 0 and text[start - 1] == " " for start, _ in places],
        [(origin[start], origin[end]) for start, end in places],
        [span._replace(spacing=spacings.get(span.start, span.spacing)) for span in spans],
        paired,
        prose.isupper() and bool(_WORD.search(prose)),
        [bisect_left(starts, each.start) for each in anchors(raw) if each.kind in _WALLS],
    )


def split_line(
    raw: str,
    source: str,
    target: str,
    tokenization: int,
    tokenized: bool = False,
    units: Units = None,
) -> list[str]:
    """A line's sentences. No span is cut, and a text with anchors is one sentence already."""
    if anchors(raw) or len(ends := [end for _, end in sentence_spans(raw, source, units)]) < 2:
        return [raw]
    line = read_line(raw, source, target, tokenization, tokenized)
    spans = (range(line.places[s.start][0], line.places[s.end - 1][1]) for s in line.spans)
    inside = {at for span in spans for at in span}
    cuts = [0, *(end for end in ends[:-1] if end not in inside), len(raw)]
    return [raw[a:b].strip() for a, b in pairwise(cuts)]


def _letter_entities(text: str, language: str) -> Iterator[tuple[int, int, str]]:
    """`caf&eacute;` and `l&#39;eau` are words to translate."""
    for match in _LETTER_ENTITY.finditer(text) if "&" in text else ():
        letter = normalize(html.unescape(match[0]), language)
        if letter.isalpha() or (letter == "'" and text[match.start() - 1].isalpha()):
            yield *match.span(), letter


def _outside_copies(text: str, reader: Rules) -> list[tuple[int, int, str]]:
    if not (changes := list(reader.respellings(text))):
        return []
    masked = _masked(text, find_verbatim(text))
    return [change for change in changes if TAKEN not in masked[change[0] : change[1]]]


def _respelled(
    text: str, origin: Sequence[int], changes: Iterable[tuple[int, int, str]]
) -> tuple[str, Sequence[int]]:
    pieces: list[str] = []
    moved: list[int] = []
    done = 0
    for start, end, new in changes:
        pieces += text[done:start], new
        moved += [*origin[done:start], *[origin[start]] * len(new)]
        done = end
    return ("".join([*pieces, text[done:]]), [*moved, *origin[done:]]) if done else (text, origin)


def _find(text: str, reader: Rules, writer: Rules) -> tuple[list[Found], list[Place]]:
    """The spans, and the list mark if there is one. Each finder gets what is left."""
    item = LIST_MARK.match(text)
    listed = [item.span(item.lastindex or 0)] if item else []
    text = _masked(text, listed)
    found: list[Found] = []
    codes = partial(find_codes, has_read_numbers=bool(reader.find and writer.write))
    for find in (find_verbatim, _emphasis, partial(_numbers, reader, writer), codes):
        if more := list(find(text)):
            found += more
            text = _masked(text, more)
    return found, listed


def _numbers(reader: Rules, writer: Rules, text: str) -> Iterator[Found]:
    """Numbers, dates and so on. If the target has no rules, any with words go to the models."""
    for found in reader.find(text) if reader.find else ():
        copied = text[found.start : found.end]
        if writer.write or not (found.meaning and any(map(str.isalpha, copied))):
            yield found


def _emphasis(text: str) -> Iterator[Found]:
    if "*" in text or "_" in text or "~~" in text:
        yield from (Found(*match.span(), "tag") for match in EMPHASIS.finditer(text))
    if "![" in text:
        yield from (Found(*match.span(), "tag") for match in regex.finditer(r"!\[", text))


def _masked(text: str, places: Iterable[Place | Found]) -> str:
    characters = list(text)
    for place in places:
        characters[place[0] : place[1]] = TAKEN * (place[1] - place[0])
    return "".join(characters)


def _cut(
    text: str, spans: Sequence[Place], language: str, tokenization: int
) -> tuple[list[str], list[Place]]:
    """Tokenize, cut at the spans' edges, and tokenize the pieces again, as `_l'eau_` needs."""
    whole = tokenize(text, language, tokenization)
    places = list(places_in(text, whole))
    edges = sorted({edge for span in spans for edge in span}.difference(*zip(*places, strict=True)))
    if not edges:
        return whole, places
    masked = _masked(text, spans)
    tokens: list[str] = []
    cut: list[Place] = []
    for token, (start, end) in zip(whole, places, strict=True):
        inner = edges[bisect_left(edges, start) : bisect_left(edges, end)]
        for a, b in pairwise([start, *inner, end]):
            parts = [text[a:b].strip().replace(" ", THOUSANDS) if inner else token]
            if inner and masked[a] != TAKEN:
                parts = tokenize(text[a:b], language, tokenization)
            tokens += parts
            cut += [(a + c, a + d) for c, d in places_in(text[a:b], parts)]
    return tokens, cut


def _spacing(found: Found, before: str, after: str) -> Spacing:
    """An entity or a placeholder that was written against a word stays against one."""
    if found.kind not in ("entity", "placeholder"):
        return Spacing()
    return Spacing(False if before.isalnum() else None, False if after.isalnum() else None)


def _span(
    found: Found,
    tokens: range,
    copied: str,
    is_count: bool,
    spacing: Spacing,
    reader: Rules,
    writer: Rules,
) -> Span:
    kind, certain = found.kind, found.certain
    written = writer.write(found.meaning) if found.meaning and writer.write else ()
    if found.meaning and not written:
        certain = copied.isdigit()  # nothing says how the target writes it
    like = "number" if is_count else kind
    seen = "" if kind in _UNSEEN else "2"  # all languages have digits
    if copied in ("&nbsp;", "\\n", "\\t", "\\r"):
        like, seen = "tag", ""
    source, _ = reader.stand_ins.get(like, (seen, seen))
    _, target = writer.stand_ins.get(like, (seen, seen))
    return Span(
        tokens.start,
        tokens.stop,
        kind,
        tuple(dict.fromkeys(written or [copied])),
        source,
        tuple(target.split()),
        certain,
        not written,
        spacing,
        found.warning,
    )
