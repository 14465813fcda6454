"""Synthesis: from a derivation to English text, with its inflections, capitals and marks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import starmap
from typing import NamedTuple

from smt.casing import Capitalizer
from smt.french.unknown import without_accents
from smt.inflection.model import Inflection, Inflector, Linked
from smt.languages.record import Follows, Rules
from smt.search.constraints import Rule
from smt.search.derivation import Derivation
from smt.search.scorer import Links
from smt.text.detokenize import Spacing, clings, join
from smt.text.segment import anchors
from smt.translate.inline_marks import Origin, place_inline_marks, with_anchors, with_marked_ne
from smt.translate.source import SourceSentence
from smt.translate.spelling import COMPUTING, respelled
from smt.translate.translation import Swap, Translation
from smt.translate.warnings import by_rule, guesses, losses

_NAME_REACH = 4  # words, as in `Conseil national de la recherche`
# An ordinary word has this share of its uses in lower case: in any text, and in everyday text.
_ORDINARY = 0.5, 0.04
_INFLECTED = "tense", "gloss", "dictionary", "learned", "negator"  # kinds of constraint
_AS_SPELLED = "term", "name", "copy"
_FEW_GUESSES = 10  # one guess among so many words is left to confidence


class Token(NamedTuple):
    text: str
    words: range  # the derivation's words that it prints; none for a tag or the like
    french: Sequence[int]  # the tokens that it is linked to
    spacing: Spacing = Spacing()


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
            verdicts = self.inflector.inflect(starmap(_linked, found), starmap(_phrases, found))
            verdicts = [_free(*each, own) for each, own in zip(found, verdicts, strict=True)]
            found = [(s, _inflected(d, own)) for (s, d), own in zip(found, verdicts, strict=True)]
        english = [derivation.english for _, derivation in found]  # lower-case, with stand-ins
        if self.capitalizer is not None:
            plain = [
                _for_capitalizer(*each, words) for each, words in zip(found, english, strict=True)
            ]
            english = self.capitalizer.recase_tokens(plain, list(starmap(_hints, found)))
            for each, words in zip(found, english, strict=True) if self.inflector else ():
                m = self.features.get("register")
                least = _ORDINARY[m is not None and bool(each[1].features[m])]
                _lower_as_in_french(*each, words, self.capitalizer, least)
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
        for words, rule in sorted(
            _rule_positions(source, derivation), key=lambda each: -each[0].start
        ):
            if rule.rendering.printed is not None:
                tokens[words.start : words.stop] = _printed(source, words, rule)
                exact.update(words if rule.rendering.printed else ())
                ruled.update(words)
        if self.capitalizer is not None:
            tokens = list(_with_capitals(source, derivation, tokens, exact))
        tokens = self._mended(tokens, ruled)
        return (
            _with_inline_marks(source, derivation, tokens) if source.inline_marks else (tokens, [])
        )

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
            tokens = list(_respelled(source, derivation, tokens, self.spelling))
        text, words = self._join(tokens), [token.text for token in tokens]
        if anchors(raw := source.line.raw):
            text = with_anchors(
                raw, source.line.places, text, words, _origins(source, derivation, tokens)
            )
            for start in (
                anchors(raw)[each.mark].start for each in anchors(text) if each.is_misplaced
            ):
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
        spacing = {
            i: token.spacing for i, token in enumerate(tokens) if token.spacing != (None, None)
        }
        return " ".join(words) if self.tokenized else join(words, spacing, self.target.code)


def _linked(source: SourceSentence, derivation: Derivation) -> Linked:
    return source.readings, [word.lower() for word in derivation.english], derivation.links


def _phrases(source: SourceSentence, derivation: Derivation) -> list[set[int]]:
    """For each English word, the French of its phrase pair. A rule or a stand-in saw none."""
    same = {j for j, w in enumerate(source.readings) if w.text.lower() == source.words[j]}
    steps = (
        (set() if rule else same & {*range(a, b)}, own) for a, b, own, rule in derivation.steps
    )
    return [french for french, own in steps for _ in own]


def _free(
    source: SourceSentence, derivation: Derivation, found: list[Inflection]
) -> list[Inflection]:
    """Names, numbers and copies keep their form. A user's term may take another of its own."""
    allowed = {
        i: {each.words[k] for each in rule.constraint.english}
        if rule.constraint.kind == "term"
        else ()
        for own, rule in _rule_positions(source, derivation)
        if rule.constraint.kind not in _INFLECTED
        for k, i in enumerate(own)
    }
    return [each for each in found if each.word in allowed.get(each.position, [each.word])]


def _inflected(derivation: Derivation, inflections: list[Inflection]) -> Derivation:
    english = list(derivation.english)
    for each in inflections:
        if each.word != each.was:
            english[each.position] = each.word
    return derivation._replace(english=english)


def as_printed(source: SourceSentence, derivation: Derivation) -> list[str]:
    """The English with each span's own spelling in place of its stand-in."""
    words = list(derivation.english)
    for own, (_, rendering) in sorted(
        _rule_positions(source, derivation), key=lambda each: -each[0].start
    ):
        words[own.start : own.stop] = rendering.printed or words[own.start : own.stop]
    return words


def _rule_positions(source: SourceSentence, derivation: Derivation) -> Iterator[tuple[range, Rule]]:
    """Where each rule's English stands, alone or inside one of the models' options."""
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


def _printed(source: SourceSentence, words: range, rule: Rule) -> Iterator[Token]:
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


def _for_capitalizer(
    source: SourceSentence, derivation: Derivation, english: Sequence[str]
) -> list[str]:
    """The words in lower case. A quotation that starts in lower case is shown in brackets, so
    that it is not taken for a new sentence."""
    words = [word.lower() for word in english]
    starts_lower = {  # by the position of each opening quote
        own.start: j + 1 < len(source.words) and source.spelled[j + 1].islower()
        for j, _, own, rule in derivation.steps
        if rule and rule.rendering.words == ('"',) and rule.constraint.spacing.after is False
    }
    opened = []
    for i in [i for i, word in enumerate(words) if word == '"']:
        if i in starts_lower:
            opened.append(i)
            words[i] = "(" if starts_lower[i] else '"'
        elif opened and starts_lower[opened.pop()]:
            words[i] = ")"  # left alone, it would pass for an opening quote
    for own, (_, rendering) in _rule_positions(source, derivation) if source.rules else ():
        if rendering.printed and len(own) == 1 and words[own.start].isalpha():
            words[own.start] = "2"  # a stand-in that is a name would make its neighbours look so
    return words


def _hints(source: SourceSentence, derivation: Derivation) -> list[str | None]:
    """For each English word that is spelled like a French name, that name's own capitals."""
    hints: list[str | None] = [None] * len(derivation.english)
    for j, i in derivation.links:
        if source.is_name[source.origin[j]]:
            for form in (source.spelled[j], without_accents(source.spelled[j])):
                if form.lower() == derivation.english[i].lower():
                    hints[i] = form
    return hints


def _lower_as_in_french(
    source: SourceSentence,
    derivation: Derivation,
    words: list[str],
    capitalizer: Capitalizer,
    least: float,
) -> None:
    """The capitalizer sees only English, and takes `the tower` or `his bank` for a name.

    An ordinary word loses its capital if the French has none anywhere near it.
    """
    for j, i in derivation.links:
        u = source.origin[j]
        is_named = any(source.is_name[max(u - _NAME_REACH, 0) : u + _NAME_REACH + 1])
        is_inner = i > 0 and words[i - 1][-1].isalpha() and words[i].istitle() and words[i] != "I"
        if is_inner and not is_named and capitalizer.lower_share(words[i].lower()) > least:
            words[i] = words[i].lower()


def _with_capitals(
    source: SourceSentence, derivation: Derivation, tokens: list[Token], exact: set[int]
) -> Iterator[Token]:
    """The first word gets a capital, and a heading all. Units and copies stay as they are."""
    is_first = True
    for token in tokens:
        text, i = token.text, token.words.start
        opens = is_first and text.islower() and text.replace("-", "").isalpha()
        is_first = is_first and not any(map(str.isalnum, text + derivation.english[i]))
        is_word = text.replace("-", "").isalpha() and len(text) > 3 and not _is_copy(source, token)
        if (opens or source.line.in_capitals) and (i not in exact or is_word):
            text = text.upper() if source.line.in_capitals else text[0].upper() + text[1:]
        yield token._replace(text=text) if text != token.text else token


def _respelled(
    source: SourceSentence, derivation: Derivation, tokens: list[Token], spelling: str
) -> Iterator[Token]:
    """Names, copies, code and the user's terms keep their spelling.

    A name has a capital, and if it opens the sentence, so has the word after it or after its `of`.
    """
    rules = _rule_positions(source, derivation)
    kept = {i for own, rule in rules if rule.constraint.kind in _AS_SPELLED for i in own}
    copied = {t for s in source.line.spans if s.is_copy for t in range(s.start, s.end)}
    french: dict[int, set[str]] = {}
    for word, u in zip(source.readings, source.origin, strict=True):
        for t in source.units[u]:
            french.setdefault(t, {source.tokens[t].lower().removesuffix("s")}).update(word[1:3])
    words = [n for n, each in enumerate(tokens) if each.words and any(map(str.isalpha, each.text))]
    second = next((tokens[n].text for n in words[1:3] if tokens[n].text != "of"), "")
    is_computing = any(word.lemma in COMPUTING for word in source.readings)
    for n, token in enumerate(tokens):
        is_name = token.text[:1].isupper() and (words[:1] != [n] or second.istitle())
        is_kept = not token.words or token.words.start in kept or copied.intersection(token.french)
        if not is_kept and (source.line.in_capitals or not is_name):
            senses = set[str]().union(*(french.get(t, ()) for t in token.french))
            own = "us" if is_computing and "programme" in senses else spelling
            token = token._replace(text=respelled(token.text, own, senses))
        yield token


def _is_copy(source: SourceSentence, token: Token) -> bool:
    return any(source.tokens[t] == token.text for t in token.french)


def _origins(source: SourceSentence, derivation: Derivation, tokens: list[Token]) -> list[Origin]:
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


def _with_inline_marks(
    source: SourceSentence, derivation: Derivation, tokens: list[Token]
) -> tuple[list[Token], list[str]]:
    placed, failed = place_inline_marks(source.inline_marks, _origins(source, derivation, tokens))
    result, done = list[Token](), 0
    for i, mark in placed:
        spacing = mark.spacing
        if mark.opens and i < len(tokens) and clings(tokens[i].text, tokens[i].spacing):
            spacing = spacing._replace(before=False)
        result += [*tokens[done:i], Token(mark.text, range(0), mark.tokens, spacing)]
        done = i
    warnings = [f"{mark.text} may not be around the right words" for mark in failed]
    return result + tokens[done:], warnings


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
