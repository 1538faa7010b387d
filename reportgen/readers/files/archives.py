"""Unpacked archives, kept in the user's cache folder under their checksums."""

import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from reportgen._support import checksums
from reportgen._support.memoize import cache_folder
from reportgen.errors import ReportError, unknown
from reportgen.readers.files.opening import opened, readable, require_modest

MOST_MEMBERS = 10_000


def cache_subfolder(*names: str) -> Path:
    folder = cache_folder().joinpath(*names)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ReportError(
            f"cannot write to {folder}: {error.strerror}. Set REPORTGEN_CACHE to another folder."
        ) from None
    return folder


def _unpacked(archive: Path, fill: Callable[[Path, Path], None]) -> Path:
    """A folder that appears whole or not at all."""
    name = archive.stem.removesuffix(".tar").strip(".")
    with readable(archive.name, NotImplementedError, RuntimeError, ValueError):
        root = cache_subfolder("unpacked", checksums.of_file(archive)) / (name or "files")
        if not root.exists():
            with tempfile.TemporaryDirectory(dir=root.parent) as scratch:
                (staged := Path(scratch, "files")).mkdir()
                fill(archive, staged)
                try:
                    staged.rename(root)
                except OSError:  # Another build may have unpacked it meanwhile.
                    if not root.exists():
                        raise
    return root


def write_expanded(packed: Path, target: Path) -> None:
    with opened(packed) as source, target.open("wb") as file:
        shutil.copyfileobj(source, file)


def decompress(path: Path) -> Path:
    """A plain copy, for formats that are not read from start to end."""
    folder = _unpacked(path, lambda packed, into: write_expanded(packed, into / packed.stem))
    return next(folder.iterdir())


def unpack(archive: Path, member: str | None) -> Path:
    """A file or folder of a zip or tar archive. With no `member`, whatever it alone holds."""
    root = _unpacked(archive, _extract)
    if member is None:
        while root.is_dir() and len(inside := list(root.iterdir())) == 1:
            root = inside[0]
        return root
    paths = {path.relative_to(root).as_posix(): path for path in sorted(root.rglob("*"))}
    if (wanted := PurePosixPath(member).as_posix()) not in paths:
        raise ReportError(f"in {archive.name}, {unknown('member', member, paths)}", option="member")
    return paths[wanted]


def _extract(archive: Path, folder: Path) -> None:
    total = 0
    for count, (name, size, open_member) in enumerate(_members(archive), 1):
        require_modest(archive, total := total + size)
        if count > MOST_MEMBERS:
            raise ReportError(
                f"{archive.name} has over {MOST_MEMBERS:,} members, which is the limit. "
                "Unpack it, and give the path of the data."
            )
        parts = PurePosixPath(name.replace("\\", "/").lstrip("/")).parts
        if ".." in parts or ":" in "".join(parts[:1]):
            raise ReportError(
                f"{archive.name} has a member, '{name}', that lies outside it. Pack it again."
            )
        if open_member is None or "__MACOSX" in parts or parts[-1].startswith(("._", ".DS_")):
            continue
        (target := folder.joinpath(*parts)).parent.mkdir(parents=True, exist_ok=True)
        with open_member() as source, target.open("wb") as file:
            shutil.copyfileobj(source, file)


def _members(archive: Path) -> Iterator[tuple[str, int, "partial[IO[bytes]] | None"]]:
    """Each member's name and size, and how to open it if it is a plain file."""
    with opened(archive) as stream:
        is_zip = stream.read(4) == b"PK\x03\x04"
    if not is_zip:
        with opened(archive) as stream, tarfile.open(fileobj=stream, mode="r|") as tar:
            for entry in tar:
                reader = partial(tar.extractfile, entry) if entry.isfile() else None
                yield entry.name, entry.size, reader  # type: ignore[misc]
    else:
        with zipfile.ZipFile(archive) as file:
            for info in file.infolist():
                opener = None if info.is_dir() else partial(file.open, info)
                yield info.filename, info.file_size, opener
