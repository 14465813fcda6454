"""Listen, open the model, and answer in the background."""

import errno
import socket
import threading
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager

import uvicorn

from smt.base.errors import SmtError
from smt.base.parallel import worker_count
from smt.serve.api import Api
from smt.serve.engine import Engine
from smt.serve.guard import Guard, is_loopback
from smt.serve.request_queue import RequestQueue
from smt.store import FilePath

MAX_CONNECTIONS = 256


@contextmanager
def serving(
    model: FilePath | None = None,
    *,
    host: str = "127.0.0.1",
    port: int = 5000,
    api_key: str | None = None,
    preset: str | None = None,
    glossary: Mapping[str, str] | None = None,
    tm: FilePath | None = None,
    spelling: str | None = None,
) -> Iterator[str]:
    """Answer requests for as long as the enclosed code runs, and give it the server's address.

    Port 0 is any free one. A `host` other than loopback needs an `api_key`, which every request for
    work must then carry. `preset` is for the requests that name none. `/suggest` adds to `tm`.
    `spelling` is for the requests whose target names no region, as `en-GB` does.
    """
    if not (api_key or is_loopback(host)):
        raise SmtError(
            f"other machines could reach {host or 'every address'}, so it needs a key; "
            "set SMT_API_KEY or give --api-key"
        )
    with _listen(host, port) as listener, closing(RequestQueue(worker_count())) as queue:
        api = Api(Engine(model, preset, glossary, tm, spelling), queue, api_key or None)
        config = uvicorn.Config(
            Guard(api.application(), any_host=bool(api_key)),
            loop="asyncio",
            http="h11",
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            forwarded_allow_ips="*",  # the scheme only shapes the link that its sender gets back
            limit_concurrency=MAX_CONNECTIONS,
            timeout_keep_alive=30,
            timeout_graceful_shutdown=1,
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        url = _url(*listener.getsockname()[:2])
        thread.start()
        try:
            yield url
        finally:
            queue.is_closing = server.should_exit = True
            thread.join()


def _listen(host: str, port: int) -> socket.socket:
    """Open the port before the model is loaded, so that a port in use is reported at once."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host.strip("[]"), port), family=family)
    except (OSError, OverflowError, TypeError) as error:
        number = error.errno if isinstance(error, OSError) else None
        if number in (errno.EADDRINUSE, errno.EACCES):
            raise SmtError(f"port {port} is taken or reserved; choose another --port") from None
        raise SmtError(
            f"cannot listen on {host}, port {port}; give --host an address of this machine"
        ) from None
    # Connections inherit it. Without it, each answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _url(host: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
