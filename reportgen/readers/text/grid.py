"""Turns a grid of cells, from text or from a sheet, into a frame."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import IO

from reportgen._support.formatting import counted
from reportgen._support.messages import listed, say
from reportgen.errors import ReportError
from reportgen.readers.cells.frame import Frame, column_names
from reportgen.readers.cells.gaps import GapMarks
from reportgen.readers.cells.labels import made_unique
from reportgen.readers.cells.numbers import ND, Notation, choose_notation, is_code, is_number
from reportgen.readers.log import ReadLog
from reportgen.readers.options import ReadOptions
from reportgen.readers.text import annotation_rows, batches, sections
from reportgen.readers.text.layout import Row, TableLayout, find_layout, on_one_line
from reportgen.readers.text.remarks import SkippedLines, UntidyError, quoted

HEAD_ROWS = 300

Opener = Callable[[], AbstractContextManager[IO[bytes]]]


class UnevenRowError(ReportError):
    """A row has too few or too many cells."""


@dataclass(frozen=True)
class Grid:
    """A grid of cells: its first rows, all of them, and its UTF-8 text if it has one.

    `preamble` has the cells above the marker at which it begins.
    """

    head: Iterable[Row]
    whole: Callable[[], Iterable[Row]]
    separator: str = ""
    direct: Opener | None = None
    unit: str = "line"
    preamble: Sequence[Sequence[str]] = ()


def read_grid(grid: Grid, options: ReadOptions, log: ReadLog) -> Frame:
    filled = (row for row in grid.head if row.filled)
    head = list(islice(filled, HEAD_ROWS + options.rows_under_header))
    layout = find_layout(head, options, log.name)
    _state_layout(layout, grid.unit, log)
    if titles := sections.find_titles(layout, grid.whole):
        frame = _read_sections(grid, layout, titles, options, log)
    else:
        frame = _read_table(grid, layout, options, log)
    return replace(frame, descriptions=_descriptions(grid, layout, frame.names, options, log))


def _descriptions(
    grid: Grid, layout: TableLayout, names: Sequence[str], options: ReadOptions, log: ReadLog
) -> dict[str, list[str]]:
    rows = [list(map(on_one_line, row.cells)) for row in layout.descriptions]
    found = annotation_rows.named(rows, names, options)
    if found:
        note = say("read-annotation-rows", source=log.name, count=len(found), names=listed(found))
        log.add("annotation-rows", note)
        if options.annotation_rows is None:
            log.note(note)
    if above := annotation_rows.from_preamble(grid.preamble, layout.width):
        keys = made_unique([*found, *(name for name, _ in above)])[0][len(found) :]
        padding = [""] * (len(names) - layout.width)
        found |= {key: cells + padding for key, (_, cells) in zip(keys, above, strict=True)}
        log.add("annotation-rows", say("read-preamble", names=listed(keys)))
    return found


def _read_sections(
    grid: Grid, layout: TableLayout, titles: dict[int, str], options: ReadOptions, log: ReadLog
) -> Frame:
    def untitled() -> Iterator[Row]:
        return (row for row in grid.whole() if row.line not in titles)

    rest = replace(grid, whole=untitled, direct=None)
    layout = replace(layout, body=[row for row in layout.body if row.line not in titles])
    frame = _read_table(rest, layout, options, log)
    groups = sections.as_groups(titles, _body(rest, layout, SkippedLines(layout.answers), log))
    name = sections.free_name(frame.names)
    shown = listed(titles.values(), 5)
    note = say("read-sections", source=log.name, count=len(titles), name=name, titles=shown)
    log.announce("sections", note)
    return replace(frame, names=[*frame.names, name], typed={len(frame.names): groups})


def _read_table(grid: Grid, layout: TableLayout, options: ReadOptions, log: ReadLog) -> Frame:
    even = [row.cells for row in layout.body if len(row.cells) >= layout.width]
    sample = list(zip(*even, strict=False))[: layout.width] or [()] * layout.width
    notation = choose_notation(sample, options, log.name, grid.separator)
    words = ND | GapMarks.of(options).words_of_all
    plain = _plain_columns(layout, sample, notation, words, options)
    first = layout.body[0]

    parsed, remarks = None, SkippedLines(layout.answers)
    if grid.direct and len(first.cells) >= layout.width:
        with suppress(UntidyError):
            shape = batches.TextShape(
                grid.separator,
                layout.width,
                len(first.cells),
                first.line - 1,
                words=words,
                answers=layout.answers,
            )
            parsed = batches.parse(grid.direct, shape, plain, notation)
    if parsed is None:
        if not (tidy := _rewritten(_body(grid, layout, remarks, log))):
            raise ReportError(f"{log.name} has no rows of data. Check that it was saved whole.")
        shape = batches.TextShape(
            ",", layout.width, layout.width, tidied=True, words=words, answers=layout.answers
        )
        parsed = batches.parse(partial(io.BytesIO, tidy), shape, plain, notation)
    numbers, texts, among_numbers, sifted = parsed
    for skipped in (remarks, sifted):
        skipped.state(log)

    if not any(("," in cell or "." in cell) and is_number(cell) for row in even for cell in row):
        later = (_marked(column.levels) for column in texts.values())
        notation = choose_notation(later, options, log.name, grid.separator)
    if grid.separator:
        log.state("decimal-mark", str(notation))

    def place(position: int) -> str:
        row = next(islice(_body(grid, layout, SkippedLines(layout.answers), log), position, None))
        return f"{grid.unit} {row.line}"

    header = layout.header or [""] * layout.width
    used = [
        bool(name) or at not in texts or any(texts[at].levels) for at, name in enumerate(header)
    ]
    names = column_names(layout.header, used, options, log.name)
    headed = layout.header is not None
    aside = (layout.titles, remarks.comments, remarks.footnotes, sifted.comments, sifted.footnotes)
    return Frame(
        names,
        numbers,
        texts,
        notation=notation,
        headed=headed,
        finite=True,
        place=place,
        words=among_numbers,
        remarks=[" ".join(row.cells) for rows in aside for row in rows],
    )


def _marked(cells: Iterable[str]) -> Iterable[str]:
    return islice((cell for cell in cells if "," in cell or "." in cell), 1000)


def _state_layout(layout: TableLayout, unit: str, log: ReadLog) -> None:
    rows = 0 if layout.header is None else 2 if layout.two_rows else 1
    log.state("header", say("read-header", rows=rows))
    if layout.skipped:
        count, texts = len(layout.skipped), quoted(layout.skipped)
        log.add("skipped", say("read-rows-under-header", count=count, texts=texts))
    count, texts = len(layout.titles), quoted(layout.titles)
    # A skipped row of numbers might have been data.
    if any(sum(map(is_number, row.cells)) > 1 for row in layout.titles):
        log.leave_out("left-out-titles", unit=unit, count=count, texts=texts)
    elif layout.titles:
        log.add("skipped", say("read-titles", unit=unit, count=count, texts=texts))


def _plain_columns(
    layout: TableLayout,
    sample: list[tuple[str, ...]],
    notation: Notation,
    words: frozenset[str],
    options: ReadOptions,
) -> set[int]:
    """The columns that Arrow can read as numbers. Any that may be labels must keep their text."""
    names = options.columns or layout.header or [f"V{at + 1}" for at in range(layout.width)]
    labels = {at for at, name in enumerate(names) if options.is_label(name)}
    if layout.header and not layout.header[0]:
        labels.add(0)
    depth = max(5, 20_000 // layout.width)
    return {
        at
        for at, cells in enumerate(sample)
        if at not in labels
        and any(cells)
        and not words.issuperset(cells[:depth])
        and all(
            cell in words or (notation.is_plain(cell) and not is_code(cell))
            for cell in cells[:depth]
        )
    }


def _body(grid: Grid, layout: TableLayout, remarks: SkippedLines, log: ReadLog) -> Iterator[Row]:
    """The rows of data, each of the table's width, without blank rows, comments or footnotes."""
    above = layout.body[0].line - 1
    rows = (row for row in grid.whole() if row.line > above)
    for row in remarks.data_among(rows, layout.width, above):
        yield _fitted(row, layout.width, grid, log)


def _fitted(row: Row, width: int, grid: Grid, log: ReadLog) -> Row:
    where = f"{log.name}, {grid.unit} {row.line}"
    if "\n" in (joined := "\0".join(row.cells)) or "\r" in joined:
        swallowed = (part.partition("\0")[0] for part in joined.split("\n")[1:])
        if grid.separator and any(
            part.count(grid.separator) >= width - 1 > 0 for part in swallowed
        ):
            raise ReportError(f"{where}: a quotation mark opens and never closes. Remove it.")
        row = replace(row, cells=list(map(on_one_line, row.cells)))
    if len(row.cells) == width:
        return row
    if len(row.cells) < width or row.reach > width:
        raise UnevenRowError(
            f"{where}: row '{row.cells[0][:40]}' has {counted(len(row.cells), 'cell')}, but the "
            f"table has {width} columns. Check that the file is whole, write NA for a gap, and "
            "put quotes around text that holds the separator."
            + " If it marks where the table lies, set `begin` or `end`."
            * (row.filled == 1)
        )
    return replace(row, cells=row.cells[:width])


def _rewritten(rows: Iterable[Row]) -> bytes:
    with io.TextIOWrapper(buffer := io.BytesIO(), "utf-8", newline="") as file:
        csv.writer(file).writerows(row.cells for row in rows)
        file.flush()
        return buffer.getvalue()
