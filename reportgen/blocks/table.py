import re
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from reportgen import document
from reportgen._support import formatting
from reportgen._support.messages import sentences
from reportgen.blocks.base import Numbered
from reportgen.blocks.parts import part_shown
from reportgen.document import Shown
from reportgen.errors import ReportError, located, unknown
from reportgen.hints import Labels, Table
from reportgen.kinds import Context
from reportgen.options import Count, Integer, Refers, Several

MOST_CELLS = 100_000
# A table up to the first size is shown whole; a larger one is cut to the second.
_ROW_CAPS = (60, 20)
_COLUMN_CAPS = (30, 12)


class ResultTable(Numbered[None]):
    """Any result as a table. One over 60 rows or 30 columns is cut short, and says so."""

    kind = "table"
    main = "result"
    example = "table: {result: pca.loadings, columns: '1:2', digits: 3}"

    result: Annotated[str, Refers("table")]
    """A name such as `pca.loadings`. `data` is the whole dataset, and `data.types` its columns."""
    head: Count | None = None
    """Show this many rows from the top."""
    rows: Several[str] | None = None
    """Labels, or ranges of positions such as `1:5`, which count from 1 and include both ends."""
    columns: Several[str] | None = None
    """Names, or ranges of positions."""
    sort: str | None = None
    """A numeric column by which to order the rows, greatest first."""
    transpose: bool = False
    """Swap rows and columns, after choosing them."""
    digits: Annotated[Integer, Field(ge=0, le=15)] | None = None
    """Decimals for every number. By default, a column gets enough to give each of its rows
    three significant digits."""
    rename: dict[str, str] | None = None
    """New words for the headings of columns and rows, as `{percent: Share (%), PC1: Size}`."""

    def show(self, source: None, context: Context) -> Shown:
        data = self._sorted(context.table(self.result))
        self._check_renamed(data)
        with located(option="rows"):
            data = data.take(rows=_chosen(data.labels, self.rows, "row"))
        with located(option="columns"):
            data = data.take(columns=_chosen(data.names, self.columns, "column"))
        height, width = data.shape
        rows = min(height, self.head or _capped(height, _ROW_CAPS, self.rows))
        columns = _capped(width, _COLUMN_CAPS, self.columns)
        if rows * columns > MOST_CELLS:
            raise ReportError(
                f"a table may show {MOST_CELLS:,} cells, and this has {rows * columns:,}. Choose "
                f"fewer, or get them all with `reportgen show SPEC {self.result} --csv`."
            )
        note = sentences(
            part_shown(rows, height, "first-rows"), part_shown(columns, width, "first-columns")
        )
        caption = self.result.rpartition(".")[2].replace("_", " ").capitalize() + "."
        shown = data.take(slice(rows), slice(columns))
        node = self.table(shown, caption, digits=self.digits, note=note)
        node = _renamed(node, self.rename or {})
        return _transposed(node) if self.transpose else node

    def _check_renamed(self, data: Table) -> None:
        for name in self.rename or ():
            if name != data.label_name and name not in data.names and name not in data.labels:
                with located(option="rename"):
                    raise ReportError(unknown("heading", name, [*data.names, *data.labels]))

    def _sorted(self, data: Table) -> Table:
        from reportgen.numerics.describe import ranked

        if self.sort is None:
            return data
        with located(option="sort"):
            if (values := data.column(self.sort)).dtype.kind not in "fiu":
                raise ReportError(f"'{self.sort}' is not numeric. Sort by a column of numbers.")
        return data.take(ranked(values.astype(float)))


def _capped(size: int, caps: tuple[int, int], chosen: object) -> int:
    return size if chosen or size <= caps[0] else caps[1]


def _chosen(labels: Labels, wanted: tuple[str, ...] | None, what: str) -> Any:
    from reportgen.table import position

    if not wanted:
        return slice(None)
    positions: list[int] = []
    for entry in wanted:
        span = re.fullmatch(r"([0-9]{0,9}):([0-9]{0,9})", entry)
        if not span or entry in labels:
            positions.append(position(labels, entry, what))
            continue
        first, last = int(span[1] or 1), min(int(span[2] or len(labels)), len(labels))
        if not 1 <= first <= last:
            count = formatting.counted(len(labels), what)
            raise ReportError(f"{entry} is not a range among {count}. Positions count from 1.")
        positions += range(first - 1, last)
    return positions


def _renamed(node: document.TableNode, words: dict[str, str]) -> document.TableNode:
    header, labels = (
        tuple(words.get(name, name) for name in names) for names in (node.header, node.columns[0])
    )
    return replace(node, header=header, columns=(labels, *node.columns[1:]))


def _transposed(node: document.TableNode) -> document.TableNode:
    header, *rows = zip(node.header, *zip(*node.columns, strict=True), strict=True)
    columns = tuple(zip(*rows, strict=True)) or ((),) * len(header)
    numeric = (False, *[all(node.numeric[1:])] * (len(header) - 1))
    return replace(node, header=header, columns=columns, numeric=numeric)
