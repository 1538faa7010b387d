"""Dendrograms."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reportgen._support.arrays import Floats, Integers
from reportgen._support.messages import say
from reportgen.plots import legend, page, scales, style
from reportgen.plots.bars import DASHED, rectangles
from reportgen.plots.hints import Figure


def dendrogram(
    figure: Figure,
    children: Integers,
    heights: Floats,
    names: Sequence[str],
    clusters: Integers,
    keys: Sequence[str],
    palette: tuple[str, ...],
) -> None:
    """Merge m joins `children[m]` into node `len(names) + m`. `clusters` colour the leaves."""
    count, colours = len(names), style.colours(len(keys), palette)
    members = [[leaf] for leaf in range(count)]
    for pair in children:
        first, second = sorted((members[node] for node in pair), key=lambda m: clusters[m].mean())
        members.append(first + second)
    order = members[-1]
    places, reach = np.argsort(order).astype(float).tolist(), np.append(np.zeros(count), heights)
    lines, shades = [], []
    for (a, b), height, below in zip(children, heights, members[count:], strict=True):
        places.append((places[a] + places[b]) / 2)
        for node in (a, b):
            lines.append(
                [(reach[node], places[node]), (height, places[node]), (height, places[-1])]
            )
            pure = len(set(clusters[below])) == 1
            shades.append(colours[clusters[below[0]]] if pure else style.MUTED)
    square = {"marker": "s", "markersize": 6, "markeredgewidth": 0}
    entries = [
        (key, {"color": colour, **square}) for key, colour in zip(keys, colours, strict=True)
    ]
    free = legend.draw(figure, [legend.Samples("", entries)])
    x = scales.from_zero(heights, say("dendrogram-height"), pad=0.03)
    x = replace(x, low=-0.025 * x.high)
    y = scales.categories([names[leaf] for leaf in order], downward=True)
    axes = page.panel(figure, x, y, free, framed=False)
    page.rule(axes, lines, colors=shades, linewidths=1, zorder=2, capstyle="projecting")
    at, tips = np.arange(count), [colours[cluster] for cluster in clusters[order]]
    rectangles(axes, x.low, x.low / 5, at - 0.5, at + 0.5, facecolors=tips, antialiaseds=False)
    if len(keys) < count:
        cut = heights[count - len(keys) - 1 : count - len(keys) + 1].mean()
        page.rule(axes, [[(cut, y.low), (cut, y.high)]], colors=style.INK, linestyles=[DASHED])
