"""From a file's bytes to its characters, in whichever encoding they prove to be."""

import codecs
import re

from smt.base.errors import InputError, SmtError, warn_about
from smt.store import FilePath

_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
# Accented letters and punctuation in UTF-8. Windows-1252 text all but never has these pairs.
_PLAINLY_UTF8 = re.compile(rb"[\xc2\xc3\xc5][\x80-\xbf]|\xcc[\x80-\xa7]|\xe2[\x80-\x82][\x80-\xbf]")
_XML_ENCODING = re.compile(rb"""(?i)<\?xml[^>]{0,100}encoding=["'](?!utf|ucs)([\w.-]{1,40})""")
_NOT_TEXT = re.compile(rb"PK\x03\x04|%PDF-\d|\xd0\xcf\x11\xe0")
_NOT_ASCII = bytes(range(128, 256))


class Decoder:
    """Settles on an encoding at the first bytes that tell, and holds the file to it."""

    def __init__(self, path: FilePath, encoding: str | None) -> None:
        self.path = path
        self.encoding = encoding
        self.decoder: codecs.IncrementalDecoder | None = None
        self.guessed_at: int | None = None  # the line that made us take Windows-1252
        self.held = b""
        self.at_start = True

    def decode(self, data: bytes, line: int) -> str:
        """Decode the next block, which starts in `line`. An empty block ends the file."""
        final, data, self.held = not data, self.held + data, b""
        if self.decoder is None:
            if self.encoding is None and self.at_start:
                if not final and any(bom.startswith(data) for bom in _BOMS):
                    self.held = data
                    return ""
                self.encoding = next((n for bom, n in _BOMS.items() if data.startswith(bom)), None)
                self.at_start = False
                if declared := _XML_ENCODING.match(data):
                    self.encoding = declared[1].decode()
                if _NOT_TEXT.match(data):
                    problem = "this is a zip, PDF or Office file; unpack it, or save it as text"
                    raise InputError(self.path, problem)
            if self.encoding is None and data.isascii():
                return data.decode("ascii")
            if self.encoding is None and not final and data.rstrip(_NOT_ASCII).isascii():
                self.held = data  # perhaps half a character
                return ""
            self.decoder = self._open(self.encoding or self._guess(data, line))
        if self.guessed_at is not None and _PLAINLY_UTF8.search(data):
            raise self._bad_bytes("utf-8", self.guessed_at)
        try:
            return self.decoder.decode(data, final)
        except UnicodeError as error:
            before = data[: getattr(error, "start", 0)]
            raise self._bad_bytes(str(self.encoding), line + before.count(b"\n")) from None

    def _guess(self, data: bytes, line: int) -> str:
        self.encoding = "utf-8"
        try:
            codecs.utf_8_decode(data, "strict", data[:-1].isascii())
        except UnicodeDecodeError as error:
            valid_so_far = not data[: error.start].isascii() and data[: error.start].count(b"\n")
            if not (valid_so_far or _PLAINLY_UTF8.search(data) or b"\0" in data):
                self.encoding, self.guessed_at = "cp1252", line + data[: error.start].count(b"\n")
                warn_about(
                    self.path, "not UTF-8, so read as Windows-1252; --encoding overrides this"
                )
        return self.encoding

    def _open(self, encoding: str) -> codecs.IncrementalDecoder:
        try:
            b"    ".decode(encoding, "ignore")  # refuses codecs that do not give text
            return codecs.getincrementaldecoder(encoding)()
        except (LookupError, UnicodeError):
            raise SmtError(f"unknown encoding {encoding!r}; try utf-8, utf-16 or cp1252") from None

    def _bad_bytes(self, encoding: str, line: int) -> InputError:
        problem = f"a byte here is not valid {encoding}; mend it, or give the right --encoding"
        return InputError(self.path, problem, line)
