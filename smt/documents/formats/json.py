"""JSON, changed in place, so that keys, order, numbers and layout stay as they were written."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from smt.documents.choice import suffix_of
from smt.documents.messages import Message
from smt.documents.source import Edit, InputFile, TextFile
from smt.languages.verbatim import find_verbatim
from smt.text.normalize import composed
from smt.text.segment import Document, Mark, Segment, text_of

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
_CSS_CLASSES = re.compile(r"(?=.*-)(?!.*\b(?:l[ae]s?|d[eu]s?|une?|et|[vn]ous|pas)\b)[a-z\d -]+")
_PUNCTUATION = "\"'«»“”()[].,;:!?…*"


def read(source: InputFile) -> Document:
    file = TextFile(source)
    strings = list(_strings(source, file))
    try:
        root = json.loads(file.text, parse_int=str)
    except json.JSONDecodeError as error:
        problem = f"this is not JSON ({error.msg}); mend it, or give --input-format text"
        raise source.fault(problem, error.lineno) from None
    segments, edits = list[Segment](), list[Edit]()
    is_arb, is_extension = _is_arb(source, root), _is_web_extension(root)
    for keys, match in strings:
        value = json.loads(match[1])
        if is_arb and keys == ["@@locale"]:
            edits.append((*match.span(1), json.dumps(source.tags.target.replace("-", "_"))))
        # The rest of these catalogues describes the messages, for programs and translators.
        if (is_arb and keys[0].startswith("@")) or (is_extension and keys[1:] != ["message"]):
            continue
        if re.search("[\ud800-\udfff]", value):
            continue
        message = Message([value], file.line(match.start()), ["substitution-format"] * is_extension)
        if is_arb or is_extension or _is_prose(keys[-1], value, message.segment):
            segments.append(message.segment)
            edits.append((*match.span(1), partial(_string, message, match[1])))
    return Document(segments, lambda: file.written(edits, may_have_bom=file.had_bom))


def _is_arb(source: InputFile, root: Any) -> bool:
    """Flutter's catalogue, in which `@name` describes the message `name`."""
    return suffix_of(source.name) == ".arb" or (
        isinstance(root, dict)
        and any(key == "@@locale" or (key[:1] == "@" and key[1:] in root) for key in root)
    )


def _is_web_extension(root: Any) -> bool:
    """A browser extension's messages.json."""
    return isinstance(root, dict) and all(
        isinstance(each, dict) and each.keys() - {"description", "placeholders"} == {"message"}
        for each in root.values()
    )


def _strings(source: InputFile, file: TextFile) -> Iterator[tuple[list[str], re.Match[str]]]:
    """Each string that is a value, with the keys that lead to it."""
    keys = [""]
    for match in _TOKEN.finditer(file.text):
        if match[2]:
            keys[-1] = match[1][1:-1]
        elif match[1]:
            yield keys[1:] or [""], match
        elif match[0] in "[{":
            keys.append(keys[-1])
            if len(keys) > MAX_DEPTH + 1:
                problem = f"it nests over {MAX_DEPTH} deep; check where it came from"
                raise source.fault(problem, file.line(match.start()))
        elif len(keys) > 1:
            keys.pop()


def _is_prose(key: str, value: str, segment: Segment) -> bool:
    """Words are prose. So is one word with a capital or an accent, but `actif` may be a code."""
    text = composed(" ".join(piece for piece in segment.pieces if isinstance(piece, str)))
    has_placeholder = any(isinstance(p, Mark) and p.kind == "word" for p in segment.pieces)
    if _NOT_PROSE.search(key) and not re.search(r" .*[.?!…]$", value):
        return False
    for found in reversed(copies := list(find_verbatim(text))):
        text = f"{text[: found.start]} {text[found.end :]}"
    tokens = [bare for token in text.split() if (bare := token.strip(_PUNCTUATION))]
    words = [token for token in tokens if _PLAIN.fullmatch(token)]
    others = [token for token in tokens if any(map(str.isalpha, token)) and token not in words]
    if len(words) <= len(others) or _CSS_CLASSES.fullmatch(value):
        return False
    is_phrase = len(tokens) + len(copies) > 1 or (has_placeholder and " " in value)
    if is_phrase or not words[0].isascii() or _LABELS.search(key):
        return True
    return (words[0][0].isupper() and words[0][1:].islower()) or value.strip() != words[0]


def _string(message: Message, old: str) -> str:
    text = text_of(message.written())
    if message.segment.translation is None:
        return old
    return json.dumps(text, ensure_ascii="\\u" in old and old.isascii())
