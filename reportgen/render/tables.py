"""Fits a table to a page, where what is too wide would be cut off without a word."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from reportgen._support.formatting import shortfalls
from reportgen.document import TableNode

# Sizes of type and the padding on each side of a cell, in points, from roomy to tight.
_DENSITIES = ((8.8, 6.0), (8.5, 4.0), (7.8, 3.0))
# Text that is wider than this many ems may wrap. Numbers wrap only if half a line is too little.
_WRAPS_BEYOND = 13.0
BOLDER = 1.07
_LEAST_SHARE = 0.6
_FULL_FROM = 0.78


@dataclass(frozen=True)
class TablePart:
    """Columns that stand side by side, by their positions. Lengths are in points."""

    columns: Sequence[int]
    widths: Sequence[float] = ()
    size: float = 0
    padding: float = 0


@dataclass(frozen=True)
class Column:
    """In ems: the width at which nothing wraps, and the least that still reads well."""

    natural: float
    least: float


def padding(table: TableNode) -> list[tuple[str, ...]]:
    """For each row, the unseen text after each cell that puts decimal points in line."""
    return list(zip(*map(shortfalls, table.columns), strict=True))


def _measured(table: TableNode, ruler: Callable[[str], float]) -> list[Column]:
    columns = []
    for header, cells, numeric in zip(table.header, table.columns, table.numeric, strict=True):
        padded = map(str.__add__, cells, shortfalls(cells)) if numeric else cells
        body = max(map(ruler, set(padded)), default=0)
        whole = ruler(header) * BOLDER
        heading = max([whole / 3, *(ruler(word) * BOLDER for word in header.split())])
        columns.append(
            measured_column(max(body, whole), max(heading, body), body if numeric else 0)
        )
    return columns


def measured_column(natural: float, unbroken: float, number: float = 0) -> Column:
    """A column, from the widths of its widest cell, unbreakable text and widest number."""
    return Column(natural + 0.1, max(min(unbroken, _WRAPS_BEYOND), number) + 0.1)


def fit_as_they_are(widths: Sequence[float], room: float) -> bool:
    """Whether columns of these widths, in ems, fit side by side in type of the usual size."""
    size, padding = _DENSITIES[0]
    return sum(width * size + 2 * padding for width in widths) <= room


def parts(table: TableNode, room: float, ruler: Callable[[str], float]) -> list[TablePart]:
    return fitted(_measured(table, ruler), room)


def fitted(columns: Sequence[Column], room: float) -> list[TablePart]:
    """The table whole, in smaller type if need be, or else in blocks that repeat its labels."""
    splits = []
    for size, padding in _DENSITIES:
        least = [min(column.least * size + 2 * padding, room / 2) for column in columns]
        blocks = _blocks(least, room)
        # Once it must be split anyway, the smallest type is not worth a block saved.
        splits.append((len(blocks) + (len(blocks) > 1 and size < 8) * 99, size, padding, least))
    _, size, padding, least = min(splits, key=lambda split: split[0])
    natural = [column.natural * size + 2 * padding for column in columns]
    blocks = _blocks(least, room)
    wanted = max(sum(natural[at] for at in block) for block in blocks) / room
    width = room if wanted > _FULL_FROM else room * max(wanted, _LEAST_SHARE)
    return [
        TablePart(block, _widths(block, least, natural, width, len(blocks[0])), size, padding)
        for block in blocks
    ]


def _blocks(widths: list[float], room: float) -> list[list[int]]:
    """Split the columns into as few, even groups as fit. Each group starts with the labels."""

    def split(most: int) -> list[list[int]]:
        blocks, used = [[0]], widths[0]
        for column, width in enumerate(widths[1:], 1):
            if used + width > room + 1e-6 or len(blocks[-1]) > most:
                blocks.append([0])
                used = widths[0]
            blocks[-1].append(column)
            used += width
        return blocks

    fewest = split(len(widths))
    even = split(math.ceil((len(widths) - 1) / len(fewest)))
    return even if len(even) == len(fewest) else fewest


def _widths(
    block: list[int], least: list[float], natural: list[float], total: float, fullest: int
) -> list[float]:
    """Spare room first unwraps the columns that need least of it, and is then shared out."""
    widths = {at: least[at] for at in block}
    for done, at in enumerate(sorted(block, key=lambda at: natural[at] - least[at])):
        share = (total - sum(widths.values())) / (len(block) - done)
        widths[at] += max(0, min(natural[at] - least[at], share))
    spare = max(0, total - sum(widths.values()))
    # A short last block keeps its columns under those of the block above.
    missing = max(0, fullest - len(block))
    spare = max(0, spare - missing * widths[block[-1]]) / (len(block) + missing)
    return [round(widths[at] + spare, 2) for at in block]
