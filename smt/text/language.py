"""Tell French from English by their commonest words, to warn of a likely slip."""

import re
from collections.abc import Iterable
from itertools import islice

SAMPLE = 1_000  # lines
_ENOUGH = 8  # telling words
# Neither list has a word that the other language uses much, such as "a", "on", "as" or "but".
_FRENCH = frozenset(
    ["le", "la", "les", "l", "de", "des", "du", "d", "un", "une", "et", "est", "que", "qu", "qui", "je", "tu", "il", "elle", "nous", "vous", "ils", "ne", "n", "pas", "dans", "pour", "sur", "avec", "au", "aux", "ce", "c", "cette", "sont", "mais", "ou", "où", "à", "en", "j", "se", "très", "été"]
)
_ENGLISH = frozenset(
    ["the", "of", "and", "to", "is", "in", "that", "it", "you", "he", "she", "we", "they", "i", "not", "for", "with", "this", "are", "was", "were", "have", "has", "be", "will", "would", "from", "at", "by", "my", "your", "what", "do"]
)
_WORD = re.compile(r"[^\W\d_]+")


def looks_french(lines: Iterable[str]) -> bool | None:
    """True if the first lines are plainly French, False if plainly English, else None."""
    words = [word for line in islice(lines, SAMPLE) for word in _WORD.findall(line[:1000].lower())]
    french = sum(word in _FRENCH for word in words)
    english = sum(word in _ENGLISH for word in words)
    if english >= max(_ENOUGH, 3 * french, len(words) / 10):
        return False
    if french >= max(_ENOUGH, 3 * english, len(words) / 10):
        return True
    return None
