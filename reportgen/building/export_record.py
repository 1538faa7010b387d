"""Which files in a `<stem>_files` folder are ours. A CSV has no room for a stamp of its own.

The record is a hidden file beside the folder, with each file's fingerprint and checksum.
"""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from reportgen.building import stamps
from reportgen.building.stamps import Stamp
from reportgen.engine import output

_NUMBERED = re.compile(r"(figure|table)-S?[0-9]+|unnumbered\.[0-9]+")


def read(folder: Path, pages: Sequence[Stamp]) -> dict[Path, Stamp]:
    """The exports that are in the folder. `pages` are the stamps of the report beside it."""
    files = sorted(filter(Path.is_file, folder.iterdir())) if folder.is_dir() else []
    entries = _entries(folder)
    found = {}
    for file in files:
        if file.name in entries:
            fingerprint, checksum = entries[file.name]
            is_edited = stamps.checksum(file.read_bytes()) != checksum
            found[file] = Stamp(fingerprint=fingerprint, is_edited=is_edited)
        elif any(_is_unrecorded_export(file, page) for page in pages):
            found[file] = Stamp()
    return found


def _is_unrecorded_export(file: Path, page: Stamp) -> bool:
    """Version 0.1.0 kept no record, but named each export after a figure or a table."""
    is_named = file.stem in page.anchors or _NUMBERED.fullmatch(file.stem)
    return not page.fingerprint and file.suffix in (".csv", ".svg", ".png") and bool(is_named)


def update(folder: Path, changed: Sequence[Path], fingerprint: str) -> None:
    """Record those of the files just written or removed that lie in the folder."""
    if not (files := [file for file in changed if file.parent == folder]):
        return
    entries = {name: entry for name, entry in _entries(folder).items() if (folder / name).exists()}
    for file in filter(Path.exists, files):
        entries[file.name] = fingerprint, stamps.checksum(file.read_bytes())
    if entries:
        output.write({_path(folder): json.dumps(entries, sort_keys=True).encode()}, inputs=())
        return
    with suppress(OSError):
        _path(folder).unlink(missing_ok=True)
        folder.rmdir()


def _path(folder: Path) -> Path:
    return folder.with_name(f".reportgen-{folder.name}.json")


def _entries(folder: Path) -> dict[str, tuple[str, str]]:
    try:
        stored = json.loads(_path(folder).read_bytes())
        return {name: (made_from, checksum) for name, (made_from, checksum) in stored.items()}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}
