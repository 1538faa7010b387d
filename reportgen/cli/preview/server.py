"""Serves the latest pages from memory, on loopback. No request ever reads a file."""

import hashlib
import json
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from importlib.resources import files
from socketserver import ThreadingTCPServer

from reportgen.errors import ReportError

USUAL_PORT = 8642
_HOSTS = ("127.0.0.1", "localhost")
_SECONDS_BETWEEN_SIGNS_OF_LIFE = 15
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "SAMEORIGIN",
}


class Server(ThreadingTCPServer):
    daemon_threads = True
    # On Windows this would let two servers share a port.
    allow_reuse_address = sys.platform != "win32"

    def __init__(self, port: int) -> None:
        super().__init__((_HOSTS[0], port), _Handler)
        self.pages = {"/": files(__package__).joinpath("frame.html").read_bytes()}
        self._editions: dict[str, str] = {}
        self._state = ""
        self._changed = threading.Condition()

    @classmethod
    def on(cls, port: int | None) -> "Server":
        """By default the usual port, so that an open page finds a restarted server, or else any."""
        if port is None:
            with suppress(OSError):
                return cls(USUAL_PORT)
        try:
            return cls(port or 0)
        except OSError as error:
            raise ReportError(
                f"cannot listen on port {port or 0}: {error.strerror}. Choose another --port."
            ) from None

    @property
    def address(self) -> str:
        return f"http://{_HOSTS[0]}:{self.server_address[1]}/"

    def publish(self, editions: Mapping[str, bytes] | None, problems: Sequence[str]) -> None:
        """Show a new build. Without `editions`, the last good pages stay, under the problems."""
        with self._changed:
            if editions is not None:
                pages = {f"/{name}.html": page for name, page in editions.items()}
                self.pages = {"/": self.pages["/"], **pages}
                self._editions = {
                    name: hashlib.sha256(page).hexdigest() for name, page in editions.items()
                }
            self._state = json.dumps({"editions": self._editions, "problems": problems})
            self._changed.notify_all()

    def events(self) -> Iterator[bytes]:
        """The state now and after each change. The comments between reveal a closed page."""
        sent = ""
        yield b"retry: 500\n\n"
        while True:
            with self._changed:
                if self._state == sent:
                    self._changed.wait(_SECONDS_BETWEEN_SIGNS_OF_LIFE)
                earlier, sent = sent, self._state
            yield b":\n\n" if sent == earlier else f"data: {sent}\n\n".encode()


class _Handler(BaseHTTPRequestHandler):
    server: Server
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        path = self.path.partition("?")[0]
        # Another name for this address is how a foreign site would get to read the report.
        if self.headers.get("Host", "").partition(":")[0].lower() not in _HOSTS:
            self.send_error(HTTPStatus.FORBIDDEN, explain=f"Open {self.server.address}")
        elif path == "/events":
            self._begin("text/event-stream")
            for event in self.server.events():
                self.wfile.write(event)
        elif (page := self.server.pages.get(path)) is not None:
            self._begin("text/html; charset=utf-8", {"Content-Length": str(len(page))})
            self.wfile.write(page)
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def _begin(self, content_type: str, headers: Mapping[str, str] = {}) -> None:
        self.send_response(HTTPStatus.OK)
        for name, value in {"Content-Type": content_type, **_HEADERS, **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, format: str, *arguments: object) -> None:
        """The terminal is for the builds' messages."""
