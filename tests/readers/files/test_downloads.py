import hashlib
import io
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from pydantic import ValidationError

from reportgen.errors import ReportError
from reportgen.readers.dataset import read_dataset
from reportgen.readers.files.download import download
from reportgen.readers.options import ReadOptions
from reportgen.steps.read import Read

TABLE = b"name,a,b\nx,1,2\ny,3,5\n"
SHA256 = hashlib.sha256(TABLE).hexdigest()


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("REPORTGEN_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "table.csv").write_bytes(TABLE)

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            self.server.requests.append(self.path)

    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_a_file_is_downloaded_once_and_again_if_damaged(server, tmp_path):
    for _ in range(2):
        path = download(f"{server.url}/table.csv", SHA256)
    assert (path.read_bytes(), len(server.requests)) == (TABLE, 1)
    assert path.is_relative_to(tmp_path / "cache")
    path.write_bytes(b"damaged")
    assert download(f"{server.url}/table.csv", SHA256).read_bytes() == TABLE


def test_a_wrong_checksum_keeps_nothing(server, tmp_path):
    with pytest.raises(ReportError, match="did not give the file that `sha256` names"):
        download(f"{server.url}/table.csv", "0" * 64)
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_a_failed_download_says_how_to_pass_the_data(server):
    with pytest.raises(ReportError, match=r"status 404.*--data"):
        download(f"{server.url}/absent.csv", SHA256)
    server.shutdown()
    server.server_close()
    with pytest.raises(ReportError, match=r"no connection.*--data"):
        download(f"{server.url}/table.csv", SHA256)


def test_a_member_of_a_downloaded_archive(server, tmp_path):
    with tarfile.open(tmp_path / "all.tar.gz", "w:gz") as tar:
        for name in ("data/table.csv", "README"):
            entry = tarfile.TarInfo(name)
            entry.size = len(TABLE)
            tar.addfile(entry, io.BytesIO(TABLE))
    checksum = hashlib.sha256((tmp_path / "all.tar.gz").read_bytes()).hexdigest()
    path = download(f"{server.url}/all.tar.gz", checksum)
    dataset = read_dataset(path, ReadOptions(member="data/table.csv"))
    assert dataset.matrix.dense().tolist() == [[1, 2], [3, 5]]
    with pytest.raises(ReportError, match=r"Did you mean 'data/table\.csv'"):
        read_dataset(path, ReadOptions(member="data/tabel.csv"))


@pytest.mark.parametrize(
    "options", [{"url": "file:///table.csv", "sha256": SHA256}, {"url": "https://example.org/a"}]
)
def test_an_address_is_on_the_web_and_pinned(options):
    with pytest.raises(ValidationError):
        Read(**options)
