"""Opens files, compressed or not, within a limit on how far they expand."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from reportgen._support.messages import say
from reportgen.errors import ReportError

FREE_BYTES = 100_000_000
MOST_EXPANSION = 200

_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    # The digit is the level of compression.
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
    b"\xfd7zXZ": lzma.open,
}
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)


def require_modest(path: Path, expanded: int, packed: int | None = None) -> None:
    """`packed` is how much of the file has been read so far, if not all."""
    if expanded > max(FREE_BYTES, MOST_EXPANSION * (packed or path.stat().st_size)):
        raise ReportError(
            f"{path.name} expands to over {FREE_BYTES // 10**6} MB and {MOST_EXPANSION} times its "
            "size, which is the limit. If you trust it, unpack it or save it as plain text."
        )


@contextmanager
def readable(name: str, *also: type[BaseException]) -> Iterator[None]:
    """Turn a library's complaint about a file into a message that names the file."""
    complaints = (*_DAMAGE, *also)
    try:
        yield
    except PermissionError:
        raise ReportError(f"cannot read {name}: permission denied. Check its rights.") from None
    except complaints as error:  # type: ignore[misc]
        raise ReportError(
            f"{name} is damaged, cut short or not in the format it seems to be "
            f"({' '.join(str(error).split())[:200]}). Copy or save it again."
        ) from None


class _Expanding(io.RawIOBase):
    def __init__(self, path: Path, packed: IO[bytes], file: IO[bytes]) -> None:
        self._path, self._packed, self._file = path, packed, file

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._file.read(len(buffer))
        require_modest(self._path, self._file.tell(), self._packed.tell())
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    """The file's bytes, unpacked if its first ones say that it is compressed."""
    with readable(path.name), path.open("rb") as file:
        start = file.peek(8)
        for magic, unpack in _COMPRESSIONS.items():
            if start.startswith(magic):
                with unpack(file) as plain:
                    yield io.BufferedReader(_Expanding(path, file, plain), 1 << 20)
                return
        yield file


def is_compressed(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(8).startswith(tuple(_COMPRESSIONS))


def size_of(path: Path) -> str:
    size = path.stat().st_size
    for unit, scale in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if size >= scale:
            return say("file-size", size=size / scale, unit=unit)
    return say("file-size-in-bytes", size=size)
