"""A zip archive of XML parts, written back with only the changed parts rewritten."""

import io
import lzma
import posixpath
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from urllib.parse import unquote

from smt.documents.source import MAX_FILE, InputFile
from smt.documents.trees import Element, parse, serialized
from smt.store.npz import MAX_EXPANSION, expands_too_far

MAX_MEMBERS = 10_000
BLOCK = 2**17  # bytes of a part that are unpacked at a time
_FAULTS = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError),
    *(NotImplementedError, RuntimeError),  # a method of packing that Python lacks; a password
)


def unpacked_size(data: bytes) -> int:
    """The bytes that a document holds, read from an archive's directory without unpacking it."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return max(len(data), sum(member.file_size for member in archive.infolist()))
    except _FAULTS:
        return len(data)


class Archive:
    def __init__(self, source: InputFile, what: str) -> None:
        self._source, self._what = source, what
        self._parts: dict[str, tuple[Element, int]] = {}  # each with a hash of it as it was
        self._replaced: dict[str, Iterable[bytes]] = {}
        self._read: set[str] = set()
        self._markup = 0  # bytes in the parts that were read
        if source.data.startswith(b"\xd0\xcf\x11\xe0"):
            raise source.fault(f"it has a password or an old format; save it as {what} with none")
        with self._reading():
            self._zip = zipfile.ZipFile(io.BytesIO(source.data))
        members = self._zip.infolist()
        self._members = {member.filename.lower(): member for member in members}
        size = sum(member.file_size for member in members)
        if len(members) > MAX_MEMBERS:
            raise source.fault(f"it holds over {MAX_MEMBERS:,} parts; split it into smaller files")
        if expands_too_far(len(source.data), size):
            problem = f"it unpacks to over {MAX_EXPANSION} times its size, as no real document does"
            raise source.fault(f"{problem}; check where it came from")
        source.check_size(size, MAX_FILE)

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._members

    def part(self, name: str) -> Element:
        """The root of an XML part. What is changed in it is written."""
        if name.lower() not in self._parts:
            root = self.parse(b"".join(self.blocks(name)), name)
            self._parts[name.lower()] = root, hash(serialized(root))
        return self._parts[name.lower()][0]

    def parse(self, data: bytes, name: str) -> Element:
        return parse(self._source, data, name)

    def blocks(self, name: str) -> Iterator[bytes]:
        """Stream a part, which counts once towards the limit on markup."""
        if name not in self:
            raise self._source.fault(f"it has no {name[:80]}; save it again as {self._what}")
        member = self._members[name.lower()]
        if name.lower() not in self._read:
            self._read.add(name.lower())
            self._count(member.file_size)
        return self._unpacked(member)

    def embedded(self, name: str) -> bytes:
        """A part that is an archive itself. What it holds counts towards the same limit."""
        self._count(unpacked_size(data := b"".join(self.blocks(name))))
        return data

    def replace(self, name: str, blocks: Iterable[bytes]) -> None:
        self._replaced[name.lower()] = blocks

    def related(self, name: str, *kinds: str) -> dict[str, str]:
        """In Office's packages: the parts of these kinds that a part refers to, by id."""
        folder, file = posixpath.split(name)
        if (listing := posixpath.join(folder, "_rels", f"{file}.rels")) not in self:
            return {}
        found = {
            link.get("Id", ""): posixpath.join("/", folder, unquote(link.get("Target", "")))
            for link in self.part(listing).iterfind("{*}Relationship")
            if link.get("Type", "").rpartition("/")[2] in kinds
            and link.get("TargetMode") != "External"
        }
        return {key: posixpath.normpath(path).lstrip("/") for key, path in found.items()}

    def reachable(self, name: str, *kinds: str) -> list[str]:
        """The parts of these kinds that a part refers to, and those that they do in turn."""
        found, seen = [name], {name}
        for each in found:
            new = sorted(n for n in {*self.related(each, *kinds).values()} - seen if n in self)
            found += new
            seen.update(new)
        return found[1:]

    def unread(self, name: str, *kinds: str) -> list[str]:
        """The `reachable` parts that were not read yet, since several slides may share one."""
        return [each for each in self.reachable(name, *kinds) if each.lower() not in self._read]

    def listed(self, name: str, tag: str, kind: str) -> dict[str, Element]:
        """A part's sheets or slides in order, each with the element that lists it."""
        parts = self.related(name, kind)
        links = ((e, k, v) for e in self.part(name).iter(f"{{*}}{tag}") for k, v in e.items())
        return {parts[v]: e for e, k, v in links if k.endswith("}id") and v in parts}

    def main(self, root: str) -> str:
        """The name of a package's main part, which must have this root."""
        for name in self.related("", "officeDocument").values():
            if self.part(name).tag.endswith(f"}}{root}"):
                return name
        raise self._source.fault(f"this is no {self._what} file; give it its own extension")

    def written(self) -> bytes:
        out = io.BytesIO()
        with self._reading(), zipfile.ZipFile(out, "w") as new:
            for name, member in self._members.items():
                copy = zipfile.ZipInfo(member.filename, member.date_time)
                copy.compress_type, copy.external_attr = member.compress_type, member.external_attr
                root, before = self._parts.get(name, (None, 0))
                if root is not None and hash(data := serialized(root)) != before:
                    self.replace(name, [data])
                with new.open(copy, "w") as stream:
                    stream.writelines(self._replaced.get(name) or self._unpacked(member))
        return out.getvalue()

    def _count(self, size: int) -> None:
        self._markup += size
        self._source.check_size(self._markup)

    def _unpacked(self, member: zipfile.ZipInfo) -> Iterator[bytes]:
        with self._reading(), self._zip.open(member) as stream:
            while block := stream.read(BLOCK):
                yield block

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except _FAULTS as error:
            problem = f"this is no {self._what} file, or it is damaged ({str(error)[:80]})"
            raise self._source.fault(f"{problem}; save it again, or give --input-format") from None
