"""Writes a build's files so that a failure leaves the earlier ones as they were."""

import secrets
from collections.abc import Mapping
from pathlib import Path

from reportgen.errors import ReportError


def write(folder: Path, files: Mapping[str, bytes]) -> list[Path]:
    """Write every file under a hidden name, and only then rename them all."""
    drafts = {name: folder / f".{secrets.token_hex(6)}.part" for name in files}
    begun: list[Path] = []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, draft in drafts.items():
            begun.append(draft)
            draft.write_bytes(files[name])
        return [draft.replace(folder / name) for name, draft in drafts.items()]
    except OSError as error:
        raise ReportError(
            f"cannot write to {folder}: {error.strerror}. Choose another folder with -o."
        ) from None
    finally:
        for draft in begun:
            draft.unlink(missing_ok=True)
