"""Servers that encode, fail for a while or hang up."""

import gzip
import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import reportgen
from reportgen.errors import ReportError

TABLE = b"name,a,b\nx,1,2\ny,3,5\n"
PACKED = gzip.compress(TABLE)
WHOLE = (200, {}, TABLE)
CUT = (200, {"Content-Length": len(TABLE)}, TABLE[:9])
CUT_CHUNKS = (200, {"Transfer-Encoding": "chunked"}, b"5\r\nname,\r\n")


@pytest.fixture
def fetch(monkeypatch):
    """Reads from a server that gives these answers in turn, and then repeats the last."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    waiting = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if answer := waiting.pop(0) if len(waiting) > 1 else waiting[0]:
                status, headers, body = answer
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, *_):
            pass

    def fetch(*answers, expected=TABLE):
        waiting[:] = answers
        url = f"http://127.0.0.1:{server.server_port}/table"
        data = {"url": url, "sha256": hashlib.sha256(expected).hexdigest()}
        return reportgen.run({"data": data})["data.values"].to_numpy().tolist()

    fetch.pauses = []
    monkeypatch.setattr("time.sleep", fetch.pauses.append)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield fetch
        server.shutdown()


@pytest.mark.parametrize("expected", [PACKED, TABLE], ids=["a .gz file", "packed on the way"])
def test_content_encoding(expected, fetch):
    answer = (200, {"Content-Encoding": "gzip"}, PACKED)
    assert fetch(answer, expected=expected) == [[1, 2], [3, 5]]


@pytest.mark.parametrize("failure", [(503, {}, b""), (429, {}, b""), CUT, CUT_CHUNKS, None])
def test_a_passing_failure_is_tried_again(failure, fetch):
    assert fetch(failure, failure, WHOLE) == [[1, 2], [3, 5]]
    assert fetch.pauses == [1, 2]


def test_the_server_may_ask_for_a_longer_pause_up_to_a_limit(fetch):
    fetch((503, {"Retry-After": 7}, b""), (503, {"Retry-After": 9000}, b""), WHOLE)
    assert fetch.pauses == [7, 30]


@pytest.mark.parametrize(
    ("failure", "cause", "pauses"),
    [
        ((503, {}, b""), "status 503", 3),
        ((403, {}, b""), "status 403", 0),
        (CUT, "the transfer was cut short", 3),
        (None, "hung up", 3),
    ],
)
def test_a_lasting_failure_is_named(failure, cause, pauses, fetch):
    with pytest.raises(ReportError, match=cause):
        fetch(failure)
    assert len(fetch.pauses) == pauses
