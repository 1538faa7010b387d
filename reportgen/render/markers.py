"""Prints a figure's repeated markers quickly, by stepping into WeasyPrint's drawing of SVG.

It would work out the outline and the colours of every point afresh, which is most of the time that
a map takes. Here the first marker of each look is drawn, and its PDF operators are repeated.
"""

from collections.abc import Callable
from typing import Any


def install(svg: Any) -> None:
    draw_node = svg.SVG.draw_node

    def draw(
        image: Any, node: Any, size: float, fill_stroke: bool = True, context: Any = None
    ) -> None:
        if node.tag == "use" and fill_stroke and _is_marker(node.attrib):
            _stamp(image, node, size, lambda: draw_node(image, node, size, True, context))
        else:
            draw_node(image, node, size, fill_stroke, context)

    svg.SVG.draw_node = draw


def _is_marker(attributes: dict[str, str]) -> bool:
    """Not with anything that depends on where the element stands, such as a clip or a gradient."""
    return all(
        name != "transform" and not (isinstance(value, str) and "url(" in value)
        for name, value in attributes.items()
    )


def _stamp(image: Any, node: Any, size: float, draw: Callable[[], None]) -> None:
    stream, place = image.stream, {name: node.attrib.pop(name, "0") for name in ("x", "y")}
    x, y = image.point(place["x"], place["y"], size)
    drawn = vars(image).setdefault("drawn_markers", {})
    look = (id(stream), *node.attrib.items())
    stream.push_state()
    stream.transform(e=x, f=y)
    if look in drawn:
        stream.stream += drawn[look][1]
    else:
        # This makes the stream forget its colours, so that the operators set their own.
        stream.push_state()
        stream.pop_state()
        start = len(stream.stream)
        draw()
        # The stream is kept, so that no later one can take its id.
        drawn[look] = stream, stream.stream[start:]
    stream.pop_state()
    node.attrib |= place
