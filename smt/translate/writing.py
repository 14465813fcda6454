"""From a derivation to a `Translation`: capitals, the spans' own spelling, tags and spacing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from smt.casing import Capitalizer
from smt.french.unknown import without_accents
from smt.languages.record import Follows, Rules
from smt.search.constraints import Rule
from smt.search.derivation import Derivation
from smt.search.scorer import Links
from smt.text.detokenize import Spacing, clings, join
from smt.translate.inline_marks import place_inline_marks
from smt.translate.source import Source
from smt.translate.translation import Swap, Translation


class Draft(NamedTuple):
    """A translation that is still in lower case, with stand-ins for its spans."""

    source: Source
    derivation: Derivation


class Token(NamedTuple):
    text: str
    words: range  # the derivation's words that it prints; none for a tag or the like
    french: Sequence[int]  # the tokens that it is linked to
    spacing: Spacing = Spacing()


class Written(NamedTuple):
    draft: Draft
    tokens: list[Token]
    translation: Translation


@dataclass(frozen=True)
class Writer:
    capitalizer: Capitalizer | None
    tokenized: bool
    features: dict[str, int]  # each one's place in a derivation's
    target: Rules
    follows: Follows

    def write(self, drafts: Sequence[Draft]) -> list[Written]:
        english = [draft.derivation.english for draft in drafts]
        if self.capitalizer is not None:
            english = self.capitalizer.recase_tokens(
                list(map(_lowered, drafts)), list(map(_hints, drafts))
            )
        return list(map(self._written, drafts, english))

    def text(self, draft: Draft) -> str:
        """Without the capitalizer, and quickly."""
        if not (draft.source.rules or draft.source.asides):
            tokens = [Token(word, range(0), ()) for word in draft.derivation.english]
            return self._join(self._mended(tokens, set()))
        return self._join(self.tokens(draft, draft.derivation.english)[0])

    def tokens(self, draft: Draft, cased: Sequence[str]) -> tuple[list[Token], list[str]]:
        """The English tokens as they are printed, and warnings of tags that were out of place."""
        source, derivation = draft
        french: list[list[int]] = [[] for _ in cased]
        for j, i in derivation.links:
            french[i] += source.units[source.origin[j]]
        tokens = [
            Token(new if new.lower() == old.lower() else old, range(i, i + 1), french[i])
            for i, (old, new) in enumerate(zip(derivation.english, cased, strict=True))
        ]
        exact, ruled = set[int](), set[int]()
        for words, rule in sorted(_ruled(draft), key=lambda each: -each[0].start):
            if rule.rendering.printed is not None:
                tokens[words.start : words.stop] = _printed(source, words, rule)
                exact.update(words if rule.rendering.printed else ())
                ruled.update(words)
        if self.capitalizer is not None:
            tokens = list(_with_capitals(source, derivation, tokens, exact))
        tokens = self._mended(tokens, ruled)
        return _with_asides(draft, tokens) if source.asides else (tokens, [])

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

    def _written(self, draft: Draft, cased: Sequence[str]) -> Written:
        source, derivation = draft
        tokens, warnings = self.tokens(draft, cased)
        links = sorted({(t, i) for i, token in enumerate(tokens) for t in token.french})
        values = derivation.features.tolist()
        translation = Translation(
            self._join(tokens),
            derivation.score,
            {name: values[m] for name, m in self.features.items()},
            source.tokens,
            [token.text for token in tokens],
            links,
            [source.tokens[t] for t in source.unknown],
            _segments(source),
            _swaps(source, links),
            list(dict.fromkeys([*_guesses(draft), *warnings])),
        )
        return Written(draft, tokens, translation)

    def _join(self, tokens: list[Token]) -> str:
        words = [token.text for token in tokens]
        spacing = {
            i: token.spacing for i, token in enumerate(tokens) if token.spacing != (None, None)
        }
        return " ".join(words) if self.tokenized else join(words, spacing, self.target.code)


def as_printed(draft: Draft) -> list[str]:
    """The English with each span's own spelling in place of its stand-in."""
    words = list(draft.derivation.english)
    for own, (_, rendering) in sorted(_ruled(draft), key=lambda each: -each[0].start):
        words[own.start : own.stop] = rendering.printed or words[own.start : own.stop]
    return words


def _ruled(draft: Draft) -> Iterator[tuple[range, Rule]]:
    """Where each rule's English stands, alone or inside one of the models' options."""
    source, derivation = draft
    required: dict[int, list[Rule]] = {}
    for each in source.rules:
        if each.constraint.fixes_english:
            required.setdefault(each.constraint.start, []).append(each)
    for start, end, own, rule in derivation.steps:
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


def _printed(source: Source, words: range, rule: Rule) -> Iterator[Token]:
    constraint, rendering = rule
    texts = rendering.printed or rendering.words
    units = [source.units[source.origin[j]] for j in constraint.positions]
    for k, text in enumerate(texts):
        inner = True if rendering.printed else None  # a span's own spaces stay
        before = constraint.spacing.before if k == 0 else inner
        spacing = Spacing(before, constraint.spacing.after if k == len(texts) - 1 else inner)
        if constraint.is_copy:
            yield Token(text, words[k : k + 1], units[k], spacing)
        else:
            yield Token(text, words, [t for unit in units for t in unit], spacing)


def _lowered(draft: Draft) -> list[str]:
    """A quotation that opens in lower case is no new sentence, any more than an aside is."""
    source, derivation = draft
    words = [word.lower() for word in derivation.english]
    for j, _, own, rule in derivation.steps:
        opens = rule and rule.rendering.words == ('"',) and rule.constraint.spacing.after is False
        if opens and j + 1 < len(source.words) and source.spelled[j + 1].islower():
            words[own.start] = "("
    for own, (_, rendering) in _ruled(draft) if source.rules else ():
        if rendering.printed and len(own) == 1 and words[own.start].isalpha():
            words[own.start] = "2"  # a stand-in that is a name would make its neighbours look so
    return words


def _hints(draft: Draft) -> list[str | None]:
    """For each English word that is spelled like a French name, that name's own capitals."""
    source, derivation = draft
    hints: list[str | None] = [None] * len(derivation.english)
    for j, i in derivation.links:
        if source.is_name[source.origin[j]]:
            for form in (source.spelled[j], without_accents(source.spelled[j])):
                if form.lower() == derivation.english[i].lower():
                    hints[i] = form
    return hints


def _with_capitals(
    source: Source, derivation: Derivation, tokens: list[Token], exact: set[int]
) -> Iterator[Token]:
    """The first word gets a capital, and a heading all. Units and copies stay as they are."""
    is_first = True
    for token in tokens:
        text, i = token.text, token.words.start
        opens = is_first and text.islower() and text.replace("-", "").isalpha()
        is_first = is_first and not any(map(str.isalnum, text + derivation.english[i]))
        is_word = text.replace("-", "").isalpha() and len(text) > 3 and not _is_copy(source, token)
        if (opens or source.in_capitals) and (i not in exact or is_word):
            text = text.upper() if source.in_capitals else text[0].upper() + text[1:]
        yield token._replace(text=text) if text != token.text else token


def _is_copy(source: Source, token: Token) -> bool:
    return any(source.tokens[t] == token.text for t in token.french)


def _with_asides(draft: Draft, tokens: list[Token]) -> tuple[list[Token], list[str]]:
    source, derivation = draft
    step_of = {i: (start, end) for start, end, own, _ in derivation.steps for i in own}
    sources = []
    for token in tokens:
        # A word with no link goes with the first linked word of its option.
        start, end = step_of[token.words.start]
        beside = (j for j, i in derivation.links if start <= j < end and i > token.words.start)
        own = token.french or source.units[source.origin[next(beside, end - 1)]]
        sources.append((min(own), max(own)))
    placed, failed = place_inline_marks(source.asides, sources)
    result, done = list[Token](), 0
    for i, aside in placed:
        spacing = aside.spacing
        if aside.opens and i < len(tokens) and clings(tokens[i].text, tokens[i].spacing):
            spacing = spacing._replace(before=False)
        result += [*tokens[done:i], Token(aside.text, range(0), aside.tokens, spacing)]
        done = i
    warnings = [f"{aside.text} may not be around the right words" for aside in failed]
    return result + tokens[done:], warnings


def _guesses(draft: Draft) -> Iterator[str]:
    """A copied name is no guess. Any other word that the models could not translate is."""
    source, derivation = draft
    unknown = set(source.unknown)
    for start, end, _, rule in derivation.steps:
        kind, is_copied = (rule.constraint.kind, rule.constraint.is_copy) if rule else ("", False)
        for j in range(start, end) if unknown or is_copied else ():
            u, word = source.origin[j], source.words[j]
            token = source.tokens[source.units[u][0]]
            if is_copied and not source.is_name[u] and any(map(str.isalpha, word)):
                if source.units[u][0] in unknown:
                    yield f'"{token}" is unknown, and was copied'
                elif kind == "copy":
                    yield f'"{token}" has no translation on its own, and was copied'
            elif source.units[u][0] in unknown and word != token.lower():
                read = " ".join(
                    w for w, o in zip(source.words, source.origin, strict=True) if o == u
                )
                yield f'"{token}" is unknown, and was read as "{read}"'
        if kind == "dictionary":
            yield f'"{source.spelled[start]}" was taken from the dictionary'
        if kind == "negator":
            yield f'the negation "{source.spelled[start]}" was put in by rule, perhaps out of place'


def _segments(source: Source) -> list[int]:
    """A hard swap can move words across a cut, which then falls after the later of them."""
    cuts, last, ends = set(source.sentence.segment_end.tolist()), 0, set[int]()
    for j, u in enumerate(source.origin[:-1], 1):
        last = max(last, source.units[u].stop)
        ends |= {last} if j in cuts else set()
    return sorted(ends | {len(source.tokens)} - {0})


def _swaps(source: Source, links: Links) -> list[Swap]:
    first, swaps = dict(reversed(links)), []
    for u, p in source.phrases:
        left, right = source.units[u][0], source.units[u + 2][0]
        swaps.append(Swap(left, p, {left, right} <= first.keys() and first[right] < first[left]))
    return swaps
