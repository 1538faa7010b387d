"""Writes a build's files so that a failure leaves the earlier ones as they were."""

import os
import shutil
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TextIO

from reportgen.errors import ReportError

Content = bytes | Callable[[TextIO], None]
"""Bytes, or a function that writes a text too long to hold."""

_ABANDONED_AFTER_SECONDS = 3600


def write(
    files: Mapping[Path, Content], inputs: Iterable[Path], removing: Sequence[Path] = ()
) -> None:
    """Write `files` and delete `removing`: all of them or, on a failure, none."""
    require_free(files, inputs)
    with ExitStack() as cleanup:
        drafts: dict[Path, Path] = {}
        try:
            for path, content in files.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                drafts[path] = _hidden_beside(path, cleanup)
                _write_draft(drafts[path], content)
            restore = {}
            for path in filter(os.path.lexists, (*removing, *files)):
                restore[path] = _back_up(path, _hidden_beside(path, cleanup))
            with ExitStack() as undo:
                for path in (*removing, *files):
                    if path in drafts:
                        drafts[path].replace(path)
                    else:
                        path.unlink(missing_ok=True)
                    undo.callback(restore.get(path, path.unlink))
                undo.pop_all()
        except OSError as error:
            raise _cannot_write(path, error) from None
    for folder in {path.parent for path in files}:
        _sweep(folder)


def _hidden_beside(path: Path, cleanup: ExitStack) -> Path:
    hidden = path.with_name(f".reportgen-{os.urandom(6).hex()}.part")
    cleanup.callback(_discard, hidden)
    return hidden


def _discard(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _write_draft(draft: Path, content: Content) -> None:
    if isinstance(content, bytes):
        draft.write_bytes(content)
    else:
        with draft.open("w", encoding="utf-8", newline="") as file:
            content(file)


def _back_up(path: Path, backup: Path) -> Callable[[], None]:
    """Copy a file, and give the function that puts it back."""
    status = path.lstat()
    shutil.copy(path, backup, follow_symlinks=False)

    def restore() -> None:
        backup.replace(path)
        # With a new time, Make would take the old report for an up-to-date one.
        if not path.is_symlink():
            os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))

    return restore


def _cannot_write(path: Path, error: OSError) -> ReportError:
    if isinstance(error, PermissionError) and os.path.lexists(path):
        return ReportError(
            f"cannot replace {path}: {error.strerror}. If it is open in another program, close "
            "the file and build again. Nothing was changed."
        )
    return ReportError(
        f"cannot write {path}: {error.strerror}. Make room there, or choose another folder."
    )


def identity(path: Path) -> tuple[int, int] | None:
    """Equal for two names of one file, and None where there is no file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def require_free(paths: Iterable[Path], inputs: Iterable[Path]) -> None:
    read = set(map(identity, inputs))
    for path in paths:
        if (found := identity(path)) is None:
            continue
        if not path.is_file():
            raise ReportError(f"{path} exists and is not a file. Move it, or write elsewhere.")
        if found in read:
            raise ReportError(f"{path} is an input, and would be overwritten. Write elsewhere.")


def _sweep(folder: Path) -> None:
    """Remove the drafts of builds that were killed."""
    for draft in folder.glob(".reportgen-*.part"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                draft.unlink()
