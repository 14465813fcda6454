"""From a file's bytes to its characters, in whichever encoding they prove to be."""

import codecs
import math
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from smt.base.errors import InputError, SmtError, warn_about
from smt.store import FilePath

_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]  # the first that fits is taken
_LONGEST_WAIT = 1 << 20  # bytes, for the end of the line that tells
# A start of a block that cuts no character in two: a BOM, or else all up to an ASCII byte.
_WHOLE = re.compile(rb"(?s)\xff\xfe(?:\0\0)?|(?:\0\0)?\xfe\xff|\xef\xbb\xbf|.*[\0-\x7f]|")
# Accented letters and punctuation in UTF-8. Windows-1252 text all but never has these pairs.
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
            decoder = _decoder(encoding := _detect(data if block else data + b"\n"))
            if encoding == "cp1252":
                not_utf8_at = line + data.decode(errors="replace").split("\ufffd")[0].count("\n")
                warn_about(path, "not UTF-8, so read as Windows-1252; --encoding overrides this")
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


def _detect(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # Its scores of oddness are left out of the choice: they take the UTF-8 of "°C" for "Â°C".
    whole = next(_WHOLE.finditer(data))[0]
    fits = from_bytes(
        whole, threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    )
    names = [match.encoding for match in fits]
    return min(names, key=_ENCODINGS.index, default="utf_8").replace("_", "-")


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        b"    ".decode(encoding, "ignore")  # refuses codecs that do not give text
        return codecs.getincrementaldecoder(encoding)()
    except (LookupError, UnicodeError):
        raise SmtError(f"unknown encoding {encoding!r}; try utf-8, utf-16 or cp1252") from None
