"""What the memory does for one sentence: before the search, and with the search's result."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from smt.confidence import DOUBTFUL_WORD
from smt.languages.line import read_line
from smt.search.constraints import Constraint
from smt.text.detokenize import Spacing
from smt.text.normalize import key_of
from smt.text.segment import UNSHOWN, Approved, MarkedText, anchors
from smt.translate.analysis import Analyzer
from smt.translate.inline_marks import Origin, place_inline_marks, with_anchors, with_marked_ne
from smt.translate.memory import phrases
from smt.translate.memory.index import Memory, Pair
from smt.translate.memory.links import LinkedPair, linked, word_marks
from smt.translate.memory.repair import Frame, Word, frame_of
from smt.translate.source import SourceSentence
from smt.translate.synthesis import TargetSentence
from smt.translate.translation import Translation
from smt.translate.units import InlineMark

_KEPT_PAIRS = 5_000  # whose phrases stay extracted


class Recalled(NamedTuple):
    source: SourceSentence
    to_search: SourceSentence  # with the memory's constraints
    match: float | None = None
    pair: Pair | None = None
    frame: Frame | None = None  # if the pair's English is to be used
    marks: Sequence[InlineMark] = ()  # to be put into it

    @property
    def is_exact(self) -> bool:
        return self.match == 1 and self.frame is not None

    def finished(
        self, targets: list[TargetSentence], found: list[Translation], blank: Translation
    ) -> list[Translation]:
        """The n-best list. `blank` has the score and confidence for an exact match."""
        found = [replace(each, match=self.match, match_pair=self.pair) for each in found]
        if self.frame is None:
            return found
        if self.is_exact:
            found.insert(0, self._written(self.frame.words, replace(blank, from_memory=True)))
        else:
            found = [
                self._written(self.frame.filled(target, each.word_confidence), each)
                for target, each in zip(targets, found, strict=False)
            ]
        distinct: dict[str, Translation] = {}
        for each in found:
            distinct.setdefault(each.text.lower(), each)
        return list(distinct.values())

    def _written(self, words: list[Word], base: Translation) -> Translation:
        source, raw = self.source, self.source.line.raw
        words, misplaced = _with_marks(source, words, self.marks)
        text, tokens = "".join(w.space + w.text for w in words).strip(), [w.text for w in words]
        if anchors(raw):
            text = with_anchors(raw, source.line.places, text, tokens, _origins(source, words))
        # The search's warnings count only for the words in the gaps.
        gaps = self.frame.gaps if self.frame else []
        kept = {*source.tokens} - {source.tokens[t] for gap in gaps for t in gap.french}
        warnings = [
            *(each for each in base.warnings if not any(f'"{word}"' in each for word in kept)),
            *(f"{m.text} may not be around the right words" for m in misplaced),
        ]
        for term in _broken_terms(source, text):
            own = dict.fromkeys(source.tokens[t] for t in source.tokens_of(term.positions))
            french, english = " ".join(own), term.english[0].text
            warnings.append(
                f'the memory\'s translation lacks the glossary\'s "{english}" for "{french}"'
            )
        doubts, is_rated = [w.confidence for w in words], base.confidence is not None
        confidence = round(min(sum(doubts) / (len(doubts) or 1), self.match or 0), 4)
        return replace(
            base,
            text=Approved(text, anchors(text)) if self.is_exact else text,
            english=tokens,
            links=sorted({(t, i) for i, word in enumerate(words) for t in word.french}),
            segments=[len(source.tokens)],
            swaps=[],
            warnings=warnings,
            confidence=confidence if is_rated else None,
            word_confidence=doubts if is_rated else None,
            to_check=bool(warnings) or min(doubts, default=1) < DOUBTFUL_WORD,
            match=self.match,
            match_pair=self.pair,
            _trail=(),
        )


class Recaller:
    """A memory, as one translator's analysis sees it."""

    def __init__(self, memory: Memory, analyzer: Analyzer) -> None:
        self.memory, self._analyzer, self._models = memory, analyzer, analyzer.models
        self._extracted: dict[Pair, phrases.Phrases] = {}

    def recall(self, source: SourceSentence) -> Recalled:
        raw = source.line.raw
        # A stored sentence may lack the tags of this one, and placeholders that show no text.
        hidden = [t for t in word_marks(source.line).values() if source.tokens[t] == UNSHOWN]
        loose = [InlineMark(range(t, t + 1), UNSHOWN, Spacing(), None) for t in hidden]
        marks = sorted(source.inline_marks + loose, key=lambda mark: mark.tokens.start)
        texts = dict.fromkeys([str(raw), _without(source, marks)])
        matches = filter(None, map(self.memory.match, texts))
        match, pair = max(matches, key=lambda each: each[0], default=(None, None))
        frame = None
        if pair:
            french, english = (_with_word_marks(side, raw) for side in pair)
            (old,) = self._linked([(french, english)])
            marks = loose if old.french.inline_marks else marks
            frame = _frame(old, source, marks, match == 1)
        if frame and match == 1:
            return Recalled(source, source, match, pair, frame, marks)
        is_searched = self.memory.path and (frame is None or frame.gaps)
        related = self._phrases(self.memory.related(raw) if is_searched else [])
        learned = phrases.offered(source, related, self._models)
        to_search = replace(source, constraints=[*source.constraints, *learned])
        if frame:  # the marks are put in afterwards
            constraints, (ids, _, columns) = frame.constraints(to_search), source.sentence
            sentence = self._analyzer.decoder.sentence(ids, columns, constraints)
            line = source.line._replace(raw=str(raw))
            to_search = replace(
                source, line=line, inline_marks=[], constraints=constraints, sentence=sentence
            )
        return Recalled(source, to_search, match, pair, frame, marks)

    def _phrases(self, pairs: list[Pair]) -> list[phrases.Phrases]:
        if len(kept := self._extracted) > _KEPT_PAIRS:
            self._extracted = {}
        new = [pair for pair in dict.fromkeys(pairs) if pair not in kept]
        for pair, own in zip(new, self._linked(new), strict=True):
            kept[pair] = phrases.extracted(own, self._models.target)
        return [kept[pair] for pair in pairs]

    def _linked(self, pairs: list[Pair]) -> Iterator[LinkedPair]:
        models, tokenized = self._models, self._analyzer.reader.tokenized
        sources = self._analyzer.analyze((1, french) for french, _ in pairs) if pairs else []
        for source, (_, english) in zip(sources, pairs, strict=True):
            code = models.target.code
            line = read_line(english, code, code, models.folder.tokenization, tokenized)
            yield linked(models, source, line)


def _frame(
    old: LinkedPair, new: SourceSentence, marks: list[InlineMark], is_exact: bool
) -> Frame | None:
    """None if the pair's English cannot be used, as when it lacks a placeholder."""
    marked = {t for mark in marks for t in mark.tokens}
    tokens = [t for t in range(len(new.tokens)) if t not in marked]
    wrong = {t for c in _broken_terms(new, old.english.raw) for t in new.tokens_of(c.positions)}
    frame = frame_of(old, new, tokens, wrong, is_exact) if old.english.tokens else None
    if frame is None:
        return None
    gone = {i for gap in frame.gaps for i in gap.english}
    kept = [(w.french, w.text) for i, w in enumerate(frame.words) if i not in gone]
    placed = marked.union(*(gap.french for gap in frame.gaps))
    words = word_marks(new.line).values()
    return frame if all(t in placed or ([t], new.tokens[t]) in kept for t in words) else None


def _broken_terms(source: SourceSentence, english: str) -> Iterator[Constraint]:
    """The glossary's terms whose English is missing. An ending, as a plural has, may follow one."""
    said = f" {key_of(english).lower()}"
    for term in (each for each in source.constraints if each.kind == "term"):
        if not any(f" {key_of(each.text).lower()}" in said for each in term.english):
            yield term


def _without(source: SourceSentence, marks: list[InlineMark]) -> str:
    text, places = str(source.line.raw), source.line.places
    for mark in reversed(marks):
        text = f"{text[: places[mark.tokens[0]][0]]} {text[places[mark.tokens[-1]][1] :]}"
    return text


def _with_word_marks(text: str, french: str) -> str:
    """A stored sentence, with the anchors of those placeholders of the French that it has too."""
    found, rest = [], text
    for each in sorted(anchors(french), key=lambda each: each.start - each.end):  # longest first
        word = french[each.start : each.end]
        if word and (start := rest.find(word)) >= 0:
            found.append(each._replace(start=start, end=start + len(word)))
            rest = rest.replace(word, "\0" * len(word), 1)
    return MarkedText(text, sorted(found))


def _origins(source: SourceSentence, words: list[Word]) -> list[Origin]:
    """A word with no link lies within a pair of marks only if both its neighbours do."""
    origins = []
    for i, word in enumerate(words):
        sides = words[i:], words[i::-1]
        near = [t for side in sides for t in next((w.french for w in side if w.french), ())] or [0]
        origins.append((min(near), max(near)) if word.french else (max(near), min(near)))
    return with_marked_ne(source, origins)


def _with_marks(
    source: SourceSentence, words: list[Word], marks: Sequence[InlineMark]
) -> tuple[list[Word], list[InlineMark]]:
    """The words with the marks among them, spaced as in the French, and the misplaced marks."""
    placed, misplaced = place_inline_marks(marks, _origins(source, words)) if marks else ([], [])
    words, spaced = [*words, Word("", "", ())], [*source.line.spaced, False]
    for n, (i, mark) in enumerate(placed):
        following, space = words[i + n], " " * spaced[mark.tokens.start]
        if mark.opens or i == 0:
            space = following.space
            following = following._replace(space=" " * spaced[mark.tokens.stop])
        words[i + n : i + n + 1] = Word(space, mark.text, mark.tokens), following
    return words[:-1], misplaced
