"""JSON, changed in place, so that keys, order, numbers and layout stay as they were written."""

import json
import re
from collections.abc import Iterator
from functools import partial

from smt.documents.messages import message
from smt.documents.source import Edit, InputFile, TextFile
from smt.languages.verbatim import find_verbatim
from smt.text.segment import Document, Segment, spelled

MAX_DEPTH = 256
_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*+:)?|[\[\]{}]')
_NOT_PROSE = re.compile(
    r"(?:^|[^a-zA-Z]|(?<=[a-z])(?=[A-Z]))(?i:id|uuid|key|slug|sku|class(?:name)?|locale|lang|"
    r"password|token|hash|sql|query|pattern|regex|font(?:family)?)s?$"
)
_LABELS = re.compile(
    r"(?i)(?:label|title|text|message|description|caption|titre|texte|libell[eé])s?$"
)
_PLAIN = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
_CLASSES = re.compile(
    r"(?=.*-)(?!.*\b(?:l[ae]s?|d[eu]s?|une?|et|[vn]ous|pas)\b)[a-z\d -]+"
)  # of CSS
_PUNCTUATION = "\"'«»“”()[].,;:!?…*"


def read(source: InputFile) -> Document:
    file = TextFile(source)
    strings = list(_strings(source, file))
    try:
        json.loads(file.text, parse_int=str)
    except json.JSONDecodeError as error:
        problem = f"this is not JSON ({error.msg}); mend it, or give --input-format text"
        raise source.fault(problem, error.lineno) from None
    segments, edits = list[Segment](), list[Edit]()
    for key, match in strings:
        if _is_prose(key, value := json.loads(match[1])):
            segments.append(segment := Segment(message(value), file.line(match.start())))
            edits.append((*match.span(1), partial(_string, segment, match[1])))
    return Document(segments, lambda: file.written(edits, may_have_bom=file.had_bom))


def _strings(source: InputFile, file: TextFile) -> Iterator[tuple[str, re.Match[str]]]:
    """Each string that is a value, with the nearest key."""
    keys = [""]
    for match in _TOKEN.finditer(file.text):
        if match[2]:
            keys[-1] = match[1][1:-1]
        elif match[1]:
            yield keys[-1], match
        elif match[0] in "[{":
            keys.append(keys[-1])
            if len(keys) > MAX_DEPTH + 1:
                problem = f"it nests over {MAX_DEPTH} deep; check where it came from"
                raise source.fault(problem, file.line(match.start()))
        elif len(keys) > 1:
            keys.pop()


def _is_prose(key: str, value: str) -> bool:
    """Words are prose. So is one word with a capital or an accent, but `actif` may be a code."""
    text = " ".join(piece for piece in message(value) if isinstance(piece, str))
    if (_NOT_PROSE.search(key) and not re.search(r" .*[.?!…]$", value)) or re.search(
        "[\ud800-\udfff]", value
    ):
        return False
    for found in reversed(copies := list(find_verbatim(text))):
        text = f"{text[: found.start]} {text[found.end :]}"
    tokens = [bare for token in text.split() if (bare := token.strip(_PUNCTUATION))]
    words = [token for token in tokens if _PLAIN.fullmatch(token)]
    others = [token for token in tokens if any(map(str.isalpha, token)) and token not in words]
    if len(words) <= len(others) or _CLASSES.fullmatch(value):
        return False
    if len(tokens) + len(copies) > 1 or not words[0].isascii() or _LABELS.search(key):
        return True
    return (words[0][0].isupper() and words[0][1:].islower()) or value.strip() != words[0]


def _string(segment: Segment, old: str) -> str:
    if segment.translation is None:
        return old
    return json.dumps(spelled(segment.translation), ensure_ascii="\\u" in old and old.isascii())
