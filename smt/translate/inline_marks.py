"""Put inline marks into a translation, by its links.

A user may type them in a line, as tags, emoji or list marks, or a document gives them as anchors.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from smt.search.derivation import Derivation
from smt.text.detokenize import Spacing, clings
from smt.text.segment import Anchor, MarkedText, anchors
from smt.text.tokenize import Place
from smt.translate.printing import Token
from smt.translate.source import SourceSentence
from smt.translate.units import InlineMark

Origin = tuple[int, int]  # the first and the last French token behind an English one


class _Pair(NamedTuple):
    opening: InlineMark | None  # None for the whole line
    inside: list["_Pair | InlineMark"]


def place_inline_marks(
    marks: Sequence[InlineMark], origins: Sequence[Origin]
) -> tuple[list[tuple[int, InlineMark]], list[InlineMark]]:
    """Each mark with the English position that it goes before, in the order of printing.

    A pair goes around the words that came from between its marks, within any pair that held it.
    Also return the pairs that found no such word, or had to leave one out.
    """
    closing = {mark.partner: mark for mark in marks if mark.partner is not None}
    stack = [_Pair(None, [])]
    for mark in marks:
        if mark.opens:
            stack[-1].inside.append(pair := _Pair(mark, []))
            stack.append(pair)
        elif mark.partner is None:
            stack[-1].inside.append(mark)
        else:
            stack.pop()

    placed: list[tuple[int, InlineMark]] = []
    failed: list[InlineMark] = []
    # Work to do, last first: a mark to print, or a pair to fill between two English positions.
    work: list[tuple[int, int, _Pair | InlineMark]] = [(0, len(origins), stack[0])]
    while work:
        start, stop, item = work.pop()
        if isinstance(item, InlineMark):
            placed.append((start, item))
            continue
        ranges = []
        for each in item.inside:
            first = each if isinstance(each, InlineMark) else each.opening
            assert first is not None
            t, end = first.tokens.start, first.partner or 0
            own = [i for i in range(start, stop) if t < origins[i][1] and origins[i][0] < end]
            earlier = [i for i in range(start, stop) if origins[i][0] < t]
            before = start + len(earlier)
            if first.holds_nothing:  # as a note's call does, it follows all that it followed
                own, before = [], max(earlier, default=start - 1) + 1
            ranges.append((own[0], own[-1] + 1, t, each) if own else (before, before, t, each))
        steps: list[tuple[int, int, _Pair | InlineMark]] = []
        for low, high, t, each in sorted(ranges, key=lambda r: (r[0], r[2])):
            a, b = max(low, start), max(high, start)
            if isinstance(each, InlineMark):
                steps.append((a, a, each))
            elif each.opening:
                steps += [(a, a, each.opening), (a, b, each), (b, b, closing[t])]
                is_lost = a > low or (a == b and not each.inside)
                failed += [each.opening] * (is_lost and not each.opening.holds_nothing)
            start = b
        work += reversed(steps)
    return placed, failed


def with_inline_marks(
    source: SourceSentence, derivation: Derivation, tokens: list[Token]
) -> tuple[list[Token], list[str]]:
    placed, failed = place_inline_marks(source.inline_marks, origins_of(source, derivation, tokens))
    result, done = list[Token](), 0
    for i, mark in placed:
        spacing = mark.spacing
        if mark.opens and i < len(tokens) and clings(tokens[i].text, tokens[i].spacing):
            spacing = spacing._replace(before=False)
        result += [*tokens[done:i], Token(mark.text, range(0), mark.tokens, spacing)]
        done = i
    warnings = [f"{mark.text} may not be around the right words" for mark in failed]
    return result + tokens[done:], warnings


def origins_of(source: SourceSentence, derivation: Derivation, tokens: list[Token]) -> list[Origin]:
    step_of = {i: (start, end) for start, end, own, _ in derivation.steps for i in own}
    origins = []
    for token in tokens:
        own = token.french
        if not own:  # a word with no link goes with the next linked word of its option
            start, end = step_of[token.words.start]
            beside = (j for j, i in derivation.links if start <= j < end and i > token.words.start)
            own = source.units[source.origin[next(beside, end - 1)]]
        origins.append((min(own), max(own)))
    return with_marked_ne(source, origins)


def with_marked_ne(source: SourceSentence, origins: list[Origin]) -> list[Origin]:
    """`Ne` has no English, so marks around it alone take that of its `pas`, if that has none."""
    starts = [start for start, _ in source.line.places]
    cuts = {bisect_left(starts, each.start) for each in anchors(source.line.raw)}
    cuts.update(*((each.tokens.start, each.tokens.stop) for each in source.inline_marks))
    negators = [source.tokens_of(c.positions[-1:])[0] for c in source.constraints if c.polarity]
    for ne in (t for t in cuts if t + 1 in cuts and source.tokens[t].lower() in ("ne", "n'")):
        if (pas := min((t for t in negators if t > ne), default=ne)) not in cuts:
            origins = [(ne, ne) if each == (pas, pas) else each for each in origins]
    return origins


def with_anchors(
    french: str,
    places: Sequence[Place],
    english: str,
    tokens: Sequence[str],
    origins: Sequence[Origin],
) -> MarkedText:
    """The English with the anchors of the French. `places` has each French token's characters."""
    starts, ends = [start for start, _ in places], [end for _, end in places]
    words = {bisect_left(starts, a.start): a for a in anchors(french) if a.start < a.end}
    # Anchors are no tokens, so the tokens' positions are spread out to make room for them.
    scale, token = 2 * len(anchors(french)) + 1, 0
    position: dict[int, int] = {}
    for a in (a for a in anchors(french) if a.start == a.end):
        near = bisect_right(ends, a.start) if a.kind == "open" else bisect_left(starts, a.start)
        token = max(token, near)
        position[a.mark] = token * scale + 2 * a.mark
    marks: list[InlineMark] = []
    for n, at in position.items():
        a = anchors(french)[n]
        other = None if a.partner is None else position[a.partner]
        halves = [(at, at + 1), (at + 1, at)] if a.kind == "point" else [(at, other)]
        marks += [InlineMark(range(p, p + 1), "", Spacing(), partner) for p, partner in halves]
    spread = [((first + 1) * scale - 1, (last + 1) * scale - 1) for first, last in origins]
    placed, failed = place_inline_marks(marks, spread)

    anchor_at = {at: anchors(french)[n] for n, at in position.items()}
    before: list[list[Anchor]] = [[] for _ in range(len(tokens) + 1)]
    for i, mark in placed:
        if anchor := anchor_at.get(mark.tokens.start):
            before[i].append(anchor._replace(is_misplaced=mark in failed))
    _fill_empty_pairs(before, tokens)
    found, done = list[Anchor](), 0
    for i, (start, end) in enumerate([*places_of(english, tokens), (len(english), len(english))]):
        for a in before[i]:  # each touches the word before it, or the next if it did so in French
            if a.kind == "open" or (a.kind != "close" and french[a.start - 1 : a.start] == " "):
                done = start
            found.append(a._replace(start=done, end=done))
        word = words.get(origins[i][0]) if i < len(tokens) else None
        if word and tokens[i] == french[word.start : word.end]:
            found.append(word._replace(start=start, end=end))
        done = end
    return MarkedText(english, found)


def _fill_empty_pairs(before: list[list[Anchor]], tokens: Sequence[str]) -> None:
    """A pair that lost all its words takes a free neighbour, since an empty link is invisible."""
    for i, own in enumerate(before):
        here = {each.mark for each in own}
        inside = [each for each in own if each.partner in here]
        opens = [each for each in inside if each.kind == "open"]
        if not any(each.is_misplaced for each in opens) or inside[: len(opens)] != opens:
            continue
        if i < len(tokens) and tokens[i][0].isalnum() and own[-len(inside) :] == inside:
            before[i + 1][:0] = own[-len(opens) :]
            del own[-len(opens) :]
        elif i > 0 and tokens[i - 1][0].isalnum() and own[: len(inside)] == inside:
            before[i - 1] += opens
            del own[: len(opens)]


def places_of(text: str, tokens: Sequence[str]) -> Iterator[Place]:
    """Each token's characters. Detokenizing may have respelled a quote or dropped a stop."""
    end = 0
    for token in tokens:
        start = text.find(token, end, end + len(token) + 4)
        start, end = (end, end) if start < 0 else (start, start + len(token))
        yield start, end
