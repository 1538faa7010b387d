"""Paints very many points straight into an image, in time that follows their number."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from reportgen._support.arrays import Floats
from reportgen.plots import page
from reportgen.plots.hints import Axes

_PIXELS_PER_POINT = 2.2
_OPACITY = np.array([0, 170, 225, 245, 255], np.uint8)


def paint(axes: Axes, x: Floats, y: Floats, groups: Sequence[tuple[Any, Any, float]]) -> None:
    """`groups` are (rows, colour or colours, area of a dot).

    Where points share a pixel one is drawn by lot, with a chance that is the same for each
    group however few points it has. So no group is buried under another.
    """
    from matplotlib.colors import to_rgba_array

    shades, sizes = np.zeros((len(x) + 1, 4), np.uint8), np.empty(len(x))
    radii = np.empty(len(x), np.float32)
    for rows, colours, area in groups:
        radii[rows] = np.sqrt(area) * _PIXELS_PER_POINT / 2
        shades[:-1][rows] = np.rint(255 * to_rgba_array(colours))
        sizes[rows] = len(x[rows])
    box, (left, right), (bottom, top) = page.box_of(axes), axes.get_xlim(), axes.get_ylim()
    width, height = round(box.width * _PIXELS_PER_POINT), round(box.height * _PIXELS_PER_POINT)
    across, down = (x - left) / (right - left) * width, (top - y) / (top - bottom) * height
    inside = np.flatnonzero((across >= 0) & (across < width) & (down >= 0) & (down < height))
    pixels = down[inside].astype(np.intp) * width + across[inside].astype(np.intp)
    lots = np.random.default_rng(0).standard_exponential(len(inside), np.float32)
    # Positive floats order as their bits do, so one integer holds both the lot and the row.
    tickets = (lots * sizes[inside]).astype(np.float32).view(np.int32).astype(np.int64) << 32
    winners = np.full(height * width, 0x7FFFFFFF << 32 | len(x))
    np.minimum.at(winners, pixels, tickets | inside)
    occupied = np.flatnonzero(winners & 0xFFFFFFFF < len(x))
    held, counts = winners[occupied], np.zeros(height * width, np.uint8)
    crowding = np.minimum(np.bincount(pixels, minlength=height * width)[occupied], 4)
    rows, columns = np.divmod(occupied, width)
    reach = radii[held & 0xFFFFFFFF]
    for step_down, step_across in _disc(reach.max(initial=0)):
        far = np.flatnonzero(reach >= np.hypot(step_down, step_across))
        beside_rows, beside_columns = rows[far] + step_down, columns[far] + step_across
        near = beside_rows.clip(0, height - 1) * width + beside_columns.clip(0, width - 1)
        winners[near] = np.minimum(winners[near], held[far])
        counts[near] = np.minimum(counts[near] + crowding[far], 4)
    image = shades[winners & 0xFFFFFFFF]
    image[:, 3] = _OPACITY[counts]
    look: dict[str, Any] = {"aspect": "auto", "interpolation": "none", "zorder": 2}
    axes.imshow(image.reshape(height, width, 4), extent=(left, right, bottom, top), **look)


def _disc(radius: float) -> list[tuple[int, int]]:
    steps = range(-int(radius), int(radius) + 1)
    return [(a, b) for a in steps for b in steps if np.hypot(a, b) <= radius]
