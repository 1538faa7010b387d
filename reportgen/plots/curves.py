"""Lines, in one panel or several."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from reportgen._support.arrays import Floats
from reportgen.plots import legend, page, scales, style
from reportgen.plots.hints import Figure


@dataclass(frozen=True, eq=False)
class Curve:
    """`look` picks a colour and a dash. A `guide` is theory or a bound, and is drawn in grey."""

    name: str
    x: Floats
    y: Floats
    look: int = 0
    guide: bool = False
    marked: bool = False
    in_view: bool = True
    """If not, the curve may run off the panel rather than stretch its scale."""

    def keywords(self) -> dict[str, Any]:
        dash = style.DASHES[self.look % len(style.DASHES)]
        if self.guide:
            return {"color": style.INK, "linewidth": 0.8, "linestyle": dash}
        return {"color": style.colour(self.look), "linewidth": 1.4, "linestyle": dash}


@dataclass(frozen=True, eq=False)
class CurvePanel:
    curves: Sequence[Curve]
    y_title: str
    heading: str = ""


def curves(
    figure: Figure,
    panels: Sequence[CurvePanel],
    x_title: str,
    *,
    columns: int = 1,
    log: bool = False,
    whole: bool = False,
    zero: bool = False,
    names: tuple[str, ...] = (),
    time: scales.Calendar | None = None,
) -> None:
    """Panels with the same `y_title` share a scale. `names` and `time` are the x scale's."""

    def height(curve: Curve) -> Floats:
        return np.log10(np.maximum(curve.y, np.finfo(float).tiny)) if log else curve.y

    named = {c.name: c.keywords() for panel in panels for c in panel.curves if c.name}
    free = legend.draw(figure, [legend.Samples("", list(named.items()))] if named else [])
    everywhere = np.concatenate([curve.x for panel in panels for curve in panel.curves])
    x = scales.linear(
        everywhere, x_title, pad=0.03, whole=whole, names=names, grid=not names, time=time
    )
    for position, cell in enumerate(free.grid(len(panels), columns)):
        panel = panels[position]
        alike = [c for other in panels if other.y_title == panel.y_title for c in other.curves]
        heights = np.concatenate([height(curve) for curve in alike if curve.in_view])
        heights = heights[np.isfinite(heights)]
        if log:
            heights = np.append(heights, [np.floor(heights.min()), np.ceil(heights.max())])
        y = scales.linear(np.append(heights, [0] * zero), panel.y_title, log=log)
        if position % columns:
            y = replace(y, title="")
        last_row = position + columns >= len(panels)
        axes = page.panel(
            figure, x if last_row else replace(x, title=""), y, cell, heading=panel.heading
        )
        for curve in panel.curves:
            marker = "o" if curve.marked else ""
            order = np.argsort(curve.x, kind="stable")
            line = curve.x[order], height(curve)[order]
            axes.plot(*line, marker=marker, markersize=3.2, **curve.keywords())
