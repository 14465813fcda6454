"""A treebank's tags, carried over to our own French tokens."""

from collections.abc import Iterable

import numpy as np

from smt.base.arrays import Array, Bytes
from smt.base.errors import InputError, listed
from smt.formats.conllu import UPOS, Token, read_conllu
from smt.store import FilePath
from smt.text.corpus import Corpus
from smt.text.tokenize import NEWEST, THOUSANDS, tokenize

CONTRACTION = "ADP+DET"  # du, des, au and aux, which we keep whole
TAGS = (*UPOS, CONTRACTION)
# The tagger also tells a verb's form, by Lefff's letter for it. Plain VERB is the indicative.
FINE_TAGS = (*TAGS, "VERB:S", "VERB:Y", "VERB:W", "VERB:G", "VERB:K")
VERB_TAGS = sum(1 << t for t, tag in enumerate(FINE_TAGS) if tag.startswith("VERB"))
_VERB_FORMS = {
    "Mood=Sub": "S",
    "Mood=Imp": "Y",
    "VerbForm=Inf": "W",
    "Tense=Pres|VerbForm=Part": "G",
    "VerbForm=Part": "K",
}


def read_treebanks(
    paths: Iterable[FilePath], encoding: str | None = None, *, verb_forms: bool = False
) -> tuple[Corpus, Bytes]:
    """The text of CoNLL-U files in our tokens, and each token's index in TAGS.

    With `verb_forms`, a verb that is not in the indicative has a higher index, for `Tagger.train`.
    """
    sentences = []
    for path in listed(paths, "paths"):
        found = [tagged for each in read_conllu(path, encoding) if (tagged := retokenize(each))]
        if not found:
            raise InputError(path, "it holds no sentence; name a treebank in CoNLL-U format")
        sentences += found
    corpus = Corpus.from_tokens([word for word, _ in sentence] for sentence in sentences)
    tags = np.array([FINE_TAGS.index(tag) for each in sentences for _, tag in each], np.uint8)
    return corpus, tags if verb_forms else coarse(tags)


def coarse(tags: Array) -> Bytes:
    """From indices in FINE_TAGS to indices in TAGS."""
    return np.where(tags < len(TAGS), tags, TAGS.index("VERB")).astype(np.uint8)


def retokenize(sentence: list[Token]) -> list[tuple[str, str]]:
    """Tokenize a sentence as raw text is, and tag each token like its first letter or digit."""
    pieces = [tokenize(token.form, "fr", NEWEST) for token in sentence]
    words: list[str] = tokenize(
        "".join(token.form + " " * token.space_after for token in sentence), "fr", NEWEST
    )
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
    if token.tags == ("VERB",):
        forms = (f"VERB:{form}" for name, form in _VERB_FORMS.items() if name in token.features)
        return next(forms, "VERB")
    return CONTRACTION if token.tags == ("ADP", "DET") else token.tags[-1]
