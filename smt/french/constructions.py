"""Constructions of regular French whose English a phrase gets right only if it saw them whole.

A pattern reads a sentence as `word/TAG` tokens, and its group is the word whose English it settles.
The words in a pattern are those of the grammar: any verb, noun or number may fill it.
"""

import re
from collections.abc import Iterator, Sequence

from smt.french.lefff import Word

_DEGREE = r"(?:très|si|trop)/ADV \S+/(?:NOUN|ADJ) (?!de/|d'/|à/|\S+/NOUN)"
_HAS, _END = r"‹(?:present(?:-s)?|imperfect)›/AUX avoir/VERB ", r"(?:et/|quand/|\S+/PUNCT)"
_AGE = rf"\S+/NUM (?:ans|mois)/NOUN {_END}"
_IT = "(?<!dire/VERB )(?<!demander/VERB )-l(?:e|a|es|')/PRON"
_STATE = "(?:avoir|être|savoir|connaître|vouloir|croire|aimer|sembler|venir|aller)/"
_NO_OBJECT = "(?:entrer|sortir|venir|revenir|monter|descendre|tomber|passer|savoir|voir)/"
_CONSTRUCTIONS = {
    # What has a degree is a state and no object: `avoir très soif`. So is an age.
    rf"‹present(?:-s)?›/AUX (avoir)/VERB (?:{_DEGREE}|{_AGE})": "is|am|are|'s|'m|'re",
    rf"‹imperfect›/AUX (avoir)/VERB (?:{_DEGREE}|{_AGE})": "was|were",
    rf"{_HAS}\S+/NUM (ans)/NOUN {_END}": "years old",
    rf"{_HAS}\S+/NUM (mois)/NOUN {_END}": "months old",
    # An action that an event interrupts.
    rf"(‹imperfect›)/AUX (?!{_STATE})\S+/VERB (?:[^ ‹,]+ )*(?:quand|lorsque)/\S+ (?:[^ ‹,]+ )+"
    r"‹(?:perfect|past)": "was|were",
    # An order to have something done is an order to do it: `faites griller le pain`.
    rf"‹imperative›/AUX (faire)/VERB (?!{_NO_OBJECT})\S+/VERB \S+/(?:DET|NUM)": "",
    r"(combien)/\S+ \S+/AUX (?=[^.]*\?/)": "how much|how many|how long",
    r"(!)/PUNCT": "!",  # which translators often make a full stop
    # The second of two objects takes a preposition, unless English drops the first: "tell me".
    rf"{_IT} (-moi)/PRON": "to me|from me|for me",
    rf"{_IT} (-nous)/PRON": "to us|from us|for us",
    rf"{_IT} (-lui)/PRON": "to him|to her|from him|from her",
    rf"{_IT} (-leur)/PRON": "to them|from them",
}
_PATTERNS = [(re.compile(f" {french}"), english) for french, english in _CONSTRUCTIONS.items()]


def constructions(words: Sequence[Word]) -> Iterator[tuple[int, list[str]]]:
    """Each word that a construction settles, and the Englishes that it may have."""
    text = "".join(f" {word.text.lower()}/{word.tag}" for word in words) + " ./PUNCT "
    for pattern, english in _PATTERNS:
        for found in pattern.finditer(text):
            yield text.count(" ", 1, found.start(1)), english.split("|")
