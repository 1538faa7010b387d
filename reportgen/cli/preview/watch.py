"""Notices changes to files by polling their status.

Unlike the system's notifications, that works for a file that is replaced by rename or does not
exist yet, on network drives and in containers, and it loses nothing while a build runs.
"""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from reportgen.building.inputs import SPEC_SUFFIXES
from reportgen.errors import Problems, ReportError
from reportgen.readers.files import patterns
from reportgen.spec import tree
from reportgen.spec.source import MOST_FILES

State = tuple[int, int, int, int]
Snapshot = dict[Path, dict[str, State]]

_PAUSE = 0.015
_PAUSE_IF_EMPTY = 0.15
_MOST_FILES_IN_FOLDER = 2000
_LONGEST_PATH = 1000
# File times come from a clock that can lag the one that a program reads.
_CLOCK_SLACK_NS = 20_000_000


def snapshot(paths: Iterable[Path]) -> Snapshot:
    """Under each path, the status of the files that it stands for."""
    return {path: dict(islice(_states(path), _MOST_FILES_IN_FOLDER)) for path in paths}


def _states(path: Path) -> Iterator[tuple[str, State]]:
    files: Iterable[str] = [str(path)]
    if os.path.isdir(path):  # noqa: PTH112
        files = _visible_files(path)
    elif patterns.is_pattern(path):
        for match in patterns.matches(path):
            yield from _states(match)
    for file in files:
        with suppress(OSError, ValueError):
            status = os.stat(file)  # noqa: PTH116
            yield file, (status.st_size, status.st_ctime_ns, status.st_mtime_ns, status.st_ino)


def _visible_files(folder: Path) -> Iterator[str]:
    for parent, folders, names in islice(os.walk(folder), _MOST_FILES_IN_FOLDER):
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (f"{parent}{os.sep}{name}" for name in names if not name.startswith("."))


def since(paths: Iterable[Path], before: Snapshot, started_ns: int) -> Snapshot:
    """The state in which a build met these paths, given that of the ones known `before` it.

    A path that the build revealed, and that changed after it started, is made to look stale.
    """
    paths = list(paths)
    met = snapshot(path for path in paths if path not in before)
    for path, states in met.items():
        if any(state[1] > started_ns - _CLOCK_SLACK_NS for state in states.values()):
            met[path] = {}
    return met | {path: before[path] for path in paths if path in before}


def wait_for_change(known: Snapshot) -> Snapshot:
    """Return once the files differ from `known`, and have stopped changing."""
    while True:
        started = time.perf_counter()
        if (now := snapshot(known)) != known:
            break
        time.sleep(max(_PAUSE, 10 * (time.perf_counter() - started)))
    while True:
        # In the middle of a save, the file is often absent or empty.
        emptied = any(_size(known[path]) and not _size(now[path]) for path in known)
        time.sleep(_PAUSE_IF_EMPTY if emptied else _PAUSE / 3)
        earlier, now = now, snapshot(known)
        if now == earlier:
            return now


def _size(states: dict[str, State]) -> int:
    return sum(state[0] for state in states.values())


def mentioned(paths: Iterable[Path]) -> list[Path]:
    """These paths, and every value in the specs among them that could be a path.

    A build that fails cannot list its inputs, yet it must be tried again when the file that it
    missed appears, or the one that it choked on is corrected.
    """
    found = dict.fromkeys(paths)
    waiting = list(found)
    read: set[Path] = set()
    while waiting and len(read) < MOST_FILES:
        file = waiting.pop()
        if file.suffix.lower() not in SPEC_SUFFIXES or not os.path.isfile(file):  # noqa: PTH113
            continue
        if (real := file.resolve()) not in read:
            read.add(real)
            with suppress(ReportError):
                texts = filter(_could_be_path, _scalars(tree.read(file, Problems())))
                named = [file.parent / os.path.expanduser(text) for text in texts]  # noqa: PTH111
                waiting += named
                found |= dict.fromkeys(named)
    return list(found)


def _could_be_path(text: str) -> bool:
    return bool(text.strip("./~")) and len(text) < _LONGEST_PATH and text.isprintable()


def _scalars(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif value is not None:
        for part in value.values() if isinstance(value, dict) else value:
            yield from _scalars(part)
