"""Downloads, kept in the user's cache folder under their checksums."""

import tempfile
import time
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from reportgen._support import checksums
from reportgen.errors import ReportError
from reportgen.readers.files.archives import cache_subfolder, write_expanded
from reportgen.readers.files.opening import is_compressed, size_of

# The seconds to wait before each new try. A server may ask for longer, up to a limit.
PAUSES = (1, 2, 4)
_LONGEST_PAUSE = 30
_TIMEOUT = 30
_TEMPORARY_STATUSES = {408, 429, 500, 502, 503, 504}
_USE_A_COPY = "If you have a copy of the data, pass it with `--data PATH`."


class _TransferError(Exception):
    """`temporary` says that another try may work, and `pause` is the wait that was asked for."""

    def __init__(self, cause: str, temporary: bool = False, pause: int = 0) -> None:
        super().__init__(cause)
        self.temporary, self.pause = temporary, pause


def download(url: str, sha256: str) -> Path:
    name = PurePosixPath(unquote(urlsplit(url).path).replace("\\", "/")).name.strip(".") or "data"
    path = cache_subfolder("downloads", sha256) / name
    if path.is_file() and checksums.of_file(path) == sha256:
        return path
    try:
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            received = Path(scratch, name)
            encoded = _fetch_patiently(url, received)
            _verified(received, encoded, url, sha256).replace(path)
    except (_TransferError, OSError) as error:
        cause = getattr(error, "strerror", None) or error
        raise ReportError(f"cannot download {url} ({cause}). {_USE_A_COPY}", option="url") from None
    return path


def _verified(received: Path, encoded: bool, url: str, sha256: str) -> Path:
    """The file that has the checksum.

    Servers put `Content-Encoding: gzip` both on a .gz file and on a plain file that they have
    compressed for the transfer. Only the checksum can tell which of the two the spec means.
    """
    if (found := checksums.of_file(received)) == sha256:
        return received
    if encoded and is_compressed(received):
        write_expanded(received, plain := received.with_name(f"{received.name}.plain"))
        if checksums.of_file(plain) == sha256:
            return plain
    raise ReportError(
        f"{url} did not give the file that `sha256` names, but {size_of(received)} with the "
        f"checksum {found}. Check both options. {_USE_A_COPY}",
        option="sha256",
    )


def _fetch_patiently(url: str, target: Path) -> bool:
    for pause in PAUSES:
        try:
            return _fetch(url, target)
        except _TransferError as error:
            if not error.temporary:
                raise
            time.sleep(min(max(pause, error.pause), _LONGEST_PAUSE))
    return _fetch(url, target)


def _fetch(url: str, target: Path) -> bool:
    """Write the bytes as they are sent, and tell whether the server calls them encoded."""
    import requests
    from urllib3.exceptions import HTTPError, ProtocolError

    try:
        headers = {"Accept-Encoding": "identity"}
        response = requests.get(url, headers=headers, stream=True, timeout=_TIMEOUT)
    except requests.exceptions.SSLError:
        raise _TransferError("no secure connection") from None
    except requests.ReadTimeout:
        raise _TransferError(f"the server gave no answer in {_TIMEOUT} seconds") from None
    except requests.ConnectionError as error:
        if any(isinstance(cause, ProtocolError) for cause in error.args):
            raise _TransferError("the server hung up without an answer", temporary=True) from None
        raise _TransferError("no connection") from None
    except (HTTPError, ValueError):
        raise _TransferError("the address is not valid") from None
    with response, target.open("wb") as file:
        if not response.ok:
            status, asked = response.status_code, response.headers.get("Retry-After", "")
            pause = int(asked) if asked.isdecimal() else 0
            raise _TransferError(f"status {status}", status in _TEMPORARY_STATUSES, pause)
        try:
            file.writelines(response.raw.stream(1 << 20, decode_content=False))
        except HTTPError:
            raise _TransferError("the transfer was cut short", temporary=True) from None
    return "Content-Encoding" in response.headers
