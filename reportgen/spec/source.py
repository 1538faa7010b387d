"""Gathers a spec's top-level keys from its files and from what the caller overrides."""

from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

from reportgen.errors import Location, Problems, ReportError, located, unknown
from reportgen.options import Scalar, beside_its_spec
from reportgen.prose.values import Names, typed
from reportgen.spec import tree

MOST_FILES = 1000
MOST_BYTES = 2_000_000


class Files:
    """Reads the files of one spec, and keeps them from leading back to each other."""

    def __init__(self, problems: Problems) -> None:
        self.problems = problems
        self.read: list[Path] = []
        self._bytes = 0

    def enter(self, path: Path, within: tuple[Path, ...]) -> tuple[Path, ...]:
        """Note that the last file of `within` names `path`, and give the longer chain."""
        if path.resolve() in [outer.resolve() for outer in within]:
            cycle = " → ".join(file.name for file in (*within, path))
            raise ReportError(f"these files form a cycle: {cycle}. Remove one link.")
        if len(self.read) >= MOST_FILES or len(within) >= tree.MOST_DEPTH:
            raise ReportError(
                f"a spec may read {MOST_FILES:,} files, {tree.MOST_DEPTH} deep. Merge some."
            )
        self._bytes += min(path.stat().st_size, tree.MOST_BYTES) if path.is_file() else 0
        if self._bytes > MOST_BYTES:
            raise ReportError(f"a spec and its includes may total {MOST_BYTES:,} bytes. Split it.")
        self.read.append(path)
        return (*within, path)

    def spec(self, path: Path, within: tuple[Path, ...] = ()) -> dict[str, Any]:
        within = self.enter(path, within)
        keys = tree.read(path, self.problems)
        if not isinstance(keys, dict):
            raise ReportError(
                "a spec is a mapping, with keys such as `data`, `steps` and `report`. "
                f"This file is {'empty' if keys is None else 'not one'}."
                + " Data in JSON cannot be read: save them as CSV."
                * (path.suffix == ".json"),
                Location(str(path), 1),
            )
        return self.inherit(keys, within)

    def inherit(self, keys: dict[str, object], within: tuple[Path, ...] = ()) -> dict[str, Any]:
        """`params` merge with the parent's; any other key replaces the parent's whole."""
        if (parent := keys.pop("extends", None)) is None:
            return keys
        with located(tree.where_of(parent)):
            if not isinstance(parent, Scalar):
                raise ReportError("`extends` must be the path of one spec.")
            try:
                path = beside_its_spec(parent)
            except ValueError as error:
                raise ReportError(f"`extends` {error}.") from None
            inherited = self.spec(path, within)
        params = _parameters(inherited) | _parameters(keys)
        kept = {key: value for key, value in inherited.items() if key not in keys}
        return kept | keys | {"params": params}


def _parameters(keys: Mapping[str, object]) -> dict[str, Any]:
    params = keys.get("params") or {}
    if not isinstance(params, dict):
        raise ReportError("`params` must be a mapping, such as {top: 10}.", tree.where_of(params))
    return params


def parameters(
    keys: Mapping[str, object], overrides: Mapping[str, object], problems: Problems
) -> Names:
    declared = _parameters(keys)
    for name in overrides:
        if name not in declared:
            problems.add(unknown("parameter", name, declared) + " Declare it under `params`.")
    return _value(declared | tree.from_python(overrides))  # type: ignore[no-any-return]


def _value(given: Any) -> Any:
    if isinstance(given, dict):
        parts = {str(name): cache(partial(_value, value)) for name, value in given.items()}
        return Names("params", "parameter", parts)
    if isinstance(given, list):
        return [_value(item) for item in given]
    return given and (typed(given) if given.plain else str(given))


def read_options(keys: Mapping[str, object], data: object, read: Mapping[str, object]) -> Any:
    """The options of the first step, once the caller has replaced their source, or some of them."""
    options = keys.get("data")
    if data is None and not read:
        return options
    if not isinstance(options, dict):
        options = {Scalar("path", tree.where_of(options)): options} if options else {}
    replaced = {*read}
    if data is not None or replaced & {"path", "url"}:
        replaced |= {"path", "url", "sha256", "member"}
    kept = {key: value for key, value in options.items() if key not in replaced}
    source = {"path": Scalar(str(data))} if isinstance(data, str | Path) else {}
    # A place that is in no folder, so that paths start from the working one.
    given = {Scalar(name, Location("--set")): tree.from_python(read[name]) for name in read}
    return kept | source | given
