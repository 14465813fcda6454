"""American, British or Canadian spelling, by a table that is derived from VarCon."""

import re
from collections.abc import Container, Iterator
from functools import cache
from importlib.resources import files
from typing import get_args

from smt.search.derivation import Derivation
from smt.text.language import Spelling
from smt.translate.printing import Token, rule_positions
from smt.translate.source import SourceSentence

_WORD = re.compile(r"[^\W\d_]+")
_AS_SPELLED = "term", "name", "copy"  # kinds of constraint
# French for computing. A text on that subject has a "program" in British spelling too.
_COMPUTING = {"informatique", "ordinateur", "logiciel", "fichier", "serveur", "clavier", "macro"}
_COMPUTING |= {"bogue", "installer", "désinstaller", "compiler", "télécharger"}


def with_spelling(
    source: SourceSentence, derivation: Derivation, tokens: list[Token], spelling: str
) -> Iterator[Token]:
    """Names, copies, code and the user's terms keep their spelling.

    A name has a capital, and if it opens the sentence, so has the word after it or after its `of`.
    """
    rules = rule_positions(source, derivation)
    kept = {i for own, rule in rules if rule.constraint.kind in _AS_SPELLED for i in own}
    copied = {t for s in source.line.spans if s.is_copy for t in range(s.start, s.end)}
    french: dict[int, set[str]] = {}
    for word, u in zip(source.readings, source.origin, strict=True):
        for t in source.units[u]:
            french.setdefault(t, {source.tokens[t].lower().removesuffix("s")}).update(word[1:3])
    words = [n for n, each in enumerate(tokens) if each.words and any(map(str.isalpha, each.text))]
    second = next((tokens[n].text for n in words[1:3] if tokens[n].text != "of"), "")
    is_computing = any(word.lemma in _COMPUTING for word in source.readings)
    for n, token in enumerate(tokens):
        is_name = token.text[:1].isupper() and (words[:1] != [n] or second.istitle())
        is_kept = not token.words or token.words.start in kept or copied.intersection(token.french)
        if not is_kept and (source.line.in_capitals or not is_name):
            senses = set[str]().union(*(french.get(t, ()) for t in token.french))
            own = "us" if is_computing and "programme" in senses else spelling
            token = token._replace(text=respelled(token.text, own, senses))
        yield token


def respelled(text: str, spelling: str, french: Container[str]) -> str:
    """`french` has the lemmas and tags behind a token, which tell a meter from a metre."""

    def respell(match: re.Match[str]) -> str:
        word = match[0]
        for other, senses in _table(spelling).get(word.lower(), ()):
            if not senses or any(each in french for each in senses):
                cased = other.capitalize() if word[0].isupper() else other
                return other.upper() if word.isupper() else cased
        return word

    return _WORD.sub(respell, text)


@cache
def _table(spelling: str) -> dict[str, list[tuple[str, list[str]]]]:
    """A line has a word, its three spellings or a dash for the same, and any French it needs."""
    table: dict[str, list[tuple[str, list[str]]]] = {}
    column = get_args(Spelling).index(spelling)
    for line in (files("smt.languages.english") / "spellings.tsv").read_text("utf-8").splitlines():
        word, *rest = line.split()
        table.setdefault(word, []).append((rest[column].replace("-", word), rest[3:]))
    return table
