"""The data behind a page's figures and tables, which its script reads when asked to."""

import zlib
from base64 import b64encode

from reportgen._support.spreadsheet import Sheet
from reportgen.hints import Table

MOST_BYTES = 3_000_000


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

    def add_table(self, data: Table | Sheet | None) -> int | None:
        """A table is there whole or not at all."""
        whole = data.sheet if data else None
        return None if whole is None else self.add(whole.text)
