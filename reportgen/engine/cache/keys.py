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

from reportgen._support import checksums
from reportgen._support.resources import shipped
from reportgen.engine.cache.codec import Encoder, Unstorable, from_numpy, name_of
from reportgen.errors import Location
from reportgen.options import Options, Scalar

_INSTALLED = re.compile(r"([^-]+)-([^-]+).*\.(?:dist|egg)-info")
_calls: "WeakKeyDictionary[partial[Any], str]" = WeakKeyDictionary()


class RecalledCall(partial[None]):
    """Stands for the drawing's call in a figure from the cache, which keeps only its digest.

    `original` computes the call again, in case the cache has lost the drawing too.
    """

    digest: str
    original: Callable[[], partial[None]]

    @classmethod
    def of(cls, digest: str, original: Callable[[], partial[None]]) -> "RecalledCall":
        call = cls(lambda figure: original()(figure))
        call.digest, call.original = digest, original
        return call


def call_digest(call: partial[object]) -> str:
    if isinstance(call, RecalledCall):
        return call.digest
    if call not in _calls:
        _calls[call] = digest((call.func, call.args, call.keywords))
    return _calls[call]


def call_signature(function: Callable[..., object], arguments: Iterable[object]) -> str:
    """A digest of what is quick to tell of a call: its name, and its arguments that are plain."""

    def told(value: object) -> object:
        is_array = from_numpy(value, "ndarray") or from_numpy(value, "generic")
        with suppress(Unstorable):
            if is_array or isinstance(value, str | int | float):
                return digest(value)
        return type(value).__qualname__

    return digest((getattr(function, "__qualname__", ""), [*map(told, arguments)]))


class _Describer(Encoder):
    """Also takes what cannot be read back, and leaves out what cannot change a result."""

    def __init__(self, contents: Callable[[Path], object] | None) -> None:
        super().__init__()
        self._contents = contents

    def encode(self, value: Any) -> Any:
        if isinstance(value, Location):
            return None
        if isinstance(value, Scalar):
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


def digest(value: object, contents: Callable[[Path], object] | None = None) -> str:
    """`contents` tells what a path holds. Raises `Unstorable` for what has no sure digest."""
    checksum = hashlib.sha256()
    for piece in _Describer(contents).pieces(value):
        checksum.update(piece)
    return checksum.hexdigest()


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
    source = [file for file in _files(Path(__file__).parents[2]) if file.endswith(".py")]
    files = map(Path, [*source, *_files(shipped("templates"))])
    own = [(file.name, checksums.of_file(file)) for file in files]
    return digest((own, libraries(), sys.version, sys.platform, platform.machine()))
