"""Puts drawn figures into a page."""

import re
from html import unescape

from markupsafe import Markup

from reportgen._support.images import data_uri
from reportgen._support.messages import listed, say, translated
from reportgen.document import Figure
from reportgen.render.attachments import Attachments
from reportgen.render.svg import ID_PREFIX

_METADATA = re.compile(r'<metadata class="(\w+)">([^<]*)</metadata>')
_LETTERING = re.compile(r"<(?:text|tspan)\b[^>]*>([^<]+)")
_MOST_LETTERING_READ_OUT = 100


def for_print(svg: bytes) -> str:
    """The address of an image: the PDF is slower to take in SVG that stands in the page."""
    text = _METADATA.sub("", svg.decode()).replace(ID_PREFIX, "f")
    return data_uri(text.encode(), "image/svg+xml")


def for_screen(
    svg: bytes, figure: Figure, number: int, attachments: Attachments, language: str
) -> str:
    """The SVG itself, whose text then has the page's font and can be searched."""
    text = svg.decode()
    opening = Markup('<svg role="img" aria-label="{}"').format(
        translated(_alt(figure, text), language)
    )
    for name, content in () if figure.is_picture_only else _METADATA.findall(text):
        if (position := attachments.add(unescape(content))) is not None:
            opening += Markup(' data-{}="{}"').format(name, position)
    return str(opening) + _METADATA.sub("", text).replace(ID_PREFIX, f"f{number}:")[len("<svg") :]


def _alt(figure: Figure, svg: str) -> str:
    """Who cannot see a picture that tells no more than it shows still gets the words on it."""
    if not figure.is_picture_only:
        return figure.alt
    words = listed(map(unescape, _LETTERING.findall(svg)), _MOST_LETTERING_READ_OUT)
    return say("alt-with-words", alt=figure.alt, words=words) if words else figure.alt
