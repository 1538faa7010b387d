"""A table as it was stored, before its columns are given roles."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from reportgen.dataset import Annotation, Categories
from reportgen.errors import ReportError
from reportgen.numerics.matrix import BlockMatrix
from reportgen.readers.labels import first_repeat, numbered
from reportgen.readers.numbers import POINT, Notation, choose_notation
from reportgen.readers.request import Account, ReadOptions


def _row_number(row: int) -> str:
    return ""


@dataclass(frozen=True)
class Frame:
    """Each column is in `texts`, in `typed` or, in order, in `numbers`.

    `texts` may turn out to hold numbers, in `notation`; `typed` are categories or dates for
    certain. An unnamed column has the name "". `place` says where a row is in the file, and
    `index` is the column that the source itself marks as the row labels. `finite` says that
    `numbers` have been checked for infinities.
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
    account: Account,
) -> Frame:
    """A table from a source whose columns have types."""
    cells = (column.levels[:1000] for column in texts.values())
    return Frame(
        column_names(names, [True] * len(names), options, account.name),
        numbers,
        texts,
        typed,
        choose_notation(cells, options, account.name),
    )
