"""Explanations as printed text, and the wording that their page shares."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest

from smt.explain.records import Choices
from smt.explain.rivals import PhraseChoice, Rival, in_plain_words
from smt.translate.translation import Translation

LEGEND = "A margin is what the whole translation's score would lose with the rival in that place."
_WIDTH = 110
_ROWS = 16  # a sentence of few phrases shows more rivals of each
_COLUMNS = 32, 14  # the most for a pair, and for a rival


def memory_note(t: Translation) -> str:
    if t.from_memory or not (t.match and t.match_pair):
        return "From the translation memory, as its translator wrote it." * t.from_memory
    return f"A match of {t.match:.0%} in the translation memory: {' → '.join(t.match_pair)}"


def printed(explanation: Choices) -> str:
    t = explanation.translation
    if t.from_memory:
        return f"{t.text}\n  {memory_note(t)}"
    segments = (" ".join(t.french[a:b]) for a, b in pairwise([0, *t.segments]))
    lines = [t.text, f"  French: {' ||| '.join(segments)}"]
    lines += [f"  {note}" for note in grammar_notes(explanation)]
    if t.match:
        lines.append(f"  {memory_note(t)}")
    for swap in t.swaps:
        phrase = " ".join(t.french[swap.position : swap.position + 3])
        outcome = "swapped" if swap.made else "kept"
        lines.append(f"  {phrase}: p(interchange) = {swap.probability:.3f}, {outcome}")
    if t.unknown:
        lines.append(f"  Unknown: {' '.join(t.unknown)}")
    if "phrases" in explanation.weights and explanation.phrases:
        lines += [*_phrases(explanation.phrases), *_score_in_brief(explanation)]
    else:
        lines += [*_words(explanation), *_phrases(explanation.phrases), *_score(explanation)]
    return "\n".join(lines)


def grammar_notes(explanation: Choices) -> Iterator[str]:
    """What analysis made of the French, its likely order, and what synthesis changed."""
    if explanation.regular:
        yield f"Regular French: {' '.join(explanation.regular)}"
    for left, right, p in explanation.inversions:
        yield f"Likelier order: {right} before {left}, p = {p:.3f}"
    for each in explanation.inflections:
        yield f"Inflected: {each.was} → {each.word}, p = {each.probability:.3f}"


def nearest(phrases: Sequence[PhraseChoice], room: int) -> list[list[Rival]]:
    """Up to three rivals of each phrase: the nearest, and more if all fit in so many rows."""
    fitting = [n for n in (1, 2, 3) if sum(len(each.rivals[:n]) or 1 for each in phrases) <= room]
    return [each.rivals[: max(fitting, default=1)] for each in phrases]


def decided(rival: Rival, room: int = _WIDTH) -> str:
    """The strongest reason on the winner's side, and the next two on either, as far as they fit."""
    ranked = sorted(rival.reasons.items(), key=lambda item: -abs(item[1]))
    terms = [(term * rival.margin > 0, f"{reason} {term:+.2f}") for reason, term in ranked]
    first = next((each for each in terms if each[0]), None)
    if first is None or abs(rival.margin) < 0.005:
        return "a tie"
    others = [each for each in terms if each != first and not each[1].endswith("0.00")]
    text = first[1]
    for n in 1, 2:
        sides = ([t for wins, t in (first, *others[:n]) if wins == side] for side in (True, False))
        longer = "; despite ".join(", ".join(side) for side in sides if side)
        text = longer if len(longer) <= room else text
    return text


def spelled(words: Sequence[str]) -> str:
    return " ".join(words) or "(nothing)"


def _phrases(phrases: Sequence[PhraseChoice]) -> Iterator[str]:
    """A row for each rival. What is too long for its column ends the line."""
    if not phrases:
        return
    rows: list[tuple[str, Rival | None]] = []
    for phrase, rivals in zip(phrases, nearest(phrases, _ROWS), strict=True):
        rows += zip_longest([f"{spelled(phrase.french)} → {spelled(phrase.english)}"], rivals)
    cells = [("French → English", "Rival")]
    cells += [(pair or "", spelled(rival.english) if rival else "none") for pair, rival in rows]
    widths = [max(len(row[k]) for row in cells if len(row[k]) <= _COLUMNS[k]) for k in (0, 1)]
    room = _WIDTH - sum(widths) - 14
    ends = ["Margin  What decided"]
    ends += [f"{r.margin:+6.2f}  {decided(r, room)}" if r else "" for _, r in rows]
    for row, end in zip(cells, ends, strict=True):
        line, column = "  ", 2
        for text, width in zip(row, widths, strict=True):
            line, column = line + text, column + width + 2
            if len(text) > width:
                yield line
                line = ""
            line = line.ljust(column)
        yield from filter(None, [f"{line}{end}".rstrip()])
    yield f"  {LEGEND}"


def _words(explanation: Choices) -> Iterator[str]:
    t, width = explanation.translation, max(map(len, explanation.translation.english), default=0)
    for word in explanation.words:
        context = f"  (context {word.context:+.2f})" if word.context else ""
        yield f"  {word.english:<{width}}  <- {' '.join(word.french) or '(inserted)'}{context}"
        for each in word.own_features:
            yield f"  {'':<{width}}       {each.weight:+.2f} {each.french} if {each.condition}"
    linked = {j for j, _ in t.links}
    if dropped := [word for j, word in enumerate(t.french) if j not in linked]:
        yield f"  {'NULL':<{width}}  <- {' '.join(dropped)}"


def _score(explanation: Choices) -> Iterator[str]:
    yield f"  Score {explanation.translation.score:.3f} = Σ weight × value"
    for name, value in explanation.translation.features.items():
        if value:
            weight, meaning = explanation.weights[name], explanation.meanings.get(name, "")
            yield f"    {name:<17}{weight:7.3f} × {value:9.3f} = {weight * value:9.3f}  {meaning}"


def _score_in_brief(explanation: Choices) -> list[str]:
    t = explanation.translation
    terms = {name: explanation.weights[name] * value for name, value in t.features.items() if value}
    sums = in_plain_words(terms, explanation.meanings)
    parts = ", ".join(f"{meaning} {term:+.2f}" for meaning, term in sums.items())
    line = f"Score {t.score:.2f}: {parts}"
    return textwrap.wrap(
        line, _WIDTH, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False
    )
