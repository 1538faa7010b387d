"""The confidence intervals of a chart's means, which allow for rows that are not independent."""

from dataclasses import dataclass

import numpy as np

from reportgen._support import column_names
from reportgen._support.arrays import Floats, Integers
from reportgen._support.messages import say
from reportgen.blocks.charting.columns import ChartSource
from reportgen.blocks.charting.marks import Marks
from reportgen.blocks.charting.options import ChartOptions
from reportgen.columns import Dates
from reportgen.dataset import FILE_ORDER, Dataset
from reportgen.numerics.group_means import GroupMeans, UnitSums
from reportgen.results.positions import Positions

# Unless the spec names a `time`, neighbours must be alike beyond this z-score.
_BEYOND_CHANCE = 2.33


@dataclass(frozen=True, eq=False)
class MeanIntervals:
    """`basis` says what the intervals rest on. `subject` names their units, if not rows."""

    found: GroupMeans
    basis: str
    subject: str | None = None


def of_means(
    chart: ChartOptions, source: ChartSource, rows: Marks, cells: Integers
) -> MeanIntervals:
    # Our own caption gives the level, and the user's may not.
    level, data = chart.caption and 100 * chart.level, source.dataset
    if data and data.ids.source is source.table.ids.source and not data.sampling.independent:
        places = data.find_rows(source.table)[rows.row]
        for name in _subjects(data, {chart.x, chart.color, chart.facet}):
            groups = data.groups(name)
            codes = np.where(groups.gaps, len(groups.levels) + np.cumsum(groups.gaps), groups.codes)
            sums = UnitSums.of(cells, rows.y, codes[places])
            if len(sums.groups) < len(rows):
                basis = say("chart-intervals-of-subjects", level=level, name=name)
                return MeanIntervals(sums.independent(), basis, name)
        if (times := _times(data)) is not None:
            moments = np.unique(times[places], return_inverse=True, equal_nan=False)[1]
            sums = UnitSums.of(cells, rows.y, moments)
            is_declared = data.sampling.time and len(sums.groups) > len(sums.means)
            if is_declared or sums.persistence()[1] > _BEYOND_CHANCE:
                if ((found := sums.serial()).freedom < 1).all() and not is_declared:
                    source.context.warn(say("chart-drifts"))
                return MeanIntervals(found, say("chart-intervals-in-time", level=level))
    return MeanIntervals(
        UnitSums.of(cells, rows.y).independent(), say("chart-intervals", level=level)
    )


def _subjects(data: Dataset, shown: set[str | None]) -> list[str]:
    """The column that the spec names, or else those named like `patient`, the coarsest first.

    Where a chart shows each subject apart, its mean is that subject's own, and its rows tell of it.
    """
    if declared := data.sampling.subject:
        return [declared] if declared in data.column_names and declared not in shown else []
    named = [name for name in data.annotations if column_names.is_subject(name)]
    counts = {name: int((data.groups(name).sizes > 0).sum()) for name in named}
    apart = max([2, *(count for name, count in counts.items() if name in shown)])
    return sorted((name for name in named if counts[name] > apart), key=counts.__getitem__)


def _times(data: Dataset) -> Floats | None:
    """When each row was measured, by the spec's `time` or else by the first column of dates."""
    declared = data.sampling.time
    if declared == FILE_ORDER and declared not in data.column_names:
        return np.arange(len(data.individuals), dtype=float)
    if declared and declared in data.column_names:
        return Positions.of_groups(data.groups(declared)).values
    for column in data.annotations.values():
        if isinstance(column, Dates) and column.readings:
            return column.readings[0].values
    if Positions.of(data.individuals[:40]).time and (at := Positions.of(data.individuals)).time:
        return at.values
    return None
