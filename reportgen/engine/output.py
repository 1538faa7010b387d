"""Writes a build's files so that a failure leaves the earlier ones as they were."""

import os
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from reportgen.errors import ReportError

Content = bytes | Callable[[TextIO], None]
"""Bytes, or a function that writes a text too long to hold."""

_ABANDONED_AFTER_SECONDS = 3600


def write(files: Mapping[Path, Content], inputs: Iterable[Path]) -> list[Path]:
    """Write every file under a hidden name, and only then rename them all."""
    require_free(files, inputs)
    drafts: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = drafts[path] = path.with_name(f".reportgen-{os.urandom(6).hex()}.part")
            if isinstance(content, bytes):
                draft.write_bytes(content)
            else:
                with draft.open("w", encoding="utf-8", newline="") as file:
                    content(file)
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise ReportError(
            f"cannot write {path}: {error.strerror}. Make room there, or choose another folder."
        ) from None
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
    for folder in {path.parent for path in files}:
        _sweep(folder)
    return list(files)


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def require_free(paths: Iterable[Path], inputs: Iterable[Path]) -> None:
    read = set(map(_identity, inputs))
    for path in paths:
        if (identity := _identity(path)) is None:
            continue
        if not path.is_file():
            raise ReportError(f"{path} exists and is not a file. Move it, or write elsewhere.")
        if identity in read:
            raise ReportError(f"{path} is an input, and would be overwritten. Write elsewhere.")


def _sweep(folder: Path) -> None:
    """Remove the drafts of builds that were killed."""
    for draft in folder.glob(".reportgen-*.part"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                draft.unlink()
