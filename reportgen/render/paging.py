"""Fills pages in two ways that CSS cannot ask for, by stepping into WeasyPrint's layout.

A figure that nearly fits the rest of its page shrinks. One that is far from fitting lets the
paragraphs after it go first. `data-height` is a picture's height, and `data-below` the room that
its caption needs, in points.
"""

from collections.abc import Callable
from typing import Any

from reportgen.render.patches import Patch

_LEAST_SCALE = 0.72
_PIXELS_PER_POINT = 4 / 3
# In points: the margin above a figure, and the least gap that is worth changing the order for.
_MARGIN = 12
_WIDE_GAP = 100


def patches(weasyprint: Any) -> list[Patch]:
    block = weasyprint.layout.block
    return [
        Patch(block, "block_replaced_box_layout", _shrunk),
        Patch(block, "_in_flow_layout", _reordered),
    ]


def _room(context: Any, box: Any) -> float:
    return float(context.page_bottom - box.position_y) / _PIXELS_PER_POINT


def _fitting_scale(picture: Any, room: float) -> float:
    return (room - float(picture.get("data-below"))) / float(picture.get("data-height"))


def _shrunk(lay_out: Callable[..., Any], context: Any, *arguments: Any) -> Any:
    result = lay_out(context, *arguments)
    box = result[0]
    if box.element.get("data-height"):
        scale = _fitting_scale(box.element, _room(context, box))
        if _LEAST_SCALE <= scale < 1:
            box.margin_left += box.width * (1 - scale) / 2
            box.width, box.height = box.width * scale, box.height * scale
    return result


def _picture(box: Any) -> Any:
    return box.element.find("img[@data-height]") if box.element_tag == "figure" else None


def _reordered(
    lay_out: Callable[..., Any], context: Any, parent: Any, index: int, child: Any, *rest: Any
) -> Any:
    """The caller walks a copy of the children, so its `child` only tells where the next goes."""
    boxes, room = parent.children, _room(context, child)
    picture = _picture(boxes[index]) if room > _WIDE_GAP else None
    if picture is not None and _fitting_scale(picture, room - _MARGIN) < _LEAST_SCALE:
        after = next((at for at in range(index, len(boxes)) if _picture(boxes[at]) is None), index)
        if boxes[after].element_tag == "p":
            boxes = [*boxes[:index], boxes[after], *boxes[index:after], *boxes[after + 1 :]]
            parent.children = boxes
    boxes[index].position_x, boxes[index].position_y = child.position_x, child.position_y
    return lay_out(context, parent, index, boxes[index], *rest)
