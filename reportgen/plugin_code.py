"""Runs a plugin's code, and knows every file of it, so that no edit to one passes unseen.

Installed libraries are left out: the cache knows those by their versions.
"""

import ast
import importlib
import os
import sys
import sysconfig
import time
import traceback
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.util import cache_from_source, find_spec
from pathlib import Path
from types import ModuleType

from reportgen.cache.codec import Unstorable
from reportgen.cache.keys import file_checksum
from reportgen.errors import Location, ReportError

# A plugin may load these without an `import` that its source shows.
_NEARBY = ("*.py", "[!.]*/*.py", "[!.]*/[!.]*/*.py")


@dataclass(frozen=True)
class Code:
    """`files` are a plugin's source and what that imports. `checksums` are as at its loading."""

    files: tuple[Path, ...]
    checksums: Mapping[Path, str]

    @classmethod
    def of(cls, started: float, files: Sequence[Path], nearby: Sequence[Path] = ()) -> "Code":
        """`started` is the time at which the loading began."""
        sources = [file.resolve() for file in files]
        outdated = [file for file in nearby if _changed_at(file) >= _changed_at(_bytecode(file))]
        _drop_bytecode([*filter(_is_own, sources), *outdated])
        # Of a file that was saved meanwhile, nobody knows which version ran.
        checksums = {
            file: _checksum(file) if _changed_at(file) < started else os.urandom(16).hex()
            for file in (*sources, *nearby)
        }
        return cls(tuple(files), checksums)

    def edited(self) -> list[Path]:
        return [file for file, checksum in self.checksums.items() if _checksum(file) != checksum]

    def unload(self) -> None:
        """Code that only lies nearby may be the caller's, and goes only if it has changed."""
        _unload([*map(Path.resolve, self.files), *self.edited()])


def run_file(path: Path, name: str) -> tuple[ModuleType, Code]:
    """Run a plugin as the module `name`, with all that it imports as it now is on disk."""
    started = time.time()
    try:
        source = path.read_bytes()
    except OSError as error:
        raise ReportError(f"cannot read {path}: {error.strerror}. Check the path.") from None
    resolved = path.resolve()
    _unload(imported_by([path]))
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path.absolute())
    before = set(sys.modules)
    try:
        exec(compile(source, module.__file__, "exec"), vars(module))
    except Exception as error:
        _unload(_own_files(sys.modules.keys() - before))
        message = f"this plugin does not load: {cause(error)}. Correct it."
        raise ReportError(message, _place_of(error, path)) from None
    # Only now is `sys.path` as the plugin wants it.
    imported = imported_by([path, *_own_files(sys.modules.keys() - before)])
    nearby = sorted(file for pattern in _NEARBY for file in resolved.parent.glob(pattern))
    files = [path, *(file for file in imported if file != resolved)]
    return module, Code.of(started, files, nearby)


def cause(error: Exception) -> str:
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    return f"{type(error).__name__}: {message.rstrip('.')}"


def _place_of(error: Exception, plugin: Path) -> Location:
    """The innermost line of the user's code."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
    for file, line in reversed(places):
        if file == str(plugin.absolute()):
            return Location(str(plugin), line or 0)
        if _is_own(Path(file).resolve()):
            return Location(file, line or 0)
    return Location(str(plugin))


def imported_by(files: Iterable[Path]) -> list[Path]:
    """These files, and the user's modules that they import in turn.

    They are read from the source, so an import inside a method counts, though it runs later.
    """
    found = {file.resolve() for file in files}
    waiting, names = list(found), {"__main__", *sys.stdlib_module_names}
    while waiting:
        new_names = set(_imported_names(waiting.pop())) - names
        names |= new_names
        sources = {file for name in new_names for file in _sources(name)} - found
        found |= sources
        waiting += sources
    return sorted(found)


def _imported_names(file: Path) -> Iterator[str]:
    """Only top-level names, since a package counts whole."""
    with suppress(OSError, SyntaxError, ValueError):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module.partition(".")[0]


def _sources(name: str) -> Iterator[Path]:
    with suppress(ValueError):  # A module that was made in memory has no spec.
        if (spec := find_spec(name)) is None:
            return
        if spec.origin and _is_own(origin := Path(spec.origin).resolve()):
            yield origin
        for folder in map(Path.resolve, map(Path, spec.submodule_search_locations or ())):
            if _is_own(folder / "__init__.py"):
                yield from folder.rglob("*.py")


def _is_own(file: Path) -> bool:
    libraries = _library_folders(tuple(sys.path))
    return file.suffix == ".py" and not any(map(file.is_relative_to, libraries))


@cache
def _library_folders(search_path: tuple[str, ...]) -> list[Path]:
    installed = [folder for folder in map(Path, search_path) if any(folder.glob("*.dist-info"))]
    fixed = (Path(sysconfig.get_path("stdlib")), Path(__file__).parent)
    return [folder.resolve() for folder in (*fixed, *installed)]


def _checksum(file: Path) -> str:
    with suppress(Unstorable):
        return file_checksum(file)
    return ""


def _file_of(name: str) -> Path:
    # Not getattr, which would make a lazy module load.
    return Path(str(getattr(sys.modules[name], "__dict__", {}).get("__file__")))


def _own_files(names: Iterable[str]) -> list[Path]:
    return [file for name in names if _is_own(file := _file_of(name).resolve())]


def _unload(files: Sequence[Path]) -> None:
    """Make the next import of these files run them afresh."""
    last_parts = {file.name for file in files}
    for name in sys.modules.keys() - {"__main__"}:
        if (file := _file_of(name)).name in last_parts and file.resolve() in files:
            module = sys.modules.pop(name)
            # Or `from package import module` would still find the old one.
            package, _, last = name.rpartition(".")
            if getattr(sys.modules.get(package), last, None) is module:
                delattr(sys.modules[package], last)
    _drop_bytecode(files)
    importlib.invalidate_caches()


def _drop_bytecode(files: Iterable[Path]) -> None:
    """Python would trust it after an edit that keeps a file's size and comes within a second."""
    for file in files:
        with suppress(OSError):
            _bytecode(file).unlink()


def _bytecode(file: Path) -> Path:
    return Path(cache_from_source(file))


def _changed_at(file: Path) -> float:
    with suppress(OSError):
        return file.stat().st_ctime
    return 0
