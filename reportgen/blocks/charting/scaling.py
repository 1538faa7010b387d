"""The scales of a chart, which hold its marks, its trends and its reference lines."""

from dataclasses import replace

import numpy as np

from reportgen._support.messages import say
from reportgen.blocks.charting import words
from reportgen.blocks.charting.layout import ChartLayout
from reportgen.blocks.charting.sides import Side
from reportgen.errors import located
from reportgen.plots import scales


def references(layout: ChartLayout) -> list[tuple[bool, float, str]]:
    """For each reference line: whether it is on `x`, where it lies, and its label."""
    found = []
    with located(option="reference"):
        for line in layout.content.chart.reference:
            side = layout.content.y if line.x is None else layout.content.x
            text = str(line.y if line.x is None else line.x)
            at = side.position(text)
            usual = text if side.at.time or side.at.names else _short(at)
            label = usual if line.label is None else line.label
            found.append((line.x is not None, float(side.placed(at)), label))
    return found


def x_scale(layout: ChartLayout) -> scales.Scale:
    content, x = layout.content, layout.content.x
    title = _title(content.chart.x_label, x.name, x)
    if x.is_groups and layout.has_slots:
        # Names down the side say what they are, unless they are numbers.
        if layout.horizontal and any(letter.isalpha() for letter in "".join(x.at.names)):
            title = content.chart.x_label or ""
        return scales.categories(x.at.names, title, downward=layout.horizontal)
    places = x.placed(content.marks.x if x.edges is None else x.edges)
    held = [places.min(), places.max(), *(at for on_x, at, _ in references(layout) if on_x)]
    if layout.has_slots:
        held += [places.min() - layout.slot / 2, places.max() + layout.slot / 2]
    is_narrow = layout.has_slots or x.edges is not None
    return scales.linear(
        held,
        title,
        pad=0.015 if is_narrow else 0.03 if content.chart.type == "line" else 0.05,
        names=x.at.names,
        log=x.log,
        whole=x.edges is None and not (content.marks.x % 1).any(),
        grid=not (is_narrow or x.at.names),
        time=scales.Calendar.of(places, x.at.time),
    )


def y_scale(layout: ChartLayout, panel: int | None) -> scales.Scale:
    """For one panel, or for all of them."""
    content, chart, y = layout.content, layout.content.chart, layout.content.y
    marks = content.rows if chart.type == "box" else content.marks
    marks = marks if panel is None else marks.take(marks.panel == panel)
    tops = marks.y if marks.base is None else marks.base + marks.y
    values = y.placed(np.append(tops, [] if marks.ends is None else marks.ends))
    fitted = [t.line(t.x) for t in content.lines if t.line and panel in (None, t.panel)]
    held = np.concatenate([values, *fitted, [at for x, at, _ in references(layout) if not x]])
    held = held[np.isfinite(held)]
    title = _title(chart.y_label, words.value_title(content), y)
    counts = chart.type == "histogram" or (chart.statistic == "count" and chart.bars != "percent")
    if y.log:
        floor = [-0.3] if chart.type == "histogram" else []
        return scales.linear(np.append(held, floor), title, log=True, whole=counts)
    if chart.bars == "percent" and layout.is_piled:
        return scales.Scale(held.min(initial=0), held.max(initial=100), title)
    if chart.type in ("bar", "histogram") or counts:
        has_values = chart.type == "bar" and layout.prints_values and not layout.is_piled
        room = 0.18 if layout.horizontal else 0.1
        scale = scales.from_zero(held, title, pad=room if has_values else 0.05)
        return replace(scale, whole=counts)
    time = scales.Calendar.of(held, y.at.time)
    return scales.linear(held, title, names=y.at.names, time=time)


def _title(own: str | None, usual: str, side: Side) -> str:
    title = own or usual
    return say("log-scale", title=title) if side.log and title else title


def _short(value: float) -> str:
    """A limit as it was typed, but a computed one with no trail of digits."""
    return (f"{value:z,.0f}" if abs(value) >= 1e4 else f"{value:z.5g}").replace("-", "−")
