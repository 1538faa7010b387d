"""GCT 1.2 and 1.3: a table whose second line says how many rows and columns only describe it."""

from dataclasses import replace
from pathlib import Path

from reportgen.errors import ReportError
from reportgen.readers.cells.frame import Frame
from reportgen.readers.files.opening import opened
from reportgen.readers.log import ReadLog
from reportgen.readers.options import ReadOptions
from reportgen.readers.text.delimited import read_delimited

# What the format writes where an annotation does not apply.
_NO_VALUE = ("-666", "-666.0")


def read_gct(path: Path, options: ReadOptions, log: ReadLog) -> Frame:
    with opened(path) as file:
        version, sizes, *_ = map(bytes.split, file.read(1 << 20).splitlines())
    # Version 1.2 always has one column of descriptions.
    height, width, aside, under = [*map(int, sizes), 1, 0][:4]
    layout = {"skip": 2, "header": True, "separator": "\t", "annotation_rows": under}
    frame = read_delimited(path, options.changed(**layout), log)
    log.state("format", f"GCT {version[0][-3:].decode()}")
    found = (frame.height, max(at for at, name in enumerate(frame.names) if name) - aside)
    if found != (height, width):
        raise ReportError(
            f"{log.name} declares {height:,} rows and {width:,} samples on line 2, but has "
            f"{found[0]:,} and {found[1]:,}. Check that it is whole, or correct that line."
        )
    descriptions = {
        name: ["" if cell in _NO_VALUE else cell for cell in cells]
        for name, cells in frame.descriptions.items()
    }
    return replace(frame, index=0, aside=range(1, 1 + aside), descriptions=descriptions)
