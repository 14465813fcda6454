"""LibreTranslate's routes, and the few additions that the page needs."""

import hmac
import re
import traceback
from collections.abc import Awaitable, Callable, Iterator
from itertools import islice
from pathlib import Path, PureWindowsPath
from typing import Any
from urllib.parse import quote

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from smt.api.translator import Translator
from smt.base.errors import ModelError, SmtError
from smt.documents import SUFFIXES, translate_document, translate_html
from smt.documents.archive import unpacked_size
from smt.documents.choice import format_of_content
from smt.documents.source import InputFile
from smt.documents.translating import translate_file
from smt.serve import views
from smt.serve.downloads import Downloads, File, translated_name
from smt.serve.edits import with_edits
from smt.serve.engine import Engine
from smt.serve.fields import MAX_BODY, MAX_TEXT, MAX_UPLOAD, Fields, fields_of
from smt.serve.request_queue import SHORT, Check, RequestQueue, Search
from smt.serve.split_text import SplitText, unwrapped
from smt.text.detection import Detected
from smt.text.language import language_code

MAX_ALTERNATIVES = 20
MAX_FILE_TEXT = 2_000_000  # characters
MAX_REVIEWED = 1_000  # sentences
_FORMATS = sorted({*SUFFIXES, ".txt"})
_PROSE = ".txt", ".md", ".markdown", ".srt", ".vtt", ".html", ".htm", ".xhtml"
# Scripts, tags, embedded pictures, indents, and the high bytes of UTF-16.
_NOT_PROSE = re.compile(rb"(?is)<(script|style)\b.*?(?:</\1|\Z)|<[^<>]*>|base64,[\w+/=]+|\s\s+|\0")
_PAGE_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_TAG = re.compile(r"<[^<>]*>")
# Weblate accepts a service only if it answers this request, whatever its languages.
_WEBLATE_CHECK = ["test"], "en", "de"
_SURE = 90  # the confidence at which `auto` leaves a text as it is

Json = dict[str, Any]
Endpoint = Callable[[Request], Awaitable[Response]]


class Api:
    def __init__(self, engine: Engine, queue: RequestQueue, key: str | None) -> None:
        self._engine, self._queue, self._key, self._downloads = engine, queue, key, Downloads()

    def application(self) -> Starlette:
        languages, settings = self._about()
        routes = [
            Route("/translate", self._posted(self._translate), methods=["POST"]),
            Route("/", self._posted(self._translate), methods=["POST"]),  # OmegaT adds no route
            Route("/translate_file", self._posted(self._file, MAX_UPLOAD), methods=["POST"]),
            Route("/download_file/{name}", self._download),
            Route("/detect", self._posted(self._detect), methods=["POST"]),
            Route("/explain", self._posted(self._explain), methods=["POST"]),
            Route("/languages", JSONResponse(languages), methods=["GET", "POST"]),
            Route("/frontend/settings", JSONResponse(settings), methods=["GET"]),
            Route("/health", JSONResponse({"status": "ok"}), methods=["GET"]),
            Route("/suggest", self._posted(self._suggest), methods=["POST"]),
        ]
        for file in (Path(__file__).parent / "page").iterdir():
            if kind := _PAGE_TYPES.get(file.suffix):
                path = "/" + file.name.removesuffix("index.html")
                routes.append(
                    Route(path, Response(file.read_bytes(), media_type=kind), methods=["GET"])
                )
        faults = HTTPException, SmtError, ClientDisconnect, Exception
        return Starlette(routes=routes, exception_handlers=dict.fromkeys(faults, _refusal))

    def _about(self) -> tuple[list[Json], Json]:
        pair = self._engine.languages
        source, target = ({"code": c, "name": n} for c, n in zip(pair, pair.names, strict=True))
        return [{**source, "targets": [pair.target]}, {**target, "targets": []}], {
            "charLimit": MAX_TEXT,
            "frontendTimeout": 300,
            "apiKeys": bool(self._key),
            "keyRequired": bool(self._key),
            "suggestions": bool(self._engine.learn),
            "filesTranslation": True,
            "supportedFilesFormat": _FORMATS,
            "language": {"source": source, "target": target},
            "preset": self._engine.preset,
            "presets": self._engine.presets,
            "uploadLimit": MAX_UPLOAD,
        }

    def _posted(
        self, answer: Callable[[Request, Fields], Awaitable[Any]], most: int = MAX_BODY
    ) -> Endpoint:
        async def endpoint(request: Request) -> Response:
            async with fields_of(request, most) as fields:
                if self._key:
                    _check_key(fields.optional("api_key"), self._key)
                return JSONResponse(await answer(request, fields))

        return endpoint

    def _source(self, fields: Fields) -> str:
        """The model's source, or `auto`. Its region, as in fr-CA, is ignored."""
        given = [fields.required(name) for name in ("source", "target")]
        source, target = map(language_code, given)
        pair = self._engine.languages
        if source not in ("auto", pair.source) or target != pair.target:
            raise SmtError(
                f"{given[0][:20]} to {given[1][:20]} is not supported; "
                f"this model translates {pair.source} to {pair.target}"
            )
        return source

    def _translator(self, fields: Fields) -> Translator:
        return self._engine.translator(fields.optional("preset"), fields.optional("target"))

    async def _translate(self, request: Request, fields: Fields) -> Json:
        texts = fields.texts()
        if (texts, fields.get("source"), fields.get("target")) == _WEBLATE_CHECK:
            return {"translatedText": fields["q"]}
        is_auto = self._source(fields) == "auto"
        n, kind = fields.count("alternatives", MAX_ALTERNATIVES), fields.optional("format")
        if kind not in (None, "text", "html"):
            raise SmtError(f"{kind!s:.20} format is not supported; choose text or html")
        engine, is_reviewed = self._engine, fields.is_on("review") and kind != "html"
        translator, pair = self._translator(fields), engine.languages
        units = translator.memory

        def answers(search: Search) -> Iterator[Json]:
            def translate(lines: list[str]) -> Iterator[str]:
                return (best.text for (best,) in search(translator, lines, 1))

            detected = [engine.detect(_TAG.sub(" ", t)) if is_auto else None for t in texts]

            def split(text: str, language: Detected | None) -> SplitText:
                """A text that needs no search, or is translated here whole, has no sentences."""
                if _is_surely(pair.target, language):
                    return SplitText([], [text])
                if kind == "html":
                    return SplitText(
                        [], [translate_html(text, translate, pair, units, translator.spelling)]
                    )
                if format_of_content(data := text.encode()):  # JSON and XML are never plain lines
                    return SplitText([], [translate_document(data, "q", translate, pair).decode()])
                return SplitText.split(
                    unwrapped(text, pair.source, is_reviewed), pair.source, units
                )

            splits = list(map(split, texts, detected))
            found = search(translator, [s for each in splits for s in each.sentences], n + 1)
            for text, language in zip(splits, detected, strict=True):
                own = list(islice(found, len(text.sentences)))
                best, *others = dict.fromkeys(text.versions(own, n + 1))
                answer: Json = {"translatedText": best}
                if language:
                    answer["detectedLanguage"] = language._asdict()
                if n:
                    answer["alternatives"] = others
                if is_reviewed:
                    firsts = (each[0] for each in own)
                    answer["sentences"] = [*map(views.sentence, text.sentences, firsts, text.gaps)]
                yield answer

        size = sum(map(len, texts)) + len(texts)
        each = await self._queue.run(lambda search, _: list(answers(search)), size, request.receive)
        if isinstance(fields["q"], list):
            return {name: [answer[name] for answer in each] for name in each[0]}
        return each[0]

    async def _file(self, request: Request, fields: Fields) -> Json:
        upload, _ = fields.file(), self._source(fields)
        name = PureWindowsPath("".join(filter(str.isprintable, upload.filename or ""))[-200:])
        data = await upload.read()
        if name.suffix.lower() not in _FORMATS and not format_of_content(data):
            raise SmtError(
                f"Invalid request: file format not supported; save it as {', '.join(_FORMATS)}"
            )
        translator = self._translator(fields)
        pair, is_reviewed = self._engine.languages, fields.is_on("review")
        targets = fields.strings("shown"), fields.strings("edits")
        rows: dict[str, Json] = {}  # by their French
        source = InputFile(data, name.name, pair, spelling=translator.spelling)

        def work(search: Search, check: Check) -> bytes:
            def watch(characters: int) -> None:
                check()
                if characters > MAX_FILE_TEXT:
                    raise SmtError(
                        f"{name.name} has over {MAX_FILE_TEXT:,} characters of text; "
                        "split it, or use `smt translate`"
                    )

            def translate(lines: list[str]) -> Iterator[str]:
                shown = set(source.sentences[:MAX_REVIEWED] if is_reviewed else ())
                found = search(translator.with_spelling(source.spelling), lines, 1)
                for line, (best,) in zip(lines, found, strict=True):
                    if line in shown:
                        rows[line] = views.sentence(line, best, "\n")
                    yield best.text

            def edited(lines: list[str]) -> Iterator[str]:
                watch(sum(map(len, lines)))
                for english in with_edits(lines, translate, translator.pipeline, *targets):
                    check()
                    yield english

            if name.suffix.lower() in _PROSE:  # measured before the slow work of parsing it
                watch(len(_NOT_PROSE.sub(b"", data).decode(errors="ignore")))
            return translate_file(source, edited, watch, translator.memory)

        self._downloads.check_room()
        size = max(unpacked_size(data), SHORT + 1)  # no file counts as a short request
        content = await self._queue.run(work, size, request.receive)
        file = File(translated_name(name, pair), content)
        url = f"{request.base_url}download_file/{self._downloads.put(file)}.{quote(file.name, '')}"
        listed = [rows[line] for line in source.sentences[:MAX_REVIEWED] if line in rows]
        review: Json = {"sentences": listed, "sentenceCount": len(source.sentences)}
        review["warnings"] = source.warnings[:MAX_REVIEWED]
        return {"translatedFileUrl": url, **(review if is_reviewed else {})}

    async def _download(self, request: Request) -> Response:
        """It needs no key, as in LibreTranslate: the address is the secret."""
        secret = request.path_params["name"].partition(".")[0]
        file = (self._downloads.look if request.method == "HEAD" else self._downloads.take)(secret)
        plain = re.sub(r"[^\w. -]", "_", file.name, flags=re.ASCII)
        naming = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(file.name, '')}"
        headers = {"Content-Disposition": naming}
        return Response(file.content, headers=headers, media_type="application/octet-stream")

    async def _detect(self, _: Request, fields: Fields) -> list[Json]:
        return [self._engine.detect(" ".join(fields.texts()))._asdict()]

    async def _suggest(self, request: Request, fields: Fields) -> Json:
        if not (learn := self._engine.learn):
            raise HTTPException(403, "Suggestions are disabled on this server.")
        french, english, _ = fields.required("q"), fields.required("s"), self._source(fields)
        size = len(french) + len(english)
        await self._queue.run(lambda *_: learn(french, english), size, request.receive)
        return {"success": True}

    async def _explain(self, request: Request, fields: Fields) -> Json:
        sentence = " ".join(fields.texts())
        translator = self._translator(fields)

        def work(search: Search, _: Check) -> Json:
            ((best,),) = search(translator, [sentence], 1)
            return views.explanation(translator.explain(best), translator.languages.target)

        return await self._queue.run(work, len(sentence), request.receive)


def _is_surely(language: str, detected: Detected | None) -> bool:
    return detected is not None and detected.language == language and detected.confidence >= _SURE


def _check_key(given: str | None, key: str) -> None:
    if given is None:
        raise SmtError("Please contact the server operator to get an API key")
    if not hmac.compare_digest(*(each.encode(errors="surrogatepass") for each in (given, key))):
        raise HTTPException(403, "Invalid API key")


async def _refusal(_: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            return JSONResponse({"error": error.detail}, error.status_code, error.headers)
        case ModelError():
            return _error(500, str(error))
        case SmtError() | ClientDisconnect():
            return _error(400, str(error))
    traceback.print_exception(error)  # a bug, which whoever runs the server should see
    return _error(500, "Cannot translate text; the server's output has the cause")


def _error(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status)
