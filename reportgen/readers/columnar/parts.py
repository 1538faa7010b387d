"""Finds the parts of a table that Spark, Dask or Arrow wrote as a folder of Parquet files."""

import os
from pathlib import Path
from urllib.parse import unquote

from reportgen.errors import ReportError
from reportgen.readers.cells.labels import natural_order
from reportgen.readers.files.opening import opened

_SUFFIXES = (".parquet", ".parq", ".pq")
_OTHER_TABLES = {".csv", ".tsv", ".xlsx", ".xls", ".ods", ".h5", ".h5ad", ".feather"}
_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"


def parts_in(folder: Path) -> list[Path]:
    """A folder's data files in the order of their names, with `part.2` before `part.10`."""
    parts: list[Path] = []
    visited: set[Path] = set()
    for parent, folders, names in os.walk(folder, onerror=_unreadable, followlinks=True):
        if (real := Path(parent).resolve()) in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(filter(_may_hold_data, folders))
        parts += filter(_is_part, (Path(parent, name) for name in filter(_may_hold_data, names)))
    return sorted(parts, key=lambda part: [*map(natural_order, part.relative_to(folder).parts)])


def other_tables_in(folder: Path) -> list[str]:
    """Files beside the parts that a user might have meant instead."""
    names = (path.name for path in folder.iterdir() if _OTHER_TABLES.intersection(path.suffixes))
    return sorted(filter(_may_hold_data, names))


def require_plain_folder(folder: Path) -> None:
    """Delta Lake, Hudi and Iceberg keep the parts of earlier versions beside the current ones."""
    logs = ("_delta_log", ".hoodie", "metadata/*.metadata.json")
    if any(any(folder.glob(log)) for log in logs):
        raise ReportError(
            f"{folder.name} is a table with a history, such as Delta Lake's, whose files also hold "
            "deleted rows. Export its current version as Parquet."
        )


def partition_of(part: Path, folder: Path) -> dict[str, str | None]:
    """The values that folders named like `site=Oslo` give to all the rows of a part."""
    pairs = (name.split("=", 1) for name in part.relative_to(folder).parts[:-1] if "=" in name)
    return {unquote(name): None if value == _NO_VALUE else unquote(value) for name, value in pairs}


def _unreadable(error: OSError) -> None:
    raise ReportError(f"cannot read {error.filename}: {error.strerror}. Check its rights.")


def _may_hold_data(name: str) -> bool:
    """Writers name their own records like `_SUCCESS` and `.part-0.crc`."""
    return not name.startswith(".") and (not name.startswith("_") or "=" in name)


def _is_part(path: Path) -> bool:
    """Hive and Athena give their parts no suffix."""
    if path.suffix or not path.is_file():
        return path.suffix.lower() in _SUFFIXES
    with opened(path) as file:
        return file.read(4) == b"PAR1"
