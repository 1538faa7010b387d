from typing import Annotated, Literal

from pydantic import Field

from reportgen._support.messages import listed, say, sentences
from reportgen.errors import ReportError, located
from reportgen.hints import Dataset, RowBlock
from reportgen.kinds import DATASET_RESULTS, Context, Step
from reportgen.options import Several

Statistic = Literal["mean", "median", "sum", "count", "min", "max", "sd", "se", "q1", "q3"]
Statistics = Annotated[Several[Statistic], Field(min_length=1)]


class Summarize(Step[Dataset]):
    """Gives a row for each group. Gaps are passed over. With no variable, it counts the rows.

    An annotation stays if it has one value in each group.
    """

    kind = "summarize"
    main = "by"
    example = "summarize: {by: species, statistic: mean}"
    needs_variables = False
    results = {**DATASET_RESULTS, "groups": "For each group: its `count` and `percent` of rows."}

    by: Several[str] = ()
    """The columns whose values make the groups. With none, all rows are one group."""
    statistic: Statistics | dict[str, Statistics] = ("mean",)
    """One or several for every variable, or for chosen columns, as `{tonnes: sum, price: mean}`. A
    column with several gets a name for each, such as `price_mean` and `price_sd`. `se` is the
    standard error of the mean, and `q1` and `q3` are quartiles."""

    def run(self, source: Dataset, context: Context) -> Dataset:
        import numpy as np

        from reportgen._support.arrays import as_labels, positions
        from reportgen.preprocessing.grouping import Grouping, left_out, with_keys
        from reportgen.table import Table

        with located(option="by"):
            data = with_keys(source, self.by, context.note).held()
            groups = Grouping.of(data, self.by)
        with located(option="statistic"):
            wanted = self._wanted(data)
            numbers = data.as_variables(list(wanted))
        if {each for statistics in wanted.values() for each in statistics} - {"count"}:
            groups.require_one_unit(data)
        pairs = [(name, each) for name, statistics in wanted.items() for each in statistics]
        names = as_labels([f"{n}_{each}" if wanted[n][1:] else n for n, each in pairs])
        origins = positions(numbers.variables, as_labels([name for name, _ in pairs]))
        values = np.empty((groups.count, len(pairs)))
        for statistic in dict.fromkeys(each for _, each in pairs):
            at = np.flatnonzero([each == statistic for _, each in pairs])
            values[:, at] = groups.statistic(numbers.matrix.columns(origins[at]), statistic)
        if not pairs:
            names, values = as_labels(["count"]), groups.sizes.astype(float)[:, None]
        # That a month came from one file is no finding.
        others = {
            n: each
            for n, each in data.annotations.items()
            if n not in (*self.by, *wanted, "source")
        }
        annotations = groups.carried(others)
        if varying := [name for name in others if name not in annotations]:
            context.note(say("groups-varying", names=listed(varying)))
        result = groups.dataset(data, values, names, annotations).derive(
            variable_annotations=numbers.columns(origins).variable_annotations if pairs else {},
            history=data.history if all(not each[1:] for each in wanted.values()) else (),
        )
        said = {"by": listed(self.by), "statistics": self._in_words(wanted)}
        lost = left_out(source, data, numbers.matrix.sum(_count_gaps))
        context.describe(sentences(say("summarize-method", count=groups.count, **said), lost))
        headings = {
            new: say("statistic-heading", name=old, statistic=in_words(each))
            for new, (old, each) in zip(names, pairs, strict=False)
            if new != old
        }
        sizes = {"count": groups.sizes, "percent": 100 * groups.sizes / len(groups.codes)}
        result = result.titled(sentences(say("summarize-title", **said), lost), headings)
        table = result.as_own(Table.of_columns(result.individuals, sizes))
        return result.derive(extras={**result.extras, "groups": table})

    def _wanted(self, data: Dataset) -> dict[str, tuple[str, ...]]:
        """The statistics of each column."""
        if not isinstance(self.statistic, dict):
            statistics = tuple(dict.fromkeys(self.statistic))
            return {name: statistics for name in data.variables if name not in self.by}
        if both := [name for name in self.statistic if name in self.by]:
            raise ReportError(f"'{both[0]}' makes the groups. Remove it here, or from `by`.")
        return {name: tuple(dict.fromkeys(each)) for name, each in self.statistic.items()}

    def _in_words(self, wanted: dict[str, tuple[str, ...]]) -> str:
        columns: dict[tuple[str, ...], list[str]] = {}
        for name, statistics in wanted.items():
            columns.setdefault(statistics, []).append(name)
        return listed(
            say("statistic-of", statistic=listed(map(in_words, each)), name=listed(names, 4))
            for each, names in columns.items()
        ) or in_words("count")


def in_words(statistic: str) -> str:
    return say("statistic", statistic=statistic)


def _count_gaps(block: RowBlock) -> int:
    """Rows' sums show quickly that there is none."""
    sums = block.row_sums()
    return 0 if (sums == sums).all() else len(block.gaps().rows)
