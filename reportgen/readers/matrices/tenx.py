"""The folders that Cell Ranger writes: a matrix of features by barcodes, and their two lists."""

import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

import numpy as np

from reportgen._support import text
from reportgen._support.arrays import Integers
from reportgen._support.messages import listed, say
from reportgen.columns import Categories
from reportgen.dataset import Dataset
from reportgen.errors import ReportError, listing, unknown
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.readers.cells.labels import unique_labels
from reportgen.readers.files.opening import opened, readable
from reportgen.readers.log import ReadLog
from reportgen.readers.options import ReadOptions

_PACKED = r"(?:\.gz|\.bz2|\.xz)?"
_MATRIX = re.compile(rf"(.*?)(?:matrix|counts)?\.mtx{_PACKED}", re.IGNORECASE)
GENES = "Gene Expression"


def matrices_in(folder: Path) -> list[Path]:
    """The matrix files in the folder or, failing that, in the nearest level of folders under it."""
    for pattern in ("*", "*/*", "*/*/*"):
        paths = (path for path in folder.glob(pattern) if not path.name.startswith("."))
        if found := sorted(path for path in paths if _MATRIX.fullmatch(path.name)):
            return found
    return []


def read_folder(path: Path, options: ReadOptions, log: ReadLog) -> Dataset:
    """`path` is the folder, or the matrix in it."""
    matrix = _choose_matrix(path, options, log) if path.is_dir() else path
    barcodes = _listed(matrix, "barcodes")
    features = _listed(matrix, "features|genes|peaks")
    values = _read_matrix(matrix, len(features), len(barcodes))
    log.state("format", say("format-10x-folder"))
    symbols = [row[1] if len(row) > 1 and row[1] else row[0] for row in features]
    types = [row[2] if len(row) > 2 else GENES for row in features]
    cells, ids = [row[0] for row in barcodes], [row[0] for row in features]
    return counts_dataset(BlockMatrix.of(values), cells, symbols, ids, types, options, log)


def counts_dataset(
    matrix: BlockMatrix,
    barcodes: list[str],
    symbols: list[str],
    ids: Sequence[str],
    types: Sequence[str],
    options: ReadOptions,
    log: ReadLog,
    kept: Integers | None = None,
) -> Dataset:
    """The counts of one type of feature among those `kept`: genes, unless another is asked for."""
    kept = np.arange(len(symbols)) if kept is None else kept
    present = list(dict.fromkeys(types[at] for at in kept.tolist()))
    wanted = options.feature_type or (present[0] if len(present) == 1 else GENES)
    if wanted not in present:
        message = f"in {log.name}, {unknown('feature type', wanted, present)}"
        raise ReportError(f"{message} Name it with `feature_type`.", option="feature_type")
    chosen = np.array([at for at in kept.tolist() if types[at] == wanted])
    log.state("feature-type", wanted)
    if len(chosen) < len(kept):
        others, count = listed(kind for kind in present if kind != wanted), len(kept) - len(chosen)
        log.leave_out("left-out-features", count=count, types=others)
    variables = unique_labels([symbols[at] for at in chosen.tolist()], "name", log)
    described = {
        "id": Categories.of(ids[at] for at in chosen.tolist()),
        "type": Categories(np.zeros(len(chosen), np.int32), (wanted,)),
    }
    cells = unique_labels(barcodes, "label", log)
    return Dataset(matrix.columns(chosen), cells, variables, variable_annotations=described)


def choose_genome(genomes: list[str], options: ReadOptions, log: ReadLog) -> str:
    if not options.genome and len(genomes) > 1:
        raise ReportError(
            f"{log.name} holds {listing(genomes)}. Choose one with `genome` under `data`."
        )
    if (genome := options.genome or genomes[0]) not in genomes:
        raise ReportError(f"in {log.name}, {unknown('genome', genome, genomes)}", option="genome")
    log.state("genome", genome)
    return genome


def _choose_matrix(folder: Path, options: ReadOptions, log: ReadLog) -> Path:
    found = matrices_in(folder)
    genomes = sorted({path.parent.name for path in found})
    if options.genome or (len(genomes) > 1 and len({path.parents[1] for path in found}) == 1):
        genome = choose_genome(genomes, options, log)
        found = [path for path in found if path.parent.name == genome]
    # A matrix that lies beside its own compressed copy is one matrix.
    found = [path for path in found if path.suffix == ".mtx" or path.with_suffix("") not in found]
    if len(found) == 1:
        return found[0]
    if found:
        names = listing(path.relative_to(folder).as_posix() for path in found)
        raise ReportError(f"{log.name} holds several matrices: {names}. Give the path of one.")
    inside = listing(sorted(path.name for path in folder.iterdir())) or "nothing"
    raise ReportError(
        f"the folder {log.name} has no matrix.mtx, as a 10x folder does, and no Parquet files. "
        f"It holds {inside}. Give the path of a data file or, in an archive, its `member`."
    )


def _listed(matrix: Path, kinds: str) -> list[list[str]]:
    prefix = match[1] if (match := _MATRIX.fullmatch(matrix.name)) else ""
    stem = re.escape(prefix.rstrip("._-"))
    pattern = re.compile(rf"(?:{stem}[._-]?)?(?:{kinds})\.(?:tsv|txt|csv){_PACKED}", re.IGNORECASE)
    found = [path for path in sorted(matrix.parent.iterdir()) if pattern.fullmatch(path.name)]
    if not found:
        raise ReportError(
            f"{matrix.name} has no {prefix}{kinds.partition('|')[0]}.tsv beside it. "
            "Put the matrix, its barcodes and its features or genes in one folder."
        )
    path = max(found, key=lambda path: path.name.startswith(prefix))
    with opened(path) as file:
        decoded = text.decode(file.read())
    if decoded is None:
        raise ReportError(f"{path.name} is not a text file. Copy it again.")
    separator = "," if ".csv" in path.suffixes else "\t"
    return [line.split(separator) for line in decoded[0].replace('"', "").splitlines() if line]


def _read_matrix(path: Path, features: int, barcodes: int) -> Any:
    """Barcodes in rows."""
    from scipy.io import mmread

    with opened(path) as file, readable(path.name, ValueError, OverflowError):
        # Under an `integer` banner, SciPy would read R's `1e+05` as 1.
        banner = re.sub(rb"(unsigned-)?integer", b"real", file.readline().lower())
        while (size := file.readline()).startswith(b"%") or size.isspace():
            pass
        height, width, *entries = map(int, size.split())
        if sorted((height, width)) != sorted((features, barcodes)):
            raise ReportError(
                f"{path.name} has {height:,} rows and {width:,} columns, but {features:,} features "
                f"and {barcodes:,} barcodes are listed beside it. Use the three files of one "
                "sample, with no header in the lists."
            )
        if b"complex" in banner:
            raise ValueError("its values are not real numbers")
        if sum(entries) > min(height * width, 100 * path.stat().st_size):
            raise ValueError(f"it cannot hold the {entries[0]:,} values that it declares")
        start = banner.replace(b"%%matrixmarket", b"%%MatrixMarket") + size
        values = mmread(io.BufferedReader(_Guarded(start, file), 1 << 20), spmatrix=False)
    return values.T if height == features else values


class _Guarded(io.RawIOBase):
    """A new start, the rest of a file, and a last line break, without which SciPy can crash."""

    def __init__(self, start: bytes, rest: IO[bytes]) -> None:
        self._sources = [io.BytesIO(start), rest, io.BytesIO(b"\n")]

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = next(filter(None, (source.read(len(buffer)) for source in self._sources)), b"")
        # SciPy would read `2,5` as 2, and crash on a null byte.
        if b"," in data or b"\0" in data:
            raise ValueError("it holds commas or null bytes")
        buffer[: len(data)] = data
        return len(data)
