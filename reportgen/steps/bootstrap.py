from typing import Annotated

from pydantic import Field

from reportgen._support.messages import say
from reportgen.errors import ReportError
from reportgen.hints import Analysis, Stability
from reportgen.kinds import Context, Step
from reportgen.options import Count, Integer, Seed

_MOST_KEPT_LOADINGS = 100_000_000


class Bootstrap(Step[Analysis]):
    """Refits the analysis on resamples, to see which axes are stable and give them intervals."""

    kind = "bootstrap"
    main = "resamples"
    example = "bootstrap: {resamples: 200, components: 3}"
    needs = "analysis"
    gives = ("bootstrap",)
    results = {
        "axes": "For each component: its `eigenvalue` with the interval from `low` to `high`, the "
        "same as `percent_low` and `percent_high`, the `angle` in degrees within which 95% of "
        "resamples leave it, the `span_angle` for all the axes up to it, whether it is `stable`, "
        "and why its intervals are `withheld`, if they are.",
        "loading_midpoints": "The middle of each loading's interval.",
        "loading_margins": "How far that interval reaches on either side.",
    }

    resamples: Annotated[Integer, Field(ge=50, le=100_000)] | None = None
    """By default 1,000 for the smallest tables, falling to 200 for large ones."""
    components: Count | None = None
    """How many axes to follow. By default 5, or as many as were kept if that is fewer."""
    level: Annotated[float, Field(ge=0.5, lt=1)] = 0.95
    """The confidence level of the intervals."""
    seed: Seed = 0
    """Fixes the resamples."""

    def run(self, source: Analysis, context: Context) -> Stability:
        from reportgen.numerics import bootstrap
        from reportgen.results import bootstrap as stability
        from reportgen.results.retention import rests_on_predictions

        rows, columns = source.fit.shape
        source.axes([self.components or 1], "components")
        count = min(self.components or 5, source.fit.rank)
        needed = round(2 / (1 - self.level)) - 1
        resamples = self.resamples or max(bootstrap.affordable_resamples(rows, columns), needed)
        if resamples < needed:
            raise ReportError(
                f"intervals at this level need at least {needed:,} resamples. Raise `resamples`, "
                "or lower `level`.",
                option="resamples",
            )
        if resamples * columns * count > _MOST_KEPT_LOADINGS or resamples > 100_000:
            raise ReportError(
                f"{resamples:,} resamples of {columns * count:,} loadings are over the limit of "
                f"100,000 resamples or {_MOST_KEPT_LOADINGS:,} values. Lower `resamples`, `level` "
                "or `components`, or keep fewer variables."
            )
        predicted = rests_on_predictions(source)
        fit = stability.without_predictions(source) if predicted else source.fit
        units = None
        if dependence := source.dependence:
            units = dependence.units
            context.note(dependence.note)
        settings = (count, resamples, self.seed)
        replicates = context.remember(source.resample, *settings) or context.remember(
            bootstrap.resample, fit, *settings, units
        )
        result = stability.Stability.of(source, replicates, self.level)
        draws = {"resamples": resamples, "drawn": source.units_in_words, "seed": str(self.seed)}
        level = None if all(result.withheld) else 100 * self.level
        angle = stability.STABLE_WITHIN
        context.describe(
            say("bootstrap-method", analysis=source.abbreviation, angle=angle, level=level, **draws)
        )
        if stability.has_few_runs(source):
            context.describe(say("bootstrap-few-runs"))
        if predicted:
            context.describe(say("bootstrap-imputed"))
        return result
