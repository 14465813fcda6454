"""Stand-ins for the translator, whose answers are known.

They spell a sentence's marks as tags, to be easy to read: `<1>…</1>` is a pair, `<1></1>` a point,
`<1/>` a line break or half of a pair, `{1}` a word and `{nb1}` a number.
"""

import re
from itertools import count

from smt.documents import translate_document
from smt.text.segment import MarkedText, anchors

TAG = r"(</?\d+/?>|\{\w+\})"
_SPELLINGS = {"open": "<#>", "point": "<#></#>", "half": "<#/>", "word": "{#}", "number": "{nb#}"}
_SPELLINGS["line"] = "<#/> "


def _tags(line):
    used = set(re.findall(r"[<{/b](\d+)[/>}]", _outside_marks(line)))
    numbers, tags = (str(n) for n in count(1) if str(n) not in used), []
    for each in anchors(line):
        is_close = each.kind == "close"
        tags.append(
            tags[each.partner].replace("<", "</")
            if is_close
            else _SPELLINGS[each.kind].replace("#", next(numbers))
        )
    return tags


def _outside_marks(line, tags=None):
    text, done = "", 0
    for each in anchors(line):
        text += line[done : each.start] + (tags[each.mark] if tags else "")
        done = each.end
    return text + line[done:]


def tagged(line):
    return _outside_marks(line, _tags(line))


def untagged(answer, line):
    """The translation of `line` that `answer` spells."""
    known = dict(zip(map(str.strip, _tags(line)), anchors(line), strict=True))
    text, found = "", []
    for part in re.split(f"({'|'.join(map(re.escape, known)) or '(?!)'})", answer):
        if anchor := known.get(part):
            part = line[anchor.start : anchor.end]
            found.append(anchor._replace(start=len(text), end=len(text) + len(part)))
        text += part
    return MarkedText(text, found)


def each_line(answer):
    """A translator, from a function of one tagged line."""
    return lambda lines: [untagged(answer(tagged(line)), line) for line in lines]


# Its own inverse, so that twice through a format must give the document back.
shout = each_line(
    lambda line: "".join(p if n % 2 else p.swapcase() for n, p in enumerate(re.split(TAG, line)))
)


def by(answers):
    """It fails on any line that it was not told to expect."""
    return each_line(answers.__getitem__)


def through(text, name, translate=shout):
    return translate_document(text.encode(), name, translate).decode()


def lines_of(data, name):
    seen = []
    data = data.encode() if isinstance(data, str) else data
    translate_document(data, name, lambda lines: seen.extend(lines) or lines)
    return list(map(tagged, seen))
