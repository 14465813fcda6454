"""Stand-ins for the translator, whose answers are known."""

import re

from smt.documents import translate_document

TAG = r"(</?\d+/?>|\{\w+\})"


def shout(lines):
    """Its own inverse, so that twice through a format must give the document back."""
    return [
        "".join(p if n % 2 else p.swapcase() for n, p in enumerate(re.split(TAG, x))) for x in lines
    ]


def by(answers):
    """It fails on any line that it was not told to expect."""
    return lambda lines: [answers[line] for line in lines]


def through(text, name, translate=shout):
    return translate_document(text.encode(), name, translate).decode()


def lines_of(data, name):
    seen = []
    data = data.encode() if isinstance(data, str) else data
    translate_document(data, name, lambda lines: seen.extend(lines) or lines)
    return seen
