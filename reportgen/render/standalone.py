"""Draws a figure as a file of its own, whose text needs no font from a page."""

import io
import warnings
from functools import partial
from typing import Any

from reportgen.render import figures

_DPI = 300
_NO_METADATA = {"svg": ("Date", "Creator", "Format", "Type"), "png": ("Software",)}


def image(kind: str, draw: partial[None], width: float, height: float, look: figures.Look) -> bytes:
    import matplotlib

    file = io.BytesIO()
    settings: Any = figures.rc_params(look) | {"svg.fonttype": "path"}
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        figure = figures.build(draw, width, height, look)
        figure.set_frameon(True)
        metadata = dict.fromkeys(_NO_METADATA[kind])
        figure.savefig(file, format=kind, dpi=_DPI, facecolor="white", metadata=metadata)
    return file.getvalue()
