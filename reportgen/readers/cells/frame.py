"""A table as it was stored, before its columns are given roles."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field, replace

from reportgen._support.arrays import Integers
from reportgen.columns import Annotation, Categories
from reportgen.errors import ReportError
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.readers.cells.labels import as_categories, first_repeat, numbered
from reportgen.readers.cells.numbers import POINT, Notation, choose_notation
from reportgen.readers.cells.value_labels import ValueLabels
from reportgen.readers.log import ReadLog
from reportgen.readers.options import ReadOptions


def _row_number(row: int) -> str:
    return ""


@dataclass(frozen=True)
class WordCells:
    """The rows in which a column of numbers has one word, such as `ND`. They are gaps there."""

    column: int
    word: str
    rows: Integers


@dataclass(frozen=True)
class Frame:
    """Each column is in `texts`, in `typed` or, in order, in `numbers`.

    `texts` may turn out to hold numbers, in `notation`; `typed` are categories or dates for
    certain. An unnamed column has the name "". `place` says where a row is in the file, and
    `index` is the column that the source itself marks as the row labels. `finite` says that
    `numbers` have been checked for infinities. `remarks` are the titles, comments and footnotes.
    `words` tell which gaps of `numbers` were written as `ND`, or as a word listed under `na`.

    `descriptions` have a cell for each column, such as its unit. `labelled` are the columns of
    `numbers` whose codes have names, and `aside` those that the format says are not measured.
    """

    names: Sequence[str]
    numbers: BlockMatrix
    texts: Mapping[int, Categories]
    typed: Mapping[int, Annotation] = field(default_factory=dict)
    notation: Notation = POINT
    headed: bool = True
    finite: bool = False
    index: int | None = None
    place: Callable[[int], str] = _row_number
    remarks: Sequence[str] = ()
    words: Sequence[WordCells] = ()
    descriptions: Mapping[str, Sequence[str]] = field(default_factory=dict)
    labelled: Mapping[int, ValueLabels] = field(default_factory=dict)
    aside: Container[int] = ()

    @property
    def height(self) -> int:
        return self.numbers.shape[0]


def column_names(
    stored: Sequence[str] | None, used: Sequence[bool], options: ReadOptions, source: str
) -> list[str]:
    """The names of a table's columns. Those not `used` are padding, and stay unnamed."""
    count = sum(used)
    if options.columns is not None and len(options.columns) != count:
        raise ReportError(
            f"`columns` has {len(options.columns)} names, but {source} has {count} columns. "
            "Give one name for each.",
            option="columns",
        )
    if stored is None or options.columns is not None:
        given = iter(options.columns or numbered(count, "V"))
        stored = [next(given) if is_used else "" for is_used in used]
    if repeat := first_repeat(name or f"\0{at}" for at, name in enumerate(stored)):
        raise ReportError(
            f"in {source}, columns {repeat[0] + 1} and {repeat[1] + 1} are both named "
            f"'{stored[repeat[0]]}'. Rename one, or name them all with `columns`."
        )
    return list(stored)


def typed_frame(
    names: Sequence[str],
    numbers: BlockMatrix,
    texts: Mapping[int, Categories],
    typed: Mapping[int, Annotation],
    options: ReadOptions,
    log: ReadLog,
) -> Frame:
    """A table from a source whose columns have types."""
    cells = (column.levels[:1000] for column in texts.values())
    return Frame(
        column_names(names, [True] * len(names), options, log.name),
        numbers,
        texts,
        typed,
        choose_notation(cells, options, log.name),
    )


def with_own_index(frame: Frame, levels: Sequence[tuple[str, Categories]]) -> Frame:
    """Label the rows as a DataFrame's index does. `levels` has the name and values of each level.

    Several levels are joined into one label, such as `Oslo 2020`, and each is also an annotation.
    """
    if not levels:
        return frame
    added = list(levels)
    if len(levels) > 1:
        rows = zip(*(column.values for _, column in levels), strict=True)
        labels = Categories.of(" ".join(filter(None, row)) for row in rows)
        named = [(name or f"level_{at}", column) for at, (name, column) in enumerate(levels)]
        added = [
            *((name, as_categories(column)) for name, column in named if name not in frame.names),
            (" ".join(name for name, _ in levels if name), labels),
        ]
    names, typed = list(frame.names), dict(frame.typed)
    for name, column in added:
        typed[len(names)] = column
        names.append("" if name in names else name)
    return replace(frame, names=names, typed=typed, index=len(names) - 1)
