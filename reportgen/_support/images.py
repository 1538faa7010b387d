"""Puts an image or a font inside a page, so that the page makes no request."""

import io
from base64 import b64encode
from pathlib import Path
from xml.etree import ElementTree

from reportgen._support.text import read_bytes
from reportgen.errors import ReportError

MOST_BYTES = 20_000_000


def data_uri(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"


def embedded(path: Path) -> str:
    """An image's address for an `<img>`, in which no script runs and nothing is fetched."""
    from PIL import Image

    content = read_bytes(path, MOST_BYTES)
    try:
        if path.suffix.lower() != ".svg":
            with Image.open(io.BytesIO(content), formats=["PNG", "JPEG", "GIF", "WEBP"]) as image:
                image.load()
                return data_uri(content, Image.MIME[str(image.format)])
        if ElementTree.fromstring(content).tag == "{http://www.w3.org/2000/svg}svg":
            return data_uri(content, "image/svg+xml")
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        pass
    raise ReportError(f"cannot read {path} as an image. Save it as PNG, JPEG or SVG.")
