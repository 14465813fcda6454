"""Keep other sites out, whether they call from their own address or rebind their name to ours."""

import asyncio
import re
from contextlib import suppress
from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
# What the user installed in the browser is no site, and no site can send such an origin.
_EXTENSIONS = "chrome-extension://", "moz-extension://", "safari-web-extension://"
_LINGER = 5  # seconds


def is_loopback(host: str) -> bool:
    """By its spelling alone. Any other name is in the hands of whoever answers for it."""
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    """`any_host` is for a server with a key, which a site that rebinds its name still lacks."""

    def __init__(self, app: ASGIApp, any_host: bool) -> None:
        self._app, self._any_host = app, any_host

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_read = is_refused = False

        async def reading() -> Message:
            nonlocal is_read
            message = await receive()
            is_read = not message.get("more_body")
            return message

        async def sending(message: Message) -> None:
            nonlocal is_refused
            if message["type"] == "http.response.start":
                is_refused = message["status"] >= 400
                message = {**message, "headers": [*message["headers"], *Headers(_HEADERS).raw]}
            elif is_refused and not is_read:
                # Closing on a client that is still sending would reset it before it read why.
                await send({**message, "more_body": True})
                with suppress(TimeoutError):
                    async with asyncio.timeout(_LINGER):
                        while not is_read:
                            await reading()
                message = {"type": "http.response.body"}
            await send(message)

        fault = self._fault(Headers(scope=scope), scope["path"])
        app = JSONResponse({"error": fault}, 403) if fault else self._app
        await app(scope, reading, sending)

    def _fault(self, headers: Headers, path: str) -> str | None:
        host, origin = headers.get("host", "localhost"), headers.get("origin")
        if not (self._any_host or is_loopback(re.sub(r":\d+$", "", host))):
            return "with no API key, this server answers only as localhost or 127.0.0.1"
        if site := headers.get("sec-fetch-site"):
            is_ours = site in ("same-origin", "none")
        else:  # browsers send only the origin over plain HTTP to another machine
            is_ours = origin is None or origin.partition("://")[2] == host
        if is_ours or path == "/" or (origin or "").startswith(_EXTENSIONS):
            return None
        return "other sites may not use this server; open its own page"
