"""For the model of sense: Wiktionary's plain glosses, and the words that need vectors."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from lemminflect import getAllLemmas

from scripts.bundling.words import WORD, replace_words

_PARTS_OF_SPEECH = {"noun", "verb", "adj", "adv", "interj"}
_GLOSS = re.compile(r"[A-Za-z]+(?:[- ][A-Za-z]+)*")
_VULGAR = {"arse", "arsehole", "ass", "asshole", "bastard", "bitch", "bollocks", "boob", "cock"}
_VULGAR |= {"crap", "cunt", "dick", "dyke", "fag", "faggot", "fuck", "fucking", "nigger", "piss"}
_VULGAR |= {"prick", "pussy", "queer", "shit", "slut", "tit", "twat", "wank", "whore"}
# A gloss with one of these has a gap to fill, is a list, or would bring a negation of its own.
_UNFIT = {"someone", "somebody", "something", "oneself", "sb", "sth", "or", "no", "not", "never"}
_LEAST_COUNT = 20  # of a word that is no gloss, for it to get a vector


def plain_glosses(wiktionary: Iterable[str], spelling: Mapping[str, str]) -> Iterator[str]:
    """The lines that are fit to offer, with their English in the training text's spelling."""
    rows = [line.split("\t") for line in wiktionary]
    for row, english in zip(rows, replace_words((row[1] for row in rows), spelling), strict=True):
        words = set(WORD.findall(english.lower()))
        is_plain = _GLOSS.fullmatch(english) and not words & (_UNFIT | _VULGAR)
        if is_plain and row[0].islower() and row[-1] in _PARTS_OF_SPEECH:
            yield f"{row[0]}\t{english}\t{row[-1]}"


def words_to_embed(lexicon: Iterable[str], english: Counter[str]) -> set[str]:
    """The words of the glosses, the text's common lemmas, and headwords with several glosses."""
    rows = [line.split("\t") for line in lexicon]
    words = {word for row in rows for word in row[1].lower().split()}
    words |= {word for word, n in Counter(row[0] for row in rows).items() if n > 1}
    for word in (word for word, n in english.items() if n >= _LEAST_COUNT):
        words.update([lemma for own in getAllLemmas(word).values() for lemma in own] or [word])
    return {word for word in words if " " not in word}
