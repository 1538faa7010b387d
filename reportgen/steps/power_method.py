from typing import Annotated

from pydantic import Field

from reportgen._support.messages import say
from reportgen.errors import ReportError
from reportgen.hints import Analysis, PowerRun
from reportgen.kinds import Context, Step
from reportgen.options import Count, Positive, Seed


class PowerMethod(Step[Analysis]):
    """Finds a PCA's first axes again by the power method with deflation, recording each step."""

    kind = "power_method"
    main = "components"
    example = "power_method: {components: 2, iterations: 10}"
    needs = "analysis"
    gives = ("power_method",)
    results = {
        "summary": "For each component, after the last iteration: `eigenvalue`, the `exact` one, "
        "the predicted `rate`, the `angle` to the true axis and the part of it `inherited` through "
        "deflation (in degrees), the `residual`, and whether it `converged`.",
        "iterations": "For each component and iteration, in rows such as `PC1:3`: `eigenvalue`, "
        "`residual`, `angle`, and the predicted `decay`.",
        "comparison": "The angle that `power`, `subspace` and `lanczos` iteration each reach with "
        "the same number of products.",
    }

    components: Count | None = None
    """How many axes to find. By default 3, or as many as were kept if that is fewer."""
    iterations: Annotated[Count, Field(le=10_000)] = 100
    """How many times each vector is multiplied by the covariance matrix."""
    tolerance: Positive = 1e-6
    """The relative residual below which a component counts as converged."""
    seed: Seed = 0
    """Fixes the random starting vectors."""

    def run(self, source: Analysis, context: Context) -> PowerRun:
        from reportgen.numerics.power import power_method
        from reportgen.results.power import PowerRun

        fit = source.fit
        rank = fit.rank
        count = self.components or min(3, rank)
        source.axes([count], "components")
        if count > rank:
            raise ReportError(
                f"the data have rank {rank}. Lower `components`.", option="components"
            )
        axes = fit.loadings[:, :count]
        traces = power_method(fit.covariance_times, axes, self.iterations, self.seed)
        context.describe(
            say("power-method", count=count, iterations=self.iterations, seed=str(self.seed))
        )
        return PowerRun(source, traces, self.tolerance, self.seed)
