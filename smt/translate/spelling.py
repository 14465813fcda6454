"""American, British or Canadian spelling, by a table that is derived from VarCon."""

import re
from collections.abc import Container
from functools import cache
from importlib.resources import files
from typing import get_args

from smt.text.language import Spelling

_WORD = re.compile(r"[^\W\d_]+")
# French for computing. A text on that subject has a "program" in British spelling too.
COMPUTING = {"informatique", "ordinateur", "logiciel", "fichier", "serveur", "clavier", "macro"}
COMPUTING |= {"bogue", "installer", "désinstaller", "compiler", "télécharger"}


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
