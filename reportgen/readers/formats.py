"""Recognises a file by what it holds, whatever it is called, and hands it to its reader."""

import re
import zipfile
from pathlib import Path

from reportgen.dataset import Dataset
from reportgen.errors import ReportError
from reportgen.readers.cells.frame import Frame
from reportgen.readers.files.opening import is_compressed, opened, readable, require_modest
from reportgen.readers.log import ReadLog
from reportgen.readers.options import ReadOptions

_FORMATS = {
    "archive": rb".{257}ustar",
    "zip": rb"PK\x03\x04",
    "workbook": rb"\xd0\xcf\x11\xe0",
    "store": rb"\x89HDF",
    "parquet": rb"PAR1[\x00-\x1f]",
    "feather": rb"ARROW1\0|FEA1[\x00-\x1f]",
    "counts": rb"(?i:%%MatrixMarket)",
}
_FOREIGN = {
    "a PDF document": rb"%PDF-",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "an R data file": rb"RD[XAB]\d\n|X\n\0",
    "a database": rb"SQLite format",
    "a web page or XML": rb"(?:\xef\xbb\xbf)?\s*<(?i:!doctype|\?xml|html|table)",
    "JSON": rb"\s*(?:\[\s*[\[{]|\{\s*\")",
    "a Git LFS pointer to the data": rb"version https://git-lfs",
}
_NEVER_TEXT = {".h5": "HDF5", ".h5ad": "HDF5", ".hdf5": "HDF5", ".parquet": "Parquet"}
_MOST_NESTING = 3
_LARGEST_USER_BLOCK = 1 << 20


def _match(patterns: dict[str, bytes], start: bytes) -> str | None:
    return next((name for name, p in patterns.items() if re.match(p, start, re.DOTALL)), None)


def _format(path: Path) -> str:
    if not path.exists():
        raise ReportError(f"there is no file {path}. Check the path.")
    if path.is_dir():
        return _folder_format(path)
    if not path.is_file():
        raise ReportError(f"{path} is not a file that can be read twice. Save the data to a file.")
    with opened(path) as file:
        start = file.read(512)
    if not start:
        raise ReportError(f"{path.name} is empty. Check that it was saved or copied whole.")
    if found := _match(_FORMATS, start):
        if found not in ("archive", "counts") and is_compressed(path):
            return "compressed"
        return _zip_format(path) if found == "zip" else found
    if _has_user_block(path):
        return "compressed" if is_compressed(path) else "store"
    if what := _match(_FOREIGN, start):
        raise ReportError(f"{path.name} is {what}, not a table. Save the data as CSV or .h5ad.")
    if claimed := _NEVER_TEXT.get(path.suffix.lower()):
        raise ReportError(f"{path.name} is not in the {claimed} format. Copy or save it again.")
    return "text"


def _folder_format(folder: Path) -> str:
    from reportgen.readers.columnar.parts import parts_in
    from reportgen.readers.matrices.tenx import matrices_in

    if (folder / ".zgroup").exists() or (folder / "zarr.json").exists():
        return "store"
    return "parquet" if not matrices_in(folder) and parts_in(folder) else "counts"


def _has_user_block(path: Path) -> bool:
    """Whether HDF5 starts after a block of other bytes, of 512 or that times a power of two."""
    with opened(path) as file:
        start = file.read(_LARGEST_USER_BLOCK + 8)
    offsets = (512 << doublings for doublings in range(len(start).bit_length()))
    return any(start.startswith(b"\x89HDF\r\n\x1a\n", offset) for offset in offsets)


def _zip_format(path: Path) -> str:
    with readable(path.name, NotImplementedError, ValueError), zipfile.ZipFile(path) as file:
        if {"[Content_Types].xml", "mimetype"}.isdisjoint(file.namelist()):
            return "archive"
        require_modest(path, sum(member.file_size for member in file.infolist()))
    return "workbook"


def locate(path: Path, member: str | None) -> tuple[Path, str]:
    """The data inside any archive, and their format."""
    for _ in range(_MOST_NESTING):
        if (found := _format(path)) not in ("archive", "compressed"):
            if member:
                message = f"{path.name} is not a zip or tar archive. Remove `member`."
                raise ReportError(message, option="member")
            return path, found
        from reportgen.readers.files import archives

        if found == "compressed":
            path = archives.decompress(path)
        else:
            path, member = archives.unpack(path, member), None
    raise ReportError(f"{path.name} lies in too many archives. Unpack them.")


def read_file(path: Path, found: str, options: ReadOptions, log: ReadLog) -> Frame | Dataset:
    """Each reader loads its own libraries, so they are imported only when needed."""
    if found == "store":
        from reportgen.readers.matrices.hdf5 import read_store

        return read_store(path, options, log)
    if found == "counts":
        from reportgen.readers.matrices.tenx import read_folder

        options.allow("a 10x folder", "genome", "feature_type")
        return read_folder(path, options, log)
    if found == "parquet":
        from reportgen.readers.columnar.parquet import read_parquet

        options.allow("Parquet", "columns")
        return read_parquet(path, options, log)
    if found == "feather":
        from reportgen.readers.columnar.arrow_table import read_feather

        options.allow("Arrow or Feather", "columns")
        return read_feather(path, options, log)
    if found == "workbook":
        from reportgen.readers.sheets.workbook import read_workbook

        options.allow("a workbook", "columns", "sheet", "hidden")
        return read_workbook(path, options, log)
    from reportgen.readers.text.delimited import read_delimited

    options.allow("delimited text", "columns")
    return read_delimited(path, options, log)
