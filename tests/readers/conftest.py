import pytest

from reportgen.readers.dataset import read_dataset
from reportgen.readers.options import ReadOptions


@pytest.fixture
def read(tmp_path):
    """Reads text or bytes as a file, or anything else as it is. `read.notes` are its notes."""

    def read(source, name="table.csv", **options):
        if isinstance(source, str | bytes):
            (tmp_path / name).write_bytes(source.encode() if isinstance(source, str) else source)
            source = tmp_path / name
        read.notes = []
        return read_dataset(source, ReadOptions(**options), read.notes.append)

    return read
