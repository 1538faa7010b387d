"""Finds and reads results files. Every version that was ever written must open here."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from reportgen._support.arrays import Column, Floats
from reportgen._support.text import read_text
from reportgen.errors import Location, ReportError, listing
from reportgen.results_file.excerpt import BUCKETS, FORMAT, VERSION, Sketcher, deciles

SUFFIX = ".results.json"
_MOST_BYTES = 200_000_000


class _Stored(BaseModel):
    # Unknown keys are ignored: a later release may add some without a new version.
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class StoredTable(_Stored):
    shape: tuple[int, int]
    rows: list[str]
    columns: dict[str, list[bool | int | float | str | None]]
    sketch: dict[str, list[float | None]] | None = None
    deciles: dict[str, list[float | None]] = {}
    numbered: bool = False

    @model_validator(mode="after")
    def _even(self) -> Self:
        sketch = self.sketch or {}
        if (
            any(len(cells) != len(self.rows) for cells in self.columns.values())
            or any(len(buckets) != BUCKETS for buckets in sketch.values())
            or any(len(values) != 11 for values in self.deciles.values())
            or not (self.whole or sketch.keys() == self.columns.keys())
        ):
            raise ValueError("its columns are uneven")
        return self

    @property
    def whole(self) -> bool:
        return self.sketch is None

    def column(self, name: str) -> Column:
        """Numbers as floats with NaN for a gap, and text as objects."""
        cells = self.columns[name]
        return np.array(cells, object if any(isinstance(cell, str) for cell in cells) else float)

    def is_exact(self, name: str) -> bool:
        """Whether a column holds counts, flags or text, which rounding cannot change."""
        return not any(isinstance(cell, float) for cell in self.columns[name])

    def sketch_of(self, name: str) -> Floats:
        if self.sketch is None:
            return self._sketcher.of(self.column(name))
        return np.array([bucket or 0 for bucket in self.sketch[name]], float)

    def deciles_of(self, name: str) -> Floats:
        return deciles(self.column(name)) if self.whole else np.array(self.deciles[name], float)

    @cached_property
    def _sketcher(self) -> Sketcher:
        return Sketcher(self.rows)


class StoredDataset(_Stored):
    individuals: int
    variables: int
    order: str


class StoredFit(_Stored):
    total_variance: float
    next_eigenvalue: float


class StoredStep(_Stored):
    kind: str
    input: str | None
    options: dict[str, Any]
    tables: dict[str, StoredTable]
    left_out: list[str]
    dataset: StoredDataset | None = None
    fit: StoredFit | None = Field(None, alias="pca")

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.fit is not None:
            if not {"variance", "loadings", "scores"} <= self.tables.keys():
                raise ValueError("the PCA lacks a table")
            eigenvalues = self.tables["variance"].columns.get("eigenvalue", [])
            axes = self.tables["loadings"].columns.values()
            numbers = [*eigenvalues, *(cell for axis in axes for cell in axis)]
            if not 0 < len(axes) <= len(eigenvalues) or {*map(type, numbers)} - {int, float}:
                raise ValueError("the PCA lacks some numbers")
        return self


class StoredCheck(_Stored):
    name: str
    passed: bool


class StoredResults(_Stored):
    steps: dict[str, StoredStep]
    checks: list[StoredCheck]


def read(path: Path) -> StoredResults:
    where, remedy = Location(str(path)), f"Give a {SUFFIX} file that `reportgen build` wrote."
    try:
        content = json.loads(read_text(path, _MOST_BYTES))
    except (ValueError, RecursionError):
        raise ReportError(f"this is not complete JSON. {remedy}", where) from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise ReportError(f"this is not a results file. {remedy}", where)
    if (version := content.get("version")) not in range(1, VERSION + 1):
        raise ReportError(
            f"this file has version {version}, and this release reads up to {VERSION}. "
            "Upgrade reportgen.",
            where,
        )
    try:
        return StoredResults.model_validate(content)
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"][:6]))
        raise ReportError(f"this file is damaged at {place}. Build it again.", where) from None


def paired(old: Path, new: Path) -> list[tuple[Path | None, Path | None]]:
    """The results files that two arguments stand for. Those in folders pair up by name."""
    before, after = _found(old), _found(new)
    if len(before) == len(after) == 1:
        return list(zip(before.values(), after.values(), strict=True))
    if old.is_dir() and new.is_dir():
        return [(before.get(name), after.get(name)) for name in sorted({*before, *after})]
    if not (shared := before.keys() & after.keys()):
        folder, files = (old, before) if old.is_dir() else (new, after)
        raise ReportError(f"{folder} holds {listing(files)}. Name the one to compare.")
    return [(before[name], after[name]) for name in shared]


def _found(path: Path) -> dict[str, Path]:
    if path.is_dir():
        files = sorted(path.glob(f"*{SUFFIX}"))
    elif path.suffix.lower() in (".html", ".pdf"):
        stems = (path.stem, f"{path.stem}-solutions", path.stem.removesuffix("-solutions"))
        files = [file for stem in stems if (file := path.parent / (stem + SUFFIX)).is_file()][:1]
    else:
        files = [path]
    if not files:
        place = "in" if path.is_dir() else "beside"
        raise ReportError(f"there is no {SUFFIX} file {place} {path}. Build the report there.")
    return {file.name: file for file in files}
