"""A treebank's tags, carried over to our own French tokens."""

from collections.abc import Iterable

import numpy as np

from smt.base.arrays import Bytes
from smt.base.errors import InputError, listed
from smt.formats.conllu import UPOS, Token, read_conllu
from smt.store import FilePath
from smt.text.corpus import Corpus
from smt.text.tokenize import THOUSANDS, tokenize

CONTRACTION = "ADP+DET"  # du, des, au and aux, which we keep whole
TAGS = (*UPOS, CONTRACTION)


def read_treebanks(paths: Iterable[FilePath], encoding: str | None = None) -> tuple[Corpus, Bytes]:
    """The text of CoNLL-U files in our tokens, and each token's index in TAGS."""
    sentences = []
    for path in listed(paths, "paths"):
        found = [tagged for each in read_conllu(path, encoding) if (tagged := retokenize(each))]
        if not found:
            raise InputError(path, "it holds no sentence; name a treebank in CoNLL-U format")
        sentences += found
    corpus = Corpus.from_tokens([word for word, _ in sentence] for sentence in sentences)
    tags = [TAGS.index(tag) for sentence in sentences for _, tag in sentence]
    return corpus, np.array(tags, np.uint8)


def retokenize(sentence: list[Token]) -> list[tuple[str, str]]:
    """Tokenize a sentence as raw text is, and tag each token like its first letter or digit."""
    pieces = [tokenize(token.form, "fr") for token in sentence]
    words = tokenize("".join(token.form + " " * token.space_after for token in sentence), "fr")
    if _letters(words) != _letters(word for piece in pieces for word in piece):
        words = [word for piece in pieces for word in piece]  # normalizing joined two tokens
    owners = [token for token, piece in zip(sentence, pieces, strict=True) for _ in _letters(piece)]
    tagged, start = [], 0
    for word in words:
        letters = _letters([word])
        first = next((k for k, letter in enumerate(letters) if letter.isalnum()), None)
        owner = owners[start + (first or 0)]
        is_stray_mark = first is None and any(map(str.isalnum, owner.form))  # the slash of `1/2`
        tagged.append((word, "PUNCT" if is_stray_mark else _tag(owner)))
        start += len(letters)
    return tagged


def _letters(words: Iterable[str]) -> str:
    return "".join(words).replace(THOUSANDS, "")


def _tag(token: Token) -> str:
    """A contraction other than preposition and article (`auquel`) takes its last word's tag."""
    return CONTRACTION if token.tags == ("ADP", "DET") else token.tags[-1]
