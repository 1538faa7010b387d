"""The data behind a page's figures and tables, which its script reads when asked to."""

import csv
import io
import re
import zlib
from base64 import b64encode
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from reportgen.table import Table

MOST_CELLS = 50_000
MOST_BYTES = 3_000_000

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r\n]")
_NUMBER = re.compile(r"[-+]?[0-9.]+([eE][-+]?[0-9]+)?")


class Attachments:
    """Texts, compressed and each held once. Past `MOST_BYTES`, later ones are left out."""

    def __init__(self) -> None:
        self.packed: list[str] = []
        self._positions: dict[str, int] = {}
        self._size = 0

    def add(self, text: str) -> int | None:
        if text not in self._positions:
            packed = b64encode(zlib.compress(text.encode(), 4)).decode()
            if self._size + len(packed) > MOST_BYTES:
                return None
            self._size += len(packed)
            self._positions[text] = len(self.packed)
            self.packed.append(packed)
        return self._positions[text]

    def add_table(self, data: "Table | None") -> int | None:
        """A table is there whole or not at all."""
        if data is None or data.shape[0] * (data.shape[1] + 1) > MOST_CELLS:
            return None
        return self.add(spreadsheet_csv(data))


def spreadsheet_csv(data: "Table") -> str:
    text = io.StringIO()
    columns = [data.labels.tolist(), *(column.tolist() for column in data.columns)]
    writer = csv.writer(text)
    writer.writerow(map(_cell, [data.label_name, *data.names]))
    writer.writerows(zip(*(map(_cell, column) for column in columns), strict=True))
    return text.getvalue()


def _cell(value: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running a label as a formula."""
    if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value):
        return "'" + value
    return value if value == value else None
