"""Recognises a file by what it holds, whatever it is called, and hands it to its reader."""

import re
import zipfile
from pathlib import Path

from reportgen.dataset import Dataset
from reportgen.errors import ReportError
from reportgen.readers import foreign
from reportgen.readers.cells.frame import Frame
from reportgen.readers.files.opening import is_compressed, opened, readable, require_modest
from reportgen.readers.log import ReadLog
from reportgen.readers.options import OF_GRIDS, ReadOptions

_FORMATS = {
    "archive": rb".{257}ustar",
    "zip": rb"PK\x03\x04",
    "workbook": rb"\xd0\xcf\x11\xe0",
    "store": rb"\x89HDF",
    "parquet": rb"PAR1[\x00-\x1f]",
    "feather": rb"ARROW1\0|FEA1[\x00-\x1f]",
    "counts": rb"(?i:%%MatrixMarket)",
    "sav": rb"\$FL[23]@\(#\)",
    "por": rb".{0,200}SPSS PORT FILE",
    "dta": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01[\x00\x01]",
    "sas7bdat": rb"\0{12}\xc2\xea\x81\x60",
    "xport": rb"HEADER RECORD\*{7}LIB",
    "r": rb"RD[XAB][23]\r?\n|X\n\0\0\0|B\n[\x02\x03]\0|A\r?\n[23]\r?\n\d{6}\r?\n\d{6}\r?\n",
    "arff": rb"(?:\xef\xbb\xbf)?(?:\s|%[^\r\n]*+)*+(?i:@relation)\s",
    "gct": rb"(?:\xef\xbb\xbf)?#1\.[23][ \t]*[\r\n]+\d+(?:[ \t]+\d+){1,3}[ \t]*[\r\n]",
}
_STATISTICAL = ("sav", "por", "dta", "sas7bdat", "xport")
# These are read from start to end, so they need no unpacked copy.
_STREAMED = ("archive", "counts", "r", "arff", "gct")
_NEVER_TEXT = {".h5": "HDF5", ".h5ad": "HDF5", ".hdf5": "HDF5", ".parquet": "Parquet"}
_MOST_NESTING = 3
_LARGEST_USER_BLOCK = 1 << 20
_TELLING_BYTES = 64_000


def _start(path: Path, size: int) -> bytes:
    with opened(path) as file:
        return file.read(size)


def _format(path: Path) -> str:
    if not path.exists():
        raise ReportError(f"there is no file {path}. Check the path.")
    if path.is_dir():
        return _folder_format(path)
    if not path.is_file():
        raise ReportError(f"{path} is not a file that can be read twice. Save the data to a file.")
    if not (start := _start(path, _LARGEST_USER_BLOCK + 8)):
        raise ReportError(f"{path.name} is empty. Check that it was saved or copied whole.")
    if found := next((n for n, p in _FORMATS.items() if re.match(p, start, re.DOTALL)), None):
        if found not in _STREAMED and is_compressed(path):
            return "compressed"
        return _zip_format(path) if found == "zip" else found
    # MATLAB's newer files are HDF5 too, under a heading of their own.
    if _has_user_block(start) and not start.startswith(b"MATLAB"):
        return "compressed" if is_compressed(path) else "store"
    if (claimed := _NEVER_TEXT.get(path.suffix.lower())) and not foreign.refusal("", start):
        raise ReportError(f"{path.name} is not in the {claimed} format. Copy or save it again.")
    return "text"


def _folder_format(folder: Path) -> str:
    from reportgen.readers.columnar.parts import parts_in
    from reportgen.readers.matrices.tenx import matrices_in

    if (folder / ".zgroup").exists() or (folder / "zarr.json").exists():
        return "store"
    return "parquet" if not matrices_in(folder) and parts_in(folder) else "counts"


def _has_user_block(start: bytes) -> bool:
    """Whether HDF5 starts after a block of other bytes, of 512 or that times a power of two."""
    offsets = (512 << doublings for doublings in range(len(start).bit_length()))
    return any(start.startswith(b"\x89HDF\r\n\x1a\n", offset) for offset in offsets)


def _zip_format(path: Path) -> str:
    with readable(path.name, NotImplementedError, ValueError), zipfile.ZipFile(path) as file:
        if {"[Content_Types].xml", "mimetype"}.isdisjoint(file.namelist()):
            return "archive"
        foreign.require_readable(path.name, file.namelist())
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

        options.allow("a workbook", "columns", "sheet", "hidden", *OF_GRIDS)
        return read_workbook(path, options, log)
    if found in _STATISTICAL:
        from reportgen.readers.statistical.readstat import read_statistical

        options.allow("a file of SPSS, Stata or SAS", "columns")
        return read_statistical(path, found, options, log)
    if found == "r":
        from reportgen.readers.statistical.r import read_r

        options.allow("an R file", "columns", "table")
        return read_r(path, options, log)
    if found == "arff":
        from reportgen.readers.statistical.arff import read_arff

        options.allow("ARFF", "columns")
        return read_arff(path, options, log)
    if found == "gct" and options.skip is None:
        from reportgen.readers.text.gct import read_gct

        options.allow("GCT", "columns")
        return read_gct(path, options, log)
    from reportgen.readers.text.delimited import read_delimited

    # A spec that says where the table starts has its author's word that there is one.
    is_placed = options.skip is not None or options.begin
    if not is_placed and (refusal := foreign.refusal(path.name, _start(path, _TELLING_BYTES))):
        raise refusal
    options.allow("delimited text", "columns", *OF_GRIDS)
    return read_delimited(path, options, log)
