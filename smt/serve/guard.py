"""Refuse requests that a browser makes for another site, directly or by DNS rebinding."""

import asyncio
import re
from contextlib import suppress
from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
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
# The origins of browser extensions, which the user installed and no site can imitate.
_EXTENSION = r"(chrome|moz|safari-web)-extension://[\w-]+"
# Other sites link to the page, and extensions ask for the languages with no origin.
_PUBLIC = "/", "/languages"
_LINGER = 5  # seconds


def is_loopback(host: str) -> bool:
    """Decided with no DNS look-up, since the owner of any other name can change its address."""
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    """`any_host` turns off the check of `Host`. An API key makes DNS rebinding useless anyway."""

    def __init__(self, app: ASGIApp, any_host: bool) -> None:
        self._any_host = any_host
        self._app = CORSMiddleware(
            app,
            allow_origin_regex=_EXTENSION,
            allow_methods=["GET", "POST"],
            allow_headers=["*"],
            allow_private_network=True,
        )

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

        # Clients join the address and the route with a slash too many.
        scope["path"] = "/" + "/".join(filter(None, scope["path"].split("/")))
        fault = self._fault(scope)
        app = JSONResponse({"error": fault}, 403) if fault else self._app
        await app(scope, reading, sending)

    def _fault(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", "localhost"), headers.get("origin")
        if not (self._any_host or is_loopback(re.sub(r":\d+$", "", host))):
            return "with no API key, this server answers only as localhost or 127.0.0.1"
        if site := headers.get("sec-fetch-site"):
            is_ours = site in ("same-origin", "none")
        else:  # browsers send only the origin over plain HTTP to another machine
            is_ours = origin is None or origin.partition("://")[2] == host
        is_public = scope["method"] in ("GET", "HEAD") and scope["path"] in _PUBLIC and not origin
        if is_ours or is_public or re.fullmatch(_EXTENSION, origin or ""):
            return None
        return "other sites may not use this server; open its own page"
