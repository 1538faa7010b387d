from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from pydantic import AfterValidator

from reportgen._support.formatting import counted, general
from reportgen.errors import ReportError, listing
from reportgen.kinds import Context, Step
from reportgen.options import Count, Refers

if TYPE_CHECKING:
    from reportgen.results.analysis import Analysis
    from reportgen.results.outliers import Outliers
    from reportgen.results.projection import Projection


def _probability(value: float) -> float:
    if not 0.5 <= value < 1:
        raise ValueError(f"must be from 0.5 to below 1, such as 0.95 for 95%, not {value:g}")
    return value


class FindOutliers(Step["Analysis"]):
    """Flags rows that are extreme on a PCA's first axes (T²) or far from them (Q). Removes none."""

    kind = "outliers"
    main = "components"
    example = "outliers: {components: 2, level: 0.99}"
    needs = "pca"
    gives = ("outliers",)
    results = {
        "individuals": "For each fitted row: `t2` and `q`, each over its limit as `t2_ratio` and "
        "`q_ratio`, whether it is `flagged`, and which limits it is `beyond`.",
        "projected": "The same for each projected row, against the limits for new rows. One that "
        "changes a variable which was constant in the fit is `beyond` the limit `constant`.",
        "limits": "For the `fitted` rows and any `new` ones: the limits `t2` and `q`, and the "
        "number of `rows`, of those `flagged`, and of `components`.",
        "flagged": "The rows beyond a limit, furthest first: their `set`, `t2`, `q`, `beyond`, the "
        "greater `ratio` to a limit, and the `variables` behind it.",
        "t2_contributions": "Each variable's share of each flagged row's T², in percent.",
        "q_contributions": "Each variable's share of each flagged row's Q, in percent.",
    }

    components: Count | None = None
    """How many make up the model. By default, those whose eigenvalue is above the mean."""
    level: Annotated[float, AfterValidator(_probability)] = 0.95
    """The share of ordinary rows that each limit lets pass."""
    projection: Annotated[str | None, Refers("projection")] = None
    """A `project` step whose rows to test too. By default, the latest unnamed one of this PCA."""

    def run(self, source: Analysis, context: Context) -> Outliers:
        from reportgen.results.outliers import Outliers

        result = Outliers.of(source, self._count(source), self.level, self._new(source, context))
        if source.fit.weights is not None:
            context.note(
                "The limits of T² and Q assume rows of equal weight. For this weighted PCA they "
                "are only a guide."
            )
        # Many tables are skewed. That is a fault only where new rows pass or fail by these limits.
        if result.misfit and len(result.sets) > 1:
            context.warn(f"{result.misfit} Take logarithms first, or fit a single group.")
        elif result.misfit:
            context.note(result.misfit)
        if result.moved_in_words:
            context.note(result.moved_in_words)
        if result.departures and len(unchecked := result.departures.unchecked):
            context.note(
                f"The new rows lack {listing(unchecked)}, which did not vary in the fit, so a "
                "change there cannot be seen."
            )
        if result.subspace.exact:
            context.note(
                f"The model of {counted(result.subspace.count, 'component')} holds all the variance, "
                "so every fitted row has a Q of zero, and only T² tests them."
            )
        context.describe(self._description(result))
        if len(result.sets) > 1 and source.dependence:
            context.note(source.dependence.note)
            context.describe(f"Rows were held out as {source.dependence.units_in_words}.")
        return result

    def _count(self, analysis: Analysis) -> int:

        fit, rows = analysis.fit, int((analysis.fit.masses > 0).sum())
        if rows < 3:
            raise ReportError("limits need at least three rows. Remove this step.")
        rank = int((fit.spectrum > 0).sum())
        if self.components is None:
            return max(1, min(fit.count_above_mean, rank - 1, rows - 2))
        analysis.axes([self.components], "components")
        if self.components > (most := min(rank, rows - 2)):
            raise ReportError(
                f"{counted(rows, 'row')} of rank {rank} give limits for at most "
                f"{counted(most, 'component')}. Lower `components`.",
                option="components",
            )
        return self.components

    def _new(self, analysis: Analysis, context: Context) -> Projection | None:
        new: Projection | None = analysis.own(context.latest("projection", self.projection))
        if new is None and self.projection:
            raise ReportError(
                f"'{self.projection}' projects on another PCA. Give both steps the same `of`.",
                option="projection",
            )
        return new

    def _description(self, result: Outliers) -> str:
        counts = listing(
            f"{int(each.flagged.sum()):,} of {counted(len(each.q), f'{each.name} row')}"
            for each in result.sets
        )
        for_new = (
            "; for new rows, from the F distribution and from that limit of Q, widened by as much "
            "as Q rose for rows held out of the fit"
        )
        gross = (
            f", leaving out {counted(result.gross, 'row')} whose cube root of Q lay over six "
            "robust standard deviations above the median"
        )
        return (
            "Hotelling's T² and the squared residual Q were computed on "
            f"{counted(result.subspace.count, 'component')}, with {general(100 * self.level)}% limits "
            "from the beta distribution and from a chi-square matched to the mean and variance of "
            f"Q{gross * bool(result.gross)}{for_new * (len(result.sets) > 1)}. In all, {counts} "
            "lay beyond a limit; this test "
            f"removed none{', and its limits did not fit the data' * bool(result.misfit)}."
        )
