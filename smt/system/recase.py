"""Capitalize a translation, with what the French can tell."""

from collections.abc import Sequence
from typing import NamedTuple

from smt.casing import Capitalizer
from smt.french.unknown import without_accents
from smt.search.derivation import Derivation
from smt.search.scorer import Links
from smt.system.source import Source


class Draft(NamedTuple):
    """A translation that is still in lower case."""

    source: Source
    derivation: Derivation
    links: Links


def recase(capitalizer: Capitalizer, drafts: Sequence[Draft]) -> list[list[str]]:
    """The English tokens of each draft, in their proper case."""
    lowered, hints = [], []
    for source, derivation, links in drafts:
        words = list(map(str.lower, derivation.english))
        hints.append(_hints(source, words, links))
        # A quotation that opens in lower case is no new sentence, any more than an aside is.
        quotes = [j for j, token in enumerate(source.tokens[:-1]) if token == '"']
        inline_quotes = {j for j in quotes[::2] if source.tokens[j + 1].islower()}
        for j, i in links:
            if j in inline_quotes and words[i] == '"':
                words[i] = "("
        lowered.append(words)
    cased = capitalizer.recase_tokens(lowered, hints)
    return [_with_fixed_words(d.derivation, words) for d, words in zip(drafts, cased, strict=True)]


def _hints(source: Source, words: Sequence[str], links: Links) -> list[str | None]:
    """For each English word that is spelled like a French name, that name's own capitals."""
    hints: list[str | None] = [None] * len(words)
    for j, i in links:
        if source.is_name[j]:
            for form in (source.tokens[j], without_accents(source.tokens[j])):
                if form.lower() == words[i]:
                    hints[i] = form
    return hints


def _with_fixed_words(derivation: Derivation, cased: list[str]) -> list[str]:
    """Copied words and glossary terms keep their own spelling, unless they open the sentence."""
    words = [
        recased if word.lower() == recased.lower() else word
        for word, recased in zip(derivation.english, cased, strict=True)
    ]
    for i in derivation.fixed:
        words[i] = derivation.english[i]
    first = next((i for i, word in enumerate(words) if word[0].isalnum()), None)
    if first is not None and words[first].isalpha() and words[first].islower():
        words[first] = words[first][0].upper() + words[first][1:]
    return words
