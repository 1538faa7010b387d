"""A column as a statistical program stores it, and a frame of such columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from reportgen._support.arrays import Floats
from reportgen._support.messages import listed, say
from reportgen.columns import Annotation, Categories
from reportgen.errors import ReportError
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.readers.cells.frame import Frame, typed_frame
from reportgen.readers.cells.value_labels import ValueLabels
from reportgen.readers.log import ReadLog
from reportgen.readers.options import ReadOptions


@dataclass(frozen=True)
class StoredColumn:
    """Categories are groups or dates for certain, unless they are `free_text`.

    `declared_gaps` counts the cells that held a code which the file declares to be missing.
    """

    name: str
    values: Floats | Categories
    free_text: bool = False
    description: str = ""
    labels: ValueLabels | None = None
    declared_gaps: int = 0


def stored_frame(columns: Sequence[StoredColumn], options: ReadOptions, log: ReadLog) -> Frame:
    numbers: list[Floats] = []
    texts: dict[int, Categories] = {}
    typed: dict[int, Annotation] = {}
    heights = set()
    for at, column in enumerate(columns):
        if isinstance(values := column.values, Categories):
            (texts if column.free_text else typed)[at] = values
            heights.add(len(values.codes))
        else:
            numbers.append(values)
            heights.add(len(values))
    if len(heights) != 1 or 0 in heights:
        raise ReportError(f"{log.name} has no rows. Check that it was saved whole.")
    if emptied := {each.name: each.declared_gaps for each in columns if each.declared_gaps}:
        count, names = sum(emptied.values()), listed(emptied, 5)
        log.announce("gaps", say("read-declared-gaps", source=log.name, count=count, names=names))
    matrix = BlockMatrix.of(np.array(numbers, float).reshape(len(numbers), *heights).T)
    descriptions = [column.description for column in columns]
    return replace(
        typed_frame([column.name for column in columns], matrix, texts, typed, options, log),
        descriptions={"description": descriptions} if any(descriptions) else {},
        labelled={at: column.labels for at, column in enumerate(columns) if column.labels},
    )
