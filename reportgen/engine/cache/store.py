"""The cache: values by key, in a folder that builds can share. Whatever goes wrong is a miss."""

import os
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from reportgen._support.memoize import cache_folder
from reportgen.engine.cache.codec import Encoder, Pieces, Unstorable, decode
from reportgen.engine.cache.keys import digest
from reportgen.errors import ReportError

DEFAULT_MEGABYTES = 2000
# The disk's allocation unit, so that many small entries count for the room that they take.
_UNIT = 4096
T = TypeVar("T")

MISS: Any = object()


def _seal(key: str, pieces: Sequence[bytes | memoryview]) -> bytes:
    checksum = zlib.crc32(key.encode())
    for piece in pieces:
        checksum = zlib.crc32(piece, checksum)
    return checksum.to_bytes(4)


def _units(size: int) -> int:
    return -(-size // _UNIT)


@dataclass(frozen=True)
class Store:
    """An entry is a file that appears by rename and starts with its own checksum."""

    folder: Path
    most_bytes: int

    @classmethod
    def from_environment(cls) -> "Store":
        megabytes = os.environ.get("REPORTGEN_CACHE_MB") or str(DEFAULT_MEGABYTES)
        if not megabytes.isdecimal():
            raise ReportError(f"REPORTGEN_CACHE_MB is '{megabytes}'. Set it to a whole number.")
        return cls(cache_folder().absolute() / "builds", int(megabytes) * 10**6)

    def get(self, key: str) -> memoryview | None:
        try:
            stored = memoryview((self.folder / key).read_bytes())
        except OSError:
            return None
        if stored[:4] != _seal(key, [stored[4:]]):
            return None
        with suppress(OSError):
            os.utime(self.folder / key)
        return stored[4:]

    def put(self, key: str, pieces: Sequence[bytes | memoryview]) -> None:
        size = 4 + sum(map(len, pieces))
        if size > self.most_bytes / 4:
            return
        draft = self.folder / f"{os.urandom(8).hex()}.part"
        try:
            # For its owner alone, since entries hold results and solutions.
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            self._make_room(size)
            with draft.open("wb") as file:
                file.writelines([_seal(key, pieces), *pieces])
            draft.replace(self.folder / key)
        except OSError:
            with suppress(OSError):
                draft.unlink()

    def _make_room(self, size: int) -> None:
        """The tally has a byte for each unit written, which spares most builds a listing."""
        with (self.folder / "tally").open("ab") as tally:
            if tally.tell() + _units(size) > self.most_bytes // _UNIT:
                tally.truncate(self._keep_latest(int(0.7 * self.most_bytes) // _UNIT))
            tally.write(bytes(_units(size)))

    def _keep_latest(self, room: int) -> int:
        """Remove the entries that have gone unused the longest, and give the units left."""
        entries = []
        for path in self.folder.iterdir():
            with suppress(OSError):
                if len(path.name) == 64 or path.suffix == ".part":
                    entries.append(((status := path.stat()).st_mtime_ns, status.st_size, path))
        used = 0
        for _, size, path in sorted(entries, reverse=True):
            if used + _units(size) <= room:
                used += _units(size)
            else:
                path.unlink(missing_ok=True)
        return used


@dataclass(frozen=True)
class Cache:
    """With no `store`, it keeps nothing. `code` is the digest of whatever computes the values."""

    store: Store | None = None
    code: str = ""

    def get(self, key: str, given: Sequence[object] = (), **tags: Callable[..., object]) -> Any:
        """The value, or `MISS`. `given` and `tags` are as for `decode`."""
        if self.store is None or (content := self.store.get(digest((self.code, key)))) is None:
            return MISS
        try:
            return decode(content, given, **tags)
        except (ValueError, TypeError, LookupError, AttributeError, ImportError):
            return MISS

    def put(self, key: str, pieces: Pieces) -> None:
        if self.store:
            self.store.put(digest((self.code, key)), pieces)

    def keep(self, key: str, value: object) -> None:
        if self.store:
            with suppress(Unstorable):
                self.put(key, Encoder().pieces(value))

    def first_sight(self, *subject: object) -> bool:
        """Whether looking is likely to be in vain. It orders the work, and decides no result."""
        key = digest(("seen", *subject))
        if unseen := self.get(key) is MISS:
            self.keep(key, None)
        return unseen

    def result_of(self, call: partial[T]) -> T:
        value: T = self.get(key := digest(call))
        if value is MISS:
            self.keep(key, value := call())
        return value
