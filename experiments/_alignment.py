"""Training text in the tokens of the HLT-NAACL 2003 gold pairs, with those pairs at its end."""

import re

from smt.text import Corpus

# The gold French undoes elisions and contractions.
UNDONE = {
    "du": "de le",
    "des": "de les",
    "au": "à le",
    "aux": "à les",
    "aujourd'hui": "aujourd' hui",
    **{f"{stem}'": f"{stem}e" for stem in [*"cdjlmnst", "qu", "jusqu", "lorsqu", "puisqu"]},
}


def with_gold_pairs(text, gold_lines, is_french):
    """Lower-case one side of the tokenized training text, and append that side of the gold."""
    text = text.lower()
    pieces = [_pieces(word, UNDONE if is_french else {}) for word in text.vocabulary.words]

    def sentences():
        for s in range(len(text)):
            yield [piece for word in text[s].tolist() for piece in pieces[word]]
        yield from (line.lower().split() for line in gold_lines)

    return Corpus.from_tokens(sentences())


def _pieces(word, undone):
    return re.findall(r"-+|[^- ]+", undone.get(word, word))
