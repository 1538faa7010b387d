"""Shares the values of a chart among its series, which differ in colour, and its panels."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from reportgen._support.arrays import Integers
from reportgen._support.messages import say, series
from reportgen.blocks.charting.columns import ChartSource
from reportgen.blocks.charting.options import ChartOptions
from reportgen.columns import Categories
from reportgen.errors import ReportError
from reportgen.plots.points import Colouring
from reportgen.results.positions import Positions


@dataclass(frozen=True, eq=False)
class ShownGroups:
    """The groups that have rows, in the order that they are shown, and each row's among them.

    `looks` are their places among `places` colours, which the order does not change. Rows with a
    gap make a last group, whose look is −1.
    """

    title: str
    names: tuple[str, ...]
    looks: tuple[int, ...]
    places: int
    codes: Integers

    @classmethod
    def whole(cls, rows: int) -> "ShownGroups":
        return cls("", ("",), (0,), 1, np.zeros(rows, np.int32))

    @classmethod
    def of(cls, title: str, groups: Categories, first: tuple[str, ...] = ()) -> "ShownGroups":
        """In the order of the levels, or of time, except that those named `first` lead."""
        shown = np.flatnonzero(groups.sizes)
        if len(shown) and (at := Positions.of_groups(groups)).in_time:
            times = np.zeros(len(groups.levels) + 1)
            times[groups.codes] = at.values
            shown = shown[np.argsort(times[shown], kind="stable")]
        ranks = {name: rank for rank, name in enumerate(first)}
        looks = sorted(shown.tolist(), key=lambda code: ranks.get(groups.levels[code], len(first)))
        looks += [-1] * bool(groups.gaps.any())
        places = np.zeros(len(groups.levels) + 1, np.int32)
        places[looks] = np.arange(len(looks))
        names = tuple(groups.levels[code] if code >= 0 else say("missing") for code in looks)
        return cls(title, names, tuple(looks), len(groups.levels), places[groups.codes])

    def colouring(self, codes: Integers, palette: tuple[str, ...]) -> Colouring:
        """For points or patches that are in the groups `codes`."""
        names = dict(zip(self.looks, self.names, strict=True))
        levels = tuple(names.get(look, "") for look in range(self.places))
        by = Categories(np.array(self.looks)[codes], levels)
        return Colouring(self.title, by, palette, order=self.looks)


def grouping(
    chart: ChartOptions, source: ChartSource, option: str, most: int | None
) -> ShownGroups:
    """The groups of the column that `option` names, of which there may be `most`."""
    if not (name := getattr(chart, option)):
        return ShownGroups.whole(len(source.table.labels))
    groups = source.column(name, option).as_groups()
    if most and (count := np.count_nonzero(groups.sizes)) > most:
        other = ", or use it for `facet` or `x`" if option == "color" else ""
        raise ReportError(
            f"'{name}' has {count:,} groups, and must have at most {most}. Make some with `bin`, "
            f"keep fewer with `select`{other}.",
            option=option,
        )
    shown = ShownGroups.of(name, groups, chart.listed_groups)
    if chart.palette and not {*chart.listed_groups}.isdisjoint(shown.names):
        # Whoever lists both the groups and the colours means them to pair off.
        looks = tuple(at if look >= 0 else -1 for at, look in enumerate(shown.looks))
        return replace(shown, looks=looks, places=len(looks))
    return shown


@dataclass(frozen=True, eq=False)
class Division:
    """A series for each colour and a panel for each facet, and either for each of the `columns`.

    `as_series` and `as_panels` say which. With neither, the columns are the groups along x.
    """

    colours: ShownGroups
    facets: ShownGroups
    columns: tuple[str, ...]
    as_series: bool = False
    as_panels: bool = False

    def series(self, rows: Integers, columns: Integers) -> Integers:
        codes = self.colours.codes[rows]
        return codes * len(self.columns) + columns if self.as_series else codes

    def panels(self, rows: Integers, columns: Integers) -> Integers:
        codes = self.facets.codes[rows]
        return columns * len(self.facets.names) + codes if self.as_panels else codes

    def name(self, own: int | None, panel: int, place: str = "") -> str:
        """What tells a series of a panel from the others, or its mark at the `place` on x."""
        parts = [place, "" if own is None else self.series_names[own], self.panel_names[panel]]
        first, *others = dict.fromkeys(filter(None, parts)) or [""]
        return say("chart-group", name=first, within=series(others)) if others else first

    @cached_property
    def series_names(self) -> list[str]:
        columns = self.columns if self.as_series else [""]
        return [series([column, name]) for name, column in product(self.colours.names, columns)]

    @cached_property
    def panel_names(self) -> list[str]:
        columns = self.columns if self.as_panels else [""]
        return [series(names) for names in product(columns, self.facets.names)]
