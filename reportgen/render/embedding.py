"""Puts files inside the page, so that it makes no request."""

from base64 import b64encode

from markupsafe import Markup


def data_uri(content: bytes, media_type: str = "image/svg+xml") -> Markup:
    return Markup(f"data:{media_type};base64,{b64encode(content).decode()}")
