"""Downloads, kept in a cache. A file enters it only once it is whole and checked."""

import hashlib
import logging
from pathlib import Path

from smt.base import progress
from smt.base.errors import SmtError
from smt.corpora.entries import Source
from smt.store.cache import cache_folder

_RETRIES = 3  # after 1, 2 and 3 seconds


def download(source: Source, cache: Path | None) -> Path:
    import pooch

    folder = cache or cache_folder()
    # Different addresses may end in the same name.
    folder /= hashlib.sha256(source.address.encode()).hexdigest()[:12]
    if not (folder / source.name).exists():
        progress.say(f"downloading {source.address}")
    remedy = "try again, or get the file another way and give it with --from"
    pooch.get_logger().setLevel(logging.WARNING)
    try:
        checksums, addresses = {source.name: source.sha256}, {source.name: source.address}
        files = pooch.Pooch(folder, "", checksums, addresses, retry_if_failed=_RETRIES)
        files.fetch(source.name, downloader=pooch.HTTPDownloader(chunk_size=1 << 20))
    except OSError as error:  # the errors of requests are OSErrors too
        raise SmtError(f"cannot download {source.address} ({_cause(error)}); {remedy}") from error
    except ValueError as error:
        problem = f"{source.address} arrived with the wrong checksum and was discarded"
        raise SmtError(f"{problem}; {remedy}") from error
    return folder / source.name


def _cause(error: OSError) -> str:
    import requests

    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"the server answered {error.response.status_code} {error.response.reason}"
    causes = {
        requests.exceptions.ChunkedEncodingError: "the transfer was cut short",
        requests.exceptions.SSLError: "the server's certificate could not be verified",
        requests.Timeout: "the server did not answer in time",
        requests.ConnectionError: "no connection to the server",
    }
    known = (cause for kind, cause in causes.items() if isinstance(error, kind))
    return next(known, error.strerror or str(error))
