from typing import Annotated

from pydantic import AfterValidator

from reportgen._support.formatting import counted
from reportgen._support.messages import listed, say, sentences
from reportgen.errors import ReportError
from reportgen.hints import Analysis, Outliers, Projection
from reportgen.kinds import Context, Step
from reportgen.options import Count, Refers


def _probability(value: float) -> float:
    if not 0.5 <= value < 1:
        raise ValueError(f"must be from 0.5 to below 1, such as 0.95 for 95%, not {value:g}")
    return value


class FindOutliers(Step[Analysis]):
    """Flags rows that are extreme on a PCA's first axes (T²) or far from them (Q). Removes none."""

    kind = "outliers"
    main = "components"
    example = "outliers: {components: 2, level: 0.99}"
    needs = "pca"
    because = "its limits assume measurements that scatter about a mean"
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
            context.note(say("outliers-weighted"))
        # Many tables are skewed. That is a fault only where new rows pass or fail by these limits.
        if result.misfit and len(result.sets) > 1:
            context.warn(sentences(result.misfit, say("outliers-misfit-remedy")))
        elif result.misfit:
            context.note(result.misfit)
        if result.moved_in_words:
            context.note(result.moved_in_words)
        if result.departures and len(unchecked := result.departures.unchecked):
            context.note(say("outliers-unchecked", names=listed(unchecked)))
        if result.subspace.exact:
            context.note(say("outliers-exact", count=result.subspace.count))
        context.describe(self._description(result))
        if len(result.sets) > 1 and source.dependence:
            context.note(source.dependence.note)
            context.describe(say("outliers-held-out", units=source.dependence.units_in_words))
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
        count, level, new = result.subspace.count, 100 * self.level, len(result.sets) > 1
        method = say("outliers-method", count=count, level=level, gross=result.gross, new=new)
        return sentences(
            method, say("outliers-found", tally=result.tally, misfit=bool(result.misfit))
        )
