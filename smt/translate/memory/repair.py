"""Repair a near match: keep its English, and search only for what differs.

After Koehn and Senellart (2010). The links show which English belonged to the French that changed.
That English is a gap, and constraints hold the search to the approved words around each gap.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple

import numpy as np

from smt.base.arrays import Array
from smt.search.constraints import Constraint, Rendering
from smt.text.detokenize import Spacing, clings
from smt.text.normalize import normalize
from smt.translate.inline_marks import places_of
from smt.translate.memory.links import CONTENT, LinkedPair
from smt.translate.source import SourceSentence
from smt.translate.synthesis import TargetSentence

# With less of the sentence in common, the search does better alone. A change of grammar, such as
# of person or tense, tends to reach English words that are not linked to it.
_LEAST_KEPT, _LEAST_KEPT_IF_GRAMMAR = 0.7, 0.88
_GRAMMAR = "PRON", "AUX", "SCONJ"
_CONTEXT = 4  # English words after a gap that the language model can tell from others
_AFTER_AN = re.compile(r"(?i)(?!eu|on[ec]|uni[^mn]|u[rst][aeiu])[aeiou]|ho(?:ur|n[eo])|8|1[18]\b")
_ATOM = re.compile(r"\w+(?:[.,:]\d+)*")

Placed = list[tuple[list[int], Constraint]]  # each with its columns of the edit script


class Word(NamedTuple):
    """An English token, with the space before it and the French tokens behind it."""

    space: str
    text: str
    french: Sequence[int]
    confidence: float = 1.0


class Gap(NamedTuple):
    english: range  # the approved words that go
    french: set[int]  # the tokens of the new sentence that are translated in their place


class Frame(NamedTuple):
    """The approved English, linked to the new French, and its gaps in English order."""

    words: list[Word]
    gaps: list[Gap]
    unlinked: Sequence[int] = ()  # French tokens

    def constraints(self, source: SourceSentence) -> list[Constraint]:
        """Fix each French word outside the gaps. Those beside one bring its English context."""
        gap_of = self._gap_of(source)
        edges = [0, *(i for gap in self.gaps for i in (gap.english.start, gap.english.stop)), None]
        kept = [self.words[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True)]
        # A word that gave no English is free too, since a phrase may need it, as in "l'Est".
        for j in list(gap_of):
            if j and j - 1 not in gap_of and source.tokens_of([j - 1])[0] in self.unlinked:
                gap_of[j - 1] = gap_of[j]
        found = [c for c in source.constraints if all(j in gap_of for j in c.positions)]
        for is_open, run in groupby(range(len(source.words)), gap_of.__contains__):
            first, *_, last = list(run) * 2
            chunks = dict.fromkeys(
                [gap_of.get(first - 1, -1) + 1, gap_of.get(last + 1, len(self.gaps))]
            )
            context = tuple(normalize(word.text) for k in chunks for word in kept[k])
            for j in () if is_open else range(first, last + 1):
                own = context[:_CONTEXT] * (j == first) + context[_CONTEXT:] * (j == last)
                found.append(Constraint("match", (j,), (Rendering(own),), "only", (j, j + 1)))
        return found

    def filled(self, target: TargetSentence, confidence: Sequence[float] | None) -> list[Word]:
        """The approved words, with the search's in the gaps."""
        gap_of, text = self._gap_of(target.source), target.translation.text
        derivation = target.derivation
        owner = {i: gap_of.get(j) for j, _, own, _ in derivation.steps for i in own}
        owner |= {i: gap_of[j] for j, i in derivation.links if j in gap_of}
        fillings, done = [list[Word]() for _ in self.gaps], 0
        places = places_of(text, target.translation.english)
        for i, (token, (start, end)) in enumerate(zip(target.tokens, places, strict=True)):
            if (k := owner[token.words.start]) is not None:
                p = confidence[i] if confidence else 1.0
                fillings[k].append(Word(text[done:start], text[start:end], token.french, p))
            done = end
        words = list(self.words)
        capitals = [word.text[0].isupper() for word in words[1:] if len(word.text) > 3]
        is_title = bool(capitals) and all(capitals)
        for gap, new in reversed(list(zip(self.gaps, fillings, strict=True))):
            old = words[gap.english.start]
            if new and old.text[0].isalnum() and not clings(new[0].text, Spacing()):
                new[0] = new[0]._replace(space=old.space)
            if new and gap.english.start and old.text.islower() and _opens(new[0], target):
                new[0] = new[0]._replace(text=new[0].text.lower())
            if new and old.text.istitle() and (is_title or _is_capitalized(new[0], target.source)):
                new[0] = new[0]._replace(text=new[0].text[:1].upper() + new[0].text[1:])
            words[(i := gap.english.start) : gap.english.stop] = new
            if 0 < i < len(words) and (article := words[i - 1]).text in ("a", "an", "A", "An"):
                words[i - 1] = article._replace(
                    text=article.text[0] + "n" * bool(_AFTER_AN.match(words[i].text))
                )
        if words and words[0].text.islower() and self.words[0].text.istitle():
            words[0] = words[0]._replace(text=words[0].text.capitalize())
        return [word for word in words if word.text]

    def _gap_of(self, source: SourceSentence) -> dict[int, int]:
        """For each word of the search that is in a gap, that gap's number."""
        number = {t: k for k, gap in enumerate(self.gaps) for t in gap.french}
        firsts = (source.tokens_of([j])[0] for j in range(len(source.words)))
        return {j: number[t] for j, t in enumerate(firsts) if t in number}


def frame_of(
    old: LinkedPair, new: SourceSentence, tokens: list[int], wrong: set[int], is_exact: bool
) -> Frame | None:
    """`tokens` are those of the new sentence to compare, and the `wrong` ones count as changed.

    It is None if too much has changed, or the links cannot separate what changed from the rest.
    """
    was, now, changed = _edit_script(old.french.tokens, new.tokens, tokens)
    links, raw, words, done = old.links[was] & (was >= 0)[:, None], old.english.raw, [], 0
    for (start, end), linked in zip(old.english.places, links.T & (now >= 0), strict=True):
        words.append(Word(raw[done:start], raw[start:end], now[linked].tolist()))
        done = end
    if is_exact:
        return Frame(words, [])

    olds, news = _columns(old.french, was), _columns(new, now)
    for columns, before, after in _respellings(olds, news, old.french.tokens, new.tokens, was, now):
        if changed[columns].any() and _substitute(words, links[columns], before, after):
            changed[columns] = False
    tags = _tags(old.french, was[changed]) | _tags(new, now[changed])
    is_one_word = changed.sum() == 1 and tags.isdisjoint(_GRAMMAR)
    least = _LEAST_KEPT if tags.isdisjoint([*_GRAMMAR, "VERB"]) else _LEAST_KEPT_IF_GRAMMAR
    if not is_one_word and (~changed).mean() < least:
        return None
    changed |= np.isin(now, list(wrong))
    if _tags(old.french, was[changed & ~links.any(axis=1)]).intersection(CONTENT):
        return None  # its English would stay behind
    size = None
    while size != (size := changed.sum()):  # widen until no link or constraint leaves a change
        for columns, constraint in olds + news:
            reach = constraint.polarity is not None  # English negates with the verb and subject
            changed[max(columns[0] - reach, 0) : columns[-1] + 1 + reach] |= changed[columns].any()
        gaps = []
        for start, end in np.flatnonzero(np.diff(changed, prepend=0, append=0)).reshape(-1, 2):
            if own := np.flatnonzero(links[start:end].any(axis=0)).tolist():
                reached = np.flatnonzero(links[:, own[0] : own[-1] + 1].any(axis=1))
                changed[reached[0] : reached[-1] + 1] = True
                gaps.append(Gap(range(own[0], own[-1] + 1), {*now[start:end].tolist()} - {-1}))
            else:  # nothing shows where it goes, so its neighbour is translated again too
                changed[start - 1 if start else min(end, len(changed) - 1)] = True
    for source, side in (old.french, was), (new, now):
        if any(t in mark.tokens for mark in source.inline_marks for t in side[changed].tolist()):
            return None
    gaps.sort(key=lambda gap: gap.english.start)
    return None if changed.mean() > 0.6 else Frame(words, gaps, now[~links.any(axis=1)].tolist())


def _edit_script(old: list[str], new: list[str], tokens: list[int]) -> Iterator[Array]:
    """For each column: its old token, its new one (or −1 for none), and whether they differ."""
    from rapidfuzz.distance.Levenshtein import opcodes

    columns = [
        (j, t, tag != "equal")
        for tag, a, b, c, d in opcodes(old, [new[t] for t in tokens]).as_list()
        for j, t in zip_longest(range(a, b), tokens[c:d], fillvalue=-1)
    ]
    return map(np.array, zip(*columns, strict=True))


def _tags(source: SourceSentence, tokens: Array) -> set[str]:
    """A finite verb counts as the auxiliary that its tense is, and so does a token with no word."""
    words = reversed(list(enumerate(source.readings)))
    tag_of = {t: w.tag for j, w in words for t in source.tokens_of([j])}
    return {tag_of.get(t, "AUX") for t in tokens.tolist() if t >= 0}


def _columns(source: SourceSentence, side: Array) -> Placed:
    """Those of each number, name, term or negation, which changes whole or not at all."""
    whole = (each for each in source.constraints if each.fixes_english or each.polarity)
    found = ((np.isin(side, source.tokens_of(each.positions)), each) for each in whole)
    return [(np.flatnonzero(own).tolist(), each) for own, each in found if own.any()]


def _respellings(
    olds: Placed, news: Placed, old: list[str], new: list[str], was: Array, now: Array
) -> Iterator[tuple[list[int], str, str]]:
    """The columns of a name's word or of a number, and the English of its old and new French."""
    for columns, after in news:
        if after.kind == "name":
            yield from (([c], old[was[c]], new[now[c]]) for c in columns if was[c] >= 0)
        for before in (each for own, each in olds if own == columns):
            for pair in zip(before.english, after.english, strict=False):
                if before.kind == after.kind == "number":
                    yield columns, pair[0].text, pair[1].text


def _substitute(words: list[Word], links: Array, old: str, new: str) -> bool:
    """Change a name, a number or a date where it stands, so that it keeps its approved style."""
    before, after = _ATOM.findall(old), _ATOM.findall(new)
    linked = np.flatnonzero(links.any(axis=0))
    changes = [(a, b) for a, b in zip(before, after, strict=False) if a != b]
    places = [[i for i in linked if words[i].text == a] for a, _ in changes]
    if _ATOM.sub("", old) != _ATOM.sub("", new) or {len(each) for each in places} != {1}:
        return False
    for (i,), (_, text) in zip(places, changes, strict=True):
        words[i] = words[i]._replace(text=text)
    return True


def _opens(word: Word, target: TargetSentence) -> bool:
    """Whether a word has a capital only because the search put it first."""
    is_first = word.text == target.tokens[0].text != "I"
    return is_first and word.text.istitle() and not _is_capitalized(word, target.source)


def _is_capitalized(word: Word, source: SourceSentence) -> bool:
    return any(t and source.tokens[t][0].isupper() for t in word.french)
