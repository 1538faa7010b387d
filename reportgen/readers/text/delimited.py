"""Delimited text. Its first rows decide how to read it, and Arrow reads the rest."""

import io
from collections.abc import Iterator
from contextlib import AbstractContextManager
from functools import cache
from itertools import islice
from pathlib import Path
from typing import IO

from reportgen._support import text
from reportgen._support.messages import say
from reportgen.errors import ReportError
from reportgen.readers.cells.frame import Frame
from reportgen.readers.files.opening import opened
from reportgen.readers.log import ReadLog
from reportgen.readers.options import ReadOptions
from reportgen.readers.text.grid import HEAD_ROWS, Grid, read_grid
from reportgen.readers.text.layout import Row
from reportgen.readers.text.records import SEPARATORS, choose_separator, split

_HEAD_BYTES = 64_000
_HEAD_LINES = 20
_ENCODINGS = {"utf_8": "UTF-8", "ascii": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}


def read_delimited(path: Path, options: ReadOptions, log: ReadLog) -> Frame:
    with opened(path) as file:
        start = file.read(_HEAD_BYTES) + b"".join(islice(file, _HEAD_LINES))
        start += file.read(len(start) % 2 if b"\0" in start else 0)
    head, encoding = _decode(start, options, log)
    lines = list(islice(io.StringIO(head, newline=None), 5 * HEAD_ROWS))
    separator = options.separator or choose_separator(lines)
    log.state("format", say("format-text"))
    log.state("encoding", encoding)
    log.state("separator", say("separator-name", name=SEPARATORS.get(separator), mark=separator))

    @cache
    def recoded() -> bytes:
        with opened(path) as file:
            whole, encoding = _decode(file.read(), options, log)
        log.state("encoding", encoding)
        return whole.encode()

    def rows() -> Iterator[Row]:
        return split(io.TextIOWrapper(io.BytesIO(recoded()), "utf-8"), separator)

    def direct() -> AbstractContextManager[IO[bytes]]:
        return opened(path) if encoding == "UTF-8" else io.BytesIO(recoded())

    return read_grid(Grid(split(lines, separator), rows, separator, direct), options, log)


def _decode(raw: bytes, options: ReadOptions, log: ReadLog) -> tuple[str, str]:
    if options.encoding:
        try:
            return raw.decode(options.encoding).removeprefix("\ufeff"), options.encoding
        except (UnicodeError, LookupError) as error:
            message = f"cannot read {log.name} as {options.encoding} ({error})."
            raise ReportError(f"{message} Name another encoding.", option="encoding") from None
    if (decoded := text.decode(raw)) is None or "\0" in decoded[0]:
        raise ReportError(
            f"{log.name} is not a table in any format that can be read. Save it as CSV in "
            "UTF-8 or, if it is text in another encoding, set `encoding` under `data`."
        )
    return decoded[0].rstrip("\x1a"), _ENCODINGS.get(decoded[1], decoded[1])
