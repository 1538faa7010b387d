"""The files that options name: which they are, their checksums, and whether they kept still."""

import os
import re
import stat
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import TypeVar

from reportgen._support import checksums
from reportgen._support.memoize import cache_folder
from reportgen.engine.cache.codec import Unstorable
from reportgen.errors import ReportError
from reportgen.kinds import Blocks
from reportgen.options import Options
from reportgen.readers.files import patterns
from reportgen.readers.files.opening import opened
from reportgen.spec.settings import Settings

T = TypeVar("T")

_LABEL_FILE = re.compile(r".*(barcodes|features|genes|peaks).*", re.IGNORECASE)
_THEME_SUFFIXES = (".j2", ".jinja", ".css")
_RESULTS = re.compile(r"(.*?)(-solutions)?\.results\.json")
_REPORT = re.compile(r"(.*?)(-solutions)?(\.results\.json|\.html|\.pdf|_files)")


def within(value: object, kind: type[T]) -> Iterator[T]:
    """Every value of a type among options, however deep, but not those of nested blocks."""
    parts: Iterable[object] = ()
    if isinstance(value, kind):
        yield value
    elif value is None or isinstance(value, str | int | float):
        return
    elif isinstance(value, Options | Mapping):
        parts = (vars(value) if isinstance(value, Options) else value).values()
    elif isinstance(value, list | tuple) and not isinstance(value, Blocks):
        parts = value
    elif is_dataclass(value):
        parts = [getattr(value, field.name) for field in fields(value)]
    for part in parts:
        yield from within(part, kind)


def named_paths(options: Options) -> Iterator[Path]:
    """A theme's folder may be the whole project, so only what templates include counts there."""
    for path in within(options, Path):
        if isinstance(options, Settings) and os.path.isdir(path):  # noqa: PTH112
            yield from (file for file in _in_folder(path) if file.suffix in _THEME_SUFFIXES)
        else:
            yield path


def folder_of(path: Path) -> Path:
    """The folder from which the files that a path stands for are named."""
    if patterns.is_pattern(path):
        return patterns.fixed_folder(path)
    return path if os.path.isdir(path) else path.parent  # noqa: PTH112


def _in_folder(folder: Path) -> Iterator[Path]:
    """A data folder's files, except reports and the cache, which a build may write there."""
    visited = {cache_folder().resolve()}
    for parent, folders, names in os.walk(folder, followlinks=True):
        real = Path(parent).resolve()
        if Path(parent) != folder and (real in visited or "pyvenv.cfg" in names):
            folders.clear()
            continue
        visited.add(real)
        stems = {found[1] for found in map(_RESULTS.fullmatch, names) if found}
        folders[:] = _without_litter(folders, stems)
        yield from (Path(parent, name) for name in _without_litter(names, stems))


def _without_litter(names: list[str], reports: set[str]) -> list[str]:
    return [
        name
        for name in sorted(names)
        if not name.startswith((".reportgen-", ".DS_Store", ".git", "__pycache__"))
        and not ((found := _REPORT.fullmatch(name)) and found[1] in reports)
    ]


def _members(path: Path) -> list[Path]:
    with suppress(ReportError, OSError):
        if patterns.is_pattern(path):
            return [file for match in patterns.matches(path) for file in _members(match)]
        if path.is_dir():
            return [file for file in _in_folder(path) if _state(file)]
        if path.is_file():
            with opened(path) as file:
                # The names of its rows and columns are in files beside it.
                if file.read(14).lower() == b"%%matrixmarket":
                    beside = sorted(path.parent.iterdir())
                    return [path, *(p for p in beside if _LABEL_FILE.match(p.name) and _state(p))]
    return [path]


def _state(path: Path) -> tuple[int, ...] | None:
    """None for all but a plain file: a pipe could not be read a second time."""
    try:
        status = path.stat()
    except OSError:
        return None
    marks = (status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)
    return marks if stat.S_ISREG(status.st_mode) else None


class Sources:
    """Every build reads its inputs whole to digest them, so no edit can pass unseen."""

    def __init__(self) -> None:
        self._members: dict[Path, list[Path]] = {}
        self._states: dict[Path, tuple[int, ...] | None] = {}
        self._checksums: dict[Path, str] = {}
        self._reading: threading.Thread | None = None

    def files(self, path: Path) -> list[Path]:
        if path not in self._members:
            self._members[path] = _members(path)
            for file in self._members[path]:
                self._states.setdefault(file, _state(file))
        return self._members[path]

    def size(self, path: Path) -> int:
        return sum(state[0] for file in self.files(path) if (state := self._states[file]))

    def read_ahead(self, paths: Iterable[Path]) -> None:
        """Find checksums in a thread, while the first steps compute."""
        files = [file for path in paths for file in self.files(path)]

        def read() -> None:
            with suppress(Unstorable):
                for file in files:
                    self._checksum(file)

        self._reading = threading.Thread(target=read, daemon=True)
        self._reading.start()

    def checksums(self, path: Path) -> dict[str, str]:
        """The SHA-256 of each file that a path stands for, by its name in their folder."""
        if self._reading:
            self._reading.join()
        files = self.files(path)
        base = folder_of(path)
        return {file.relative_to(base).as_posix(): self._checksum(file) for file in files}

    def _checksum(self, file: Path) -> str:
        if self._states[file] is None:
            raise Unstorable(file)
        if file not in self._checksums:
            try:
                self._checksums[file] = checksums.of_file(file)
            except OSError:
                raise Unstorable(file) from None
        return self._checksums[file]

    def changed(self, paths: Iterable[Path]) -> Path | None:
        """A file that is no longer the one that was digested, or a pattern that fits others."""
        for path in paths:
            for file in self.files(path):
                if _state(file) != self._states[file]:
                    return file
            if patterns.is_pattern(path) and _members(path) != self.files(path):
                return path
        return None
