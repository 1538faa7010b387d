"""The fonts of a document: the shipped ones, or the spec's own."""

import hashlib
import io
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from reportgen._support.images import data_uri
from reportgen._support.resources import shipped
from reportgen._support.text import read_bytes
from reportgen.errors import ReportError

if TYPE_CHECKING:
    from reportgen.spec.settings import Settings

MOST_BYTES = 30_000_000


@dataclass(frozen=True)
class Font:
    """A shipped font has a `name` alone. One of the user's has its path there, and a `digest`."""

    name: str
    digest: str = ""

    @property
    def path(self) -> Path:
        return Path(self.name) if self.digest else shipped("templates") / f"fonts/{self.name}.ttf"


REGULAR = Font("SourceSans3-Regular")
BOLD = Font("SourceSans3-Semibold")
ITALIC = Font("SourceSans3-It")
CODE = Font("SourceCodePro-Regular")
# Parsing a font's bytes as CSS takes the PDF longer than laying out ten pages.
SHIPPED = {f"font:{font.name}": font for font in (REGULAR, BOLD, ITALIC, CODE)}


def faces(settings: "Settings") -> dict[str, Font]:
    """By `regular`, `bold`, `italic` and `code`. A face that is absent is imitated."""
    own = {"regular": settings.font, "bold": settings.bold_font, "italic": settings.italic_font}
    usual = {} if settings.font else {"regular": REGULAR, "bold": BOLD, "italic": ITALIC}
    return usual | {face: own_font(path) for face, path in own.items() if path} | {"code": CODE}


def own_font(path: Path) -> Font:
    font = Font(str(path), hashlib.sha256(read_bytes(path, MOST_BYTES)).hexdigest()[:16])
    _advances(font)
    return font


def address(font: Font, printed: bool) -> str:
    if font.digest:
        return data_uri(read_bytes(font.path, MOST_BYTES), "font/ttf")
    return f"font:{font.name}" if printed else _for_browsers(font)


@cache
def _for_browsers(font: Font) -> str:
    return data_uri(font.path.with_suffix(".woff2").read_bytes(), "font/woff2")


@lru_cache(maxsize=8)
def _advances(font: Font) -> dict[str, float]:
    from fontTools.ttLib import TTFont

    content = read_bytes(font.path, MOST_BYTES)
    try:
        file = TTFont(io.BytesIO(content), lazy=True)
        em, metrics = file["head"].unitsPerEm, file["hmtx"].metrics
        return {chr(code): metrics[glyph][0] / em for code, glyph in file.getBestCmap().items()}
    except Exception:  # A damaged font fails wherever its damage is.
        raise ReportError(f"cannot read {font.path} as a font. Give a .ttf or .otf file.") from None


def ruler(font: Font) -> Callable[[str], float]:
    """Measures text in ems. Letters from another font are taken to be wide."""
    advances = _advances(font)

    def other(letter: str) -> float:
        return 1.05 if unicodedata.east_asian_width(letter) in "WF" else 0.75

    return lambda text: sum(advances[c] if c in advances else other(c) for c in text)
