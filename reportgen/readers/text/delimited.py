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
from reportgen.readers.options import TABS, ReadOptions
from reportgen.readers.text.bounds import find_bounds
from reportgen.readers.text.grid import HEAD_ROWS, Grid, UnevenRowError, read_grid
from reportgen.readers.text.records import SEPARATORS, are_lined_up, choose_separator, split

_HEAD_BYTES = 64_000
_HEAD_LINES = 20
_ENCODINGS = {"utf_8": "UTF-8", "ascii": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}


def read_delimited(path: Path, options: ReadOptions, log: ReadLog) -> Frame:
    more = (options.skip or 0) + options.rows_under_header
    with opened(path) as file:
        start = file.read(_HEAD_BYTES) + b"".join(islice(file, _HEAD_LINES + more))
        start += file.read(len(start) % 2 if b"\0" in start else 0)
    head, encoding = decode(start, options, log)
    log.state("format", say("format-text"))
    log.state("encoding", encoding)

    @cache
    def recoded() -> bytes:
        with opened(path) as file:
            whole, encoding = decode(file.read(), options, log)
        log.state("encoding", encoding)
        return whole.encode()

    def all_lines() -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(recoded()), "utf-8")

    def first_lines() -> Iterator[str]:
        return all_lines() if options.begin or options.end else io.StringIO(head, newline=None)

    bounds = find_bounds(first_lines(), options, "line", log)
    lines = list(islice(bounds.within(first_lines()), bounds.above + more + 5 * HEAD_ROWS))

    def direct() -> AbstractContextManager[IO[bytes]]:
        if bounds.last is not None:
            return io.BytesIO(b"".join(islice(io.BytesIO(recoded()), bounds.last)))
        return opened(path) if encoding == "UTF-8" else io.BytesIO(recoded())

    def read(separator: str) -> Frame:
        name = TABS if separator == TABS else SEPARATORS.get(separator)
        log.state("separator", say("separator-name", name=name, mark=separator))
        above = islice(first_lines(), bounds.above if options.begin else 0)
        grid = Grid(
            split(lines, separator),
            lambda: split(bounds.within(all_lines()), separator),
            "\t" if separator == TABS else separator,
            None if separator == TABS else direct,
            preamble=[row.cells for line in above for row in split([line], separator)],
        )
        return read_grid(grid, options, log)

    separator = options.separator or choose_separator(lines[bounds.above :])
    try:
        return read(separator)
    except UnevenRowError:
        # The first run of tabs may lie far down the file.
        is_guessed = separator == "\t" and not options.separator
        if is_guessed and are_lined_up(split(bounds.within(all_lines()), separator)):
            return read(TABS)
        raise


def decode(raw: bytes, options: ReadOptions, log: ReadLog) -> tuple[str, str]:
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
