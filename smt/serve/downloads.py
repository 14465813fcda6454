"""Translated files, which wait in memory to be fetched once."""

import asyncio
import re
import secrets
from pathlib import PurePath
from typing import NamedTuple

from starlette.exceptions import HTTPException

from smt.text.language import Languages

LIFETIME = 600  # seconds
MAX_FILES = 1_000
MAX_BYTES = 250_000_000  # bytes


class File(NamedTuple):
    name: str
    content: bytes


def translated_name(name: PurePath, languages: Languages) -> str:
    """`film.fr.srt` becomes `film.en.srt`, `app_fr-CA.po` `app_en.po`, and `a.md` `a_en.md`."""
    tag = rf"(?i)(?<![^._ -]){re.escape(languages.source)}([-_][a-z]{{2}})?(?=\.|$)"
    stem, is_tagged = re.subn(tag, languages.target, name.stem)
    return (stem if is_tagged else f"{stem}_{languages.target}") + name.suffix


class Downloads:
    def __init__(self) -> None:
        self._files: dict[str, tuple[File, asyncio.TimerHandle]] = {}

    def check_room(self) -> None:
        """Refuse a new file before it is translated, if too many are waiting."""
        held = sum(len(file.content) for file, _ in self._files.values())
        if len(self._files) >= MAX_FILES or held >= MAX_BYTES:
            message = "Slowdown: too many translated files are waiting; fetch them first"
            raise HTTPException(429, message, {"Retry-After": "60"})

    def put(self, file: File) -> str:
        """Keep the file, and return the random name under which it can be fetched."""
        secret = secrets.token_hex(16)
        timer = asyncio.get_running_loop().call_later(LIFETIME, self.take, secret)
        self._files[secret] = file, timer
        return secret

    def look(self, secret: str) -> File:
        if secret not in self._files:
            raise HTTPException(404, "the file was fetched or has expired; translate it again")
        return self._files[secret][0]

    def take(self, secret: str) -> File:
        file = self.look(secret)
        self._files.pop(secret)[1].cancel()
        return file
