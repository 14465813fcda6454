"""A request's fields, from its query and its JSON, form or multipart body."""

import asyncio
import json
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import parse_qsl

from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import Message

from smt.base.errors import SmtError

MAX_BODY = 3_000_000  # bytes: room for MAX_TEXT characters, however they are escaped
MAX_UPLOAD = 25_000_000  # bytes
MAX_TEXT = 200_000  # characters
MAX_TEXTS = 5_000
MAX_PAUSE = 30  # seconds


class Fields(dict[str, Any]):
    """The fields of one request. Error messages begin with the same words as LibreTranslate's."""

    def optional(self, name: str) -> str | None:
        if not isinstance(value := self.get(name), str | None):
            raise SmtError(f"Invalid request: {name} parameter is not a string")
        return value or None

    def required(self, name: str) -> str:
        if (value := self.optional(name)) is None:
            raise SmtError(f"Invalid request: missing {name} parameter")
        return value

    def is_on(self, name: str) -> bool:
        return self.get(name) in (True, "true", "1")

    def count(self, name: str, most: int) -> int:
        try:
            value = max(int(self.get(name) or 0), 0)
        except (ValueError, TypeError, OverflowError):
            raise SmtError(f"Invalid request: {name} parameter is not a number") from None
        if value > most:
            raise SmtError(f"Invalid request: {name} parameter must be <= {most}")
        return value

    def texts(self) -> list[str]:
        """`q`, which is one string or a list of them."""
        q = self.get("q")
        texts = q if q and isinstance(q, list) else [self.required("q")]
        if not all(isinstance(each, str) for each in texts):
            raise SmtError("Invalid request: q parameter is not a string or a list of strings")
        for size, most in (len(texts), MAX_TEXTS), (sum(map(len, texts)), MAX_TEXT):
            if size > most:
                raise SmtError(
                    f"Invalid request: request ({size}) exceeds text limit ({most}); "
                    "send it in parts, or as a file"
                )
        return texts

    def strings(self, name: str) -> dict[str, str]:
        """A JSON object of strings, in one field."""
        found = _json((self.optional(name) or "{}").encode())
        if not all(isinstance(each, str) and each.strip() for each in found.values()):
            raise SmtError(f"Invalid request: {name} parameter has a value that is not text")
        return found

    def file(self) -> UploadFile:
        if not isinstance(file := self.get("file"), UploadFile) or not file.filename:
            raise SmtError("Invalid request: missing file parameter")
        return file


@asynccontextmanager
async def fields_of(request: Request, most: int) -> AsyncIterator[Fields]:
    """Read a body of up to `most` bytes. An upload's temporary file is deleted on exit."""
    request = _limited(request, most)
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    try:
        fields = Fields(_form(request.scope["query_string"]))
        if kind == "multipart/form-data":
            form = await request.form(max_files=1, max_fields=MAX_TEXTS + 20, max_part_size=most)
            fields.update(_gathered(form.multi_items()))
        elif kind.endswith(("/json", "+json")):
            fields.update(_json(await request.body()))
        else:
            fields.update(_form(await request.body()))
        yield fields
    finally:
        await request.close()


def _limited(request: Request, most: int) -> Request:
    declared, seen = int(request.headers.get("content-length", 0)), 0

    async def receive() -> Message:
        nonlocal seen
        if declared <= most:
            try:
                async with asyncio.timeout(MAX_PAUSE):
                    message = await request.receive()
            except TimeoutError:
                raise HTTPException(408, f"the request stalled for {MAX_PAUSE} s") from None
            if (seen := seen + len(message.get("body", b""))) <= most:
                return message
        raise HTTPException(413, f"the request is over {most:,} bytes; send it in parts")

    return Request(request.scope, receive)


def _json(body: bytes) -> dict[str, Any]:
    try:
        found = json.loads(body)
        json.dumps(found, ensure_ascii=False).encode()  # fails on a lone surrogate
    except (ValueError, RecursionError):
        found = None
    if not isinstance(found, dict):
        raise SmtError("Invalid JSON format; send one object, in UTF-8")
    return found


def _form(body: bytes) -> dict[str, Any]:
    """Parse a form. Starlette's parser garbles the accents that `curl -d` leaves unescaped."""
    try:
        return _gathered(parse_qsl(body.decode(), errors="strict", max_num_fields=MAX_TEXTS + 20))
    except ValueError:
        raise SmtError(f"Invalid form; send at most {MAX_TEXTS:,} fields, in UTF-8") from None


def _gathered(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """A field that is repeated is a list."""
    lists: dict[str, list[Any]] = {}
    for name, value in pairs:
        lists.setdefault(name, []).append(value)
    return {name: values if len(values) > 1 else values[0] for name, values in lists.items()}
