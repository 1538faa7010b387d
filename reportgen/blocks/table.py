import re
import unicodedata
from collections import Counter
from dataclasses import replace
from itertools import accumulate, cycle
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from reportgen import document
from reportgen._support import formatting
from reportgen._support.messages import listed, say, sentences
from reportgen._support.text import KEY_SEPARATOR
from reportgen.blocks.base import Numbered
from reportgen.blocks.parts import part_shown
from reportgen.document import Shown
from reportgen.errors import ReportError, located, unknown
from reportgen.hints import Floats, Labels, Table
from reportgen.kinds import Context
from reportgen.options import Count, Integer, Refers, Several

MOST_CELLS = 100_000
# A table up to the first size is shown whole; a larger one is cut to the second.
_ROW_CAPS = (60, 20)
_COLUMN_CAPS = (30, 12)
_SPAN = re.compile(r"([0-9]{0,9}):([0-9]{0,9})")

Digits = Annotated[Integer, Field(ge=0, le=15)]


class ResultTable(Numbered[None]):
    """Any result as a table. One over 60 rows or 30 columns is cut short, and says so."""

    kind = "table"
    main = "result"
    example = "table: {result: pca.loadings, columns: '1:2', digits: 3}"

    result: Annotated[Several[str], Field(min_length=1), Refers("table")]
    """A name such as `pca.loadings`. `data` is the whole dataset, and `data.types` its columns.
    Several results are shown side by side, with their rows matched by label."""
    head: Count | None = None
    """Show this many rows from the top."""
    rows: Several[str] | None = None
    """Labels, or ranges of positions such as `1:5`, which count from 1 and include both ends."""
    columns: Several[str] | None = None
    """Names, or ranges of positions. They are taken from each result that has them."""
    sort: Several[str] = ()
    """The columns by which to order the rows. Gaps come last."""
    order: Several[Literal["ascending", "descending"]] = ()
    """One for all of `sort`, or one for each. By default numbers fall, and dates and text rise."""
    transpose: bool = False
    """Swap rows and columns, after choosing them."""
    digits: Digits | dict[str, Digits] | None = None
    """Decimals for every number, or for some columns: `{rate: 1}`. By default, a column gets enough
    to give each of its rows three significant digits."""
    thousands: bool = False
    """Whether to mark the thousands, as in 12,500, in the columns that reach 10,000."""
    rename: dict[str, str] | None = None
    """New words for the headings of columns and rows, as `{percent: Share (%), PC1: Size}`."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len(self.order) > len(self.sort) or 1 < len(self.order) < len(self.sort):
            raise ValueError("give `sort` a column for each `order`, or one `order` for them all.")
        if len(set(self.result)) < len(self.result):
            raise ValueError("names a result twice. Remove one.")
        return self

    def show(self, source: None, context: Context) -> Shown:
        with located(option="result"):
            parts = [context.table(name) for name in self.result]
            data, headings = self._joined(parts)
        with located(option="sort"):
            data = self._sorted(data)
        self._check_renamed(data)
        with located(option="rows"):
            data = data.take(rows=_chosen(data.labels, self.rows, "row"))
        with located(option="columns"):
            data = data.take(columns=self._columns(parts))
        height, width = data.shape
        rows = min(height, self.head or _capped(height, _ROW_CAPS, self.rows))
        columns = _capped(width, _COLUMN_CAPS, self.columns)
        if rows * columns > MOST_CELLS:
            raise ReportError(
                f"a table may show {MOST_CELLS:,} cells, and this has {rows * columns:,}. Choose "
                f"fewer, or get them all with `reportgen show SPEC {self.result[0]} --csv`."
            )
        note = sentences(
            part_shown(rows, height, "first-rows"), part_shown(columns, width, "first-columns")
        )
        shown = data.take(slice(rows), slice(columns))
        titles = (
            part.title or self._title(n, shown) for n, part in zip(self.result, parts, strict=True)
        )
        node = self._formatted(shown, sentences(*dict.fromkeys(titles)), note)
        node = _renamed(_without_joined_labels(node), headings | (self.rename or {}))
        return _transposed(node) if self.transpose else node

    def _formatted(self, shown: Table, caption: str, note: str) -> document.TableNode:
        from reportgen.table import position

        own, usual = (self.digits, None) if isinstance(self.digits, dict) else ({}, self.digits)
        node = self.table(shown, caption, digits=usual, note=note)
        columns = list(node.columns)
        for name, digits in own.items():
            with located(option="digits"):
                at = position(shown.names, name, "column")
            columns[at + 1] = tuple(shown.take(columns=[at]).texts(digits)[0])
        for at, is_numeric in enumerate(node.numeric):
            if self.thousands and is_numeric:
                columns[at] = formatting.with_thousands(columns[at])
        return replace(node, columns=tuple(columns))

    def _title(self, result: str, shown: Table) -> str:
        """For a dataset, or a plugin's table."""
        if (name := result.partition(".")[2]) not in ("", "table", "values", "annotations"):
            return name.replace("_", " ").capitalize() + "."
        keys = shown.label_name.split(KEY_SEPARATOR)
        names = listed((say("brief", name=each) for each in shown.names if each not in keys), 5)
        return say("table-title", columns=names, index=listed(keys))

    def _joined(self, parts: list[Table]) -> tuple[Table, dict[str, str]]:
        """One table, and headings for its columns. A name that repeats gets its result's too."""
        from reportgen.results.captions import heading
        from reportgen.table import Table

        if len(parts) == 1:
            return parts[0], {}
        first = set(parts[0].labels)
        for result, part in zip(self.result, parts, strict=True):
            if first.isdisjoint(part.labels):
                raise ReportError(f"{result} has no row of {self.result[0]}. Show it on its own.")
        uses = Counter(name for part in parts for name in part.names)
        steps, _, tables = zip(*(result.partition(".") for result in self.result), strict=True)
        names: dict[str, None] = {}
        headings: dict[str, str] = {}
        for at, part in enumerate(parts):
            own = steps[at] if tables.count(tables[at]) > 1 else heading(tables[at]) or steps[at]
            for name in part.names:
                names[new := f"{self.result[at]}.{name}" if name in names else name] = None
                if uses[name] > 1:
                    headings[new] = say("heading-of-result", name=name, result=own)
        return Table.side_by_side(parts, list(names)), headings

    def _columns(self, parts: list[Table]) -> Any:
        if not self.columns:
            return slice(None)
        starts, positions = accumulate((len(part.names) for part in parts), initial=0), []
        sides = list(zip(starts, parts, strict=False))
        for entry in self.columns:
            having = [side for side in sides if _SPAN.fullmatch(entry) or entry in side[1].names]
            if not having:
                raise ReportError(unknown("column", entry, (n for p in parts for n in p.names)))
            for start, part in having:
                positions += [start + at for at in _chosen(part.names, (entry,), "column")]
        return positions

    def _check_renamed(self, data: Table) -> None:
        for name in self.rename or ():
            if name != data.label_name and name not in data.names and name not in data.labels:
                with located(option="rename"):
                    raise ReportError(unknown("heading", name, [*data.names, *data.labels]))

    def _sorted(self, data: Table) -> Table:
        import numpy as np

        keys = []
        for name, order in zip(self.sort, cycle(self.order or [""]), strict=False):
            is_index = name == data.label_name and name not in data.names
            values = data.labels if is_index else data.column(name)
            falls = order == "descending" if order else values.dtype.kind in "fiu"
            keys.append(-_ranks(values) if falls else _ranks(values))
        return data.take(np.lexsort(keys[::-1])) if keys else data


def _ranks(values: Any) -> Floats:
    """Numbers that put a column in order: by size, in time, or else by the alphabet."""
    import numpy as np

    from reportgen.results.positions import Positions

    if values.dtype.kind in "fiub":
        return np.asarray(values, float)
    if (found := Positions.of(values)).ambiguous:
        raise ReportError("day and month could swap in these dates. Set `day_first` under `data`.")
    if found.in_time or not found.names:
        return found.values
    ranks = {text: rank for rank, text in enumerate(sorted(found.names, key=_alphabetical))}
    return np.array(
        [ranks.get(str(text), np.nan) if text is not None else np.nan for text in values]
    )


def _alphabetical(text: str) -> list[str | int]:
    """`S2` comes before `s10`, and `é` beside `e`."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    parts = re.split("([0-9]{1,18})", plain.casefold())
    return [int(part) if at % 2 else part for at, part in enumerate(parts)]


def _without_joined_labels(node: document.TableNode) -> document.TableNode:
    """Labels such as `Adelie / male` say nothing where both parts have a column of their own."""
    keys = node.header[0].split(KEY_SEPARATOR)
    if len(keys) < 2 or tuple(keys) != node.header[1 : len(keys) + 1]:
        return node
    return replace(node, header=node.header[1:], columns=node.columns[1:], numeric=node.numeric[1:])


def _capped(size: int, caps: tuple[int, int], chosen: object) -> int:
    return size if chosen or size <= caps[0] else caps[1]


def _chosen(labels: Labels, wanted: tuple[str, ...] | None, what: str) -> Any:
    from reportgen.table import position

    if not wanted:
        return slice(None)
    positions: list[int] = []
    for entry in wanted:
        span = _SPAN.fullmatch(entry)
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
