"""Paths such as `days/*.csv`, which stand for the files that match them."""

import glob
import os
import re
from pathlib import Path

_WILDCARD = re.compile(r"[*?[]")


def is_pattern(path: Path) -> bool:
    """A file or folder that exists is never a pattern, whatever its name."""
    return bool(_WILDCARD.search(str(path)) and _WILDCARD.search(_split(path)[1]))


def matches(pattern: Path) -> list[Path]:
    """Hidden files match no wildcard, and nor do the locks that Excel keeps beside a workbook."""
    folder, rest = _split(pattern)
    found = glob.glob(rest, root_dir=folder, recursive=True)  # noqa: PTH207
    return sorted(path for name in found if not (path := folder / name).name.startswith("~$"))


def searched_folders(pattern: Path) -> list[Path]:
    """The folders that change when a matching file is added or removed."""
    levels = [parent for parent in pattern.parents if is_pattern(parent)]
    below = (path for level in levels for path in matches(level) if path.is_dir())
    return list(dict.fromkeys([fixed_folder(pattern), *below]))


def fixed_folder(pattern: Path) -> Path:
    return _split(pattern)[0]


def stem_of(path: Path) -> str:
    """What to call a report on these data. A pattern goes by its folder."""
    path = fixed_folder(path) if is_pattern(path) else path
    return path.stem or path.resolve().stem


def _split(path: Path) -> tuple[Path, str]:
    """The part that exists, whose names are taken as they are, and the rest."""
    folder = next(filter(os.path.lexists, (path, *path.parents)), Path(path.anchor))
    return folder, str(path.relative_to(folder))
