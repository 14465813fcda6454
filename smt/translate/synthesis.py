"""Synthesis: from a derivation to English text, with its inflections, capitals and marks."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from smt.casing import Capitalizer
from smt.inflection.model import Inflection, Inflector
from smt.languages.record import Follows, Rules
from smt.search.derivation import Derivation
from smt.search.scorer import Links
from smt.text.detokenize import join
from smt.text.segment import anchors
from smt.translate.capitals import lower_as_in_french, recased, with_capitals
from smt.translate.inflecting import inflected, verdicts_on
from smt.translate.inline_marks import origins_of, with_anchors, with_inline_marks
from smt.translate.printing import Token, printed, rule_positions
from smt.translate.source import SourceSentence
from smt.translate.spelling import with_spelling
from smt.translate.translation import Swap, Translation
from smt.translate.warnings import by_rule, guesses, losses

_FEW_GUESSES = 10  # one guess among so many words is left to confidence


class TargetSentence(NamedTuple):
    """A sentence after the search: a derivation, and the translation that it is printed as."""

    source: SourceSentence
    derivation: Derivation
    tokens: list[Token]
    translation: Translation
    inflections: Sequence[Inflection] = ()  # by the derivation's positions
    guessed: Sequence[int] = ()  # French words that were copied, or read as others
    is_faulty: bool = False  # whether its warnings flag it, whatever its confidence


@dataclass(frozen=True)
class Synthesizer:
    inflector: Inflector | None
    capitalizer: Capitalizer | None
    tokenized: bool
    features: dict[str, int]  # each one's place in a derivation's
    target: Rules
    follows: Follows
    spelling: str | None = None

    def synthesize(
        self, found: Sequence[tuple[SourceSentence, Derivation]], inflect: bool = True
    ) -> list[TargetSentence]:
        """The models that rewrite English words see the whole batch at once."""
        verdicts: list[list[Inflection]] = [[] for _ in found]
        if self.inflector and inflect:
            verdicts = verdicts_on(self.inflector, found)
            found = [(s, inflected(d, own)) for (s, d), own in zip(found, verdicts, strict=True)]
        english = [derivation.english for _, derivation in found]  # lower-case, with stand-ins
        if self.capitalizer is not None:
            english, m = recased(self.capitalizer, found), self.features.get("register")
            for (s, d), words in zip(found, english, strict=True) if self.inflector else ():
                is_everyday = m is not None and bool(d.features[m])
                lower_as_in_french(s, d, words, self.capitalizer, is_everyday)
        return [
            self._target(*each, words)._replace(inflections=own)
            for each, words, own in zip(found, english, verdicts, strict=True)
        ]

    def text(self, source: SourceSentence, derivation: Derivation) -> str:
        """The text alone, without the capitalizer. Tuning needs many, and quickly."""
        if not (source.rules or source.inline_marks):
            tokens = [Token(word, range(0), ()) for word in derivation.english]
            return self._join(self._mended(tokens, set()))
        return self._join(self.tokens(source, derivation, derivation.english)[0])

    def tokens(
        self, source: SourceSentence, derivation: Derivation, cased: Sequence[str]
    ) -> tuple[list[Token], list[str]]:
        """The English tokens as they are printed, and warnings of tags that were out of place."""
        french: list[list[int]] = [[] for _ in cased]
        for j, i in derivation.links:
            french[i] += source.units[source.origin[j]]
        tokens = [
            Token(new if new.lower() == old.lower() else old, range(i, i + 1), french[i])
            for i, (old, new) in enumerate(zip(derivation.english, cased, strict=True))
        ]
        exact, ruled = set[int](), set[int]()
        for words, rule in rule_positions(source, derivation):
            if rule.rendering.printed is not None:
                tokens[words.start : words.stop] = printed(source, words, rule)
                exact.update(words if rule.rendering.printed else ())
                ruled.update(words)
        if self.capitalizer is not None:
            tokens = list(with_capitals(source, derivation, tokens, exact))
        tokens = self._mended(tokens, ruled)
        if source.inline_marks:
            return with_inline_marks(source, derivation, tokens)
        return tokens, []

    def _mended(self, tokens: list[Token], ruled: set[int]) -> list[Token]:
        """With the target's elisions and contractions. A copy or a user's term stays as it is."""
        if self.tokenized or not self.target.mend:
            return tokens
        # The `de` of `2 millions de` is a rule's, and no copy.
        frozen = {i for i, t in enumerate(tokens) if t.words.start in ruled and t.text != "de"}
        texts = self.target.mend([token.text for token in tokens], frozen, self.follows)
        mended: list[Token] = []
        for token, text in zip(tokens, texts, strict=True):
            if text:
                mended.append(token._replace(text=text))
            else:
                last = mended[-1]
                words = range(last.words.start, token.words.stop)
                mended[-1] = last._replace(words=words, french=[*last.french, *token.french])
        return mended

    def _target(
        self, source: SourceSentence, derivation: Derivation, cased: Sequence[str]
    ) -> TargetSentence:
        tokens, warnings = self.tokens(source, derivation, cased)
        if self.spelling:
            tokens = list(with_spelling(source, derivation, tokens, self.spelling))
        text, words = self._join(tokens), [token.text for token in tokens]
        if anchors(raw := source.line.raw):
            origins = origins_of(source, derivation, tokens)
            text = with_anchors(raw, source.line.places, text, words, origins)
            for start in (anchors(raw)[a.mark].start for a in anchors(text) if a.is_misplaced):
                warnings.append(f'the formatting at "{raw[start:]:.30}" may be on the wrong words')
        links = sorted({(t, i) for i, token in enumerate(tokens) for t in token.french})
        values = derivation.features.tolist()
        guessed = dict(guesses(source, derivation))
        warnings += by_rule(source, derivation)
        if self.inflector:
            warnings += losses(source, derivation, self.inflector.paradigms)
        is_faulty = bool(warnings) or len(guessed) * _FEW_GUESSES > len(source.words)
        warnings = list(dict.fromkeys([*guessed.values(), *warnings]))
        translation = Translation(
            text,
            derivation.score,
            {name: values[m] for name, m in self.features.items()},
            source.tokens,
            words,
            links,
            [source.tokens[t] for t in source.unknown],
            _segments(source),
            _swaps(source, links),
            warnings,
            to_check=bool(warnings),
        )
        return TargetSentence(source, derivation, tokens, translation, (), [*guessed], is_faulty)

    def _join(self, tokens: list[Token]) -> str:
        words = [token.text for token in tokens]
        spacing = {i: t.spacing for i, t in enumerate(tokens) if t.spacing != (None, None)}
        return " ".join(words) if self.tokenized else join(words, spacing, self.target.code)


def _segments(source: SourceSentence) -> list[int]:
    """A hard swap can move words across a cut, which then falls after the later of them."""
    cuts, last, ends = set(source.sentence.segment_end.tolist()), 0, set[int]()
    for j, u in enumerate(source.origin[:-1], 1):
        last = max(last, source.units[u].stop)
        ends |= {last} if j in cuts else set()
    return sorted(ends | {len(source.tokens)} - {0})


def _swaps(source: SourceSentence, links: Links) -> list[Swap]:
    first, swaps = dict(reversed(links)), []
    for u, p in source.phrases:
        left, right = source.units[u][0], source.units[u + 2][0]
        swaps.append(Swap(left, p, {left, right} <= first.keys() and first[right] < first[left]))
    return swaps
