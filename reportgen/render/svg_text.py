"""Prints the text in an SVG as a browser shows it, by stepping into WeasyPrint's drawing.

WeasyPrint sets such text one letter at a time, from the left. That reverses Hebrew and Arabic, and
joins no letters in any script. And it passes over the HTML in a `foreignObject`, which is how
draw.io and Mermaid write their labels.
"""

from collections.abc import Callable, Iterator
from typing import Any

from reportgen.render.patches import Patch
from reportgen.render.printable import LABEL

_SPREAD = ("letter-spacing", "textLength", "rotate")
# In pixels: tall enough that no label runs on to a second page.
_PAGE_HEIGHT = 100_000


class _Line(str):
    """Text that WeasyPrint takes for a single letter, and so hands to Pango whole."""

    def __iter__(self) -> Iterator[str]:
        return iter([self[:]] if self else [])


def patches(weasyprint: Any) -> list[Patch]:
    def draw(
        draw_node: Callable[..., None], image: Any, node: Any, *rest: Any, **named: Any
    ) -> None:
        if node.tag in ("text", "tspan") and node.text and not _places_each_letter(node):
            node._etree_node.text = _Line(node.text)
        draw_node(image, node, *rest, **named)
        if node.tag == LABEL and node.visible:
            _draw_label(weasyprint, image, node, rest[0])

    return [Patch(weasyprint.svg.SVG, "draw_node", draw)]


def _places_each_letter(node: Any) -> bool:
    positions = (node.get(name, "").replace(",", " ").split() for name in ("x", "y", "dx", "dy"))
    spread = (node.get(name, "0") not in ("0", "0px", "normal") for name in _SPREAD)
    return any(len(each) > 1 for each in positions) or any(spread)


def _draw_label(weasyprint: Any, image: Any, node: Any, font_size: float) -> None:
    x, y = image.point(node.get("x"), node.get("y"), font_size)
    width, height = image.point(node.get("width"), node.get("height"), font_size)
    if not (width and height):
        return
    frame = (
        f"<style>@page {{ size: {width}px {_PAGE_HEIGHT}px; margin: 0 }}"
        f"foreignObject {{ height: {height}px }}</style>"
    )
    label = weasyprint.HTML(string=node.text + frame, url_fetcher=image.url_fetcher)
    (page, *_) = label.render(image.font_config, presentational_hints=True).pages
    # The image is tagged as a whole, with its alt text.
    stream = image.stream
    tags, stream._tags = stream._tags, None
    with stream.stacked():
        stream.transform(e=x, f=y)
        page.paint(stream)
    stream._tags = tags
