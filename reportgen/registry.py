"""Finds every declared kind, so that adding one touches nothing else.

Kinds come from `steps` and `blocks`, from files given to `load_plugins`, and from installed
packages with an entry point in `reportgen.plugins`.
"""

import inspect
import pkgutil
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from reportgen import blocks, steps
from reportgen._support import checksums, plugin_code
from reportgen._support.plugin_code import Code
from reportgen.errors import Location, ReportError
from reportgen.kinds import AnyBlock, AnyStep, Block, Kind, Step

K = TypeVar("K", bound=Kind)

ENTRY_POINTS = "reportgen.plugins"


@dataclass(frozen=True)
class _Plugin:
    origin: str
    kinds: tuple[type[Kind], ...]
    code: Code


_from_files: list[_Plugin] = []


def _declared(module: ModuleType) -> list[type[Kind]]:
    return [
        member
        for member in vars(module).values()
        if isinstance(member, type) and Kind in member.__mro__ and "kind" in vars(member)
    ]


def _package(base: type[Kind]) -> ModuleType:
    return steps if Step in base.__mro__ else blocks


@cache
def _built_in(package: ModuleType) -> dict[str, type[Kind]]:
    modules = pkgutil.iter_modules(package.__path__, f"{package.__name__}.")
    return {
        model.kind: model
        for module in modules
        for model in _declared(import_module(module.name))
        if _package(model) is package
    }


class _Kinds(Mapping[str, type[K]]):
    """Searching the installed packages is slow, so it waits for a listing or an unknown name."""

    def __init__(self, base: type[K]) -> None:
        self._base = base

    def _among(self, plugins: Iterable[_Plugin]) -> dict[str, type[K]]:
        added = [model for plugin in plugins for model in plugin.kinds]
        models = [*_built_in(_package(self._base)).values(), *added]
        return {model.kind: model for model in models if issubclass(model, self._base)}

    def _all(self) -> dict[str, type[K]]:
        # A file comes last, so that its author can try a change to a plugin that is installed.
        return self._among([*_installed(), *_from_files])

    def __getitem__(self, name: str) -> type[K]:
        return self._among(_from_files).get(name) or self._all()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._all()))

    def __len__(self) -> int:
        return len(self._all())


def step_kinds() -> Mapping[str, type[AnyStep]]:
    return _Kinds(Step)  # type: ignore[type-abstract]


def block_kinds() -> Mapping[str, type[AnyBlock]]:
    return _Kinds(Block)  # type: ignore[type-abstract]


def is_built_in(model: type[Kind]) -> bool:
    return model.__module__.startswith("reportgen.")


def load_plugins(paths: Iterable[str | PathLike[str]]) -> None:
    """Run the Python files at `paths`, and use their kinds in place of those of any earlier call.

    Call it before a build starts: workers know only the files that ran before they were forked.
    """
    plugin_code.unload_outdated(plugin.code for plugin in _from_files)
    files = {Path(path).resolve(): Path(path) for path in paths}
    for plugin in _from_files:
        if files.keys().isdisjoint(plugin.code.checksums):
            plugin_code.unload(plugin.code)
    plugins: list[_Plugin] = []
    for number, path in enumerate(files.values()):
        module, code = plugin_code.run_file(path, f"reportgen_plugin_{number}")
        plugins.append(_checked(str(path), module, code, plugins))
    _from_files[:] = plugins


def reload_edited() -> None:
    """Load plugins again if their code has changed, as it does under `serve` or in a notebook."""
    if any(plugin.code.is_edited() for plugin in _loaded_installed()):
        plugin_code.unload_outdated(plugin.code for plugin in _installed())
        _installed.cache_clear()
    files = [Path(plugin.origin) for plugin in _from_files]
    if any(plugin.code.is_edited() for plugin in _from_files) and all(map(Path.exists, files)):
        load_plugins(files)


def plugin_files() -> list[Path]:
    """The source of every plugin that has been loaded. Ask once the spec has been read."""
    return [file for code in _codes() for file in code.files]


def unnamed_plugin_files() -> list[Path]:
    """Modules that plugins may have loaded so far in ways that their source does not show."""
    return [file for code in _codes() for file in code.unnamed_files()]


def plugin_digest() -> str | None:
    """A checksum of the plugins' code as it was loaded, or None if that code is not certain."""
    if not all(code.is_certain for code in _codes()):
        return None
    return checksums.of_bytes(str([[*code.checksums.values()] for code in _codes()]).encode())


def _codes() -> list[Code]:
    return [plugin.code for plugin in (*_loaded_installed(), *_from_files)]


def _loaded_installed() -> list[_Plugin]:
    return _installed() if _installed.cache_info().currsize else []


@cache
def _installed() -> list[_Plugin]:
    from importlib.metadata import entry_points

    plugins: list[_Plugin] = []
    started, earlier = time.time(), list(sys.modules)
    for point in sorted(entry_points(group=ENTRY_POINTS), key=lambda point: point.name):
        try:
            module = import_module(point.module)
        except Exception as error:
            raise ReportError(
                f"the installed plugin '{point.name}' does not load: {plugin_code.cause(error)}. "
                "Repair or uninstall it."
            ) from None
        top = sys.modules[point.module.partition(".")[0]]
        files = [file for at in getattr(top, "__path__", ()) for file in Path(at).rglob("*.py")]
        code = Code.of(sorted(files) or [Path(str(module.__file__))], earlier, started)
        plugins.append(_checked(f"plugin '{point.name}'", module, code, plugins))
    return plugins


def _checked(origin: str, module: ModuleType, code: Code, others: list[_Plugin]) -> _Plugin:
    kinds = tuple(dict.fromkeys(model for model in _declared(module) if not is_built_in(model)))
    where = Location(origin)
    if not kinds:
        raise ReportError("this declares no kind. Subclass Step or Block, and set `kind`.", where)
    earlier = [model for other in others for model in other.kinds]
    for model in kinds:
        package = _package(model)
        rivals = [rival.kind for rival in earlier if _package(rival) is package]
        if model.kind in (*_built_in(package), *rivals):
            raise ReportError(f"the kind '{model.kind}' exists already. Rename this one.", where)
        if inspect.isabstract(model):
            method = min(model.__abstractmethods__)
            raise ReportError(f"{model.__name__} has no method `{method}`. Add it.", where)
        if model.main is not None and model.main not in model.model_fields:
            raise ReportError(f"`main` of {model.__name__} must name one of its fields.", where)
        earlier.append(model)
    return _Plugin(origin, kinds, code)
