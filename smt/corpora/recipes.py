"""What a recipe is, and those that change little or nothing.

A recipe takes a catalogue entry and its members, and yields the name and bytes of each file.
"""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path

from smt.base.errors import InputError, SmtWarning
from smt.corpora.entries import Entry
from smt.text.lines import read_bytes, read_lines

Members = Mapping[str, Path]
Files = Iterator[tuple[str, Iterable[bytes]]]
Recipe = Callable[[Entry, Members], Files]

_WRAPPED = re.compile(r"<s snum=\d+> ?(.*)</s>\s*")
_LINK = re.compile(r"\s*\d+\s+(\d+)\s+(\d+)(?:\s.*)?")


def encoded(lines: Iterable[str]) -> Iterator[bytes]:
    remaining = iter(lines)
    while block := list(islice(remaining, 10_000)):
        yield ("\n".join(block) + "\n").encode()


def require_parallel(french: Path, french_lines: int, english: Path, english_lines: int) -> None:
    if french_lines != english_lines or not french_lines:
        problem = f"it has {french_lines:,} lines and {english.name} has {english_lines:,}"
        raise InputError(french.name, f"{problem}; get them again")


def unchanged(entry: Entry, members: Members) -> Files:
    for name in entry.files:
        yield name, read_bytes(members[Path(name).name.removesuffix(".xz")])


def flores(entry: Entry, members: Members) -> Files:
    yield "flores/dev.en", read_bytes(members["eng.dev"])
    yield "flores/dev.fr", read_bytes(members["fra.dev"])


def europarl(entry: Entry, members: Members) -> Files:
    french, english = (members[f"europarl-v7.fr-en.{side}"] for side in ("fr", "en"))
    counts = [sum(block.count(b"\n") for block in read_bytes(each)) for each in (french, english)]
    require_parallel(french, counts[0], english, counts[1])
    yield "europarl/train.fr.xz", read_bytes(french)
    yield "europarl/train.en.xz", read_bytes(english)


def naacl2003(entry: Entry, members: Members) -> Files:
    for part, stem, links in [
        ("dev", "trial", "trial.wa"),
        ("test", "test", "test.wa.nonullalign"),
    ]:
        french, english = members[f"{stem}.f"], members[f"{stem}.e"]
        f, e = list(_unwrapped(french)), list(_unwrapped(english))
        require_parallel(french, len(f), english, len(e))
        yield f"naacl2003/{part}.f", encoded(f)
        yield f"naacl2003/{part}.e", encoded(e)
        yield f"naacl2003/{part}.wa.nonullalign", encoded(_without_null(members[links]))


def _unwrapped(file: Path) -> Iterator[str]:
    return (match[1] for match in _matches(file, _WRAPPED, "<s snum=N> ... </s>"))


def _without_null(file: Path) -> Iterator[str]:
    links = _matches(file, _LINK, "a sentence number and two positions")
    return (link[0] for link in links if link[1].strip("0") and link[2].strip("0"))


def _matches(file: Path, pattern: re.Pattern[str], expected: str) -> Iterator[re.Match[str]]:
    # The release is Latin-1 and many copies are not, so the encoding is worth no warning.
    with warnings.catch_warnings(action="ignore", category=SmtWarning):
        lines = list(read_lines(file))
    for number, line in enumerate(lines, 1):
        if match := pattern.fullmatch(line):
            yield match
        elif line.strip():
            raise InputError(file.name, f"expected {expected}; use the release's own file", number)
