"""Which files in a `<stem>_files` folder are ours. A CSV has no room for a stamp of its own.

The record is a hidden file beside the folder, with each file's fingerprint and checksum.
"""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from reportgen.building import output, stamps
from reportgen.building.stamps import Stamp

_SUFFIXES = (".csv", ".svg", ".png")
_UNPROVEN = Stamp(is_edited=True)
# A build writes its exports within moments of its pages.
_SECONDS_OF_WRITING = 2


def read(folder: Path, pages: Mapping[Path, Stamp], for_students: bool) -> dict[Path, Stamp]:
    """The exports that are in the folder. `pages` are those of the report beside it."""
    files = sorted(filter(Path.is_file, folder.iterdir())) if folder.is_dir() else []
    entries = _entries(folder)
    found = {}
    for file in (file for file in files if file.name in entries):
        fingerprint, checksum = entries[file.name]
        is_edited = stamps.checksum(file.read_bytes()) != checksum
        found[file] = Stamp(fingerprint=fingerprint, is_edited=is_edited)
    # Without a record, an export can only be told by being named after a figure or a table.
    others = [file for file in files if file not in found and file.suffix in _SUFFIXES]
    for page, stamp in pages.items() if others and not entries else ():
        names = stamps.anchors(page.read_bytes())
        written = page.stat().st_mtime + _SECONDS_OF_WRITING
        for file in (file for file in others if file.stem in names):
            if not stamp.fingerprint:  # Version 0.1.0 kept no record.
                is_newer = file.stat().st_mtime > written
                found[file] = Stamp(is_edited=is_newer and found.get(file, _UNPROVEN).is_edited)
            elif for_students:  # The record was lost, and the file may hold answers.
                found[file] = replace(_UNPROVEN, fingerprint=stamp.fingerprint)
    return found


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
