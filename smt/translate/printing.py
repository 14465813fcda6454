"""A derivation's words as they are printed. The search saw stand-ins for some rules' English."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from smt.search.constraints import Rule
from smt.search.derivation import Derivation
from smt.text.detokenize import Spacing
from smt.translate.source import SourceSentence


class Token(NamedTuple):
    text: str
    words: range  # the derivation's words that it prints; none for a tag or the like
    french: Sequence[int]  # the tokens that it is linked to
    spacing: Spacing = Spacing()


def as_printed(source: SourceSentence, derivation: Derivation) -> list[str]:
    """The English with each span's own spelling in place of its stand-in."""
    words = list(derivation.english)
    for own, (_, rendering) in rule_positions(source, derivation):
        words[own.start : own.stop] = rendering.printed or words[own.start : own.stop]
    return words


def rule_positions(source: SourceSentence, derivation: Derivation) -> list[tuple[range, Rule]]:
    """Where each rule's English stands. The last comes first, so that each can be replaced."""
    return sorted(_rule_positions(source, derivation), key=lambda each: -each[0].start)


def _rule_positions(source: SourceSentence, derivation: Derivation) -> Iterator[tuple[range, Rule]]:
    """A rule's English is an option of its own, or lies inside one of the models'."""
    required: dict[int, list[Rule]] = {}
    for each in source.rules:
        if each.constraint.fixes_english:
            required.setdefault(each.constraint.start, []).append(each)
    for start, end, own, rule in derivation.steps:
        if rule and rule.constraint.kind == "term":  # which may have been inflected since
            words = tuple(derivation.english[own.start : own.stop])
            forms = (each for each in rule.constraint.english if each.words == words)
            rule = rule._replace(rendering=next(forms, rule.rendering))
        if rule:
            yield own, rule
            continue
        free = set(own)
        for j in range(start, end) if required else ():
            places = [
                (words, each)
                for each in required.get(j, ())
                for words in (range(i, i + len(each.rendering.words)) for i in own)
                if free.issuperset(words)
                and derivation.english[words.start : words.stop]
                == [w.lower() for w in each.rendering.words]
            ]
            if places:
                free -= set(places[0][0])
                yield places[0]


def printed(source: SourceSentence, words: range, rule: Rule) -> Iterator[Token]:
    constraint, rendering = rule
    texts = rendering.printed or rendering.words
    units = [source.units[source.origin[j]] for j in constraint.positions]
    for k, text in enumerate(texts):
        inner = True if rendering.printed else None  # a span's own spaces stay
        before = constraint.spacing.before if k == 0 else inner
        spacing = Spacing(before, constraint.spacing.after if k == len(texts) - 1 else inner)
        if constraint.is_copy:
            spacing = spacing._replace(after=False) if text == "L'" else spacing
            yield Token(text, words[k : k + 1], units[k], spacing)
        else:
            yield Token(text, words, [t for unit in units for t in unit], spacing)
