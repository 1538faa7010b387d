from typing import Annotated

from pydantic import Field

from reportgen._support.messages import say
from reportgen.errors import ReportError
from reportgen.hints import Analysis, Retention
from reportgen.kinds import Context, Step
from reportgen.options import Integer, Seed


class ComponentTests(Step[Analysis]):
    """How many components to keep, by five rules. A `scree` block then draws their thresholds."""

    kind = "component_tests"
    main = "permutations"
    example = "component_tests: {permutations: 99}"
    needs = "analysis"
    gives = ("component_tests",)
    results = {
        "rules": "For `parallel`, `broken_stick`, `mean`, `elbow` and `gavish_donoho`: the "
        "`components` to keep, their `cumulative` percentage, and `at_least` if every eigenvalue "
        "that was tested passed.",
        "thresholds": "For each component: its `eigenvalue`, and what each rule asks it to exceed.",
    }

    permutations: Annotated[Integer, Field(ge=0, le=10_000)] | None = None
    """Shuffles for parallel analysis: by default 199, and fewer as the table grows. Under 19,
    random-matrix theory sets the threshold, and the shuffles can only raise it."""
    seed: Seed = 0
    """Fixes the shuffles."""

    def run(self, source: Analysis, context: Context) -> Retention:
        from reportgen.numerics import shuffling
        from reportgen.results.retention import Retention, gain_from_filling

        rows, columns = source.fit.shape
        shuffles = self.permutations
        if shuffles is None:
            shuffles = shuffling.affordable_shuffles(rows, columns)
        if shuffles and rows * columns > shuffling.MOST_SHUFFLED_CELLS:
            raise ReportError(
                f"{rows:,} × {columns:,} values are over the limit of "
                f"{shuffling.MOST_SHUFFLED_CELLS:,} for shuffling. Remove `permutations`.",
                option="permutations",
            )
        gain, basis = gain_from_filling(source), source.noise_method(shuffles, self.seed)
        context.describe(
            say("component-tests-method", basis=basis, gain=gain if gain > 1 else None)
        )
        if source.fit.lost_rows:
            context.describe(say("regress-allowed", count=source.fit.lost_rows))
        if source.dependence:
            context.note(source.dependence.note)
            context.describe(say("component-tests-dependent"))
        return Retention.of(source, shuffles, self.seed)
