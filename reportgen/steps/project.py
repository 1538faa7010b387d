from typing import Annotated

from reportgen._support.messages import say
from reportgen.errors import located
from reportgen.hints import Analysis, Projection
from reportgen.kinds import Context, Step
from reportgen.options import Refers


class Project(Step[Analysis]):
    """Places other rows on an analysis's axes, through its preprocessing, with no new fit."""

    kind = "project"
    main = "rows"
    example = "project: {rows: missing}"
    needs = "analysis"
    gives = ("projection",)
    results = {
        "scores": "The new rows' positions on each component.",
        "cos2": "The share of each new row's squared distance on each component.",
        "values": "The new rows after the fitted preprocessing.",
        "standardized": "Those values, centred and scaled as the fitted ones were.",
        "annotations": "The new rows' annotations.",
    }

    rows: Annotated[str, Refers("dataset")]
    """The step that gives the rows, such as a named `select` or `read`. Variables are matched by
    name."""

    def run(self, source: Analysis, context: Context) -> Projection:
        from reportgen.results.projection import Projection

        def note(message: str) -> None:
            context.note(say("project-note", name=self.rows, note=message))

        rows = context.result(self.rows)
        with located(option="rows"):
            result = Projection.of(source.model, rows, note)
        context.describe(say("project-method", count=len(result.scores), name=self.rows))
        return result
