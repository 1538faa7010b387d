"""Digests of values, and of the code that computes with them."""

import hashlib
import os
import platform
import re
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from types import FunctionType
from typing import Any
from weakref import WeakKeyDictionary

from reportgen.cache.codec import Encoder, Unstorable, name_of
from reportgen.errors import Location
from reportgen.options import Options, Text
from reportgen.resources import shipped

_INSTALLED = re.compile(r"([^-]+)-([^-]+).*\.(?:dist|egg)-info")
_calls: "WeakKeyDictionary[partial[Any], str]" = WeakKeyDictionary()


class NotKept(Exception):
    """A call was needed of which the cache has only the digest."""


def _not_kept(key: str, *arguments: object) -> None:
    raise NotKept


def stand_in(key: str) -> partial[None]:
    """What a stored value holds in place of a call. It has the same digest, and cannot be made."""
    return partial(_not_kept, key)


def is_stand_in(value: object) -> bool:
    return isinstance(value, partial) and value.func is _not_kept


def call_digest(call: partial[Any]) -> str:
    if is_stand_in(call):
        return str(call.args[0])
    if call not in _calls:
        _calls[call] = digest((call.func, call.args, call.keywords))
    return _calls[call]


class _Describer(Encoder):
    """Also takes what cannot be read back, and leaves out what cannot change a result."""

    def __init__(self, contents: Callable[[Path], Any] | None) -> None:
        super().__init__()
        self._contents = contents

    def encode(self, value: Any) -> Any:
        if isinstance(value, Location):
            return None
        if isinstance(value, Text):
            return str(value)
        if isinstance(value, Options):
            return ["options", name_of(type(value)), self.encode(dict(value))]
        if isinstance(value, Path) and self._contents:
            return ["path", str(value), self.encode(self._contents(value))]
        if isinstance(value, partial):
            return ["call", call_digest(value)]
        if isinstance(value, FunctionType | type):
            return ["definition", name_of(value)]
        if isinstance(value, range | slice):
            return [type(value).__name__, self.each([value.start, value.stop, value.step])]
        if isinstance(value, set | frozenset):
            return ["set", sorted(map(digest, value))]
        if getattr(type(value), "_format", None) == "csr":
            return ["csr", self.each([value.shape, value.data, value.indices, value.indptr])]
        return super().encode(value)

    def array(self, values: Any) -> Any:
        content = self.blob(values.ravel().view("u1").data)
        return ["array", values.dtype.str, values.shape, content]


def digest(value: Any, contents: Callable[[Path], Any] | None = None) -> str:
    """`contents` tells what a path holds. Raises `Unstorable` for what has no sure digest."""
    checksum = hashlib.sha256()
    for piece in _Describer(contents).pieces(value):
        checksum.update(piece)
    return checksum.hexdigest()


def file_checksum(path: Path) -> str:
    try:
        with path.open("rb") as file:
            checksum = hashlib.sha256()
            # Large reads, since a thread waits for the interpreter after each one.
            piece = memoryview(bytearray(1 << 22))
            while size := file.readinto(piece):
                checksum.update(piece[:size])
    except OSError:
        raise Unstorable(path) from None
    return checksum.hexdigest()


def _source_digest(files: Iterable[Path]) -> str:
    return digest([(file.name, file_checksum(file)) for file in files])


@cache
def libraries() -> dict[str, str]:
    """The version of each installed package, from the names of folders alone, which is quick."""
    found: dict[str, str] = {}
    for folder in reversed(sys.path):
        with suppress(OSError):
            names = sorted(os.listdir(folder or "."))  # noqa: PTH208
            found |= {at[1].lower(): at[2] for at in map(_INSTALLED.fullmatch, names) if at}
    return dict(sorted(found.items()))


def _files(folder: str | Path) -> list[str]:
    walk = (entry for entry in os.walk(folder) if not entry[0].endswith("__pycache__"))
    return sorted(f"{parent}/{name}" for parent, _, names in walk for name in names)


@cache
def code_digest() -> str:
    """The package's source and templates, the libraries' versions, and the interpreter."""
    source = [file for file in _files(Path(__file__).parents[1]) if file.endswith(".py")]
    own = _source_digest(map(Path, [*source, *_files(shipped("templates"))]))
    return digest((own, libraries(), sys.version, sys.platform, platform.machine()))
