"""Checksums of files and of texts."""

import hashlib
import zlib
from pathlib import Path


def of_file(path: Path) -> str:
    """SHA-256, as `sha256sum` prints it."""
    with path.open("rb") as file:
        checksum = hashlib.sha256()
        # Large reads, since a thread waits for the interpreter after each one.
        piece = memoryview(bytearray(1 << 22))
        while size := file.readinto(piece):
            checksum.update(piece[:size])
    return checksum.hexdigest()


def of_bytes(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def short(text: str) -> str:
    """Eight digits. Results files hold these, so the method cannot change."""
    return f"{zlib.crc32(text.encode()):08x}"
