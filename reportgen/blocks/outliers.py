"""The rows that an `outliers` step flags, and why."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from reportgen._support.messages import listed, say, sentences
from reportgen.blocks.base import Captioned, Numbered, Palette
from reportgen.blocks.parts import along_variables, colouring, part_shown
from reportgen.document import Node, Prose, Shown
from reportgen.errors import located
from reportgen.hints import Colouring, Outliers
from reportgen.kinds import Context
from reportgen.options import Count, Integer, Several


def _tally(result: Outliers) -> str:
    """A flag means little to a reader who does not know how many chance gives."""
    misfit = bool(result.misfit)
    return say("outliers-chance", tally=result.tally, chance=100 * result.chance, misfit=misfit)


def _nothing_flagged(result: Outliers) -> list[Node]:
    return [Prose(say("outliers-none", level=100 * result.level))]


class OutlierMap(Captioned[Outliers]):
    """Each row's T² against its Q, with the limits. Projected rows have a panel of their own."""

    kind = "outliers"
    main = "color"
    example = "outliers: {color: species}"
    needs = "outliers"

    color: str | None = None
    """An annotation or a variable. By default, which limits a row is beyond."""
    palette: Palette = ()
    """A list of colours, or the name of one such as `Dark2` or `viridis`."""
    labels: Annotated[Integer, Field(ge=0, le=100)] = 8
    """The most flagged rows to name in each panel: those furthest beyond a limit."""

    def show(self, source: Outliers, context: Context) -> Shown:
        import numpy as np

        from reportgen.numerics.describe import ranked
        from reportgen.plots import outliers
        from reportgen.plots.points import Points
        from reportgen.table import Table

        colours, panels, start = self._colouring(source, context), [], 0
        for each in source.sets:
            own = colours.rows(slice(start, start := start + len(each.q)))
            flagged = np.flatnonzero(each.flagged)
            heading = say("outliers-panel", new=bool(each.departures)) if source.sets[1:] else ""
            cloud = Points(each.t2, each.q, each.dataset.individuals, own)
            labelled = flagged[ranked(each.severity[flagged], self.labels)]
            panels.append(
                outliers.LimitPanel(heading, cloud, (each.t2_limit, each.q_limit), labelled)
            )
        titles = ("T²", "Q")
        named = sum(len(panel.labelled) for panel in panels)
        furthest = listed(source.labels[source.flagged[:3]])
        columns = {name: source.joined(name) for name in ("t2", "q", "beyond")}
        return self.figure(
            partial(outliers.distances, panels=panels, titles=titles, colouring=colours),
            say("outliers-caption", count=source.subspace.count, colour=self.color),
            sentences(
                say("outliers-alt"),
                _tally(source),
                furthest and say("outliers-furthest", names=furthest),
            ),
            height=250 if len(panels) == 1 else 205,
            note=sentences(
                say("outliers-limits", level=100 * source.level),
                _tally(source),
                0 < named < len(source.flagged) and say("outliers-named", count=named),
                source.moved_in_words,
            ),
            data=Table.of_columns(source.labels, columns),
        )

    def _colouring(self, result: Outliers, context: Context) -> Colouring:
        """One colouring for all the sets in turn. New rows that lack the column are gaps."""
        import numpy as np

        from reportgen.columns import Categories, Quantities
        from reportgen.plots.points import Colouring

        if not self.color:
            by = Categories(
                result.joined("flagged").astype(int),
                (say("outliers-key-within"), say("outliers-key-flagged")),
            )
            return Colouring("", by, self.palette)
        colours = colouring(result.analysis.dataset, self.color, self.palette, context)
        assert colours.by is not None
        for new in result.sets[1:]:
            known = self.color in new.dataset.column_names
            if isinstance(colours.by, Categories):
                texts = new.dataset.texts(self.color) if known else [None] * len(new.q)
                colours = replace(colours, by=colours.by.extended(texts))
            else:
                with located(option="color"):
                    more = new.dataset.numbers(self.color) if known else np.full(len(new.q), np.nan)
                values = np.append(colours.by.values, more)
                span = np.fmin.reduce(values), np.fmax.reduce(values)
                colours = replace(colours, by=Quantities(values), limits=span)
        return colours


class OutlierTable(Numbered[Outliers]):
    """The flagged rows, furthest first, each with the variables that put it there."""

    kind = "outlier_table"
    main = "top"
    example = "outlier_table: {top: 5}"
    needs = "outliers"

    top: Annotated[Count, Field(le=1000)] = 15
    """The most rows to list."""

    def show(self, source: Outliers, context: Context) -> Shown:
        from reportgen._support.arrays import as_labels

        if not len(source.flagged):
            return _nothing_flagged(source)
        flagged = source.table("flagged")
        headings = as_labels([say("outlier-table-heading", column=name) for name in flagged.names])
        columns = slice(0 if len(source.sets) > 1 else 1, None)
        shown = replace(flagged, names=headings).take(slice(self.top), columns)
        caption = say("outlier-table-caption", misfit=bool(source.misfit), level=100 * source.level)
        digits = 2 if source.sets[0].q_limit >= 1 else None
        cut = part_shown(shown.shape[0], flagged.shape[0], "furthest-rows")
        note = sentences(cut, say("outlier-table-note"), say("outlier-high-and-low"))
        return self.table(shown, caption, digits=digits, note=note)


class OutlierContributions(Captioned[Outliers]):
    """For a few rows, each variable's share of T² or of Q, whichever is higher for its limit."""

    kind = "outlier_contributions"
    main = "individuals"
    example = "outlier_contributions"
    needs = "outliers"

    individuals: Annotated[Several[str], Field(max_length=8)] = ()
    """Rows' labels, flagged or not. By default, the four that are furthest beyond a limit."""
    top: Annotated[Count, Field(le=30)] = 6
    """The most variables to show for each row, as bars."""
    style: Literal["bars", "curves"] = "bars"
    """`curves` shows every variable in order, as suits spectra."""

    def show(self, source: Outliers, context: Context) -> Shown:
        import numpy as np

        from reportgen.numerics.describe import ranked
        from reportgen.plots import curves, outliers
        from reportgen.plots.bars import Ranking
        from reportgen.results.positions import Positions
        from reportgen.table import Table, position

        with located(option="individuals"):
            chosen = [position(source.labels, name, "individual") for name in self.individuals]
        # Shares of T² or Q do not explain a row that is flagged for changing a constant.
        explained = source.flagged[~source.joined("moved")[source.flagged]]
        rows = np.array(chosen) if chosen else explained[:4]
        if not len(rows):
            moved = source.moved_in_words
            return [Prose.of("%s", moved)] if moved else _nothing_flagged(source)
        names, rankings = source.analysis.variables, []
        shares, departures = source.causes(rows)
        signed = np.copysign(np.maximum(shares, 0), departures)
        for row, share, lengths in zip(rows, shares, signed, strict=True):
            top = ranked(share.round(9), self.top)
            heading = f"{source.labels[row]}: {'Q' if source.by_q[row] else 'T²'}"
            rankings.append(Ranking(heading, names[top].tolist(), lengths[top]))
        columns, bars = min(len(rows), 2), len(rankings[0].names)
        data = Table.of_matrix(names, source.labels[rows], shares.T)
        if self.style == "bars":
            draw = partial(
                outliers.causes, rankings=rankings, title=say("share-percent"), columns=columns
            )
            height, width = 46 + 11 * bars, 110 + 190 * columns
            note = part_shown(bars, len(names), "leading-variables")
        else:
            x = Positions.of(names)
            lines = [curves.Curve("", x.values, line) for line in signed]
            title = say("share-percent")
            panels = [
                curves.CurvePanel([line], title, each.heading)
                for each, line in zip(rankings, lines, strict=True)
            ]
            draw = along_variables(panels, x, columns=columns, zero=True)
            height, width, note = 140, 490, say("outlier-curves")
        largest = (
            say("outlier-largest", name=each.names[0], row=each.heading) for each in rankings
        )
        caption = say("outlier-causes-caption")
        alt = say("outlier-causes-alt", style=self.style, largest=listed(largest))
        note = sentences(note, say("outlier-high-and-low"), source.moved_in_words)
        height *= -(-len(rows) // columns)
        return self.figure(draw, caption, alt, height=height, width=width, note=note, data=data)
