"""The one line reader and writer. It decompresses, decodes and splits, and does nothing else."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from smt.base.errors import InputError
from smt.store import FilePath, replacing
from smt.store.npz import MAX_EXPANSION, expands_too_far
from smt.text.encoding import decode
from smt.text.paths import check_outputs, is_standard

MAX_LINE = 1_000_000  # characters
_BLOCK = 1 << 17
NOT_TEXT = re.compile(rb"PK\x03\x04|%PDF-\d|\xd0\xcf\x11\xe0")
HAS_NUL = "this is not text (it has a NUL); save it as UTF-8, or give --encoding"
_XML_ENCODING = re.compile(rb"""(?i)\s*<\?xml[^>]{0,200}encoding\s*=\s*["'](?!utf|ucs)([\w.-]+)""")
_COMPRESSED: dict[str, tuple[bytes, Any]] = {
    ".gz": (rb"\x1f\x8b", gzip),
    ".xz": (rb"\xfd7zXZ\x00", lzma),
    ".bz2": (rb"BZh[1-9](1AY&SY|\x17rE8P)", bz2),
}


def read_lines(path: FilePath, encoding: str | None = None) -> Iterator[str]:
    """Yield the lines of a file, or of standard input for `-`, without their endings.

    Only LF ends a line, unless the file has CRs and no LF at all. The encoding is UTF-8 or UTF-16,
    or with a warning Windows-1252 or Mac Roman. Compressed files open as they are.
    """
    return chain.from_iterable(read_blocks(path, encoding))


def read_blocks(path: FilePath, encoding: str | None = None) -> Iterator[list[str]]:
    """Yield the same lines in lists, each as soon as it arrives, so that a pipe never waits."""
    return split_lines(path, read_text(path, encoding))


def read_text(path: FilePath, encoding: str | None = None) -> Iterator[str]:
    """Yield a file's characters in blocks, as they arrive, without BOMs."""
    blocks = read_bytes(path)
    start = next(blocks, b"")
    if not encoding and NOT_TEXT.match(start):
        raise InputError(path, "this is a zip, PDF or Office file; unpack it, or save it as text")
    if not encoding and (declared := _XML_ENCODING.match(start)):
        encoding = declared[1].decode()
    yield from decode(path, chain([start], blocks), encoding)


def split_lines(path: FilePath, text: Iterable[str]) -> Iterator[list[str]]:
    """Cut the blocks that `read_text` yields into lists of lines."""
    pending, ending, count = "", None, 0
    for data in chain(text, [""]):
        pending += data
        if ending is None and "\n" in pending:
            ending = "\n"
        elif ending is None and "\r" in pending and (not data or len(pending) > MAX_LINE):
            ending = "\r"
        *lines, pending = pending.split(ending or "\n")
        if not data and pending:
            lines.append(pending)
        for number, line in enumerate([*lines, pending], count + 1):
            if len(line) > MAX_LINE:
                problem = f"the line is longer than {MAX_LINE:,} characters; split it"
                raise InputError(path, problem, number)
            if "\0" in line:
                raise InputError(path, HAS_NUL, number)
        count += len(lines)
        if lines:
            yield [line.rstrip("\r") for line in lines]


def read_bytes(path: FilePath) -> Iterator[bytes]:
    """Yield a file's content in blocks, decompressed if its first bytes say so."""
    try:
        with ExitStack() as stack:
            stream: Any = (
                sys.stdin.buffer if str(path) == "-" else stack.enter_context(Path(path).open("rb"))
            )
            if not hasattr(stream, "peek"):
                stream = io.BufferedReader(stream)
                stack.callback(stream.detach)
            start = stream.peek(10)
            packed, unpacked = None, 0
            for magic, module in _COMPRESSED.values():
                if re.match(magic, start):
                    packed = _Counted(stream)
                    stream = io.BufferedReader(stack.enter_context(module.open(packed)), _BLOCK)
                    break
            while data := stream.read1(_BLOCK):
                unpacked += len(data)
                if packed and expands_too_far(packed.count, unpacked):
                    problem = (
                        f"it unpacks to over {MAX_EXPANSION} times its size, as no real text does"
                    )
                    raise InputError(path, f"{problem}; if you trust it, unpack it first")
                yield data
    except FileNotFoundError:
        raise InputError(path, "no such file; check the path") from None
    except IsADirectoryError:
        raise InputError(path, "this is a folder; name a file") from None
    except (EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error) as error:
        raise InputError(path, f"the archive is damaged ({error}); get it again") from None
    except OSError as error:
        raise InputError(path, f"cannot read it ({error.strerror or error})") from None


def split_packing(name: str) -> tuple[str, str]:
    """`a.fr.gz` is `a.fr` and `.gz`. The second is empty if the name asks for no compression."""
    packing = next(filter(name.endswith, _COMPRESSED), "")
    return name.removesuffix(packing), packing


class _Counted(io.RawIOBase):
    """Counts the bytes taken from a stream, since a pipe cannot tell."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self.stream, self.count = stream, 0

    def readinto(self, buffer: Any) -> int:
        size = self.stream.readinto(buffer)
        self.count += size
        return size


@contextmanager
def open_output(path: FilePath | None) -> Iterator[TextIO]:
    """Open UTF-8 text for writing: standard output for None or `-`, else a file.

    The file appears only when it is complete, compressed if its name asks for that.
    """
    if is_standard(path):
        yield sys.stdout
        sys.stdout.flush()
        return
    target = Path(str(path))
    check_outputs([target])
    with ExitStack() as stack:
        is_device = target.exists() and not target.is_file()  # never rename over /dev/null
        draft = target if is_device else stack.enter_context(replacing(target))
        stream: Any = stack.enter_context(draft.open("wb"))
        if target.suffix == ".gz":
            stream = stack.enter_context(gzip.GzipFile("", "wb", 6, stream, mtime=0))
        elif target.suffix in _COMPRESSED:
            stream = stack.enter_context(_COMPRESSED[target.suffix][1].open(stream, "wb"))
        yield stack.enter_context(io.TextIOWrapper(stream, "utf-8", newline="\n"))


def write_lines(path: FilePath | None, lines: Iterable[str]) -> None:
    with open_output(path) as output:
        output.writelines(f"{line}\n" for line in lines)
