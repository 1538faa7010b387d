"""Makes CSV in which a spreadsheet takes no text for a formula."""

import csv
import io
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self, TypeVar

T = TypeVar("T")

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r\n]")
_NUMBER = re.compile(r"[-+]?[0-9.]+([eE][-+]?[0-9]+)?")


def guarded(cell: T) -> T | str:
    """Put an apostrophe before text such as `=SUM(A1)`."""
    is_risky = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if is_risky else cell


@dataclass(frozen=True)
class Sheet:
    """A table's CSV. A node for students, or from the cache, has this in place of its numbers."""

    text: str

    @classmethod
    def of_rows(cls, rows: Iterable[Iterable[str]]) -> Self:
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(map(guarded, row) for row in rows)
        return cls(text.getvalue())

    @property
    def sheet(self) -> Self:
        """The sheet itself. `Table` has this property too, so a node's `data` may be either."""
        return self
