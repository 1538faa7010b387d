"""What the five analyses share: their tables, their checks, and the fit itself."""

from dataclasses import replace
from typing import ClassVar, TypeVar

from reportgen._support.formatting import counted
from reportgen._support.messages import listed, say
from reportgen.errors import ReportError
from reportgen.hints import Analysis, Dataset
from reportgen.kinds import Context, Step
from reportgen.options import Count

A = TypeVar("A", bound=Analysis)

ANALYSIS_RESULTS = {
    "variance": "For each component: `eigenvalue`, `percent` and `cumulative`.",
    "loadings": "The unit eigenvectors, a column for each component.",
    "scores": "The individuals' positions on each component.",
    "coordinates": "The loadings times the square root of their eigenvalue.",
    "correlations": "The correlation of each variable with each component.",
    "variable_cos2": "The share of each variable's variance that each component carries.",
    "variable_contributions": "Each variable's share of each component, in percent.",
    "individual_cos2": "The share of each individual's squared distance on each component.",
    "individual_contributions": "Each individual's share of each component, in percent.",
    "standardized": "The variables, centred and scaled as the analysis saw them.",
}


class Analyse(Step[Dataset]):
    main: ClassVar[str | None] = "components"
    repeatable = False

    components: Count | None = None
    """How many to keep. By default 20, or the rank of the data if that is lower."""

    def require_room(self, rows: int, columns: str, dimensions: int) -> None:
        """`columns` says in words what gives those `dimensions`."""
        if self.components and self.components > (most := min(rows - 1, dimensions)):
            raise ReportError(
                f"{counted(rows, 'row')} and {columns} have at most {counted(most, 'component')}. "
                f"Lower `components` to {most} or less.",
                option="components",
            )

    def finished(self, result: A, context: Context) -> A:
        """Allow for any regression, and tell of axes that are not defined."""
        from reportgen.results import ties

        if distortion := result.distortion():
            result = replace(result, fit=replace(result.fit, lost_rows=distortion.lost))
        if (rank := result.fit.rank) < result.fit.count:
            context.warn(say("pca-rank", rank=rank, axes=listed(result.components[rank:])))
        if len(tied := ties.tied_with_next(result.fit)):
            tell = context.warn if tied[0] < ties.ALWAYS_READ else context.note
            tell(ties.in_words(result, tied))
        return result


def kept_in_words(result: Analysis) -> str:
    fit = result.fit
    return say("pca-kept", count=fit.count, percent=fit.percent.sum(), inertia=result.has_inertia)
