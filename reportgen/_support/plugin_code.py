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
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.util import cache_from_source, find_spec
from pathlib import Path
from types import ModuleType

from reportgen._support import checksums
from reportgen.errors import Location, ReportError

# With any of these, the source no longer tells which modules it loads.
_LOADERS = frozenset(
    {"__import__", "exec", "import_module", "run_module", "run_path", "SourceFileLoader"}
    | {"spec_from_file_location"}
)

# The checksum of each file that plugins have imported, as it was when they did.
_loaded: dict[Path, str] = {}
# Those among them that the calling program had imported first, from an unknown version.
_callers: set[Path] = set()


@dataclass(frozen=True)
class Code:
    """A plugin's source, and the user's modules that its `import` lines name.

    `is_whole` says that it loads no others, and `is_certain` also that `checksums` are those of
    the code that runs. `earlier_modules` were loaded before it, at the time `started`.
    """

    files: tuple[Path, ...]
    checksums: Mapping[Path, str]
    is_whole: bool
    is_certain: bool
    earlier_modules: frozenset[str]
    started: float

    @classmethod
    def of(cls, files: Sequence[Path], earlier: Iterable[str], started: float) -> "Code":
        """Call it once `files` have run, when `sys.path` is as they want it."""
        own = {file.resolve(): file for file in files}
        sources, is_whole = _imported_by(own)
        _callers.update({*_own_files(earlier)}.intersection(sources) - {*_loaded})
        sums = {file: _checksum(file) for file in sources}
        _loaded.update(sums)
        _drop_bytecode(filter(_is_own, sources))
        is_known = _callers.isdisjoint(sources) and max(map(_changed_at, sources)) < started
        named = (*files, *(file for file in sources if file not in own))
        return cls(named, sums, is_whole, is_whole and is_known, frozenset(earlier), started)

    def unnamed_files(self) -> list[Path]:
        """The user's modules that it may have loaded so far without naming them."""
        since = () if self.is_whole else sorted(sys.modules.keys() - self.earlier_modules)
        files = [file for file in _own_files(since) if file not in self.checksums]
        _drop_bytecode(files)
        return files

    def is_edited(self) -> bool:
        saved = map(_changed_at, (*self.checksums, *self.unnamed_files()))
        return max(saved) >= self.started or _differ(self.checksums)


def unload_outdated(codes: Iterable[Code]) -> None:
    """After an edit to one module they all go, since each may hold values from another."""
    unnamed = [file for code in codes for file in code.unnamed_files()]
    if unnamed or _differ(_loaded):
        _unload([*_loaded, *unnamed])
        _loaded.clear()
        _callers.clear()


def unload(code: Code) -> None:
    """Forget a plugin's modules, since the next plugin may have others of the same names."""
    _unload([file for file in code.checksums if file not in _callers])


def run_file(path: Path, name: str) -> tuple[ModuleType, Code]:
    """Not an import, whose cached bytecode would hide an edit that keeps the size and time."""
    started = time.time()
    try:
        source = path.read_bytes()
    except OSError as error:
        raise ReportError(f"cannot read {path}: {error.strerror}. Check the path.") from None
    earlier = sys.modules.keys() - {name}
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path.absolute())
    try:
        exec(compile(source, module.__file__, "exec"), vars(module))
    except Exception as error:
        _unload(_own_files(sys.modules.keys() - earlier))
        message = f"this plugin does not load: {cause(error)}. Correct it."
        raise ReportError(message, _place_of(error, path)) from None
    code = Code.of([path], earlier, started)
    # The file itself runs afresh each time, so an edit to it need unload nothing.
    del _loaded[path.resolve()]
    return module, code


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


def _imported_by(files: Iterable[Path]) -> tuple[list[Path], bool]:
    """These files with the user's modules that they import in turn, and whether that is all.

    They are read from the source, so an import inside a method counts, though it runs later.
    """
    found = set(files)
    waiting, imported = list(found), {"__main__", *sys.stdlib_module_names}
    words: set[str] = set()
    absent = False
    while waiting:
        imports, used = _scan(waiting.pop())
        words |= used
        for name in imports - imported:
            imported.add(name)
            absent |= (sources := _sources(name)) is None
            waiting += set(sources or ()) - found
            found.update(sources or ())
    # A module that is absent now may be found once a method has added to the search path.
    return sorted(found), not (words & _LOADERS or (absent and "sys.path" in words))


def _scan(file: Path) -> tuple[set[str], set[str]]:
    """The top-level packages that a file imports, and the other names that it uses."""
    imports: list[str] = []
    used: set[str] = set()
    with suppress(OSError, SyntaxError, ValueError):
        for node in ast.walk(ast.parse(file.read_bytes())):
            match node:
                case ast.Import():
                    imports += [alias.name for alias in node.names]
                case ast.ImportFrom(module=str(module), level=0):
                    imports.append(module)
                    used |= {f"{module}.{alias.name}" for alias in node.names}
                case ast.Attribute(value=ast.Name("sys"), attr="path"):
                    used.add("sys.path")
                case ast.Attribute(attr=name) | ast.Name(id=name) | ast.alias(name=name):
                    used.add(name)
    return {name.partition(".")[0] for name in imports}, used


def _sources(name: str) -> list[Path] | None:
    """A package of the user's counts whole. None if there is no such module."""
    try:
        spec = find_spec(name)
    except ValueError:  # It was made in memory.
        return []
    if spec is None:
        return None
    folders = [Path(folder).resolve() for folder in spec.submodule_search_locations or ()]
    packages = [folder for folder in folders if _is_own(folder / "__init__.py")]
    single = filter(_is_own, [Path(spec.origin or "").resolve()])
    return [*single, *(file for folder in packages for file in folder.rglob("*.py"))]


def _is_own(file: Path) -> bool:
    return file.suffix == ".py" and not str(file).startswith(_library_folders(tuple(sys.path)))


@cache
def _library_folders(search_path: tuple[str, ...]) -> tuple[str, ...]:
    installed = [folder for folder in map(Path, search_path) if any(folder.glob("*.dist-info"))]
    fixed = (Path(sysconfig.get_path("stdlib")), Path(__file__).parents[1])
    return tuple(f"{folder.resolve()}{os.sep}" for folder in (*fixed, *installed))


def _checksum(file: Path) -> str:
    with suppress(OSError):
        return checksums.of_file(file)
    return ""


def _differ(earlier: Mapping[Path, str]) -> bool:
    return any(_checksum(file) != checksum for file, checksum in earlier.items())


def _file_of(name: str) -> Path:
    # Not getattr, which would make a lazy module load.
    return Path(str(getattr(sys.modules[name], "__dict__", {}).get("__file__")))


def _own_files(names: Iterable[str]) -> list[Path]:
    files = (_file_of(name) for name in names if name in sys.modules and name != "__main__")
    return [file.resolve() for file in files if _is_own(file) and _is_own(file.resolve())]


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
            Path(cache_from_source(file)).unlink()


def _changed_at(file: Path) -> float:
    with suppress(OSError):
        return file.stat().st_ctime
    return 0
