from operator import methodcaller

from reportgen._support.formatting import counted
from reportgen._support.messages import listed, say, sentences
from reportgen.errors import ReportError, located
from reportgen.hints import Analysis, Dataset
from reportgen.kinds import Context
from reportgen.options import Several
from reportgen.steps.analysis import ANALYSIS_RESULTS, Analyse, kept_in_words


class CorrespondenceAnalysis(Analyse):
    """Correspondence analysis of a table of counts: which rows and columns attract each other."""

    kind = "ca"
    example = "ca: {components: 2}"
    gives = ("ca", "analysis")
    results = ANALYSIS_RESULTS | {
        "scores": "The rows' positions on each component.",
        "coordinates": "The columns' positions on each component.",
        "standardized": "Each row's profile, minus the mean one, over the root of that.",
        "supplementary": "The positions of the supplementary columns.",
        "independence": "The `total` count, the `inertia`, `chi2` with its `df` and `p_value`, and "
        "`cramers_v`.",
        "expected": "The counts that independence would give.",
        "residuals": "Pearson's: each count minus the expected one, over the root of that.",
    }

    supplementary: Several[str] = ()
    """Columns of counts that take no part in the fit, and are placed on its axes."""

    def run(self, source: Dataset, context: Context) -> Analysis:
        import numpy as np

        from reportgen.columns import Quantities
        from reportgen.numerics.fit import decompose
        from reportgen.numerics.geometry import Profiles
        from reportgen.preprocessing.encoding import CountsCheck
        from reportgen.results.correspondence import Ca

        with located(option="supplementary"):
            aside = {name: Quantities(source.numbers(name)) for name in self.supplementary}
        data = source.without(aside).derive(annotations={**source.annotations, **aside}).held()
        if data.is_logged or {"center", "standardize", "pareto", "snv"} & set(data.rescalings):
            raise ReportError("a CA needs the counts themselves. Remove the transform before it.")
        data = data.treat(CountsCheck(data.variables), context.note)
        if (empty := data.moments.maximum == 0).any():
            names = listed(data.variables[empty])
            context.note(say("ca-empty-columns", count=empty.sum(), total=len(empty), names=names))
        counts = data.matrix.columns(active := np.flatnonzero(~empty))
        rows, columns = counts.shape
        if min(rows, columns) < 2:
            raise ReportError(
                "a CA needs counts in at least two rows and two columns. Check the data."
            )
        self.require_room(rows, counted(columns, "column"), columns - 1)
        totals = counts.stack(methodcaller("row_sums"))
        geometry = context.remember(Profiles.of_counts, counts, totals)
        if geometry.variances.sum() < 1e-20:
            raise ReportError(
                "every row has the same profile, so there is nothing to analyse. Check the data."
            )
        fit = context.remember(
            decompose, geometry.encode(counts), geometry, totals, self.components
        )
        result = self.finished(Ca(data, active, fit, totals, tuple(aside)), context)
        with located(option="supplementary"):
            result.require_supplementary_counts()
        if not result.are_counts:
            context.note(say("ca-not-counts"))
        size = {"rows": rows, "columns": columns, "total": totals.sum()}
        method = say("ca-method", solver=say("solver", solver=fit.solver), **size)
        placed = aside and say("ca-supplementary", names=listed(aside))
        context.describe(sentences(method, kept_in_words(result), say("analysis-signs"), placed))
        return result
