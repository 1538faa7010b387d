"""A chart of any columns: panels of layers, with one key and reference lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from reportgen.plots import facets, legend, references, style
from reportgen.plots.hints import Figure
from reportgen.plots.layers import Layer, PanelView, SeriesPen
from reportgen.plots.points import Colouring
from reportgen.plots.scales import Scale


@dataclass(frozen=True, eq=False)
class ChartPanel:
    heading: str
    y: Scale
    layers: Sequence[Layer]


@dataclass(frozen=True)
class SeriesKey:
    """Each series' name, its place among `places` colours or −1 for a gap, and its dash.

    The key shows `patches`, `lines` or else markers. It lists the series from the last if `upward`,
    as they lie in a stack. With no names there is no key.
    """

    title: str
    names: Sequence[str]
    looks: Sequence[int]
    dashes: Sequence[int]
    places: int
    palette: tuple[str, ...] = ()
    patches: bool = False
    lines: bool = False
    upward: bool = False

    def pens(self) -> list[SeriesPen]:
        colours = style.distinct(self.looks, self.places, self.palette)
        markers, dashes = style.MARKERS, style.DASHES
        return [
            SeriesPen(colour, markers[max(look, 0) % len(markers)], dashes[dash % len(dashes)])
            for colour, look, dash in zip(colours, self.looks, self.dashes, strict=True)
        ]

    def keys(self) -> list[legend.Key]:
        entries = [
            (name, self._sample(pen)) for name, pen in zip(self.names, self.pens(), strict=False)
        ]
        return [legend.Samples(self.title, entries[:: -1 if self.upward else 1])] if entries else []

    def _sample(self, pen: SeriesPen) -> dict[str, Any]:
        if self.patches:
            return legend.swatch(pen.colour)
        line = {"linestyle": pen.dash, "linewidth": 1.4} if self.lines else {}
        return legend.marker(pen.colour, pen.marker) | line


def chart(
    figure: Figure,
    panels: Sequence[ChartPanel],
    x: Scale,
    series: SeriesKey,
    *,
    colouring: Colouring | None = None,
    guides: Sequence[references.Guide] = (),
    columns: int = 1,
    horizontal: bool = False,
    framed: bool = True,
) -> None:
    """If points have a `colouring`, the key is to that. With `horizontal`, `x` runs down."""
    right, above = references.room(guides)
    free = legend.draw(figure, (colouring or series).keys()).inset(right=right)
    sides = [(panel.y, x) if horizontal else (x, panel.y) for panel in panels]
    headings = [panel.heading for panel in panels]
    drawn = facets.grid(figure, free, sides, headings, columns, framed=framed, above=above)
    pens = series.pens()
    for at, (panel, axes) in enumerate(zip(panels, drawn, strict=True)):
        for layer in panel.layers:
            layer.draw(PanelView(axes, pens, horizontal))
        if guides:
            ends_row = at % columns == columns - 1 or at == len(panels) - 1
            references.draw(figure, axes, guides, top=at < columns, right=ends_row)
