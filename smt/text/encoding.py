"""From a file's bytes to its characters, in whichever encoding they prove to be."""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

from smt.base.errors import InputError, SmtError, warn_about
from smt.store import FilePath

_ENCODINGS = ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_ONE_BYTE = {"cp1252": "Windows-1252", "mac-roman": "Mac Roman"}
_LONGEST_WAIT = 1 << 20  # bytes that are held, waiting for the first line that is not ASCII to end
# Accented letters and punctuation in UTF-8. A file that has them is UTF-8 with a stray byte.
_PLAINLY_UTF8 = re.compile(rb"[\xc2\xc3\xc5][\x80-\xbf]|\xcc[\x80-\xa7]|\xe2[\x80-\x82][\x80-\xbf]")
_BAD_BYTE = "a byte here is not valid {}; mend it, or give the right --encoding"


def decode(path: FilePath, blocks: Iterable[bytes], encoding: str | None) -> Iterator[str]:
    """Yield each block's text, without BOMs. The first that is not ASCII settles the encoding."""
    decoder = _decoder(encoding) if encoding else None
    data, line, not_utf8_at = b"", 1, None
    for block in chain(blocks, [b""]):
        data += block
        if not decoder and not data.isascii():
            if block and data.rpartition(b"\n")[0].isascii() and len(data) < _LONGEST_WAIT:
                continue
            decoder = _decoder(encoding := _detect(data, is_all=not block))
            if name := _ONE_BYTE.get(encoding):
                not_utf8_at = line + data.decode(errors="replace").split("\ufffd")[0].count("\n")
                warn_about(path, f"not UTF-8, so read as {name}; --encoding overrides this")
        if not_utf8_at and _PLAINLY_UTF8.search(data):
            raise InputError(path, _BAD_BYTE.format("utf-8"), not_utf8_at)
        try:
            text = decoder.decode(data, not block) if decoder else data.decode()
        except UnicodeError as error:
            line += data.count(b"\n", 0, getattr(error, "start", 0))
            raise InputError(path, _BAD_BYTE.format(encoding), line) from None
        if text := text.replace("\ufeff", ""):
            yield text
        data, line = b"", line + text.count("\n")


def _detect(data: bytes, is_all: bool) -> str:
    with suppress(UnicodeError):
        if "\0" not in _decoder("utf-8").decode(data, is_all):  # UTF-16 has NULs
            return "utf-8"
    import chardet  # slow to load

    # These bytes are à, â, ç, é, è and ê in Mac Roman. A short line with none would fit both.
    allowed = _ENCODINGS + ["mac-roman"] * bool(re.search(rb"[\x88\x89\x8d-\x90]", data))
    # A byte past `max_bytes` tells chardet that the data may end inside a character.
    size = len(data) if is_all else len(data) - 1
    found = chardet.detect(data, max_bytes=size, include_encodings=allowed, compat_names=False)
    return found["encoding"] or "utf-8"  # None is binary, which is then refused at its line


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        b"    ".decode(encoding, "ignore")  # refuses codecs that do not give text
        return codecs.getincrementaldecoder(encoding)()
    except (LookupError, UnicodeError):
        raise SmtError(f"unknown encoding {encoding!r}; try utf-8, utf-16 or cp1252") from None
